#pragma once

#include <stance/inspect/change_log.hpp>
#include <string>
#include <vector>

namespace test {

using Texts = std::vector<std::string>;

inline Texts Lines(const stance::ChangeLog& log) {
  Texts lines;
  for (std::size_t i = 0; i < log.size(); ++i) lines.push_back(ToString(log[i]));
  return lines;
}

}  // namespace test
