#pragma once

// Tools that show what a machine is doing. The Dear ImGui panel is apart, in inspect/imgui.hpp.

#include "stance/inspect/any_state_machine.hpp"
#include "stance/inspect/change_log.hpp"
#include "stance/inspect/diagrams.hpp"
#include "stance/inspect/tick_recorder.hpp"
#include "stance/inspect/trace.hpp"
