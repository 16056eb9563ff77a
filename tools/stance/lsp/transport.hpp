#pragma once

// The protocol's messages on stdin and stdout: a Content-Length header, an empty line, and JSON.

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "../lint/graph_view.hpp"

namespace tool::lsp {

using Json = nlohmann::json;

/// Null if there is no such member. Unlike `operator[]`, it takes any kind of value.
inline const Json& At(const Json& object, const char* key) {
  static const Json kNull;
  const auto found = object.find(key);
  return found != object.end() ? *found : kNull;
}

/// Empty unless it is a string.
inline std::string TextOf(const Json& value) {
  return value.is_string() ? value.get<std::string>() : "";
}

/// Without its line end. Empty at the end of the input.
inline std::optional<std::string> ReadHeaderLine() {
  std::string line;
  for (int letter = std::getchar(); letter != '\n'; letter = std::getchar()) {
    if (letter == EOF) return std::nullopt;
    if (letter != '\r') line += static_cast<char>(letter);
  }
  return line;
}

/// The next message's body. It passes over whatever comes before a length, so that one bad message
/// doesn't spoil the rest. Empty at the end of the input.
inline std::optional<std::string> ReadMessage() {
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

/// A discarded value if it isn't JSON, or is nested so deep that copying it could overflow the
/// stack.
inline Json ParseMessage(const std::string& body) {
  bool isTooDeep = false;
  const auto watch = [&isTooDeep](int depth, Json::parse_event_t /*event*/, Json& /*parsed*/) {
    isTooDeep = isTooDeep || depth > 100;
    return !isTooDeep;
  };
  Json message = Json::parse(body, watch, false);
  return isTooDeep ? Json(Json::value_t::discarded) : message;
}

inline void WriteMessage(Json message) {
  message["jsonrpc"] = "2.0";
  const std::string body = message.dump(-1, ' ', false, Json::error_handler_t::replace);
  std::fputs(("Content-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body).c_str(),
             stdout);
  std::fflush(stdout);
}

}  // namespace tool::lsp
