#include "fuzz/exercise.hpp"
#include "support/test.hpp"

TEST_CASE("The fuzzers' seeds and findings replay") {
  const test::Misuses misuse;
  const auto replay = [](const std::string& target, void (*run)(std::string_view)) {
    int count = 0;
    for (const auto& entry :
         std::filesystem::directory_iterator{STANCE_TEST_DATA "fuzz/" + target}) {
      run(stance::detail::ReadFile(entry.path(), {}).bytes);
      ++count;
    }
    return count;
  };
  CHECK(replay("ReadGraph", fuzz::ReadGraph) >= 2);
  CHECK(replay("ImportText", fuzz::ImportText) >= 1);
  CHECK(replay("ImportSave", fuzz::ImportSave) >= 2);
  CHECK(replay("RestoreBytes", fuzz::RestoreBytes) >= 2);
}
