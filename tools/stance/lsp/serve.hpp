#pragma once

namespace tool::lsp {

/// Runs the language server on stdin and stdout, and returns the exit code.
int Serve();

}  // namespace tool::lsp
