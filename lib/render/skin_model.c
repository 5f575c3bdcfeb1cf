/* Shading by the pre-integrated skin LUT and the paint LUT. The first tells how much light reaches
 * a point of some curvature through the skin around it, and the second tints the result. */
#include "render/diffuse.h"

#define MILLIMETRES 1000.0F
#define GRAZING 0.05F /* the least N·V that a slope is worked out from */

/* |dN| / |dP| from one pixel to the next, in 1/mm, where dP lies in the surface. */
TB_KERNEL static void derive_curvature(batch *restrict b, projection lens) {
    float perspective = lens.port.ortho ? 0 : 1;
    float metre = b->part->style.skin.metre > 0 ? b->part->style.skin.metre : 1;
    EACH_LANE(i, b->count) {
        tb_vec3 normal = tb_lane(&b->normal, i);
        float pixel = MILLIMETRES / metre * tb_mix(1, b->depth[i], perspective) / lens.focal;
        float facing = tb_max(b->facing[i], GRAZING);
        float slope_x = tb_dot(normal, lens.right) / facing;
        float slope_y = tb_dot(normal, lens.up) / facing;
        float turn = tb_dot(tb_lane(&b->normal_dx, i), tb_lane(&b->normal_dx, i)) +
                     tb_dot(tb_lane(&b->normal_dy, i), tb_lane(&b->normal_dy, i));
        b->curvature[i] = sqrtf(turn / (2 + slope_x * slope_x + slope_y * slope_y)) / pixel;
    }
}

void tb_skin_model_curvature(batch *b, const shading *frame) {
    const stage_part *part = b->part;
    tb_curvature_store store = part->curvature;
    lanes4 map;
    if (tb_batch_sample(b, TB_CURVATURE_MAP, &map)) {
        store = part->maps[TB_CURVATURE_MAP]->reading.curvature;
        EACH_LANE(i, b->count) {
            b->curvature[i] = map.rgb.x[i];
        }
    } else if (!part->has_curvature) {
        store.physical = true;
        derive_curvature(b, frame->seen->lens);
    }
    tb_lut_axes axes = part->maps[TB_SKIN_LUT] ? part->maps[TB_SKIN_LUT]->reading.lut
                                               : tb_lut_axes_defaults(TB_LUT_SKIN, TB_FLOAT);
    EACH_LANE(i, b->count) {
        b->curvature[i] =
            tb_curvature_lut_v(&store, &axes, b->curvature[i] * part->style.skin.curvature_scale);
    }
}

static void find_skin(batch *b) {
    lanes4 mask;
    bool chosen = tb_batch_sample(b, TB_SKIN_MASK, &mask) || tb_ramp_model_find_skin(b, mask.rgb.x);
    float unmarked = b->part->style.skin.only_where_marked ? 0 : 1;
    int others = 0;
    EACH_LANE(i, b->count) {
        b->skin_share[i] = chosen ? tb_saturate(mask.rgb.x[i]) : unmarked;
        others |= b->skin_share[i] < 1;
    }
    b->all_skin = !others;
}

void tb_skin_model_prepare(batch *b, const shading *frame) {
    find_skin(b);
    tb_skin_model_curvature(b, frame);
    lanes4 mask;
    bool masked = tb_batch_sample(b, TB_SHEEN_MASK, &mask);
    const stage_map *lut = b->part->maps[TB_SKIN_LUT];
    bool own_floor = lut && lut->reading.lut.ramped;
    float floor = own_floor ? 0 : b->part->style.skin.floor;
    float shaded = b->part->style.skin.floor_is_shade && !own_floor ? 1 : 0;
    EACH_LANE(i, b->count) {
        tb_vec3 dimmed = tb_scale(tb_lane(&b->base.rgb, i), floor);
        tb_lane_put(&b->unscattered, i, tb_mix3(dimmed, tb_lane(&b->shade, i), shaded));
        b->sheen[i] = b->part->style.skin.sheen * (masked ? mask.rgb.x[i] : 1);
    }
}

TB_KERNEL static void light_skin(const batch *b, lighting *restrict light) {
    tb_skin_style skin = b->part->style.skin;
    float u[LANES];
    float v[LANES];
    float curvature_v[LANES];
    lanes4 scattered;
    lanes4 painted;
    EACH_LANE(i, b->count) {
        u[i] = 0.5F * light->cosine[i] + 0.5F;
        v[i] = 1 - b->facing[i];
        curvature_v[i] = 1 - b->curvature[i];
        tb_lane_put(&scattered.rgb, i, grey(tb_saturate(light->cosine[i])));
        tb_lane_put(&painted.rgb, i, grey(1));
    }
    tb_batch_tap(b, TB_SKIN_LUT, u, curvature_v, &scattered);
    tb_batch_tap(b, TB_PAINT_LUT, u, v, &painted);
    float by_light = skin.sheen_by_light;
    EACH_LANE(i, b->count) {
        tb_vec3 unlit = tb_lane(&b->unscattered, i);
        tb_vec3 gain = tb_mul(tb_sub(tb_lane(&b->base.rgb, i), unlit), tb_lane(&scattered.rgb, i));
        tb_vec3 color = tb_mul(tb_add(unlit, gain), tb_lane(&painted.rgb, i));
        float sheen = b->sheen[i] * tb_mix(b->facing[i], tb_saturate(light->cosine[i]), by_light);
        light->lit[i] = soft_step(light->cosine[i], light->change[i]);
        tb_lane_put(&light->color, i, tb_add_scaled(color, skin.sheen_color, sheen));
    }
}

void tb_skin_model_light(const batch *b, lighting *light) {
    light_skin(b, light);
}
