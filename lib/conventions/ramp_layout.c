#include "conventions/ramp_layout.h"

#include "base/text.h"
#include "conventions/tag.h"

/* Tutorials tap at 0.45·alpha + 0.55 by day and 0.45·alpha by night, with v running up. */
#define ALPHA_TAP_SCALE 0.45F
#define ALPHA_TAP_DAY 0.55F

static const tb_ramp_layout_row layouts[] = {
    /* Any number of bands, with no material ids. */
    [TB_RAMP_PLAIN] = {"plain", .curve = TB_CURVE_SMOOTH},
    /* Five day bands, then five night bands, in the game's order. */
    [TB_RAMP_GENSHIN] = {"genshin", .bands = 10, .night = 5, .material_count = 5,
                         .materials = {{"hard", 0, 0, 0},
                                       {"soft", 77, 0.2F, 3},
                                       {"metal", 128, 0.4F, 2},
                                       {"silk", 179, 0.6F, 4},
                                       {"skin", 255, 0.8F, 1}},
                         .skin = 4, .cloth = 1, .curve = TB_CURVE_SMOOTH},
    /* Five day bands, then five night bands, by falling alpha. */
    [TB_RAMP_ORDERED] = {"ordered", .bands = 10, .night = 5, .alpha_tap = true, .material_count = 5,
                         .materials = {{"hard", 0, 0, 4},
                                       {"soft", 77, 0.2F, 3},
                                       {"metal", 128, 0.4F, 2},
                                       {"silk", 179, 0.6F, 1},
                                       {"skin", 255, 0.8F, 0}},
                         .skin = 4, .cloth = 1, .curve = TB_CURVE_SMOOTH},
    /* Eight bands by falling alpha; warm and cool are two atlases. The cuts are where the shader's
     * v = alpha + 0.05 crosses into the next band. */
    [TB_RAMP_STARRAIL] = {"starrail", .bands = 8, .material_count = 8,
                          .materials = {{"id0", 0, 0, 7},
                                        {"id1", 32, 0.075F, 6},
                                        {"id2", 64, 0.2F, 5},
                                        {"id3", 96, 0.325F, 4},
                                        {"id4", 128, 0.45F, 3},
                                        {"id5", 160, 0.575F, 2},
                                        {"id6", 192, 0.7F, 1},
                                        {"id7", 224, 0.825F, 0}},
                          .skin = 0, .cloth = 1, .curve = TB_CURVE_STARRAIL},
};

const tb_ramp_layout_row *tb_ramp_layout_get(tb_ramp_layout layout) {
    return &layouts[layout];
}

const char *tb_ramp_layout_name(int layout) {
    return (size_t)layout < TB_COUNT(layouts) ? layouts[layout].name : NULL;
}

const char *tb_ramp_axes_name(int axes) {
    static const char *const names[] = {"bands", "softness", "view", NULL};
    return names[axes];
}

const char *tb_ramp_curve_name(int curve) {
    static const char *const names[] = {"auto", "smooth", "straight", "starrail", NULL};
    return names[curve];
}

static float alpha_of(const tb_ramp_layout_row *row, int material) {
    return row->material_count > 0 ? (float)row->materials[material].code / UINT8_MAX : 1;
}

float tb_ramp_skin_alpha(tb_ramp_layout layout) {
    return alpha_of(&layouts[layout], layouts[layout].skin);
}

float tb_ramp_cloth_alpha(tb_ramp_layout layout) {
    return alpha_of(&layouts[layout], layouts[layout].cloth);
}

tb_ramp_layout tb_ramp_layout_for(int bands) {
    return bands == layouts[TB_RAMP_GENSHIN].bands ? TB_RAMP_GENSHIN : TB_RAMP_PLAIN;
}

int tb_ramp_material_for(tb_ramp_layout layout, float alpha) {
    int material = layouts[layout].material_count - 1;
    while (material > 0 && alpha < layouts[layout].materials[material].from) {
        material--;
    }
    return material;
}

