#pragma once

// Machines that code drives. Start reading at state.hpp and state_machine.hpp.

#include "stance/fsm/state.hpp"
#include "stance/fsm/state_change.hpp"
#include "stance/fsm/state_machine.hpp"

// A machine whose states are named by keys.
#include "stance/fsm/key_change.hpp"
#include "stance/fsm/keyed_state_machine.hpp"

// Helpers for either machine.
#include "stance/fsm/input_buffer.hpp"
#include "stance/fsm/priority_input_buffer.hpp"
#include "stance/fsm/state_selector.hpp"
#include "stance/fsm/state_timer.hpp"
#include "stance/fsm/with_default.hpp"
#include "stance/fsm/with_history.hpp"

// Other kinds of state.
#include "stance/fsm/delegate_state.hpp"
#include "stance/fsm/owned_state.hpp"
#include "stance/fsm/sealed_state.hpp"
#include "stance/fsm/state_behaviour.hpp"
