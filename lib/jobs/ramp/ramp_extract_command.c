#include "jobs/command.h"
#include "jobs/job_output.h"
#include "jobs/ramp/atlas_file.h"

typedef struct settings {
    const char *input;
    const char *output;
    int bands;
} settings;

static const option options[] = {
    {"input", OPTION_INPUT, offsetof(settings, input), "ATLAS", "An atlas whose bands are intact",
     .positional = true, .required = true},
    {"output", OPTION_OUTPUT, offsetof(settings, output), "SPEC.json", "The spec to write",
     .letter = 'o', .required = true},
    {"bands", OPTION_INT, offsetof(settings, bands), "N", "How many bands the atlas has",
     "from its tag or its rows", .low = 1, .high = TB_MAX_BANDS},
    {0},
};

/* `rows` is the atlas, or its strip where the rows of a band differ. */
static tb_status print_bands(job *work, const tb_image *rows, tb_ramp_shape shape, tb_buffer *text,
                             size_t *stop_count) {
    for (int top = 0, band = 0; band < shape.bands; band++) {
        int end = top + 1;
        while (end < rows->height && tb_ramp_row_band(shape, rows->height, end) == band) {
            end++;
        }
        tb_stops stops = {0};
        TB_TRY(tb_ramp_fit_stops(rows, top, end - top, &work->arena, &stops, &work->log));
        tb_buffer_print(text, "    \"");
        tb_stops_print(stops, text);
        tb_buffer_print(text, "\"%s\n", band + 1 < shape.bands ? "," : "");
        *stop_count += stops.count;
        top = end;
    }
    return TB_OK;
}

static tb_status extract(job *work, const settings *chosen, const tb_image *atlas, tb_image *strip,
                         tb_buffer *text) {
    tb_ramp_shape shape = {0};
    TB_TRY(ramp_find_bands(work, chosen->input, atlas, chosen->bands, &shape));
    if (!tb_ramp_rows_agree(atlas, shape)) {
        TB_TRY(tb_ramp_strip(atlas, shape, strip, &work->log));
    }
    const char *layout = tb_ramp_layout_name((int)shape.layout);
    tb_buffer_print(text, "{\n  \"width\": %d,\n", atlas->width);
    if (atlas->height != tb_ramp_default_height(shape.bands)) {
        tb_buffer_print(text, "  \"height\": %d,\n", atlas->height);
    }
    tb_buffer_print(text, "  \"layout\": \"%s\",\n  \"bands\": [\n", layout);
    size_t stops = 0;
    TB_TRY(print_bands(work, strip->pixels ? strip : atlas, shape, text, &stops));
    tb_buffer_print(text, "  ]\n}\n");
    if (text->failed) {
        return tb_out_of_memory(&work->log);
    }
    TB_TRY(job_write(work, chosen->output, tb_buffer_span(text)));
    job_set(work, "bands", json_integer(shape.bands));
    job_set(work, "layout", json_string(layout));
    job_set(work, "stops", json_integer((json_int_t)stops));
    job_say(work, "Wrote %s: %zu stops in %d band%s. Edit it, and run 'toonbake ramp build' on it.",
            chosen->output, stops, shape.bands, shape.bands == 1 ? "" : "s");
    return TB_OK;
}

static tb_status run(job *work, const void *given) {
    const settings *chosen = given;
    if (!tb_path_has_extension(chosen->output, "json")) {
        return tb_fail(&work->log, TB_BAD_USAGE, "%s: a spec is JSON; end its name with .json",
                       chosen->output);
    }
    tb_image atlas = {0};
    tb_image strip = {0};
    tb_buffer text = {0};
    TB_TRY(ramp_read(work, chosen->input, &atlas));
    tb_status status = extract(work, chosen, &atlas, &strip, &text);
    tb_image_free(&atlas);
    tb_image_free(&strip);
    tb_buffer_free(&text);
    return status;
}

const command ramp_extract_command = {
    .name = "ramp extract",
    .summary = "Turn an atlas into a spec of colour stops, to edit as text",
    .details = "It fits few stops, from which 'ramp build' remakes the atlas within one code.",
    .example = "ramp extract out/ramp.png -o try/ramp.json",
    .options = options,
    .settings_size = sizeof(settings),
    .run = run,
};
