// The one source file of stance::compiled. Without CMake, build it with your game, and define
// STANCE_COMPILED everywhere.

#define STANCE_IMPLEMENTATION
#include "stance/graph.hpp"
