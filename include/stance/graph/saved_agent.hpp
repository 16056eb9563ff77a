#pragma once

#include <string>
#include <utility>
#include <vector>

#include "stance/core/config.hpp"

namespace stance {

/// An agent's place in a graph, as release 1 gave it to the game's own serializer. `Import` opens
/// one, and new saves use `ExportText`. The default value is a stopped agent.
struct SavedAgent {
  /// Whether every field is equal.
  bool operator==(const SavedAgent&) const = default;

  int version = 1;                  ///< Of this format.
  std::string state;                ///< The innermost state's full name.
  std::vector<double> times;        ///< Seconds in each active state, outermost first.
  std::string defaultState;         ///< Where `Default` leads.
  std::string backState;            ///< Where `Back` leads. Empty for `Default`.
  std::vector<std::string> events;  ///< Sent, and not yet used.
  std::string bufferedEvent;        ///< Empty if there is none.
  double bufferedTimeOut = 0;       ///< Seconds left.
};

/// Whether a save could be imported, and if not, why.
class [[nodiscard]] ImportResult {
 public:
  /// A failure, unless `isImported`.
  explicit ImportResult(std::string report, bool isImported = false)
      : report_{std::move(report)}, isImported_{isImported} {}

  /// True if the save was imported.
  explicit operator bool() const { return isImported_; }
  /// What is wrong with the save. After a success, a line for each thing that was dropped, if any
  /// was.
  [[nodiscard]] const std::string& Report() const { return report_; }

 private:
  std::string report_;
  bool isImported_;
};

}  // namespace stance
