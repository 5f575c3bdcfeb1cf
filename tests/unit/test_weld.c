#include "mesh/weld.h"
#include "unit.h"

#define POINTS 1500

static tb_vec3 random_point(uint64_t *seed) {
    float x = random_unit(seed);
    float y = random_unit(seed);
    return (tb_vec3){x, y, random_unit(seed)};
}

/* Pairs lie anywhere on the grid, so many of them straddle a wall, an edge or a corner of it. */
TEST(pairs_weld_exactly_within_the_radius) {
    const float share = 1e-4F;
    const double radius = share * sqrt(3) * 3;
    for (uint64_t round = 0; round < 40; round++) {
        uint64_t seed = round;
        tb_vec3 points[POINTS] = {{-1, -1, -1}, {2, 2, 2}};
        bool near[POINTS] = {0};
        for (int i = 2; i < POINTS; i += 2) {
            tb_vec3 way = tb_normalize(tb_sub(random_point(&seed), (tb_vec3){0.5F, 0.5F, 0.5F}));
            int cell = i / 2;
            tb_vec3 corner = {(float)(cell % 10), (float)(cell / 10 % 10),
                              floorf((float)cell / 100)};
            near[i + 1] = random_unit(&seed) < 0.5F;
            points[i] = tb_scale(tb_add_scaled(corner, random_point(&seed), 0.5F), 0.1F);
            points[i + 1] =
                tb_add_scaled(points[i], way, (float)radius * (near[i + 1] ? 0.99F : 1.01F));
        }
        tb_arena arena = {0};
        tb_welding welding = {0};
        assert_int_equal(tb_weld(points, POINTS, share, &arena, &welding, NULL), TB_OK);
        for (uint32_t i = 0; i < POINTS; i++) {
            assert_int_equal(welding.leaders[i], i - near[i]);
        }
        tb_arena_free(&arena);
    }
}

TEST(a_position_between_two_joins_them) {
    tb_vec3 points[] = {{0, 0, 0}, {0.0016F, 0, 0}, {1, 0, 0}, {0.0008F, 0, 0}};
    tb_arena arena = {0};
    tb_welding welding = {0};
    assert_int_equal(tb_weld(points, 4, 1e-3F, &arena, &welding, NULL), TB_OK);
    assert_memory_equal(welding.leaders, ((uint32_t[]){0, 0, 2, 0}), 4 * sizeof(uint32_t));
    assert_int_equal(tb_weld(NULL, 0, TB_WELD_SHARE, &arena, &welding, NULL), TB_OK);
    tb_arena_free(&arena);
}

TEST(corners_that_share_a_number_agree) {
    uint64_t seed = 1;
    uint32_t first[POINTS];
    uint32_t second[POINTS];
    for (int i = 0; i < POINTS; i++) {
        first[i] = (uint32_t)(random_unit(&seed) * 50);
        second[i] = (uint32_t)(random_unit(&seed) * 9);
    }
    tb_attribute base = {.count = 50, .indices = first};
    tb_arena arena = {0};
    tb_sharing sharing = {0};
    assert_int_equal(tb_share_corners(POINTS, &base, second, &arena, &sharing, NULL), TB_OK);
    assert_true(sharing.count < POINTS * 2 / 3);
    for (int i = 0; i < POINTS; i++) {
        uint32_t corner = sharing.corners[sharing.indices[i]];
        assert_true(first[corner] == first[i] && second[corner] == second[i]);
    }
    assert_int_equal(tb_share_corners(POINTS, &base, first, &arena, &sharing, NULL), TB_OK);
    assert_ptr_equal(sharing.indices, first);
    tb_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pairs_weld_exactly_within_the_radius),
        cmocka_unit_test(a_position_between_two_joins_them),
        cmocka_unit_test(corners_that_share_a_number_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
