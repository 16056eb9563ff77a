#pragma once

// What every character is drawn with. Lengths are in pixels, and `y` is at the feet.

#include <imgui.h>

namespace arena {

inline constexpr ImU32 kWhite = IM_COL32(245, 245, 250, 255);
inline constexpr ImU32 kInk = IM_COL32(24, 22, 40, 255);

inline ImDrawList& Pen() { return *ImGui::GetBackgroundDrawList(); }

inline void DrawFigure(float x, float y, float width, float height, float facing, ImU32 colour) {
  Pen().AddRectFilled({x - width / 2, y - height}, {x + width / 2, y}, colour, 9);
  for (const float offset : {1.0f, 8.0f})
    Pen().AddCircleFilled({x + facing * offset, y - height * 0.7f}, 2.4f, kInk);
}

/// A blade's arc, which fades as `age` goes from 0 to 1.
inline void DrawSwing(float x, float y, float facing, float radius, float age) {
  if (age >= 1) return;
  const float middle = facing > 0 ? 0 : 3.1416f;
  Pen().PathArcTo({x, y - 22}, radius + 10 * age, middle - 0.9f, middle + 0.5f * facing + 0.4f, 20);
  const ImU32 colour = IM_COL32(255, 250, 220, static_cast<int>(255 * (1 - age)));
  const float thickness = 6 * (1 - age) + 1;
#if IMGUI_VERSION_NUM >= 19280  // 1.92.8 swapped the last two arguments.
  Pen().PathStroke(colour, thickness);
#else
  Pen().PathStroke(colour, 0, thickness);
#endif
}

inline void DrawPips(float x, float y, float gap, float radius, int full, int count) {
  for (int i = 0; i < count; ++i) {
    Pen().AddCircleFilled({x + gap * static_cast<float>(i), y}, radius,
                          i < full ? IM_COL32(255, 110, 120, 255) : IM_COL32(255, 255, 255, 50));
  }
}

}  // namespace arena
