#include "outline/face_weights.h"

#include "mesh/corner_angle.h"
#include "mesh/lanes.h"

#include <string.h>

/* A face thinner than this share of the diagonal is rounding noise, and so is its normal. */
#define THINNEST 1e-7F

typedef struct weigher {
    const tb_mesh *mesh;
    float scale; /* to a diagonal of about 1, where no product overflows */
    bool by_area;
    tb_face_weights out;
} weigher;

TB_INLINE tb_vec3 scaled_position(const weigher *self, uint32_t corner) {
    return tb_scale(tb_corner_position(self->mesh, corner), self->scale);
}

/* `longest` is the square of the longest edge. */
TB_INLINE bool has_area(float double_area, float longest) {
    return double_area * double_area > THINNEST * THINNEST * longest;
}

/* Over 180 degrees where the face is concave. */
TB_INLINE float angle_in_plane(tb_vec3 on, tb_vec3 back, tb_vec3 normal) {
    return tb_corner_angle(tb_dot(tb_cross(on, back), normal), tb_dot(on, back));
}

/* Of several corners at one position, the first has all of the angle. */
static float polygon_angle(const weigher *self, uint32_t first, uint32_t count, uint32_t k,
                           tb_vec3 normal) {
    tb_vec3 here = scaled_position(self, first + k);
    tb_vec3 back = tb_sub(scaled_position(self, first + (k + count - 1) % count), here);
    tb_vec3 on = {0, 0, 0};
    for (uint32_t step = 1; step < count && tb_dot(back, back) > 0 && tb_dot(on, on) == 0; step++) {
        on = tb_sub(scaled_position(self, first + (k + step) % count), here);
    }
    return angle_in_plane(on, back, normal);
}

static void weigh_polygon(const weigher *self, uint32_t face) {
    uint32_t first = tb_face_start(self->mesh, face);
    uint32_t count = tb_face_start(self->mesh, face + 1) - first;
    tb_vec3 origin = scaled_position(self, first);
    tb_vec3 previous = {0, 0, 0};
    tb_vec3 sum = {0, 0, 0};
    float longest = 0;
    for (uint32_t k = 1; k < count; k++) {
        tb_vec3 spoke = tb_sub(scaled_position(self, first + k), origin);
        sum = tb_add(sum, tb_cross(previous, spoke));
        longest = tb_max(longest, tb_dot(spoke, spoke));
        previous = spoke;
    }
    float area = has_area(tb_length(sum), longest) ? tb_length(sum) : 0;
    tb_vec3 normal = tb_scale(sum, area > 0 ? 1 / area : 0);
    self->out.normals[face] = normal;
    for (uint32_t k = 0; k < count; k++) {
        self->out.weights[first + k] =
            self->by_area || area == 0 ? area : polygon_angle(self, first, count, k, normal);
    }
}

TB_INLINE tb_vec3 either(tb_vec3 first, tb_vec3 second) {
    bool use = tb_dot(first, first) > 0;
    return (tb_vec3){use ? first.x : second.x, use ? first.y : second.y, use ? first.z : second.z};
}

/* The same with vector instructions, for a block of faces taken as quads: a triangle's last corner
 * counts twice. */
TB_INLINE void weigh_quads(const weigher *self, const tb_lanes points[4], int count,
                           tb_lanes *normals, float weights[4][TB_LANES]) {
    tb_lanes edges[4];
    float areas[TB_LANES];
    float scale = self->scale;
#pragma omp simd
    for (int i = 0; i < count; i++) {
        tb_vec3 origin = tb_scale(tb_lane(&points[0], i), scale);
        tb_vec3 a = tb_sub(tb_scale(tb_lane(&points[1], i), scale), origin);
        tb_vec3 b = tb_sub(tb_scale(tb_lane(&points[2], i), scale), origin);
        tb_vec3 c = tb_sub(tb_scale(tb_lane(&points[3], i), scale), origin);
        tb_vec3 sum = tb_add(tb_cross(a, b), tb_cross(b, c));
        float area = tb_length(sum);
        float longest = tb_max(tb_dot(a, a), tb_max(tb_dot(b, b), tb_dot(c, c)));
        areas[i] = has_area(area, longest) ? area : 0;
        tb_lane_put(normals, i, tb_scale(sum, (areas[i] > 0 ? 1.0F : 0) / tb_max(area, FLT_MIN)));
        tb_lane_put(&edges[0], i, a);
        tb_lane_put(&edges[1], i, tb_sub(b, a));
        tb_lane_put(&edges[2], i, tb_sub(c, b));
        tb_lane_put(&edges[3], i, tb_scale(c, -1));
    }
    for (int k = 0; k < 4 && self->by_area; k++) {
        memcpy(weights[k], areas, sizeof(float) * (size_t)count);
    }
    for (int k = 0; k < 4 && !self->by_area; k++) {
        const tb_lanes *arriving = &edges[(k + 3) % 4];
        const tb_lanes *beyond = &edges[(k + 1) % 4];
#pragma omp simd
        for (int i = 0; i < count; i++) {
            tb_vec3 on = either(tb_lane(&edges[k], i), tb_lane(beyond, i));
            tb_vec3 back = tb_scale(tb_lane(arriving, i), -1);
            float angle = angle_in_plane(on, back, tb_lane(normals, i));
            weights[k][i] = areas[i] > 0 ? angle : 0;
        }
    }
}

TB_KERNEL static void weigh_block(const weigher *self, uint32_t face, int count) {
    const tb_mesh *mesh = self->mesh;
    tb_lanes points[4];
    tb_lanes normals;
    float weights[4][TB_LANES];
    for (int i = 0; i < count; i++) {
        uint32_t first = tb_face_start(mesh, face + i);
        for (int k = 0; k < 3; k++) {
            tb_lane_put(&points[k], i, tb_corner_position(mesh, first + k));
        }
        tb_lane_put(&points[3], i, tb_corner_position(mesh, tb_face_start(mesh, face + i + 1) - 1));
    }
    weigh_quads(self, points, count, &normals, weights);
    for (int i = 0; i < count; i++) {
        uint32_t first = tb_face_start(mesh, face + i);
        uint32_t size = tb_face_start(mesh, face + i + 1) - first;
        float *corners = self->out.weights + first;
        self->out.normals[face + i] = tb_lane(&normals, i);
        corners[size - 1] = weights[3][i];
        for (int k = 0; k < 3; k++) {
            corners[k] = weights[k][i];
        }
        if (size > 4) {
            weigh_polygon(self, face + i);
        }
    }
}

void tb_weigh_faces(const tb_mesh *mesh, double diagonal, bool by_area,
                    const tb_face_weights *out) {
    const int most_doublings = 120;
    int exponent =
        diagonal > 0 ? tb_clamp_int(ilogb(diagonal), -most_doublings, most_doublings) : 0;
    weigher self = {mesh, ldexpf(1, -exponent), by_area, *out};
#pragma omp parallel for if (mesh->corner_count > TB_PARALLEL_WORK)
    for (uint32_t face = 0; face < mesh->face_count; face += TB_LANES) {
        uint32_t count = mesh->face_count - face < TB_LANES ? mesh->face_count - face : TB_LANES;
        weigh_block(&self, face, (int)count);
    }
}
