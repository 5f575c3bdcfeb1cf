/* Cast shadows. The key light's depth map tells what is hidden from it, and the hair's own depth
 * map, from the camera, gives the fringe's shadow on the face. Either fades a colour toward
 * `darkest`, which is what the surface's own model gives it when it faces away from the light. */
#include "render/batch.h"

/* In the shadow map's texels. A surface is tested this far out along its normal, which keeps it
 * clear of its own samples at any slope. */
#define NORMAL_OFFSET 2.5F
#define DEPTH_OFFSET 2.0F
#define CUT_FROM 0.25F /* the span of the filtered map that the two tones meet in */
#define CUT_TO 0.75F

void tb_shadows_prepare(batch *b) {
    if (b->part->style.model == TB_DIFFUSE_FACE) {
        b->darkest = b->shade;
        return;
    }
    lighting behind = {.toward = {0, 0, 1}};
    EACH_LANE(i, b->count) {
        behind.cosine[i] = -1;
    }
    tb_diffuse_light(b, &behind);
    b->darkest = behind.color;
}

TB_KERNEL static void map_shadow(const batch *b, const depth_map *map, float *shares) {
    projection lens = map->lens;
    float texel = 1 / lens.focal;
    tb_lanes places;
    EACH_LANE(i, b->count) {
        clip_point at =
            project(&lens, tb_add_scaled(tb_lane(&b->position, i), tb_lane(&b->normal, i),
                                         NORMAL_OFFSET * texel));
        tb_lane_put(&places, i, (tb_vec3){at.x, at.y, at.depth - DEPTH_OFFSET * texel});
    }
    tb_depth_map_nearer(map, &places, b->count, shares);
}

/* The face is dark where hair lies in front of it a little way toward the light. */
TB_KERNEL static void hair_shadow(const batch *b, const depth_map *hair, tb_vec3 toward,
                                  float *shares) {
    projection lens = hair->lens;
    float reach = b->part->style.shadow.hair_offset * lens.focal;
    float perspective = lens.port.ortho ? 0 : 1;
    tb_vec3 way = {tb_dot(toward, lens.right), -tb_dot(toward, lens.up), 0};
    tb_lanes places;
    EACH_LANE(i, b->count) {
        float pixels = reach / tb_mix(1, b->depth[i], perspective);
        tb_lane_put(&places, i,
                    tb_add_scaled((tb_vec3){b->x[i], b->y[i], b->depth[i]}, way, pixels));
    }
    tb_depth_map_nearer(hair, &places, b->count, shares);
}

TB_KERNEL static void darken(const batch *b, const float *filtered, const float *hair,
                             lighting *restrict light) {
    tb_shadow_style style = b->part->style.shadow;
    EACH_LANE(i, b->count) {
        float shadow =
            tb_max(tb_smoothstep(CUT_FROM, CUT_TO, filtered[i]) * (1 - style.floor), hair[i]);
        float border = tb_max(filtered[i] * (1 - filtered[i]), hair[i] * (1 - hair[i]));
        float fringe = tb_saturate(4 * border * style.fringe) * light->lit[i];
        tb_vec3 color = tb_mix3(tb_lane(&light->color, i), tb_lane(&b->darkest, i), shadow);
        tb_lane_put(&light->color, i,
                    tb_mix3(color, tb_mul(tb_lane(&b->base.rgb, i), style.fringe_color), fringe));
        light->lit[i] *= 1 - shadow;
    }
}

void tb_shadows_light(const batch *b, const shading *frame, lighting *light) {
    const tb_shadow_style *style = &b->part->style.shadow;
    bool mapped = light->shadow_map && style->floor < 1;
    bool from_hair = frame->hair_depths && style->hair_offset > 0 && b->part->style.kind != TB_HAIR;
    if (!mapped && !from_hair) {
        return;
    }
    float filtered[LANES] = {0};
    float hair[LANES] = {0};
    if (mapped) {
        map_shadow(b, light->shadow_map, filtered);
    }
    if (from_hair) {
        hair_shadow(b, frame->hair_depths, light->toward, hair);
    }
    darken(b, filtered, hair, light);
}
