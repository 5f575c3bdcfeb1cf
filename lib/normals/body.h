/* A character as one welded surface in the world, on which the new normals are worked out. */
#ifndef TOONBAKE_NORMALS_BODY_H
#define TOONBAKE_NORMALS_BODY_H

#include "mesh/surface.h"
#include "normals/normals.h"

#define TB_NO_PLACE UINT32_MAX

typedef enum tb_place_trait {
    TB_PLACE_INKED = 1, /* an outline is pushed along the vertex normal */
    TB_PLACE_DOUBLE_SIDED = 2
} tb_place_trait;

/* One of the scene's meshes, as the first node that draws it has it. */
typedef struct tb_body_member {
    const tb_node *node; /* NULL for a mesh that is not drawn */
    tb_posed_mesh posed;
    uint32_t *corners; /* by corner: one of the body's that stands for it */
    bool *inked;       /* by run: its outline is pushed along the vertex normal */
} tb_body_member;

/* A place is a welded position. It has one side, or two where sheets stand back to back. */
typedef struct tb_body {
    const tb_scene *scene;
    tb_body_member *members; /* by mesh */
    tb_mesh whole;           /* triangles, whose vertices are the places */
    uint8_t *triangle_parts; /* a tb_normals_part for each, selected or not */
    uint8_t *parts;          /* by place: the one that it is baked as */
    uint8_t *traits;         /* by place: the tb_place_trait of each material there */
    uint32_t side_count;     /* side n is place n's first, and second sides follow those */
    const uint32_t *corner_sides;
    uint32_t *side_places; /* TB_NO_PLACE for a number that is not in use */
    tb_vec3 *smooth;       /* by side: the surface's own unit normal */
    tb_vec3 *normals;      /* by side: the new one, or zero to leave the file's */
} tb_body;

/* `strengths` is by part: those with none take no places. `within` may be NULL. */
tb_status tb_body_join(const tb_scene *scene, const tb_anatomy *anatomy, const tb_selection *within,
                       const float *strengths, tb_arena *arena, tb_body *body, tb_log *log);

static inline tb_vec3 tb_body_corner(const tb_body *body, uint32_t triangle, int k) {
    return tb_corner_position(&body->whole, 3 * triangle + (uint32_t)k);
}

static inline tb_normals_part tb_side_part(const tb_body *body, uint32_t side) {
    uint32_t place = body->side_places[side];
    return place == TB_NO_PLACE ? TB_NORMALS_NONE : (tb_normals_part)body->parts[place];
}

static inline tb_vec3 tb_side_position(const tb_body *body, uint32_t side) {
    return body->whole.positions[body->side_places[side]];
}

static inline bool tb_has_direction(tb_vec3 vector) {
    return tb_dot(vector, vector) > 0;
}

/* Gives a side the normal that is `strength` of the way from its own to `wanted`. */
static inline void tb_body_turn(const tb_body *body, uint32_t side, tb_vec3 wanted,
                                float strength) {
    tb_vec3 mixed = tb_normalize(tb_mix3(body->smooth[side], tb_normalize(wanted), strength));
    body->normals[side] = tb_has_direction(mixed) ? mixed : body->smooth[side];
}

/* Each of these fills `normals` for its part. */
tb_status tb_shade_face(const tb_body *body, const tb_anatomy *anatomy,
                        const tb_normals_options *options, tb_arena *arena, tb_log *log);

/* `head` is NULL where none was found. */
tb_status tb_shade_hair(const tb_body *body, const tb_head *head, const tb_normals_options *options,
                        tb_arena *arena, tb_log *log);
tb_status tb_shade_cloth(const tb_body *body, float radius, float strength, tb_arena *arena,
                         tb_log *log);

/* Reverses those of `normals` that an outline or a double-sided material would use wrongly. */
tb_status tb_settle_sides(const tb_body *body, tb_arena *arena, tb_log *log);

#endif
