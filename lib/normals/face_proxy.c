/* The face takes its normals from an ellipsoid. In the head's frame, the normal of an upright
 * ellipsoid is along (a·x, b·(y − y0), c·(z − z0)), so each component is a straight line fitted to
 * the face's own normals. The field is defined everywhere: eyes, lashes and the mouth's inside take
 * it where they stand, and a shadow's edge is one plane through all of them. Skin near the face
 * takes less of it with the distance, which needs no shared vertices at the neck. */
#include "base/box.h"
#include "base/parallel.h"
#include "normals/body.h"

/* Limits on the fit, in radii of the head. A face is drawn flatter from brow to chin than it is
 * modelled, or a high light would shade all below the nose. */
#define LEAST_SLOPE 0.6F
#define MOST_SLOPE 1.2F
#define LEAST_UPRIGHT_SHARE 0.25F
#define MOST_UPRIGHT_SHARE 0.5F
#define LEAST_DEPTH 0.7F /* of the centre, behind the face's mean */

#define SAME_CELLS_PER_RADIUS 12 /* the face is thinned to one point in each such cell */
#define CELL_SPAN 64             /* cells a side, around the head's origin */
#define WHOLE_SHARE 0.1F         /* of the fade: so near, skin has all of the face's normal */

/* In radii: a blend shape that brings a vertex this far forward has brought it out of hiding. */
#define EMERGES_FROM 0.15F
#define EMERGED_AT 0.3F

/* The jaw's underside is this far below the mouth, in radii, and its normals fall this steeply. */
#define JAW_FROM 0.05F
#define JAW_AT 0.15F
#define UNDERSIDE_FROM 0.6F
#define UNDERSIDE_AT 0.9F
/* The share of its own normal that it keeps. More would edge the jaw with a broken shadow. */
#define UNDERSIDE_SHARE 0.35F

typedef struct ellipsoid {
    tb_vec3 centre; /* in the head's frame and radii */
    tb_vec3 slopes;
} ellipsoid;

/* Sums for a weighted line through pairs of a coordinate and a normal's component. */
typedef struct line_sums {
    double weight, at, normal, at_at, at_normal;
} line_sums;

static tb_vec3 in_head(const tb_head *head, tb_vec3 world) {
    return tb_scale(tb_head_point(head, world), 1 / head->radius);
}

static void add_pair(line_sums *sums, double at, double normal, double weight) {
    sums->weight += weight;
    sums->at += weight * at;
    sums->normal += weight * normal;
    sums->at_at += weight * at * at;
    sums->at_normal += weight * at * normal;
}

static float slope_of(const line_sums *sums) {
    return (float)((sums->weight * sums->at_normal - sums->at * sums->normal) /
                   (sums->weight * sums->at_at - sums->at * sums->at));
}

/* Where the line of this slope through the mean crosses zero. */
static float root_of(const line_sums *sums, float slope) {
    return (float)((sums->at - sums->normal / slope) / sums->weight);
}

