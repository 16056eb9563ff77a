// The language server as WebAssembly, for the playground and the extension.
// tools/playground/src/server/wasm.ts is its other half.

#include <emscripten/bind.h>
#include <emscripten/val.h>

#include "../stance/lsp/disk.hpp"
#include "../stance/lsp/serve.hpp"

namespace {

using emscripten::val;

val Disk() { return val::module_property("disk"); }

/// Returns the exit code, once there is one.
val Receive(const std::string& message) {
  static const tool::lsp::Receive receive =
      tool::lsp::StartServer([](const std::string& body) { val::module_property("send")(body); });
  const std::optional<int> code = receive(message);
  return code ? val{*code} : val::undefined();
}

}  // namespace

namespace tool::lsp {

std::optional<std::string> ReadDisk(const std::string& path) {
  const val bytes = Disk().call<val>("read", path);
  return bytes.isUndefined() ? std::nullopt : std::optional{bytes.as<std::string>()};
}

std::vector<std::string> ListFolder(const std::string& path) {
  return emscripten::vecFromJSArray<std::string>(Disk().call<val>("list", path));
}

std::string RealPath(const std::string& path) { return Disk().call<std::string>("realPath", path); }

}  // namespace tool::lsp

EMSCRIPTEN_BINDINGS(stance) { emscripten::function("receive", &Receive); }
