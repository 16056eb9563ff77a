#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace stance::detail {

/// A copy of up to 127 bytes of UTF-8, which allocates nothing. It is cut between characters.
class ShortText {
 public:
  explicit ShortText(std::string_view text) {
    std::size_t size = text.size() < bytes_.size() ? text.size() : bytes_.size();
    while (size > 0 && size < text.size() && IsInsideCharacter(text[size])) --size;
    size_ = static_cast<std::uint8_t>(text.copy(bytes_.data(), size));
  }

  [[nodiscard]] std::string_view View() const { return {bytes_.data(), size_}; }
  bool operator==(const ShortText& other) const { return View() == other.View(); }

 private:
  static bool IsInsideCharacter(char byte) { return (byte & 0xC0) == 0x80; }

  std::array<char, 127> bytes_{};
  std::uint8_t size_;
};

}  // namespace stance::detail
