/* A fan walks the tree once. Each node is visited with the bundles that met its parent's box, so
 * the work on a box or a triangle that depends only on the origin is done once for all rays. A ray
 * meets a triangle if it is on the inner side of the three planes through the origin and an edge.
 * Two triangles compute the plane of a shared edge alike, so no ray slips between them. */
#include "lightmap/ray_fan.h"

#include "base/kernel.h"

#include <stdlib.h>

#define STACK_SIZE 96   /* more than the tree is deep */
#define BOX_SLACK 1e-7F /* keeps rounding from missing a box's edge */
#define ENDED (-1.0F)

static int by_x(const void *first, const void *second) {
    float gap = ((const tb_vec2 *)first)->x - ((const tb_vec2 *)second)->x;
    return (gap > 0) - (gap < 0);
}

static int by_y(const void *first, const void *second) {
    float gap = ((const tb_vec2 *)first)->y - ((const tb_vec2 *)second)->y;
    return (gap > 0) - (gap < 0);
}

/* A sunflower's spiral covers a disc evenly. Halving it across and down in turn makes bundles. */
void tb_fan_pattern_make(int count, tb_fan_pattern *pattern) {
    const double golden_angle = 2.399963229728653;
    tb_vec2 disc[TB_FAN_RAYS];
    for (int i = 0; i < count; i++) {
        double radius = sqrt((i + 0.5) / count);
        disc[i] = (tb_vec2){(float)(radius * cos(i * golden_angle)),
                            (float)(radius * sin(i * golden_angle))};
    }
    bool across = true;
    for (int size = count; size > TB_FAN_BUNDLE; size /= 2, across = !across) {
        for (int first = 0; first < count; first += size) {
            qsort(disc + first, (size_t)size, sizeof *disc, across ? by_x : by_y);
        }
    }
    pattern->count = count;
    for (int i = 0; i < count; i++) {
        pattern->x[i] = disc[i].x;
        pattern->y[i] = disc[i].y;
        pattern->z[i] = sqrtf(1 - disc[i].x * disc[i].x - disc[i].y * disc[i].y);
    }
}

typedef struct inverses {
    float x[TB_FAN_RAYS], y[TB_FAN_RAYS], z[TB_FAN_RAYS];
} inverses;

TB_INLINE void aim(const tb_fan_pattern *restrict pattern, tb_fan *restrict fan,
                   inverses *restrict inverse) {
    const tb_affine frame = fan->frame;
    const float reach = fan->reach;
    const float not_zero = 1e-20F;
#pragma omp simd
    for (int i = 0; i < pattern->count; i++) {
        float x = pattern->x[i];
        float y = pattern->y[i];
        float z = pattern->z[i];
        fan->x[i] = frame.x.x * x + frame.y.x * y + frame.z.x * z;
        fan->y[i] = frame.x.y * x + frame.y.y * y + frame.z.y * z;
        fan->z[i] = frame.x.z * x + frame.y.z * y + frame.z.z * z;
        fan->lengths[i] = reach;
        inverse->x[i] = 1 / (fan->x[i] + not_zero);
        inverse->y[i] = 1 / (fan->y[i] + not_zero);
        inverse->z[i] = 1 / (fan->z[i] + not_zero);
    }
}

/* Those of the `bundles` that have a ray in the box, whose corners are given from the origin. */
TB_INLINE uint32_t meet_box(const tb_fan *restrict fan, const inverses *restrict inverse,
                            tb_vec3 low, tb_vec3 high, uint32_t bundles) {
    uint32_t met[TB_FAN_BUNDLE] = {0};
    for (; bundles; bundles &= bundles - 1) {
        size_t first = (size_t)__builtin_ctz(bundles) * TB_FAN_BUNDLE;
        uint32_t bit = bundles & (0U - bundles);
#pragma omp simd
        for (size_t k = 0; k < TB_FAN_BUNDLE; k++) {
            float x = inverse->x[first + k];
            float y = inverse->y[first + k];
            float z = inverse->z[first + k];
            float in = tb_max(tb_max(tb_min(low.x * x, high.x * x), tb_min(low.y * y, high.y * y)),
                              tb_min(low.z * z, high.z * z));
            float out = tb_min(tb_min(tb_max(low.x * x, high.x * x), tb_max(low.y * y, high.y * y)),
                               tb_min(tb_max(low.z * z, high.z * z), fan->lengths[first + k]));
            met[k] |= bit & (0U - ((in <= out) & (out > 0)));
        }
    }
    uint32_t any = 0;
#pragma omp simd reduction(| : any)
    for (size_t k = 0; k < TB_FAN_BUNDLE; k++) {
        any |= met[k];
    }
    return any;
}

/* A direction's products with the planes are its weights on the corners. `volume` over their sum is
 * the distance to the triangle. */
typedef struct wedge {
    tb_vec3 planes[3];
    float volume;
} wedge;

TB_INLINE wedge wedge_of(const tb_vec3 *corners, tb_vec3 origin) {
    tb_vec3 a = tb_sub(corners[0], origin);
    tb_vec3 b = tb_sub(corners[1], origin);
    tb_vec3 c = tb_sub(corners[2], origin);
    float volume = tb_dot(a, tb_cross(tb_sub(b, a), tb_sub(c, a)));
    float side = copysignf(1, volume);
    return (wedge){{tb_scale(tb_cross(b, c), side), tb_scale(tb_cross(c, a), side),
                    tb_scale(tb_cross(a, b), side)},
                   fabsf(volume)};
}

