/* Shading by a ramp atlas or a 2-D ramp, under a lightmap. */
#include "render/diffuse.h"

#define AO_FROM 0.2F /* lightmap G over which a fixed shadow fades out */
#define AO_TO 0.45F
#define ALWAYS_DARK 0.1F /* and its three states */
#define ALWAYS_LIT 0.9F
#define NEVER 1e9F /* an edge that h does not reach */

static tb_ramp_shape shape_of(const stage_part *part) {
    const tb_ramp_style *style = &part->style.ramp;
    tb_ramp_shape shape = {TB_RAMP_BANDS, TB_RAMP_GENSHIN,
                           tb_ramp_layout_get(TB_RAMP_GENSHIN)->bands};
    shape = part->maps[TB_RAMP] ? part->maps[TB_RAMP]->reading.ramp : shape;
    if (style->bands > 0) {
        shape = (tb_ramp_shape){TB_RAMP_BANDS, tb_ramp_layout_for(style->bands), style->bands};
    }
    int bands = style->layout >= 0 ? tb_ramp_layout_get(style->layout)->bands : 0;
    shape.layout = style->layout >= 0 ? (tb_ramp_layout)style->layout : shape.layout;
    shape.bands = bands > 0 ? bands : shape.bands;
    shape.axes = bands > 0 ? TB_RAMP_BANDS : shape.axes;
    shape.axes = style->axes >= 0 ? (tb_ramp_axes)style->axes : shape.axes;
    return shape;
}

static int band_of(const batch *b, tb_ramp_shape shape, int i) {
    const tb_ramp_style *style = &b->part->style.ramp;
    const stage_map *lightmap = b->part->maps[TB_LIGHTMAP];
    if (style->band >= 0) {
        int night = style->night ? tb_ramp_layout_get(shape.layout)->night : 0;
        return tb_min_int(style->band + night, shape.bands - 1);
    }
    if (style->band == TB_STACKED_BANDS) {
        return tb_min_int((int)(tb_saturate(b->uv[0].v[i]) * (float)shape.bands), shape.bands - 1);
    }
    bool has_ids = lightmap && lightmap->reading.lightmap == TB_LIGHTMAP_GENSHIN;
    return tb_ramp_band_for(shape, has_ids ? b->lightmap.a[i] : 1, style->night);
}

int tb_ramp_model_band(const batch *b, int i) {
    return band_of(b, shape_of(b->part), i);
}

static void choose_rows(batch *b) {
    const tb_ramp_style *style = &b->part->style.ramp;
    tb_ramp_shape shape = shape_of(b->part);
    lanes4 map;
    bool mapped = shape.axes == TB_RAMP_SOFTNESS && tb_batch_sample(b, TB_SOFTNESS_MAP, &map);
    const float *painted = paint_channel(b, style->softness_paint);
    EACH_LANE(i, b->count) {
        if (shape.axes == TB_RAMP_SOFTNESS) {
            b->table_v[i] =
                1 - style->softness * (mapped ? map.rgb.x[i] : 1) * (painted ? painted[i] : 1);
        } else if (shape.axes == TB_RAMP_VIEW) {
            b->table_v[i] = 1 - b->facing[i];
        } else if (i > 0 && style->band != TB_STACKED_BANDS &&
                   b->lightmap.a[i] == b->lightmap.a[i - 1]) {
            b->table_v[i] = b->table_v[i - 1];
        } else {
            b->table_v[i] = tb_ramp_band_v(shape, band_of(b, shape, i));
        }
    }
}

/* The h at which ao·smoothstep(0, 0.5, h) reaches the threshold. */
static float smooth_edge(float threshold, float ao) {
    if (threshold > ao || ao == 0) {
        return NEVER;
    }
    return 0.25F - 0.5F * sinf(asinf(1 - 2 * threshold / ao) / 3);
}

TB_KERNEL static void find_occlusion(batch *restrict b) {
    float shift = b->part->painted[1] ? b->part->style.ramp.vertex_shift : 0;
    bool states = b->part->style.ramp.three_states;
    EACH_LANE(i, b->count) {
        float shadow = b->lightmap.rgb.y[i];
        float free = shadow < ALWAYS_DARK ? 0 : 1;
        b->ao[i] = states ? free : tb_smoothstep(AO_FROM, AO_TO, shadow);
        b->shift[i] = b->paint.rgb.y[i] * shift + ((states & (shadow > ALWAYS_LIT)) ? 1.0F : 0);
    }
}

void tb_ramp_model_prepare(batch *b) {
    const tb_ramp_style *style = &b->part->style.ramp;
    choose_rows(b);
    find_occlusion(b);
    float open = style->three_states ? style->threshold / 2 : smooth_edge(style->threshold, 1);
    EACH_LANE(i, b->count) {
        b->edge[i] = b->ao[i] == 1 ? open : smooth_edge(style->threshold, b->ao[i]);
    }
}

void tb_ramp_model_tap(const batch *b, const float *u, lanes4 *colors) {
    if (!tb_batch_tap(b, TB_RAMP, u, b->table_v, colors)) {
        fill_lanes(&colors->rgb, b->count, b->part->style.shadow_color);
    }
}

/* A 2-D ramp holds both sides of the terminator, so h is its u and nothing else is lit. */
TB_KERNEL static void light_by_table(const batch *b, lighting *restrict light) {
    float squared = b->part->style.squared;
    float u[LANES];
    lanes4 ramp;
    EACH_LANE(i, b->count) {
        tb_vec2 h = half_lambert(light, i, squared);
        u[i] = b->ao[i] * (h.x + b->shift[i]);
        light->lit[i] = soft_step(u[i] - 0.5F, h.y);
    }
    tb_ramp_model_tap(b, u, &ramp);
    EACH_LANE(i, b->count) {
        tb_lane_put(&light->color, i, tb_mul(tb_lane(&b->base.rgb, i), tb_lane(&ramp.rgb, i)));
    }
}

TB_KERNEL static void light_by_atlas(const batch *b, lighting *restrict light) {
    tb_ramp_style style = b->part->style.ramp;
    float squared = b->part->style.squared;
    float u[LANES];
    lanes4 ramp;
    EACH_LANE(i, b->count) {
        tb_vec2 h = half_lambert(light, i, squared);
        float shifted = h.x + b->shift[i];
        float straight = tb_saturate(2 * shifted);
        u[i] = b->ao[i] * (style.three_states ? straight : tb_smoothstep(0, 1, straight));
        light->lit[i] = b->ao[i] * soft_step(shifted - b->edge[i], h.y);
    }
    tb_ramp_model_tap(b, u, &ramp);
    EACH_LANE(i, b->count) {
        tb_vec3 base = tb_lane(&b->base.rgb, i);
        tb_vec3 ramped = tb_mul(base, tb_lane(&ramp.rgb, i));
        tb_vec3 fixed = tb_mix3(ramped, base, b->ao[i]);
        tb_vec3 dark = tb_scale(tb_mix3(fixed, ramped, style.mix), style.dark);
        tb_lane_put(&light->color, i, tb_mix3(dark, tb_scale(fixed, style.bright), light->lit[i]));
    }
}

void tb_ramp_model_light(const batch *b, lighting *light) {
    (shape_of(b->part).axes == TB_RAMP_BANDS ? light_by_atlas : light_by_table)(b, light);
}
