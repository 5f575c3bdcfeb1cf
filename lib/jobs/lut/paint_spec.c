#include "jobs/lut/paint_spec.h"

static const option dot_options[] = {
    {"at", OPTION_VECTOR, offsetof(tb_paint_dot, centre), "U,V",
     "The dot's centre: N.L * 0.5 + 0.5, and N.V", .count = 2, .low = -1, .high = 2},
    {"radii", OPTION_VECTOR, offsetof(tb_paint_dot, radii), "U,V", "Half its width and height",
     .count = 2, .low = 0.001, .high = 2},
    {"color", OPTION_COLOR, offsetof(tb_paint_dot, color), "COLOR", "Its colour", .count = 3,
     .linear = true},
    {"softness", OPTION_FLOAT, offsetof(tb_paint_dot, softness), "F",
     "The share of its radius that fades", .high = 1},
    {"strength", OPTION_FLOAT, offsetof(tb_paint_dot, strength), "F", "Its opacity", .high = 1},
    {0},
};

static void dot_defaults(void *dot) {
    *(tb_paint_dot *)dot = tb_paint_dot_defaults();
}

const option paint_look_options[] = {
    {"sky", OPTION_COLOR, offsetof(paint_spec, paint.sky), "COLOR",
     "The colour where there is no direct light", .count = 3, .linear = true},
    {"skin", OPTION_COLOR, offsetof(paint_spec, paint.skin), "COLOR",
     "The colour where the light is strong", .count = 3, .linear = true},
    {"rim", OPTION_COLOR, offsetof(paint_spec, paint.rim), "COLOR",
     "The colour of the lit silhouette", .count = 3, .linear = true},
    {"terminator", OPTION_FLOAT, offsetof(paint_spec, paint.terminator), "U",
     "Where sky is half-way to skin", .high = 1},
    {"softness", OPTION_FLOAT, offsetof(paint_spec, paint.softness), "U",
     "The width of the change from sky to skin", .high = 2},
    {"rim-power", OPTION_FLOAT, offsetof(paint_spec, paint.rim_power), "F",
     "The power of 1 - N.V: higher makes the rim thinner", .low = 0.1, .high = 64},
    {"rim-strength", OPTION_FLOAT, offsetof(paint_spec, paint.rim_strength), "F",
     "How much of the rim shows", .high = 8},
    {"highlight", OPTION_FLAG, offsetof(paint_spec, highlight), NULL,
     "Add a glossy dot for a light near the camera"},
    {"dots", OPTION_LIST, offsetof(paint_spec, paint.dots), NULL, "Highlight dots of your own",
     .members = dot_options, .item_size = sizeof(tb_paint_dot), .item_defaults = dot_defaults},
    {"impasto", OPTION_INT, offsetof(paint_spec, impasto.cells), "CELLS",
     "Thick paint: so many flat strokes a side", "none", .high = TB_MAX_SIDE},
    {"blur", OPTION_FLOAT, offsetof(paint_spec, impasto.blur), "F",
     "The share of a stroke that blends into the next", .high = 1},
    {0},
};

const option paint_spec_options[] = {
    {"size", OPTION_SIZE, offsetof(paint_spec, paint.format.size), "N|WxH", "The LUT's size"},
    {"look", OPTION_INCLUDE, 0, .members = paint_look_options},
    {0},
};

void paint_spec_defaults(void *spec) {
    *(paint_spec *)spec = (paint_spec){tb_paint_lut_defaults(), tb_impasto_defaults()};
}
