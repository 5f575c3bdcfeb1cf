#include "conventions/curvature_store.h"
#include "conventions/tag.h"
#include "lut/lut.h"
#include "unit.h"

static tb_image decoded_skin(tb_skin_lut_options options) {
    tb_image lut;
    tb_image table;
    tb_lut_axes axes;
    assert_int_equal(tb_skin_lut_bake(&options, &lut, NULL), TB_OK);
    assert_int_equal(tb_lut_axes_read(&lut, TB_LUT_PAINT, &axes, NULL), TB_OK);
    assert_int_equal(axes.kind, TB_LUT_SKIN);
    assert_int_equal(tb_lut_decode(&lut, &axes, &table, NULL), TB_OK);
    tb_image_free(&lut);
    return table;
}

TEST(every_convention_decodes_to_the_same_light) {
    tb_skin_lut_options options = tb_skin_lut_defaults();
    options.format.size[0] = 31;
    options.format.size[1] = 7;
    tb_image plain = decoded_skin(options);
    for (int convention = 1; convention < 2 * TB_LUT_BECKMANN; convention++) {
        options.format.axes.encoding = (tb_lut_encoding)(convention / 2);
        options.format.axes.flip_v = convention % 2;
        tb_image table = decoded_skin(options);
        for (int i = 0; i < 31 * 7 * 3; i++) {
            assert_float_equal(((float *)table.pixels)[i], ((float *)plain.pixels)[i], 3e-6F);
        }
        tb_image_free(&table);
    }
    tb_image_free(&plain);
}

TEST(light_rises_along_every_row_of_any_profile) {
    uint64_t seed = 1;
    for (int trial = 0; trial < 40; trial++) {
        tb_skin_lut_options options = tb_skin_lut_defaults();
        options.format.size[0] = 2 + (int)(random_unit(&seed) * 200);
        options.format.size[1] = 4;
        options.surface = trial % 2 ? TB_SURFACE_SPHERE : TB_SURFACE_RING;
        options.profile.kind = trial % 4 < 2 ? TB_PROFILE_BURLEY : TB_PROFILE_GAUSSIANS;
        options.profile.tint = (tb_vec3){random_unit(&seed), random_unit(&seed), 1};
        tb_image table = decoded_skin(options);
        for (int y = 0; y < table.height; y++) {
            const float *row = tb_image_row(&table, y);
            for (int i = 3; i < 3 * table.width; i++) {
                assert_true(row[i] >= row[i - 3] - 1e-6F && row[i] <= 1);
            }
        }
        tb_image_free(&table);
    }
}

TEST(a_specular_tap_decodes_to_beckmanns_distribution) {
    tb_lut_format format = tb_lut_format_defaults(TB_LUT_SPECULAR);
    tb_image lut;
    tb_image table;
    assert_int_equal(tb_specular_lut_bake(&format, &lut, NULL), TB_OK);
    assert_int_equal(tb_lut_decode(&lut, &format.axes, &table, NULL), TB_OK);
    /* tan²α is 0.5625, so P is e^−2.25 / (0.25 × 0.4096). */
    assert_float_equal(tb_lut_tap(&table, 0.8F, 0.5F).x, 1.02929F, 1e-3F);
    tb_image_free(&lut);
    tb_image_free(&table);
}

TEST(an_untagged_image_is_assumed_and_a_strange_tag_is_refused) {
    tb_image image = {.depth = TB_U8};
    tb_lut_axes axes;
    assert_int_equal(tb_lut_axes_read(&image, TB_LUT_PAINT, &axes, NULL), TB_OK);
    assert_true(axes.kind == TB_LUT_PAINT && axes.encoding == TB_LUT_SRGB && !axes.flip_v);
    image.transfer = TB_LINEAR;
    assert_int_equal(tb_lut_axes_read(&image, TB_LUT_SKIN, &axes, NULL), TB_OK);
    assert_int_equal(axes.encoding, TB_LUT_LINEAR);
    image.tag = (tb_tag){"kind=lut encoding=future"};
    assert_int_equal(tb_lut_axes_read(&image, TB_LUT_SKIN, &axes, NULL), TB_UNSUPPORTED);
    image.tag = (tb_tag){"kind=lut v-min=1 v-max=1"};
    assert_int_equal(tb_lut_axes_read(&image, TB_LUT_SKIN, &axes, NULL), TB_BAD_INPUT);
    image.tag = (tb_tag){"kind=face"};
    assert_int_equal(tb_lut_axes_read(&image, TB_LUT_SKIN, &axes, NULL), TB_BAD_INPUT);
}

TEST(a_curvature_texture_keeps_its_scale) {
    tb_image image = {0};
    tb_curvature_store store;
    assert_false(tb_curvature_read_image(&image, &store));
    tb_curvature_tag_image(&(tb_curvature_store){TB_UV0 + 2, 0, 0.125F, false}, &image);
    assert_true(tb_curvature_read_image(&image, &store));
    assert_int_equal(store.slot, TB_UV0 + 2);
    assert_float_equal(tb_curvature_decode(&store, tb_curvature_encode(&store, 0.1F)), 0.1F, 1e-7F);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_convention_decodes_to_the_same_light),
        cmocka_unit_test(light_rises_along_every_row_of_any_profile),
        cmocka_unit_test(a_specular_tap_decodes_to_beckmanns_distribution),
        cmocka_unit_test(an_untagged_image_is_assumed_and_a_strange_tag_is_refused),
        cmocka_unit_test(a_curvature_texture_keeps_its_scale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
