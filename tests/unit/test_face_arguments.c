#include "toonbake/face.h"
#include "unit.h"

static uint8_t texels[2][4] = {{0, 255, 255, 255}, {0, 0, 0, 255}};

static void reduce_both(tb_face_mask masks[2]) {
    for (int i = 0; i < 2; i++) {
        tb_image image = {4, 1, 1, TB_U8, texels[i]};
        assert_int_equal(tb_face_mask_reduce(&image, TB_GROUND_AUTO, false, &masks[i], NULL),
                         TB_OK);
    }
}

TEST(masks_need_no_names_and_a_bake_no_report) {
    tb_face_mask masks[2] = {{0}, {0}};
    tb_face_set sets[2] = {{0}, {0}};
    tb_face_options options = tb_face_defaults();
    tb_image map;
    reduce_both(masks);
    assert_int_equal(tb_face_arrange(masks, 2, NULL, sets, NULL), TB_OK);
    assert_int_equal(tb_face_bake(sets, &options, &map, NULL, NULL), TB_OK);
    assert_true(map.width == 4 && masks[1].angle == 180);
    tb_image_free(&map);
    tb_face_masks_free(masks, 2);
}

TEST(misuse_is_bad_usage) {
    tb_image image = {4, 1, 1, TB_U8, texels[0]};
    tb_image five_channels = {4, 1, 5, TB_U8, texels[0]};
    tb_face_mask masks[2] = {{0}, {0}};
    tb_face_set sets[2] = {{0}, {0}};
    tb_face_options options = tb_face_defaults();
    tb_face_convention linear = {TB_FACE_LINEAR, 0.5F};
    tb_face_convention unknown = {TB_FACE_TARGET_COUNT, 0.5F};
    tb_image made[2];
    assert_int_equal(tb_face_arrange(masks, 2, NULL, sets, NULL), TB_BAD_USAGE);
    reduce_both(masks);
    const tb_face_set unarranged[2] = {{masks, 2}, {0}};
    const tb_status statuses[] = {
        tb_face_mask_reduce(NULL, TB_GROUND_AUTO, false, masks, NULL),
        tb_face_mask_reduce(&five_channels, TB_GROUND_AUTO, false, masks, NULL),
        tb_face_mask_reduce(&image, TB_GROUND_AUTO, false, NULL, NULL),
        tb_face_arrange(NULL, 2, NULL, sets, NULL),
        tb_face_arrange(masks, 2, &(tb_face_arrangement){.spacing = TB_ANGLES_LISTED}, sets, NULL),
        tb_face_bake(unarranged, &options, made, NULL, NULL),
        tb_face_bake(sets, NULL, made, NULL, NULL),
        tb_face_refine(&image, unknown, &options.output, made, NULL),
        tb_face_refine(&image, linear, &(tb_face_output){.size = -2}, made, NULL),
        tb_face_cut(&image, linear, TB_SIDE_UNSTATED, 0, 2, made, NULL),
        tb_face_cut(&image, linear, TB_SIDE_RIGHT, 0, 2, NULL, NULL),
    };
    for (size_t i = 0; i < sizeof statuses / sizeof *statuses; i++) {
        assert_int_equal(statuses[i], TB_BAD_USAGE);
    }
    tb_face_masks_free(masks, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(masks_need_no_names_and_a_bake_no_report),
        cmocka_unit_test(misuse_is_bad_usage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
