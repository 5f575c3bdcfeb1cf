/* Pixels say which kinds an image can be, and which it looks like. A binding or a name then picks
 * among those that it can be. They never overrule the pixels: "Face_Normal" may be the face with
 * its normal expression, and one game binds its face map as a lightmap. */
#include "recognise/texture.h"

#include "base/text.h"
#include "conventions/tag.h"
#include "image/image.h"
#include "recognise/texture_details.h"
#include "recognise/texture_names.h"

#define STRIP_ASPECT 4
#define STRIP_ROWS 64
#define UPRIGHT_ROWS 256
#define LEAST_FACE_SIDE 64
#define LARGEST_TABLE 1024 /* the side of a ramp, a LUT or a matcap */
#define BIT(kind) (1U << (kind))

const char *tb_texture_kind_name(int kind) {
    static const char *const names[TB_TEXTURE_KIND_COUNT + 1] = {
        "unknown",  "base", "shade", "emission", "normal", "matcap",    "face",
        "lightmap", "ramp", "lut",   "mask",     "lines",  "curvature", "outline"};
    return names[kind];
}

/* What the pixels alone say. */
typedef struct appearance {
    tb_texture_kind kind;
    unsigned rivals; /* other kinds that look the same */
    const char *why;
} appearance;

static bool is_strip(const tb_image *image) {
    return image->width >= STRIP_ASPECT * image->height && image->height <= STRIP_ROWS;
}

/* Beside a face map, a channel holds a copy of it, its other side, or a flat mask. */
static bool rest_are_masks(const tb_probes *probes, const tb_face_guess *face) {
    const float most_varied = 0.15F;
    for (int channel = 0; channel < 4; channel++) {
        bool is_map = (face->copies >> channel & 1) || channel == face->other_channel;
        if (!is_map && probes->channels[channel].varied > most_varied) {
            return false;
        }
    }
    return true;
}

static bool looks_like_face(const tb_image *image, const tb_probes *probes) {
    tb_face_guess face = tb_face_guess_from(probes);
    bool has_outline = probes->channels[face.channel].down > 0;
    return face.found && has_outline &&
           tb_min_int(image->width, image->height) >= LEAST_FACE_SIDE &&
           rest_are_masks(probes, &face);
}

static bool is_two_tone(const tb_probes *probes) {
    const float most_varied = 0.1F;
    return probes->channels[TB_RED].varied < most_varied &&
           probes->channels[TB_GREEN].varied < most_varied &&
           probes->channels[TB_BLUE].varied < most_varied;
}

static float brightness_at(const tb_probes *probes, int x, int y) {
    return probes->values[TB_RED][y][x] + probes->values[TB_GREEN][y][x] +
           probes->values[TB_BLUE][y][x];
}

/* A ramp is lit on the right, or if it is upright, opaque and white at the top. */
static bool runs_to_light(const tb_probes *probes) {
    const int last = TB_PROBES - 1;
    if (tb_probes_run_down(probes)) {
        const float white = 3 * (1 - TB_FAINT);
        return probes->channels[TB_ALPHA].low == 1 && brightness_at(probes, 0, 0) > white &&
               brightness_at(probes, 0, 0) > brightness_at(probes, 0, last);
    }
    float gain = 0;
    for (int y = 0; y < TB_PROBES; y++) {
        gain += brightness_at(probes, last, y) - brightness_at(probes, 0, y);
    }
    return gain > 0;
}

