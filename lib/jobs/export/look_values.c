/* From a part's style, and what its maps' tags say, to the fields of TbMaterial. */
#include "jobs/export/look.h"

#include <string.h>

static look_value *put_list(look_values *values, const char *name, const void *floats, int size) {
    look_value *value = &values->items[values->count++];
    *value = (look_value){name, size};
    memcpy(value->numbers, floats, (size_t)size * sizeof(float));
    for (int k = 0; k < size; k++) {
        value->numbers[k] = isfinite(value->numbers[k]) ? value->numbers[k] : 0;
    }
    return value;
}

static look_value *put(look_values *values, const char *name, float number) {
    return put_list(values, name, &number, 1);
}

static void put_pair(look_values *values, const char *name, float first, float second) {
    put_list(values, name, (float[]){first, second}, 2);
}

static void put_copied(const tb_style *style, look_values *values) {
    for (const look_field *row = look_fields; row->name; row++) {
        const void *field = (const char *)style + row->offset;
        look_type type = row->type;
        if (type == LOOK_NUMBER) {
            put_list(values, row->name, field, 1);
        } else if (type == LOOK_SWITCH) {
            put(values, row->name, *(const bool *)field);
        } else if (type == LOOK_CHANNEL) {
            float picked[TB_PAINT_A + 1] = {0};
            picked[*(const tb_paint *)field] = 1;
            put_list(values, row->name, picked + TB_PAINT_R, 4);
        } else {
            put_list(values, row->name, field, type == LOOK_COLOR ? 3 : 4)->is_color = true;
        }
    }
}

static bool same_transform(const tb_texture *a, const tb_texture *b) {
    bool same = true;
    for (int k = 0; k < 6; k++) {
        same = same && a->transform[k / 3][k % 3] == b->transform[k / 3][k % 3];
    }
    return same;
}

/* The shader has one transform, which is that of the first map with any. */
static void put_places(const look *self, look_material *material) {
    const stage_part *part = material->part;
    look_values *values = &material->values;
    const tb_texture plain = {.transform = {{1, 0, 0}, {0, 1, 0}}};
    const tb_texture *moved = NULL;
    for (const look_map *map = look_maps; map->name; map++) {
        const tb_texture *how = &part->style.maps[map->role];
        bool present = material->textures[map->role] >= 0;
        bool is_moved = present && !same_transform(how, &plain);
        moved = is_moved && !moved ? how : moved;
        if (is_moved && !same_transform(how, moved)) {
            export_leave_out(self->from, "a second texture transform", (size_t)(part - self->rest));
        }
        put(values, map->place, present ? (float)(1 + how->uv_set + 2 * is_moved) : 0)->is_fixed =
            true;
    }
    put_list(values, "uv_across", (moved ? moved : &plain)->transform[0], 3);
    put_list(values, "uv_down", (moved ? moved : &plain)->transform[1], 3);
}

static void put_size(look_values *values, const char *name, const stage_map *map) {
    put_pair(values, name, map ? (float)map->sampled.image.width : 1,
             map ? (float)map->sampled.image.height : 1);
}

#define NO_ALPHA 2.0F /* a cut that no lightmap reaches */

static void put_ramp(const stage_part *part, look_values *values) {
    const tb_ramp_style *style = &part->style.ramp;
    tb_ramp_shape shape = tb_part_ramp_shape(part);
    const tb_ramp_layout_row *ids = tb_ramp_layout_get(tb_part_id_layout(part));
    bool spreads = shape.layout == TB_RAMP_PLAIN && style->band < 0 && tb_part_has_ids(part);
    float cuts[TB_MAX_RAMP_IDS];
    float bands[TB_MAX_RAMP_IDS];
    for (int id = 0; id < TB_MAX_RAMP_IDS; id++) {
        cuts[id] = id < ids->material_count ? ids->materials[id].from : NO_ALPHA;
        bands[id] =
            spreads && !style->id_bands[id] ? -1 : (float)tb_part_band(part, shape, cuts[id]);
    }
    put(values, "ramp_curve", (float)tb_part_ramp_curve(part));
    put(values, "ramp_axes", (float)shape.axes);
    put(values, "ramp_bands", (float)shape.bands);
    put_list(values, "id_cuts", cuts, 4);
    put_list(values, "later_id_cuts", cuts + 4, 4);
    put_list(values, "id_bands", bands, 4);
    put_list(values, "later_id_bands", bands + 4, 4);
    put(values, "vertex_shift", part->painted[1] ? style->vertex_shift : 0);
    if (tb_part_ids_tell_skin(part)) {
        put_pair(values, "skin_ids", cuts[ids->skin], cuts[ids->skin + 1]);
    } else {
        put_pair(values, "skin_ids", 0, part->style.skin.only_where_marked ? 0 : NO_ALPHA);
    }
}

