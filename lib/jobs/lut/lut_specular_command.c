#include "jobs/command.h"
#include "jobs/lut/lut_options.h"

typedef struct settings {
    const char *output;
    tb_lut_format format;
} settings;

static const option options[] = {
    {"output", OPTION_OUTPUT, offsetof(settings, output), "LUT",
     "The LUT to write: .png, .tga or .exr", .letter = 'o', .required = true},
    {"shape", OPTION_INCLUDE, offsetof(settings, format), .members = lut_shape_options},
    {0},
};

static void defaults(void *memory) {
    ((settings *)memory)->format = tb_lut_format_defaults(TB_LUT_SPECULAR);
}

static tb_status run(job *work, const void *given) {
    settings chosen = *(const settings *)given;
    TB_TRY(lut_format_settle(work, chosen.output, &chosen.format));
    tb_image lut = {0};
    TB_TRY(tb_specular_lut_bake(&chosen.format, &lut, &work->log));
    return lut_write(work, chosen.output, &lut);
}

const command lut_specular_command = {
    .name = "lut specular",
    .summary = "Tabulate Beckmann's distribution over N.H and roughness",
    .details = "u is N.H, and roughness rises from 0 at the image's bottom to 1 at its top. It "
               "stores 0.5 * P^0.1, so a shader takes pow(2 * tap, 10).",
    .example = "lut specular -o try/specular.png",
    .options = options,
    .settings_size = sizeof(settings),
    .defaults = defaults,
    .run = run,
};
