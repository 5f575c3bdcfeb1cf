/* Shading by a ramp atlas or a 2-D ramp. The lightmap's alpha picks a band, half-Lambert leads
 * along it by the layout's curve, and the lightmap's green holds painted shadows dark. */
#include "render/diffuse.h"

#define ALWAYS_DARK 0.1F /* and its three states */
#define ALWAYS_LIT 0.9F
#define NEUTRAL_PAINT 0.5F  /* a vertex G that moves no shadow */
#define MID_SHADOW 0.25F    /* the h halfway between the terminator and the far side */
#define STARRAIL_EDGE 0.84F /* the u at which that game's bands turn white */
#define NEVER 1e9F          /* an edge that h does not reach */

static bool has_tagged_ramp(const stage_part *part) {
    return part->maps[TB_RAMP] && part->maps[TB_RAMP]->reading.ramp_is_tagged;
}

static tb_ramp_shape shape_with_layout(tb_ramp_shape shape, tb_ramp_layout layout) {
    int bands = tb_ramp_layout_get(layout)->bands;
    return bands > 0 ? (tb_ramp_shape){TB_RAMP_BANDS, layout, bands}
                     : (tb_ramp_shape){shape.axes, layout, shape.bands};
}

tb_ramp_shape tb_part_ramp_shape(const stage_part *part) {
    const tb_ramp_style *style = &part->style.ramp;
    const stage_map *ramp = part->maps[TB_RAMP];
    tb_ramp_shape shape =
        ramp ? ramp->reading.ramp : shape_with_layout((tb_ramp_shape){0}, TB_RAMP_GENSHIN);
    if (style->untagged_layout > 0 && !has_tagged_ramp(part)) {
        shape = shape_with_layout(shape, (tb_ramp_layout)style->untagged_layout);
    }
    if (style->bands > 0) {
        shape = (tb_ramp_shape){TB_RAMP_BANDS, tb_ramp_layout_for(style->bands), style->bands};
    }
    shape = style->layout >= 0 ? shape_with_layout(shape, (tb_ramp_layout)style->layout) : shape;
    shape.axes = style->axes >= 0 ? (tb_ramp_axes)style->axes : shape.axes;
    return shape;
}

tb_ramp_curve tb_part_ramp_curve(const stage_part *part) {
    const tb_ramp_style *style = &part->style.ramp;
    const stage_map *ramp = part->maps[TB_RAMP];
    tb_ramp_shape shape = tb_part_ramp_shape(part);
    if (style->curve != TB_CURVE_OF_LAYOUT) {
        return (tb_ramp_curve)style->curve;
    }
    if (shape.axes != TB_RAMP_BANDS || (ramp && ramp->reading.ramp_course != TB_RAMP_ACROSS)) {
        return TB_CURVE_STRAIGHT;
    }
    bool assumed = style->untagged_curve != TB_CURVE_OF_LAYOUT && shape.layout == TB_RAMP_PLAIN &&
                   !has_tagged_ramp(part);
    return assumed ? (tb_ramp_curve)style->untagged_curve : tb_ramp_layout_get(shape.layout)->curve;
}

bool tb_part_has_ids(const stage_part *part) {
    const stage_map *lightmap = part->maps[TB_LIGHTMAP];
    return lightmap && lightmap->reading.lightmap == TB_LIGHTMAP_GENSHIN &&
           lightmap->reading.has_alpha;
}

tb_ramp_layout tb_part_id_layout(const stage_part *part) {
    tb_ramp_layout layout = tb_part_ramp_shape(part).layout;
    return layout == TB_RAMP_PLAIN ? TB_RAMP_GENSHIN : layout;
}

bool tb_part_ids_tell_skin(const stage_part *part) {
    return tb_part_has_ids(part) && part->style.skin.otherwise != TB_DIFFUSE_CEL;
}

bool tb_ramp_model_find_skin(const batch *b, float *shares) {
    if (!tb_part_ids_tell_skin(b->part)) {
        return false;
    }
    tb_ramp_layout layout = tb_part_id_layout(b->part);
    int skin = tb_ramp_layout_get(layout)->skin;
    EACH_LANE(i, b->count) {
        shares[i] = tb_ramp_material_for(layout, b->lightmap.a[i]) == skin ? 1 : 0;
    }
    return true;
}