static void put_face(const stage_part *part, look_values *values) {
    tb_face_convention face =
        part->maps[TB_FACE_MAP] ? tb_part_face_convention(part) : (tb_face_convention){0};
    put(values, "face_target", (float)face.target);
    put(values, "face_mirror", face.mirror_u);
    put(values, "face_side", part->sides_swapped ? -1 : 1);
    put_size(values, "face_size", part->maps[TB_FACE_MAP]);
}

static void put_skin(const stage_part *part, look_values *values) {
    const tb_skin_style *skin = &part->style.skin;
    const stage_map *lut = part->maps[TB_SKIN_LUT];
    const stage_map *map = part->maps[TB_CURVATURE_MAP];
    bool own_floor = lut && lut->reading.lut.ramped;
    bool derives = !map && !part->has_curvature;
    tb_curvature_store store = map ? map->reading.curvature : part->curvature;
    store.physical = store.physical || derives;
    tb_lut_axes axes = lut ? lut->reading.lut : tb_lut_axes_defaults(TB_LUT_SKIN, TB_FLOAT);
    float scale = skin->curvature_scale * (derives && skin->metre > 0 ? skin->metre : 1);
    float flat = tb_curvature_lut_v(&store, &axes, 0);
    put(values, "skin_floor", own_floor ? 0 : skin->floor);
    put(values, "floor_is_shade", skin->floor_is_shade && !own_floor ? 1 : 0);
    put(values, "derives_curvature", derives);
    put_pair(values, "curvature_to_v", tb_curvature_lut_v(&store, &axes, scale) - flat, flat);
}

static void put_lines(const stage_part *part, look_values *values) {
    const tb_line_style *lines = &part->style.lines;
    const stage_map *map = part->maps[TB_LINES_MAP];
    bool paint_drives = !part->style.vertex_tint;
    float pixels = lines->units == TB_PIXEL_UNITS ? lines->width : 0;
    put(values, "lines_in_alpha", tb_part_alpha_holds_lines(part));
    put(values, "lines_spread", map ? map->reading.spread : 1);
    put_size(values, "lines_size", map);
    put(values, "outline_metres", lines->units == TB_WORLD_UNITS ? lines->width : 0);
    put(values, "outline_share", lines->units == TB_SHARE_UNITS ? lines->width : 0);
    put(values, "outline_pixels", tb_max(pixels, lines->least_pixels));
    put(values, "outline_biased", lines->outline == TB_DEPTH_BIAS ? 1 : 0);
    put(values, "outline_thinning", paint_drives && part->painted[1] ? 1 : 0);
    put(values, "outline_push", paint_drives && part->painted[2] ? lines->push : 0);
}

void look_find_values(const look *self, look_material *material) {
    const stage_part *part = material->part;
    look_values *values = &material->values;
    const tb_style *style = &part->style;
    const tb_render_options *render = &self->from->shown.render;
    const tb_lightmap_channel *plain = tb_lightmap_channels(TB_LIGHTMAP_GENSHIN);
    tb_diffuse other = style->model == TB_DIFFUSE_SKIN ? style->skin.otherwise : style->model;
    bool shines = style->model == TB_DIFFUSE_CEL || style->cel.highlight_in_any_model;
    values->count = 0;
    put(values, "model", (float)style->model)->is_fixed = true;
    put(values, "other_model", (float)other)->is_fixed = true;
    put_places(self, material);
    put_copied(style, values);
    put(values, "shade_is_base", tb_part_shade_is_base(part));
    put(values, "borrows_shade", style->own_shade ? 0 : 1);
    put_list(values, "plain_lightmap",
             (float[]){plain[0].neutral, plain[1].neutral, plain[2].neutral, plain[3].neutral}, 4);
    put_list(values, "ambient", &render->ambient, 3)->is_color = true;
    put(values, "steps", (float)style->steps);
    put(values, "cel_highlight", shines && part->maps[TB_LIGHTMAP] ? style->cel.highlight : 0);
    put(values, "depth_rim_width", style->rim.depth_width / (float)render->height);
    put(values, "fill_width", style->rim.fill_width / (float)render->height);
    put(values, "hair_shadow",
        style->kind == TB_HAIR ? self->hair_shadow : style->shadow.hair_offset);
    put_ramp(part, values);
    put_face(part, values);
    put_skin(part, values);
    put_lines(part, values);
}
