// It compiles and links only if Dear ImGui has the back ends that the arena needs.

#include "view/window.hpp"

int main() { return arena::Window{"", 1, 1}.IsOpen() ? 0 : 1; }
