# What `cmake --install` and CPack take. Nothing installed names its own prefix, so it can move.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
include(cmake/Notices.cmake)

install(TARGETS toonbake EXPORT toonbake)
install(DIRECTORY samples/shaders DESTINATION ${CMAKE_INSTALL_DATADIR}/toonbake OPTIONAL)
install(FILES README.md CHANGELOG.md LICENSE ${TOONBAKE_NOTICES} TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(DIRECTORY samples/cmake samples/shaders DESTINATION ${CMAKE_INSTALL_DOCDIR}/samples) # it links them

function(toonbake_install_reference form name destination)
  set(file ${PROJECT_BINARY_DIR}/reference/${form}/${name})
  add_custom_command(OUTPUT ${file} COMMAND toonbake reference ${form} -o ${file} --force
    DEPENDS toonbake VERBATIM)
  add_custom_target(toonbake_reference_${form} ALL DEPENDS ${file})
  install(FILES ${file} DESTINATION ${CMAKE_INSTALL_DATADIR}/${destination})
endfunction()

if(NOT CMAKE_CROSSCOMPILING)
  toonbake_install_reference(man toonbake.1 man/man1)
  toonbake_install_reference(schema toonbake.schema.json toonbake)
  toonbake_install_reference(bash toonbake bash-completion/completions)
  toonbake_install_reference(zsh _toonbake zsh/vendor-completions)
  toonbake_install_reference(fish toonbake.fish fish/vendor_completions.d)
endif()

install(TARGETS toonbake_shared EXPORT toonbake INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY lib/include/toonbake TYPE INCLUDE)
file(RELATIVE_PATH to_prefix /${CMAKE_INSTALL_LIBDIR}/pkgconfig /)
configure_file(cmake/toonbake.pc.in toonbake.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/toonbake.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# The static library links the system's copies of its dependencies, so it goes only beside them.
if(NOT TOONBAKE_BUILDS_DEPENDENCIES)
  install(TARGETS toonbake_library EXPORT toonbake INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
endif()

include(cmake/BlenderExtension.cmake)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/toonbake)
write_basic_package_version_file(toonbake-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT toonbake NAMESPACE toonbake:: FILE toonbake-targets.cmake
  DESTINATION ${package_folder})
install(FILES cmake/toonbake-config.cmake cmake/ToonbakeAssets.cmake
  ${PROJECT_BINARY_DIR}/toonbake-config-version.cmake DESTINATION ${package_folder})

if(WIN32)
  set(CPACK_GENERATOR ZIP)
else()
  set(CPACK_GENERATOR DEB TGZ)
endif()
set(CPACK_PACKAGE_CONTACT "The toonbake authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libdeflate-dev, libjansson-dev, libsquish-dev, libtinyexr-dev")
include(CPack)
