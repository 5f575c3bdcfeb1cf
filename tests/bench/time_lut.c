/* The LUT bakers in memory, in linear floats: time_lut SIZE */
#include "lut/lut.h"
#include "stopwatch.h"

static tb_status discard(tb_status status, tb_image *lut) {
    tb_image_free(lut);
    return status;
}

static tb_status skin(void *options, tb_log *log) {
    tb_image lut = {0};
    return discard(tb_skin_lut_bake(options, &lut, log), &lut);
}

static tb_status shadow(void *options, tb_log *log) {
    tb_image lut = {0};
    return discard(tb_shadow_lut_bake(options, &lut, log), &lut);
}

static tb_status paint(void *options, tb_log *log) {
    tb_image lut = {0};
    return discard(tb_paint_lut_bake(options, &lut, log), &lut);
}

static tb_status specular(void *format, tb_log *log) {
    tb_image lut = {0};
    return discard(tb_specular_lut_bake(format, &lut, log), &lut);
}

int main(int count, char **words) {
    tb_skin_lut_options skin_options = tb_skin_lut_defaults();
    tb_shadow_lut_options shadow_options = tb_shadow_lut_defaults();
    tb_paint_lut_options paint_options = tb_paint_lut_defaults();
    tb_lut_format specular_format = tb_lut_format_defaults(TB_LUT_SPECULAR);
    tb_lut_format *formats[] = {&skin_options.format, &shadow_options.format, &paint_options.format,
                                &specular_format};
    for (int i = 0; count > 1 && i < 4; i++) {
        formats[i]->size[0] = formats[i]->size[1] = (int)strtol(words[1], NULL, 10);
    }
    time_call("skin", skin, &skin_options);
    skin_options.surface = TB_SURFACE_SPHERE;
    time_call("skin, sphere", skin, &skin_options);
    skin_options.profile.kind = TB_PROFILE_BURLEY;
    time_call("skin, sphere, Burley", skin, &skin_options);
    time_call("shadow", shadow, &shadow_options);
    time_call("paint", paint, &paint_options);
    time_call("specular", specular, &specular_format);
    return EXIT_SUCCESS;
}
