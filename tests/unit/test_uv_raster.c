#include "mesh/uv_raster.h"
#include "unit.h"

#include <stdlib.h>

enum { CELLS = 8, WIDTH = 64, HEIGHT = 48, TEXELS = WIDTH * HEIGHT, TRIANGLES = 2 * CELLS * CELLS };

/* A grid over the whole image in both windings, whose inner points often land on texel centres. */
static tb_uv_layout shaken_grid(uint64_t seed, tb_vec2 uvs[3 * TRIANGLES]) {
    tb_vec2 points[CELLS + 1][CELLS + 1];
    for (int y = 0; y <= CELLS; y++) {
        for (int x = 0; x <= CELLS; x++) {
            float dx = x % CELLS ? floorf(random_unit(&seed) * 4) / 2 : 0;
            float dy = y % CELLS ? floorf(random_unit(&seed) * 4) / 2 : 0;
            points[y][x] = (tb_vec2){(float)x / CELLS + dx / WIDTH, (float)y / CELLS + dy / HEIGHT};
        }
    }
    for (int cell = 0; cell < CELLS * CELLS; cell++) {
        for (int half = 0; half < 2; half++) {
            tb_vec2 *corners = uvs + 6 * cell + 3 * half;
            corners[0] = points[cell / CELLS][cell % CELLS];
            corners[1] = points[cell / CELLS + half][cell % CELLS + 1 - half];
            corners[2] = points[cell / CELLS + 1][cell % CELLS + 1];
        }
    }
    return (tb_uv_layout){.count = TRIANGLES, .uvs = uvs};
}

TEST(a_sheet_covers_each_texel_once_and_gives_back_its_centre) {
    for (uint64_t seed = 0; seed < 20; seed++) {
        tb_vec2 uvs[3 * TRIANGLES];
        tb_uv_layout layout = shaken_grid(seed, uvs);
        tb_uv_raster raster;
        assert_int_equal(tb_uv_rasterize(&layout, WIDTH, HEIGHT, &raster, NULL), TB_OK);
        assert_int_equal(raster.covered, TEXELS);
        assert_int_equal(raster.overlapped, 0);
        for (int y = 0; y < HEIGHT; y++) {
            tb_vec2 row[WIDTH];
            tb_uv_raster_row(&raster, y, &uvs->x, 2, &row->x);
            for (int x = 0; x < WIDTH; x++) {
                assert_true(fabs(row[x].x * WIDTH - (x + 0.5)) < 1e-3);
                assert_true(fabs(row[x].y * HEIGHT - (y + 0.5)) < 1e-3);
            }
        }
        tb_uv_raster_free(&raster);
    }
}

TEST(the_first_of_stacked_triangles_wins_and_a_speck_keeps_a_texel) {
    tb_vec2 uvs[] = {{0, 0},         {0.5F, 0},    {0, 0.5F},    {0, 0},
                     {0, 0.5F},      {0.5F, 0},    {0.9F, 0.9F}, {0.901F, 0.9F},
                     {0.9F, 0.901F}, {NAN, 1e30F}, {NAN, 0},     {NAN, 0}};
    tb_uv_raster raster;
    tb_uv_layout layout = {.count = 4, .uvs = uvs};
    assert_int_equal(tb_uv_rasterize(&layout, 8, 8, &raster, NULL), TB_OK);
    assert_int_equal(raster.overlapped, 3 + 2 + 1);
    assert_int_equal(raster.covered, raster.overlapped + 1);
    assert_int_equal(raster.triangles[0], 0);
    assert_int_equal(raster.triangles[63], 2);
    tb_vec3 weights = tb_uv_raster_weights(&raster, 0, 0);
    assert_true(tb_length(tb_sub(weights, (tb_vec3){0.75F, 0.125F, 0.125F})) < 1e-6);
    tb_uv_raster_free(&raster);
}

static int squared_distance(int a, int b) {
    int dx = a % WIDTH - b % WIDTH;
    int dy = a / WIDTH - b / WIDTH;
    return dx * dx + dy * dy;
}

TEST(padding_takes_the_nearest_covered_texel) {
    for (uint64_t round = 0; round < 12; round++) {
        uint64_t seed = round;
        uint8_t covered[TEXELS];
        uint16_t places[TEXELS];
        for (int i = 0; i < TEXELS; i++) {
            covered[i] = random_unit(&seed) < 1.0F / (float)(2 << round) || i == 777;
            places[i] = (uint16_t)i;
        }
        tb_image image = {WIDTH, HEIGHT, 1, TB_U16, places};
        assert_int_equal(tb_pad_islands(&image, covered, NULL), TB_OK);
        for (int i = 0; i < TEXELS; i++) {
            int least = INT32_MAX;
            for (int j = 0; j < TEXELS; j++) {
                least = covered[j] ? tb_min_int(least, squared_distance(i, j)) : least;
            }
            assert_true(covered[places[i]]);
            assert_int_equal(squared_distance(i, places[i]), least);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sheet_covers_each_texel_once_and_gives_back_its_centre),
        cmocka_unit_test(the_first_of_stacked_triangles_wins_and_a_speck_keeps_a_texel),
        cmocka_unit_test(padding_takes_the_nearest_covered_texel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
