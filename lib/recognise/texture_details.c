#include "recognise/texture_details.h"

#include "base/text.h"
#include "conventions/tag.h"
#include "image/image.h"
#include "recognise/ramp_shape.h"
#include "recognise/texture_names.h"

/* The codes to each side of an id that count as it. One game paints its ids five codes high. */
#define ID_BELOW 4
#define ID_ABOVE 9

const char *tb_ramp_direction_name(int direction) {
    static const char *const names[] = {"rightward", "upward", "downward", NULL};
    return names[direction];
}

static bool is_copy(const tb_probes *probes, int channel, int of) {
    const float few = 0.02F;
    return tb_probes_slope(probes, channel) == tb_probes_slope(probes, of) &&
           tb_probes_difference(probes, channel, of) < few;
}

/* The channel with most of a slope. Of equal copies it is the first, and alpha is the last. */
static int steadiest_slope(const tb_probes *probes) {
    int best = -1;
    float most = 0;
    for (int channel = 0; channel < 4; channel++) {
        const tb_channel_survey *seen = &probes->channels[channel];
        float steps = fabsf(seen->rises - seen->falls);
        bool is_new = best < 0 || !is_copy(probes, channel, best);
        if (tb_probes_slope(probes, channel) != 0 && steps > most && is_new) {
            best = channel;
            most = steps;
        }
    }
    return best;
}

tb_face_guess tb_face_guess_from(const tb_probes *probes) {
    const unsigned grey = 1U << TB_RED | 1U << TB_GREEN | 1U << TB_BLUE;
    int best = steadiest_slope(probes);
    tb_face_guess guess = {best >= 0, grey, TB_RED, -1, false, TB_FACE_LINEAR};
    if (!guess.found) {
        return guess;
    }
    int red = tb_probes_slope(probes, TB_RED);
    if (red != 0 && tb_probes_slope(probes, TB_GREEN) == -red) {
        /* lilToon's B is the share of plain shading, which is 0. Ours marks the island. */
        bool has_island = probes->channels[TB_BLUE].high > TB_FAINT;
        return (tb_face_guess){true,    1U << TB_RED,
                               TB_RED,  TB_GREEN,
                               red < 0, has_island ? TB_FACE_TWO_SIDED : TB_FACE_LILTOON};
    }
    guess.copies = 0;
    for (int channel = 0; channel < 4; channel++) {
        guess.copies |= (unsigned)is_copy(probes, channel, best) << channel;
    }
    guess.channel = best;
    guess.lit_longest_on_left = tb_probes_slope(probes, best) < 0;
    guess.target = guess.channel == TB_ALPHA ? TB_FACE_STARRAIL : TB_FACE_LINEAR;
    return guess;
}

tb_face_guess tb_recognise_face_map(const tb_image *image) {
    tb_face_convention convention;
    if (tb_tag_is(&image->tag, "kind", "face") &&
        tb_face_tag_read(&image->tag, &convention, NULL) == TB_OK) {
        bool has_sides = tb_face_target_get(convention.target)->other_channel >= 0;
        tb_face_guess guess = {true,
                               0,
                               tb_face_channel_of(convention, false),
                               has_sides ? tb_face_channel_of(convention, true) : -1,
                               false,
                               convention.target};
        for (int channel = 0; channel < 4; channel++) {
            guess.copies |=
                (unsigned)(tb_face_channel_use(convention, channel) == TB_FACE_THIS_SIDE)
                << channel;
        }
        return guess;
    }
    tb_probes probes;
    tb_probes_take(image, &probes);
    return tb_face_guess_from(&probes);
}

typedef struct id_fit {
    float share; /* of the probes, whose alpha is one of the layout's codes */
    int ids;     /* that cover more than a speck */
} id_fit;

static id_fit fit_ids(const tb_probes *probes, tb_ramp_layout layout) {
    const int all = TB_PROBES * TB_PROBES;
    const tb_ramp_layout_row *row = tb_ramp_layout_get(layout);
    const float *alphas = (const float *)probes->values[TB_ALPHA];
    id_fit fit = {0};
    for (int id = 0; id < row->material_count; id++) {
        int near = 0;
        for (int i = 0; i < all; i++) {
            int above = (int)lroundf(alphas[i] * UINT8_MAX) - row->materials[id].code;
            near += above >= -ID_BELOW && above <= ID_ABOVE;
        }
        fit.share += (float)near / (float)all;
        fit.ids += near > all / 100;
    }
    return fit;
}

bool tb_alpha_holds_ids(const tb_probes *probes) {
    const int least_ids = 3;
    const float least_share = 0.85F;
    id_fit five = fit_ids(probes, TB_RAMP_GENSHIN);
    id_fit eight = fit_ids(probes, TB_RAMP_STARRAIL);
    id_fit best = eight.share > five.share ? eight : five;
    /* A soft edge on a clear ground has most of its probes at one code too. */
    int between = 0;
    const float *alphas = (const float *)probes->values[TB_ALPHA];
    for (int i = 0; i < TB_PROBES * TB_PROBES; i++) {
        between += alphas[i] > 0 && alphas[i] < 1;
    }
    float strays = (1 - best.share) * TB_PROBES * TB_PROBES;
    return best.ids >= least_ids && best.share > least_share && 3 * strays < (float)between;
}

/* Inner lines are thin: most dark probes have white alpha close by, on one side or another. An id
 * covers whole islands. */
