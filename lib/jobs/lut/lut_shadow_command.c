#include "jobs/command.h"
#include "jobs/lut/lut_options.h"

typedef struct settings {
    const char *output;
    lut_profile_choice profile;
    tb_shadow_lut_options shadow;
} settings;

static const option options[] = {
    {"output", OPTION_OUTPUT, offsetof(settings, output), "LUT",
     "The LUT to write: .png, .tga or .exr", .letter = 'o', .required = true},
    {"format", OPTION_INCLUDE, offsetof(settings, shadow.format), .members = lut_format_options},
    {"profile", OPTION_INCLUDE, offsetof(settings, profile), .members = lut_profile_options},
    {"penumbra", OPTION_VECTOR, offsetof(settings, shadow.format.axes.v_range), "MIN,MAX",
     "The penumbra's width at the bottom and at the top, in mm", .count = 2, .high = 10000},
    {"sharpen", OPTION_FLOAT, offsetof(settings, shadow.sharpen), "F",
     "How many times narrower the shadow's edge becomes, to leave room for the glow", .low = 1,
     .high = 100},
    {0},
};

static void defaults(void *memory) {
    settings *chosen = memory;
    chosen->shadow = tb_shadow_lut_defaults();
    chosen->profile.profile = chosen->shadow.profile;
}

static tb_status run(job *work, const void *given) {
    const settings *chosen = given;
    tb_shadow_lut_options shadow = chosen->shadow;
    TB_TRY(lut_format_settle(work, chosen->output, &shadow.format));
    TB_TRY(lut_profile_settle(work, &chosen->profile, &shadow.profile));
    tb_image lut = {0};
    TB_TRY(tb_shadow_lut_bake(&shadow, &lut, &work->log));
    return lut_write(work, chosen->output, &lut);
}

const command lut_shadow_command = {
    .name = "lut shadow",
    .summary = "Integrate skin scattering across a shadow's edge",
    .details = "u is the shadow value, and the penumbra widens from the image's bottom to its top.",
    .example = "lut shadow -o try/shadow.png",
    .options = options,
    .settings_size = sizeof(settings),
    .defaults = defaults,
    .run = run,
};
