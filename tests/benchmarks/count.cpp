// Runs a contender for Callgrind to count. With no argument, it lists them.

#include <valgrind/callgrind.h>

#include <cstdio>

#include "contender.hpp"

int main(int argc, char** argv) {
  for (const Contender& contender : Contenders()) {
    const std::string key = contender.workload + "/" + contender.name;
    if (argc == 1) std::puts(key.c_str());
    if (argc == 1 || key != argv[1]) continue;
    const std::unique_ptr<Run> run = contender.make();
    run->Prepare();
    run->Step();
    std::size_t items = 0;
    CALLGRIND_START_INSTRUMENTATION;
    for (int step = 0; step < run->StepsInRound(); ++step) {
      run->Prepare();
      CALLGRIND_TOGGLE_COLLECT;
      items += run->Step();
      CALLGRIND_TOGGLE_COLLECT;
    }
    CALLGRIND_STOP_INSTRUMENTATION;
    std::printf("items %zu\n", items);
  }
}
