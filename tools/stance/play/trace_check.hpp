#pragma once

// Whether some JSON is a trace that this release can show. docs/playground.md has the format.

#include <stance/inspect/trace.hpp>

#include "../lsp/json.hpp"

namespace tool::play {

inline constexpr const char* kDamagedTrace = "the trace is cut short or damaged";

/// Gives a trace of version 1 the fields that it lacks.
inline void UpgradeTrace(lsp::Json& trace) {
  using lsp::At;
  if (At(trace, "version") != 1 || !At(trace, "entries").is_array()) return;
  const lsp::Json first = trace["entries"].empty() ? lsp::Json{} : trace["entries"][0];
  trace["version"] = 2;
  trace["startMs"] = trace["activityMs"] = first.is_null() ? At(trace, "endMs") : At(first, "ms");
  trace["active"] = trace["activity"] = trace["variables"] = lsp::Json::array();
}

class TraceCheck {
 public:
  static constexpr std::size_t kMostEntries = 100'000;

  /// What is wrong with it, or nothing.
  static std::string FaultOf(const lsp::Json& trace) {
    if (At(trace, "format") != "stance trace")
      return "this is not a trace; a game writes one with stance::ToTrace";
    if (At(trace, "version").is_number() && trace["version"] > stance::kTraceVersion)
      return "the trace is from a later release of Stance";
    if (std::max(At(trace, "entries").size(), At(trace, "activity").size()) > kMostEntries)
      return "the trace has more than the limit of " + std::to_string(kMostEntries) + " entries";
    if (!TraceCheck{trace}.IsSound()) return kDamagedTrace;
    const bool isEmpty = trace["entries"].empty() && trace["active"].empty();
    return isEmpty ? "the trace is empty, as nothing had changed since its log began" : "";
  }

 private:
  using Json = lsp::Json;

  explicit TraceCheck(const Json& trace) : trace_{trace} {}

  static const Json& At(const Json& object, const char* key) { return lsp::At(object, key); }

  template <class TTest>
  static bool IsArrayOf(const Json& items, TTest test) {
    return items.is_array() && std::all_of(items.begin(), items.end(), test);
  }

  static bool AreTexts(const Json& object, std::initializer_list<const char*> keys) {
    return std::ranges::all_of(keys, [&](const char* key) { return At(object, key).is_string(); });
  }

  static bool AreStates(const Json& names) {
    return names.size() <= stance::kMaxRegions &&
           IsArrayOf(names, [](const Json& name) { return name.is_string(); });
  }

  /// Whether it is a time from `earliest` up to the trace's end.
  [[nodiscard]] bool IsTime(const Json& time, const Json& earliest = 0) const {
    return time.is_number_unsigned() && time <= 1e15 && time >= earliest &&
           time <= At(trace_, "endMs");
  }

  [[nodiscard]] bool IsSound() const {
    return At(trace_, "version") == stance::kTraceVersion && At(trace_, "graph").is_string() &&
           IsTime(At(trace_, "endMs")) && IsTime(At(trace_, "startMs")) &&
           IsTime(At(trace_, "activityMs")) && AreStates(At(trace_, "active")) &&
           HasSoundEntries() && HasSoundActivity() &&
           IsArrayOf(At(trace_, "variables"), [this](const Json& it) { return IsVariable(it); });
  }

  [[nodiscard]] bool HasSoundEntries() const {
    Json last = trace_["startMs"];
    return IsArrayOf(At(trace_, "entries"), [&](const Json& entry) {
      return AreTexts(entry, {"from", "to", "rule", "text"}) && At(entry, "changed").is_boolean() &&
             AreStates(At(entry, "active")) &&
             IsTime(At(entry, "ms"), std::exchange(last, At(entry, "ms")));
    });
  }

  [[nodiscard]] bool HasSoundActivity() const {
    Json last = trace_["startMs"];
    return IsArrayOf(At(trace_, "activity"), [&](const Json& done) {
      return (AreTexts(done, {"name", "state"}) || AreTexts(done, {"name", "event"})) &&
             At(done, "count").is_number_unsigned() && At(done, "after").is_number_unsigned() &&
             IsTime(At(done, "ms"), std::exchange(last, At(done, "ms"))) &&
             IsTime(At(done, "lastMs"), last);
    });
  }

  [[nodiscard]] bool IsVariable(const Json& variable) const {
    Json last = 0;
    return AreTexts(variable, {"name"}) && IsArrayOf(At(variable, "values"), [&](const Json& pair) {
             return pair.is_array() && pair.size() == 2 && pair[1].is_number() &&
                    IsTime(pair[0], std::exchange(last, pair[0]));
           });
  }

  const Json& trace_;
};

}  // namespace tool::play
