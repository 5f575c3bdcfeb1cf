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

# What `export` writes. These are named for their place, so that godot/character.gd is
# godot_character_gd.
file(GLOB shaders CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/samples/shaders
     samples/shaders/toonbake* samples/shaders/godot/character.* samples/shaders/three/*
     samples/shaders/unity/*)
foreach(file IN LISTS shaders)
  string(MAKE_C_IDENTIFIER ${file} name)
  toonbake_embed(toonbake_objects ${name} samples/shaders/${file})
endforeach()
