# The Blender extension: tools/blender and the shared library, in one zip.
if(WIN32)
  set(BLENDER_PLATFORM windows-x64)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64")
  set(BLENDER_PLATFORM linux-arm64)
else()
  set(BLENDER_PLATFORM linux-x64)
endif()

set(folder ${PROJECT_BINARY_DIR}/blender)
set(archive ${PROJECT_BINARY_DIR}/toonbake-blender-${PROJECT_VERSION}-${BLENDER_PLATFORM}.zip)
set(library $<TARGET_FILE_PREFIX:toonbake_shared>toonbake${CMAKE_SHARED_LIBRARY_SUFFIX})
file(GLOB scripts CONFIGURE_DEPENDS tools/blender/*.py)
list(TRANSFORM scripts REPLACE ".*/" "" OUTPUT_VARIABLE names)
configure_file(tools/blender/blender_manifest.toml.in ${folder}/blender_manifest.toml @ONLY)
add_custom_command(OUTPUT ${archive} DEPENDS toonbake_shared ${scripts} ${TOONBAKE_NOTICES}
  COMMAND ${CMAKE_COMMAND} -E copy ${scripts} ${PROJECT_SOURCE_DIR}/LICENSE ${TOONBAKE_NOTICES} .
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:toonbake_shared> ${library}
  COMMAND ${CMAKE_STRIP} -x ${library}
  COMMAND ${CMAKE_COMMAND} -E tar cf ${archive} --format=zip
          blender_manifest.toml LICENSE THIRD-PARTY-NOTICES.txt ${library} ${names}
  WORKING_DIRECTORY ${folder} VERBATIM)
add_custom_target(toonbake_blender ALL DEPENDS ${archive})
install(FILES ${archive} DESTINATION ${CMAKE_INSTALL_DATADIR}/toonbake)
