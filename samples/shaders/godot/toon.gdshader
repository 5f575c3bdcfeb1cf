// A toon surface for Godot 4, opaque or cut out by its alpha. Put toonbake.glsl beside it, renamed
// to toonbake.gdshaderinc, and make a material of outline.gdshader its Next Pass.
shader_type spatial;
render_mode specular_disabled;

#include "toon.gdshaderinc"
