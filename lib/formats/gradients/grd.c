/* Photoshop gradients, from Photoshop 6 on. */
#include "formats/gradients/descriptor.h"
#include "formats/gradients/readers.h"

#include "base/text.h"
#include "image/color.h"

#define VERSION 5
#define WHOLE 4096.0    /* of a position, and of smoothness */
#define MOST_STOPS 4096 /* one for each position; it bounds the sort */

/* Over `whole`, and kept from 0 to 1. */
static float part(const tb_descriptor *object, const char *key, double whole) {
    return (float)fmin(fmax(tb_descriptor_get(object, key)->number / whole, 0), 1);
}

static float lab_inverse(float value) {
    const float knee = 6.0F / 29;
    return value > knee ? value * value * value : 3 * knee * knee * (value - 4.0F / 29);
}

/* CIE Lab under D50, by way of XYZ and Bradford's adaptation. */
static tb_vec3 lab_color(const tb_descriptor *color) {
    static const tb_affine to_light = {{3.1338561F, -0.9787684F, 0.0719453F},
                                       {-1.6168667F, 1.9161415F, -0.2289914F},
                                       {-0.4906146F, 0.0334540F, 1.4052427F}};
    const tb_vec3 white = {0.96422F, 1, 0.82521F};
    float y = (100 * part(color, "Lmnc", 100) + 16) / 116;
    float a = (float)fmin(fmax(tb_descriptor_get(color, "A   ")->number, INT8_MIN), INT8_MAX);
    float b = (float)fmin(fmax(tb_descriptor_get(color, "B   ")->number, INT8_MIN), INT8_MAX);
    tb_vec3 xyz = {lab_inverse(y + a / 500), lab_inverse(y), lab_inverse(y - b / 200)};
    tb_vec3 light = tb_transform_vector(&to_light, tb_mul(xyz, white));
    return tb_linear_to_srgb3(tb_min3(tb_max3(light, (tb_vec3){0, 0, 0}), (tb_vec3){1, 1, 1}));
}

/* False for inks, which mean nothing without the printer's profile. */
static bool read_color(const tb_descriptor *stop, tb_vec3 *rgb) {
    const tb_descriptor *color = tb_descriptor_get(stop, "Clr ");
    if (tb_descriptor_get(color, "redFloat")->key.size > 0) {
        *rgb = (tb_vec3){part(color, "redFloat", 1), part(color, "greenFloat", 1),
                         part(color, "blueFloat", 1)};
    } else if (tb_starts_with(color->word, "RGBC")) {
        *rgb = (tb_vec3){part(color, "Rd  ", UINT8_MAX), part(color, "Grn ", UINT8_MAX),
                         part(color, "Bl  ", UINT8_MAX)};
    } else if (tb_starts_with(color->word, "HSBC")) {
        *rgb = tb_hsv_to_rgb((tb_vec3){part(color, "H   ", 360), part(color, "Strt", 100),
                                       part(color, "Brgh", 100)});
    } else if (tb_starts_with(color->word, "LbCl")) {
        *rgb = lab_color(color);
    } else if (tb_starts_with(color->word, "Grsc")) {
        float grey = 1 - part(color, "Gry ", 100);
        *rgb = (tb_vec3){grey, grey, grey};
    } else {
        /* The painter's two colours are Photoshop's defaults: black on white. */
        float grey = tb_starts_with(tb_descriptor_get(stop, "Type")->word, "BckC") ? 1 : 0;
        *rgb = (tb_vec3){grey, grey, grey};
        return color->count == 0;
    }
    return true;
}

/* Leaves `stops` empty if a colour cannot be read. */
static tb_status read_stops(const tb_descriptor *list, tb_arena *arena, tb_stops *stops,
                            tb_log *log) {
    if (list->count > MOST_STOPS) {
        return tb_fail(log, TB_UNSUPPORTED, "a gradient has over the limit of %d stops",
                       MOST_STOPS);
    }
    tb_stop *items = TB_NEW(arena, tb_stop, list->count);
    if (!items) {
        return tb_out_of_memory(log);
    }
    size_t count = 0;
    for (const tb_descriptor *entry = list->first; entry; entry = entry->next) {
        tb_vec3 rgb = {0};
        if (!read_color(entry, &rgb)) {
            return TB_OK;
        }
        float alpha = tb_descriptor_get(entry, "Opct")->key.size ? part(entry, "Opct", 100) : 1;
        tb_stop stop = {part(entry, "Lctn", WHOLE),
                        {rgb.x, rgb.y, rgb.z, alpha},
                        part(entry, "Mdpn", 100) - 0.5F};
        size_t at = count++;
        for (; at > 0 && items[at - 1].position > stop.position; at--) {
            items[at] = items[at - 1];
        }
        items[at] = stop;
    }
    /* Photoshop keeps a midpoint on the stop that follows it. */
    for (size_t i = 0; i + 1 < count; i++) {
        items[i].skew = items[i + 1].skew;
    }
    *stops = (tb_stops){items, count};
    return TB_OK;
}

static tb_status read_gradient(const tb_descriptor *object, tb_arena *arena, tb_gradient *gradient,
                               tb_log *log) {
    const char *name = tb_utf16_text(arena, tb_descriptor_get(object, "Nm  ")->word, true);
    if (!name) {
        return tb_out_of_memory(log);
    }
    /* Presets are named as "$$$/Path/Key=Words". */
    const char *words = tb_starts_with(tb_span_of(name), "$$$") ? strchr(name, '=') : NULL;
    gradient->name = words ? words + 1 : name;
    gradient->smoothness = part(object, "Intr", WHOLE);
    TB_TRY(read_stops(tb_descriptor_get(object, "Clrs"), arena, &gradient->colors, log));
    return read_stops(tb_descriptor_get(object, "Trns"), arena, &gradient->opacity, log);
}

tb_status tb_grd_read(tb_span bytes, tb_arena *arena, tb_gradient_file *file, tb_log *log) {
    tb_reader reader = {bytes, strlen("8BGR"), .big_endian = true};
    int version = (int)tb_read_uint(&reader, 2);
    tb_read_uint(&reader, 4); /* the descriptor's version */
    if (version != VERSION && !reader.overrun) {
        return tb_fail(log, TB_UNSUPPORTED,
                       "this .grd is version %d, and only %d is read; load it into Photoshop 6 or "
                       "later and export it again",
                       version, VERSION);
    }
    tb_descriptor root;
    TB_TRY(tb_descriptor_read(&reader, arena, &root, log));
    const tb_descriptor *list = tb_descriptor_get(&root, "GrdL");
    if (reader.overrun || list->count == 0) {
        return tb_fail(log, TB_BAD_INPUT, "%s; export the gradients again",
                       reader.overrun ? "the file is cut off" : "it holds no gradients");
    }
    file->gradients = TB_NEW(arena, tb_gradient, list->count);
    if (!file->gradients) {
        return tb_out_of_memory(log);
    }
    for (const tb_descriptor *entry = list->first; entry; entry = entry->next) {
        TB_TRY(read_gradient(tb_descriptor_get(entry, "Grad"), arena,
                             &file->gradients[file->count++], log));
    }
    return TB_OK;
}