static appearance appearance_of_gradient(const tb_image *image, const tb_probes *probes) {
    const float most_jumps = 0.125F;
    bool small = tb_max_int(image->width, image->height) <= LARGEST_TABLE;
    if (is_strip(image) && probes->channels[TB_RED].jumps < most_jumps) {
        return (appearance){TB_TEXTURE_RAMP, runs_to_light(probes) ? 0 : BIT(TB_TEXTURE_MASK),
                            "it is a thin strip of gradients"};
    }
    if (tb_probes_run_across(probes) || tb_probes_run_down(probes)) {
        bool thin =
            tb_min_int(image->width, image->height) <= STRIP_ROWS && image->height <= UPRIGHT_ROWS;
        unsigned rivals = is_two_tone(probes) ? BIT(TB_TEXTURE_MASK) : BIT(TB_TEXTURE_BASE);
        return (appearance){TB_TEXTURE_RAMP, thin && runs_to_light(probes) ? 0 : rivals,
                            "it changes along one axis only"};
    }
    if (looks_like_face(image, probes)) {
        /* A face has an outline. A grey table is one smooth field from edge to edge. */
        bool may_be_table = small && tb_probes_are_grey(probes) &&
                            probes->channels[TB_RED].jumps == 0 &&
                            probes->channels[TB_RED].falls * probes->channels[TB_RED].rises == 0;
        return (appearance){TB_TEXTURE_FACE, may_be_table ? BIT(TB_TEXTURE_LUT) : 0,
                            "a channel climbs from one side to the other, beside copies or masks"};
    }
    if (small && tb_probes_slope(probes, TB_RED) > 0 && tb_probes_glow_red(probes)) {
        return (appearance){TB_TEXTURE_LUT, 0, "it runs from dark to light through a red glow"};
    }
    return (appearance){TB_TEXTURE_UNKNOWN};
}

static appearance appearance_of(const tb_image *image, const tb_probes *probes) {
    if (tb_probes_are_normals(probes)) {
        return (appearance){TB_TEXTURE_NORMAL, 0, "its colours are unit vectors"};
    }
    bool colours = tb_probes_are_colours(probes);
    if (tb_alpha_holds_ids(probes) && !is_strip(image)) {
        return (appearance){TB_TEXTURE_LIGHTMAP, colours ? BIT(TB_TEXTURE_BASE) : 0,
                            "its alpha is a few flat material ids"};
    }
    appearance gradient = appearance_of_gradient(image, probes);
    if (gradient.kind != TB_TEXTURE_UNKNOWN) {
        return gradient;
    }
    if (image->width == image->height && image->width <= LARGEST_TABLE &&
        tb_probes_are_disc(probes) && !is_two_tone(probes)) {
        return (appearance){TB_TEXTURE_MATCAP, 0, "it is a shaded disc that fills a square"};
    }
    if (tb_probes_are_grey(probes)) {
        bool may_be_cutout = probes->channels[TB_ALPHA].low < 1;
        return (appearance){TB_TEXTURE_MASK,
                            is_two_tone(probes) && !may_be_cutout ? 0 : BIT(TB_TEXTURE_BASE),
                            "it is grey"};
    }
    if (colours) {
        return (appearance){TB_TEXTURE_BASE, 0,
                            "its channels rise and fall together, as paint does"};
    }
    return (appearance){TB_TEXTURE_BASE, BIT(TB_TEXTURE_LIGHTMAP) | BIT(TB_TEXTURE_MASK),
                        "it is flat colours, or data packed in channels"};
}

/* Whether the pixels allow what a name says. */
static bool can_be(tb_texture_kind kind, const tb_image *image, const tb_probes *probes) {
    const float most_lean = 0.1F;
    switch (kind) {
    case TB_TEXTURE_NORMAL: /* B may have been dropped, or hold other data */
        return fabsf(probes->channels[TB_GREEN].mean - 0.5F) < most_lean &&
               (tb_probes_are_normals(probes) || !tb_probes_are_colours(probes));
    case TB_TEXTURE_FACE:
        return tb_face_guess_from(probes).found || tb_probes_are_grey(probes);
    case TB_TEXTURE_LUT: /* a strip is a colour grade */
        return !is_strip(image);
    case TB_TEXTURE_LIGHTMAP: /* one in floats is baked lighting */
        return image->depth < TB_HALF;
    default:
        return true;
    }
}

static tb_texture_guess decided(tb_texture_kind kind, unsigned rivals, const char *evidence) {
    tb_texture_guess guess = {
        .kind = kind, .sure = kind && !rivals, .candidates = (kind ? BIT(kind) : 0) | rivals};
    tb_format(guess.evidence, sizeof guess.evidence, "%s", evidence);
    return guess;
}

