/* Chooses the diffuse model, and holds those that need no baked asset. */
#include "render/diffuse.h"

#define CEL_FIXED_SHADOW 0.1F /* at or below this, a cel surface is never lit */
#define DEFAULT_BANDS 3
#define DIELECTRIC 0.04F /* what glass and plastic reflect head on */

/* Most MToon materials use one image for both sides, which then need not be sampled again. */
bool tb_part_shade_is_base(const stage_part *part) {
    tb_vec4 color = part->style.base_color;
    bool untinted = color.x == 1 && color.y == 1 && color.z == 1;
    return part->maps[TB_SHADE_MAP] && part->maps[TB_SHADE_MAP] == part->maps[TB_BASE_MAP] &&
           untinted && !part->style.shadow_tints_base;
}

TB_KERNEL static void shade_by_color(batch *restrict b) {
    const tb_style *style = &b->part->style;
    lanes4 map;
    bool shared = tb_part_shade_is_base(b->part);
    if (shared || !tb_batch_sample(b, TB_SHADE_MAP, &map)) {
        fill_lanes(&map.rgb, b->count, grey(1));
    }
    tb_vec3 color = style->shadow_color;
    float tints = shared || style->shadow_tints_base ? 1 : 0;
    EACH_LANE(i, b->count) {
        tb_vec3 under = tb_mix3(grey(1), tb_lane(&b->base.rgb, i), tints);
        tb_lane_put(&b->shade, i, tb_mul(tb_mul(under, tb_lane(&map.rgb, i)), color));
    }
}

/* MikuMikuDance takes a shadow's colour from the bottom of the toon texture. */
static void shade_by_toon_map(batch *b) {
    float u[LANES];
    float v[LANES];
    lanes4 bottom;
    EACH_LANE(i, b->count) {
        u[i] = 0.5F;
        v[i] = 1;
    }
    tb_batch_tap(b, TB_TOON_MAP, u, v, &bottom);
    EACH_LANE(i, b->count) {
        tb_lane_put(&b->shade, i, tb_mul(tb_lane(&b->base.rgb, i), tb_lane(&bottom.rgb, i)));
    }
}

/* A face or skin takes the colour that the neck beside it gets from a ramp or a toon texture. */
static void find_shade(batch *b) {
    const tb_style *style = &b->part->style;
    bool borrows =
        (style->model == TB_DIFFUSE_FACE || style->model == TB_DIFFUSE_SKIN) && !style->own_shade;
    if (borrows && b->part->maps[TB_RAMP]) {
        tb_ramp_model_shade(b);
    } else if (borrows && b->part->maps[TB_TOON_MAP]) {
        shade_by_toon_map(b);
    } else {
        shade_by_color(b);
    }
}

TB_KERNEL static void prepare_toon(batch *restrict b) {
    tb_toon_style toon = b->part->style.toon;
    lanes4 map;
    if (!tb_batch_sample(b, TB_SHADE_SHIFT_MAP, &map)) {
        fill_lanes(&map.rgb, b->count, grey(0));
    }
    EACH_LANE(i, b->count) {
        b->shift[i] = toon.shift + map.rgb.x[i] * toon.shift_scale;
    }
}

TB_KERNEL static void light_toon(const batch *b, lighting *restrict light) {
    float softness = 2 * (1 - b->part->style.toon.toony);
    EACH_LANE(i, b->count) {
        float shifted = light->cosine[i] + b->shift[i];
        float share = soft_step(shifted, tb_max(light->change[i], softness));
        light->lit[i] = soft_step(shifted, light->change[i]);
        tb_lane_put(&light->color, i,
                    tb_mix3(tb_lane(&b->shade, i), tb_lane(&b->base.rgb, i), share));
    }
    if (!b->part->maps[TB_TOON_MAP]) {
        return;
    }
    float u[LANES];
    float v[LANES];
    lanes4 ramp;
    EACH_LANE(i, b->count) {
        u[i] = 0.5F;
        v[i] = 0.5F - 0.5F * light->cosine[i];
    }
    tb_batch_tap(b, TB_TOON_MAP, u, v, &ramp);
    EACH_LANE(i, b->count) {
        tb_lane_put(&light->color, i, tb_mul(tb_lane(&b->base.rgb, i), tb_lane(&ramp.rgb, i)));
    }
}