int tb_part_band(const stage_part *part, tb_ramp_shape shape, float lightmap_alpha) {
    const tb_ramp_style *style = &part->style.ramp;
    int night = style->night ? tb_ramp_layout_get(shape.layout)->night : 0;
    if (style->band >= 0) {
        return tb_min_int(style->band + night, shape.bands - 1);
    }
    float assumed =
        (part->takes_cloth_band ? tb_ramp_cloth_alpha : tb_ramp_skin_alpha)(shape.layout);
    float alpha = tb_part_has_ids(part) ? lightmap_alpha : assumed;
    tb_ramp_layout ids = shape.layout == TB_RAMP_PLAIN ? TB_RAMP_GENSHIN : shape.layout;
    int own = style->id_bands[tb_ramp_material_for(ids, alpha)];
    return own > 0 ? tb_min_int(own - 1 + night, shape.bands - 1)
                   : tb_ramp_band_for(shape, alpha, style->night);
}

static int band_of(const batch *b, tb_ramp_shape shape, int i) {
    if (b->part->style.ramp.band == TB_STACKED_BANDS) {
        return tb_min_int((int)(tb_saturate(b->uv[0].v[i]) * (float)shape.bands), shape.bands - 1);
    }
    return tb_part_band(b->part, shape, b->lightmap.a[i]);
}

int tb_ramp_model_band(const batch *b, int i) {
    return band_of(b, tb_part_ramp_shape(b->part), i);
}

static void choose_rows(batch *b) {
    const tb_ramp_style *style = &b->part->style.ramp;
    tb_ramp_shape shape = tb_part_ramp_shape(b->part);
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
    const float *painted = paint_channel(b, b->part->style.ramp.occlusion_paint);
    for (int i = 0; painted && i < b->count; i++) {
        b->lightmap.rgb.y[i] *= painted[i];
    }
    EACH_LANE(i, b->count) {
        float shadow = b->lightmap.rgb.y[i];
        float free = shadow < ALWAYS_DARK ? 0 : 1;
        float held_lit = (states & (shadow > ALWAYS_LIT)) ? 1 : 0;
        b->ao[i] = states ? free : open_share(shadow);
        b->shift[i] = (b->paint.rgb.y[i] - NEUTRAL_PAINT) * shift + held_lit;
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

void tb_ramp_model_shade(batch *b) {
    float u[LANES];
    lanes4 ramp;
    float mid_shadow = tb_ramp_u(tb_part_ramp_curve(b->part), MID_SHADOW);
    EACH_LANE(i, b->count) {
        u[i] = mid_shadow;
    }
    choose_rows(b);
    tb_ramp_model_tap(b, u, &ramp);
    EACH_LANE(i, b->count) {
        tb_lane_put(&b->shade, i, tb_mul(tb_lane(&b->base.rgb, i), tb_lane(&ramp.rgb, i)));
    }
}

/* For ramps that hold both sides of the terminator, whose colour is used as it is. With no ramp,
 * the shadow colour stands for the unlit side. */
TB_KERNEL static void light_by_table(const batch *b, bool starrail, lighting *restrict light) {
    float squared = b->part->style.squared;
    float u[LANES];
    lanes4 ramp;
    EACH_LANE(i, b->count) {
        tb_vec2 h = half_lambert(light, i, squared);
        float shifted = h.x + b->shift[i];
        u[i] = starrail ? tb_ramp_starrail_u(shifted, b->lightmap.rgb.y[i]) : b->ao[i] * shifted;
        light->lit[i] = soft_step(u[i] - (starrail ? STARRAIL_EDGE : 0.5F), h.y);
    }
    tb_ramp_model_tap(b, u, &ramp);
    float whitened = b->part->maps[TB_RAMP] ? 0 : 1;
    EACH_LANE(i, b->count) {
        tb_vec3 color = tb_mix3(tb_lane(&ramp.rgb, i), grey(1), whitened * light->lit[i]);
        tb_lane_put(&light->color, i, tb_mul(tb_lane(&b->base.rgb, i), color));
    }
}

/* For bands that hold the unlit side alone. */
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
    tb_ramp_curve curve = tb_part_ramp_curve(b->part);
    if (curve == TB_CURVE_SMOOTH) {
        light_by_atlas(b, light);
    } else {
        light_by_table(b, curve == TB_CURVE_STARRAIL, light);
    }
}
