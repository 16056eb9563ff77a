#pragma once

// Reading JSON that may be of any shape.

#include <nlohmann/json.hpp>
#include <string>

#include "../lint/graph_view.hpp"

namespace tool::lsp {

using Json = nlohmann::json;

/// Null if there is no such member. Unlike `operator[]`, it takes any kind of value.
inline const Json& At(const Json& object, const char* key) {
  static const Json kNull;
  const auto found = object.find(key);
  return found != object.end() ? *found : kNull;
}

/// Empty unless it is a string.
inline std::string TextOf(const Json& value) {
  return value.is_string() ? value.get<std::string>() : "";
}

/// A discarded value if it isn't JSON, or is nested so deep that copying it could overflow the
/// stack.
inline Json ParseMessage(const std::string& body) {
  bool isTooDeep = false;
  const auto watch = [&isTooDeep](int depth, Json::parse_event_t /*event*/, Json& /*parsed*/) {
    isTooDeep = isTooDeep || depth > 100;
    return !isTooDeep;
  };
  Json message = Json::parse(body, watch, false);
  return isTooDeep ? Json(Json::value_t::discarded) : message;
}

}  // namespace tool::lsp