int tb_ramp_band_for(tb_ramp_shape shape, float alpha, bool night) {
    const tb_ramp_layout_row *row = &layouts[shape.layout];
    int material = tb_ramp_material_for(shape.layout, alpha);
    if (material < 0) {
        return tb_min_int((int)(tb_saturate(1 - alpha) * (float)shape.bands), shape.bands - 1);
    }
    return row->materials[material].band + (night ? row->night : 0);
}

static bool centre_reads(tb_ramp_shape shape, int band, int height, int y) {
    int distance = (2 * band + 1) * height - (2 * y + 1) * shape.bands;
    return distance > -2 * shape.bands && distance < 2 * shape.bands;
}

int tb_ramp_row_band(tb_ramp_shape shape, int height, int y) {
    const tb_ramp_layout_row *row = &layouts[shape.layout];
    int band = (2 * y + 1) * shape.bands / (2 * height);
    if (!row->alpha_tap || centre_reads(shape, band, height, y)) {
        return band;
    }
    for (int tap = 0; tap < 2 * row->material_count; tap++) {
        const tb_ramp_material *material = &row->materials[tap / 2];
        bool night = tap % 2;
        float up = ALPHA_TAP_SCALE * (float)material->code / UINT8_MAX;
        float v = 1 - up - (night ? 0 : ALPHA_TAP_DAY);
        if (fabsf(v * (float)height - ((float)y + 0.5F)) < 1) {
            return material->band + (night ? row->night : 0);
        }
    }
    return band;
}

int tb_ramp_default_height(int bands) {
    int height = 2;
    while (height < 2 * bands) {
        height *= 2;
    }
    return height;
}

bool tb_ramp_taps_are_pure(tb_ramp_shape shape, int height) {
    for (int band = 0; band < shape.bands; band++) {
        int middle = (2 * band + 1) * height / (2 * shape.bands);
        for (int y = tb_max_int(middle - 1, 0); y <= middle + 1 && y < height; y++) {
            if (centre_reads(shape, band, height, y) &&
                tb_ramp_row_band(shape, height, y) != band) {
                return false;
            }
        }
    }
    return true;
}

void tb_ramp_tag_write(tb_image *atlas, tb_ramp_shape shape) {
    atlas->tag = (tb_tag){0};
    tb_tag_set(&atlas->tag, "kind", "ramp");
    tb_tag_set(&atlas->tag, "axes", "%s", tb_ramp_axes_name((int)shape.axes));
    if (shape.axes == TB_RAMP_BANDS) {
        tb_tag_set(&atlas->tag, "bands", "%d", shape.bands);
        tb_tag_set(&atlas->tag, "layout", "%s", layouts[shape.layout].name);
    }
    tb_tag_set(&atlas->tag, "rows", "%d", atlas->height);
}

static int tag_choice(const tb_tag *tag, const char *key, tb_names names, int otherwise) {
    char value[TB_TAG_SIZE];
    return tb_tag_get(tag, key, value) ? tb_find_name(names, value) : otherwise;
}

bool tb_ramp_tag_read(const tb_tag *tag, tb_ramp_shape *shape) {
    int axes = tag_choice(tag, "axes", tb_ramp_axes_name, TB_RAMP_BANDS);
    double bands = tb_tag_number(tag, "bands", axes == TB_RAMP_BANDS ? 0 : 1);
    if (!tb_tag_is(tag, "kind", "ramp") || axes < 0 || !(bands >= 1 && bands <= TB_MAX_BANDS)) {
        return false;
    }
    int layout = tag_choice(tag, "layout", tb_ramp_layout_name, tb_ramp_layout_for((int)bands));
    if (layout < 0 || (layouts[layout].bands && layouts[layout].bands != (int)bands)) {
        return false;
    }
    *shape = (tb_ramp_shape){axes, layout, (int)bands};
    return true;
}
