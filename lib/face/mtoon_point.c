#include "face/mtoon_point.h"

#include "image/image.h"
#include "mesh/tangents.h"

#define STEEPEST_TILT 0.7F /* the sine of the most that an old normal map tips a normal */

tb_mtoon_sides tb_mtoon_sides_of(const tb_mtoon_source *source, uint32_t triangle) {
    const uint32_t *corners = source->indices + 3 * (size_t)triangle;
    const tb_mtoon_vertex *first = &source->vertices[corners[0]];
    tb_mtoon_sides sides;
    for (int k = 0; k < 2; k++) {
        const tb_mtoon_vertex *other = &source->vertices[corners[k + 1]];
        sides.space[k] = tb_sub(other->position, first->position);
        sides.uv[k] = (tb_vec2){other->uv.x - first->uv.x, other->uv.y - first->uv.y};
    }
    sides.uv_area = sides.uv[0].x * sides.uv[1].y - sides.uv[1].x * sides.uv[0].y;
    return sides;
}

static tb_vec3 combine(tb_vec3 a, float a_share, tb_vec3 b, float b_share) {
    return tb_add_scaled(tb_scale(a, a_share), b, b_share);
}

void tb_mtoon_sum_tangents(const tb_mtoon_source *source, tb_mtoon_tangent *tangents) {
    for (uint32_t triangle = 0; triangle < source->triangle_count; triangle++) {
        tb_mtoon_sides s = tb_mtoon_sides_of(source, triangle);
        float sign = s.uv_area < 0 ? -1.0F : 1.0F;
        tb_vec3 across = tb_normalize(combine(s.space[0], s.uv[1].y, s.space[1], -s.uv[0].y));
        tb_vec3 up = tb_normalize(combine(s.space[0], s.uv[1].x, s.space[1], -s.uv[0].x));
        for (size_t k = 0; k < 3; k++) {
            tb_mtoon_tangent *sum = &tangents[source->indices[3 * (size_t)triangle + k]];
            sum->across = tb_add_scaled(sum->across, across, sign);
            sum->up = tb_add_scaled(sum->up, up, sign);
        }
    }
}

/* Schüler's cotangent frame ("Normal Mapping Without Precomputed Tangents", 2013), whose axes are
 * the gradients of u and −v, scaled alike. */
static tb_affine derivative_frame(const tb_mtoon_sides *sides, tb_vec3 normal) {
    tb_vec3 first = tb_cross(sides->space[1], normal);
    tb_vec3 second = tb_cross(normal, sides->space[0]);
    tb_vec3 across = combine(first, sides->uv[0].x, second, sides->uv[1].x);
    tb_vec3 down = combine(first, sides->uv[0].y, second, sides->uv[1].y);
    float scale = 1 / tb_max(tb_max(tb_length(across), tb_length(down)), FLT_MIN);
    return (tb_affine){tb_scale(across, scale), tb_scale(down, -scale), normal};
}

static tb_affine smooth_frame(tb_mtoon_tangent sum, tb_vec3 normal) {
    tb_vec3 tangent = tb_add_scaled(sum.across, normal, -tb_dot(sum.across, normal));
    return tb_frame_of(normal, tangent, tb_dot(tb_cross(normal, tangent), sum.up));
}

static void add_place(tb_vec2 *sum, tb_vec2 place, float weight) {
    *sum = (tb_vec2){sum->x + place.x * weight, sum->y + place.y * weight};
}

static tb_vec2 wrapped(tb_vec2 uv) {
    return (tb_vec2){uv.x - floorf(uv.x), uv.y - floorf(uv.y)};
}

static tb_vec4 tap(const tb_image *image, tb_vec2 uv) {
    uv = wrapped(uv);
    return tb_image_sample(image, uv.x, uv.y);
}

/* The last angle at which the map lights the point, on the side that the sign of `side` gives. */
static float last_lit(const tb_mtoon_source *source, tb_vec2 uv, float side) {
    const float aside = 90;
    float degrees = side * (source->sides_swapped ? -aside : aside);
    uv = wrapped(uv);
    float value = tb_face_sample(source->map, source->convention, uv.x, uv.y, degrees);
    return (float)tb_face_target_get(source->convention.target)->angle(tb_saturate(value));
}

