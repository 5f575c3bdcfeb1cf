/* The blend shapes that the face is judged with. A character has dozens, and most are small, so
 * those that move the skin most stand for the rest: a few about the eyes, and a few about the
 * mouth. Shapes of one name in several meshes are one expression. */
#include "base/session.h"
#include "outline/width/face_views.h"

#include <string.h>

#define PER_HALF (TB_MOST_EXPRESSIONS / 2)

/* A shape that moves the skin farther, as a share of the face's size, hides or swaps a part. */
#define FARTHEST_MOVE 0.25F

enum { LOWER_HALF, UPPER_HALF, HALF_COUNT };

typedef struct candidate {
    const char *name;
    float motion; /* the sum of its offsets' lengths */
} candidate;

typedef struct chooser {
    tb_face_views *face;
    bool *is_skin;                        /* by vertex of the hull */
    candidate best[HALF_COUNT][PER_HALF]; /* the strongest first */
} chooser;

/* What is left of a shape's offset after the weight that it was saved with, in the hull's space. */
static tb_vec3 offset_of(const tb_hull *hull, const tb_hull_member *member, const tb_shape *shape,
                         uint32_t i) {
    tb_affine transform = tb_posed_transform(&member->posed, shape->vertices[i]);
    return tb_scale(tb_transform_vector(&transform, shape->offsets[i]),
                    (1 - shape->weight) / hull->height);
}

static void offer(candidate best[PER_HALF], candidate fresh) {
    for (int i = 0; i < PER_HALF; i++) {
        if (best[i].name && strcmp(best[i].name, fresh.name) == 0) {
            return;
        }
    }
    for (int i = 0; i < PER_HALF; i++) {
        if (fresh.motion > best[i].motion) {
            candidate weaker = best[i];
            best[i] = fresh;
            fresh = weaker;
        }
    }
}

static void weigh_shape(chooser *self, const tb_hull_member *member, const tb_shape *shape) {
    const tb_hull *hull = self->face->hull;
    const tb_anatomy *anatomy = hull->anatomy;
    float nose_level = tb_head_point(&anatomy->head, anatomy->landmarks.points[TB_NOSE]).y;
    float motions[HALF_COUNT] = {0};
    for (uint32_t i = 0; i < shape->count; i++) {
        uint32_t vertex = shape->vertices[i];
        if (!self->is_skin[member->first_vertex + vertex]) {
            continue;
        }
        float length = tb_length(offset_of(hull, member, shape, i));
        if (!(length < FARTHEST_MOVE * self->face->size)) {
            return;
        }
        bool upper = tb_head_point(&anatomy->head, member->posed.positions[vertex]).y > nose_level;
        motions[upper ? UPPER_HALF : LOWER_HALF] += length;
    }
    int half = motions[UPPER_HALF] > motions[LOWER_HALF] ? UPPER_HALF : LOWER_HALF;
    offer(self->best[half], (candidate){shape->name, motions[half]});
}

/* `offsets` is scratch, by vertex of the hull. */
static tb_status add_expression(tb_face_views *face, const char *name, tb_vec3 *offsets,
                                tb_log *log) {
    tb_hull *hull = face->hull;
    tb_vec3 *positions = TB_NEW(&hull->arena, tb_vec3, face->vertex_count);
    if (!positions) {
        return tb_out_of_memory(log);
    }
    memset(offsets, 0, hull->mesh.vertex_count * sizeof *offsets);
    for (uint32_t m = 0; m < hull->scene->mesh_count; m++) {
        const tb_mesh *mesh = &hull->scene->meshes[m];
        const tb_hull_member *member = &hull->members[m];
        for (uint32_t s = 0; member->node && s < mesh->shape_count; s++) {
            const tb_shape *shape = &mesh->shapes[s];
            uint32_t count = strcmp(shape->name, name) == 0 ? shape->count : 0;
            for (uint32_t i = 0; i < count; i++) {
                offsets[member->first_vertex + shape->vertices[i]] =
                    offset_of(hull, member, shape, i);
            }
        }
    }
    for (uint32_t i = 0; i < face->vertex_count; i++) {
        positions[i] = tb_add(face->positions[0][i], offsets[face->vertices[i].vertex]);
    }
    face->positions[face->expression_count++] = positions;
    return TB_OK;
}

tb_status tb_face_views_add_expressions(tb_face_views *face, tb_log *log) {
    tb_hull *hull = face->hull;
    chooser self = {face, TB_NEW(&hull->arena, bool, hull->mesh.vertex_count)};
    tb_vec3 *offsets = TB_NEW_UNSET(&hull->arena, tb_vec3, hull->mesh.vertex_count);
    if (!self.is_skin || !offsets) {
        return tb_out_of_memory(log);
    }
    for (uint32_t corner = 0; corner < hull->mesh.corner_count; corner++) {
        self.is_skin[hull->mesh.corner_vertices[corner]] |=
            hull->features[corner / 3] == TB_FEATURE_FACE;
    }
    for (uint32_t m = 0; m < hull->scene->mesh_count; m++) {
        const tb_mesh *mesh = &hull->scene->meshes[m];
        for (uint32_t s = 0; hull->members[m].node && s < mesh->shape_count; s++) {
            weigh_shape(&self, &hull->members[m], &mesh->shapes[s]);
            TB_TRY(tb_carry_on(log));
        }
    }
    for (int i = 0; i < TB_MOST_EXPRESSIONS; i++) {
        const char *name = self.best[i / PER_HALF][i % PER_HALF].name;
        TB_TRY(name ? add_expression(face, name, offsets, log) : TB_OK);
    }
    return TB_OK;
}
