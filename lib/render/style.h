/* The names of a style's choices, and the changes to it that imply others. */
#ifndef TOONBAKE_RENDER_STYLE_H
#define TOONBAKE_RENDER_STYLE_H

#include "mesh/scene.h"
#include "toonbake/render.h"

/* The names of these, for tables: NULL past the last. */
const char *tb_diffuse_name(int model);
const char *tb_outline_style_name(int style);
const char *tb_width_units_name(int units);
const char *tb_paint_name(int paint);
const char *tb_part_kind_name(int kind);

static inline bool has_map(const tb_style *style, int map) {
    return style->maps[map].picture >= 0;
}

/* From this alpha on, a blended part hides what lies behind it, whatever the draw order. */
#define TB_SOLID_ALPHA 0.99F

/* The layers of an eye lie too close together to be told apart by depth. */
static inline bool tb_style_may_be_solid(const tb_style *style) {
    return style->kind != TB_EYE && !style->decal;
}

/* Sets the diffuse model, and what goes with it. */
void tb_style_set_model(tb_style *style, tb_diffuse model);

#endif
