# A game's build that bakes its art with toonbake, and a program that links the library.
#
#   toonbake init art
#   cmake -B build && cmake --build build
#
# With -DTOONBAKE_GIT=URL, toonbake is built from that repository instead of found on the system.
cmake_minimum_required(VERSION 3.20)
project(game C)

if(TOONBAKE_GIT)
  include(FetchContent)
  FetchContent_Declare(toonbake GIT_REPOSITORY ${TOONBAKE_GIT} GIT_TAG HEAD)
  FetchContent_MakeAvailable(toonbake)
else()
  find_package(toonbake REQUIRED)
endif()

toonbake_add_assets(art MANIFEST art/toonbake.json ALL)

add_executable(bake_face bake_face.c)
target_link_libraries(bake_face PRIVATE toonbake::library)
