/* What lies on a surface whatever the light: matcaps, the eye's layers, emission and ink. */
#include "conventions/line_texture.h"
#include "render/batch.h"

#define MATCAP_RADIUS 0.495F /* as in MToon, to stay off the image's border */
#define INK_SATURATION 0.6F
#define INK_DARKNESS 0.8F

void tb_map_through_ramp(const batch *b, int map, const float *values, lanes4 *colors) {
    float middle[LANES];
    EACH_LANE(i, b->count) {
        middle[i] = 0.5F;
        tb_lane_put(&colors->rgb, i, grey(values[i]));
    }
    tb_batch_tap(b, map, values, middle, colors);
}

TB_KERNEL static void find_matcap_places(const batch *b, tb_vec3 up, float *restrict u,
                                         float *restrict v) {
    EACH_LANE(i, b->count) {
        tb_vec3 right = unit(tb_cross(up, tb_lane(&b->to_eye, i)));
        tb_vec3 above = tb_cross(tb_lane(&b->to_eye, i), right);
        u[i] = 0.5F + MATCAP_RADIUS * tb_dot(right, tb_lane(&b->normal, i));
        v[i] = 0.5F - MATCAP_RADIUS * tb_dot(above, tb_lane(&b->normal, i));
    }
}

bool tb_matcap_tap(const batch *b, const shading *frame, int map, lanes4 *out) {
    if (!b->part->maps[map]) {
        return false;
    }
    float u[LANES];
    float v[LANES];
    find_matcap_places(b, frame->seen->lens.up, u, v);
    return tb_batch_tap(b, map, u, v, out);
}

static void add_layer(batch *b, const lanes4 *layer, float strength) {
    EACH_LANE(i, b->count) {
        add_to_lane(&b->steady, i, tb_scale(tb_lane(&layer->rgb, i), layer->a[i] * strength));
    }
}

void tb_add_matcaps(batch *b, const shading *frame) {
    const tb_style *style = &b->part->style;
    lanes4 layer;
    lanes4 mask;
    if (tb_matcap_tap(b, frame, TB_MATCAP_MAP, &layer)) {
        if (!tb_batch_sample(b, TB_RIM_MAP, &mask)) {
            fill_lanes(&mask.rgb, b->count, grey(1));
        }
        EACH_LANE(i, b->count) {
            tb_vec3 color = tb_mul(tb_lane(&layer.rgb, i), style->matcap_color);
            if (style->matcap_multiplies) {
                tb_lane_put(&b->base.rgb, i, tb_mul(tb_lane(&b->base.rgb, i), color));
            } else {
                add_to_lane(&b->steady, i, tb_mul(color, tb_lane(&mask.rgb, i)));
            }
        }
    }
    if (tb_batch_sample(b, TB_EYE_HIGHLIGHT_MAP, &layer)) {
        add_layer(b, &layer, style->eye.highlight);
    }
    if (tb_matcap_tap(b, frame, TB_EYE_REFLECTION_MAP, &layer)) {
        add_layer(b, &layer, style->eye.reflection);
    }
}

void tb_add_emission(batch *b, bool for_bloom) {
    tb_glow_style glow = b->part->style.glow;
    if (tb_dot(glow.color, glow.color) == 0 && glow.by_alpha == 0) {
        return;
    }
    lanes4 map;
    lanes4 mask;
    if (!tb_batch_sample(b, TB_EMISSION_MAP, &map)) {
        fill_lanes(&map.rgb, b->count, grey(1));
    }
    if (!for_bloom || !tb_batch_sample(b, TB_BLOOM_MASK, &mask)) {
        fill_lanes(&mask.rgb, b->count, grey(1));
    }
    float strength = for_bloom ? glow.bloom : 1;
    EACH_LANE(i, b->count) {
        tb_vec3 own = tb_scale(tb_mul(tb_lane(&map.rgb, i), glow.color), glow.strength);
        tb_vec3 emitted = tb_add_scaled(own, tb_mul(tb_lane(&b->base.rgb, i), glow.alpha_color),
                                        b->base.a[i] * glow.by_alpha);
        add_to_lane(&b->steady, i, tb_scale(emitted, strength * mask.rgb.x[i]));
    }
}

