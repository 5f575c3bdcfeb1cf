#include "jobs/command.h"
#include "jobs/job_output.h"
#include "jobs/ramp/atlas_file.h"
#include "recognise/ramp_shape.h"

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

/* Opens a band's entry. Where the layout has materials, it is an object that names its own. */
static bool print_material(tb_ramp_layout layout, int band, tb_buffer *text) {
    const tb_ramp_layout_row *row = tb_ramp_layout_get(layout);
    bool night = row->night > 0 && band >= row->night;
    const char *time = night ? " by night" : " by day";
    for (int i = 0; i < row->material_count; i++) {
        const tb_ramp_material *material = &row->materials[i];
        if (material->band == band - (night ? row->night : 0)) {
            tb_buffer_print(text, "{\"name\": \"%s%s\", \"material\": \"%s\", \"stops\": ",
                            material->name, row->night > 0 ? time : "", material->name);
            return true;
        }
    }
    return false;
}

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
        tb_buffer_print(text, "    ");
        bool named = print_material(shape.layout, band, text);
        tb_buffer_print(text, "\"");
        tb_stops_print(stops, text);
        tb_buffer_print(text, "\"%s%s\n", named ? "}" : "", band + 1 < shape.bands ? "," : "");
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
    bool survives_import =
        tb_is_power_of_two(atlas->height) && tb_ramp_taps_are_pure(shape, atlas->height);
    if (survives_import && atlas->height != tb_ramp_default_height(shape.bands)) {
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
    if (!survives_import) {
        job_say(work,
                "%d rows do not survive import, so the spec builds %d; `height` can say otherwise.",
                atlas->height, tb_ramp_default_height(shape.bands));
    }
    job_say(work, "Wrote %s: %zu stops in %d band%s. Edit it, and run 'toonbake ramp build' on it.",
            chosen->output, stops, shape.bands, tb_plural(shape.bands));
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
    TB_TRY(ramp_read_atlas(work, chosen->input, chosen->bands, &atlas));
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