TB_KERNEL static void light_cel(const batch *b, lighting *restrict light) {
    tb_cel_style cel = b->part->style.cel;
    float squared = b->part->style.squared;
    EACH_LANE(i, b->count) {
        tb_vec2 h = half_lambert(light, i, squared);
        float bias = b->lightmap.rgb.y[i] * b->paint.rgb.x[i];
        float stretched = bias > 0.5F ? 1.2F * bias - 0.1F : 1.25F * bias - 0.125F;
        float free = bias > CEL_FIXED_SHADOW ? 1 : 0;
        float lit = free * soft_step((h.x + stretched) / 2 - cel.threshold, h.y / 2);
        float first = tb_max(free, soft_step((h.x + bias) / 2 - cel.second_threshold, h.y / 2));
        tb_vec3 shadow = tb_mul(tb_lane(&b->shade, i), tb_mix3(cel.second_color, grey(1), first));
        light->lit[i] = lit;
        tb_lane_put(&light->color, i, tb_mix3(shadow, tb_lane(&b->base.rgb, i), lit));
    }
}

/* One of `steps` even levels from 0 to 1, with each step spread over a pixel. */
TB_INLINE float stepped(float value, float change, float steps) {
    float place = tb_saturate(value) * steps;
    float edge = (float)(int)(place + 0.5F);
    return tb_saturate((edge - 1 + soft_step(place - edge, change * steps)) / (steps - 1));
}

TB_KERNEL static void light_bands(const batch *b, lighting *restrict light) {
    float steps = (float)(b->part->style.steps > 1 ? b->part->style.steps : DEFAULT_BANDS);
    float squared = b->part->style.squared;
    EACH_LANE(i, b->count) {
        tb_vec2 h = half_lambert(light, i, squared);
        light->lit[i] = soft_step(h.x - 0.5F, h.y);
        tb_lane_put(
            &light->color, i,
            tb_mix3(tb_lane(&b->shade, i), tb_lane(&b->base.rgb, i), stepped(h.x, h.y, steps)));
    }
}

TB_KERNEL static void light_tone(const batch *b, lighting *restrict light) {
    tb_vec3 cool = b->part->style.cool_color;
    tb_vec3 warm = b->part->style.warm_color;
    float squared = b->part->style.squared;
    EACH_LANE(i, b->count) {
        tb_vec2 h = half_lambert(light, i, squared);
        light->lit[i] = soft_step(h.x - 0.5F, h.y);
        tb_lane_put(&light->color, i, tb_mul(tb_lane(&b->base.rgb, i), tb_mix3(cool, warm, h.x)));
    }
}

/* GGX with Smith's height-correlated visibility, times π·N·L, as a light of 1 gives white. */
TB_INLINE float ggx_lobe(float alpha, float to_half, float to_light, float to_eye) {
    float squared = alpha * alpha;
    float spread = to_half * to_half * (squared - 1) + 1;
    float masking = to_light * sqrtf(to_eye * to_eye * (1 - squared) + squared) +
                    to_eye * sqrtf(to_light * to_light * (1 - squared) + squared);
    return squared / (spread * spread) * 0.5F / tb_max(masking, 1e-6F) * to_light;
}

