# The text files that are compiled into the library. One under lib/ is named for itself, so that
# report.css is report_css.
file(GLOB_RECURSE texts CONFIGURE_DEPENDS lib/*.css lib/*.js lib/*.json lib/*.html)
foreach(file IN LISTS texts)
  get_filename_component(name ${file} NAME)
  string(MAKE_C_IDENTIFIER ${name} name)
  toonbake_embed(toonbake_objects ${name} ${file})
endforeach()
toonbake_embed(toonbake_objects character_manifest samples/character/toonbake.json)
toonbake_embed(toonbake_objects character_ramp samples/character/ramp.json)
