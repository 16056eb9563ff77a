#include <memory>
#include <stance/graph/detail/containers/key_map.hpp>

#include "support/test.hpp"

TEST_CASE("A List grows, copies and moves, and destroys each item once") {
  const auto shared = std::make_shared<int>();
  {
    stance::detail::List<std::shared_ptr<int>> list(2);
    for (int i = 0; i < 9; ++i) list.push_back(shared);
    auto copy = list;
    copy.pop_back();
    CHECK(shared.use_count() == 18);
    list = std::move(copy);
    CHECK(list.size() == 10);
    CHECK(list[1] == nullptr);
    CHECK(list.back() == shared);
  }
  CHECK(shared.use_count() == 1);
}

TEST_CASE("A KeyMap finds what was added, and lists it in that order") {
  stance::detail::KeyMap<int> map;
  map[7] = 1;
  map[0] = 2;
  ++map[7];
  CHECK(*map.Find(7) == 2);
  CHECK_FALSE(map.Contains(3));
  REQUIRE(map.Entries().size() == 2);
  CHECK(map.Entries()[1].key == 0);
}
