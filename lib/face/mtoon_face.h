/* Turns a face shadow map into the textures with which stock MToon draws it, as
 * conventions/mtoon_shading.h describes. */
#ifndef TOONBAKE_FACE_MTOON_FACE_H
#define TOONBAKE_FACE_MTOON_FACE_H

#include "conventions/face_target.h"
#include "conventions/mtoon_shading.h"

/* The places on textures have v down the image. */
typedef struct tb_mtoon_vertex {
    tb_vec3 position;
    tb_vec3 normal;
    tb_vec2 uv; /* on the textures that are made */
    tb_vec2 map_uv;
    tb_vec2 mask_uv;
    tb_vec2 bump_uv;
} tb_mtoon_vertex;

typedef struct tb_mtoon_source {
    const tb_mtoon_vertex *vertices;
    uint32_t vertex_count;
    const uint32_t *indices; /* counter-clockwise from the front */
    uint32_t triangle_count;
    tb_vec3 forward; /* of the head */
    tb_vec3 right;   /* in a front view */
    const tb_image *map;
    tb_face_convention convention;
    bool sides_swapped;
    const tb_image *mask; /* optional: where its R is 0, the face is shaded by its normals */
    const tb_image *bump; /* optional: the normal map that the face had */
    float bump_strength;
    tb_mtoon_viewer viewer;
    bool old; /* MToon 0.x */
} tb_mtoon_source;

typedef struct tb_mtoon_face {
    tb_image normals;
    tb_image edge_texture;
    tb_mtoon_edges edges;
    /* By viewer, but for TB_ANY_VIEWER: the share of the face that its formulas light as the map
     * does, averaged over all level lights. */
    float agreement[TB_UNIVRM + 1];
    /* By triangle: it faces backward on texels that the front needs, so it cannot have these
     * textures. The caller supplies the array, zeroed. */
    bool *displaced;
} tb_mtoon_face;

/* Halves that are mirrored onto the same texels work, since their tangents are mirrored too. A
 * front whose UVs overlap in any other way fails with TB_BAD_INPUT. Start `face` zeroed but for
 * `displaced`, and free its images whatever the result. */
tb_status tb_mtoon_face_bake(const tb_mtoon_source *source, tb_mtoon_face *face, tb_log *log);

#endif
