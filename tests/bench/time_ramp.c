/* Times the library's ramp calls. Usage: time_ramp CLEAN_ATLAS DAMAGED_ATLAS... */
#include "base/file.h"
#include "base/text.h"
#include "formats/image/image_file.h"
#include "ramp/ramp.h"
#include "ramp/restore.h"
#include "stopwatch.h"

#define BANDS 10

static tb_status build(void *context, tb_log *log) {
    tb_arena arena = {0};
    tb_ramp_band bands[BANDS] = {0};
    tb_status status = TB_OK;
    for (int i = 0; status == TB_OK && i < BANDS; i++) {
        status = tb_gradient_parse(tb_span_of(context), &arena, &bands[i].gradient, log);
    }
    tb_ramp_options options = tb_ramp_defaults();
    tb_image atlas = {0};
    status = status == TB_OK ? tb_ramp_build(bands, BANDS, &options, &atlas, log) : status;
    tb_image_free(&atlas);
    tb_arena_free(&arena);
    return status;
}

static tb_status fit(void *context, tb_log *log) {
    const tb_image *atlas = context;
    tb_arena arena = {0};
    tb_stops stops = {0};
    tb_status status = TB_OK;
    for (int band = 0; status == TB_OK && band < BANDS; band++) {
        status = tb_ramp_fit_stops(atlas, band * atlas->height / BANDS, 1, &arena, &stops, log);
    }
    tb_arena_free(&arena);
    return status;
}

static tb_status analyze(void *context, tb_log *log) {
    tb_ramp_restore_options options = tb_ramp_restore_defaults();
    tb_ramp_analysis analysis;
    return tb_ramp_analyze(context, &options, &analysis, NULL, log);
}

int main(int count, char **paths) {
    time_call("build", build, "#803030, #f0b090 80%, #fff 90%");
    for (int i = 1; i < count; i++) {
        tb_arena arena = {0};
        tb_span bytes = {0};
        tb_image image = {0};
        if (tb_file_read(paths[i], &arena, &bytes, NULL) != TB_OK ||
            tb_image_decode(bytes, &image, NULL) != TB_OK) {
            return EXIT_FAILURE;
        }
        time_call(i == 1 ? "extract" : tb_path_name(paths[i]), i == 1 ? fit : analyze, &image);
        tb_image_free(&image);
        tb_arena_free(&arena);
    }
    return EXIT_SUCCESS;
}
