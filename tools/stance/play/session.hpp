#pragma once

#include <functional>

#include "../lsp/workspace.hpp"

namespace tool::play {

/// Takes the parameters of a `stance/play` request, and gives its result.
using Answer = std::function<lsp::Json(const lsp::Json&)>;

/// Serves one play pane. The workspace must outlive the result.
Answer StartSession(const lsp::Workspace& workspace);

}  // namespace tool::play
