#include "jobs/check/looks.h"

#include <string.h>

#define PROBES 48 /* along each side */
#define ALL (PROBES * PROBES)
#define STRIP_ASPECT 4
#define STRIP_ROWS 64
#define FACE_SIDE 64 /* the least */
#define FAINT 0.02F
#define GENTLE 0.15F /* the most that a gradient changes from one probe to the next */
#define ONE_WAY 3    /* times as many steps one way as the other */

enum { RED, GREEN, BLUE, ALPHA };

typedef struct channel_looks {
    int rises; /* gentle steps, to the right */
    int falls;
    int jumps;    /* steep ones */
    int downward; /* and of either sign, down the image */
    int between;  /* probes that are neither black nor white */
} channel_looks;

typedef struct looks {
    channel_looks channels[4];
    int coloured;
    int glowing; /* dark, and red */
    int tinted;  /* clearly neither red nor its opposite */
} looks;

static void add_step(channel_looks *channel, float value, float left, float above) {
    channel->rises += value > left && value < left + GENTLE;
    channel->falls += value < left && value > left - GENTLE;
    channel->jumps += fabsf(value - left) >= GENTLE;
    channel->downward += fabsf(value - above) > FAINT / 4;
    channel->between += value > FAINT && value < 1 - FAINT;
}

static looks look_at(const tb_image *image) {
    looks seen = {0};
    tb_vec4 row[PROBES];
    for (int i = 0; i < ALL; i++) {
        int x = i % PROBES;
        tb_vec4 texel = tb_image_texel(image, (2 * x + 1) * image->width / (2 * PROBES),
                                       (2 * (i / PROBES) + 1) * image->height / (2 * PROBES));
        tb_vec4 left = x > 0 ? row[x - 1] : texel;
        tb_vec4 above = i >= PROBES ? row[x] : texel;
        row[x] = texel;
        add_step(&seen.channels[RED], texel.x, left.x, above.x);
        add_step(&seen.channels[GREEN], texel.y, left.y, above.y);
        add_step(&seen.channels[BLUE], texel.z, left.z, above.z);
        add_step(&seen.channels[ALPHA], texel.w, left.w, above.w);
        bool coloured = fabsf(texel.x - texel.y) + fabsf(texel.y - texel.z) > FAINT;
        seen.coloured += coloured;
        seen.glowing += coloured && texel.x > texel.y && texel.y < GENTLE;
        seen.tinted += fabsf(texel.y - texel.z) > 2 * GENTLE;
    }
    return seen;
}

/* 1 or -1 for a channel that is mostly one gradient across the image, and else 0. */
static int slope_of(const channel_looks *channel) {
    const int least = ALL / 10;
    if (channel->rises > least && channel->rises > ONE_WAY * channel->falls) {
        return 1;
    }
    return channel->falls > least && channel->falls > ONE_WAY * channel->rises ? -1 : 0;
}

static bool is_lower(char c) {
    return c >= 'a' && c <= 'z';
}

/* Whether the file's name has this word, as in skin_lut, SkinLUT or Body_LightMap. */
static bool is_named(const char *path, const char *word) {
    const char *name = tb_path_name(path);
    for (const char *at = name; *at; at++) {
        bool starts = at == name || !tb_is_letter(at[-1]) || !is_lower(*at);
        if (starts && tb_starts_ignoring_case(at, word) && !is_lower(at[strlen(word)])) {
            return true;
        }
    }
    return false;
}

static bool has_ids(const tb_image *image) {
    const int least_ids = 3;
    const size_t rest_share = 20;
    if (image->channels != 4 || image->depth != TB_U8) {
        return false;
    }
    size_t counts[4][TB_CODE_COUNT];
    tb_level levels[TB_MAX_LEVELS];
    size_t rest = 0;
    tb_lightmap_histogram(image, counts);
    int count = tb_lightmap_levels(counts[ALPHA], levels, &rest);
    size_t texels = (size_t)image->width * (size_t)image->height;
    int large = 0;
    for (int i = 0; i < count; i++) {
        large += levels[i].texels > texels / rest_share;
    }
    return large >= least_ids && rest < texels / rest_share;
}

static tb_face_target_id target_of(const looks *seen) {
    int red = slope_of(&seen->channels[RED]);
    if (slope_of(&seen->channels[ALPHA]) != 0 && red == 0) {
        return TB_FACE_STARRAIL;
    }
    return red != 0 && slope_of(&seen->channels[GREEN]) == -red ? TB_FACE_TWO_SIDED
                                                                : TB_FACE_LINEAR;
}

tb_face_target_id looks_face_target(const tb_image *image) {
    looks seen = look_at(image);
    return target_of(&seen);
}

asset_kind looks_like(const char *path, const tb_image *image) {
    looks seen = look_at(image);
    const channel_looks *red = &seen.channels[RED];
    bool strip = image->width >= STRIP_ASPECT * image->height && image->height <= STRIP_ROWS;
    bool grey = seen.coloured == 0;
    bool says_face = is_named(path, "face") || is_named(path, "sdf");
    if (is_named(path, "lut") || is_named(path, "skinlut")) {
        return strip ? ASSET_OTHER : ASSET_LUT; /* a strip is a colour grade */
    }
    if (is_named(path, "ramp") ||
        (strip && red->jumps < ALL / 8 && seen.channels[ALPHA].between < ALL / 2)) {
        return ASSET_RAMP;
    }
    bool large = tb_min_int(image->width, image->height) >= FACE_SIDE;
    if (target_of(&seen) != TB_FACE_LINEAR &&
        (says_face || (large && seen.channels[BLUE].between < ALL / 20))) {
        return ASSET_FACE;
    }
    if (grey && (says_face ? red->between > ALL / 10
                           : large && slope_of(red) != 0 && red->downward > ALL / 20)) {
        return ASSET_FACE;
    }
    bool says_lightmap = is_named(path, "lightmap") || is_named(path, "ilm");
    if ((says_lightmap && image->depth < TB_HALF) || has_ids(image)) {
        return ASSET_LIGHTMAP;
    }
    if (red->downward + seen.channels[GREEN].downward == 0 && red->between > 0) {
        return ASSET_RAMP;
    }
    if (slope_of(red) != 0 && seen.glowing > ALL / 50 && seen.tinted == 0) {
        return ASSET_LUT;
    }
    return ASSET_OTHER;
}

tb_lut_kind looks_lut_kind(const char *path) {
    for (int kind = TB_LUT_SKIN; tb_lut_kind_name(kind); kind++) {
        if (is_named(path, tb_lut_kind_name(kind))) {
            return (tb_lut_kind)kind;
        }
    }
    return TB_LUT_SKIN;
}

tb_lightmap_layout looks_lightmap_layout(const char *path) {
    return is_named(path, "ilm") ? TB_LIGHTMAP_ILM : TB_LIGHTMAP_GENSHIN;
}
