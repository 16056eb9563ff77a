#pragma once

#include <charconv>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "stance/graph/detail/migrate/named_memory.hpp"
#include "stance/graph/saved_agent.hpp"

// The text of `ExportText`. docs/graph.md describes the format, which later releases must still
// read.

namespace stance::detail {

struct TextSave {
  SavedAgent agent;
  NamedMemory memory;
};

inline constexpr std::string_view kSaveHeading = "stance agent ";
inline constexpr std::string_view kRootInSave = "*";

/// Six decimals are finer than the clock, so the text gives the very same time back.
inline std::string SecondsText(double seconds) {
  const auto micros = static_cast<std::uint64_t>(std::llround(seconds * 1e6));
  std::string text = std::to_string(micros / 1'000'000) + '.' +
                     std::to_string(1'000'000 + micros % 1'000'000).substr(1);
  while (text.back() == '0') text.pop_back();
  if (text.back() == '.') text.pop_back();
  return text;
}

inline std::string SlotsText(const std::vector<NamedSlot>& slots, std::string_view keyword) {
  std::string text;
  for (const NamedSlot& slot : slots) {
    text.append(keyword).append(" ").append(slot.owner.empty() ? kRootInSave
                                                               : std::string_view{slot.owner});
    text.append(" ").append(std::to_string(slot.value)).append(" ").append(slot.name).append("\n");
  }
  return text;
}

inline std::string WriteSaveText(const TextSave& save) {
  const SavedAgent& agent = save.agent;
  std::string text = std::string{kSaveHeading} + "1\n";
  if (agent.state.empty()) return text + "end\n";
  text += "state " + agent.state;
  for (const double time : agent.times) text += ' ' + SecondsText(time);
  text += "\ndefault " + agent.defaultState + '\n';
  if (!agent.backState.empty()) text += "back " + agent.backState + '\n';
  for (const std::string& event : agent.events) text += "event " + event + '\n';
  if (!agent.bufferedEvent.empty()) {
    text += "buffered " + agent.bufferedEvent + ' ' + SecondsText(agent.bufferedTimeOut) + '\n';
  }
  text += SlotsText(save.memory.slots, "memory");
  for (const NamedPlace& place : save.memory.places) {
    text += "place " + place.state;
    for (const short_time::Duration time : place.times)
      text += ' ' + SecondsText(time / short_time::kUnitsPerSecond);
    text += '\n' + SlotsText(place.slots, "  with");
  }
  return text + "end\n";
}

/// Reads a save's text. It checks the form, and leaves the names to whoever has the graph.
class SaveTextReader {
 public:
  explicit SaveTextReader(std::string_view text) {
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    TakeLine(text);
    if (!line_.starts_with(kSaveHeading)) {
      error = "The text is not a save: it doesn't begin with 'stance agent'.";
    } else if (line_.substr(kSaveHeading.size()) != "1") {
      error = "The save is of version " + Quoted(line_.substr(kSaveHeading.size(), 20)) +
              ", and this release reads version 1.";
    } else {
      ReadBody(text);
    }
  }

  TextSave save;
  std::string error;  ///< Empty if all is well.

 private:
  void ReadBody(std::string_view text) {
    for (int number = 2; !text.empty(); ++number) {
      TakeLine(text);
      const std::string_view whole = line_;
      if (whole == "end" && text.find_first_not_of(" \r\n") == std::string_view::npos) return;
      if (whole.empty() || (ReadLine() && line_.empty())) continue;
      error = "The save's line " + std::to_string(number) +
              " can't be read: " + Quoted(whole.substr(0, 80)) + '.';
      return;
    }
    error = "The save is cut short: it lacks its last line, 'end'.";
  }

  bool ReadLine() {
    SavedAgent& agent = save.agent;
    const std::string_view keyword = TakeField();
    if (keyword == "state") return ReadOnce(agent.state) && ReadTimes(agent.times);
    if (agent.state.empty()) return false;
    if (keyword == "default") return ReadOnce(agent.defaultState);
    if (keyword == "back") return ReadOnce(agent.backState);
    if (keyword == "event") return ReadOnce(agent.events.emplace_back());
    if (keyword == "buffered")
      return ReadOnce(agent.bufferedEvent) && ReadSeconds(agent.bufferedTimeOut);
    if (keyword == "memory") return ReadSlot(save.memory.slots);
    if (keyword == "place") return ReadPlace();
    return keyword == "with" && !save.memory.places.empty() &&
           ReadSlot(save.memory.places.back().slots);
  }

  bool ReadPlace() {
    NamedPlace& place = save.memory.places.emplace_back();
    std::vector<double> seconds;
    if (!ReadOnce(place.state) || !ReadTimes(seconds)) return false;
    for (const double time : seconds) {
      if (!place.times.empty() && short_time::ToDuration(time) > place.times.back()) return false;
      place.times.push_back(short_time::ToDuration(time));
    }
    return seconds.size() == CountParts(place.state) &&
           save.memory.places.size() <= kMaxRememberedPlaces;
  }

  bool ReadSlot(std::vector<NamedSlot>& slots) {
    NamedSlot& slot = slots.emplace_back();
    if (!ReadOnce(slot.owner) || !ToWhole(TakeField(), slot.value)) return false;
    if (slot.owner == kRootInSave) slot.owner.clear();
    slot.name = std::exchange(line_, {});
    return !slot.name.empty();
  }

  /// False if there is no name, or an earlier line has given one.
  bool ReadOnce(std::string& name) {
    if (!name.empty()) return false;
    name = TakeField();
    return !name.empty();
  }

  bool ReadTimes(std::vector<double>& times) {
    while (!line_.empty()) {
      if (times.size() == kMaxDepth || !ReadSeconds(times.emplace_back())) return false;
    }
    return true;
  }

  bool ReadSeconds(double& seconds) {
    std::string_view decimals = TakeField();
    std::uint32_t whole = 0;
    std::uint32_t micros = 0;
    if (!ToWhole(TakePart(decimals), whole) || decimals.size() > 6) return false;
    if (!ToWhole(std::string{decimals}.append(6 - decimals.size(), '0'), micros)) return false;
    seconds = whole + micros / 1e6;
    return seconds <= short_time::kLongestDuration / short_time::kUnitsPerSecond + 1e-6;
  }

  static bool ToWhole(std::string_view text, std::uint32_t& number) {
    const char* const end = text.data() + text.size();
    const auto [stop, failure] = std::from_chars(text.data(), end, number);
    return failure == std::errc{} && stop == end;
  }

  /// Moves the next line to `line_`, without the spaces at its ends.
  void TakeLine(std::string_view& text) {
    line_ = text.substr(0, text.find('\n'));
    text.remove_prefix((std::min)(line_.size() + 1, text.size()));
    line_ = line_.substr(0, line_.find_last_not_of(" \r") + 1);
    SkipSpaces();
  }

  std::string_view TakeField() {
    const std::string_view field = line_.substr(0, line_.find(' '));
    line_.remove_prefix(field.size());
    SkipSpaces();
    return field;
  }

  void SkipSpaces() { line_.remove_prefix((std::min)(line_.find_first_not_of(' '), line_.size())); }

  std::string_view line_;  ///< What is left of the line being read.
};

}  // namespace stance::detail
