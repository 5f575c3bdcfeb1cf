#include "jobs/command.h"
#include "jobs/job_output.h"
#include "jobs/ramp/atlas_file.h"
#include "jobs/ramp/band_answer.h"

typedef struct settings {
    const char *input;
    const char *output;
    tb_ramp_options ramp;
    bool describe;
} settings;

static const option options[] = {
    {"input", OPTION_INPUT, offsetof(settings, input), "SPEC.json", "The bands, as JSON",
     .positional = true, .required = true},
    {"output", OPTION_OUTPUT, offsetof(settings, output), "ATLAS",
     "The atlas to write: .png, .tga or .exr", .letter = 'o'},
    {"width", OPTION_INT, offsetof(settings, ramp.width), "N", "Texels from unlit to lit",
     "the spec's, or 256", .low = 1, .high = TB_MAX_SIDE},
    {"height", OPTION_INT, offsetof(settings, ramp.height), "N", "The exact number of rows",
     "the spec's, or a power of two", .low = 1, .high = TB_MAX_SIDE},
    {"layout", OPTION_CHOICE, offsetof(settings, ramp.layout), "NAME",
     "Which band each material takes", "the spec's, or genshin for ten bands",
     .choices = tb_ramp_layout_name},
    {"depth", OPTION_CHOICE, offsetof(settings, ramp.depth), "DEPTH", "Bits for each sample",
     "the spec's, or 8", .choices = tb_depth_name},
    {"describe", OPTION_FLAG, offsetof(settings, describe), NULL,
     "For an editor: add each band's stops to the JSON answer; it needs no output"},
    {0},
};

static tb_status run(job *work, const void *given) {
    const settings *chosen = given;
    if (!chosen->output && !chosen->describe) {
        return tb_fail(&work->log, TB_BAD_USAGE, "`output` is missing; add -o ramp.png");
    }
    ramp_spec spec;
    ramp_spec_defaults(&spec);
    TB_TRY(job_read_spec(work, chosen->input, ramp_spec_options, &spec));
    tb_ramp_options *ramp = &spec.ramp;
    ramp->width = job_given(work, "width") ? chosen->ramp.width : ramp->width;
    ramp->height = job_given(work, "height") ? chosen->ramp.height : ramp->height;
    ramp->layout = job_given(work, "layout") ? chosen->ramp.layout : ramp->layout;
    ramp->depth = job_given(work, "depth") ? chosen->ramp.depth : ramp->depth;
    TB_TRY(chosen->output ? job_image_depth(work, chosen->output, &ramp->depth) : TB_OK);

    tb_ramp_band *bands = NULL;
    int count = 0;
    TB_TRY(ramp_spec_bands(work, chosen->input, &spec, &bands, &count));
    if (chosen->describe) {
        TB_TRY(band_answer(work, &spec, bands, count));
    }
    if (!chosen->output) {
        return TB_OK;
    }
    tb_image atlas = {0};
    TB_TRY(
        tb_blame(&work->log, tb_ramp_build(bands, count, ramp, &atlas, &work->log), chosen->input));
    tb_status status = ramp_write(work, chosen->output, &atlas);
    tb_image_free(&atlas);
    return status;
}

const command ramp_build_command = {
    .name = "ramp build",
    .summary = "Make a ramp atlas from colour stops, gradient files or palettes",
    .details = "The smallest spec is {\"bands\": [\"#803030, #f0b090 80%, #fff 90%\"]}, top band "
               "first. The height is a power of two, so that no importer rescales it, and a "
               "bilinear tap at each band's centre reads that band alone.",
    .example = "ramp build ramp.json -o try/ramp.png",
    .options = options,
    .settings_size = sizeof(settings),
    .run = run,
    .spec = &(const option){.members = ramp_spec_options,
                            .item_size = sizeof(ramp_spec),
                            .item_defaults = ramp_spec_defaults},
};
