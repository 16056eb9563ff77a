cmake_minimum_required(VERSION 3.21...3.31)
project(stance_check LANGUAGES CXX)

include(../program.cmake)
stance_tool_program(stance_check stance_check main.cpp)
