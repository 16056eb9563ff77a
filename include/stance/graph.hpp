#pragma once

// Machines that a text file drives.

#include "stance/graph/bindings.hpp"
#include "stance/graph/graph.hpp"
#include "stance/graph/graph_definition.hpp"
#include "stance/graph/graph_file.hpp"
#include "stance/graph/graph_instance.hpp"
#include "stance/graph/load_graph.hpp"
