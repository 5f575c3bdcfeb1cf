/* From a strip of bands to the rows of an atlas, and back. */
#include "ramp/ramp.h"

#include <string.h>

static tb_status create_like(const tb_image *source, int height, tb_image *image, tb_log *log) {
    TB_TRY(tb_image_create(image, source->width, height, source->channels, source->depth, log));
    image->transfer = source->transfer;
    return TB_OK;
}

static void copy_row(tb_image *to, int to_row, const tb_image *from, int from_row) {
    memcpy(tb_image_row(to, to_row), tb_image_row(from, from_row), tb_image_row_size(from));
}

tb_status tb_ramp_strip(const tb_image *atlas, tb_ramp_shape shape, tb_image *strip, tb_log *log) {
    TB_TRY(create_like(atlas, shape.bands, strip, log));
    for (int band = 0; band < shape.bands; band++) {
        /* Of two middle rows the upper is taken, unless it belongs to the band above. */
        int y = ((2 * band + 1) * atlas->height - 1) / (2 * shape.bands);
        y += y + 1 < atlas->height && tb_ramp_row_band(shape, atlas->height, y) < band;
        copy_row(strip, band, atlas, y);
    }
    return TB_OK;
}

tb_status tb_ramp_lay_out(const tb_image *strip, const int *order, tb_ramp_shape shape, int height,
                          tb_image *atlas, tb_log *log) {
    const tb_ramp_layout_row *layout = tb_ramp_layout_get(shape.layout);
    if (layout->bands && layout->bands != shape.bands) {
        return tb_fail(log, TB_BAD_INPUT,
                       "the layout %s has %d bands, not %d; change the bands, or use the layout "
                       "plain",
                       layout->name, layout->bands, shape.bands);
    }
    int usual = tb_ramp_default_height(shape.bands);
    height = height ? height : usual;
    if (height < shape.bands) {
        return tb_fail(log, TB_BAD_INPUT, "%d rows cannot hold %d bands; use a height of %d",
                       height, shape.bands, usual);
    }
    if (!tb_ramp_taps_are_pure(shape, height)) {
        tb_warn(log, "in %d rows, a bilinear tap mixes some of the %d bands; use a height of %d",
                height, shape.bands, usual);
    }
    TB_TRY(create_like(strip, height, atlas, log));
    for (int y = 0; y < height; y++) {
        int band = tb_ramp_row_band(shape, height, y);
        copy_row(atlas, y, strip, order ? order[band] : band);
    }
    tb_ramp_tag_write(atlas, shape);
    return TB_OK;
}

bool tb_ramp_order_between(tb_ramp_layout from, tb_ramp_layout to, int *order) {
    const tb_ramp_layout_row *before = tb_ramp_layout_get(from);
    const tb_ramp_layout_row *after = tb_ramp_layout_get(to);
    if (!before->bands || before->bands != after->bands) {
        return false;
    }
    for (int i = 0; i < after->material_count; i++) {
        order[after->materials[i].band] = before->materials[i].band;
        order[after->materials[i].band + after->night] = before->materials[i].band + before->night;
    }
    return true;
}
