/* The picture that a PSD shows. */
#include "formats/image/codecs.h"
#include "formats/psd/document.h"

#include <stdlib.h>

/* Photoshop mixes the colours of a transparent picture with white. */
static tb_status remove_matte(tb_image *image, tb_log *log) {
    size_t count = (size_t)image->width * image->channels;
    int colors = image->channels - 1;
    float *row = tb_alloc(count, sizeof *row);
    if (!row) {
        return tb_out_of_memory(log);
    }
    for (int y = 0; y < image->height; y++) {
        tb_image_load_row(image, y, row);
        for (float *texel = row; texel < row + count; texel += image->channels) {
            float alpha = texel[colors];
            for (int c = 0; alpha > 0 && alpha < 1 && c < colors; c++) {
                texel[c] = 1 - (1 - texel[c]) / alpha;
            }
        }
        tb_image_store_row(image, y, row);
    }
    free(row);
    return TB_OK;
}

static tb_status merge_layers(tb_span bytes, tb_image *image, tb_log *log) {
    tb_arena arena = {0};
    tb_psd psd;
    tb_status status = tb_psd_open(bytes, &arena, &psd, log);
    if (status == TB_OK) {
        status = tb_psd_render(&psd, TB_PSD_ROOT, image, log);
    }
    tb_arena_free(&arena);
    return status;
}

tb_status tb_psd_decode(tb_span bytes, tb_image *image, tb_log *log) {
    psd_file file;
    TB_TRY(tb_psd_read_sections(bytes, &file, log));
    if (!file.merged_is_real && file.layer_info.size > 0) {
        TB_TRY(merge_layers(bytes, image, log));
    } else {
        bool alpha = !psd_box_is_empty(file.merged[PSD_ALPHA].box);
        TB_TRY(
            tb_image_create(image, file.width, file.height, file.colors + alpha, file.depth, log));
        TB_TRY(tb_psd_copy_planes(file.merged, file.merged->box, image, log));
        if (alpha && file.matted) {
            TB_TRY(remove_matte(image, log));
        }
    }
    image->transfer = file.transfer;
    return TB_OK;
}
