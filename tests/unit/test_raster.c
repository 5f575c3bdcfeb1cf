#include "render/raster.h"
#include "unit.h"

#include <stdlib.h>

#define WIDTH 70
#define HEIGHT 50
#define CELLS 12
#define POINTS ((CELLS + 1) * (CELLS + 1))

typedef struct coverage {
    int hits[HEIGHT][WIDTH][SAMPLES];
    float depth[HEIGHT][WIDTH][SAMPLES];
} coverage;

static void add_covers(const bins *tiles, int tile, const cover *covers, int count, coverage *out) {
    for (int i = 0; i < count * SAMPLES; i++) {
        const cover *covered = &covers[i / SAMPLES];
        int x = tile % tiles->columns * TILE + covered->pixel % TILE;
        int y = tile / tiles->columns * TILE + covered->pixel / TILE;
        if (x < WIDTH && y < HEIGHT && covered->mask >> i % SAMPLES & 1) {
            out->hits[y][x][i % SAMPLES]++;
            out->depth[y][x][i % SAMPLES] = depth_at(&tiles->port, covered->nearness[i % SAMPLES]);
        }
    }
}

/* Counts how often each sample is drawn. */
static void draw_all(viewport port, const draw *drawn, coverage *out) {
    static const tile_samples empty;
    static cover covers[TILE_PIXELS];
    bins tiles;
    *out = (coverage){0};
    assert_int_equal(tb_bin_draws(&port, drawn, 1, &tiles, NULL), TB_OK);
    for (int tile = 0; tile < tiles.columns * tiles.rows; tile++) {
        for (size_t i = tiles.starts[tile]; i < tiles.starts[tile + 1]; i++) {
            int count = tb_raster_layer(&tiles, tiles.pieces[i], tile, 0, &empty, 0, covers);
            add_covers(&tiles, tile, covers, count, out);
        }
    }
    tb_arena_free(&tiles.arena);
}

static void fill_grid_indices(uint64_t *seed, uint32_t *indices) {
    static const int cuts[2][6] = {{0, 2, 3, 0, 3, 1}, {0, 2, 1, 1, 2, 3}};
    for (int cell = 0; cell < CELLS * CELLS; cell++) {
        const int *cut = cuts[random_unit(seed) < 0.5F];
        for (int k = 0; k < 6; k++) {
            *indices++ =
                (uint32_t)((cell / CELLS + cut[k] / 2) * (CELLS + 1) + cell % CELLS + cut[k] % 2);
        }
    }
}

/* A shaken grid that overflows the picture. Snapped to eighths, many of its edges and corners lie
 * exactly on samples; stretched far, its triangles need clipping. */
TEST(shared_edges_leave_no_crack_and_draw_nothing_twice) {
    static const float cell_sizes[] = {7, 8, 31, 500, 1e5F};
    static coverage found;
    uint64_t seed = 1;
    for (int round = 0; round < 120; round++) {
        float size = cell_sizes[round % TB_COUNT(cell_sizes)];
        clip_point points[POINTS];
        uint32_t indices[6 * CELLS * CELLS];
        for (int i = 0; i < POINTS; i++) {
            int row = i / (CELLS + 1);
            float x = ((float)(i % (CELLS + 1)) - CELLS / 2.0F + 0.4F * random_unit(&seed)) * size;
            float y = ((float)row - CELLS / 2.0F + 0.4F * random_unit(&seed)) * size;
            float w = round % 2 ? 1 + 3 * random_unit(&seed) : 1;
            points[i] = round % 2
                            ? (clip_point){x * w, y * w, w, w}
                            : (clip_point){floorf(x) + 0.375F, floorf(y * 4) / 4 + 0.125F, 1, 1};
        }
        fill_grid_indices(&seed, indices);
        draw drawn = {points, indices, POINTS, 2 * CELLS * CELLS, FRONT_FACES};
        draw_all((viewport){WIDTH, HEIGHT, .aliased = round % 3 == 0, .near_depth = 0.1F}, &drawn,
                 &found);
        for (int i = 0; i < HEIGHT * WIDTH * SAMPLES; i++) {
            assert_int_equal(found.hits[i / SAMPLES / WIDTH][i / SAMPLES % WIDTH][i % SAMPLES], 1);
        }
    }
}

/* A floor 1 below the eye that starts behind it: at row y its depth is focal / y. */
TEST(the_near_plane_cuts_a_floor_that_passes_the_eye) {
    static coverage found;
    const float focal = 40;
    const clip_point points[] = {{-4000, focal, -5, -5},
                                 {4000, focal, -5, -5},
                                 {4000, focal, 10, 10},
                                 {-4000, focal, 10, 10}};
    const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    draw drawn = {points, indices, 4, 2, FRONT_FACES};
    draw_all((viewport){WIDTH, HEIGHT, .near_depth = 2}, &drawn, &found);
    for (int i = 0; i < HEIGHT * WIDTH * SAMPLES; i++) {
        int row = i / SAMPLES / WIDTH;
        float y = (float)row - HEIGHT / 2.0F + (float)sample_y[i % SAMPLES] / SAMPLE_GRID;
        bool shown = y > focal / 10 && y < focal / 2;
        assert_int_equal(found.hits[row][i / SAMPLES % WIDTH][i % SAMPLES], shown);
        if (shown) {
            assert_float_equal(found.depth[row][i / SAMPLES % WIDTH][i % SAMPLES], focal / y, 1e-3);
        }
    }
}

TEST(back_faces_and_broken_points_draw_nothing) {
    static coverage found;
    const clip_point points[] = {
        {-99, -99, 1, 1}, {99, -99, 1, 1}, {0, 99, 1, 1}, {NAN, 0, 1, 1}, {0, INFINITY, 1, 1}};
    const uint32_t indices[] = {0, 1, 2, 0, 3, 1, 0, 4, 1};
    draw drawn = {points, indices, 5, 3, FRONT_FACES};
    draw_all((viewport){WIDTH, HEIGHT, .near_depth = 0.1F}, &drawn, &found);
    assert_int_equal(found.hits[HEIGHT / 2][WIDTH / 2][0], 0);
    drawn.faces = BACK_FACES;
    draw_all((viewport){WIDTH, HEIGHT, .near_depth = 0.1F}, &drawn, &found);
    assert_int_equal(found.hits[HEIGHT / 2][WIDTH / 2][0], 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shared_edges_leave_no_crack_and_draw_nothing_twice),
        cmocka_unit_test(the_near_plane_cuts_a_floor_that_passes_the_eye),
        cmocka_unit_test(back_faces_and_broken_points_draw_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
