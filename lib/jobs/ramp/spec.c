#include "jobs/ramp/spec.h"

#include "jobs/ramp/band.h"

#include <string.h>

const option ramp_spec_options[] = {
    {"bands", OPTION_JSON, offsetof(ramp_spec, bands), "LIST",
     "The bands, top first: each is stops, a file's path, or an object", .required = true,
     .members = band_spec_options, .item_size = sizeof(band_spec),
     .item_defaults = band_spec_defaults},
    {"width", OPTION_INT, offsetof(ramp_spec, ramp.width), "N", "Texels from unlit to lit",
     .low = 1, .high = TB_MAX_SIDE},
    {"height", OPTION_INT, offsetof(ramp_spec, ramp.height), "N", "The exact number of rows",
     "a power of two with two rows or more for each band; for a 2-D ramp, the width", .low = 1,
     .high = TB_MAX_SIDE},
    {"layout", OPTION_CHOICE, offsetof(ramp_spec, ramp.layout), "NAME",
     "Which band each material takes", "genshin for ten bands, and otherwise plain",
     .choices = tb_ramp_layout_name},
    {"blend", OPTION_CHOICE, offsetof(ramp_spec, ramp.blend), "SPACE", "Where colours are mixed",
     .choices = tb_blend_name},
    {"night", OPTION_COLOR, offsetof(ramp_spec, night), "COLOR",
     "A tint: each band is repeated below the others, multiplied by it", "none", .count = 3},
    {"axes", OPTION_CHOICE, offsetof(ramp_spec, ramp.axes), "KIND",
     "What v means: a band, or in a 2-D ramp the softness or N.V", .choices = tb_ramp_axes_name},
    {"blur", OPTION_FLOAT, offsetof(ramp_spec, ramp.blur), "F",
     "In a softness ramp, the width in u that a hard edge has on the top row", .high = 1},
    {"depth", OPTION_CHOICE, offsetof(ramp_spec, ramp.depth), "DEPTH", "Bits for each sample",
     .choices = tb_depth_name},
    {0},
};

void ramp_spec_defaults(void *spec) {
    ramp_spec *self = spec;
    *self = (ramp_spec){tb_ramp_defaults(), {-1}};
    self->ramp.layout = (tb_ramp_layout)OPTION_WORD;
}

static tb_status blame_band(tb_log *log, tb_status status, const band_spec *band, int index) {
    char place[TB_MESSAGE_SIZE / 8];
    tb_format(place, sizeof place, band->name ? "band %d (%s)" : "band %d", index + 1, band->name);
    return tb_blame(log, status, place);
}

/* The material's day band, or its night band once that is taken. */
static tb_status find_place(const tb_ramp_layout_row *layout, const char *material,
                            const band_spec *const *placed, int *place, tb_log *log) {
    if (!material) {
        return tb_fail(log, TB_BAD_INPUT, "give every band a \"material\", or none of them");
    }
    tb_nearest nearest = {.typed = material};
    for (int i = 0; i < layout->material_count; i++) {
        const tb_ramp_material *row = &layout->materials[i];
        if (option_key_is(material, row->name)) {
            *place = row->band + (placed[row->band] ? layout->night : 0);
            return placed[*place] ? tb_fail(log, TB_BAD_INPUT,
                                            "'%s' has all its bands already; remove one", material)
                                  : TB_OK;
        }
        tb_nearest_offer(&nearest, row->name);
    }
    if (!nearest.best) {
        return tb_fail(log, TB_BAD_INPUT, "the layout plain has no materials; choose another");
    }
    return tb_fail(log, TB_BAD_INPUT, "the layout %s has no material '%s'; did you mean '%s'?",
                   layout->name, material, nearest.best);
}

static tb_ramp_band night_form(const band_spec *day, const ramp_spec *spec) {
    const float *tint = day->night[0] >= 0 ? day->night : spec->night;
    tb_ramp_band night = day->band;
    night.tinted = tint[0] >= 0;
    night.tint = band_spec_color(tint);
    return night;
}

