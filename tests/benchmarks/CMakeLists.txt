# A project of its own, so that the tests don't need its packages. `run` builds it.
cmake_minimum_required(VERSION 3.21...3.31)
project(stance_benchmarks LANGUAGES CXX)

set(CMAKE_EXPORT_COMPILE_COMMANDS ON)  # For clang-tidy, whoever configures this folder first.
add_subdirectory(../.. stance)
find_package(benchmark REQUIRED)
find_package(Threads REQUIRED)
find_path(BOOST_HEADERS boost/msm/front/state_machine_def.hpp)
set(LEVEL 2 CACHE STRING "The optimisation level")

file(GLOB sources CONFIGURE_DEPENDS calls.cpp loading.cpp requests/*.cpp crowd/*.cpp games/*.cpp)
if(NOT BOOST_HEADERS)
  message(WARNING "Boost's headers were not found, so its contenders are left out.")
  list(FILTER sources EXCLUDE REGEX /boost_)
endif()

add_compile_options(-O${LEVEL} -Wall -Wextra -Werror)
add_compile_definitions(NDEBUG BOOST_DISABLE_THREADS)
include_directories(.)
if(BOOST_HEADERS)
  include_directories(SYSTEM ${BOOST_HEADERS})
endif()
link_libraries(stance::stance benchmark::benchmark Threads::Threads)

# With -DBUILD_SHARED_LIBS=ON, every contender is in a -fPIC library.
set(CMAKE_POSITION_INDEPENDENT_CODE ${BUILD_SHARED_LIBS})
add_library(contenders OBJECT ${sources})
set(objects $<TARGET_OBJECTS:contenders>)
if(BUILD_SHARED_LIBS)
  add_library(shared_contenders ${objects})
  link_libraries(shared_contenders)
  add_link_options(LINKER:--no-as-needed)
  set(objects "")
endif()
add_executable(benchmarks main.cpp ${objects})
add_executable(count count.cpp ${objects})  # For the script `count`.
