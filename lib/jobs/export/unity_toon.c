/* Between the fields of TbMaterial and the properties of our URP shader. */
#include "jobs/export/unity_toon.h"

#include "base/text.h"
#include "formats/unity/write.h"
#include "jobs/export/unity.h"

#define NAME_SIZE 48
#define FULL_SHADING 3 /* the values of _Shading below it are presets */
#define STORE_IN_UV3 4 /* of _OutlineStore */

typedef struct property_name {
    char text[NAME_SIZE];
} property_name;

/* base_map_uv is _BaseMapUv. Those that have another name had it in 0.1.0, or have it all over
 * Unity, or give way to such a one. It is empty for a field that the shader leaves at 0, or works
 * out for itself. */
static property_name property_of(const char *field) {
    static const char *const others[][2] = {{"ramp_map", "_Ramp"},
                                            {"light_map", "_Lightmap"},
                                            {"lines_map", "_Lines"},
                                            {"outline_color", "_OutlineTint"},
                                            {"alpha_cutoff", "_Cutoff"},
                                            {"lines", "_LinesStrength"},
                                            {"skin_floor", "_SkinFloorShare"},
                                            {"face_size", ""},
                                            {"lines_size", ""},
                                            {"depth_rim", ""},
                                            {"depth_rim_width", ""},
                                            {"depth_rim_gap", ""},
                                            {"fill", ""},
                                            {"fill_width", ""},
                                            {"fill_color", ""},
                                            {"hair_shadow", ""},
                                            {"through_hair", ""},
                                            {"through_depth", ""}};
    property_name name = {"_"};
    for (size_t i = 0; i < TB_COUNT(others); i++) {
        if (strcmp(field, others[i][0]) == 0) {
            tb_format(name.text, NAME_SIZE, "%s", others[i][1]);
            return name;
        }
    }
    size_t size = 1;
    for (const char *at = field; *at && size + 1 < NAME_SIZE; at++) {
        bool starts_word = at == field || at[-1] == '_';
        if (*at != '_') {
            name.text[size++] = (char)(starts_word ? *at - 'a' + 'A' : *at);
        }
    }
    return name;
}

/* ---- Writing ---- */

void unity_leave_out_for_toon(exporter *from) {
    export_leave_out_used(
        from, (const char *const[]){"depth-rim", "fill", "hair-shadow", "through-hair", NULL});
}

static const char *kept_name(const unity_material_draft *draft, const char *field) {
    return tb_arena_format(&draft->export->from->work->arena, "%s", property_of(field).text);
}

/* The face map was written anew, with a channel for each side. */
static float number_of(const unity_material_draft *draft, const look_value *value) {
    const look_material *from = draft->from;
    int face_map = from->textures[TB_FACE_MAP];
    if (face_map >= 0 && strcmp(value->name, "face_target") == 0) {
        return TB_FACE_TWO_SIDED;
    }
    if (face_map >= 0 && strcmp(value->name, "face_side") == 0) {
        return draft->export->textures[face_map].sides_swapped == from->part->sides_swapped ? 1
                                                                                            : -1;
    }
    bool is_width = strcmp(value->name, "outline_metres") == 0 ||
                    strcmp(value->name, "outline_share") == 0 ||
                    strcmp(value->name, "outline_pixels") == 0;
    return is_width && !from->outline_name ? 0 : value->numbers[0];
}

static void put_value(unity_material_draft *draft, const look_value *value) {
    const char *name = kept_name(draft, value->name);
    const float *numbers = value->numbers;
    tb_vec4 all = {numbers[0], numbers[1], numbers[2], numbers[3]};
    if (name && !*name) {
        return;
    }
    if (value->is_color) {
        unity_put_color(draft, name, tb_xyz(all), value->size == 4 ? all.w : 1);
    } else if (value->size > 1) {
        unity_put(draft, name, TB_COLOR_PROPERTY, all);
    } else {
        unity_put_number(draft, name, number_of(draft, value));
    }
}

