#include "base/text.h"
#include "conventions/tag.h"
#include "formats/gradients/gradient_file.h"
#include "ramp/ramp.h"
#include "unit.h"

#include <stdlib.h>
#include <string.h>

TEST(noisy_alpha_selects_its_materials_band) {
    static const float alphas[] = {0, 0.3F, 0.5F, 0.7F, 1};
    static const int genshin[] = {0, 3, 2, 4, 1};
    for (int i = 0; i < 5; i++) {
        for (int side = -1; side <= 1; side++) {
            float alpha = alphas[i] + 0.09F * (float)side;
            tb_ramp_shape shape = {TB_RAMP_BANDS, TB_RAMP_GENSHIN, 10};
            assert_int_equal(tb_ramp_band_for(shape, alpha, false), genshin[i]);
            assert_int_equal(tb_ramp_band_for(shape, alpha, true), genshin[i] + 5);
            shape.layout = TB_RAMP_ORDERED;
            assert_int_equal(tb_ramp_band_for(shape, alpha, false), 4 - i);
        }
    }
}

TEST(each_code_reads_as_its_material) {
    for (int layout = 0; tb_ramp_layout_name(layout); layout++) {
        const tb_ramp_layout_row *row = tb_ramp_layout_get(layout);
        for (int i = 0; i < row->material_count; i++) {
            assert_int_equal(tb_ramp_material_for(layout, (float)row->materials[i].code / 255), i);
        }
    }
}

TEST(rows_hold_every_band_in_order_and_strips_find_them) {
    for (int bands = 1; bands <= 24; bands++) {
        tb_ramp_shape shape = {TB_RAMP_BANDS, bands == 10 ? TB_RAMP_ORDERED : TB_RAMP_PLAIN, bands};
        for (int height = bands; height <= 100; height++) {
            uint8_t held[100];
            for (int y = 0; y < height; y++) {
                held[y] = (uint8_t)tb_ramp_row_band(shape, height, y);
                assert_in_range(held[y] - (y ? held[y - 1] : 0), 0, y > 0);
            }
            tb_image strip = {0};
            assert_int_equal(
                tb_ramp_strip(&(tb_image){1, height, 1, TB_U8, held}, shape, &strip, NULL), 0);
            for (int band = 0; band < bands; band++) {
                assert_int_equal(((uint8_t *)strip.pixels)[band], band);
            }
            tb_image_free(&strip);
            assert_true(height < 2 * bands || tb_ramp_taps_are_pure(shape, height));
        }
    }
}

TEST(a_senseless_tag_is_ignored) {
    static const char *const texts[] = {"kind=face bands=10", "kind=ramp", "kind=ramp bands=1e99",
                                        "kind=ramp bands=3 layout=genshin", "kind=ramp axes=new"};
    tb_ramp_shape shape = {0};
    for (size_t i = 0; i < TB_COUNT(texts); i++) {
        tb_tag tag = tb_tag_from(tb_span_of(texts[i]));
        assert_false(tb_ramp_tag_read(&tag, &shape));
    }
    tb_tag tag = tb_tag_from(tb_span_of("kind=ramp bands=10 later=key"));
    assert_true(tb_ramp_tag_read(&tag, &shape) && shape.layout == TB_RAMP_GENSHIN);
}

/* The copy is exactly as long as the text, so that a sanitizer sees any read past its end. */
static void read_or_refuse(const char *text, size_t length, size_t changed, bool is_file) {
    uint8_t *copy = tb_alloc(length, 1);
    memcpy(copy, text, length);
    if (changed < length) {
        copy[changed] = (uint8_t) "9-%,( e\n"[changed % 8];
    }
    tb_arena arena = {0};
    tb_log log = {0};
    tb_gradient gradient = {0};
    tb_gradient_file file = {&gradient};
    tb_span span = {copy, length};
    tb_status status = is_file ? tb_gradient_file_decode(span, &arena, &file, &log)
                               : tb_gradient_parse(span, &arena, &gradient, &log);
    assert_true(status == TB_OK || (log.error[0] && (text[length] || changed < length)));
    for (int x = 0; status == TB_OK && x <= 16; x++) {
        tb_vec4 color = tb_gradient_at(file.gradients, (float)x / 16);
        assert_true(isfinite(color.x + color.y + color.z + color.w));
    }
    tb_arena_free(&arena);
    free(copy);
}

TEST(cut_or_changed_text_is_read_or_refused) {
    static const char *const texts[] = {
        "linear-gradient(to right, #803030, 30%, rgba(1, 2, 3, 50%) 0.4 80%, white);",
        "GIMP Gradient\nName: A\n2\n0 0 .5 0 0 0 1 1 0 0 1 1 2\n.5 1 1 0 0 1 1 0 1 0 1 3 1 0 0\n",
        "GIMP Palette\nChannels: RGBA\n#\n1 2 3 4 name\n255 0 0 255\n",
        "JASC-PAL\r\n0100\r\n1\r\n1 2 3\r\n", "; paint.net\nff102030, #fff rgb(1 2 3)\n"};
    for (size_t i = 0; i < TB_COUNT(texts); i++) {
        size_t whole = strlen(texts[i]);
        for (size_t at = 0; at <= whole; at++) {
            read_or_refuse(texts[i], at, SIZE_MAX, i > 0);
            read_or_refuse(texts[i], whole, at, i > 0);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(noisy_alpha_selects_its_materials_band),
        cmocka_unit_test(each_code_reads_as_its_material),
        cmocka_unit_test(rows_hold_every_band_in_order_and_strips_find_them),
        cmocka_unit_test(a_senseless_tag_is_ignored),
        cmocka_unit_test(cut_or_changed_text_is_read_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
