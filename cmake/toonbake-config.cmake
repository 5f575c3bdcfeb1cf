# Gives toonbake::toonbake (the tool), toonbake::library, toonbake::shared and
# toonbake_add_assets(). The static library needs the C language enabled, for OpenMP.
if(CMAKE_C_COMPILER_LOADED)
  include(CMakeFindDependencyMacro)
  find_dependency(OpenMP COMPONENTS C)
endif()
include(${CMAKE_CURRENT_LIST_DIR}/toonbake-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/ToonbakeAssets.cmake)
