#include <stance/graph.hpp>
