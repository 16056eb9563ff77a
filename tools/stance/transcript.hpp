#pragma once

// What `stance run` prints of the ticks.

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace tool {

/// Holds back the lines of one command, so that what repeats can be printed once, with its count.
class Transcript {
 public:
  void Say(long long tick, const std::string& text) {
    lines_.push_back({text, tick, tick, 1});
    open_.clear();
  }

  /// It joins an earlier line that says the same, if that was in this tick or the last, and no
  /// other kind of line has come since.
  void SayRepeatable(long long tick, const std::string& text) {
    const auto [found, isNew] = open_.try_emplace(text, lines_.size());
    if (!isNew && lines_[found->second].lastTick >= tick - 1) {
      lines_[found->second].lastTick = tick;
      ++lines_[found->second].count;
      return;
    }
    found->second = lines_.size();
    lines_.push_back({text, tick, tick, 1});
  }

  void Flush(const std::function<void(std::string_view)>& print) {
    for (const Line& line : lines_) {
      std::string text = "tick " + std::to_string(line.firstTick) + ": " + line.text;
      if (line.count > 1) text += ", " + std::to_string(line.count) + " times";
      if (line.lastTick != line.firstTick) text += " up to tick " + std::to_string(line.lastTick);
      print(text + '\n');
    }
    lines_.clear();
    open_.clear();
  }

 private:
  struct Line {
    std::string text;
    long long firstTick, lastTick, count;
  };

  std::vector<Line> lines_;
  std::map<std::string, std::size_t> open_;  ///< The lines that a repeat may join.
};

}  // namespace tool
