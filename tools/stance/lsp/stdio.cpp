// The server as a command. Each message is a Content-Length header, an empty line, and JSON.

#include <cstdio>
#include <cstdlib>

#include "../lint/graph_view.hpp"
#include "disk.hpp"
#include "serve.hpp"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

namespace tool::lsp {
namespace {

/// Without its line end. Empty at the end of the input.
std::optional<std::string> ReadHeaderLine() {
  std::string line;
  for (int letter = std::getchar(); letter != '\n'; letter = std::getchar()) {
    if (letter == EOF) return std::nullopt;
    if (letter != '\r') line += static_cast<char>(letter);
  }
  return line;
}

/// The next message's body. It passes over whatever comes before a length, so that one bad message
/// doesn't spoil the rest. Empty at the end of the input.
std::optional<std::string> ReadMessage() {
  constexpr std::string_view kLengthHeader = "content-length:";
  constexpr long long kMostBytes = 256 << 20;
  long long length = -1;
  for (;;) {
    const std::optional<std::string> line = ReadHeaderLine();
    if (!line) return std::nullopt;
    if (line->empty() && length >= 0 && length <= kMostBytes) break;
    if (const std::size_t at = Lowered(*line).rfind(kLengthHeader); at != std::string::npos) {
      length = std::strtoll(line->c_str() + at + kLengthHeader.size(), nullptr, 10);
    }
  }
  std::string body(static_cast<std::size_t>(length), '\0');
  if (std::fread(body.data(), 1, body.size(), stdin) != body.size()) return std::nullopt;
  return body;
}

void WriteMessage(const std::string& body) {
  std::fputs(("Content-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body).c_str(),
             stdout);
  std::fflush(stdout);
}

}  // namespace

std::optional<std::string> ReadDisk(const std::string& path) { return ReadBytes(path); }

std::vector<std::string> ListFolder(const std::string& path) {
  std::vector<std::string> names;
  std::error_code failure, ignored;
  for (std::filesystem::directory_iterator entry{stance::FilePath{path}.Get(), failure};
       !failure && entry != std::filesystem::directory_iterator{}; entry.increment(failure)) {
    names.push_back(NormalPath(entry->path().filename()) +
                    (entry->is_directory(ignored) ? "/" : ""));
  }
  return names;
}

std::string RealPath(const std::string& path) {
  std::error_code failure;
  const auto real = std::filesystem::canonical(stance::FilePath{path}.Get(), failure);
  return failure ? path : NormalPath(real);
}

int Serve() {
#ifdef _WIN32
  _setmode(_fileno(stdin), _O_BINARY);
  _setmode(_fileno(stdout), _O_BINARY);
#endif
  const Receive receive = StartServer(WriteMessage);
  for (;;) {
    // The end of the input counts as a request to exit.
    if (const std::optional<int> code = receive(ReadMessage().value_or(R"({"method": "exit"})")))
      return *code;
  }
}

}  // namespace tool::lsp
