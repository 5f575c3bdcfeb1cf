#include "outline/face_weights.h"

#include "mesh/corner_angle.h"

/* A triangle thinner than this share of the diagonal is rounding noise, and so is its normal. */
#define THINNEST 1e-7F

float tb_weigher_scale(double diagonal) {
    const int most_doublings = 120;
    int exponent = diagonal > 0 ? ilogb(diagonal) : 0;
    return ldexpf(1, -tb_clamp_int(exponent, -most_doublings, most_doublings));
}

TB_KERNEL static void weigh(tb_weigher self, const uint32_t *triangles, int count,
                            tb_weighed_block *restrict block) {
    tb_lanes points[3];
    for (int k = 0; k < 3; k++) {
        uint32_t corners[TB_LANES];
        for (int i = 0; i < count; i++) {
            corners[i] = tb_triangle_corner(&self.triangles, triangles[i], k);
        }
        tb_lanes_positions(self.mesh, corners, count, block->vertices[k], &points[k]);
    }
    float scale = self.scale;
    float per_area = self.by_area ? 1 : 0;
#pragma omp simd
    for (int i = 0; i < count; i++) {
        tb_vec3 origin = tb_scale(tb_lane(&points[0], i), scale);
        tb_vec3 a = tb_sub(tb_scale(tb_lane(&points[1], i), scale), origin);
        tb_vec3 b = tb_sub(tb_scale(tb_lane(&points[2], i), scale), origin);
        tb_vec3 cross = tb_cross(a, b);
        float area = tb_length(cross);
        float longest = tb_max(tb_dot(a, a), tb_dot(b, b));
        float kept = area * area > THINNEST * THINNEST * longest ? 1 : 0;
        float per_angle = kept * (1 - per_area);
        float flat = kept * per_area * area;
        block->weights[0][i] = flat + per_angle * tb_corner_angle(area, tb_dot(a, b));
        block->weights[1][i] = flat + per_angle * tb_corner_angle(area, tb_dot(a, tb_sub(a, b)));
        block->weights[2][i] = flat + per_angle * tb_corner_angle(area, tb_dot(b, tb_sub(b, a)));
        tb_lane_put(&block->normals, i, tb_scale(cross, kept / tb_max(area, FLT_MIN)));
    }
}

void tb_weigh_triangles(const tb_weigher *weigher, const uint32_t *triangles, int count,
                        tb_weighed_block *block) {
    weigh(*weigher, triangles, count, block);
}

uint32_t tb_list_triangles(const tb_weigher *weigher, const bool *marked, uint32_t *listed) {
    const uint32_t *vertices = weigher->mesh->corner_vertices;
    tb_triangles triangles = weigher->triangles;
    uint32_t count = 0;
    for (uint32_t i = 0; i < triangles.count; i++) {
        bool touches = false;
        for (int k = 0; k < 3; k++) {
            touches |= marked[vertices[tb_triangle_corner(&triangles, i, k)]];
        }
        listed[count] = i;
        count += touches;
    }
    return count;
}