/* The spec's bands, and the atlas's that are made from them. */
typedef struct arrangement {
    band_spec *given;
    int given_count;
    tb_ramp_band *bands;
    int count;
} arrangement;

static tb_status place_by_material(job *work, const ramp_spec *spec, arrangement *self) {
    const tb_ramp_layout_row *layout = tb_ramp_layout_get(spec->ramp.layout);
    const band_spec *placed[2 * TB_MAX_RAMP_MATERIALS] = {NULL};
    for (int i = 0; i < self->given_count; i++) {
        const band_spec *band = &self->given[i];
        int place = 0;
        tb_status status = find_place(layout, band->material, placed, &place, &work->log);
        if (status == TB_OK && !layout->night && (band->night[0] >= 0 || spec->night[0] >= 0)) {
            status = tb_fail(&work->log, TB_BAD_INPUT,
                             "the layout %s has no night; remove that key", layout->name);
        }
        TB_TRY(blame_band(&work->log, status, band, i));
        placed[place] = band;
    }
    tb_ramp_band unused = {0};
    TB_TRY(tb_gradient_parse(tb_span_of("white"), &work->arena, &unused.gradient, &work->log));
    self->count = layout->bands;
    for (int i = 0; i < self->count; i++) {
        const band_spec *day = i >= layout->night ? placed[i - layout->night] : NULL;
        self->bands[i] = day ? night_form(day, spec) : unused;
        if (placed[i]) {
            self->bands[i] = placed[i]->band;
        }
    }
    return TB_OK;
}

static void place_in_order(const ramp_spec *spec, arrangement *self) {
    bool nightly = spec->night[0] >= 0;
    for (int i = 0; i < self->given_count; i++) {
        nightly = nightly || self->given[i].night[0] >= 0;
        self->bands[i] = self->given[i].band;
        self->bands[i + self->given_count] = night_form(&self->given[i], spec);
    }
    self->count = self->given_count * (nightly ? 2 : 1);
}

static tb_status read_bands(job *work, const char *folder, ramp_spec *spec, arrangement *self) {
    size_t count = json_array_size(spec->bands);
    if (count == 0) {
        return tb_fail(&work->log, TB_BAD_INPUT,
                       "\"bands\" must be a list of one band or more, such as [\"#803030, #fff\"]");
    }
    if (count > TB_MAX_BANDS) {
        return tb_fail(&work->log, TB_UNSUPPORTED, "\"bands\" has %zu, over the limit of %d", count,
                       TB_MAX_BANDS);
    }
    self->given = TB_NEW(&work->arena, band_spec, count);
    self->bands = TB_NEW(&work->arena, tb_ramp_band, 2 * (count + TB_MAX_RAMP_MATERIALS));
    if (!folder || !self->given || !self->bands) {
        return tb_out_of_memory(&work->log);
    }
    bool by_material = false;
    for (; self->given_count < (int)count; self->given_count++) {
        band_spec *band = &self->given[self->given_count];
        json_t *item = json_array_get(spec->bands, (size_t)self->given_count);
        tb_status status = band_spec_read(work, item, folder, spec->ramp.blend, band);
        TB_TRY(blame_band(&work->log, status, band, self->given_count));
        by_material = by_material || band->material;
    }
    bool chosen = (int)spec->ramp.layout != OPTION_WORD;
    if (by_material) {
        spec->ramp.layout = chosen ? spec->ramp.layout : TB_RAMP_GENSHIN;
        return place_by_material(work, spec, self);
    }
    place_in_order(spec, self);
    spec->ramp.layout = chosen ? spec->ramp.layout : tb_ramp_layout_for(self->count);
    return TB_OK;
}

tb_status ramp_spec_bands(job *work, const char *path, ramp_spec *spec, tb_ramp_band **bands,
                          int *count) {
    arrangement self = {0};
    tb_status status = read_bands(work, tb_path_folder(&work->arena, path), spec, &self);
    *bands = self.bands;
    *count = self.count;
    spec->given = self.given;
    return tb_blame(&work->log, status, path);
}