static bool alpha_holds_lines(const tb_image *image, const tb_probes *probes) {
    const float white = 0.95F;
    const int reach = tb_max_int(image->width / 128, 1);
    int dark = 0;
    int thin = 0;
    for (int i = 0; i < TB_PROBES * TB_PROBES; i++) {
        if (probes->values[TB_ALPHA][i / TB_PROBES][i % TB_PROBES] > white) {
            continue;
        }
        int x = (2 * (i % TB_PROBES) + 1) * image->width / (2 * TB_PROBES);
        int y = (2 * (i / TB_PROBES) + 1) * image->height / (2 * TB_PROBES);
        bool beside_white = false;
        for (int side = 0; side < 4; side++) {
            int step = side % 2 ? reach : -reach;
            int near_x = tb_clamp_int(x + (side < 2 ? step : 0), 0, image->width - 1);
            int near_y = tb_clamp_int(y + (side < 2 ? 0 : step), 0, image->height - 1);
            beside_white = beside_white || tb_image_texel(image, near_x, near_y).w > white;
        }
        dark++;
        thin += beside_white;
    }
    const int least_side = 128; /* in a smaller image, islands are as thin as lines */
    return image->width >= least_side && dark > TB_PROBES / 4 && thin > dark * 2 / 3 &&
           dark < TB_PROBES * TB_PROBES / 2;
}

tb_lightmap_guess tb_recognise_lightmap(const tb_image *image, const char *path) {
    const float clear_lead = 0.01F;
    tb_probes probes;
    tb_probes_take(image, &probes);
    tb_name_words name = tb_words_of_file(path);
    bool inked = !tb_alpha_holds_ids(&probes) &&
                 (tb_words_have(&name, "ilm") || alpha_holds_lines(image, &probes));
    tb_lightmap_guess guess = {inked ? TB_LIGHTMAP_ILM : TB_LIGHTMAP_GENSHIN, TB_RAMP_GENSHIN};
    tb_lightmap_layout_read(image, &guess.layout, NULL);
    char word[TB_TAG_SIZE];
    int stated =
        tb_tag_get(&image->tag, "materials", word) ? tb_find_name(tb_ramp_layout_name, word) : -1;
    if (stated >= 0) {
        guess.materials = (tb_ramp_layout)stated;
    } else if (guess.layout == TB_LIGHTMAP_ILM) {
        guess.materials = TB_RAMP_PLAIN;
    } else if (fit_ids(&probes, TB_RAMP_STARRAIL).share >
               fit_ids(&probes, TB_RAMP_GENSHIN).share + clear_lead) {
        guess.materials = TB_RAMP_STARRAIL;
    }
    return guess;
}

tb_ramp_guess tb_recognise_ramp(const tb_image *image, const char *path) {
    tb_ramp_guess guess = {.direction = TB_RAMP_ACROSS};
    if (tb_ramp_shape_of(image, &guess.shape) == TB_RAMP_TAGGED) {
        return guess;
    }
    tb_ramp_course course = tb_ramp_course_of(image);
    if (course != TB_RAMP_ACROSS) {
        return (tb_ramp_guess){{TB_RAMP_BANDS, TB_RAMP_PLAIN, 1}, course};
    }
    /* Neighbouring bands may be equal, or blurred by compression, so the game's names count too. */
    tb_name_words name = tb_words_of_file(path);
    tb_ramp_layout named = tb_words_have(&name, "warm cool") ? TB_RAMP_STARRAIL : TB_RAMP_GENSHIN;
    int bands = tb_ramp_layout_get(named)->bands;
    if (tb_words_have(&name, "warm cool shadowramp") && image->height == 2 * bands) {
        guess.shape = (tb_ramp_shape){TB_RAMP_BANDS, named, bands};
    }
    return guess;
}

tb_lut_kind tb_recognise_lut(const tb_image *image, const char *path) {
    tb_name_words name = tb_words_of_file(path);
    tb_lut_kind named = TB_LUT_SKIN;
    for (int kind = TB_LUT_SKIN; tb_lut_kind_name(kind); kind++) {
        if (tb_words_have(&name, tb_lut_kind_name(kind))) {
            named = (tb_lut_kind)kind;
            break;
        }
    }
    tb_lut_axes axes;
    return tb_lut_axes_read(image, named, &axes, NULL) == TB_OK ? axes.kind : named;
}

/* A game's ramp holds the unlit side, and reaches its last colour far to the right. Any other has
 * its edge near the middle, or is still changing at its end. */
static bool ends_in_a_late_plateau(const tb_image *ramp, int row) {
    const float earliest = 0.7F;
    const float latest = 0.98F;
    const float level = 1.5F / UINT8_MAX;
    tb_vec3 lit = tb_xyz(tb_image_texel(ramp, ramp->width - 1, row));
    int start = ramp->width - 1;
    while (start > 0 &&
           tb_length(tb_sub(tb_xyz(tb_image_texel(ramp, start - 1, row)), lit)) < level) {
        start--;
    }
    float u = (float)start / (float)ramp->width;
    return u > earliest && u < latest && start < ramp->width - 1;
}

tb_ramp_curve tb_recognise_ramp_curve(const tb_image *ramp, tb_ramp_layout layout, int row) {
    if (layout == TB_RAMP_PLAIN && !ends_in_a_late_plateau(ramp, row)) {
        return TB_CURVE_STRAIGHT;
    }
    return tb_ramp_layout_get(layout)->curve;
}
