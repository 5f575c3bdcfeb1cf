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
static float open_beside(const batch *b, int i, const depth_map *depths, float pixels) {
    tb_vec3 normal = tb_lane(&b->normal, i);
    tb_vec3 way =
        unit((tb_vec3){tb_dot(normal, depths->lens.right), -tb_dot(normal, depths->lens.up), 0});
    return 1 - tb_depth_map_nearer(depths, b->x[i] + way.x * pixels, b->y[i] + way.y * pixels,
                                   b->depth[i] + b->part->style.rim.depth_gap);
}

void tb_rim_prepare(batch *b, const shading *frame) {
    const tb_rim_style *rim = &b->part->style.rim;
    if (rim->fresnel > 0 || !is_black(rim->toon_color)) {
        find_fresnel(b);
    }
    for (int i = 0; rim->depth > 0 && i < b->count; i++) {
        b->depth_rim[i] = rim->depth * open_beside(b, i, frame->depths, rim->depth_width);
    }
    for (int i = 0; rim->fill > 0 && i < b->count; i++) {
        float fill = rim->fill * open_beside(b, i, frame->depths, rim->fill_width);
        add_to_lane(
            &b->steady, i,
            tb_scale(tb_mul(tb_lane(&b->base.rgb, i), rim->fill_color), fill * (1 - b->facing[i])));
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
