# Gathers the licences of other people's code that is compiled into ours, in the file
# TOONBAKE_NOTICES. A system's shared libraries come with their own.
set(TOONBAKE_NOTICES ${PROJECT_BINARY_DIR}/THIRD-PARTY-NOTICES.txt)
set(notices "toonbake's programs and libraries hold code of the following projects.\n")

# toonbake_notice(NAME FILE [PATTERN]): the pattern picks the licence out of a file of code.
function(toonbake_notice name file)
  if(NOT EXISTS ${file})
    message(WARNING "${file} is missing: add the licence of ${name} before you pass this build on")
    return()
  endif()
  file(READ ${file} text)
  if(ARGN)
    string(REGEX MATCH "${ARGN}" text "${text}")
  endif()
  set(notices "${notices}\n\n======== ${name} ========\n\n${text}\n" PARENT_SCOPE)
endfunction()

if(stb_SOURCE_DIR)
  set(stb_header ${stb_SOURCE_DIR}/stb_image.h)
else()
  set(stb_header ${stb_INCLUDE_DIR}/stb_image.h)
endif()
toonbake_notice(stb ${stb_header} "This software is available under 2 licenses[^*]*")

foreach(file IN ITEMS libdeflate/COPYING jansson/LICENSE libsquish/LICENSE.txt civetweb/LICENSE.md)
  cmake_path(GET file PARENT_PATH name)
  cmake_path(GET file FILENAME file)
  FetchContent_GetProperties(${name} POPULATED compiled SOURCE_DIR folder)
  if(compiled)
    toonbake_notice(${name} ${folder}/${file})
  endif()
endforeach()
if(tinyexr_SOURCE_DIR)
  toonbake_notice(tinyexr ${tinyexr_SOURCE_DIR}/tinyexr.h "Copyright.*End of OpenEXR license")
endif()

# These are linked in from Debian's cross-compiler. GCC's own libraries ask for no notice.
if(MINGW AND CMAKE_CROSSCOMPILING)
  toonbake_notice(zlib /usr/share/doc/libz-mingw-w64-dev/copyright)
  toonbake_notice(MinGW-w64 /usr/share/doc/mingw-w64-common/copyright)
endif()

file(WRITE ${TOONBAKE_NOTICES}.new "${notices}")
configure_file(${TOONBAKE_NOTICES}.new ${TOONBAKE_NOTICES} COPYONLY) # keeps its time if it can
