cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES CXX)

find_package(stance REQUIRED)
add_executable(game ../../../tests/packaging/consumer/graph_game.cpp)
target_link_libraries(game PRIVATE stance::stance)
target_compile_features(game PRIVATE cxx_std_20)
stance_check_graphs(game FILES ../../../examples/guards/guard.fsm)
