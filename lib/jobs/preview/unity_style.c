#include "jobs/preview/unity_style.h"

#include "conventions/lut_axes.h"
#include "conventions/ramp_layout.h"
#include "formats/unity/write.h"
#include "render/shader_fields.h"

#include <string.h>

#define LARGEST_NUMBER 1e6F /* a file may hold any */

static float number(const tb_engine_material *engine, const char *field) {
    float value = tb_property_number(engine, unity_property_of(field).text, 0);
    return tb_clamp(value, -LARGEST_NUMBER, LARGEST_NUMBER);
}

static int whole_number(const tb_engine_material *engine, const char *field, int least, int most) {
    return tb_clamp_int((int)number(engine, field), least, most);
}

static tb_vec4 vector(const tb_engine_material *engine, const char *field) {
    const tb_property *found =
        tb_property_find(engine, TB_COLOR_PROPERTY, unity_property_of(field).text);
    return found ? found->value : (tb_vec4){0};
}

static void read_field(const tb_engine_material *engine, const look_field *field, tb_style *style) {
    void *place = (char *)style + field->offset;
    bool is_number = field->type == LOOK_NUMBER || field->type == LOOK_SWITCH;
    const tb_property *found =
        tb_property_find(engine, is_number ? TB_NUMBER_PROPERTY : TB_COLOR_PROPERTY,
                         unity_property_of(field->name).text);
    if (!found) {
        return;
    }
    tb_vec4 value = found->value;
    const float color[] = {tb_unity_linear_color(value.x), tb_unity_linear_color(value.y),
                           tb_unity_linear_color(value.z), value.w};
    if (field->type == LOOK_NUMBER) {
        *(float *)place = number(engine, field->name);
    } else if (field->type == LOOK_SWITCH) {
        *(bool *)place = value.x > 0.5F;
    } else if (field->type == LOOK_CHANNEL) {
        for (int k = 0; k < 4; k++) {
            *(tb_paint *)place = color[k] > 0 ? (tb_paint)(TB_PAINT_R + k) : *(tb_paint *)place;
        }
    } else {
        memcpy(place, color, (field->type == LOOK_COLOR ? 3 : 4) * sizeof *color);
    }
}

static void read_map(const tb_engine_material *engine, const tb_scene *scene, const look_map *map,
                     tb_texture *how) {
    const int last_place = 4;
    int place = whole_number(engine, map->place, 0, last_place);
    const tb_property *slot =
        tb_property_find(engine, TB_TEXTURE_PROPERTY, unity_property_of(map->name).text);
    for (uint32_t i = 0; place > 0 && slot && slot->path && i < scene->picture_count; i++) {
        const char *path = scene->pictures[i].path;
        how->picture = path && strcmp(path, slot->path) == 0 ? (int)i : how->picture;
    }
    how->uv_set = place > 0 ? (place - 1) % 2 : 0;
    if (place > 2) {
        const tb_vec4 rows[] = {vector(engine, "uv_across"), vector(engine, "uv_down")};
        memcpy(how->transform[0], &rows[0], sizeof how->transform[0]);
        memcpy(how->transform[1], &rows[1], sizeof how->transform[1]);
    }
}

static void read_ramp(const tb_engine_material *engine, tb_ramp_style *ramp) {
    const tb_vec4 halves[] = {vector(engine, "id_bands"), vector(engine, "later_id_bands")};
    float bands[TB_MAX_RAMP_IDS];
    memcpy(bands, halves, sizeof bands);
    for (int id = 0; id < TB_MAX_RAMP_IDS; id++) {
        ramp->id_bands[id] = (uint8_t)tb_clamp(bands[id] + 1, 0, UINT8_MAX);
    }
    ramp->layout = whole_number(engine, "ramp_layout", 0, TB_RAMP_STARRAIL);
    ramp->axes = whole_number(engine, "ramp_axes", 0, TB_RAMP_VIEW);
    ramp->curve = whole_number(engine, "ramp_curve", 0, TB_CURVE_STARRAIL);
    ramp->bands = whole_number(engine, "ramp_bands", 1, UINT8_MAX);
    ramp->vertex_shift = number(engine, "vertex_shift");
}

static void read_skin(const tb_engine_material *engine, tb_skin_style *skin) {
    tb_lut_axes axes = tb_lut_axes_defaults(TB_LUT_SKIN, TB_FLOAT);
    bool derives = number(engine, "derives_curvature") > 0;
    skin->otherwise = (tb_diffuse)whole_number(engine, "other_model", 0, TB_DIFFUSE_UNLIT);
    skin->otherwise = skin->otherwise == TB_DIFFUSE_SKIN ? TB_DIFFUSE_TOON : skin->otherwise;
    skin->floor = number(engine, "skin_floor");
    skin->floor_is_shade = number(engine, "floor_is_shade") > 0;
    skin->only_where_marked = vector(engine, "skin_ids").y == 0;
    skin->curvature_scale = vector(engine, "curvature_to_v").x /
                            (derives ? tb_lut_v(&axes, 1) - tb_lut_v(&axes, 0) : 1);
}

static void read_outline(const tb_engine_material *engine, tb_line_style *lines) {
    float metres = number(engine, "outline_metres");
    float share = number(engine, "outline_share");
    float pixels = number(engine, "outline_pixels");
    lines->units = metres > 0 ? TB_WORLD_UNITS : share > 0 ? TB_SHARE_UNITS : TB_PIXEL_UNITS;
    lines->width = metres > 0 ? metres : share > 0 ? share : pixels;
    lines->least_pixels = lines->units == TB_PIXEL_UNITS ? 0 : pixels;
    lines->outline = number(engine, "outline_biased") > 0 ? TB_DEPTH_BIAS : TB_HULL;
    lines->outline = lines->width > 0 ? lines->outline : TB_NO_OUTLINE;
    lines->push = number(engine, "outline_push");
}

void unity_read_toon_style(const tb_engine_material *engine, const tb_scene *scene,
                           tb_style *style) {
    const int most_steps = 64;
    if (!tb_is_our_material(engine) || number(engine, "shading") != UNITY_FULL_SHADING) {
        return;
    }
    tb_style own = tb_style_defaults();
    own.kind = style->kind;
    own.alpha_mode = style->alpha_mode;
    own.double_sided = tb_property_number(engine, "_Cull", 2) == 0;
    own.draw_order = style->draw_order;
    own.model = (tb_diffuse)whole_number(engine, "model", 0, TB_DIFFUSE_UNLIT);
    for (const look_field *field = look_fields; field->name; field++) {
        read_field(engine, field, &own);
    }
    for (const look_map *map = look_maps; map->name; map++) {
        read_map(engine, scene, map, &own.maps[map->role]);
    }
    if (number(engine, "shade_is_base") > 0) {
        own.maps[TB_SHADE_MAP] = own.maps[TB_BASE_MAP];
    }
    own.own_shade = number(engine, "borrows_shade") == 0;
    own.steps = whole_number(engine, "steps", 0, most_steps);
    own.cel.highlight = number(engine, "cel_highlight");
    own.face.target = whole_number(engine, "face_target", 0, TB_FACE_TARGET_COUNT - 1);
    read_ramp(engine, &own.ramp);
    read_skin(engine, &own.skin);
    read_outline(engine, &own.lines);
    *style = own;
}
