#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "stance/fsm/detail/keyed_entry.hpp"
#include "stance/fsm/detail/machine_access.hpp"
#include "stance/inspect/detail/state_names.hpp"

namespace stance::detail {

/// Things with their names, in the order added. A second thing of the same name is numbered.
template <class T>
class NamedList {
 public:
  using Item = std::pair<std::string, T*>;

  /// One that is listed already keeps its first name.
  void Add(std::string_view name, T* thing) {
    if (Find(thing) != nullptr) return;
    std::string unique{name};
    for (int number = 2; std::ranges::count(items_, unique, &Item::first) != 0; ++number) {
      unique = std::string{name} + ' ' + std::to_string(number);
    }
    items_.emplace_back(unique, thing);
  }

  /// Its name, or null.
  [[nodiscard]] const std::string* Find(T* thing) const {
    const auto found = std::ranges::find(items_, thing, &Item::second);
    return found != items_.end() ? &found->first : nullptr;
  }

  [[nodiscard]] const std::vector<Item>& Items() const { return items_; }

 private:
  std::vector<Item> items_;
};

/// Names the targets of a plain or a keyed machine.
template <class TMachine>
struct MachineNames {
  using State = StateTypeOf<TMachine>;

  /// The name that the game listed, else the key's, else the state's own. `target` is a key or a
  /// state pointer, and a null one has no name. It allocates nothing, and may use `room`.
  template <class T>
  [[nodiscard]] std::string_view View(const T& target, [[maybe_unused]] NameRoom& room) const {
    State* state = nullptr;
    std::string_view name;
    if constexpr (KeyedMachine<TMachine>) {
      state = machine.GetState(target);
      name = KeyName(target, room);
    } else {
      if (target == nullptr) return {};
      state = target;
    }
    if (const std::string* const listedName = listed.Find(state)) return *listedName;
    if (name.empty() && state != nullptr) name = OwnName(*state);
    return name.empty() ? "(unnamed)" : name;
  }

  template <class T>
  [[nodiscard]] std::string_view View(const std::optional<T>& key, NameRoom& room) const {
    return key ? View(*key, room) : "";
  }

  /// For what a keyed machine's listeners are told of.
  template <class TKey>
  [[nodiscard]] std::string_view View(KeyedEntry<TKey, State>* entry, NameRoom& room) const {
    return entry != nullptr ? View(entry->key, room) : "";
  }

  [[nodiscard]] std::string_view ViewCurrent(NameRoom& room) const {
    if constexpr (KeyedMachine<TMachine>) {
      return View(machine.CurrentKey(), room);
    } else {
      return View(machine.CurrentState(), room);
    }
  }

  template <class T>
  [[nodiscard]] std::string Name(const T& target) const {
    NameRoom room;
    return std::string{View(target, room)};
  }

  TMachine& machine;
  NamedList<State> listed{};
};

/// Which of the two states a result blames. Empty if neither.
constexpr std::string_view RefuserOf(ChangeResult result, std::string_view from,
                                     std::string_view to) {
  if (result == ChangeResult::ExitRefused) return from;
  return result == ChangeResult::EnterRefused ? to : "";
}

}  // namespace stance::detail
