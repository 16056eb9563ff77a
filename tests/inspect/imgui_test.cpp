#include <stance/inspect/imgui.hpp>
// The header under test comes first, to show that it compiles alone.
#include <imgui_internal.h>

#include <stance/graph.hpp>

#include "support/probe.hpp"

using namespace test;

TEST_CASE_METHOD(Probes, "The panel shows the machine, and changes it only by its buttons") {
  Probe odd{log, "100%s##odd"};
  Machine machine{a};
  odd.canEnter = No;
  stance::AnyStateMachine any{machine, a, odd};
  stance::ChangeLog changes;
  changes.Follow(any);
  stance::TickRecorder recorder;

  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.DisplaySize = {600, 400};
  io.IniFilename = nullptr;
  unsigned char* pixels = nullptr;
  int size = 0;
  io.Fonts->GetTexDataAsAlpha8(&pixels, &size, &size);
  std::string text;
  const auto frame = [&](ImVec2 mouse, bool down) {
    io.MousePos = mouse;
    io.MouseDown[0] = down;
    ImGui::NewFrame();
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(io.DisplaySize);
    ImGui::Begin("test", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
    ImGui::LogToBuffer();
    stance::DrawInspector(any, &changes, recorder);
    text = GImGui->LogBuffer.c_str();
    ImGui::LogFinish();
    ImGui::End();
    ImGui::Render();
  };
  const auto click = [&](ImVec2 at) {
    for (const bool down : {false, true, false, false}) frame(at, down);
  };

  click({5, 395});
  CAPTURE(text);
  CHECK(Has(text, "Current   A, for 0.00 s"));
  CHECK(Has(text, "100%s##odd can't enter"));
  CHECK(log.Take() == "+A");

  click({525, 100});
  CHECK(Has(text, "A -> 100%s##odd refused"));
  click({570, 100});
  CHECK(machine.CurrentState() == &odd);

  stance::WithHistory<Machine> menus{a};
  stance::PriorityInputBuffer presses{menus};
  const stance::StateTimer coyote;
  menus.TrySetState(b);
  presses.Buffer(c, 0.5f);
  presses.Buffer(d, 0.25f);
  any = stance::AnyStateMachine{menus, presses, stance::Named{"Coyote", coyote}};
  frame({}, false);
  CHECK(Has(text, "Buffered  D, 0.25 s left; C, 0.50 s left"));
  CHECK(Has(text, "Timers    Coyote, 0.00 s"));
  CHECK(Has(text, "History   A, 0.00 s"));

  struct Boss {
    stance::SizedGraphInstance<128> brain;
  } boss;
  stance::Bindings<Boss> bindings{&Boss::brain};
  bindings.AllowUnboundStates();
  bindings.AddEvent("Hit");
  const auto graph = *stance::ParseGraph(bindings, R"(
[Fight.Slam] cooldown 2s
> push Stagger
[Stagger]
> Slam
after 1s > Resume
[Fight]
)");
  any = {graph, boss};
  recorder.Follow(any);
  graph.Start(boss, "Slam");
  graph.Send(boss, "Hit");
  for (int tick = 0; tick < 2; ++tick) graph.Update(boss, 0.25f);
  frame({}, false);
  CHECK(stance::detail::InTreeOrder(any.StateNames()) ==
        std::vector<std::string>{"Stagger", "Fight", "Fight.Slam"});
  for (const char* part : {"refused: Fight.Slam is cooling down", "0.25 of 1.00 s",
                           "cooldown 1.75 of 2.00 s", "Remembers Fight.Slam", "Hit was dropped"}) {
    CHECK(Has(text, part));
  }
  ImGui::DestroyContext();
}
