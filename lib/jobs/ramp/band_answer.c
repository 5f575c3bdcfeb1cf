#include "jobs/ramp/band_answer.h"

#include "jobs/ramp/band.h"
#include "jobs/reference/describe.h"

#define SAMPLES 48

static json_t *json_color(tb_vec4 color) {
    return describe_color_as_json(&(option){.count = 4},
                                  (float[]){color.x, color.y, color.z, color.w});
}

/* A band shares its stops with the item that it was made from. -1 for an unused place. */
static int item_of(const ramp_spec *spec, const tb_ramp_band *band) {
    for (size_t i = 0; i < json_array_size(spec->bands); i++) {
        if (spec->given[i].band.gradient.colors.items == band->gradient.colors.items) {
            return (int)i;
        }
    }
    return -1;
}

/* Plain sRGB stops that give the band by day within one code. */
static tb_status fit_stops(job *work, const ramp_spec *spec, tb_ramp_band band, json_t *row) {
    tb_ramp_options one_row = tb_ramp_defaults();
    one_row.width = spec->ramp.width;
    one_row.height = 1;
    band.tinted = false;
    tb_image image = {0};
    tb_stops stops = {0};
    TB_TRY(tb_ramp_build(&band, 1, &one_row, &image, &work->log));
    tb_status status = tb_ramp_fit_stops(&image, 0, 1, &work->arena, &stops, &work->log);
    tb_image_free(&image);
    TB_TRY(status);
    tb_buffer text = {0};
    tb_stops_print(stops, &text);
    json_object_set_new(row, "fitted", json_string(tb_buffer_text(&text)));
    tb_buffer_free(&text);
    return TB_OK;
}

static json_t *describe_band(const ramp_spec *spec, const tb_ramp_band *band) {
    int item = item_of(spec, band);
    bool typed = item >= 0 && spec->given[item].stops;
    json_t *stops = json_array();
    for (size_t i = 0; i < band->gradient.colors.count; i++) {
        const tb_stop *stop = &band->gradient.colors.items[i];
        typed = typed && stop->skew == 0;
        json_array_append_new(stops, json_pack("{sf so}", "at", (double)stop->position, "color",
                                               json_color(stop->color)));
    }
    json_t *colors = json_array();
    for (int i = 0; i <= SAMPLES; i++) {
        json_array_append_new(colors,
                              json_color(tb_gradient_at(&band->gradient, (float)i / SAMPLES)));
    }
    tb_vec4 tint = {band->tint.x, band->tint.y, band->tint.z, 1};
    return json_pack("{so? so? so sb sb so}", "item", item >= 0 ? json_integer(item) : NULL, "tint",
                     band->tinted ? json_color(tint) : NULL, "stops", stops, "plain", typed, "file",
                     item >= 0 && spec->given[item].file, "colors", colors);
}

tb_status band_answer(job *work, const ramp_spec *spec, const tb_ramp_band *bands, int count) {
    json_t *rows = json_array();
    tb_status status = TB_OK;
    for (int i = 0; i < count && status == TB_OK; i++) {
        json_t *row = describe_band(spec, &bands[i]);
        bool is_plain = json_is_true(json_object_get(row, "plain"));
        status = is_plain ? TB_OK : fit_stops(work, spec, bands[i], row);
        json_array_append_new(rows, row);
    }
    job_set(work, "rows", rows);
    return status;
}
