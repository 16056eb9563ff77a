#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "stance/graph/detail/api/linkage.hpp"
#include "stance/graph/detail/bind/binding_table.hpp"

// What `Bindings` does without knowing the agent's type. A pointer lasts until the next call, and
// is null after misuse.

namespace stance::detail {

/// Adding a name again gives the same state.
STANCE_DETAIL_API BoundState* AddBoundState(BindingTable& table, std::string_view name);
STANCE_DETAIL_API BoundCondition* AddBoundCondition(BindingTable& table, std::string_view name);
STANCE_DETAIL_API BoundValue* AddBoundValue(BindingTable& table, std::string_view name);
STANCE_DETAIL_API BoundAction* AddBoundAction(BindingTable& table, std::string_view name);
STANCE_DETAIL_API std::string ListBoundNames(const BindingTable& table);

}  // namespace stance::detail
