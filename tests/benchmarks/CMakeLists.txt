# A project of its own, so that the tests don't need its packages. `run` builds it.
cmake_minimum_required(VERSION 3.21)
project(stance_benchmarks LANGUAGES CXX)

add_subdirectory(../.. stance)
find_package(benchmark REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS requests/*.cpp)
add_executable(benchmarks main.cpp ${sources})
target_include_directories(benchmarks PRIVATE .)
target_compile_options(benchmarks PRIVATE -O2 -DNDEBUG -Wall -Wextra -Werror)
target_link_libraries(benchmarks PRIVATE stance::stance benchmark::benchmark)
