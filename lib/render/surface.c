/* The surface before any light falls on it: its place, normal, base colour and lightmap. */
#include "render/batch.h"

#define GRAZING 0.3F /* the least N·V that parallax divides by */

bool tb_batch_sample(const batch *b, int map, lanes4 *out) {
    const tb_texture *how = &b->part->style.maps[map];
    if (b->part->maps[map]) {
        tb_texture_sample(&b->part->maps[map]->sampled, how, &b->uv[how->uv_set], b->count, out);
    }
    return b->part->maps[map] != NULL;
}

bool tb_batch_tap(const batch *b, int map, const float *u, const float *v, lanes4 *out) {
    if (b->part->maps[map]) {
        tb_texture_tap(&b->part->maps[map]->sampled, &b->part->style.maps[map], u, v, b->count,
                       out);
    }
    return b->part->maps[map] != NULL;
}

TB_INLINE void fill_lanes4(lanes4 *lanes, int count, tb_vec4 value) {
    fill_lanes(&lanes->rgb, count, tb_xyz(value));
    EACH_LANE(i, count) {
        lanes->a[i] = value.w;
    }
}

TB_KERNEL static void tint_base(batch *restrict b, bool textured) {
    tb_vec4 color = b->part->style.base_color;
    if (!textured) {
        fill_lanes4(&b->base, b->count, (tb_vec4){1, 1, 1, 1});
    }
    float tint = b->part->style.vertex_tint ? 1 : 0;
    EACH_LANE(i, b->count) {
        tb_vec3 paint = tb_mix3(grey(1), tb_lane(&b->paint.rgb, i), tint);
        tb_lane_put(&b->base.rgb, i,
                    tb_mul(tb_mul(tb_lane(&b->base.rgb, i), tb_xyz(color)), paint));
        b->base.a[i] *= color.w * tb_mix(1, b->paint.a[i], tint);
    }
}

/* A decal doubles and multiplies what lies under it, in sRGB. Blending black or white comes near.
 */
static void make_decal(batch *b) {
    const float middle_grey = 0.2158F; /* code 128 */
    EACH_LANE(i, b->count) {
        float gain = b->base.rgb.y[i] / middle_grey;
        b->base.a[i] = tb_saturate(gain < 1 ? 1 - gain : (gain - 1) * middle_grey);
        tb_lane_put(&b->base.rgb, i, grey(gain < 1 ? 0 : 1));
    }
}

void tb_batch_base(batch *b) {
    tint_base(b, tb_batch_sample(b, TB_BASE_MAP, &b->base));
    if (b->part->style.decal) {
        make_decal(b);
    }
}

TB_KERNEL static void find_places(batch *restrict b, projection lens) {
    float perspective = lens.port.ortho ? 0 : 1;
    float metres = 1 / lens.focal;
    EACH_LANE(i, b->count) {
        tb_vec3 aside =
            tb_add_scaled(tb_scale(lens.right, b->x[i] * metres), lens.up, -b->y[i] * metres);
        tb_vec3 ray = tb_add_scaled(lens.forward, aside, perspective);
        tb_vec3 start = tb_add_scaled(lens.eye, aside, 1 - perspective);
        tb_lane_put(&b->position, i, tb_add_scaled(start, ray, b->depth[i]));
        tb_lane_put(&b->to_eye, i, unit(tb_scale(ray, -1)));
    }
}

TB_KERNEL static void find_frames(batch *restrict b) {
    EACH_LANE(i, b->count) {
        tb_vec3 normal = tb_lane(&b->normal, i);
        tb_vec3 raw = tb_lane(&b->tangent.rgb, i);
        tb_vec3 tangent = unit(tb_add_scaled(raw, normal, -tb_dot(raw, normal)));
        tb_lane_put(&b->tangent.rgb, i, tangent);
        tb_lane_put(&b->bitangent, i,
                    tb_scale(tb_cross(normal, tangent), copysignf(1, b->tangent.a[i])));
    }
}

