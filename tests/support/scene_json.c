/* Prints the scene that toonbake reads from a model, as JSON, for tests to judge. */
#include "model_program.h"

#include <jansson.h>
#include <stdio.h>
#include <string.h>

static json_t *floats(const void *values, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; values && i < count; i++) {
        float value = 0;
        memcpy(&value, (const uint8_t *)values + i * sizeof value, sizeof value);
        json_array_append_new(list, isfinite(value) ? json_real(value) : json_null());
    }
    return list;
}

static json_t *integers(const void *values, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; values && i < count; i++) {
        json_array_append_new(list, json_integer(((const int *)values)[i]));
    }
    return list;
}

static json_t *text(const char *value) {
    json_t *string = value ? json_string(value) : NULL;
    return string ? string : json_null();
}

static json_t *attribute_json(const tb_mesh *mesh, const tb_attribute *attribute) {
    if (!attribute->values) {
        return json_null();
    }
    json_t *corners = json_array();
    for (uint32_t corner = 0; corner < mesh->corner_count; corner++) {
        json_array_append_new(corners,
                              floats(tb_attribute_at(attribute, corner), attribute->width));
    }
    return json_pack("{so ss}", "corners", corners, "tag", attribute->tag.text);
}

static json_t *influence_json(const tb_influence *influence) {
    const uint16_t *joints = influence->joints;
    return json_pack("{s[iiii] so}", "joints", joints[0], joints[1], joints[2], joints[3],
                     "weights", floats(influence->weights, TB_INFLUENCES));
}

static json_t *shape_json(const tb_shape *shape) {
    return json_pack("{so sf so so so}", "name", text(shape->name), "weight", shape->weight,
                     "vertices", integers(shape->vertices, shape->count), "offsets",
                     floats(shape->offsets, 3 * shape->count), "normal_offsets",
                     floats(shape->normal_offsets, 3 * shape->count));
}

static json_t *run_json(const tb_mesh_run *run) {
    return json_pack("{si si si si}", "faces", run->face_count, "material_slot", run->material_slot,
                     "absent", run->absent, "untagged", run->untagged);
}

#define ADD_LIST(object, key, count, item)                                                         \
    do {                                                                                           \
        json_t *list = json_array();                                                               \
        for (uint32_t i = 0; i < (count); i++) {                                                   \
            json_array_append_new(list, item);                                                     \
        }                                                                                          \
        json_object_set_new(object, key, list);                                                    \
    } while (0)

static json_t *mesh_json(const tb_mesh *mesh) {
    json_t *json = json_pack("{so so so so}", "name", text(mesh->name), "positions",
                             floats(mesh->positions, 3 * mesh->vertex_count), "corner_vertices",
                             integers(mesh->corner_vertices, mesh->corner_count), "face_starts",
                             integers(mesh->face_starts, mesh->face_count + 1));
    ADD_LIST(json, "attributes", TB_SLOT_COUNT, attribute_json(mesh, &mesh->attributes[i]));
    ADD_LIST(json, "runs", mesh->run_count, run_json(&mesh->runs[i]));
    ADD_LIST(json, "shapes", mesh->shape_count, shape_json(&mesh->shapes[i]));
    ADD_LIST(json, "influences", mesh->influences ? mesh->vertex_count : 0,
             influence_json(&mesh->influences[i]));
    return json;
}

static json_t *texture_json(const tb_texture *texture) {
    return json_pack("{si si s[ii] sb so}", "picture", texture->picture, "uv_set", texture->uv_set,
                     "wrap", texture->wrap_u, texture->wrap_v, "nearest", texture->nearest,
                     "transform", floats(texture->transform, 6));
}

static json_t *material_json(const tb_material *m) {
    json_t *json = json_pack(
        "{so so so si sf si sb sb sb so sf sf sb so sf si sf so}", "name", text(m->name),
        "base_color", floats(&m->base_color, 4), "emission", floats(&m->emission, 3), "alpha_mode",
        m->alpha_mode, "alpha_cutoff", m->alpha_cutoff, "draw_order", m->draw_order, "double_sided",
        m->double_sided, "unlit", m->unlit, "toon", m->toon, "shade_color",
        floats(&m->shade_color, 3), "shade_shift", m->shade_shift, "toony", m->toony,
        "matcap_multiplies", m->matcap_multiplies, "rim_color", floats(&m->rim_color, 3),
        "rim_power", m->rim_power, "outline_mode", m->outline_mode, "outline_width",
        m->outline_width, "outline_color", floats(&m->outline_color, 3));
    ADD_LIST(json, "textures", TB_TEXTURE_ROLE_COUNT, texture_json(&m->textures[i]));
    return json;
}

static json_t *node_json(const tb_node *node) {
    return json_pack("{so si so si si so sb}", "name", text(node->name), "parent", node->parent,
                     "world", floats(&node->world, 12), "mesh", node->mesh, "skin", node->skin,
                     "materials", integers(node->materials, node->material_count), "hidden",
                     node->hidden);
}

static json_t *skin_json(const tb_skin *skin) {
    return json_pack("{so so}", "joints", integers(skin->joints, skin->joint_count),
                     "inverse_binds", floats(skin->inverse_binds, 12 * skin->joint_count));
}

static json_t *picture_json(const tb_picture *picture) {
    return json_pack("{so so si}", "name", text(picture->name), "path", text(picture->path), "size",
                     (int)picture->bytes.size);
}

static tb_status print_scene(tb_model *model, int count, char **words, tb_log *log) {
    (void)count;
    (void)words;
    const tb_scene *scene = &model->scene;
    json_t *json = json_pack("{si sb}", "head", scene->head, "v_up", scene->v_up);
    ADD_LIST(json, "meshes", scene->mesh_count, mesh_json(&scene->meshes[i]));
    ADD_LIST(json, "nodes", scene->node_count, node_json(&scene->nodes[i]));
    ADD_LIST(json, "skins", scene->skin_count, skin_json(&scene->skins[i]));
    ADD_LIST(json, "materials", scene->material_count, material_json(&scene->materials[i]));
    ADD_LIST(json, "pictures", scene->picture_count, picture_json(&scene->pictures[i]));
    bool printed = json_dumpf(json, stdout, JSON_REAL_PRECISION(9)) == 0;
    json_decref(json);
    return printed ? TB_OK : tb_fail(log, TB_IO_ERROR, "cannot print the scene");
}

/* scene_json MODEL */
int main(int count, char **words) {
    return run_on_model(count, words, 2, print_scene);
}
