#pragma once

#ifdef STANCE_TEST_CATCH2_V2
#include <catch2/catch.hpp>
#else
#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#endif

#include <fstream>
#include <sstream>
#include <stance/core/misuse.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace test {

inline bool Has(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// Collects misuse while it lives, and fails the test if some was not expected.
class Misuses {
 public:
  Misuses() = default;
  Misuses(const Misuses&) = delete;
  Misuses& operator=(const Misuses&) = delete;
  ~Misuses() {
    stance::SetMisuseHandler(outer_);
    for (const std::string& message : std::exchange(messages_, {})) FAIL_CHECK(message);
  }

  /// Whether there was exactly one since the last call, and it says this.
  bool Said(std::string_view part) {
    if (messages_.size() != 1 || !Has(messages_[0], part)) return false;
    messages_.clear();
    return true;
  }
  std::vector<std::string> TakeAll() { return std::exchange(messages_, {}); }

 private:
  static inline std::vector<std::string> messages_;
  stance::MisuseHandler outer_ =
      stance::SetMisuseHandler([](const char* message) { messages_.emplace_back(message); });
};

/// The order of calls, as words.
class Recorder {
 public:
  void Add(std::string_view word) { (text_ += text_.empty() ? "" : " ") += word; }
  std::string Take() { return std::exchange(text_, {}); }

 private:
  std::string text_;
};

inline constexpr int kTickRates[] = {30, 50, 60, 120, 128, 144};

/// The bytes of a file in tests/data.
inline std::string DataFile(const std::string& name) {
  std::ostringstream text;
  text << std::ifstream{STANCE_TEST_DATA + name, std::ios::binary}.rdbuf();
  return text.str();
}

}  // namespace test