/* Faces that look inward, in the mouth and behind the eyes, do not count. */
static ellipsoid fit(const tb_body *body, const tb_head *head) {
    line_sums sums[3] = {0};
    for (uint32_t t = 0; t < body->whole.face_count; t++) {
        if (body->triangle_parts[t] != TB_NORMALS_FACE) {
            continue;
        }
        tb_vec3 a = in_head(head, tb_body_corner(body, t, 0));
        tb_vec3 b = in_head(head, tb_body_corner(body, t, 1));
        tb_vec3 c = in_head(head, tb_body_corner(body, t, 2));
        tb_vec3 middle = tb_scale(tb_add(a, tb_add(b, c)), 1.0F / 3);
        tb_vec3 across = tb_cross(tb_sub(b, a), tb_sub(c, a));
        tb_vec3 normal = tb_normalize(across);
        float weight = tb_max(tb_dot(across, tb_normalize(middle)), 0);
        add_pair(&sums[0], middle.x, normal.x, weight);
        add_pair(&sums[1], middle.y, normal.y, weight);
        add_pair(&sums[2], middle.z, normal.z, weight);
    }
    if (!(sums[0].weight > 0 && sums[0].weight < INFINITY)) {
        return (ellipsoid){.slopes = {1, MOST_UPRIGHT_SHARE, 1}};
    }
    tb_vec3 slopes = {tb_clamp(slope_of(&sums[0]), LEAST_SLOPE, MOST_SLOPE), slope_of(&sums[1]),
                      tb_clamp(slope_of(&sums[2]), LEAST_SLOPE, MOST_SLOPE)};
    slopes.y = tb_clamp(slopes.y, LEAST_UPRIGHT_SHARE * slopes.x, MOST_UPRIGHT_SHARE * slopes.x);
    float deepest = (float)(sums[2].at / sums[2].weight) - LEAST_DEPTH;
    /* The face looks straight ahead somewhere between the eyes and the mouth. */
    const float lowest = -0.5F;
    tb_vec3 centre = {0, tb_clamp(root_of(&sums[1], slopes.y), lowest, 0),
                      tb_clamp(root_of(&sums[2], slopes.z), -1, tb_min(deepest, 0))};
    return (ellipsoid){centre, slopes};
}

typedef struct shader {
    const tb_body *body;
    const tb_head *head;
    ellipsoid proxy;
    float strength;
    float fade;      /* in radii */
    float mouth;     /* its height, in the head's frame and radii */
    tb_vec3 *points; /* of the face, in the head's frame */
    uint32_t point_count;
    tb_box bounds;     /* around them */
    tb_vec3 *advances; /* by place: the move of the blend shape that takes it furthest forward */
} shader;

static void note_advances(const shader *self, const tb_body_member *member, const tb_shape *shape,
                          const uint32_t *places) {
    for (uint32_t i = 0; i < shape->count; i++) {
        uint32_t place = places[shape->vertices[i]];
        if (place == TB_NO_PLACE || self->body->parts[place] != TB_NORMALS_FACE) {
            continue;
        }
        tb_affine pose = tb_posed_transform(&member->posed, shape->vertices[i]);
        tb_vec3 world = tb_transform_vector(&pose, tb_scale(shape->offsets[i], 1 - shape->weight));
        tb_vec3 move = in_head(self->head, tb_add(self->head->frame.origin, world));
        self->advances[place] = move.z > self->advances[place].z ? move : self->advances[place];
    }
}

/* Blushes, tears and spare eyes wait inside the head. They take the normal of where they show. */
static bool find_advances(shader *self, tb_arena *arena) {
    const tb_body *body = self->body;
    self->advances = TB_NEW(arena, tb_vec3, body->whole.vertex_count);
    for (uint32_t i = 0; self->advances && i < body->scene->mesh_count; i++) {
        const tb_mesh *mesh = &body->scene->meshes[i];
        const tb_body_member *member = &body->members[i];
        if (!member->node || mesh->shape_count == 0) {
            continue;
        }
        uint32_t *places = TB_NEW_UNSET(arena, uint32_t, mesh->vertex_count);
        if (!places) {
            return false;
        }
        for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
            places[vertex] = TB_NO_PLACE;
        }
        for (uint32_t c = 0; c < mesh->corner_count; c++) {
            places[mesh->corner_vertices[c]] = body->whole.corner_vertices[member->corners[c]];
        }
        for (uint32_t shape = 0; shape < mesh->shape_count; shape++) {
            note_advances(self, member, &mesh->shapes[shape], places);
        }
    }
    return self->advances != NULL;
}

static int cell_along(float at) {
    const float middle = 0.5F * CELL_SPAN;
    return (int)tb_clamp(at * SAME_CELLS_PER_RADIUS + middle, 0, CELL_SPAN - 1);
}

