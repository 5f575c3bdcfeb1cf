#include "base/memory.h"
#include "image/resample.h"
#include "unit.h"

#include <omp.h>

#define MOST 64

static tb_image noise(int width, int height, int channels, uint64_t seed) {
    tb_image image = {0};
    assert_int_equal(tb_image_create(&image, width, height, channels, TB_FLOAT, NULL), TB_OK);
    for (int i = 0; i < width * height * channels; i++) {
        ((float *)image.pixels)[i] = random_unit(&seed);
    }
    return image;
}

TEST(weights_sum_to_one_inside_the_image) {
    uint64_t seed = 1;
    for (int round = 0; round < 3000; round++) {
        tb_resampler how = {round % (TB_FILTER_AREA + 1), round % 7 % 3, round % 11 < 6};
        int from = 1 + (int)(random_unit(&seed) * MOST);
        int to = 1 + (int)(random_unit(&seed) * MOST);
        int reach = tb_resample_reach(&how, from, to);
        for (int index = 0; index < to; index++) {
            float weights[MOST];
            int first = tb_resample_weights(&how, from, to, index, weights);
            assert_true(first >= 0 && first + reach <= from);
            float sum = 0;
            for (int i = 0; i < reach; i++) {
                sum += weights[i];
            }
            assert_true(fabsf(sum - 1) < 1e-5F);
        }
    }
}

TEST(cubics_half_way_between_texels) {
    static const struct {
        tb_filter filter;
        float outer;
    } known[] = {{TB_FILTER_MITCHELL, -5.0F / 144},
                 {TB_FILTER_CATMULL_ROM, -1.0F / 16},
                 {TB_FILTER_KEYS, -3.0F / 32}};
    for (size_t i = 0; i < TB_COUNT(known); i++) {
        float weights[4];
        assert_int_equal(tb_resample_weights(&(tb_resampler){known[i].filter}, 16, 8, 3, weights),
                         5);
        assert_float_equal(weights[0], known[i].outer, 1e-6);
        assert_float_equal(weights[2], 0.5F - known[i].outer, 1e-6);
    }
}

/* The last pair reads more rows for each new one than a thread keeps. */
TEST(a_box_gives_each_channels_mean_and_repeats_when_growing) {
    static const int factors[][2] = {{2, 3}, {1, 2}, {5, 1}, {3, 100}};
    tb_resampler box = {TB_FILTER_BOX, .widen = true};
    for (int channels = 1; channels <= 4; channels++) {
        const int *factor = factors[channels - 1];
        tb_image small = noise(7, 3, channels, 2);
        tb_image large = {0};
        tb_image back = {0};
        assert_int_equal(tb_image_resize(&small, 7 * factor[0], 3 * factor[1], &box, &large, NULL),
                         0);
        assert_int_equal(tb_image_resize(&large, 7, 3, &box, &back, NULL), TB_OK);
        for (int i = 0; i < 7 * 3 * channels; i++) {
            assert_float_equal(((float *)back.pixels)[i], ((float *)small.pixels)[i], 1e-5);
        }
        tb_image_free(&small);
        tb_image_free(&large);
        tb_image_free(&back);
    }
}

TEST(linear_light_spares_alpha_and_colour_under_it) {
    uint8_t codes[] = {0, 200, 0, 0, 255, 200, 0, 254};
    tb_image pair = {2, 1, 4, TB_U8, codes};
    tb_resampler how = {TB_FILTER_BOX, .widen = true, .linear_light = true};
    tb_image mean = {0};
    assert_int_equal(tb_image_resize(&pair, 1, 1, &how, &mean, NULL), TB_OK);
    assert_memory_equal(mean.pixels, ((uint8_t[]){188, 200, 0, 127}), 4);
    tb_image_free(&mean);
}

TEST(the_same_bytes_at_any_thread_count) {
    tb_image source = noise(301, 257, 3, 3);
    tb_resampler how = {TB_FILTER_LANCZOS, .widen = true, .linear_light = true};
    tb_image resized[2];
    for (int i = 0; i < 2; i++) {
        omp_set_num_threads(1 + 6 * i);
        assert_int_equal(tb_image_resize(&source, 130, 400, &how, &resized[i], NULL), TB_OK);
    }
    assert_memory_equal(resized[0].pixels, resized[1].pixels, 400 * tb_image_row_size(resized));
    tb_image_free(&resized[0]);
    tb_image_free(&resized[1]);
    tb_image_free(&source);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(weights_sum_to_one_inside_the_image),
        cmocka_unit_test(cubics_half_way_between_texels),
        cmocka_unit_test(a_box_gives_each_channels_mean_and_repeats_when_growing),
        cmocka_unit_test(linear_light_spares_alpha_and_colour_under_it),
        cmocka_unit_test(the_same_bytes_at_any_thread_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
