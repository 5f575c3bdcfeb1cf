/* Small vectors and affine transforms. */
#ifndef TOONBAKE_BASE_VECTOR_H
#define TOONBAKE_BASE_VECTOR_H

#include "toonbake/base.h"

#include <math.h>
#include <stdbool.h>

#define TB_PI 3.14159265358979323846

static inline float tb_radians(float degrees) {
    return degrees * (float)(TB_PI / 180);
}

static inline float tb_degrees(float radians) {
    return radians * (float)(180 / TB_PI);
}

/* Unlike fminf and fmaxf, these are one instruction and vectorise. NaN in `a` gives `b`. */
static inline float tb_min(float a, float b) {
    return a < b ? a : b;
}

static inline float tb_max(float a, float b) {
    return a > b ? a : b;
}

/* NaN gives `low`. */
static inline float tb_clamp(float value, float low, float high) {
    return tb_min(tb_max(value, low), high);
}

static inline float tb_saturate(float value) {
    return tb_clamp(value, 0, 1);
}

static inline bool tb_is_power_of_two(int value) {
    return (value & (value - 1)) == 0;
}

static inline int tb_min_int(int a, int b) {
    return a < b ? a : b;
}

static inline int tb_max_int(int a, int b) {
    return a > b ? a : b;
}

static inline int tb_clamp_int(int value, int low, int high) {
    return tb_min_int(tb_max_int(value, low), high);
}

static inline float tb_mix(float a, float b, float t) {
    return a + (b - a) * t;
}

static inline float tb_smoothstep(float from, float to, float value) {
    float t = tb_saturate((value - from) / (to - from));
    return t * t * (3 - 2 * t);
}

static inline tb_vec3 tb_add(tb_vec3 a, tb_vec3 b) {
    return (tb_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline tb_vec3 tb_sub(tb_vec3 a, tb_vec3 b) {
    return (tb_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline tb_vec3 tb_mul(tb_vec3 a, tb_vec3 b) {
    return (tb_vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

static inline tb_vec3 tb_scale(tb_vec3 v, float factor) {
    return (tb_vec3){v.x * factor, v.y * factor, v.z * factor};
}

/* a + b·factor */
static inline tb_vec3 tb_add_scaled(tb_vec3 a, tb_vec3 b, float factor) {
    return tb_add(a, tb_scale(b, factor));
}

static inline tb_vec3 tb_mix3(tb_vec3 a, tb_vec3 b, float t) {
    return tb_add_scaled(a, tb_sub(b, a), t);
}

static inline tb_vec3 tb_min3(tb_vec3 a, tb_vec3 b) {
    return (tb_vec3){tb_min(a.x, b.x), tb_min(a.y, b.y), tb_min(a.z, b.z)};
}

static inline tb_vec3 tb_max3(tb_vec3 a, tb_vec3 b) {
    return (tb_vec3){tb_max(a.x, b.x), tb_max(a.y, b.y), tb_max(a.z, b.z)};
}

static inline float tb_dot(tb_vec3 a, tb_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline tb_vec3 tb_cross(tb_vec3 a, tb_vec3 b) {
    return (tb_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline float tb_length(tb_vec3 v) {
    return sqrtf(tb_dot(v, v));
}

/* The zero vector where `v` has no direction. */
static inline tb_vec3 tb_normalize(tb_vec3 v) {
    float length = tb_length(v);
    return length > 0 && length < INFINITY ? tb_scale(v, 1 / length) : (tb_vec3){0, 0, 0};
}

static inline tb_vec3 tb_xyz(tb_vec4 v) {
    return (tb_vec3){v.x, v.y, v.z};
}

static inline tb_affine tb_affine_identity(void) {
    return (tb_affine){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}};
}

static inline tb_vec3 tb_transform_vector(const tb_affine *m, tb_vec3 v) {
    return tb_add_scaled(tb_add_scaled(tb_scale(m->x, v.x), m->y, v.y), m->z, v.z);
}

static inline tb_vec3 tb_transform_point(const tb_affine *m, tb_vec3 point) {
    return tb_add(tb_transform_vector(m, point), m->origin);
}

/* A vector's share along each of the frame's axes. For square unit axes this undoes
 * tb_transform_vector, and the next undoes tb_transform_point. */
static inline tb_vec3 tb_vector_in_frame(const tb_affine *frame, tb_vec3 v) {
    return (tb_vec3){tb_dot(v, frame->x), tb_dot(v, frame->y), tb_dot(v, frame->z)};
}

static inline tb_vec3 tb_point_in_frame(const tb_affine *frame, tb_vec3 point) {
    return tb_vector_in_frame(frame, tb_sub(point, frame->origin));
}

/* Negative where the transform mirrors. */
static inline float tb_affine_determinant(const tb_affine *m) {
    return tb_dot(m->x, tb_cross(m->y, m->z));
}

/* Applies `inner`, then `outer`. */
tb_affine tb_affine_multiply(tb_affine outer, tb_affine inner);

/* The identity where `m` has no inverse. */
tb_affine tb_affine_inverse(tb_affine m);

/* What carries normals, up to their length: the inverse transpose, safe for flat transforms. */
tb_affine tb_affine_for_normals(tb_affine m);

/* Scale, then the quaternion `rotation`, then translation. */
tb_affine tb_affine_compose(tb_vec3 translation, tb_vec4 rotation, tb_vec3 scale);

/* A right-handed turn about a unit axis. */
tb_affine tb_affine_rotation(tb_vec3 axis, float degrees);

/* The unit vector toward a light or a camera: azimuth 0 is +Z and 90 is +X, elevation 90 is +Y. */
tb_vec3 tb_direction(float azimuth_degrees, float elevation_degrees);

#endif
