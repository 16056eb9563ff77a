// Runs one step of a contender for Callgrind to count. With no argument, it lists them.

#include <valgrind/callgrind.h>

#include <cstdio>

#include "contender.hpp"

int main(int argc, char** argv) {
  for (const Contender& contender : Contenders()) {
    const std::string key = contender.workload + "/" + contender.name;
    if (argc == 1) std::puts(key.c_str());
    if (argc == 1 || key != argv[1]) continue;
    const std::unique_ptr<Run> run = contender.make();
    run->Step();
    CALLGRIND_START_INSTRUMENTATION;
    const std::size_t items = run->Step();
    CALLGRIND_STOP_INSTRUMENTATION;
    std::printf("items %zu\n", items);
  }
}
