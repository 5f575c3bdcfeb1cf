/* Texture taps. Addresses are worked out across a batch, and each tap mixes RGBA as one vector. */
#include "base/approximate.h"
#include "render/texture.h"

typedef float texel __attribute__((vector_size(16)));
typedef int32_t whole_texel __attribute__((vector_size(16)));

/* Along one axis, the two texels of each tap and the share of the second. */
typedef struct axis_taps {
    int first[LANES];
    int second[LANES];
    float share[LANES];
} axis_taps;

TB_INLINE void wrap_lanes(const float *places, tb_wrap wrap, int count, float *restrict wrapped) {
    EACH_LANE(i, count) {
        float place = places[i];
        if (wrap == TB_REPEAT) {
            place -= floorf(place);
        } else if (wrap == TB_MIRROR) {
            place = 1 - fabsf(place - 2 * floorf(place / 2) - 1);
        }
        wrapped[i] = tb_saturate(place);
    }
}

TB_INLINE void locate(const float *wrapped, const int *levels, int full_side, tb_wrap wrap,
                      bool nearest, int count, axis_taps *restrict taps) {
    int repeat = wrap == TB_REPEAT ? -1 : 0;
    float sharpness = nearest ? 0 : 1;
    EACH_LANE(i, count) {
        int last = tb_max_int(full_side >> levels[i], 1) - 1;
        float place = wrapped[i] * (float)(last + 1) + 0.5F;
        int second = (int)place;
        taps->share[i] = soft_step(place - (float)second - 0.5F, sharpness);
        taps->first[i] = second > 0 ? second - 1 : last & repeat;
        taps->second[i] = second <= last ? second : last & ~repeat;
    }
}

TB_INLINE texel byte_texel(const texture *self, size_t index) {
    int channels = self->image.channels;
    const uint8_t *bytes = (const uint8_t *)self->image.pixels + index * (size_t)channels;
    int step = channels >= 3;
    float alpha = channels % 2 ? 1 : (float)bytes[channels - 1] * (1.0F / 255);
    return (texel){self->decode[bytes[0]], self->decode[bytes[step]], self->decode[bytes[2 * step]],
                   alpha};
}

TB_INLINE texel wide_texel(const uint16_t *samples, size_t index) {
    const uint16_t *at = samples + 4 * index;
    return __builtin_convertvector((whole_texel){at[0], at[1], at[2], at[3]}, texel);
}

TB_INLINE texel float_texel(const float *samples, size_t index) {
    texel value;
    memcpy(&value, samples + 4 * index, sizeof value);
    return value;
}

TB_INLINE texel mix_texels(texel a, texel b, float share) {
    return a + (b - a) * share;
}

TB_INLINE texel bilinear(const texture *self, int level, const axis_taps *across,
                         const axis_taps *down, int i) {
    size_t width = (size_t)tb_max_int(self->image.width >> level, 1);
    size_t rows[2] = {(size_t)down->first[i] * width, (size_t)down->second[i] * width};
    size_t left = (size_t)across->first[i];
    size_t right = (size_t)across->second[i];
    float share = across->share[i];
    texel mixed[2];
    if (level > 0 || self->image.depth == TB_U16) {
        const uint16_t *wide = level > 0 ? self->levels[level] : self->image.pixels;
        for (int k = 0; k < 2; k++) {
            mixed[k] = mix_texels(wide_texel(wide, rows[k] + left),
                                  wide_texel(wide, rows[k] + right), share);
        }
        return mix_texels(mixed[0], mixed[1], down->share[i]) / (float)UINT16_MAX;
    }
    if (self->image.depth == TB_U8) {
        for (int k = 0; k < 2; k++) {
            mixed[k] = mix_texels(byte_texel(self, rows[k] + left),
                                  byte_texel(self, rows[k] + right), share);
        }
    } else {
        for (int k = 0; k < 2; k++) {
            mixed[k] = mix_texels(float_texel(self->image.pixels, rows[k] + left),
                                  float_texel(self->image.pixels, rows[k] + right), share);
        }
    }
    return mix_texels(mixed[0], mixed[1], down->share[i]);
}

