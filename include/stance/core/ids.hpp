#pragma once

#include <concepts>
#include <cstdint>
#include <string_view>

#include "stance/fwd.hpp"

#include "stance/core/config.hpp"

namespace stance {

namespace detail {

struct IdAccess;

/// Where the graph that made a `StateId` keeps its state.
struct StatePlace {
  std::uint32_t mark = 0;  ///< Of that graph. 0 for no state.
  std::uint16_t index = 0;
  std::uint8_t lane = 0;
  std::uint8_t level = 0;  ///< 0 at the top.
};

/// Hashes of a state's name: enough to find it in a graph that has been edited since.
/// graph/detail/successor.hpp has the rule.
struct StateIdentity {
  /// The high half is of its short name, and the low half of as much of its full name as tells it
  /// from its namesakes. So a new parent above them all doesn't change it. 0 for no state.
  std::uint64_t key = 0;
  std::uint32_t fullName = 0;
  std::uint32_t namesakes = 0;  ///< The sum of the others' `fullName`.
  StatePlace place{};
};

/// Of an event or a phase.
struct BoundIdentity {
  std::uint64_t key = 0;    ///< The hash of the name. 0 if it wasn't found.
  std::uint32_t index = 0;  ///< Where the graph that made the id keeps it. Others search by key.
};

}  // namespace detail

/// A state's name, looked up once by `Graph::FindState`. It stays valid across reloads.
class StateId {
 public:
  /// False if the name wasn't found.
  explicit operator bool() const { return data_.key != 0; }
  /// Whether both stand for the same state. That survives a reload and a new parent, but not an
  /// edit that changes which states share its short name: after one of those, use `IsIn`.
  bool operator==(const StateId& other) const { return data_.key == other.data_.key; }

 private:
  friend detail::IdAccess;
  detail::StateIdentity data_;
};

/// An event's name, looked up once by `Graph::FindEvent`. It stays valid across reloads.
class EventId {
 public:
  /// False if the name wasn't found.
  explicit operator bool() const { return data_.key != 0; }
  /// Whether both stand for the same event.
  bool operator==(const EventId& other) const { return data_.key == other.data_.key; }

 private:
  friend detail::IdAccess;
  detail::BoundIdentity data_;
};

/// A phase's name, looked up once by `Graph::FindPhase`. It stays valid across reloads.
class PhaseId {
 public:
  /// False if the name wasn't found.
  explicit operator bool() const { return data_.key != 0; }
  /// Whether both stand for the same phase.
  bool operator==(const PhaseId& other) const { return data_.key == other.data_.key; }

 private:
  friend detail::IdAccess;
  detail::BoundIdentity data_;
};

/// A parameter that takes a name, as any kind of string, or else an id. It only points at the text,
/// so don't keep one beyond the call.
template <class TId>
class NameOrId {
 public:
  /// Takes an id, which is faster than a name.
  NameOrId(TId id) : id_{id}, isId_{true} {}
  /// Takes a name. Null is an empty one.
  NameOrId(const char* name) : name_{name != nullptr ? name : ""} {}
  /// Takes a name as a `std::string`, a `std::string_view` or the like.
  template <std::convertible_to<std::string_view> TText>
    requires std::is_class_v<TText>
  NameOrId(const TText& name) : name_{name} {}

  /// Whether it was given an id.
  [[nodiscard]] bool IsId() const { return isId_; }
  /// Empty if it was given a name.
  [[nodiscard]] const TId& Id() const { return id_; }
  /// Empty if it was given an id.
  [[nodiscard]] std::string_view Name() const { return name_; }

 private:
  TId id_;
  std::string_view name_;
  bool isId_ = false;
};

/// A state's name, or its `StateId`.
using StateName = NameOrId<StateId>;
/// An event's name, or its `EventId`.
using EventName = NameOrId<EventId>;
/// A phase's name, or its `PhaseId`.
using PhaseName = NameOrId<PhaseId>;

namespace detail {

struct IdAccess {
  template <class TId>
  static auto& Of(TId& id) {
    return id.data_;
  }
};

}  // namespace detail
}  // namespace stance
