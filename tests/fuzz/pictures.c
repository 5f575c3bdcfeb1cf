/* Images, layered documents and gradients. */
#include "formats/gradients/gradient_file.h"
#include "formats/image/image_file.h"
#include "formats/psd/psd.h"
#include "targets.h"

#include "base/bytes.h"

#include <libdeflate.h>
#include <stdlib.h>

#define MOST_RENDERED_PIXELS (1 << 20) /* of one document, over all its layers */

/* No mutation would get past a wrong CRC. */
static void repair_png_crcs(uint8_t *file, size_t size) {
    const size_t signature = 8;
    const size_t frame = 12; /* a chunk's length, type and CRC */
    for (size_t at = signature; at + frame <= size;) {
        size_t length = tb_load_uint(file + at, 4, true);
        if (length > size - at - frame) {
            return;
        }
        tb_store_uint(file + at + 8 + length, libdeflate_crc32(0, file + at + 4, length + 4), 4,
                      true);
        at += frame + length;
    }
}

static tb_status check_and_free(tb_status status, tb_image *image) {
    if (status == TB_OK) {
        DEMAND(image->width >= 1 && image->width <= TB_MAX_SIDE);
        DEMAND(image->height >= 1 && image->height <= TB_MAX_SIDE);
        DEMAND(image->channels >= 1 && image->channels <= 4);
        static float row[4 * TB_MAX_SIDE];
        tb_image_load_row(image, image->height - 1, row);
    }
    tb_image_free(image);
    return status;
}

tb_status fuzz_image(const char *file, tb_span input, tb_log *log) {
    (void)file;
    uint8_t *copy = tb_alloc(input.size, 1);
    DEMAND(copy);
    memcpy(copy, input.data, input.size);
    if (tb_starts_with(input, "\x89PNG")) {
        repair_png_crcs(copy, input.size);
    }
    tb_image image;
    tb_status status = tb_image_decode((tb_span){copy, input.size}, &image, log);
    free(copy);
    return check_and_free(status, &image);
}

tb_status fuzz_psd(const char *file, tb_span input, tb_log *log) {
    tb_status status = tb_is_psd(input) ? fuzz_image(file, input, log) : TB_OK;
    tb_arena arena = {0};
    tb_psd psd;
    tb_status opened = tb_psd_open(input, &arena, &psd, log);
    status = status == TB_OK ? opened : status;
    int64_t pixels = 0;
    for (int layer = TB_PSD_ROOT; opened == TB_OK && layer < psd.layer_count; layer++) {
        DEMAND(layer == TB_PSD_ROOT || psd.layers[layer].name);
        pixels += (int64_t)psd.width * psd.height;
        if (pixels <= MOST_RENDERED_PIXELS) {
            tb_image image;
            tb_status drawn = check_and_free(tb_psd_render(&psd, layer, &image, log), &image);
            status = status == TB_OK ? drawn : status;
        }
    }
    tb_arena_free(&arena);
    return status;
}

static void sample(const tb_gradient *gradient) {
    const tb_stops *stops = &gradient->colors;
    for (size_t i = 1; i < stops->count; i++) {
        DEMAND(stops->items[i - 1].position <= stops->items[i].position);
    }
    const int steps = 16;
    for (int i = 0; stops->count > 0 && i <= steps; i++) {
        tb_vec4 color = tb_gradient_at(gradient, (float)i / (float)steps);
        DEMAND(isfinite(color.x) && isfinite(color.y) && isfinite(color.z) && isfinite(color.w));
    }
}

/* As a file, and then as the stops that a spec holds. */
tb_status fuzz_gradient(const char *file, tb_span input, tb_log *log) {
    (void)file;
    tb_arena arena = {0};
    tb_gradient_file read;
    tb_status status = tb_gradient_file_decode(input, &arena, &read, log);
    for (size_t i = 0; status == TB_OK && i < read.count; i++) {
        sample(&read.gradients[i]);
    }
    tb_gradient typed;
    if (tb_gradient_parse(input, &arena, &typed, log) == TB_OK) {
        sample(&typed);
        status = TB_OK;
    }
    tb_arena_free(&arena);
    return status;
}
