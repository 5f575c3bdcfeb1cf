cmake_minimum_required(VERSION 3.20)
project(toonbake VERSION 0.2.1 LANGUAGES C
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

include(cmake/Library.cmake)

toonbake_sources(tool_sources tools)
add_executable(toonbake ${tool_sources})
add_executable(toonbake::toonbake ALIAS toonbake)
target_link_libraries(toonbake PRIVATE toonbake_library)
toonbake_configure(toonbake)

# The executable holds the studio's server and its page.
toonbake_link_civetweb(toonbake)

file(GLOB page_files CONFIGURE_DEPENDS tools/studio/page/*)
foreach(file IN LISTS page_files ITEMS ${PROJECT_SOURCE_DIR}/lib/jobs/check/report/theme.css)
  get_filename_component(name ${file} NAME)
  string(MAKE_C_IDENTIFIER page_${name} symbol)
  toonbake_embed(toonbake ${symbol} ${file})
  string(APPEND PAGE_DECLARATIONS "extern const char ${symbol}[];\n")
  string(APPEND PAGE_ROWS "{\"${name}\", ${symbol}}, ")
endforeach()
configure_file(tools/studio/page.c.in page.c @ONLY)
target_sources(toonbake PRIVATE ${PROJECT_BINARY_DIR}/page.c)

if(WIN32)
  # The stack that other systems give. Threads take the same.
  target_link_options(toonbake PRIVATE -Wl,--stack,8388608)
  # The linker writes an import library for the tool too, which must not replace the DLL's.
  set_target_properties(toonbake PROPERTIES ARCHIVE_OUTPUT_NAME toonbake_tool)
endif()

if(top_level)
  include(cmake/Install.cmake)
endif()

if(TOONBAKE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