static tb_vec3 bumped_normal(const tb_mtoon_source *source, const tb_affine *frame, tb_vec2 uv) {
    if (!source->bump) {
        return frame->z;
    }
    tb_vec4 texel = tap(source->bump, uv);
    tb_vec3 bump = {(2 * texel.x - 1) * source->bump_strength,
                    (2 * texel.y - 1) * source->bump_strength, 2 * texel.z - 1};
    return tb_normalize(tb_transform_vector(frame, bump));
}

/* The map sets the normal's azimuth. An old normal map keeps its say in the tilt, where it shows
 * under a raised light, in the rim and in the matcap, and moves no shadow of a level light. */
static void light_point(const tb_mtoon_source *source, const tb_mtoon_vertex *at,
                        tb_mtoon_point *point) {
    tb_vec3 up = tb_cross(source->forward, source->right);
    tb_vec3 plain = bumped_normal(source, &point->frames[TB_UNIVRM], at->bump_uv);
    float rise = tb_clamp(tb_dot(tb_sub(plain, at->normal), up), -STEEPEST_TILT, STEEPEST_TILT);
    float level = sqrtf(1 - rise * rise);
    tb_lit_arc arc =
        tb_mtoon_arc(last_lit(source, at->map_uv, 1), last_lit(source, at->map_uv, -1));
    float azimuth = tb_radians(arc.middle);
    tb_vec3 heading = combine(source->right, sinf(azimuth), source->forward, cosf(azimuth));
    float share = source->mask ? tap(source->mask, at->mask_uv).x : 1;
    point->normal = tb_normalize(tb_mix3(plain, combine(heading, level, up, rise), share));
    point->edge = share * level * cosf(tb_radians(arc.half));
}

tb_mtoon_point tb_mtoon_point_at(const tb_mtoon_source *source, const tb_mtoon_tangent *tangents,
                                 uint32_t triangle, tb_vec3 weights) {
    const float shares[3] = {weights.x, weights.y, weights.z};
    tb_mtoon_vertex at = {0};
    tb_mtoon_tangent sum = {0};
    for (size_t k = 0; k < 3; k++) {
        uint32_t index = source->indices[3 * (size_t)triangle + k];
        const tb_mtoon_vertex *corner = &source->vertices[index];
        at.normal = tb_add_scaled(at.normal, corner->normal, shares[k]);
        add_place(&at.uv, corner->uv, shares[k]);
        add_place(&at.map_uv, corner->map_uv, shares[k]);
        add_place(&at.mask_uv, corner->mask_uv, shares[k]);
        add_place(&at.bump_uv, corner->bump_uv, shares[k]);
        sum.across = tb_add_scaled(sum.across, tb_normalize(tangents[index].across), shares[k]);
        sum.up = tb_add_scaled(sum.up, tb_normalize(tangents[index].up), shares[k]);
    }
    at.normal = tb_normalize(at.normal);
    tb_mtoon_sides sides = tb_mtoon_sides_of(source, triangle);
    tb_affine flat = derivative_frame(&sides, at.normal);
    tb_affine smooth = smooth_frame(sum, at.normal);
    tb_mtoon_point point = {wrapped(at.uv)};
    point.frames[TB_THREE_VRM] = flat;
    point.frames[TB_UNIVRM] = smooth;
    /* A frame between the two would leave steps at each triangle's edge in both programs. */
    point.frames[TB_ANY_VIEWER] = flat;
    light_point(source, &at, &point);
    return point;
}

tb_lit_arc tb_mtoon_arc_of(const tb_mtoon_source *source, tb_vec3 normal, float edge) {
    float aside = tb_dot(normal, source->right);
    float ahead = tb_dot(normal, source->forward);
    float level = tb_max(sqrtf(aside * aside + ahead * ahead), FLT_MIN);
    return (tb_lit_arc){tb_degrees(atan2f(aside, ahead)), tb_mtoon_half_arc(edge / level)};
}
