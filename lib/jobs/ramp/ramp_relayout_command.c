#include "jobs/command.h"
#include "jobs/ramp/atlas_file.h"

typedef struct settings {
    const char *input;
    const char *output;
    int bands;
    int height;
    const char *order;
    tb_ramp_layout from;
    tb_ramp_layout layout;
    bool in_place;
} settings;

static const option options[] = {
    {"input", OPTION_INPUT, offsetof(settings, input), "ATLAS", "An atlas whose bands are intact",
     .positional = true, .required = true},
    {"output", OPTION_OUTPUT, offsetof(settings, output), "ATLAS",
     "The atlas to write: .png, .tga or .exr", .letter = 'o', .required = true},
    {"bands", OPTION_INT, offsetof(settings, bands), "N", "How many bands the input has",
     "from its tag or its rows", .low = 1, .high = TB_MAX_BANDS},
    {"height", OPTION_INT, offsetof(settings, height), "N", "The exact number of rows",
     "a power of two", .low = 1, .high = TB_MAX_SIDE},
    {"order", OPTION_TEXT, offsetof(settings, order), "I,J,...",
     "The input's bands to write, top first, counted from 0; they may repeat or be left out",
     "as the layouts need"},
    {"from", OPTION_CHOICE, offsetof(settings, from), "NAME", "The input's layout",
     "from its tag, or genshin for ten bands", .choices = tb_ramp_layout_name},
    {"layout", OPTION_CHOICE, offsetof(settings, layout), "NAME",
     "The layout to write; each material keeps its colours", "the input's",
     .choices = tb_ramp_layout_name},
    {"in-place", OPTION_FLAG, offsetof(settings, in_place), NULL, "Let the output be the input"},
    {0},
};

static tb_status parse_order(job *work, const char *text, int bands, int *order, int *count) {
    double *numbers = NULL;
    size_t length = 0;
    bool valid = options_parse_numbers(text, &work->arena, &numbers, &length);
    valid = valid && length <= TB_MAX_BANDS;
    for (size_t i = 0; valid && i < length; i++) {
        valid = numbers[i] >= 0 && numbers[i] < bands && numbers[i] == floor(numbers[i]);
        order[i] = valid ? (int)numbers[i] : 0;
    }
    *count = (int)length;
    return valid ? TB_OK
                 : tb_fail(&work->log, TB_BAD_USAGE,
                           "`order`: '%s' is not a list of up to %d bands from 0 to %d, parted by "
                           "commas",
                           text, TB_MAX_BANDS, bands - 1);
}

/* Changes `shape` from the input's to the output's. */
static tb_status choose_order(job *work, const settings *chosen, tb_ramp_shape *shape, int *order) {
    tb_ramp_shape before = *shape;
    if (chosen->order) {
        TB_TRY(parse_order(work, chosen->order, before.bands, order, &shape->bands));
    }
    if (job_given(work, "layout")) {
        shape->layout = chosen->layout;
    } else if (shape->bands != before.bands) {
        shape->layout = tb_ramp_layout_for(shape->bands);
    }
    if (!chosen->order && !tb_ramp_order_between(before.layout, shape->layout, order)) {
        for (int band = 0; band < shape->bands; band++) {
            order[band] = band;
        }
    }
    return TB_OK;
}

static tb_status relayout(job *work, const settings *chosen, const tb_image *source,
                          tb_image *strip, tb_image *atlas) {
    bool stated = job_given(work, "from");
    int bands = chosen->bands;
    int expected = stated ? tb_ramp_layout_get(chosen->from)->bands : 0;
    if (bands && expected && bands != expected) {
        return tb_fail(&work->log, TB_BAD_USAGE, "`from` %s has %d bands; leave `bands` out",
                       tb_ramp_layout_name((int)chosen->from), expected);
    }
    tb_ramp_shape shape = {0};
    TB_TRY(ramp_find_bands(work, chosen->input, source, bands ? bands : expected, &shape));
    TB_TRY(tb_ramp_strip(source, shape, strip, &work->log));
    shape.layout = stated ? chosen->from : shape.layout;
    int order[TB_MAX_BANDS];
    TB_TRY(choose_order(work, chosen, &shape, order));
    TB_TRY(tb_blame(&work->log,
                    tb_ramp_lay_out(strip, order, shape, chosen->height, atlas, &work->log),
                    chosen->input));
    return ramp_write(work, chosen->output, atlas);
}

static tb_status run(job *work, const void *given) {
    const settings *chosen = given;
    work->in_place = chosen->in_place;
    tb_image source = {0};
    tb_image strip = {0};
    tb_image atlas = {0};
    TB_TRY(ramp_read_atlas(work, chosen->input, chosen->bands, &source));
    tb_status status = relayout(work, chosen, &source, &strip, &atlas);
    tb_image_free(&source);
    tb_image_free(&strip);
    tb_image_free(&atlas);
    return status;
}

const command ramp_relayout_command = {
    .name = "ramp relayout",
    .summary = "Give an atlas a power-of-two height, or another order of bands",
    .details = "Rows are copied, never filtered, so no colour changes.",
    .example = "ramp relayout out/ramp.png -o try/ordered.png --layout ordered",
    .options = options,
    .settings_size = sizeof(settings),
    .run = run,
};
