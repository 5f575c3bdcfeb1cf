# toonbake_add_assets(NAME MANIFEST toonbake.json [ALL] [ONLY STEP...])
#
# Adds a target that runs `toonbake build` when a file that the manifest's steps read or wrote has
# changed. The outputs are not declared to CMake, so that `clean` cannot delete one that an artist
# has edited: order other targets after this one with add_dependencies().
function(toonbake_add_assets name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "ALL" "MANIFEST" "ONLY")
  if(NOT arg_MANIFEST)
    set(arg_MANIFEST toonbake.json)
  endif()
  get_filename_component(manifest "${arg_MANIFEST}" ABSOLUTE)
  set(stamp "${CMAKE_CURRENT_BINARY_DIR}/${name}.stamp")
  list(TRANSFORM arg_ONLY PREPEND "--only=")
  add_custom_command(
    OUTPUT "${stamp}"
    COMMAND toonbake::toonbake build "${manifest}" ${arg_ONLY}
            --stamp "${stamp}" --depfile "${stamp}.d"
    DEPENDS toonbake::toonbake "${manifest}"
    DEPFILE "${stamp}.d"
    COMMENT "Baking ${name}"
    VERBATIM)
  if(arg_ALL)
    add_custom_target(${name} ALL DEPENDS "${stamp}")
  else()
    add_custom_target(${name} DEPENDS "${stamp}")
  endif()
endfunction()