/* The shader has the others only with a keyword, to stay within OpenGL's 16 textures. */
static bool is_usual(int role) {
    static const bool usual[TB_MAP_COUNT] = {
        [TB_BASE_MAP] = true,     [TB_SHADE_MAP] = true,  [TB_NORMAL_MAP] = true,
        [TB_EMISSION_MAP] = true, [TB_MATCAP_MAP] = true, [TB_TOON_MAP] = true,
        [TB_LIGHTMAP] = true,     [TB_FACE_MAP] = true,   [TB_LINES_MAP] = true,
        [TB_RAMP] = true,         [TB_SKIN_LUT] = true,   [TB_PAINT_LUT] = true};
    return usual[role];
}

/* Unity mirrors a model in x. These hold until the script that follows the head has run. */
static void put_head(unity_material_draft *draft) {
    const head_frame *head = &draft->export->look.head;
    const tb_vec3 vectors[] = {head->forward, head->right, head->centre};
    static const char *const names[] = {"_HeadForward", "_HeadLeft", "_HeadCentre"};
    for (size_t i = 0; i < TB_COUNT(names); i++) {
        unity_put(draft, names[i], TB_COLOR_PROPERTY,
                  (tb_vec4){0 - vectors[i].x, vectors[i].y, vectors[i].z});
    }
    unity_put_number(draft, "_HeadRadius", head->radius);
}

void unity_fill_toon(unity_material_draft *draft) {
    const look_material *from = draft->from;
    bool has_more = false;
    for (const look_map *map = look_maps; map->name; map++) {
        unity_put_texture(draft, kept_name(draft, map->name), map->role, UNITY_NO_TILING);
        has_more = has_more || (from->textures[map->role] >= 0 && !is_usual(map->role));
    }
    for (size_t i = 0; i < from->values.count; i++) {
        put_value(draft, &from->values.items[i]);
    }
    put_head(draft);
    unity_put_number(draft, "_Shading", FULL_SHADING);
    unity_put_number(draft, "_AlphaClip", from->part->style.alpha_mode == TB_CUTOUT ? 1 : 0);
    unity_put_number(draft, "_MoreMaps", has_more);
    unity_put_number(draft, "_FacePacked", 1);
    unity_put_number(draft, "_RampLayout", (float)tb_part_ramp_shape(from->part).layout);
    unity_put_number(draft, "_OutlineStore", STORE_IN_UV3);
    unity_put_number(draft, "_OutlineScale", draft->export->widest);
    draft->material.shader_guid = draft->export->shader_guid;
    draft->material.values.keywords = has_more ? "_MORE_MAPS" : "";
    draft->disabled_pass = from->outline_name ? NULL : "SRPDefaultUnlit";
}

/* ---- Reading ---- */

#define LARGEST_NUMBER 1e6F /* a file may hold any */

static float number(const tb_engine_material *engine, const char *field) {
    float value = tb_property_number(engine, property_of(field).text, 0);
    return tb_clamp(value, -LARGEST_NUMBER, LARGEST_NUMBER);
}

static int whole_number(const tb_engine_material *engine, const char *field, int least, int most) {
    return tb_clamp_int((int)number(engine, field), least, most);
}

static tb_vec4 vector(const tb_engine_material *engine, const char *field) {
    const tb_property *found = tb_property_find(engine, TB_COLOR_PROPERTY, property_of(field).text);
    return found ? found->value : (tb_vec4){0};
}

static void read_field(const tb_engine_material *engine, const look_field *field, tb_style *style) {
    void *place = (char *)style + field->offset;
    bool is_number = field->type == LOOK_NUMBER || field->type == LOOK_SWITCH;
    const tb_property *found = tb_property_find(
        engine, is_number ? TB_NUMBER_PROPERTY : TB_COLOR_PROPERTY, property_of(field->name).text);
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
        tb_property_find(engine, TB_TEXTURE_PROPERTY, property_of(map->name).text);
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
    if (!tb_is_our_material(engine) || number(engine, "shading") != FULL_SHADING) {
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
