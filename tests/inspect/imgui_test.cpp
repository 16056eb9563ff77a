#include <stance/inspect/imgui.hpp>
// The header under test comes first, to show that it compiles alone.
#include <imgui_internal.h>

#include "support/probe.hpp"

using namespace test;

TEST_CASE_METHOD(Probes, "The panel shows the machine, and changes it only by its buttons") {
  Probe odd{log, "100%s##odd"};
  Machine machine{a};
  odd.canEnter = No;
  stance::AnyStateMachine any{machine, a, odd};
  stance::ChangeLog changes;
  changes.Watch(any);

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
    stance::DrawInspector(any, &changes);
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
  ImGui::DestroyContext();
}
