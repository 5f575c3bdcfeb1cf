/* Texture taps. The texels' addresses are worked out across a whole batch, in vectors. Each tap
 * then mixes RGBA as one vector. The mipmap level comes from the longer side of a pixel's
 * footprint. */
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

typedef struct level_taps {
    int level[LANES];
    axis_taps across;
    axis_taps down;
    uint32_t texels[2][2][LANES]; /* by row, then column */
} level_taps;

typedef enum texel_format { RGBA_BYTES, OTHER_BYTES, WIDE_TEXELS, FLOAT_TEXELS } texel_format;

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
    /* All ones if a tap past either end wraps round to the other, and 0 if it stays there. */
    int repeat = wrap == TB_REPEAT ? -1 : 0;
    float rounded = nearest ? 1 : 0;
    EACH_LANE(i, count) {
        int last = tb_max_int(full_side >> levels[i], 1) - 1;
        float place = wrapped[i] * (float)(last + 1) + 0.5F;
        int second = (int)place;
        float share = place - (float)second;
        taps->share[i] = tb_mix(share, (float)(int)(share + 0.5F), rounded);
        taps->first[i] = second > 0 ? second - 1 : last & repeat;
        taps->second[i] = second <= last ? second : last & ~repeat;
    }
}

TB_INLINE texel byte_texel(const texture *self, int channels, size_t index) {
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

TB_INLINE texel read_texel(const texture *self, texel_format format, int level, size_t index) {
    switch (format) {
    case WIDE_TEXELS:
        return wide_texel(level > 0 ? self->levels[level] : self->image.pixels, index);
    case FLOAT_TEXELS:
        return float_texel(self->image.pixels, index);
    default:
        return byte_texel(self, format == RGBA_BYTES ? 4 : self->image.channels, index);
    }
}

TB_INLINE texel bilinear(const texture *self, texel_format format, const level_taps *taps, int i) {
    texel rows[2];
    for (int k = 0; k < 2; k++) {
        rows[k] = mix_texels(read_texel(self, format, taps->level[i], taps->texels[k][0][i]),
                             read_texel(self, format, taps->level[i], taps->texels[k][1][i]),
                             taps->across.share[i]);
    }
    texel mixed = mix_texels(rows[0], rows[1], taps->down.share[i]);
    return format == WIDE_TEXELS ? mixed * (1.0F / UINT16_MAX) : mixed;
}

TB_INLINE void find_taps(const texture *self, const tb_texture *how, const float *u, const float *v,
                         int count, level_taps *restrict taps) {
    locate(u, taps->level, self->image.width, how->wrap_u, how->nearest, count, &taps->across);
    locate(v, taps->level, self->image.height, how->wrap_v, how->nearest, count, &taps->down);
    /* NOLINTBEGIN(clang-analyzer-core.Undefined*): it misses that `locate` fills the same lanes */
    EACH_LANE(i, count) {
        int width = tb_max_int(self->image.width >> taps->level[i], 1);
        int upper = taps->down.first[i] * width;
        int lower = taps->down.second[i] * width;
        taps->texels[0][0][i] = upper + taps->across.first[i];
        taps->texels[0][1][i] = upper + taps->across.second[i];
        taps->texels[1][0][i] = lower + taps->across.first[i];
        taps->texels[1][1][i] = lower + taps->across.second[i];
    }
    /* NOLINTEND(clang-analyzer-core.Undefined*) */
}

/* `format` is the full size's, and a constant, so that each gets a loop of its own. */
TB_INLINE void read_level(const texture *self, texel_format format, const level_taps *taps,
                          int count, texel *restrict texels) {
    EACH_LANE(i, count) {
        texels[i] = taps->level[i] > 0 ? bilinear(self, WIDE_TEXELS, taps, i)
                                       : bilinear(self, format, taps, i);
    }
}

/* `blend` is how much of the next smaller level to mix in, or NULL for none. */
TB_INLINE void gather(const texture *self, const tb_texture *how, const float *u, const float *v,
                      level_taps *taps, const float *blend, int count, lanes4 *restrict out) {
    float wrapped_u[LANES];
    float wrapped_v[LANES];
    texel texels[LANES];
    wrap_lanes(u, how->wrap_u, count, wrapped_u);
    wrap_lanes(v, how->wrap_v, count, wrapped_v);
    find_taps(self, how, wrapped_u, wrapped_v, count, taps);
    if (self->image.depth == TB_U16) {
        read_level(self, WIDE_TEXELS, taps, count, texels);
    } else if (self->image.depth != TB_U8) {
        read_level(self, FLOAT_TEXELS, taps, count, texels);
    } else if (self->image.channels == 4) {
        read_level(self, RGBA_BYTES, taps, count, texels);
    } else {
        read_level(self, OTHER_BYTES, taps, count, texels);
    }
    if (blend) {
        EACH_LANE(i, count) {
            taps->level[i] = tb_min_int(taps->level[i] + 1, self->level_count - 1);
        }
        find_taps(self, how, wrapped_u, wrapped_v, count, taps);
        EACH_LANE(i, count) {
            texels[i] = mix_texels(texels[i], bilinear(self, WIDE_TEXELS, taps, i), blend[i]);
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
    level_taps taps;
    memset(taps.level, 0, sizeof taps.level);
    gather(self, how, u, v, &taps, NULL, count, out);
}

TB_KERNEL static void sample(const texture *self, const tb_texture *how, const uv_lanes *places,
                             int count, lanes4 *restrict out) {
    float u[LANES];
    float v[LANES];
    float blend[LANES];
    level_taps taps;
    int between_levels = 0;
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
        taps.level[i] = (int)level;
        blend[i] = level - (float)taps.level[i];
        between_levels |= blend[i] > 0;
    }
    gather(self, how, u, v, &taps, between_levels ? blend : NULL, count, out);
}

void tb_texture_tap(const texture *self, const tb_texture *how, const float *u, const float *v,
                    int count, lanes4 *out) {
    tap(self, how, u, v, count, out);
}

void tb_texture_sample(const texture *self, const tb_texture *how, const uv_lanes *places,
                       int count, lanes4 *out) {
    sample(self, how, places, count, out);
}
