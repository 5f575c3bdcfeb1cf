#include "mesh/triangle_tree.h"

#include "base/parallel.h"

#define LEAF_SIZE 4
#define SPATIAL_LEVELS 32 /* deeper nodes split by count, which bounds the depth */
#define STACK_SIZE (SPATIAL_LEVELS + 34)
#define EDGE_SLACK 1e-5F /* of a triangle, so that no ray slips between two */

typedef struct builder {
    tb_triangle_tree *tree;
    tb_vec3 *centres;
    uint32_t node_count;
} builder;

static uint32_t partition(const builder *self, uint32_t *order, uint32_t count) {
    tb_vec3 low = self->centres[order[0]];
    tb_vec3 high = low;
    for (uint32_t i = 1; i < count; i++) {
        low = tb_min3(low, self->centres[order[i]]);
        high = tb_max3(high, self->centres[order[i]]);
    }
    tb_vec3 size = tb_sub(high, low);
    bool by_x = size.x >= tb_max(size.y, size.z);
    bool by_y = !by_x && size.y >= size.z;
    tb_vec3 axis = {by_x ? 1 : 0, by_y ? 1 : 0, by_x || by_y ? 0 : 1};
    float middle = tb_dot(tb_mix3(low, high, 0.5F), axis);
    uint32_t below = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t triangle = order[i];
        order[i] = order[below];
        order[below] = triangle;
        below += tb_dot(self->centres[triangle], axis) < middle;
    }
    return below;
}

static void build(builder *self, tb_tree_node *node, uint32_t first, uint32_t count, int level) {
    const tb_triangle_tree *tree = self->tree;
    if (count <= LEAF_SIZE || (count > TB_ITEMS_PER_RANGE && tb_cancelled())) {
        *node = (tb_tree_node){.first = first, .count = count};
        return;
    }
    uint32_t below = level < SPATIAL_LEVELS ? partition(self, tree->order + first, count) : 0;
    below = below > 0 && below < count ? below : count / 2;
    node->first = self->node_count;
    self->node_count += 2;
    tb_tree_node *pair = tree->nodes + node->first;
    build(self, pair, first, below, level + 1);
    build(self, pair + 1, first + below, count - below, level + 1);
}

static void refit(const tb_triangle_tree *tree, tb_tree_node *node) {
    if (node->count == 0) {
        tb_tree_node *pair = tree->nodes + node->first;
        refit(tree, pair);
        refit(tree, pair + 1);
        node->low = tb_min3(pair[0].low, pair[1].low);
        node->high = tb_max3(pair[0].high, pair[1].high);
        return;
    }
    node->low = node->high = tree->corners[3 * (size_t)tree->order[node->first]];
    for (uint32_t i = 1; i < 3 * node->count; i++) {
        tb_vec3 corner = tree->corners[3 * (size_t)tree->order[node->first + i / 3] + i % 3];
        node->low = tb_min3(node->low, corner);
        node->high = tb_max3(node->high, corner);
    }
}

void tb_tree_refit(const tb_triangle_tree *tree) {
    refit(tree, tree->nodes);
}

tb_status tb_tree_build(const tb_vec3 *corners, uint32_t count, tb_arena *arena,
                        tb_triangle_tree *tree, tb_log *log) {
    *tree = (tb_triangle_tree){corners, TB_NEW(arena, uint32_t, count),
                               TB_NEW(arena, tb_tree_node, 2 * (size_t)count)};
    builder self = {tree, TB_NEW(arena, tb_vec3, count), 1};
    if (!tree->order || !tree->nodes || !self.centres) {
        return tb_out_of_memory(log);
    }
    for (uint32_t i = 0; i < count; i++) {
        tree->order[i] = i;
        self.centres[i] = tb_tree_point(tree, i, (tb_vec3){1, 1, 1});
    }
    build(&self, tree->nodes, 0, count, 0);
    TB_TRY(tb_carry_on(log));
    tb_tree_refit(tree);
    return TB_OK;
}

/* Möller and Trumbore, "Fast, minimum storage ray/triangle intersection", 1997. */
static tb_tree_hit intersect(const tb_triangle_tree *tree, tb_vec3 origin, tb_vec3 direction,
                             uint32_t triangle) {
    const tb_vec3 *corners = tree->corners + 3 * (size_t)triangle;
    tb_vec3 first = tb_sub(corners[1], corners[0]);
    tb_vec3 second = tb_sub(corners[2], corners[0]);
    tb_vec3 offset = tb_sub(origin, corners[0]);
    tb_vec3 across = tb_cross(direction, second);
    tb_vec3 along = tb_cross(offset, first);
    float scale = 1 / tb_dot(first, across);
    float v = tb_dot(offset, across) * scale;
    float w = tb_dot(direction, along) * scale;
    float distance = tb_dot(second, along) * scale;
    bool inside = v >= -EDGE_SLACK && w >= -EDGE_SLACK && v + w <= 1 + EDGE_SLACK && distance >= 0;
    return (tb_tree_hit){triangle, {1 - v - w, v, w}, inside ? distance : INFINITY};
}

