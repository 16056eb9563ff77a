#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "stance/core/change_result.hpp"
#include "stance/graph/detail/verbs.hpp"

namespace stance {

/// Whether a state can be entered now, and which state says no.
struct Verdict {
  ChangeResult result = ChangeResult::Invalid;
  std::string refusedBy;
};

namespace detail {

struct Overview {
  std::string current, defaultState, buffered;
  float time = 0;
  float timeOut = 0;
};

/// The report's ids are empty for machines of fsm/.
using NamedObserver = std::function<void(const GraphChangeReport&)>;

/// What `AnyStateMachine` asks of a machine.
class Inspected {
 public:
  virtual ~Inspected() = default;
  [[nodiscard]] virtual std::size_t Count() const = 0;
  [[nodiscard]] virtual std::string NameAt(std::size_t index) const = 0;
  [[nodiscard]] virtual Overview Look() const = 0;
  [[nodiscard]] virtual bool IsIn(std::string_view state) const = 0;
  /// `refusedBy` is set for `Can` alone. An unknown state is `Invalid`.
  virtual Verdict Ask(GraphVerb verb, std::string_view state) = 0;
  /// `self` keeps this object alive for as long as the machine has the observer.
  virtual void Observe(std::shared_ptr<Inspected> self, NamedObserver observer) = 0;
};

}  // namespace detail
}  // namespace stance
