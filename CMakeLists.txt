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

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS lib/*.c)
list(FILTER library_sources EXCLUDE REGEX ${other_system})
add_library(toonbake_library STATIC ${library_sources})
add_library(toonbake::library ALIAS toonbake_library)
set_target_properties(toonbake_library PROPERTIES
  OUTPUT_NAME toonbake EXPORT_NAME library POSITION_INDEPENDENT_CODE ON)
target_include_directories(toonbake_library PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/lib/include>)
toonbake_configure(toonbake_library)

file(GLOB command_files CONFIGURE_DEPENDS tools/commands/*.c)
foreach(file IN LISTS command_files)
  get_filename_component(name ${file} NAME_WE)
  string(APPEND COMMAND_DECLARATIONS "extern const command ${name}_command;\n")
  string(APPEND COMMAND_ADDRESSES "&${name}_command, ")
endforeach()
configure_file(tools/command_list.c.in command_list.c @ONLY)

# All of the tool but main(), so that tests and fuzzers can link it.
file(GLOB_RECURSE tool_sources CONFIGURE_DEPENDS tools/*.c samples/character/*.c)
list(FILTER tool_sources EXCLUDE REGEX "/tools/main\\.c$|${other_system}")
add_library(toonbake_tools STATIC ${tool_sources} ${PROJECT_BINARY_DIR}/command_list.c)
target_include_directories(toonbake_tools PUBLIC tools samples)
target_link_libraries(toonbake_tools PUBLIC toonbake_library)
toonbake_configure(toonbake_tools)
toonbake_embed(toonbake_tools character_manifest samples/character/toonbake.json)
toonbake_embed(toonbake_tools character_ramp samples/character/ramp.json)
toonbake_embed(toonbake_tools report_css tools/report/report.css)
toonbake_embed(toonbake_tools report_js tools/report/report.js)

add_executable(toonbake tools/main.c)
add_executable(toonbake::toonbake ALIAS toonbake)
target_link_libraries(toonbake PRIVATE toonbake_tools)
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
