#include "image/contour_parts.h"
#include "unit.h"

/* Soft blobs, or with `grain`, noise. */
static tb_image blobs(uint64_t *seed, int width, int height, float grain) {
    tb_image image = {0};
    assert_int_equal(tb_image_create(&image, width, height, 1, TB_U8, NULL), TB_OK);
    float across = 0.2F * random_unit(seed);
    float down = 0.2F * random_unit(seed);
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            float wave = sinf((float)x * across) * cosf((float)y * down + (float)x * 0.02F);
            float value = 0.5F + 9 * wave + grain * (random_unit(seed) - 0.5F);
            tb_samples_store((uint8_t *)tb_image_row(&image, y) + x, TB_U8, &value, 1);
        }
    }
    return image;
}

TEST(loops_enclose_exactly_the_covered_texels) {
    uint64_t seed = 1;
    for (int trial = 0; trial < 60; trial++) {
        int width = 1 + (int)(random_unit(&seed) * 150);
        int height = 1 + (int)(random_unit(&seed) * 90);
        tb_image image = blobs(&seed, width, height, (float)(trial % 3 * trial));
        uint8_t *codes = image.pixels;
        for (int i = 0; trial % 2 && i < width * height; i++) {
            codes[i] = codes[i] >= TB_HALF_COVERED ? UINT8_MAX : 0;
        }
        tb_contours contours = {0};
        tb_image drawn = {0};
        assert_int_equal(tb_contours_trace(&image, &contours, NULL), TB_OK);
        assert_int_equal(tb_contours_draw(&contours, &drawn, NULL), TB_OK);
        for (int i = 0; i < width * height; i++) {
            assert_int_equal(((uint8_t *)drawn.pixels)[i] / TB_HALF_COVERED,
                             codes[i] / TB_HALF_COVERED);
        }
        tb_contours_free(&contours);
        tb_image_free(&drawn);
        tb_image_free(&image);
    }
}

TEST(the_quadtree_finds_what_trying_every_segment_does) {
    enum { SIDE = 700, MOST = 1365 };
    uint64_t seed = 2;
    for (int count = 1; count <= MOST; count = count * 4 + 1) {
        tb_vec2 ends[MOST][2];
        tb_edges edges = {0};
        for (int i = 0; i < count; i++) {
            float length = i % 5 == 4 ? 0 : 300 / (float)(1 + i);
            ends[i][0] = (tb_vec2){random_unit(&seed) * SIDE, random_unit(&seed) * SIDE};
            ends[i][1] = (tb_vec2){ends[i][0].x + length * (random_unit(&seed) - 0.5F),
                                   ends[i][0].y + length * (random_unit(&seed) - 0.5F)};
            tb_edges_add_segment(&edges, ends[i][0], ends[i][1]);
        }
        tb_edge_cursor cursors[] = {{&edges, SIDE}, {&edges, SIDE, 12}};
        for (int tile = 0; tile < 200; tile++) {
            tb_edge_cursor *cursor = &cursors[tile % 2];
            float limit = cursor->limit > 0 ? cursor->limit : INFINITY;
            int x = (int)(random_unit(&seed) * SIDE) & -TB_TILE;
            int y = (int)(random_unit(&seed) * SIDE) & -TB_TILE;
            float distances[TB_TILE_AREA];
            assert_true(tb_edge_distances(cursor, x, y, distances));
            for (int i = 0; i < TB_TILE_AREA; i++) {
                int row = y + i / TB_TILE;
                tb_vec2 centre = {(float)(x + i % TB_TILE) + 0.5F, (float)row + 0.5F};
                float least = INFINITY;
                for (int j = 0; j < count; j++) {
                    least =
                        tb_min(tb_segment_distance_squared(centre, ends[j][0], ends[j][1]), least);
                }
                assert_true(fabsf(tb_min(distances[i], limit) - tb_min(sqrtf(least), limit)) <
                            0.002F);
            }
        }
        tb_edge_cursor_free(&cursors[0]);
        tb_edge_cursor_free(&cursors[1]);
        tb_edges_free(&edges);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loops_enclose_exactly_the_covered_texels),
        cmocka_unit_test(the_quadtree_finds_what_trying_every_segment_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
