#include "jobs/ramp/band.h"

#include "formats/gradients/gradient_file.h"
#include "jobs/ramp/atlas_file.h"
#include "recognise/ramp_shape.h"

#include <string.h>

/* How much of the base colour the two ends keep, from Gooch and others, 1998. */
#define COOL_SHARE 0.2F
#define WARM_SHARE 0.6F
#define LISTED_GRADIENTS 12

const option band_spec_options[] = {
    {"name", OPTION_TEXT, offsetof(band_spec, name), "TEXT", "What messages call this band"},
    {"material", OPTION_TEXT, offsetof(band_spec, material), "NAME",
     "The layout's material that this band is for, which decides its place"},
    {"stops", OPTION_TEXT, offsetof(band_spec, stops), "CSS", "Colour stops, as in CSS"},
    {"file", OPTION_INPUT, offsetof(band_spec, file), "FILE",
     "A .ggr or .grd gradient, a palette (.gpl, .pal, .hex, .txt) or an image"},
    {"gradient", OPTION_TEXT, offsetof(band_spec, gradient), "NAME",
     "Which gradient of a .grd: its name, or its number from 1", "the only one"},
    {"row", OPTION_INT, offsetof(band_spec, row), "N", "Which row of an image, from 0 at the top",
     "any, if all are alike", .high = TB_MAX_SIDE - 1},
    {"cool", OPTION_COLOR, offsetof(band_spec, cool), "COLOR",
     "The unlit end of a cool-to-warm tone", "none", .count = 3},
    {"warm", OPTION_COLOR, offsetof(band_spec, warm), "COLOR", "The lit end of a cool-to-warm tone",
     "none", .count = 3},
    {"base", OPTION_COLOR, offsetof(band_spec, base), "COLOR",
     "A surface colour, of which 0.2 is added to cool and 0.6 to warm", "black", .count = 3},
    {"steps", OPTION_INT, offsetof(band_spec, band.steps), "N",
     "Cut the band into so many flat cel steps, or 0 for none",
     "none; for a palette, one for each colour", .high = TB_MAX_SIDE},
    {"softness", OPTION_FLOAT, offsetof(band_spec, band.softness), "F",
     "How much of a cel step its edge takes", .high = 1},
    {"blend", OPTION_CHOICE, offsetof(band_spec, blend), "SPACE",
     "Where this band's colours are mixed", "the spec's", .choices = tb_blend_name},
    {"night", OPTION_COLOR, offsetof(band_spec, night), "COLOR",
     "The tint that makes this band's night form", "the spec's", .count = 3},
    {0},
};

static tb_status choose_gradient(const tb_gradient_file *file, const char *wanted,
                                 tb_gradient *gradient, tb_log *log) {
    double number = file->count == 1 && !wanted ? 1 : 0;
    tb_nearest nearest = {.typed = wanted};
    for (size_t i = 0; wanted && i < file->count; i++) {
        const char *name = file->gradients[i].name ? file->gradients[i].name : "1";
        bool named = tb_equal_ignoring_case(name, wanted);
        if (named && number > 0) {
            return tb_fail(log, TB_BAD_INPUT,
                           "gradients %.0f and %zu are both named '%s'; give a number", number,
                           i + 1, name);
        }
        number = named ? (double)i + 1 : number;
        tb_nearest_offer(&nearest, name);
    }
    if (!wanted && number == 0) {
        tb_buffer names = {0};
        for (size_t i = 0; i < file->count && i < LISTED_GRADIENTS; i++) {
            tb_buffer_print(&names, "%s%zu '%s'", i ? ", " : "", i + 1, file->gradients[i].name);
        }
        tb_set_error(log, "it holds %zu gradients; choose one with \"gradient\": %s%s", file->count,
                     tb_buffer_text(&names), file->count > LISTED_GRADIENTS ? ", ..." : "");
        tb_buffer_free(&names);
        return TB_BAD_INPUT;
    }
    if (number == 0 && (!tb_text_to_number(wanted, &number) || number != floor(number) ||
                        number < 1 || number > (double)file->count)) {
        return tb_fail(log, TB_BAD_INPUT,
                       "it has no gradient '%s'; did you mean '%s'? Numbers run from 1 to %zu",
                       wanted, nearest.best, file->count);
    }
    *gradient = file->gradients[(size_t)number - 1];
    if (gradient->colors.count == 0) {
        return tb_fail(log, TB_UNSUPPORTED,
                       "'%s' is a noise gradient, or has CMYK or book colours; make it a solid "
                       "gradient of RGB colours, or paint it into an image",
                       gradient->name);
    }
    return TB_OK;
}

static tb_status read_gradient_file(job *work, band_spec *spec) {
    tb_span bytes = {0};
    tb_gradient_file file = {0};
    tb_log *log = &work->log;
    TB_TRY(job_read(work, spec->file, &work->arena, &bytes, log));
    TB_TRY(tb_blame(log, tb_gradient_file_decode(bytes, &work->arena, &file, log), spec->file));
    TB_TRY(tb_blame(log, choose_gradient(&file, spec->gradient, &spec->band.gradient, log),
                    spec->file));
    if (file.palette && spec->band.steps < 0) {
        spec->band.steps = (int)spec->band.gradient.colors.count;
    }
    return TB_OK;
}

