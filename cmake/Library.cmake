# The library is compiled once, and linked three ways: toonbake_shared; toonbake_library, which is
# static; and toonbake_internal, which hides nothing and is for our own tests.

file(GLOB command_files CONFIGURE_DEPENDS lib/jobs/*/*_command.c)
foreach(file IN LISTS command_files)
  get_filename_component(name ${file} NAME_WE)
  string(APPEND COMMAND_DECLARATIONS "extern const command ${name};\n")
  string(APPEND COMMAND_ADDRESSES "&${name}, ")
endforeach()
configure_file(lib/jobs/command_list.c.in command_list.c @ONLY)

toonbake_sources(library_sources lib samples/character)
add_library(toonbake_objects OBJECT ${library_sources} ${PROJECT_BINARY_DIR}/command_list.c)
set_target_properties(toonbake_objects PROPERTIES
  POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_compile_definitions(toonbake_objects PRIVATE TB_BUILDING)
toonbake_configure(toonbake_objects)
toonbake_reach_inside(toonbake_objects)
include(cmake/LibraryTexts.cmake)
set(objects $<TARGET_OBJECTS:toonbake_objects>)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$" AND CMAKE_SIZEOF_VOID_P EQUAL 8
    AND (MINGW OR (CMAKE_C_COMPILER_ID STREQUAL "Clang" AND CMAKE_SYSTEM_NAME STREQUAL "Linux"))
    AND NOT TOONBAKE_SANITIZE)
  include(cmake/Avx2Twin.cmake)
  toonbake_add_avx2_twin(objects)
endif()

add_library(toonbake_internal STATIC EXCLUDE_FROM_ALL ${objects})
add_library(toonbake_shared SHARED ${objects})

if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  # A static library has no hidden symbols, so ours is one object in which they are made local.
  # A program's own stb_image, or its own job_start, then cannot clash with ours.
  set(whole ${PROJECT_BINARY_DIR}/toonbake_whole.o)
  add_custom_command(OUTPUT ${whole} DEPENDS toonbake_objects ${objects}
    COMMAND ${CMAKE_LINKER} -r -d -o ${whole} ${objects}
    COMMAND ${CMAKE_OBJCOPY} --localize-hidden --wildcard --localize-symbol=.gomp* ${whole}
    COMMAND_EXPAND_LISTS VERBATIM)
  add_library(toonbake_library STATIC ${whole})
  file(CONFIGURE OUTPUT exports.map CONTENT "{ global: tb_*; local: *; };\n")
  target_link_options(toonbake_shared PRIVATE
    LINKER:--version-script=${PROJECT_BINARY_DIR}/exports.map LINKER:-z,nodelete)
else()
  add_library(toonbake_library STATIC ${objects})
endif()

foreach(name IN ITEMS library shared internal)
  toonbake_configure(toonbake_${name})
  set_target_properties(toonbake_${name} PROPERTIES LINKER_LANGUAGE C EXPORT_NAME ${name})
  target_include_directories(toonbake_${name} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/lib/include>)
endforeach()
add_library(toonbake::library ALIAS toonbake_library)
add_library(toonbake::shared ALIAS toonbake_shared)
set_target_properties(toonbake_library toonbake_shared PROPERTIES OUTPUT_NAME toonbake)

# Until 1.0, each minor release may change the layout of a struct.
set_target_properties(toonbake_shared PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
if(WIN32)
  set_target_properties(toonbake_shared PROPERTIES PREFIX "")
endif()
