// toon.gdshader for a surface that is partly see-through, such as a blush or an eye's highlight.
shader_type spatial;
render_mode specular_disabled;

#define BLENDED
#include "toon.gdshaderinc"