/* However fine the mesh is, the points are a few thousand at most. */
static bool thin_face(shader *self, tb_arena *arena) {
    const tb_body *body = self->body;
    bool *taken = TB_NEW(arena, bool, (size_t)CELL_SPAN *CELL_SPAN *CELL_SPAN);
    self->points = TB_NEW_UNSET(arena, tb_vec3, body->whole.vertex_count);
    if (!taken || !self->points) {
        return false;
    }
    for (uint32_t place = 0; place < body->whole.vertex_count; place++) {
        if (body->parts[place] != TB_NORMALS_FACE) {
            continue;
        }
        tb_vec3 at = in_head(self->head, body->whole.positions[place]);
        int cell = (cell_along(at.z) * CELL_SPAN + cell_along(at.y)) * CELL_SPAN + cell_along(at.x);
        if (!taken[cell]) {
            taken[cell] = true;
            self->points[self->point_count++] = at;
            tb_box_grow(&self->bounds, at);
        }
    }
    return true;
}

/* How much of the face's normal the skin has at this point. */
static float nearness(const shader *self, tb_vec3 at) {
    tb_vec3 to_box = tb_sub(at, tb_box_nearest(self->bounds, at));
    if (!(tb_length(to_box) < self->fade)) {
        return 0;
    }
    float least = INFINITY;
#pragma omp simd reduction(min : least)
    for (uint32_t i = 0; i < self->point_count; i++) {
        tb_vec3 offset = tb_sub(at, self->points[i]);
        least = tb_min(tb_dot(offset, offset), least);
    }
    return 1 - tb_smoothstep(WHOLE_SHARE * self->fade, self->fade, sqrtf(least));
}

/* An outline along the normals draws the chin only if the jaw's underside is still pushed down. */
static float share_kept_for_ink(const shader *self, uint32_t side, tb_vec3 at) {
    const tb_body *body = self->body;
    if (!(body->traits[body->side_places[side]] & TB_PLACE_INKED)) {
        return 0;
    }
    float fall = -tb_dot(body->smooth[side], self->head->frame.y);
    return UNDERSIDE_SHARE * tb_smoothstep(JAW_FROM, JAW_AT, self->mouth - at.y) *
           tb_smoothstep(UNDERSIDE_FROM, UNDERSIDE_AT, fall);
}

static tb_status shade_range(void *context, tb_range sides, tb_log *log) {
    (void)log;
    const shader *self = context;
    for (uint32_t side = sides.first; side < sides.end; side++) {
        tb_normals_part part = tb_side_part(self->body, side);
        if (part != TB_NORMALS_FACE && part != TB_NORMALS_NECK) {
            continue;
        }
        tb_vec3 at = in_head(self->head, tb_side_position(self->body, side));
        float share = part == TB_NORMALS_FACE ? 1 : nearness(self, at);
        if (share > 0) {
            share *= 1 - share_kept_for_ink(self, side, at);
            tb_vec3 advance = self->advances[self->body->side_places[side]];
            at = tb_add_scaled(at, advance, tb_smoothstep(EMERGES_FROM, EMERGED_AT, advance.z));
            tb_vec3 normal = tb_mul(tb_sub(at, self->proxy.centre), self->proxy.slopes);
            tb_body_turn(self->body, side, tb_transform_vector(&self->head->frame, normal),
                         share * self->strength);
        }
    }
    return TB_OK;
}

tb_status tb_shade_face(const tb_body *body, const tb_anatomy *anatomy,
                        const tb_normals_options *options, tb_arena *arena, tb_log *log) {
    const tb_head *head = &anatomy->head;
    shader self = {body,
                   head,
                   fit(body, head),
                   options->face,
                   2 * options->neck,
                   in_head(head, anatomy->landmarks.points[TB_MOUTH]).y};
    if (!thin_face(&self, arena) || !find_advances(&self, arena)) {
        return tb_out_of_memory(log);
    }
    return tb_parallel_tasks(body->side_count, TB_ITEMS_PER_RANGE / 4, shade_range, &self, log);
}
