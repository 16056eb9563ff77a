// Built once for each function of exercise.hpp, named by TARGET.

#include "exercise.hpp"

#ifndef TARGET
#define TARGET ReadGraph
#endif

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  stance::SetMisuseHandler([](const char* message) {
    std::puts(message);
    std::abort();
  });
  fuzz::TARGET({reinterpret_cast<const char*>(data), size});
  return 0;
}
