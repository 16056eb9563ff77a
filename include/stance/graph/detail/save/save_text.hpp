#pragma once

// The text of `ExportText`. docs/save-formats.md describes format 2. Format 1 must still be read:
//
// - It has no `clock`.
// - A `memory` line counts time in 1/144000 s, with 1 added for a `wait` or a `count`.
// - A `memory` line that ends in `#2` is the second of the same name.
// - The random stream is in two halves.
// - A `streak` is of a rule. It is 32 times the count, plus the option's number.

#include <algorithm>
#include <charconv>
#include <string>
#include <string_view>

#include "stance/graph/detail/save/save.hpp"
#include "stance/graph/detail/text/decode.hpp"
#include "stance/graph/detail/text/numbers.hpp"

namespace stance::detail {

inline constexpr std::string_view kSaveHeading = "stance agent ";
inline constexpr std::string_view kRootInSave = "*";
/// By `Slot::Kind`.
inline constexpr std::string_view kSlotWords[] = {"fired",  "wait",    "beat", "count", "cooldown",
                                                  "streak", "history", "roll", "press", "random"};

constexpr bool HoldsTime(Slot::Kind kind) {
  return kind >= Slot::Kind::Drawn && kind <= Slot::Kind::Cooldown;
}

// Ten decimals are finer than the clock, so the text gives the very same time back. One of the
// clock's units is this fraction of the last decimal.
inline constexpr Duration kUnitNumerator = 78125, kUnitDenominator = 18432;
inline constexpr auto kOneSecond = static_cast<Duration>(kUnitsPerSecond);
static_assert(kOneSecond / kUnitDenominator * kUnitNumerator == 10'000'000'000);

inline std::string SecondsText(Duration time) {
  if (time < 0) return '-' + SecondsText(-time);
  const Duration decimals =
      (time % kOneSecond * kUnitNumerator + kUnitDenominator / 2) / kUnitDenominator;
  std::string text =
      std::to_string(time / kOneSecond) + '.' + std::to_string(10'000'000'000 + decimals).substr(1);
  while (text.back() == '0') text.pop_back();
  if (text.back() == '.') text.pop_back();
  return text;
}

/// The end of an event's line.
inline std::string DataText(const SavedEvent& event) {
  std::string text =
      std::string{event.isHeard ? " heard" : ""} + (event.data.empty() ? "" : " data ");
  for (const std::byte byte : event.data) {
    for (const int shift : {4, 0})
      text += "0123456789abcdef"[std::to_integer<int>(byte) >> shift & 15];
  }
  return text + '\n';
}

inline std::string SlotsText(const SavedPlace& place, std::string_view keyword) {
  std::string text;
  for (const SavedSlot& slot : place.slots) {
    text.append(keyword).append(" ").append(
        slot.owner.empty() ? kRootInSave : std::string_view{slot.owner}) += ' ';
    text += slot.isUnused          ? "-"
            : HoldsTime(slot.kind) ? SecondsText(slot.value)
                                   : std::to_string(static_cast<std::uint64_t>(slot.value));
    text.append(" ").append(kSlotWords[static_cast<std::size_t>(slot.kind)]);
    if (!slot.subject.empty()) text += " of " + slot.subject;
    text += '\n';
  }
  return text;
}

inline std::string WriteSaveText(const Save& save) {
  const auto placeText = [](const SavedPlace& place) {
    std::string text;
    for (const auto& [name, times] : place.states) {
      text += (text.empty() ? "" : "also ") + name;
      for (const Duration time : times) text += ' ' + SecondsText(time);
      text += '\n';
    }
    return text;
  };
  const auto backText = [](const SavedScope& scope) {
    std::string text;
    for (const std::string& name : scope.back) text += ' ' + name;
    return text.empty() ? text : "back" + text + '\n';
  };
  std::string text = std::string{kSaveHeading} + "2\n";
  if (save.current.states.empty()) return text + "end\n";
  text += "state " + placeText(save.current) + "clock " + SecondsText(save.clock) + '\n';
  text += "default " + save.defaultState + '\n';
  text += backText(save.scopes[0]);
  for (const auto& [name, value] : save.variables)
    text += "variable " + name + ' ' + NumberText(value) + '\n';
  for (const SavedEvent& event : save.events) text += "event " + event.name + DataText(event);
  for (const SavedPress& press : save.presses) {
    text += "buffered " + press.event.name + ' ' + SecondsText(press.left) + DataText(press.event);
  }
  text += SlotsText(save.current, "memory");
  for (const SavedScope& scope : save.scopes) {
    if (!scope.region.empty()) text += "region " + scope.region + '\n' + backText(scope);
    for (const SavedPlace& place : scope.places)
      text += "place " + placeText(place) + SlotsText(place, "  with");
  }
  return text + "end\n";
}

/// Format 1 had no clock. Any will do that is as old as all that the agent remembers.
inline void GiveClock(Save& save) {
  const auto cover = [&save](const SavedPlace& place) {
    for (const SavedPlace::State& state : place.states) {
      for (const Duration time : state.times) save.clock = (std::max)(save.clock, time);
    }
    for (const SavedSlot& slot : place.slots) {
      if (slot.kind == Slot::Kind::Count) save.clock = (std::max)(save.clock, slot.value);
    }
  };
  cover(save.current);
  for (const SavedPlace& place : save.scopes[0].places) cover(place);
}

/// Reads a save's text. It checks the form, and leaves the names to whoever has the graph.
class SaveTextReader {
 public:
  explicit SaveTextReader(std::string_view bytes) {
    const DecodedText decoded = DecodeText(bytes);
    std::string_view text = decoded.text;
    NextLine(text);
    const std::string_view version =
        line_.substr((std::min)(kSaveHeading.size(), line_.size()), 20);
    if (!decoded.error.empty()) {
      error = "The save can't be read: " + decoded.error + '.';
    } else if (!line_.starts_with(kSaveHeading)) {
      error = "The text is not a save: it doesn't begin with 'stance agent'.";
    } else if (version != "1" && version != "2") {
      error = "The save is of version " + Quoted(version) +
              ", and this release reads versions 1 and 2.";
    } else {
      save.version = version[0] - '0';
      ReadBody(text);
      if (save.version == 1) GiveClock(save);
    }
  }

  Save save;
  std::string error;  ///< Empty if all is well.

 private:
  void ReadBody(std::string_view text) {
    for (int number = 2; !text.empty(); ++number) {
      NextLine(text);
      const std::string_view whole = line_;
      if (whole == "end" && WithSingleSpaces(text).find_first_not_of(' ') == std::string::npos)
        return;
      if (whole.empty() || (ReadLine() && line_.empty())) continue;
      error = "The save's line " + std::to_string(number) +
              " can't be read: " + Quoted(whole.substr(0, 80)) + '.';
      return;
    }
    error = "The save is cut short: it lacks its last line, 'end'.";
  }

  bool ReadLine() {
    const std::string_view keyword = TakeField();
    if (keyword == "state") return save.current.states.empty() && ReadState(save.current);
    if (save.current.states.empty()) return false;
    SavedScope& scope = save.scopes.back();
    if (keyword == "also")
      return ReadState(scope.places.empty() ? save.current : scope.places.back());
    if (keyword == "region") return ReadOnce(save.scopes.emplace_back().region);
    if (keyword == "clock") return save.version != 1 && save.clock == 0 && ReadSeconds(save.clock);
    if (keyword == "default") return ReadOnce(save.defaultState);
    if (keyword == "back") return scope.back.empty() && ReadNames(scope.back);
    if (keyword == "variable") return ReadVariable();
    if (keyword == "event")
      return ReadOnce(save.events.emplace_back().name) && ReadData(save.events.back());
    if (keyword == "buffered") return ReadPress(save.presses.emplace_back());
    if (keyword == "memory") return ReadSlot(save.current.slots);
    if (keyword == "place") return ReadState(scope.places.emplace_back());
    return keyword == "with" && !scope.places.empty() && ReadSlot(scope.places.back().slots);
  }

  bool ReadNames(std::vector<std::string>& names) {
    while (!line_.empty() && names.size() < kMaxRegions) names.emplace_back(TakeField());
    return !names.empty();
  }

  bool ReadState(SavedPlace& place) {
    SavedPlace::State& state = place.states.emplace_back();
    if (!ReadOnce(state.name) || place.states.size() > kMaxRegions) return false;
    while (!line_.empty()) {
      if (line_.starts_with('-') || !ReadSeconds(state.times.emplace_back())) return false;
    }
    return true;
  }

  bool ReadVariable() {
    auto& [name, value] = save.variables.emplace_back();
    if (!ReadOnce(name) || line_.size() > kMaxNameBytes) return false;
    const std::optional<double> number = ReadDouble(std::string{TakeField()});
    value = number.value_or(0);
    return number && IsFinite(value);
  }

  bool ReadPress(SavedPress& press) {
    if (!ReadOnce(press.event.name) || !ReadSeconds(press.left)) return false;
    if (save.version == 1 && press.left == kForEverInFormat1 * kGrid) press.left = kLongestDuration;
    return ReadData(press.event);
  }

  bool ReadData(SavedEvent& event) {
    event.isHeard = line_.starts_with("heard");
    if (event.isHeard && TakeField() != "heard") return false;
    if (line_.empty()) return true;
    std::string_view digits = TakeField() == "data" ? TakeField() : "";
    for (std::uint8_t byte = 0; digits.size() >= 2 && ToWhole(digits.substr(0, 2), byte, 16);
         digits.remove_prefix(2))
      event.data.push_back(std::byte{byte});
    return digits.empty() && !event.data.empty() && event.data.size() <= kMaxEventBytes;
  }

  bool ReadSlot(std::vector<SavedSlot>& slots) {
    SavedSlot slot;
    if (!ReadOnce(slot.owner)) return false;
    if (slot.owner == kRootInSave) slot.owner.clear();
    const std::string_view number = TakeField();
    std::string_view word = TakeField();
    const bool isHalf = save.version == 1 && word == "random,";
    if (isHalf) word.remove_suffix(1);
    const auto* const found = std::ranges::find(kSlotWords, word);
    if (found == std::end(kSlotWords)) return false;
    slot.kind = static_cast<Slot::Kind>(found - kSlotWords);
    const bool isHighHalf = isHalf && line_ == "high half";
    if (isHalf ? !isHighHalf && line_ != "low half" : !line_.empty() && TakeField() != "of")
      return false;
    slot.subject = std::exchange(line_, {});
    const std::size_t mark = slot.subject.rfind(" #");
    std::uint8_t repeat = 1;
    if (mark != std::string::npos &&
        ToWhole(std::string_view{slot.subject}.substr(mark + 2), repeat)) {
      // Format 1 numbered the rules that read the same, and left out those that held nothing.
      slot.subject.resize(mark);
      const auto isSame = [&slot](const SavedSlot& other) {
        return other.owner == slot.owner && other.kind == slot.kind &&
               other.subject == slot.subject;
      };
      const auto recent = std::span{slots}.last((std::min<std::size_t>)(slots.size(), 256));
      for (auto count = std::ranges::count_if(recent, isSame) + 1;
           count < (std::min<int>)(repeat, 16); ++count)
        slots.push_back({slot.owner, slot.kind, 0, slot.subject, true});
    }
    slot.isUnused = number == "-" && save.version != 1;
    if (slot.isUnused) return slots.push_back(std::move(slot)), true;

    std::uint64_t whole = 0;
    if (save.version != 1 && HoldsTime(slot.kind)) {
      if (!ToTime(number, slot.value)) return false;
    } else if (!ToWhole(number, whole) || (save.version == 1 && whole > kForEverInFormat1)) {
      return false;
    } else {
      slot.value = static_cast<std::int64_t>(isHighHalf ? whole << 32 : whole);
    }
    if (save.version == 1 && HoldsTime(slot.kind)) {
      // It counted in steps of the grid, and kept a wait or a count as 1 more.
      const Duration steps = slot.value - (slot.kind == Slot::Kind::Cooldown ? 0 : 1);
      slot.value = slot.value == kForEverInFormat1 && slot.kind != Slot::Kind::Count
                       ? kLongestDuration
                       : steps * kGrid;
    }
    if (isHalf && !slots.empty() && slots.back().kind == Slot::Kind::Random)
      return slots.back().value |= slot.value, true;
    return slots.push_back(std::move(slot)), true;
  }

  /// False if there is no name, or an earlier line has given one.
  bool ReadOnce(std::string& name) { return name.empty() && !(name = TakeField()).empty(); }

  bool ReadSeconds(Duration& time) { return ToTime(TakeField(), time); }

  bool ToTime(std::string_view decimals, Duration& time) const {
    const bool isNegative = save.version != 1 && decimals.starts_with('-');
    decimals.remove_prefix(isNegative ? 1 : 0);
    std::uint32_t whole = 0;
    std::uint64_t fraction = 0;
    if (!ToWhole(TakePart(decimals), whole) || whole > kLongestDuration / kOneSecond ||
        decimals.size() > 10)
      return false;
    if (!ToWhole(std::string{decimals}.append(10 - decimals.size(), '0'), fraction)) return false;
    time =
        whole * kOneSecond +
        (static_cast<Duration>(fraction) * kUnitDenominator + kUnitNumerator / 2) / kUnitNumerator;
    if (save.version == 1) time = NearestOnGrid(time);
    time = (std::min)(time, kLongestDuration) * (isNegative ? -1 : 1);
    return true;
  }

  template <class TWhole>
  static bool ToWhole(std::string_view text, TWhole& number, int base = 10) {
    const char* const end = text.data() + text.size();
    const auto [stop, failure] = std::from_chars(text.data(), end, number, base);
    return failure == std::errc{} && stop == end;
  }

  /// Moves the next line to `line_`, without the spaces at its ends.
  void NextLine(std::string_view& text) {
    line_ = TakeLine(text);
    line_ = line_.substr(0, line_.find_last_not_of(kSpaces) + 1);
    SkipSpaces();
  }

  std::string_view TakeField() {
    const std::string_view field = line_.substr(0, line_.find_first_of(kSpaces));
    line_.remove_prefix(field.size());
    SkipSpaces();
    return field;
  }

  void SkipSpaces() {
    line_.remove_prefix((std::min)(line_.find_first_not_of(kSpaces), line_.size()));
  }

  static constexpr std::string_view kSpaces = " \t\x1A";
  static constexpr Duration kForEverInFormat1 = 0xFFFFFFFF;

  std::string_view line_;  ///< What is left of the line being read.
};

}  // namespace stance::detail
