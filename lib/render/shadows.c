/* Cast shadows: from a shadow map, and from the hair onto the face. */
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

static float map_shadow(const depth_map *map, tb_vec3 position, tb_vec3 normal) {
    float texel = 1 / map->lens.focal;
    clip_point at = project(&map->lens, tb_add_scaled(position, normal, NORMAL_OFFSET * texel));
    return tb_depth_map_nearer(map, at.x, at.y, at.depth - DEPTH_OFFSET * texel);
}

/* The face is dark where hair lies in front of it a little way toward the light. */
static float hair_shadow(const batch *b, int i, const depth_map *hair, tb_vec3 toward) {
    const projection *lens = &hair->lens;
    float pixels =
        b->part->style.shadow.hair_offset * lens->focal / (lens->port.ortho ? 1 : b->depth[i]);
    return tb_depth_map_nearer(hair, b->x[i] + pixels * tb_dot(toward, lens->right),
                               b->y[i] - pixels * tb_dot(toward, lens->up), b->depth[i]);
}

void tb_shadows_light(const batch *b, const shading *frame, lighting *light) {
    const tb_shadow_style *style = &b->part->style.shadow;
    bool mapped = light->shadow_map && style->floor < 1;
    bool from_hair = frame->hair_depths && style->hair_offset > 0 && b->part->style.kind != TB_HAIR;
    for (int i = 0; (mapped || from_hair) && i < b->count; i++) {
        float filtered =
            mapped ? map_shadow(light->shadow_map, tb_lane(&b->position, i), tb_lane(&b->normal, i))
                   : 0;
        float hair = from_hair ? hair_shadow(b, i, frame->hair_depths, light->toward) : 0;
        float shadow = tb_max(tb_smoothstep(CUT_FROM, CUT_TO, filtered) * (1 - style->floor), hair);
        float border = tb_max(filtered * (1 - filtered), hair * (1 - hair));
        float fringe = tb_saturate(4 * border * style->fringe) * light->lit[i];
        tb_vec3 color = tb_mix3(tb_lane(&light->color, i), tb_lane(&b->darkest, i), shadow);
        tb_lane_put(&light->color, i,
                    tb_mix3(color, tb_mul(tb_lane(&b->base.rgb, i), style->fringe_color), fringe));
        light->lit[i] *= 1 - shadow;
    }
}