/* Face maps go by "lightmap", "shadow" and "mask" too, with "face" somewhere in the name. */
static bool is_face_by_another_name(const tb_name_words *name, tb_texture_kind said,
                                    const tb_image *image, const tb_probes *probes) {
    if (said != TB_TEXTURE_UNKNOWN && said != TB_TEXTURE_LIGHTMAP && said != TB_TEXTURE_MASK) {
        return false;
    }
    bool says_face = tb_words_have(name, "face facelightmap faceshadow 脸 顔 面");
    bool is_grey_slope = tb_probes_are_grey(probes) && tb_probes_run_across(probes) &&
                         !is_two_tone(probes) && !is_strip(image);
    if (said == TB_TEXTURE_MASK && !says_face) {
        return false;
    }
    return (says_face && is_grey_slope) ||
           ((says_face || said == TB_TEXTURE_LIGHTMAP) && looks_like_face(image, probes));
}

static tb_texture_guess guess_kind(const tb_image *image, const tb_name_words *name,
                                   tb_texture_kind bound_as) {
    tb_probes probes;
    tb_probes_take(image, &probes);
    tb_texture_kind named = tb_words_texture_kind(name);
    if (is_face_by_another_name(name, bound_as ? bound_as : named, image, &probes)) {
        return decided(TB_TEXTURE_FACE, 0,
                       "its name fits, and a channel climbs from one side to the other");
    }
    if (bound_as) {
        return decided(bound_as, 0, "a material uses it so");
    }
    if (named == TB_TEXTURE_LUT && is_strip(image)) {
        return decided(TB_TEXTURE_BASE, 0, "a LUT in a strip is a colour grade");
    }
    if (named && can_be(named, image, &probes)) {
        return decided(named, 0, "its name says so, and its pixels allow it");
    }
    appearance seen = appearance_of(image, &probes);
    return decided(seen.kind, seen.rivals, seen.why);
}

tb_texture_guess tb_recognise_texture(const tb_image *image, const char *path,
                                      tb_texture_kind bound_as) {
    tb_name_words name = tb_words_of_file(path);
    if (!image) {
        tb_texture_kind named = tb_words_texture_kind(&name);
        return bound_as ? decided(bound_as, 0, "a material uses it so")
                        : decided(named, 0, named ? "its name says so" : "its name tells nothing");
    }
    tb_texture_guess guess;
    char word[TB_TAG_SIZE];
    if (tb_tag_get(&image->tag, "kind", word)) {
        int kind = tb_max_int(tb_find_name(tb_texture_kind_name, word), TB_TEXTURE_UNKNOWN);
        guess = decided((tb_texture_kind)kind, 0, "its tag says so");
        guess.tagged = guess.sure = true;
    } else {
        guess = guess_kind(image, &name, bound_as);
    }
    if (guess.kind == TB_TEXTURE_FACE) {
        guess.face = tb_recognise_face_map(image);
    } else if (guess.kind == TB_TEXTURE_LIGHTMAP) {
        guess.lightmap = tb_recognise_lightmap(image, path);
    } else if (guess.kind == TB_TEXTURE_RAMP) {
        guess.ramp = tb_recognise_ramp(image, path);
    } else if (guess.kind == TB_TEXTURE_LUT) {
        guess.lut = tb_recognise_lut(image, path);
    }
    return guess;
}

tb_status tb_texture_require_sure(const tb_texture_guess *guess, const char *fix, tb_log *log) {
    if (guess->sure) {
        return TB_OK;
    }
    char kinds[TB_EVIDENCE_SIZE] = "";
    int length = 0;
    for (int kind = 0; kind < TB_TEXTURE_KIND_COUNT; kind++) {
        if (guess->candidates >> kind & 1) {
            length += tb_format(kinds + length, sizeof kinds - (size_t)length, "%s%s",
                                length ? " or " : "", tb_texture_kind_name(kind));
        }
    }
    return tb_fail(log, TB_BAD_INPUT, "its kind may be %s, since %s; %s",
                   length ? kinds : "anything", guess->evidence, fix);
}
