#pragma once

// What the public classes hold by pointer. With STANCE_COMPILED, a game never sees more of them.

namespace stance::detail {

class Definition;
class LoadedGraph;

}  // namespace stance::detail
