#pragma once

#include <concepts>
#include <cstdint>
#include <string_view>

#include "stance/fwd.hpp"

namespace stance {

namespace detail {

struct IdAccess;

class Id {
 public:
  /// False if the name wasn't found.
  explicit operator bool() const { return key_ != 0; }

 protected:
  friend IdAccess;
  std::uint64_t key_ = 0;    ///< The hash of the name.
  std::uint32_t index_ = 0;  ///< Where the graph that made the id keeps it. Others search by key.
};

}  // namespace detail

/// A state's name, looked up once by `Graph::FindState`. It stays valid across reloads.
class StateId : public detail::Id {
 public:
  bool operator==(const StateId& other) const { return key_ == other.key_; }
};

/// An event's name, looked up once by `Graph::FindEvent`. It stays valid across reloads.
class EventId : public detail::Id {
 public:
  bool operator==(const EventId& other) const { return key_ == other.key_; }
};

namespace detail {

struct IdAccess {
  template <class TId>
  static TId Make(std::uint64_t key, std::size_t index) {
    TId id;
    id.key_ = key;
    id.index_ = static_cast<std::uint32_t>(index);
    return id;
  }
  static std::uint64_t Key(const Id& id) { return id.key_; }
  static std::size_t Index(const Id& id) { return id.index_; }
};

/// A parameter that takes either.
template <class TId>
struct NameOrId {
  NameOrId(TId known) : id{known}, byName{false} {}
  NameOrId(const char* text) : name{text != nullptr ? text : ""} {}
  template <std::convertible_to<std::string_view> TText>
    requires std::is_class_v<TText>
  NameOrId(const TText& text) : name{text} {}

  TId id;
  std::string_view name;
  bool byName = true;
};

using StateName = NameOrId<StateId>;
using EventName = NameOrId<EventId>;

}  // namespace detail
}  // namespace stance