/* `blend` is how much of the next smaller level to mix in, or NULL for none. */
TB_INLINE void gather(const texture *self, const tb_texture *how, const float *u, const float *v,
                      int *levels, const float *blend, int count, lanes4 *restrict out) {
    float wrapped_u[LANES];
    float wrapped_v[LANES];
    axis_taps across;
    axis_taps down;
    texel texels[LANES];
    wrap_lanes(u, how->wrap_u, count, wrapped_u);
    wrap_lanes(v, how->wrap_v, count, wrapped_v);
    for (int round = 0; round < (blend ? 2 : 1); round++) {
        EACH_LANE(i, count) {
            levels[i] = tb_min_int(levels[i] + round, self->level_count - 1);
        }
        locate(wrapped_u, levels, self->image.width, how->wrap_u, how->nearest, count, &across);
        locate(wrapped_v, levels, self->image.height, how->wrap_v, how->nearest, count, &down);
        EACH_LANE(i, count) {
            if (round == 0) {
                texels[i] = bilinear(self, levels[i], &across, &down, i);
            } else if (blend[i] > 0) {
                texel smaller = bilinear(self, levels[i], &across, &down, i);
                texels[i] = mix_texels(texels[i], smaller, blend[i]);
            }
        }
    }
    const float *values = (const float *)texels;
    EACH_LANE(i, count) {
        tb_lane_put(&out->rgb, i, (tb_vec3){values[4 * i], values[4 * i + 1], values[4 * i + 2]});
        out->a[i] = values[4 * i + 3];
    }
}

TB_KERNEL static void tap(const texture *self, const tb_texture *how, const float *u,
                          const float *v, int count, lanes4 *restrict out) {
    int levels[LANES] = {0};
    gather(self, how, u, v, levels, NULL, count, out);
}

TB_KERNEL static void sample(const texture *self, const tb_texture *how, const uv_lanes *places,
                             int count, lanes4 *restrict out) {
    float u[LANES];
    float v[LANES];
    float blend[LANES];
    int levels[LANES];
    tb_vec3 to_u = {how->transform[0][0], how->transform[0][1], how->transform[0][2]};
    tb_vec3 to_v = {how->transform[1][0], how->transform[1][1], how->transform[1][2]};
    tb_vec3 columns = tb_scale(to_u, (float)self->image.width);
    tb_vec3 rows = tb_scale(to_v, (float)self->image.height);
    float smallest = (float)(self->level_count - 1);
    EACH_LANE(i, count) {
        tb_vec3 place = {places->u[i], places->v[i], 1};
        u[i] = tb_dot(to_u, place);
        v[i] = tb_dot(to_v, place);
        tb_vec3 dx = {places->du_dx[i], places->dv_dx[i], 0};
        tb_vec3 dy = {places->du_dy[i], places->dv_dy[i], 0};
        tb_vec3 step_x = {tb_dot(columns, dx), tb_dot(rows, dx), 0};
        tb_vec3 step_y = {tb_dot(columns, dy), tb_dot(rows, dy), 0};
        float squared = tb_max(tb_max(tb_dot(step_x, step_x), tb_dot(step_y, step_y)), 1);
        float level = tb_clamp(tb_log2(squared) / 2, 0, smallest);
        levels[i] = (int)level;
        blend[i] = level - (float)levels[i];
    }
    gather(self, how, u, v, levels, blend, count, out);
}

void tb_texture_tap(const texture *self, const tb_texture *how, const float *u, const float *v,
                    int count, lanes4 *out) {
    tap(self, how, u, v, count, out);
}

void tb_texture_sample(const texture *self, const tb_texture *how, const uv_lanes *places,
                       int count, lanes4 *out) {
    sample(self, how, places, count, out);
}
