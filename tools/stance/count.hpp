#pragma once

#include <concepts>
#include <string>

namespace tool {

/// Such as "1 state" or "3 states".
std::string Count(std::integral auto count, const std::string& noun) {
  return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
}

}  // namespace tool
