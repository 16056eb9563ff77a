#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "stance/fsm/detail/request.hpp"
#include "stance/inspect/detail/log_store.hpp"
#include "stance/inspect/detail/record_store.hpp"
#include "stance/inspect/named.hpp"
#include "stance/inspect/verdict.hpp"

namespace stance::detail {

/// What `AnyStateMachine` asks of a machine. Its calls of the same names describe these.
class Inspected {
 public:
  virtual ~Inspected() = default;

  [[nodiscard]] virtual std::vector<std::string> StateNames() const = 0;
  /// The current state, and the time in it.
  [[nodiscard]] virtual NamedTime Current() const = 0;
  [[nodiscard]] virtual std::vector<std::string> ActiveNames() const {
    const std::string name = Current().name;
    return name.empty() ? std::vector<std::string>{} : std::vector{name};
  }
  [[nodiscard]] virtual std::string DefaultName() const = 0;
  [[nodiscard]] virtual std::vector<NamedTime> Presses() const = 0;
  [[nodiscard]] virtual std::vector<NamedTime> History() const { return {}; }
  [[nodiscard]] virtual std::vector<NamedTime> Timers() const { return {}; }
  [[nodiscard]] virtual std::vector<std::pair<std::string, double>> Variables() const { return {}; }
  [[nodiscard]] virtual bool IsIn(std::string_view state) const = 0;

  virtual Verdict Explain(std::string_view state) = 0;
  /// `verb` is `Try`, `Reset` or `Force`. False for an unknown state.
  virtual bool Request(Verb verb, std::string_view state) = 0;

  /// Writes to the log for as long as the result is held. Null after misuse.
  virtual std::shared_ptr<void> Follow(LogWriter log) = 0;
  /// The same for a record of each tick. Null if the machine has no rules.
  virtual std::shared_ptr<void> Record(const std::shared_ptr<RecordStore>& /*store*/) {
    return nullptr;
  }
};

}  // namespace stance::detail
