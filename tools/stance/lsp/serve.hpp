#pragma once

#include <functional>
#include <optional>
#include <string>

namespace tool::lsp {

/// Takes one message's JSON, and returns the exit code once there is one.
using Receive = std::function<std::optional<int>(const std::string&)>;

/// Starts a language server, which gives the JSON of each of its own messages to `send`.
Receive StartServer(std::function<void(const std::string&)> send);

/// Runs one on stdin and stdout, and returns the exit code.
int Serve();

}  // namespace tool::lsp
