#include "conventions/tag.h"
#include "formats/image/image_file.h"
#include "unit.h"

#include <stdlib.h>
#include <string.h>

/* Floats are multiples of 1/1024, which a half holds exactly. */
static tb_image noise(int channels, tb_depth depth) {
    uint64_t seed = (uint64_t)channels;
    tb_image image;
    assert_int_equal(tb_image_create(&image, 7, 19, channels, depth, NULL), TB_OK);
    for (int y = 0; y < image.height; y++) {
        float row[7 * 4];
        for (size_t i = 0; i < TB_COUNT(row); i++) {
            row[i] = floorf(random_unit(&seed) * 1024) / 1024;
        }
        tb_image_store_row(&image, y, row);
    }
    return image;
}

static void round_trip(tb_image_format format, int channels, tb_depth depth) {
    tb_image image = noise(channels, depth);
    tb_tag_set(&image.tag, "kind", "face");
    tb_buffer file = {0};
    tb_image back;
    assert_int_equal(tb_image_encode(&image, format, &file, NULL), TB_OK);
    assert_int_equal(tb_image_decode(tb_buffer_span(&file), &back, NULL), TB_OK);
    assert_int_equal(back.channels, channels);
    assert_int_equal(back.depth, depth);
    assert_memory_equal(back.pixels, image.pixels, tb_image_row_size(&image) * 19);
    assert_string_equal(back.tag.text, "kind=face");
    tb_image_free(&back);
    tb_image_free(&image);
    tb_buffer_free(&file);
}

TEST(lossless_formats_keep_values_and_tags) {
    for (int channels = 1; channels <= 4; channels++) {
        round_trip(TB_PNG, channels, TB_U8);
        round_trip(TB_PNG, channels, TB_U16);
        round_trip(TB_EXR, channels, TB_HALF);
        round_trip(TB_EXR, channels, TB_FLOAT);
        round_trip(TB_TGA, channels == 2 ? 4 : channels, TB_U8);
    }
}

TEST(every_truncation_is_refused) {
    for (tb_image_format format = TB_PNG; format <= TB_EXR; format++) {
        tb_image image = noise(3, tb_image_format_depth(format, TB_U8));
        tb_buffer file = {0};
        assert_int_equal(tb_image_encode(&image, format, &file, NULL), TB_OK);
        for (size_t size = 0; size < file.size; size++) {
            uint8_t *cut = tb_alloc(size, 1);
            memcpy(cut, file.data, size);
            tb_image back;
            assert_int_equal(tb_image_decode((tb_span){cut, size}, &back, NULL), TB_BAD_INPUT);
            free(cut);
        }
        tb_image_free(&image);
        tb_buffer_free(&file);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lossless_formats_keep_values_and_tags),
        cmocka_unit_test(every_truncation_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
