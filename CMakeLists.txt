cmake_minimum_required(VERSION 3.20)
project(toonbake VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Bakes and previews toon-shading assets")

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" top_level)
option(TOONBAKE_TESTS "Build the tests and benchmarks" OFF)
option(TOONBAKE_WERROR "Treat compiler warnings as errors" OFF)
option(TOONBAKE_SANITIZE "Build with AddressSanitizer and UBSan" OFF)

if(top_level AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/Dependencies.cmake)
include(cmake/Compiler.cmake)
include(cmake/Embed.cmake)
include(cmake/ToonbakeAssets.cmake)

if(WIN32)
  set(other_system "_posix\\.c$")
else()
  set(other_system "_windows\\.c$")
endif()

file(GLOB command_files CONFIGURE_DEPENDS lib/jobs/*/*_command.c)
foreach(file IN LISTS command_files)
  get_filename_component(name ${file} NAME_WE)
  string(APPEND COMMAND_DECLARATIONS "extern const command ${name};\n")
  string(APPEND COMMAND_ADDRESSES "&${name}, ")
endforeach()
configure_file(lib/jobs/command_list.c.in command_list.c @ONLY)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS lib/*.c samples/character/*.c tools/cli/*.c)
list(FILTER library_sources EXCLUDE REGEX "/main\\.c$|${other_system}")
add_library(toonbake_library STATIC ${library_sources} ${PROJECT_BINARY_DIR}/command_list.c)
add_library(toonbake::library ALIAS toonbake_library)
set_target_properties(toonbake_library PROPERTIES
  OUTPUT_NAME toonbake EXPORT_NAME library POSITION_INDEPENDENT_CODE ON)
target_include_directories(toonbake_library PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/lib/include>
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/tools/cli>
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/samples>)
toonbake_configure(toonbake_library)
toonbake_embed(toonbake_library character_manifest samples/character/toonbake.json)
toonbake_embed(toonbake_library character_ramp samples/character/ramp.json)
toonbake_embed(toonbake_library report_css lib/jobs/check/report/report.css)
toonbake_embed(toonbake_library report_js lib/jobs/check/report/report.js)

add_executable(toonbake tools/cli/main.c)
add_executable(toonbake::toonbake ALIAS toonbake)
target_link_libraries(toonbake PRIVATE toonbake_library)
toonbake_configure(toonbake)

if(WIN32)
  # The stack that other systems give. Threads take the same.
  target_link_options(toonbake PRIVATE -Wl,--stack,8388608)
endif()

if(top_level)
  include(cmake/Install.cmake)
endif()

if(TOONBAKE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
