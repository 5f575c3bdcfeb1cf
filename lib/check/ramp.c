/* Ramp atlases: what a resize has done to them or will do, and where shaders tap them. */
#include "check/check_assets.h"
#include "ramp/restore.h"
#include "recognise/ramp_shape.h"

#define SAFE_ROWS 6     /* a band this high keeps its centre under any usual kernel */
#define VISIBLE_CODES 2 /* of error in a tap */

/* As Unity's importer rounds. */
static int nearest_power_of_two(int height) {
    int above = 1;
    while (above < height) {
        above *= 2;
    }
    return above - height <= height - above / 2 ? above : above / 2;
}

/* The last finding goes once the bands have a fitting height. */
static void offer_new_height(const tb_image *atlas, const tb_ramp_analysis *analysis,
                             tb_findings *findings) {
    tb_ramp_shape shape = analysis->shape;
    bool intact = analysis->state == TB_RAMP_CLEAN && tb_ramp_rows_agree(atlas, shape);
    bool restorable = analysis->state == TB_RAMP_BLURRED &&
                      tb_ramp_explain(analysis, atlas->height, NULL) == TB_OK;
    if (intact || restorable) {
        tb_findings_fix(findings, intact ? "ramp relayout" : "ramp restore", "bands=%d height=%d",
                        shape.bands, tb_ramp_default_height(shape.bands));
    }
}

static void check_height(const tb_image *atlas, const tb_ramp_analysis *analysis,
                         tb_findings *findings) {
    tb_ramp_shape shape = analysis->shape;
    int nearest = nearest_power_of_two(atlas->height);
    if (nearest != atlas->height && shape.bands > 1 && nearest < SAFE_ROWS * shape.bands) {
        tb_findings_add(
            findings, TB_CODE_RAMP_RESCALED, (tb_place){0},
            "its height of %d is no power of two, so by default Unity rescales it to %d "
            "rows and its %d bands bleed into each other",
            atlas->height, nearest, shape.bands);
        offer_new_height(atlas, analysis, findings);
    }
}

typedef struct tap {
    int row;     /* the upper of the two that it reads */
    float codes; /* how much of the farther one it takes in */
} tap;

static tap worse_tap(const tb_image *atlas, float v, tap worst) {
    float place = tb_clamp(v * (float)atlas->height - 0.5F, 0, (float)atlas->height - 1);
    int row = (int)place;
    float share = tb_min(place - (float)row, (float)row + 1 - place);
    for (int x = 0; x < atlas->width && row + 1 < atlas->height; x++) {
        tb_vec3 step = tb_sub(tb_xyz(tb_image_texel(atlas, x, row)),
                              tb_xyz(tb_image_texel(atlas, x, row + 1)));
        float codes =
            share * UINT8_MAX * tb_max(fabsf(step.x), tb_max(fabsf(step.y), fabsf(step.z)));
        worst = codes > worst.codes ? (tap){row, codes} : worst;
    }
    return worst;
}

/* Tutorials' shaders scale the lightmap's alpha into a v that runs up, and add to it by day. */
static float tutorial_v(int code, bool night) {
    const float scale = 0.45F;
    const float day_offset = 0.55F;
    return 1 - (scale * (float)code / UINT8_MAX + (night ? 0 : day_offset));
}

static void check_taps(const tb_image *atlas, const tb_ramp_analysis *analysis,
                       tb_findings *findings) {
    tb_ramp_shape shape = analysis->shape;
    tap worst = {0};
    for (int band = 0; band < shape.bands; band++) {
        worst = worse_tap(atlas, tb_ramp_band_v(shape, band), worst);
    }
    const tb_ramp_layout_row *layout = tb_ramp_layout_get(shape.layout);
    for (int i = 0; layout->alpha_tap && i < layout->material_count; i++) {
        worst = worse_tap(atlas, tutorial_v(layout->materials[i].code, false), worst);
        worst = worse_tap(atlas, tutorial_v(layout->materials[i].code, true), worst);
    }
    if (worst.codes >= VISIBLE_CODES) {
        tb_findings_add(
            findings, TB_CODE_RAMP_TAP_ON_BORDER, tb_place_texels(0, worst.row, atlas->width, 2),
            "with %d bands in %d rows, a tap falls on the border between rows %d and %d, "
            "and is up to %.0f codes off",
            shape.bands, atlas->height, worst.row, worst.row + 1, worst.codes);
        offer_new_height(atlas, analysis, findings);
    }
}

