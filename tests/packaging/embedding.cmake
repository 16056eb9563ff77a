# stance_embed_graphs, in a game that finds an installed Stance.
include(${CMAKE_CURRENT_LIST_DIR}/commands.cmake)

file(REMOVE_RECURSE ${WORK})
set(game "${WORK}/my game")
file(WRITE "${game}/CMakeLists.txt" [=[
cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES CXX)
find_package(stance REQUIRED)
add_executable(game game.cpp)
add_subdirectory(level)
target_link_libraries(game PRIVATE stance::stance level)
stance_embed_graphs(game FILES boss.fsm ./empty.fsm "odd é #1 [a] & $b;c.fsm")
stance_embed_graphs(game FILES level/../boss.fsm bytes.fsm)
if(CLASH)
  stance_embed_graphs(game FILES own.fsm)
endif()
]=])
file(WRITE "${game}/level/CMakeLists.txt" [=[
add_library(level STATIC level.cpp)
target_link_libraries(level PRIVATE stance::stance)
stance_embed_graphs(level FILES boss.fsm)
stance_embed_graphs(game FILES own.fsm)
]=])
file(WRITE "${game}/level/level.cpp" [=[
#include <stance_graphs.hpp>
std::string ReadLevel(const char* path) { return stance::ReadEmbedded(path).value_or("none"); }
]=])
file(WRITE "${game}/game.cpp" [=[
#include <cstdio>
#include <stance_graphs.hpp>
std::string ReadLevel(const char* path);
int main() {
  for (const char* path : {"boss.fsm", "x/../empty.fsm", "odd \xC3\xA9 #1 [a] & $b;c.fsm", "own.fsm", "no.fsm"})
    std::printf("<%s>", stance::ReadEmbedded(path).value_or("none").c_str());
  std::printf("<%s><%s>", ReadLevel("boss.fsm").c_str(), ReadLevel("own.fsm").c_str());
  for (const char byte : stance::ReadEmbedded("bytes.fsm").value_or("")) std::printf("%02x", byte & 0xFF);
}
]=])
file(WRITE "${game}/boss.fsm" "first")
file(WRITE "${game}/empty.fsm" "")
file(WRITE "${game}/odd é #1 [a] & $b;c.fsm" "odd")
file(WRITE "${game}/level/boss.fsm" "level")
file(WRITE "${game}/level/own.fsm" "own")
file(COPY_FILE ${SOURCE}/tests/data/every_byte.bin "${game}/bytes.fsm")
file(READ "${game}/bytes.fsm" bytes HEX)

set(configure ${CMAKE_COMMAND} -G ${GENERATOR} -DCMAKE_CXX_COMPILER=${CXX})
run(${configure} -S ${SOURCE} -B stance -DSTANCE_BUILD_TESTS=OFF -DSTANCE_BUILD_EXAMPLES=OFF -DSTANCE_BUILD_TOOL=OFF)
run(${CMAKE_COMMAND} --install stance --config Debug --prefix "${WORK}/installed here")
list(APPEND configure -S ${game} "-DCMAKE_PREFIX_PATH=${WORK}/installed here" -DCMAKE_RUNTIME_OUTPUT_DIRECTORY=$<1:${WORK}>)
run(${configure} -B "my build")
set(build ${CMAKE_COMMAND} --build "my build" --config Debug)
run(${build})
expect(0 "^<first><><odd><own><none><level><none>${bytes}$" ${WORK}/game)

expect(0 ".*" ${build})
if(said MATCHES "Embedding|stance_graphs.cpp")
  message(FATAL_ERROR "Nothing had changed, yet the build said:\n${said}")
endif()
file(WRITE "${game}/level/own.fsm" "edited")
file(WRITE "${game}/odd é #1 [a] & $b;c.fsm" "odder")
expect(0 "Embedding" ${build})
if(said MATCHES "game.cpp")
  message(FATAL_ERROR "An edit compiled the game's own source again:\n${said}")
endif()
expect(0 "^<first><><odder><edited>" ${WORK}/game)

expect(1 "the path 'own.fsm' would[ \n]+mean[ \n]+both" ${configure} -B clash -DCLASH=ON)
