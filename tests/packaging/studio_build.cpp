// The headers as a studio's build meets them: after the platform's and the engine's macros, and
// with no exceptions or RTTI. It uses each part, so that the templates are compiled too.

#ifdef _WIN32
#undef NOMINMAX
#include <windows.h>
#elif __has_include(<X11/Xlib.h>)
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#endif

// libstdc++ removes the min and max of <windows.h>, which would hide a slip. So they come after it.
#if __has_include(<bits/stdc++.h>)
#include <bits/stdc++.h>
#endif
#undef min
#undef max

// NOLINTBEGIN(readability-identifier-naming)
#define min(a, b) @
#define max(a, b) @
#define check(condition) @
#define checkf(condition, ...) @
#define verify(condition) @
#define ensure(condition) @
#define require(condition) @
#define PI @
#define INDEX_NONE @
// NOLINTEND(readability-identifier-naming)

#include <stance/fsm.hpp>
#include <stance/graph.hpp>
#include <stance/inspect.hpp>

// Under MSVC's ABI, a member pointer's size depends on whether its class is complete. A graph must
// hold none, or a struct with one would differ between files.
struct Agent;
struct Level {
  stance::Graph<Agent> graph;
  stance::Bindings<Agent>* bindings;
};

struct Agent {
  stance::GraphInstance brain;
  stance::State rest;
};
enum class Mode { Idle };
using Machine =
    stance::WithHistory<stance::WithDefault<stance::KeyedStateMachine<Mode, stance::State>>>;

int main() {
  stance::StateBehaviour idle;
  Machine machine{Mode::Idle, idle};
  stance::InputBuffer<Machine> buffer{machine};
  stance::StateSelector<stance::State> selector;
  stance::ChangeLog log;
  log.Follow(stance::AnyStateMachine{machine, buffer});
  stance::PriorityInputBuffer<Machine> presses{machine};
  stance::StateTimer timer;
  stance::ChangeLog follower;
  follower.Follow(stance::AnyStateMachine{machine, presses, timer});
  selector.Add(1, idle);
  buffer.Buffer(Mode::Idle, 1);
  const bool changed = buffer.Update(1) && machine.TryResetState(selector) &&
                       machine.Restore(machine.Save()) && !presses.Update(1) &&
                       !machine.TryResumeLastState() && !timer.HasElapsed(1);

  stance::Bindings<Agent> bindings{&Agent::brain};
  bindings.AddPhase("Draw");
  bindings.AddState("Rest", &Agent::rest).On("Draw", [](Agent&) {});
  bindings.AddTrigger("Over", [](Agent&, int count) { return count > 1; });
  const stance::GraphFile missing{bindings, "nowhere.fsm"};
  const auto graph = *stance::ParseGraph(bindings, "[Rest]\nOver(2) > Back");
  Agent agents[2];
  graph.Start(agents[0]);
  graph.Update(agents[0], 1);
  graph.Update(std::span{agents}, 1);
  graph.Run(std::span{agents}, "Draw", 1);
  const bool saved =
      graph.Restore(agents[1], agents[0].brain) && graph.Restore(agents[1], "Rest", 1) &&
      graph.ImportText(agents[1], graph.ExportText(agents[0])) && graph.Adopt(agents[1], graph);
  return changed && saved && !missing && log.size() == 2 && !ToDot(log).empty() ? 0 : 1;
}