static bool is_explained(const tb_ramp_analysis *analysis) {
    return analysis->state == TB_RAMP_CLEAN || analysis->state == TB_RAMP_BLURRED;
}

/* `known`: a tag or the user says that it has bands, so it is not simply a 2-D ramp. */
static void tell_damage(const tb_image *atlas, const tb_ramp_analysis *analysis, bool known,
                        tb_findings *findings) {
    tb_place all = tb_place_texels(0, 0, atlas->width, atlas->height);
    int bands = analysis->shape.bands;
    if (analysis->state == TB_RAMP_BLURRED && analysis->damage >= VISIBLE_CODES) {
        tb_findings_add(
            findings, TB_CODE_RAMP_BLURRED, all,
            "it was resized to %d rows, so its %d bands are mixed and taps are up to %d codes off",
            atlas->height, bands, analysis->damage);
        offer_new_height(atlas, analysis, findings);
    } else if (analysis->state == TB_RAMP_COMPRESSED) {
        tb_findings_add(
            findings, TB_CODE_RAMP_BLURRED, all,
            "its 4x4 blocks show BC1 (DXT1) compression, which mixes bands and cannot be undone");
    } else if (known && bands > atlas->height) {
        tb_findings_add(findings, TB_CODE_RAMP_BLURRED, all, "%d rows cannot hold %d bands",
                        atlas->height, bands);
    } else if (known && !is_explained(analysis)) {
        tb_findings_add(findings, TB_CODE_RAMP_BLURRED, all,
                        "the rows within its %d bands differ, in a way that no one resize explains",
                        bands);
    }
}

tb_status tb_check_ramp(const tb_image *atlas, int bands, tb_ramp_shape *shape,
                        tb_findings *findings, tb_log *log) {
    tb_ramp_evidence evidence = tb_ramp_shape_of(atlas, shape);
    bool tagged = evidence == TB_RAMP_TAGGED;
    bool has_no_bands = tagged && !bands && shape->axes != TB_RAMP_BANDS;
    if (!tb_check_finite(atlas, TB_CODE_FILE_NON_FINITE, findings) || has_no_bands) {
        return TB_OK;
    }
    /* Bands that are crisp need no explaining, even if the shader expects another number. */
    bool crisp = evidence != TB_RAMP_ASSUMED && 2 * shape->bands <= atlas->height &&
                 tb_ramp_rows_agree(atlas, *shape);
    tb_ramp_restore_options options = tb_ramp_restore_defaults();
    options.bands = crisp ? 0 : bands;
    tb_ramp_analysis analysis = {.state = TB_RAMP_UNEXPLAINED, .shape = *shape};
    if (crisp || tb_max_int(bands, shape->bands) <= TB_MAX_RESTORED_BANDS) {
        TB_TRY(tb_ramp_analyze(atlas, &options, &analysis, NULL, log));
    } else if (tb_ramp_rows_agree(atlas, *shape)) {
        analysis.state = TB_RAMP_CLEAN;
    }
    if (bands && bands != analysis.shape.bands) {
        analysis.shape = (tb_ramp_shape){TB_RAMP_BANDS, tb_ramp_layout_for(bands), bands};
    }
    tell_damage(atlas, &analysis, tagged || bands, findings);
    if (tagged || bands || is_explained(&analysis)) {
        *shape = analysis.shape;
        check_height(atlas, &analysis, findings);
    } else if (analysis.state == TB_RAMP_SMOOTH) {
        *shape = (tb_ramp_shape){TB_RAMP_SOFTNESS, TB_RAMP_PLAIN, 1};
    }
    if (analysis.state == TB_RAMP_CLEAN) {
        check_taps(atlas, &analysis, findings);
    }
    return TB_OK;
}
