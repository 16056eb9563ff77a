// Built once for each function of exercise.hpp, named by TARGET.

#include "exercise.hpp"

#ifndef TARGET
#define TARGET ReadGraph
#endif

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  stance::SetMisuseHandler([](const char* message) {
    // A file may well loop through instant states for as long as a condition holds.
    if (std::string_view{message}.starts_with("Instant states")) return;
    std::puts(message);
    std::abort();
  });
  fuzz::TARGET({reinterpret_cast<const char*>(data), size});
  return 0;
}
