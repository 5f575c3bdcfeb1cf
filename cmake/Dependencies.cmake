# Gathers the libraries in TOONBAKE_DEPENDENCIES and their headers' folders in TOONBAKE_INCLUDES.
# Each is the system's, or else a pinned release that is fetched and compiled. To use a copy on disk
# instead, set FETCHCONTENT_SOURCE_DIR_<NAME>.
include(FetchContent)
if(POLICY CMP0135)
  cmake_policy(SET CMP0135 NEW) # unpacked files get the time of their unpacking
endif()
find_package(OpenMP REQUIRED COMPONENTS C)
set(TOONBAKE_DEPENDENCIES OpenMP::OpenMP_C -pthread m)

# Sets `sources` to the folder of the fetched release, or to "" where the system has the library.
# The further arguments say where FetchContent gets it.
macro(toonbake_find name header library)
  set(sources "")
  find_path(${name}_INCLUDE_DIR ${header} PATH_SUFFIXES stb)
  if(NOT "${library}" STREQUAL "")
    find_library(${name}_LIBRARY ${library})
  endif()
  if(${name}_INCLUDE_DIR AND "${library}" STREQUAL "")
    list(APPEND TOONBAKE_INCLUDES ${${name}_INCLUDE_DIR})
  elseif(${name}_INCLUDE_DIR AND ${name}_LIBRARY)
    list(APPEND TOONBAKE_INCLUDES ${${name}_INCLUDE_DIR})
    list(APPEND TOONBAKE_DEPENDENCIES
      $<BUILD_INTERFACE:${${name}_LIBRARY}>$<INSTALL_INTERFACE:-l${library}>)
  else()
    message(STATUS "${name} is not installed, so it is built from source")
    FetchContent_Declare(${name} ${ARGN} SOURCE_SUBDIR no-project)
    FetchContent_MakeAvailable(${name})
    set(sources ${${name}_SOURCE_DIR})
    list(APPEND TOONBAKE_INCLUDES ${sources})
  endif()
endmacro()

macro(toonbake_depend_on target)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  list(APPEND TOONBAKE_DEPENDENCIES ${target})
  set(TOONBAKE_BUILDS_DEPENDENCIES ON)
endmacro()

toonbake_find(stb stb_image.h ""
  GIT_REPOSITORY https://github.com/nothings/stb.git GIT_TAG 8b5f1f3)

toonbake_find(libdeflate libdeflate.h deflate
  GIT_REPOSITORY https://github.com/ebiggers/libdeflate.git GIT_TAG v1.14)
if(sources)
  file(GLOB_RECURSE files ${sources}/lib/*.c)
  add_library(toonbake_deflate STATIC ${files})
  target_include_directories(toonbake_deflate PRIVATE ${sources})
  toonbake_depend_on(toonbake_deflate)
endif()

toonbake_find(jansson jansson.h jansson
  GIT_REPOSITORY https://github.com/akheron/jansson.git GIT_TAG v2.14)
if(sources)
  option(JANSSON_BUILD_DOCS "" OFF)
  option(JANSSON_EXAMPLES "" OFF)
  option(JANSSON_INSTALL "" OFF)
  option(JANSSON_WITHOUT_TESTS "" ON)
  add_subdirectory(${sources} ${jansson_BINARY_DIR} EXCLUDE_FROM_ALL)
  list(APPEND TOONBAKE_INCLUDES ${jansson_BINARY_DIR}/include)
  toonbake_depend_on(jansson)
endif()

toonbake_find(libsquish squish.h squish
  URL https://downloads.sourceforge.net/libsquish/libsquish-1.15.tgz)
if(sources)
  enable_language(CXX)
  file(GLOB files ${sources}/*.cpp)
  add_library(toonbake_squish STATIC ${files})
  target_include_directories(toonbake_squish PRIVATE ${sources})
  toonbake_depend_on(toonbake_squish)
endif()

toonbake_find(tinyexr tinyexr.h tinyexr
  GIT_REPOSITORY https://github.com/syoyo/tinyexr.git GIT_TAG v1.0.1)
if(sources)
  enable_language(CXX)
  find_package(ZLIB REQUIRED)
  add_library(toonbake_tinyexr STATIC ${sources}/tinyexr.cc)
  target_compile_definitions(toonbake_tinyexr PRIVATE TINYEXR_USE_MINIZ=0)
  target_compile_options(toonbake_tinyexr PRIVATE -w -include zlib.h)
  target_link_libraries(toonbake_tinyexr PRIVATE ZLIB::ZLIB)
  toonbake_depend_on(toonbake_tinyexr)
endif()

# The studio's server is in the executable alone, so CivetWeb stays out of the lists above.
function(toonbake_link_civetweb target)
  set(TOONBAKE_DEPENDENCIES "")
  toonbake_find(civetweb civetweb.h civetweb
    GIT_REPOSITORY https://github.com/civetweb/civetweb.git GIT_TAG v1.15)
  if(sources)
    add_library(toonbake_civetweb STATIC ${sources}/src/civetweb.c)
    target_include_directories(toonbake_civetweb SYSTEM PUBLIC ${sources}/include)
    target_compile_definitions(toonbake_civetweb PRIVATE NO_SSL NO_CGI NO_FILES NDEBUG)
    target_compile_options(toonbake_civetweb PRIVATE -w)
    target_link_libraries(toonbake_civetweb PUBLIC $<$<BOOL:${WIN32}>:ws2_32>)
    target_link_libraries(${target} PRIVATE toonbake_civetweb)
  else()
    target_include_directories(${target} SYSTEM PRIVATE ${civetweb_INCLUDE_DIR})
    target_link_libraries(${target} PRIVATE ${civetweb_LIBRARY})
  endif()
endfunction()
