# The flags that all of our own code is compiled with.
function(toonbake_configure target)
  target_include_directories(${target} SYSTEM PRIVATE ${TOONBAKE_INCLUDES})
  target_link_libraries(${target} PRIVATE ${TOONBAKE_DEPENDENCIES})
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE TB_VERSION="${PROJECT_VERSION}")
  # Contraction is off so that every vector width gives the same bits. The other two flags change no
  # value, and let loops with square roots and comparisons vectorise.
  target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno -fno-trapping-math
    -Wall -Wextra -Wshadow -Wvla -Wstrict-prototypes -Wmissing-prototypes -Wformat=2
    -Wno-format-nonliteral -Wno-missing-field-initializers
    $<$<BOOL:${TOONBAKE_WERROR}>:-Werror>)
  # Clang warns of each `omp simd` loop that it leaves as it is, which is no fault.
  target_compile_options(${target} PRIVATE $<$<C_COMPILER_ID:Clang>:-Wno-pass-failed>)
  # A parent project that names no build type would otherwise get a very slow tool.
  target_compile_options(${target} PRIVATE $<$<CONFIG:>:-O3>)
  if(TOONBAKE_SANITIZE)
    set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
    target_compile_definitions(${target} PRIVATE TB_SANITIZED TB_PORTABLE)
    target_compile_options(${target} PRIVATE ${sanitizers} -fno-omit-frame-pointer)
    target_link_options(${target} PRIVATE ${sanitizers})
  endif()
endfunction()

# Lets a target include the library's private headers.
function(toonbake_reach_inside target)
  target_include_directories(${target} PRIVATE
    ${PROJECT_SOURCE_DIR}/lib ${PROJECT_SOURCE_DIR}/lib/include ${PROJECT_SOURCE_DIR}/samples)
endfunction()

# toonbake_sources(VARIABLE FOLDER...): the C files in the folders, but for other systems' own.
function(toonbake_sources variable)
  list(TRANSFORM ARGN APPEND /*.c OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  if(WIN32)
    list(FILTER sources EXCLUDE REGEX "_posix\\.c$")
  else()
    list(FILTER sources EXCLUDE REGEX "_windows\\.c$")
  endif()
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# These files only compile stb's headers, which wrap signed arithmetic on damaged input.
file(GLOB_RECURSE stb_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/lib/stb_*.c)
set_source_files_properties(${stb_sources} PROPERTIES
  COMPILE_OPTIONS "-w;-fwrapv;-fno-strict-aliasing;-fno-sanitize=undefined,float-cast-overflow")

# stb leaves the rest of a short palette unset, and a damaged file would show the stack through it.
include(CheckCCompilerFlag)
check_c_compiler_flag(-ftrivial-auto-var-init=zero TOONBAKE_CAN_ZERO_LOCALS)
if(TOONBAKE_CAN_ZERO_LOCALS)
  set_property(SOURCE ${PROJECT_SOURCE_DIR}/lib/formats/image/stb_image.c
    APPEND PROPERTY COMPILE_OPTIONS -ftrivial-auto-var-init=zero)
endif()

# A fuzzer learns a format from its parser's comparisons. In the bakers they would only take its time.
if(CMAKE_C_FLAGS MATCHES "fuzzer-no-link")
  toonbake_sources(baker_sources
    lib/check lib/face lib/image lib/lightmap lib/mesh lib/normals lib/outline lib/recognise lib/render)
  set_property(SOURCE ${baker_sources} APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize-coverage=trace-cmp)
endif()
