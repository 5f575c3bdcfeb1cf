/* Walking a scene, and the edits that bakers make to one. */
#ifndef TOONBAKE_MESH_SCENE_H
#define TOONBAKE_MESH_SCENE_H

#include "base/memory.h"
#include "image/image.h"
#include "toonbake/scene.h"

/* Start it zeroed, add any number of joints, and normalise. The strongest are kept. */
void tb_influence_add(tb_influence *influence, uint16_t joint, float weight);
void tb_influence_normalize(tb_influence *influence);

bool tb_all_finite(const float *values, size_t count);

/* The material that `node` gives to `run`, or -1. */
static inline int tb_run_material(const tb_node *node, const tb_mesh_run *run) {
    bool listed = run->material_slot >= 0 && (uint32_t)run->material_slot < node->material_count;
    return listed ? node->materials[run->material_slot] : -1;
}

static inline bool tb_run_has(const tb_mesh *mesh, const tb_mesh_run *run, int slot) {
    return mesh->attributes[slot].values != NULL && (run->absent & (1U << slot)) == 0;
}

/* `face` may be face_count, for the end of the last one. */
static inline uint32_t tb_face_start(const tb_mesh *mesh, uint32_t face) {
    return mesh->face_starts ? mesh->face_starts[face] : 3 * face;
}

/* A run's first corner, and the one after its last. */
static inline uint32_t tb_run_start(const tb_mesh *mesh, const tb_mesh_run *run) {
    return tb_face_start(mesh, run->first_face);
}

static inline uint32_t tb_run_end(const tb_mesh *mesh, const tb_mesh_run *run) {
    return tb_face_start(mesh, run->first_face + run->face_count);
}

static inline tb_vec3 tb_corner_position(const tb_mesh *mesh, uint32_t corner) {
    return mesh->positions[mesh->corner_vertices[corner]];
}

static inline uint32_t tb_attribute_index(const tb_attribute *attribute, uint32_t corner) {
    return attribute->indices ? attribute->indices[corner] : corner;
}

static inline float *tb_attribute_at(const tb_attribute *attribute, uint32_t corner) {
    return attribute->values + (size_t)tb_attribute_index(attribute, corner) * attribute->width;
}

static inline tb_vec3 tb_attribute_vec3(const tb_attribute *attribute, uint32_t corner) {
    const float *value = tb_attribute_at(attribute, corner);
    return (tb_vec3){value[0], value[1], value[2]};
}

/* A corner's place on a texture, with v down the image in every format. */
static inline tb_vec2 tb_corner_uv(const tb_scene *scene, const tb_mesh *mesh, int set,
                                   uint32_t corner) {
    const float *uv = tb_attribute_at(&mesh->attributes[TB_UV0 + set], corner);
    return (tb_vec2){uv[0], scene->v_up ? 1 - uv[1] : uv[1]};
}

/* Where a texture is tapped for a UV, before any wrapping. */
static inline tb_vec2 tb_texture_place(const tb_texture *how, tb_vec2 uv) {
    const float(*rows)[3] = how->transform;
    return (tb_vec2){rows[0][0] * uv.x + rows[0][1] * uv.y + rows[0][2],
                     rows[1][0] * uv.x + rows[1][1] * uv.y + rows[1][2]};
}

/* The texel that a coordinate falls in, along a side of `count` texels. */
static inline int tb_wrapped_texel(float coordinate, tb_wrap wrap, int count) {
    if (wrap == TB_MIRROR) {
        coordinate = 1 - fabsf(coordinate - 2 * floorf(coordinate / 2) - 1);
    } else if (wrap == TB_REPEAT) {
        coordinate -= floorf(coordinate);
    }
    return (int)tb_clamp(coordinate * (float)count, 0, (float)count - 1);
}

/* New values for one attribute of one mesh: what a baker returns and a format patches in. */
typedef struct tb_edit {
    uint32_t mesh;
    tb_slot slot;
    tb_attribute attribute; /* every corner and channel, with those that are kept, and the tag */
    const bool *runs;       /* the runs that change, or NULL for all; a format that stores each
                               run apart leaves the others alone */
    const bool *steady;     /* for normals, by vertex: blend shapes stop turning these; or NULL */
} tb_edit;

/* `edit` may be NULL. */
static inline bool tb_edit_covers(const tb_edit *edit, uint32_t run) {
    return edit && (!edit->runs || edit->runs[run]);
}

#endif
