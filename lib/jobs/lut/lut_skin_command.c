#include "jobs/command.h"
#include "jobs/lut/lut_options.h"
#include "jobs/ramp/atlas_file.h"
#include "recognise/ramp_shape.h"
#include "recognise/texture.h"

typedef struct settings {
    const char *output;
    const char *ramp;
    int band;
    tb_ramp_curve curve;
    lut_profile_choice profile;
    tb_skin_lut_options skin;
} settings;

static const option options[] = {
    {"output", OPTION_OUTPUT, offsetof(settings, output), "LUT",
     "The LUT to write: .png, .tga or .exr", .letter = 'o', .required = true},
    {"format", OPTION_INCLUDE, offsetof(settings, skin.format), .members = lut_format_options},
    {"profile", OPTION_INCLUDE, offsetof(settings, profile), .members = lut_profile_options},
    {"surface", OPTION_CHOICE, offsetof(settings, skin.surface), "NAME",
     "What the light is gathered over", .choices = tb_skin_surface_name},
    {"curvature", OPTION_VECTOR, offsetof(settings, skin.format.axes.v_range), "MIN,MAX",
     "1/r at the bottom and at the top, in 1/mm", .count = 2, .high = 1000},
    {"ramp", OPTION_INPUT, offsetof(settings, ramp), "IMAGE",
     "A toon ramp to multiply into every row"},
    {"band", OPTION_INT, offsetof(settings, band), "N",
     "Which band of a ramp atlas to take, from 0 at the top", "the skin's",
     .high = TB_MAX_BANDS - 1},
    {"ramp-curve", OPTION_CHOICE, offsetof(settings, curve), "NAME",
     "How N.L leads to the ramp's u; auto goes by its layout, or else by where it turns light",
     .choices = tb_ramp_curve_name},
    {"floor", OPTION_FLOAT, offsetof(settings, skin.format.axes.floor), "F",
     "The share of the ramp's colour that stays where no light arrives", .high = 1},
    {0},
};

static void defaults(void *memory) {
    settings *chosen = memory;
    chosen->skin = tb_skin_lut_defaults();
    chosen->profile.profile = chosen->skin.profile;
}

static tb_status choose_ramp_row(job *work, const settings *chosen, const tb_image *ramp,
                                 tb_skin_lut_options *skin) {
    tb_ramp_shape shape = {.bands = 1};
    bool one_ramp = tb_ramp_rows_agree(ramp, shape) && !tb_ramp_tag_read(&ramp->tag, &shape);
    tb_ramp_evidence evidence = one_ramp ? TB_RAMP_MEASURED : tb_ramp_shape_of(ramp, &shape);
    bool has_skin = evidence != TB_RAMP_ASSUMED && shape.layout != TB_RAMP_PLAIN;
    bool given = job_given(work, "band");
    if (shape.axes != TB_RAMP_BANDS) {
        return tb_fail(&work->log, TB_BAD_INPUT,
                       "it changes from top to bottom, so it is no 1-D ramp or atlas; give an "
                       "image that runs from unlit on the left to lit on the right");
    }
    if (given ? chosen->band >= shape.bands : shape.bands > 1 && !has_skin) {
        return tb_fail(&work->log, given ? TB_BAD_USAGE : TB_BAD_INPUT,
                       "it holds %d band%s; choose one with `band`, from 0 at the top to %d",
                       shape.bands, tb_plural(shape.bands), shape.bands - 1);
    }
    int band =
        given ? chosen->band : tb_ramp_band_for(shape, tb_ramp_skin_alpha(shape.layout), false);
    skin->ramp = ramp;
    skin->ramp_row = (int)(tb_ramp_band_v(shape, band) * (float)ramp->height);
    skin->ramp_curve =
        chosen->curve ? chosen->curve : tb_recognise_ramp_curve(ramp, shape.layout, skin->ramp_row);
    job_say(work, "Took band %d of the %d in %s, by `ramp-curve` %s.", band, shape.bands,
            chosen->ramp, tb_ramp_curve_name((int)skin->ramp_curve));
    return TB_OK;
}

static tb_status bake(job *work, const settings *chosen, tb_image *ramp) {
    tb_skin_lut_options skin = chosen->skin;
    TB_TRY(lut_format_settle(work, chosen->output, &skin.format));
    TB_TRY(lut_profile_settle(work, &chosen->profile, &skin.profile));
    if (chosen->ramp) {
        TB_TRY(job_read_image(work, chosen->ramp, ramp, &work->log));
        bool turned = false;
        TB_TRY(chosen->band > 0 ? TB_OK : ramp_turn_across(work, chosen->ramp, ramp, &turned));
        TB_TRY(tb_blame(&work->log, choose_ramp_row(work, chosen, ramp, &skin), chosen->ramp));
    } else if (job_given(work, "floor") || job_given(work, "band") || chosen->curve) {
        tb_warn(&work->log, "`floor`, `band` and `ramp-curve` do nothing without `ramp`");
    }
    tb_image lut = {0};
    TB_TRY(tb_skin_lut_bake(&skin, &lut, &work->log));
    return lut_write(work, chosen->output, &lut);
}

static tb_status run(job *work, const void *chosen) {
    tb_image ramp = {0};
    tb_status status = bake(work, chosen, &ramp);
    tb_image_free(&ramp);
    return status;
}

const command lut_skin_command = {
    .name = "lut skin",
    .summary = "Integrate a skin LUT over N.L and curvature",
    .details = "u is N.L * 0.5 + 0.5, and curvature rises from the image's bottom to its top.",
    .example = "lut skin --surface sphere -o try/skin.png",
    .options = options,
    .settings_size = sizeof(settings),
    .defaults = defaults,
    .run = run,
};
