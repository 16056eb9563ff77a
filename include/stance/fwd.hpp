#pragma once

#include <cstddef>
#include <cstdint>

/// All of Stance. Whatever is in `stance::detail` may change.
namespace stance {

enum class ChangeResult : std::uint8_t;
enum class DispatchResult : std::uint8_t;

class State;
class StateBehaviour;
class DelegateState;
class StateTimer;
template <class... TStates>
class SealedState;
template <class TState>
class StateMachine;
template <class TKey, class TState>
class KeyedStateMachine;
template <class TState>
class StateChange;
template <class TKey>
class KeyChange;
template <class TState>
struct ChangeReport;
template <class TKey, class TState>
struct KeyedChangeReport;
template <class TMachine>
class WithDefault;
template <class TMachine, std::size_t kDepth = 16>
class WithHistory;
template <class TMachine>
class InputBuffer;
template <class TMachine, std::size_t kCapacity = 4>
class PriorityInputBuffer;
template <class TState>
class StateSelector;

template <class TAgent>
class AgentRef;
template <class TAgent>
class Bindings;
template <class TAgent>
class Graph;
template <class TAgent>
class GraphFile;
class Deferred;
class GraphDefinition;
template <std::size_t kBytes>
class SizedGraphInstance;
/// All that a graph keeps for one agent, with room for ordinary files.
using GraphInstance = SizedGraphInstance<256>;
class HookContext;
class StateId;
class EventId;
class PhaseId;
struct GraphChangeReport;
struct SavedAgent;

class AnyStateMachine;
class ChangeLog;
class TickRecorder;

}  // namespace stance