/* Within the triangle it is the foot of the perpendicular, and otherwise it is on an edge. */
tb_tree_hit tb_tree_project(const tb_triangle_tree *tree, tb_vec3 point, uint32_t triangle) {
    const tb_vec3 *corners = tree->corners + 3 * (size_t)triangle;
    tb_vec3 normal = tb_tree_normal(tree, triangle);
    tb_vec3 spokes[3] = {tb_sub(corners[0], point), tb_sub(corners[1], point),
                         tb_sub(corners[2], point)};
    float areas[3];
    for (int k = 0; k < 3; k++) {
        areas[k] = tb_dot(normal, tb_cross(spokes[(k + 1) % 3], spokes[(k + 2) % 3]));
    }
    float sum = areas[0] + areas[1] + areas[2];
    if (sum > 0 && tb_min(areas[0], tb_min(areas[1], areas[2])) >= 0) {
        return (tb_tree_hit){triangle,
                             {areas[0] / sum, areas[1] / sum, areas[2] / sum},
                             fabsf(tb_dot(spokes[0], normal)) / tb_length(normal)};
    }
    tb_tree_hit best = {triangle, {1, 0, 0}, INFINITY};
    for (int k = 0; k < 3; k++) {
        tb_vec3 edge = tb_sub(spokes[(k + 1) % 3], spokes[k]);
        float share = tb_saturate(-tb_dot(spokes[k], edge) / tb_dot(edge, edge));
        float distance = tb_length(tb_add_scaled(spokes[k], edge, share));
        if (distance < best.distance) {
            float weights[3] = {0};
            weights[k] = 1 - share;
            weights[(k + 1) % 3] = share;
            best = (tb_tree_hit){triangle, {weights[0], weights[1], weights[2]}, distance};
        }
    }
    return best;
}

/* A ray, or else a search about `origin`. */
typedef struct query {
    bool is_ray;
    tb_vec3 origin;
    tb_vec3 direction;
    tb_vec3 inverse;
    float enough;
} query;

/* No triangle of the node is nearer than this. */
static inline float bound(const query *asked, const tb_tree_node *node) {
    tb_vec3 low = tb_sub(node->low, asked->origin);
    tb_vec3 high = tb_sub(node->high, asked->origin);
    if (!asked->is_ray) {
        return tb_length(tb_max3(tb_max3(low, tb_scale(high, -1)), (tb_vec3){0}));
    }
    const tb_vec3 slack = {1e-7F, 1e-7F, 1e-7F};
    low = tb_mul(tb_sub(low, slack), asked->inverse);
    high = tb_mul(tb_add(high, slack), asked->inverse);
    tb_vec3 in = tb_min3(low, high);
    tb_vec3 out = tb_max3(low, high);
    float entry = tb_max(tb_max(in.x, in.y), tb_max(in.z, 0));
    return entry <= tb_min(tb_min(out.x, out.y), out.z) ? entry : INFINITY;
}

static inline tb_tree_hit search(const tb_triangle_tree *tree, const query *asked,
                                 tb_tree_hit best) {
    struct {
        const tb_tree_node *node;
        float bound;
    } stack[STACK_SIZE];
    stack[0].node = tree->nodes;
    stack[0].bound = 0;
    for (int size = 1; size > 0 && best.distance > asked->enough;) {
        const tb_tree_node *node = stack[--size].node;
        if (stack[size].bound >= best.distance) {
            continue;
        }
        for (uint32_t i = 0; i < node->count; i++) {
            uint32_t triangle = tree->order[node->first + i];
            tb_tree_hit hit = asked->is_ray
                                  ? intersect(tree, asked->origin, asked->direction, triangle)
                                  : tb_tree_project(tree, asked->origin, triangle);
            best = hit.distance < best.distance ? hit : best;
        }
        if (node->count == 0) {
            const tb_tree_node *pair = tree->nodes + node->first;
            float bounds[2] = {bound(asked, pair), bound(asked, pair + 1)};
            for (int i = 0, side = bounds[1] > bounds[0]; i < 2; i++, side = !side) {
                stack[size].node = pair + side;
                stack[size++].bound = bounds[side];
            }
        }
    }
    return best;
}

tb_tree_hit tb_tree_cast_within(const tb_triangle_tree *tree, tb_vec3 origin, tb_vec3 direction,
                                float reach) {
    query ray = {true, origin, direction, {1 / direction.x, 1 / direction.y, 1 / direction.z}};
    tb_tree_hit hit = search(tree, &ray, (tb_tree_hit){.distance = reach});
    hit.distance = hit.distance < reach ? hit.distance : INFINITY;
    return hit;
}

tb_tree_hit tb_tree_cast(const tb_triangle_tree *tree, tb_vec3 origin, tb_vec3 direction) {
    return tb_tree_cast_within(tree, origin, direction, INFINITY);
}

tb_tree_hit tb_tree_nearest(const tb_triangle_tree *tree, tb_vec3 point, uint32_t guess,
                            float enough) {
    query near = {.origin = point, .enough = enough};
    return search(tree, &near, tb_tree_project(tree, point, guess));
}
