# toonbake_embed(TARGET NAME FILE): adds a text file to the target as `const char NAME[]`.
function(toonbake_embed target name file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} digits HEX)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${digits}")
  set(source ${PROJECT_BINARY_DIR}/embedded/${name}.c)
  file(CONFIGURE OUTPUT ${source} CONTENT "const char ${name}[] = {${bytes}0};\n" @ONLY)
  target_sources(${target} PRIVATE ${source})
endfunction()