static void add_drawn_lines(batch *b) {
    const tb_image *image = &b->part->maps[TB_LINES_MAP]->sampled.image;
    const uv_lanes *uv = &b->uv[b->part->style.maps[TB_LINES_MAP].uv_set];
    float spread = b->part->maps[TB_LINES_MAP]->reading.spread;
    tb_vec2 size = {(float)image->width, (float)image->height};
    lanes4 distances;
    tb_batch_sample(b, TB_LINES_MAP, &distances);
    EACH_LANE(i, b->count) {
        tb_vec3 dx = {uv->du_dx[i] * size.x, uv->dv_dx[i] * size.y, 0};
        tb_vec3 dy = {uv->du_dy[i] * size.x, uv->dv_dy[i] * size.y, 0};
        float footprint = b->smoothing * tb_max(tb_length(dx), tb_length(dy));
        b->ink[i] = tb_max(b->ink[i], tb_lines_ink(distances.rgb.x[i], spread, footprint));
    }
}

static void add_detail(batch *b) {
    lanes4 detail;
    if (tb_batch_sample(b, TB_DETAIL_MAP, &detail)) {
        EACH_LANE(i, b->count) {
            b->ink[i] = 1 - (1 - b->ink[i]) * detail.rgb.y[i];
        }
    }
}

/* An untagged lightmap is `genshin` by custom, but the cel model has no use for ids. */
bool tb_part_alpha_holds_lines(const stage_part *part) {
    const stage_map *lightmap = part->maps[TB_LIGHTMAP];
    if (!lightmap) {
        return false;
    }
    bool untagged = !lightmap->sampled.image.tag.text[0];
    return lightmap->reading.lightmap == TB_LIGHTMAP_ILM ||
           (untagged && part->style.model == TB_DIFFUSE_CEL);
}

void tb_add_ink(batch *b) {
    const stage_part *part = b->part;
    bool in_alpha = tb_part_alpha_holds_lines(part);
    if (!in_alpha && !part->maps[TB_LINES_MAP] && !part->maps[TB_DETAIL_MAP]) {
        return;
    }
    EACH_LANE(i, b->count) {
        b->ink[i] = in_alpha ? 1 - b->lightmap.a[i] : 0;
    }
    if (part->maps[TB_LINES_MAP]) {
        add_drawn_lines(b);
    }
    add_detail(b);
    EACH_LANE(i, b->count) {
        b->ink[i] = tb_saturate(b->ink[i] * part->style.lines.inner);
        tb_lane_put(&b->steady, i,
                    tb_mix3(tb_lane(&b->steady, i), part->style.lines.inner_color, b->ink[i]));
    }
}

TB_KERNEL static void darken_base(batch *restrict b, tb_vec3 tint) {
    EACH_LANE(i, b->count) {
        tb_vec3 base = tb_lane(&b->base.rgb, i);
        /* A channel within a code of the strongest ties with it, so that greys stay grey. */
        float tie = tb_max(tb_max(base.x, base.y), base.z) - 1.0F / 255;
        tb_vec3 strongest = {base.x >= tie ? base.x : 0, base.y >= tie ? base.y : 0,
                             base.z >= tie ? base.z : 0};
        tb_vec3 saturated = tb_mix3(base, strongest, INK_SATURATION);
        tb_lane_put(&b->steady, i, tb_scale(tb_mul(tb_mul(saturated, base), tint), INK_DARKNESS));
    }
}

void tb_color_hull(batch *b) {
    const tb_line_style *lines = &b->part->style.lines;
    if (lines->from_base) {
        tb_batch_base(b);
        darken_base(b, lines->color);
    } else {
        fill_lanes(&b->steady, b->count, lines->color);
    }
    EACH_LANE(i, b->count) {
        b->ink[i] = 1;
    }
}
