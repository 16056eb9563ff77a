#pragma once

// Machines that code drives.

#include "stance/fsm/delegate_state.hpp"
#include "stance/fsm/input_buffer.hpp"
#include "stance/fsm/key_change.hpp"
#include "stance/fsm/keyed_state_machine.hpp"
#include "stance/fsm/owned_state.hpp"
#include "stance/fsm/priority_input_buffer.hpp"
#include "stance/fsm/sealed_state.hpp"
#include "stance/fsm/state.hpp"
#include "stance/fsm/state_behaviour.hpp"
#include "stance/fsm/state_change.hpp"
#include "stance/fsm/state_machine.hpp"
#include "stance/fsm/state_selector.hpp"
#include "stance/fsm/state_timer.hpp"
#include "stance/fsm/with_default.hpp"
#include "stance/fsm/with_history.hpp"