static tb_status read_image_row(job *work, band_spec *spec) {
    tb_image image = {0};
    TB_TRY(spec->row < 0 ? ramp_read_atlas(work, spec->file, 0, &image)
                         : ramp_read(work, spec->file, &image));
    tb_status status = TB_OK;
    if (spec->row >= image.height ||
        (spec->row < 0 && !tb_ramp_rows_agree(&image, (tb_ramp_shape){.bands = 1}))) {
        status =
            tb_fail(&work->log, TB_BAD_INPUT, "%s: %s; give a \"row\" from 0 to %d", spec->file,
                    spec->row < 0 ? "its rows differ" : "it has no such row", image.height - 1);
    } else {
        status = tb_gradient_from_row(&image, tb_max_int(spec->row, 0), &work->arena,
                                      &spec->band.gradient, &work->log);
    }
    tb_image_free(&image);
    return status;
}

static tb_stop tone_stop(float position, const float *color, const float *base, float share) {
    tb_vec3 sum = tb_add_scaled(band_spec_color(color), band_spec_color(base), share);
    return (tb_stop){position, {tb_saturate(sum.x), tb_saturate(sum.y), tb_saturate(sum.z), 1}};
}

static tb_status make_tone(job *work, band_spec *spec) {
    tb_stop *ends = TB_NEW(&work->arena, tb_stop, 2);
    if (!ends) {
        return tb_out_of_memory(&work->log);
    }
    ends[0] = tone_stop(0, spec->cool, spec->base, COOL_SHARE);
    ends[1] = tone_stop(1, spec->warm, spec->base, WARM_SHARE);
    spec->band.gradient.colors = (tb_stops){ends, 2};
    return TB_OK;
}

/* A key that would do nothing is a slip, and saying so beats a band that looks wrong. */
static const char *misuse(const band_spec *spec) {
    bool toned = spec->cool[0] >= 0;
    bool listed = spec->file && tb_is_gradient_path(spec->file);
    int sources = (spec->stops != NULL) + (spec->file != NULL) + toned;
    bool has_base = tb_length(band_spec_color(spec->base)) > 0;
    if (toned != (spec->warm[0] >= 0) || (has_base && !toned)) {
        return "a tone needs both \"cool\" and \"warm\"";
    }
    if (sources > 1 || (sources == 0 && spec->band.steps < 1)) {
        return "give exactly one of \"stops\", \"file\", or \"cool\" with \"warm\"";
    }
    if (spec->row >= 0 && (!spec->file || listed)) {
        return "\"row\" goes with a \"file\" that is an image";
    }
    return spec->gradient && !listed ? "\"gradient\" goes with a \"file\" that is a .grd" : NULL;
}

static tb_status read_source(job *work, band_spec *spec) {
    const char *slip = misuse(spec);
    if (slip) {
        return tb_fail(&work->log, TB_BAD_INPUT, "%s", slip);
    }
    if (spec->file) {
        return tb_is_gradient_path(spec->file) ? read_gradient_file(work, spec)
                                               : read_image_row(work, spec);
    }
    if (spec->cool[0] >= 0) {
        return make_tone(work, spec);
    }
    return tb_gradient_parse(tb_span_of(spec->stops ? spec->stops : "black, white"), &work->arena,
                             &spec->band.gradient, &work->log);
}

/* A band that is one string is a path if it ends in an extension, which stops never do. */
static bool names_file(const char *text) {
    tb_span word = tb_trim(tb_span_of(text));
    size_t letters = 0;
    for (; letters < word.size; letters++) {
        char letter = tb_lower((char)word.data[word.size - 1 - letters]);
        if (letter < 'a' || letter > 'z') {
            return letter == '.' && letters >= 3;
        }
    }
    return false;
}

void band_spec_defaults(void *spec) {
    *(band_spec *)spec =
        (band_spec){.row = -1, .cool = {-1}, .warm = {-1}, .night = {-1}, .band.steps = -1};
}

tb_status band_spec_read(job *work, json_t *item, const char *folder, tb_blend blend,
                         band_spec *spec) {
    band_spec_defaults(spec);
    spec->blend = blend;
    option_source source = {&work->arena, &work->log, folder};
    if (json_is_object(item)) {
        TB_TRY(options_apply(band_spec_options, item, &source, spec));
    } else if (json_is_string(item) && names_file(json_string_value(item))) {
        TB_TRY(option_apply(&(option){.type = OPTION_INPUT}, item, &source, (void *)&spec->file));
    } else {
        TB_TRY(option_apply(&(option){.type = OPTION_TEXT}, item, &source, (void *)&spec->stops));
    }
    TB_TRY(read_source(work, spec));
    spec->band.gradient.blend = spec->blend;
    spec->band.steps = tb_max_int(spec->band.steps, 0);
    if (spec->band.softness > 0 && spec->band.steps == 0) {
        return tb_fail(&work->log, TB_BAD_INPUT, "\"softness\" goes with \"steps\"; add that key");
    }
    return TB_OK;
}
