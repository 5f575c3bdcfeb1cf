/* Cleaning a lattice's values: a blur along the surface, and the removal of specks. */
#include "lightmap/lattice.h"

#include "mesh/long_loops.h"

#include <stdlib.h>

#define SMOOTHING_ROUNDS 16
#define STRONGEST_LINK 4.0F /* a sliver's own weights would stall the rounds */

static float area_of(const tb_lattice *self, const tb_lattice_triangle *triangle) {
    tb_vec3 first = self->points[triangle->points[0]].position;
    return tb_length(tb_cross(tb_sub(self->points[triangle->points[1]].position, first),
                              tb_sub(self->points[triangle->points[2]].position, first))) /
           2;
}

/* A triangle's points, and how strongly the edge opposite each one ties the other two. */
typedef struct links {
    uint32_t points[3];
    float weights[3];
} links;

typedef struct smoothed_point {
    float value;
    float anchor; /* its first value times its area */
    float weight; /* its area and all its links */
    float pull;
} smoothed_point;

static links link_up(const tb_lattice *self, const tb_lattice_triangle *triangle, float radius,
                     smoothed_point *points) {
    const float least_area = 1e-14F;
    float area = tb_max(area_of(self, triangle), least_area);
    links made = {{triangle->points[0], triangle->points[1], triangle->points[2]}};
    for (int k = 0; k < 3; k++) {
        const tb_lattice_point *own = &self->points[made.points[k]];
        uint32_t next = made.points[(k + 1) % 3];
        uint32_t last = made.points[(k + 2) % 3];
        float half_cotangent = tb_dot(tb_sub(self->points[next].position, own->position),
                                      tb_sub(self->points[last].position, own->position)) /
                               (4 * area);
        made.weights[k] = radius * radius * tb_clamp(half_cotangent, 0, STRONGEST_LINK);
        points[next].weight += made.weights[k];
        points[last].weight += made.weights[k];
        points[made.points[k]].weight += area / 3;
        points[made.points[k]].anchor += area / 3 * own->value;
        points[made.points[k]].value = own->value;
    }
    return made;
}

static void relax(const tb_lattice *self, const links *all, smoothed_point *points) {
    const float stride = 0.8F; /* a whole step would let a checkerboard swing for ever */
    for (uint32_t i = 0; i < self->triangle_count && tb_loop_goes_on(i); i++) {
        smoothed_point *a = &points[all[i].points[0]];
        smoothed_point *b = &points[all[i].points[1]];
        smoothed_point *c = &points[all[i].points[2]];
        const float *weights = all[i].weights;
        a->pull += weights[2] * b->value + weights[1] * c->value;
        b->pull += weights[0] * c->value + weights[2] * a->value;
        c->pull += weights[1] * a->value + weights[0] * b->value;
    }
    for (uint32_t i = 0; i < self->point_count && tb_loop_goes_on(i); i++) {
        smoothed_point *point = &points[i];
        point->value = tb_mix(point->value, (point->anchor + point->pull) / point->weight, stride);
        point->pull = 0;
    }
}

/* Solves u − radius²·Δu = value by Jacobi's rounds, with the cotangent Laplacian. */
tb_status tb_lattice_smooth(tb_lattice *lattice, float radius, tb_log *log) {
    links *all = tb_alloc(lattice->triangle_count, sizeof *all);
    smoothed_point *points = tb_alloc_zeroed(lattice->point_count, sizeof *points);
    bool has_room = all && points;
    for (uint32_t i = 0; has_room && i < lattice->triangle_count && tb_loop_goes_on(i); i++) {
        all[i] = link_up(lattice, &lattice->triangles[i], radius, points);
    }
    for (int round = 0; has_room && round < SMOOTHING_ROUNDS && !tb_cancelled(); round++) {
        relax(lattice, all, points);
    }
    for (uint32_t i = 0; has_room && i < lattice->point_count && tb_loop_goes_on(i); i++) {
        lattice->points[i].value = points[i].value;
    }
    free(all);
    free(points);
    return tb_step_status(has_room, log);
}

/* Joined points on one side of the level. All but `leader` count only at the leader itself. */
typedef struct patch {
    uint32_t leader;
    float area;
    bool is_speck;
} patch;

static patch *patch_of(patch *patches, uint32_t point) {
    while (patches[point].leader != point) {
        patches[point].leader = patches[patches[point].leader].leader;
        point = patches[point].leader;
    }
    return &patches[point];
}

static void join_patches(const tb_lattice *self, float level, patch *patches) {
    for (uint32_t i = 0; i < self->triangle_count && tb_loop_goes_on(i); i++) {
        const uint32_t *points = self->triangles[i].points;
        float share = area_of(self, &self->triangles[i]) / 3;
        for (int k = 0; k < 3; k++) {
            uint32_t next = points[(k + 1) % 3];
            patch *own = patch_of(patches, points[k]);
            patch *other = patch_of(patches, next);
            own->area += share;
            bool same_side =
                (self->points[points[k]].value < level) == (self->points[next].value < level);
            if (same_side && own != other) {
                patch *larger = own->area > other->area ? own : other;
                larger->area = own->area + other->area;
                own->leader = other->leader = larger->leader;
            }
        }
    }
}

tb_status tb_lattice_remove_specks(tb_lattice *lattice, float level, float area, tb_log *log) {
    patch *patches = tb_alloc(lattice->point_count, sizeof *patches);
    if (!patches) {
        return tb_out_of_memory(log);
    }
    for (uint32_t i = 0; i < lattice->point_count; i++) {
        patches[i] = (patch){i};
    }
    join_patches(lattice, level, patches);
    for (uint32_t i = 0; i < lattice->triangle_count && tb_loop_goes_on(i); i++) {
        const uint32_t *points = lattice->triangles[i].points;
        for (int k = 0; k < 3; k++) {
            patch *one = patch_of(patches, points[k]);
            patch *other = patch_of(patches, points[(k + 1) % 3]);
            patch *smaller = one->area < other->area ? one : other;
            smaller->is_speck |= one != other && smaller->area < area;
        }
    }
    for (uint32_t i = 0; i < lattice->point_count && tb_loop_goes_on(i); i++) {
        float *value = &lattice->points[i].value;
        *value = patch_of(patches, i)->is_speck ? tb_saturate(2 * level - *value) : *value;
    }
    free(patches);
    return tb_carry_on(log);
}
