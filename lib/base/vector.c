#include "base/vector.h"

tb_affine tb_affine_multiply(tb_affine outer, tb_affine inner) {
    return (tb_affine){tb_transform_vector(&outer, inner.x), tb_transform_vector(&outer, inner.y),
                       tb_transform_vector(&outer, inner.z),
                       tb_transform_point(&outer, inner.origin)};
}

static tb_affine scaled_cofactors(tb_affine m, float factor) {
    return (tb_affine){tb_scale(tb_cross(m.y, m.z), factor),
                       tb_scale(tb_cross(m.z, m.x), factor),
                       tb_scale(tb_cross(m.x, m.y), factor),
                       {0, 0, 0}};
}

tb_affine tb_affine_inverse(tb_affine m) {
    float factor = 1 / tb_affine_determinant(&m);
    if (!isfinite(factor)) {
        return tb_affine_identity();
    }
    tb_affine rows = scaled_cofactors(m, factor);
    tb_affine inverse = {{rows.x.x, rows.y.x, rows.z.x},
                         {rows.x.y, rows.y.y, rows.z.y},
                         {rows.x.z, rows.y.z, rows.z.z},
                         {0, 0, 0}};
    inverse.origin = tb_scale(tb_transform_vector(&inverse, m.origin), -1);
    return inverse;
}

tb_affine tb_affine_for_normals(tb_affine m) {
    return scaled_cofactors(m, tb_affine_determinant(&m) < 0 ? -1.0F : 1.0F);
}

tb_affine tb_affine_compose(tb_vec3 translation, tb_vec4 rotation, tb_vec3 scale) {
    tb_vec4 q = rotation;
    float squared = tb_dot(tb_xyz(q), tb_xyz(q)) + q.w * q.w;
    float s = squared > 0 ? 2 / squared : 0;
    tb_vec3 x = {1 - s * (q.y * q.y + q.z * q.z), s * (q.x * q.y + q.z * q.w),
                 s * (q.x * q.z - q.y * q.w)};
    tb_vec3 y = {s * (q.x * q.y - q.z * q.w), 1 - s * (q.x * q.x + q.z * q.z),
                 s * (q.y * q.z + q.x * q.w)};
    tb_vec3 z = {s * (q.x * q.z + q.y * q.w), s * (q.y * q.z - q.x * q.w),
                 1 - s * (q.x * q.x + q.y * q.y)};
    return (tb_affine){tb_scale(x, scale.x), tb_scale(y, scale.y), tb_scale(z, scale.z),
                       translation};
}

tb_affine tb_affine_rotation(tb_vec3 axis, float degrees) {
    double half = degrees * TB_PI / 360;
    tb_vec3 v = tb_scale(axis, (float)sin(half));
    tb_vec4 rotation = {v.x, v.y, v.z, (float)cos(half)};
    return tb_affine_compose((tb_vec3){0, 0, 0}, rotation, (tb_vec3){1, 1, 1});
}

tb_vec3 tb_direction(float azimuth_degrees, float elevation_degrees) {
    double azimuth = azimuth_degrees * TB_PI / 180;
    double elevation = elevation_degrees * TB_PI / 180;
    return (tb_vec3){(float)(sin(azimuth) * cos(elevation)), (float)sin(elevation),
                     (float)(cos(azimuth) * cos(elevation))};
}
