/* Shading by a face shadow threshold map. Each texel holds the angle of light, round the head, at
 * which it turns dark. Both sides are read once, so that a sweep only compares. */
#include "render/diffuse.h"

/* The cosines of the light's angle between which eyes darken, as in Star Rail's shader. */
#define WHOLLY_DARK (-0.4F)
#define WHOLLY_LIT 0.0F

tb_face_convention tb_part_face_convention(const stage_part *part) {
    tb_face_convention convention = part->maps[TB_FACE_MAP]->reading.face;
    if (part->style.face.target >= 0) {
        convention.target = (tb_face_target_id)part->style.face.target;
    }
    return convention;
}

/* A face may be unwrapped in another tile than 0 to 1, where its colours repeat and its map is
 * clamped. This brings it back, but leaves what only grazes the border. */
TB_INLINE float in_first_tile(float place) {
    const float grazing = 1.0F / 256;
    return fabsf(place - 0.5F) < 0.5F + grazing ? place : place - floorf(place);
}

/* The map's values for light from one side, `dx` and `dy` pixels from each fragment. */
static void read_side(const batch *b, int side, float dx, float dy, float *values) {
    tb_face_convention convention = tb_part_face_convention(b->part);
    const tb_face_target *target = tb_face_target_get(convention.target);
    const uv_lanes *uv = &b->uv[b->part->style.maps[TB_FACE_MAP].uv_set];
    bool mirrored = side == 1 && target->other_channel < 0;
    float u[LANES];
    float v[LANES];
    EACH_LANE(i, b->count) {
        float own = in_first_tile(uv->u[i]) + uv->du_dx[i] * dx + uv->du_dy[i] * dy;
        u[i] = mirrored ? 2 * convention.mirror_u - own : own;
        v[i] = in_first_tile(uv->v[i]) + uv->dv_dx[i] * dx + uv->dv_dy[i] * dy;
    }
    lanes4 map;
    tb_batch_tap(b, TB_FACE_MAP, u, v, &map);
    const float *channels[] = {map.rgb.x, map.rgb.y, map.rgb.z, map.a};
    const float *chosen = channels[tb_face_channel_of(convention, side == 1)];
    EACH_LANE(i, b->count) {
        values[i] = chosen[i];
    }
}

void tb_face_model_prepare(batch *b) {
    const float reach = 0.5F;
    for (int side = 0; side < 2 && b->part->maps[TB_FACE_MAP]; side++) {
        float *value = b->face_value[side];
        float right[LANES];
        float below[LANES];
        read_side(b, side, 0, 0, value);
        read_side(b, side, reach, 0, right);
        read_side(b, side, 0, reach, below);
        float smooth = b->smoothing / reach;
        EACH_LANE(i, b->count) {
            b->face_change[side][i] =
                smooth * (fabsf(right[i] - value[i]) + fabsf(below[i] - value[i]));
        }
    }
}

static float angle_round_head(const stage_part *part, tb_vec3 toward) {
    return atan2f(tb_dot(toward, part->head.right), tb_dot(toward, part->head.forward));
}

/* The side that the light is on, and its threshold. */
static float threshold_for(const stage_part *part, tb_vec3 toward, int *side) {
    const float straight = 1e-6F; /* so that rounding does not mirror the map at 0 and 180 */
    *side = (tb_dot(toward, part->head.right) < -straight) != part->sides_swapped;
    return tb_face_threshold(tb_part_face_convention(part),
                             tb_degrees(angle_round_head(part, toward)));
}

TB_KERNEL static void light_face(const batch *b, lighting *restrict light) {
    EACH_LANE(i, b->count) {
        light->lit[i] = soft_step(light->cosine[i], light->change[i]);
    }
    if (b->part->maps[TB_FACE_MAP]) {
        int side = 0;
        float threshold = threshold_for(b->part, light->toward, &side);
        EACH_LANE(i, b->count) {
            float mapped =
                1 - soft_step(threshold - b->face_value[side][i], b->face_change[side][i]);
            light->lit[i] = tb_mix(light->lit[i], mapped, b->face_mask[i]);
        }
    } else if (b->part->style.face.whole) {
        float lit =
            tb_smoothstep(WHOLLY_DARK, WHOLLY_LIT, cosf(angle_round_head(b->part, light->toward)));
        EACH_LANE(i, b->count) {
            light->lit[i] = lit;
        }
    }
    float fixed = b->part->style.face.fixed_shadow;
    EACH_LANE(i, b->count) {
        light->lit[i] *= tb_mix(1, open_share(b->lightmap.rgb.y[i]), fixed);
        tb_lane_put(&light->color, i,
                    tb_mix3(tb_lane(&b->shade, i), tb_lane(&b->base.rgb, i), light->lit[i]));
    }
}

void tb_face_model_light(const batch *b, lighting *light) {
    light_face(b, light);
}
