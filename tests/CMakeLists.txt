find_library(cmocka_LIBRARY cmocka REQUIRED)

# Each C file is one program, named for its folder and itself: unit/test_tag.c is unit/test_tag.
function(toonbake_test_programs folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c)
  foreach(source IN LISTS sources)
    get_filename_component(name ${source} NAME_WE)
    add_executable(${folder}_${name} ${source})
    set_target_properties(${folder}_${name} PROPERTIES
      OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${folder})
    target_include_directories(${folder}_${name} PRIVATE support)
    target_link_libraries(${folder}_${name} PRIVATE toonbake_library ${ARGN})
    toonbake_configure(${folder}_${name})
    if(folder STREQUAL "unit")
      add_test(NAME ${name} COMMAND ${folder}_${name})
      set_tests_properties(${name} PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
    endif()
  endforeach()
endfunction()

toonbake_test_programs(unit ${cmocka_LIBRARY})
toonbake_test_programs(support)
toonbake_test_programs(bench)

# The shipped GLSL runs on Mesa's llvmpipe, as an oracle and as a peer.
find_library(OSMesa_LIBRARY OSMesa REQUIRED)
file(GLOB llvmpipe_sources CONFIGURE_DEPENDS support/llvmpipe/*.c)
add_library(llvmpipe_scene STATIC ${llvmpipe_sources})
target_link_libraries(llvmpipe_scene PUBLIC toonbake_library ${OSMesa_LIBRARY})
toonbake_configure(llvmpipe_scene)
target_link_libraries(support_draw_with_llvmpipe PRIVATE llvmpipe_scene)
target_link_libraries(bench_time_llvmpipe PRIVATE llvmpipe_scene)

# The fuzz targets define all that lib/base/system_posix.c does, so the linker leaves that out.
add_library(fuzz_targets OBJECT
  fuzz/commands.c fuzz/documents.c fuzz/memory_files.c fuzz/models.c fuzz/pictures.c fuzz/targets.c)
target_link_libraries(fuzz_targets PUBLIC toonbake_library)
target_include_directories(fuzz_targets PUBLIC fuzz)
toonbake_configure(fuzz_targets)
target_link_libraries(unit_test_findings PRIVATE fuzz_targets)
target_compile_definitions(unit_test_findings PRIVATE
  FINDINGS="${CMAKE_CURRENT_SOURCE_DIR}/fuzz/findings")

if(CMAKE_C_FLAGS MATCHES "fuzzer-no-link")
  # tinyexr is compiled again from its header, so that its own reads and writes are watched too.
  enable_language(CXX)
  file(CONFIGURE OUTPUT tinyexr.cc CONTENT "#include <zlib.h>\n#include <tinyexr.h>\n")
  add_library(watched_tinyexr OBJECT ${CMAKE_CURRENT_BINARY_DIR}/tinyexr.cc)
  target_compile_definitions(watched_tinyexr PRIVATE TINYEXR_IMPLEMENTATION TINYEXR_USE_MINIZ=0)
  target_compile_options(watched_tinyexr PRIVATE -O1 -w -fsanitize=address,fuzzer-no-link)
  add_executable(fuzzer fuzz/fuzzer.c)
  set_target_properties(fuzzer PROPERTIES LINKER_LANGUAGE C)
  target_link_libraries(fuzzer PRIVATE fuzz_targets watched_tinyexr z stdc++)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
  toonbake_configure(fuzzer)
endif()