TB_KERNEL static void light_pbr(const batch *b, lighting *restrict light) {
    tb_pbr_style pbr = b->part->style.pbr;
    float alpha = tb_clamp(pbr.roughness * pbr.roughness, 0.01F, 1);
    float steps = (float)tb_max_int(b->part->style.steps, 2);
    float banded = b->part->style.steps > 1 ? 1 : 0;
    lanes4 ramp;
    float u[LANES];
    EACH_LANE(i, b->count) {
        u[i] = 0.5F * light->cosine[i] + 0.5F;
    }
    tb_ramp_model_tap(b, u, &ramp);
    tb_vec3 toward = light->toward;
    EACH_LANE(i, b->count) {
        tb_vec3 half = unit(tb_add(toward, tb_lane(&b->to_eye, i)));
        float cosine = tb_saturate(light->cosine[i]);
        float lobe = ggx_lobe(alpha, tb_saturate(tb_dot(tb_lane(&b->normal, i), half)), cosine,
                              b->facing[i]);
        lobe = tb_mix(lobe, floorf(lobe * steps) / steps, banded);
        cosine = tb_mix(cosine, stepped(cosine, light->change[i], steps), banded);
        float edge = 1 - tb_saturate(tb_dot(toward, half));
        tb_vec3 base = tb_lane(&b->base.rgb, i);
        tb_vec3 mirror = tb_mix3(tb_mix3(grey(DIELECTRIC), base, pbr.metallic), grey(1),
                                 edge * edge * edge * edge * edge);
        /* The shadow colour stands for the light of the surroundings, which metal reflects too. */
        tb_vec3 matte = tb_mix3(tb_lane(&b->shade, i), base, cosine * (1 - pbr.metallic));
        matte = tb_mix3(matte, tb_mul(base, tb_lane(&ramp.rgb, i)), pbr.ramp_mix);
        light->lit[i] = soft_step(light->cosine[i], light->change[i]);
        tb_lane_put(&light->color, i, tb_add_scaled(matte, mirror, lobe));
    }
}

static void light_unlit(const batch *b, lighting *light) {
    light->color = b->base.rgb;
    EACH_LANE(i, b->count) {
        light->lit[i] = 1;
    }
}

static void prepare_model(batch *b, tb_diffuse model) {
    if (model == TB_DIFFUSE_TOON) {
        prepare_toon(b);
    } else if (model == TB_DIFFUSE_RAMP || model == TB_DIFFUSE_PBR) {
        tb_ramp_model_prepare(b);
    } else if (model == TB_DIFFUSE_FACE) {
        tb_face_model_prepare(b);
    }
}

void tb_diffuse_prepare(batch *b, const shading *frame) {
    const tb_style *style = &b->part->style;
    find_shade(b);
    if (style->model != TB_DIFFUSE_SKIN) {
        prepare_model(b, style->model);
        return;
    }
    tb_skin_model_prepare(b, frame);
    if (!b->all_skin) {
        shade_by_color(b);
        prepare_model(b, style->skin.otherwise);
    }
}

static void light_by_model(const batch *b, tb_diffuse model, lighting *light) {
    static void (*const models[])(const batch *, lighting *) = {
        [TB_DIFFUSE_TOON] = light_toon,
        [TB_DIFFUSE_RAMP] = tb_ramp_model_light,
        [TB_DIFFUSE_CEL] = light_cel,
        [TB_DIFFUSE_FACE] = tb_face_model_light,
        [TB_DIFFUSE_SKIN] = tb_skin_model_light,
        [TB_DIFFUSE_PBR] = light_pbr,
        [TB_DIFFUSE_BANDS] = light_bands,
        [TB_DIFFUSE_TONE] = light_tone,
        [TB_DIFFUSE_UNLIT] = light_unlit,
    };
    models[model](b, light);
}

void tb_diffuse_light(const batch *b, lighting *light) {
    const tb_style *style = &b->part->style;
    light_by_model(b, style->model, light);
    if (style->model != TB_DIFFUSE_SKIN || b->all_skin) {
        return;
    }
    lighting other = *light;
    light_by_model(b, style->skin.otherwise, &other);
    EACH_LANE(i, b->count) {
        float skin = b->skin_share[i];
        light->lit[i] = tb_mix(other.lit[i], light->lit[i], skin);
        tb_lane_put(&light->color, i,
                    tb_mix3(tb_lane(&other.color, i), tb_lane(&light->color, i), skin));
    }
}
