#include "outline/face_weights.h"

#include "mesh/corner_angle.h"
#include "mesh/lanes.h"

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

/* The angle is taken in the face's plane, and is over 180 degrees where the face is concave. Of
 * several corners at one position, the first has it all. */
static float polygon_angle(const weigher *self, uint32_t first, uint32_t count, uint32_t k,
                           tb_vec3 normal) {
    tb_vec3 here = scaled_position(self, first + k);
    tb_vec3 back = tb_sub(scaled_position(self, first + (k + count - 1) % count), here);
    tb_vec3 on = {0, 0, 0};
    for (uint32_t step = 1; step < count && tb_dot(back, back) > 0 && tb_dot(on, on) == 0; step++) {
        on = tb_sub(scaled_position(self, first + (k + step) % count), here);
    }
    return tb_corner_angle(tb_dot(tb_cross(on, back), normal), tb_dot(on, back));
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

/* The same for a block of triangles, with vector instructions. */
TB_KERNEL static void weigh_triangles(const weigher *self, uint32_t face, int count) {
    uint32_t first = tb_face_start(self->mesh, face);
    tb_lanes points[3];
    tb_lanes normals;
    tb_lanes weights;
    for (int i = 0; i < count; i++) {
        for (int k = 0; k < 3; k++) {
            tb_lane_put(&points[k], i, tb_corner_position(self->mesh, first + 3 * i + k));
        }
    }
    float scale = self->scale;
    float per_area = self->by_area ? 1 : 0;
#pragma omp simd
    for (int i = 0; i < count; i++) {
        tb_vec3 origin = tb_scale(tb_lane(&points[0], i), scale);
        tb_vec3 a = tb_sub(tb_scale(tb_lane(&points[1], i), scale), origin);
        tb_vec3 b = tb_sub(tb_scale(tb_lane(&points[2], i), scale), origin);
        tb_vec3 cross = tb_cross(a, b);
        float area = tb_length(cross);
        float kept = has_area(area, tb_max(tb_dot(a, a), tb_dot(b, b))) ? 1 : 0;
        tb_vec3 angles = {tb_corner_angle(area, tb_dot(a, b)),
                          tb_corner_angle(area, tb_dot(a, tb_sub(a, b))),
                          tb_corner_angle(area, tb_dot(b, tb_sub(b, a)))};
        tb_lane_put(&normals, i, tb_scale(cross, kept / tb_max(area, FLT_MIN)));
        tb_lane_put(&weights, i,
                    tb_add_scaled(tb_scale(angles, kept * (1 - per_area)),
                                  (tb_vec3){area, area, area}, kept * per_area));
    }
    for (int i = 0; i < count; i++) {
        float *corners = self->out.weights + first + 3 * i;
        self->out.normals[face + i] = tb_lane(&normals, i);
        corners[0] = weights.x[i];
        corners[1] = weights.y[i];
        corners[2] = weights.z[i];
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
        if (tb_face_start(mesh, face + count) - tb_face_start(mesh, face) == 3 * count) {
            weigh_triangles(&self, face, (int)count);
            continue;
        }
        for (uint32_t i = 0; i < count; i++) {
            weigh_polygon(&self, face + i);
        }
    }
}
