#include "conventions/face_target.h"
#include "conventions/tag.h"
#include "unit.h"

TEST(every_target_rises_from_0_to_1_and_decodes_what_it_encodes) {
    for (int id = 0; id < TB_FACE_TARGET_COUNT; id++) {
        const tb_face_target *target = tb_face_target_get(id);
        assert_true(tb_face_encode(target, 0) < 1e-12 && tb_face_encode(target, 180) > 1 - 1e-12);
        for (int degrees = 1; degrees < 180; degrees++) {
            double value = tb_face_encode(target, degrees);
            assert_true(value > tb_face_encode(target, degrees - 1));
            assert_true(fabs(tb_face_decode(target, value) - degrees) < 1e-4);
        }
    }
}

TEST(tags_carry_the_convention) {
    tb_tag tag = {{0}};
    tb_face_convention read = {TB_FACE_LILTOON, 0};
    assert_int_equal(tb_face_tag_read(&tag, &read, NULL), TB_OK);
    assert_true(read.target == TB_FACE_LINEAR && read.mirror_u == 0.5F);
    tb_face_tag_write((tb_face_convention){TB_FACE_COSINE, 0.25F}, &tag);
    assert_string_equal(tag.text, "kind=face target=cosine mirror=0.25000");
    assert_int_equal(tb_face_tag_read(&tag, &read, NULL), TB_OK);
    assert_true(read.target == TB_FACE_COSINE && read.mirror_u == 0.25F);
    tb_tag_set(&tag, "target", "future");
    assert_int_equal(tb_face_tag_read(&tag, &read, NULL), TB_UNSUPPORTED);
    tb_tag_set(&tag, "kind", "ramp");
    assert_int_equal(tb_face_tag_read(&tag, &read, NULL), TB_BAD_INPUT);
}

TEST(the_other_side_is_mirrored_or_in_a_channel) {
    float texels[] = {1, 2, 3, 4, 5, 6, 7, 8};
    tb_image map = {2, 1, 4, TB_FLOAT, texels};
    const float expected[TB_FACE_TARGET_COUNT][2] = {{1, 5}, {1, 5}, {4, 8}, {4, 8},
                                                     {4, 8}, {1, 2}, {1, 2}, {1, 5}};
    for (int id = 0; id < TB_FACE_TARGET_COUNT; id++) {
        tb_face_convention convention = {id, 0.5F};
        assert_true(tb_face_sample(&map, convention, 0.25F, 0.5F, 30) == expected[id][0]);
        assert_true(tb_face_sample(&map, convention, 0.25F, 0.5F, -30) == expected[id][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_target_rises_from_0_to_1_and_decodes_what_it_encodes),
        cmocka_unit_test(tags_carry_the_convention),
        cmocka_unit_test(the_other_side_is_mirrored_or_in_a_channel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
