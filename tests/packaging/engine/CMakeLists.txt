# An engine that embeds Stance, and installs itself as a package.
cmake_minimum_required(VERSION 3.21)
project(engine LANGUAGES CXX)

set(STANCE_INSTALL ON)
add_subdirectory(${STANCE} stance)
add_library(engine INTERFACE)
target_link_libraries(engine INTERFACE stance::stance stance::compiled)
install(TARGETS engine EXPORT engine)
install(EXPORT engine FILE engine-targets.cmake DESTINATION share/cmake/engine)