/* Games keep other data in a normal map's B, so z is worked out from x and y, as engines do. */
TB_KERNEL static void bend_normals(batch *restrict b, const lanes4 *map, float strength) {
    EACH_LANE(i, b->count) {
        float x = 2 * map->rgb.x[i] - 1;
        float y = 2 * map->rgb.y[i] - 1;
        tb_vec3 bent = tb_scale(tb_lane(&b->normal, i), sqrtf(tb_max(1 - x * x - y * y, 0)));
        bent = tb_add_scaled(bent, tb_lane(&b->tangent.rgb, i), x * strength);
        bent = tb_add_scaled(bent, tb_lane(&b->bitangent, i), y * strength);
        tb_lane_put(&b->normal, i, unit(bent));
    }
}

TB_KERNEL static void round_normals(batch *restrict b, projection lens, const float *shares) {
    head_frame head = b->part->head;
    float turn = 1 / (lens.focal * tb_max(head.radius, 1e-9F));
    float perspective = lens.port.ortho ? 0 : 1;
    EACH_LANE(i, b->count) {
        tb_vec3 outward = unit(tb_sub(tb_lane(&b->position, i), head.centre));
        float step = turn * tb_mix(1, b->depth[i], perspective);
        tb_vec3 dx = tb_scale(lens.right, step);
        tb_vec3 dy = tb_scale(lens.up, -step);
        tb_lane_put(&b->normal, i, unit(tb_mix3(tb_lane(&b->normal, i), outward, shares[i])));
        tb_lane_put(&b->normal_dx, i, tb_mix3(tb_lane(&b->normal_dx, i), dx, shares[i]));
        tb_lane_put(&b->normal_dy, i, tb_mix3(tb_lane(&b->normal_dy, i), dy, shares[i]));
    }
}

static void shape_normals(batch *b, const projection *lens) {
    const tb_style *style = &b->part->style;
    lanes4 map;
    if (tb_batch_sample(b, TB_NORMAL_MAP, &map)) {
        bend_normals(b, &map, style->normal_strength);
    }
    if (style->face.sphere == 0 && style->model != TB_DIFFUSE_FACE) {
        return;
    }
    bool masked = tb_batch_sample(b, TB_FACE_MASK, &map);
    const float *painted = paint_channel(b, style->face.sphere_paint);
    float shares[LANES];
    EACH_LANE(i, b->count) {
        b->face_mask[i] = masked ? map.rgb.x[i] : 1;
        shares[i] = style->face.sphere * b->face_mask[i] * (painted ? painted[i] : 1);
    }
    round_normals(b, *lens, shares);
}

TB_KERNEL static void find_facing(batch *restrict b) {
    EACH_LANE(i, b->count) {
        b->facing[i] = tb_saturate(tb_dot(tb_lane(&b->normal, i), tb_lane(&b->to_eye, i)));
        b->facing_change[i] = cosine_change(b, i, tb_lane(&b->to_eye, i));
    }
}

/* The base map is read where the eye's ray meets an iris behind the surface. */
static void sample_iris(batch *b) {
    uv_lanes *uv = &b->uv[b->part->style.maps[TB_BASE_MAP].uv_set];
    uv_lanes surface = *uv;
    EACH_LANE(i, b->count) {
        float reach = b->part->style.eye.parallax / tb_max(b->facing[i], GRAZING);
        uv->u[i] -= reach * tb_dot(tb_lane(&b->to_eye, i), tb_lane(&b->tangent.rgb, i));
        uv->v[i] += reach * tb_dot(tb_lane(&b->to_eye, i), tb_lane(&b->bitangent, i));
    }
    tb_batch_base(b);
    *uv = surface;
}

void tb_surface_prepare(batch *b, const shading *frame) {
    find_places(b, frame->seen->lens);
    if (b->part->paint) {
        find_frames(b);
    }
    shape_normals(b, &frame->seen->lens);
    find_facing(b);
    if (b->part->style.eye.parallax != 0) {
        sample_iris(b);
    } else {
        tb_batch_base(b);
    }
    if (!tb_batch_sample(b, TB_LIGHTMAP, &b->lightmap)) {
        const tb_lightmap_channel *channels = tb_lightmap_channels(TB_LIGHTMAP_GENSHIN);
        fill_lanes4(&b->lightmap, b->count,
                    (tb_vec4){channels[0].neutral, channels[1].neutral, channels[2].neutral,
                              channels[3].neutral});
    }
}