TB_INLINE float product(tb_vec3 plane, const tb_fan *fan, size_t ray) {
    return plane.x * fan->x[ray] + plane.y * fan->y[ray] + plane.z * fan->z[ray];
}

/* The lengths of a bundle's rays if the triangle is solid. `lengths` may be the fan's own. */
TB_INLINE void meet_wedge(const tb_fan *fan, const wedge *shape, size_t first, bool nearest,
                          float *lengths) {
#pragma omp simd
    for (size_t k = 0; k < TB_FAN_BUNDLE; k++) {
        float u = product(shape->planes[0], fan, first + k);
        float v = product(shape->planes[1], fan, first + k);
        float w = product(shape->planes[2], fan, first + k);
        float length = fan->lengths[first + k];
        bool hits = (tb_min(u, tb_min(v, w)) >= 0) & (shape->volume < length * (u + v + w));
        float ended = nearest ? shape->volume / (u + v + w) : ENDED;
        lengths[k] = hits ? ended : length;
    }
}

TB_INLINE void meet_card(const tb_obstacles *obstacles, uint32_t triangle, const wedge *shape,
                         size_t first, bool nearest, tb_fan *fan) {
    float lengths[TB_FAN_BUNDLE];
    meet_wedge(fan, shape, first, nearest, lengths);
    uint32_t hits = 0;
#pragma omp simd reduction(| : hits)
    for (uint32_t k = 0; k < TB_FAN_BUNDLE; k++) {
        hits |= (uint32_t)(lengths[k] < fan->lengths[first + k]) << k;
    }
    for (; hits; hits &= hits - 1) {
        size_t ray = first + (size_t)__builtin_ctz(hits);
        tb_vec3 weights = {product(shape->planes[0], fan, ray), product(shape->planes[1], fan, ray),
                           product(shape->planes[2], fan, ray)};
        weights = tb_scale(weights, 1 / (weights.x + weights.y + weights.z));
        if (obstacles->is_solid_at(obstacles->context, triangle, weights)) {
            fan->lengths[ray] = lengths[ray - first];
        }
    }
}

TB_INLINE void meet_leaf(const tb_obstacles *obstacles, const tb_tree_node *leaf, uint32_t bundles,
                         bool nearest, tb_fan *fan) {
    for (uint32_t i = 0; i < leaf->count; i++) {
        uint32_t triangle = obstacles->tree.order[leaf->first + i];
        const wedge shape =
            wedge_of(obstacles->tree.corners + 3 * (size_t)triangle, fan->frame.origin);
        bool has_holes = obstacles->has_holes[triangle];
        for (uint32_t left = bundles; left; left &= left - 1) {
            size_t first = (size_t)__builtin_ctz(left) * TB_FAN_BUNDLE;
            if (has_holes) {
                meet_card(obstacles, triangle, &shape, first, nearest, fan);
            } else {
                meet_wedge(fan, &shape, first, nearest, fan->lengths + first);
            }
        }
    }
}

/* Twice the way to the middle of a box, squared. */
TB_INLINE float remoteness(const tb_tree_node *node, tb_vec3 origin) {
    tb_vec3 way = tb_add_scaled(tb_add(node->low, node->high), origin, -2);
    return tb_dot(way, way);
}

TB_INLINE void walk(const tb_obstacles *obstacles, const inverses *inverse, uint32_t all,
                    bool nearest, tb_fan *fan) {
    const tb_vec3 origin = fan->frame.origin;
    const tb_vec3 slack = {BOX_SLACK, BOX_SLACK, BOX_SLACK};
    const tb_vec3 above = tb_add(origin, slack);
    const tb_vec3 below = tb_sub(origin, slack);
    const tb_tree_node *nodes = obstacles->tree.nodes;
    struct {
        uint32_t node;
        uint32_t bundles;
    } stack[STACK_SIZE];
    stack[0].node = 0;
    stack[0].bundles = all;
    for (int size = 1; size > 0;) {
        const tb_tree_node *node = nodes + stack[--size].node;
        uint32_t bundles = meet_box(fan, inverse, tb_sub(node->low, above),
                                    tb_sub(node->high, below), stack[size].bundles);
        if (bundles == 0) {
            continue;
        }
        if (node->count > 0) {
            meet_leaf(obstacles, node, bundles, nearest, fan);
            continue;
        }
        const tb_tree_node *pair = nodes + node->first;
        uint32_t farther = remoteness(pair + 1, origin) > remoteness(pair, origin);
        stack[size].node = node->first + farther;
        stack[size++].bundles = bundles;
        stack[size].node = node->first + 1 - farther;
        stack[size++].bundles = bundles;
    }
}

TB_KERNEL static void trace(const tb_obstacles *obstacles, const tb_fan_pattern *pattern,
                            tb_fan *fan) {
    inverses inverse;
    aim(pattern, fan, &inverse);
    uint32_t all = UINT32_MAX >> ((TB_FAN_RAYS - pattern->count) / TB_FAN_BUNDLE);
    if (!obstacles->tree.nodes) {
        return;
    }
    if (fan->nearest) {
        walk(obstacles, &inverse, all, true, fan);
    } else {
        walk(obstacles, &inverse, all, false, fan);
    }
}

void tb_fan_trace(const tb_obstacles *obstacles, const tb_fan_pattern *pattern, tb_fan *fan) {
    trace(obstacles, pattern, fan);
}
