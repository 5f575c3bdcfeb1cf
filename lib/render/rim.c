/* Light along the silhouette: by Fresnel's term, and by depth for an even width. */
#include "base/approximate.h"
#include "render/batch.h"

static bool is_black(tb_vec3 color) {
    return tb_dot(color, color) == 0;
}

TB_KERNEL static void find_fresnel(batch *restrict b) {
    tb_rim_style rim = b->part->style.rim;
    lanes4 mask;
    if (!tb_batch_sample(b, TB_RIM_MAP, &mask)) {
        fill_lanes(&mask.rgb, b->count, grey(1));
    }
    float smoothed[LANES];
    EACH_LANE(i, b->count) {
        float edge = tb_pow(tb_saturate(1 - b->facing[i] + rim.lift), rim.power);
        add_to_lane(&b->steady, i, tb_scale(tb_mul(rim.toon_color, tb_lane(&mask.rgb, i)), edge));
        smoothed[i] = tb_smoothstep(rim.from, rim.to, edge);
    }
    lanes4 colors;
    tb_map_through_ramp(b, TB_FRESNEL_RAMP, smoothed, &colors);
    EACH_LANE(i, b->count) {
        tb_vec3 masked = tb_mul(tb_lane(&colors.rgb, i), tb_lane(&mask.rgb, i));
        tb_lane_put(&b->fresnel, i,
                    tb_scale(tb_mul(masked, tb_lane(&b->base.rgb, i)), rim.fresnel));
    }
}

/* How much of what lies `pixels` away, the way that the normal leans, is far behind. */
TB_KERNEL static void open_beside(const batch *b, const depth_map *depths, float pixels,
                                  float strength, float *shares) {
    projection lens = depths->lens;
    float gap = b->part->style.rim.depth_gap;
    tb_lanes places;
    EACH_LANE(i, b->count) {
        tb_vec3 normal = tb_lane(&b->normal, i);
        tb_vec3 way = unit((tb_vec3){tb_dot(normal, lens.right), -tb_dot(normal, lens.up), 0});
        tb_lane_put(&places, i,
                    tb_add_scaled((tb_vec3){b->x[i], b->y[i], b->depth[i] + gap}, way, pixels));
    }
    tb_depth_map_nearer(depths, &places, b->count, shares);
    EACH_LANE(i, b->count) {
        shares[i] = strength * (1 - shares[i]);
    }
}

void tb_rim_prepare(batch *b, const shading *frame) {
    const tb_rim_style *rim = &b->part->style.rim;
    if (rim->fresnel > 0 || !is_black(rim->toon_color)) {
        find_fresnel(b);
    }
    if (rim->depth > 0) {
        open_beside(b, frame->depths, rim->depth_width, rim->depth, b->depth_rim);
    }
    if (rim->fill > 0) {
        float fill[LANES];
        open_beside(b, frame->depths, rim->fill_width, rim->fill, fill);
        EACH_LANE(i, b->count) {
            add_to_lane(&b->steady, i,
                        tb_scale(tb_mul(tb_lane(&b->base.rgb, i), rim->fill_color),
                                 fill[i] * (1 - b->facing[i])));
        }
    }
}

TB_KERNEL static void light_rims(const batch *b, lighting *restrict light) {
    tb_rim_style rim = b->part->style.rim;
    if (rim.fresnel > 0) {
        EACH_LANE(i, b->count) {
            tb_vec3 color = tb_add_scaled(tb_scale(rim.lit_color, tb_saturate(light->cosine[i])),
                                          rim.dark_color, tb_saturate(-light->cosine[i]));
            add_to_lane(&light->color, i, tb_mul(tb_lane(&b->fresnel, i), color));
        }
    }
    if (rim.depth > 0) {
        EACH_LANE(i, b->count) {
            tb_vec3 color = tb_mix3(rim.dark_color, rim.lit_color, light->lit[i]);
            add_to_lane(&light->color, i,
                        tb_scale(tb_mul(tb_lane(&b->base.rgb, i), color), b->depth_rim[i]));
        }
    }
}

void tb_rim_light(const batch *b, lighting *light) {
    if (b->part->style.rim.fresnel > 0 || b->part->style.rim.depth > 0) {
        light_rims(b, light);
    }
}
