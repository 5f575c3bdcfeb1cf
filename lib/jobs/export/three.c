/* The look goes into the GLB's `extras.toonbake`, shaders and all. toonbake.mjs has its types. */
#include "jobs/export/three.h"

#include "formats/gltf/encode.h"
#include "jobs/export/look_passes.h"
#include "jobs/export/look_view.h"

extern const char three_character_glsl[];
extern const char three_toonbake_mjs[];
extern const char three_preview_mjs[];
extern const char three_index_html[];

/* Frees the buffer. */
static json_t *take_text(tb_buffer *text) {
    json_t *string = text->failed ? NULL : json_string(tb_buffer_text(text));
    tb_buffer_free(text);
    return string;
}

/* NULL stays NULL, and so does a list that memory runs out for. */
static json_t *appended(json_t *list, json_t *item) {
    if (json_array_append_new(list, item) != 0) {
        json_decref(list);
        return NULL;
    }
    return list;
}

static json_t *with_member(json_t *object, const char *key, json_t *value) {
    if (json_object_set_new_nocheck(object, key, value) != 0) {
        json_decref(object);
        return NULL;
    }
    return object;
}

static json_t *describe_place(tb_affine m) {
    const tb_vec4 columns[] = {{m.x.x, m.x.y, m.x.z, 0},
                               {m.y.x, m.y.y, m.y.z, 0},
                               {m.z.x, m.z.y, m.z.z, 0},
                               {m.origin.x, m.origin.y, m.origin.z, 1}};
    return tb_gltf_number_list(columns, GLTF_MATRIX_SIZE);
}

static json_t *describe_pass(const look_material *material, const look_pass *pass) {
    tb_buffer text = {0};
    for (const look_map *map = look_maps; map->name; map++) {
        if (map->role == TB_BASE_MAP || look_pass_texture(material, pass, map) >= 0) {
            tb_buffer_print(&text, "uniform sampler2D %s;\n", map->name);
        }
    }
    look_print_variant(material, pass, &text);
    return json_pack("{ss sb si so}", "draw", look_draw_name(pass->draw), "blended",
                     pass->opacity != NULL, "order", pass->order, "header", take_text(&text));
}

static json_t *describe_maps(const look_material *material) {
    json_t *maps = json_object();
    for (const look_map *map = look_maps; map->name; map++) {
        const tb_texture *how = &material->part->style.maps[map->role];
        if (material->textures[map->role] >= 0) {
            maps = with_member(
                maps, map->name,
                json_pack("{si sb sb sb s[ii]}", "image", material->textures[map->role], "color",
                          tb_map_is_color(map->role), "mipmaps", map->has_mipmaps, "nearest",
                          how->nearest, "wrap", how->wrap_u, how->wrap_v));
        }
    }
    return maps;
}

static json_t *describe_material(const look *self, const look_material *material) {
    look_pass list[LOOK_MOST_PASSES];
    json_t *passes = json_array();
    for (size_t i = 0, count = look_list_passes(self, material, list); i < count; i++) {
        passes = appended(passes, describe_pass(material, &list[i]));
    }
    json_t *values = json_object();
    for (size_t i = 0; i < material->values.count; i++) {
        const look_value *value = &material->values.items[i];
        if (!value->is_fixed) {
            values = with_member(values, value->name,
                                 tb_gltf_number_list(value->numbers, (size_t)value->size));
        }
    }
    return json_pack("{ss ss? so so so}", "name", material->name, "outline", material->outline_name,
                     "passes", passes, "maps", describe_maps(material), "values", values);
}

static json_t *describe_suns(const exporter *from) {
    json_t *suns = json_array();
    for (size_t i = 0; i <= from->shown.render.light_count; i++) {
        look_sun sun = look_find_sun(from, i);
        suns = appended(suns,
                        json_pack("{so so sf sb}", "toward", tb_gltf_number_list(&sun.place.z, 3),
                                  "color", tb_gltf_number_list(&sun.color, 3), "energy", sun.energy,
                                  "shadows", sun.casts_shadows));
    }
    return suns;
}

static json_t *describe_preview(const look *self) {
    const preview *shown = &self->from->shown;
    json_t *turns = json_array();
    for (size_t i = 0; i < shown->pose.bone_count; i++) {
        const tb_bone_turn *turn = &shown->pose.bones[i];
        turns = appended(turns, json_pack("[so]", look_bone_name(self, turn->name),
                                          tb_gltf_number_list(&turn->degrees, 3)));
    }
    json_t *shapes = json_array();
    for (size_t i = 0; i < shown->pose.shape_count; i++) {
        const tb_shape_weight *shape = &shown->pose.shapes[i];
        shapes = appended(shapes, json_pack("[sf]", shape->name, shape->weight));
    }
    look_camera camera = look_find_camera(self->from);
    return json_pack("{so sb sf sf sf sf so so sf so so so}", "place", describe_place(camera.place),
                     "ortho", camera.ortho, "fov", camera.fov, "height", camera.height, "near",
                     camera.near_depth, "far", camera.far_depth, "background",
                     tb_gltf_number_list(&shown->render.background, 4), "centre",
                     tb_gltf_number_list(&shown->stage->centre, 3), "radius", shown->stage->radius,
                     "suns", describe_suns(self->from), "turns", turns, "shapes", shapes);
}

static json_t *describe_look(const look *self) {
    json_t *materials = json_array();
    for (size_t i = 0; i < self->material_count; i++) {
        materials = appended(materials, describe_material(self, &self->materials[i]));
    }
    tb_buffer shader = {0};
    tb_buffer_print(&shader, "%s", toonbake_glsl);
    look_print_uniforms(self, "", &shader);
    look_print_loose(self, toonbake_surface_glsl, &shader);
    look_print_loose(self, three_character_glsl, &shader);
    return json_pack("{s{so so s{si so sf} so}}", "toonbake", "shader", take_text(&shader),
                     "materials", materials, "head", "bone", self->head_node, "place",
                     describe_place(look_head_on_bone(self)), "radius", self->head.radius,
                     "preview", describe_preview(self));
}

tb_status export_three(exporter *from) {
    look self;
    TB_TRY(look_open(from, &self));
    json_t *extras = describe_look(&self);
    tb_buffer glb = {0};
    tb_status status =
        extras ? look_encode_model(&self, true, extras, &glb) : tb_out_of_memory(&from->work->log);
    status = status == TB_OK ? export_add_buffer(from, "character.glb", &glb) : status;
    tb_buffer_free(&glb);
    json_decref(extras);
    TB_TRY(status);
    TB_TRY(export_add(from, "toonbake.mjs", look_text(three_toonbake_mjs)));
    TB_TRY(export_add(from, "preview.mjs", look_text(three_preview_mjs)));
    from->next = "Serve the folder and open index.html, or load character.glb in your own scene "
                 "and pass it to dress() of toonbake.mjs.";
    return export_add(from, "index.html", look_text(three_index_html));
}
