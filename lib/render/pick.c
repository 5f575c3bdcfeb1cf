#include "render/pick.h"

#include "render/diffuse.h"
#include "render/view.h"

#define LEAST_COVER 0.5F /* a blended surface that is clearer than this is looked through */

/* The first texel of `out` is the map's at a point with these UVs. */
static void sample_map(const stage_part *part, int map, const tb_vec2 uv[2], lanes4 *out) {
    const tb_texture *how = &part->style.maps[map];
    uv_lanes places = {.u = {uv[how->uv_set].x}, .v = {uv[how->uv_set].y}};
    tb_texture_sample(&part->maps[map]->sampled, how, &places, LANE_GROUP, out);
}

static bool covers(const stage_part *part, const tb_vec2 uv[2]) {
    const tb_style *style = &part->style;
    if (style->alpha_mode == TB_OPAQUE) {
        return true;
    }
    lanes4 texel = {.a = {1}};
    if (part->maps[TB_BASE_MAP]) {
        sample_map(part, TB_BASE_MAP, uv, &texel);
    }
    float least = style->alpha_mode == TB_CUTOUT ? style->alpha_cutoff : LEAST_COVER;
    return texel.a[0] * style->base_color.w >= least;
}

static int band_at(const stage_part *part, const tb_vec2 uv[2]) {
    if (!part->maps[TB_RAMP]) {
        return -1;
    }
    batch one = {.part = part};
    one.uv[0].v[0] = uv[0].y;
    if (part->maps[TB_LIGHTMAP]) {
        sample_map(part, TB_LIGHTMAP, uv, &one.lightmap);
    }
    return tb_ramp_model_band(&one, 0);
}

typedef struct ray {
    tb_vec3 origin;
    tb_vec3 way; /* one step of it is one metre of depth */
    float nearest;
    float depth; /* of the nearest hit so far */
    tb_vec2 uv[2];
} ray;

/* By Möller and Trumbore's test. */
static bool hits_nearer(const stage_part *part, const uint32_t *corners, ray *cast) {
    tb_vec3 first = part->positions[corners[0]];
    tb_vec3 to_second = tb_sub(part->positions[corners[1]], first);
    tb_vec3 to_third = tb_sub(part->positions[corners[2]], first);
    tb_vec3 across = tb_cross(cast->way, to_third);
    float facing = tb_dot(to_second, across);
    if (facing == 0 || (facing < 0 && !part->style.double_sided)) {
        return false;
    }
    tb_vec3 offset = tb_sub(cast->origin, first);
    tb_vec3 normal = tb_cross(offset, to_second);
    float b = tb_dot(offset, across) / facing;
    float c = tb_dot(cast->way, normal) / facing;
    float depth = tb_dot(to_third, normal) / facing;
    if (!(b >= 0 && c >= 0 && b + c <= 1 && depth > cast->nearest && depth < cast->depth)) {
        return false;
    }
    ray hit = {cast->origin, cast->way, cast->nearest, depth};
    const float weights[] = {1 - b - c, b, c};
    for (int set = 0; set < 2; set++) {
        for (int k = 0; k < 3; k++) {
            hit.uv[set].x += weights[k] * part->surface[corners[k]].uv[set].x;
            hit.uv[set].y += weights[k] * part->surface[corners[k]].uv[set].y;
        }
    }
    bool shows = covers(part, hit.uv);
    *cast = shows ? hit : *cast;
    return shows;
}

tb_pick tb_stage_pick(const tb_stage *stage, const tb_render_options *picture, tb_vec2 place,
                      const bool *among) {
    const tb_camera *camera = &picture->camera;
    projection lens = tb_camera_project(stage, camera, picture->width, picture->height);
    tb_vec3 aside = tb_scale(lens.right, (place.x - 0.5F) * (float)picture->width / lens.focal);
    aside = tb_add_scaled(aside, lens.up, (0.5F - place.y) * (float)picture->height / lens.focal);
    ray cast = {tb_add_scaled(lens.eye, aside, camera->ortho ? 1 : 0),
                tb_add_scaled(lens.forward, aside, camera->ortho ? 0 : 1), lens.port.near_depth,
                INFINITY};
    tb_pick found = {.part = -1, .band = -1};
    for (size_t i = 0; i < stage->part_count; i++) {
        const stage_part *part = &stage->parts[i];
        for (size_t k = 0; (!among || among[i]) && k < part->triangle_count; k++) {
            found.part = hits_nearer(part, part->indices + 3 * k, &cast) ? (int)i : found.part;
        }
    }
    if (found.part >= 0) {
        found.band = band_at(&stage->parts[found.part], cast.uv);
    } else {
        cast.depth = tb_dot(tb_sub(camera->target, lens.eye), lens.forward);
    }
    found.point = tb_add_scaled(cast.origin, cast.way, cast.depth);
    found.uv = cast.uv[0];
    return found;
}

bool tb_stage_place_of(const tb_stage *stage, const tb_render_options *picture, tb_vec3 point,
                       tb_vec2 *place) {
    projection lens = tb_camera_project(stage, &picture->camera, picture->width, picture->height);
    clip_point at = project(&lens, point);
    *place = (tb_vec2){at.x / at.w / (float)picture->width + 0.5F,
                       at.y / at.w / (float)picture->height + 0.5F};
    return at.w > 0;
}

void tb_camera_pan(tb_camera *camera, tb_vec2 shift) {
    tb_vec3 right = tb_direction(camera->yaw + 90, 0);
    tb_vec3 up = tb_cross(tb_direction(camera->yaw, camera->pitch), right);
    float height = 2 * camera->half_height;
    camera->target = tb_add_scaled(camera->target, right, -shift.x * height);
    camera->target = tb_add_scaled(camera->target, up, shift.y * height);
}
