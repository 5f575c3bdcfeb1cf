#include "mesh/triangle_tree.h"
#include "unit.h"

enum { COUNT = 300, STEPS = 24 };

static tb_vec3 random_point(uint64_t *seed) {
    float x = random_unit(seed);
    float y = random_unit(seed);
    return (tb_vec3){x, y, random_unit(seed)};
}

/* Small triangles all over a cube, of which some are flat and some are the same. */
static tb_triangle_tree scatter(tb_vec3 corners[3 * COUNT], tb_arena *arena) {
    uint64_t seed = 1;
    for (int i = 0; i < 3 * COUNT; i++) {
        corners[i] = i % 3 ? tb_add_scaled(corners[i - i % 3], random_point(&seed), 0.2F)
                           : random_point(&seed);
        corners[i] = i % 30 == 29 ? corners[i - 1] : corners[i];
        corners[i] = i >= 3 * (COUNT - 20) ? corners[i - 3] : corners[i];
    }
    tb_triangle_tree tree;
    assert_int_equal(tb_tree_build(corners, COUNT, arena, &tree, NULL), TB_OK);
    return tree;
}

TEST(no_point_of_any_triangle_is_nearer_than_the_nearest) {
    tb_vec3 corners[3 * COUNT];
    tb_arena arena = {0};
    tb_triangle_tree tree = scatter(corners, &arena);
    uint64_t seed = 2;
    for (int round = 0; round < 40; round++) {
        tb_vec3 point = random_point(&seed);
        tb_tree_hit hit = tb_tree_nearest(&tree, point, 0, 0);
        tb_vec3 found = tb_tree_point(&tree, hit.triangle, hit.weights);
        assert_true(tb_min(hit.weights.x, tb_min(hit.weights.y, hit.weights.z)) >= 0);
        assert_true(fabsf(tb_length(tb_sub(found, point)) - hit.distance) < 1e-5);
        for (int i = 0; i < COUNT * STEPS * STEPS; i++) {
            float v = (float)(i % STEPS) / (STEPS - 1);
            float w = (float)(i / STEPS % STEPS) / (STEPS - 1) * (1 - v);
            tb_vec3 other = tb_tree_point(&tree, i / STEPS / STEPS, (tb_vec3){1 - v - w, v, w});
            assert_true(tb_length(tb_sub(other, point)) > hit.distance - 1e-5);
        }
    }
    tb_arena_free(&arena);
}

TEST(a_ray_at_a_triangle_stops_there_or_before) {
    tb_vec3 corners[3 * COUNT];
    tb_arena arena = {0};
    tb_triangle_tree tree = scatter(corners, &arena);
    uint64_t seed = 3;
    for (uint32_t i = 0; i < COUNT; i++) {
        tb_vec3 target = tb_tree_point(&tree, i, (tb_vec3){0.2F, 0.3F, 0.5F});
        tb_vec3 direction = i % 2 ? (tb_vec3){0, 0, -1} : tb_normalize(random_point(&seed));
        if (fabsf(tb_dot(direction, tb_tree_normal(&tree, i))) > 1e-4) {
            tb_vec3 origin = tb_add_scaled(target, direction, -2);
            tb_tree_hit hit = tb_tree_cast(&tree, origin, direction);
            tb_vec3 found = tb_tree_point(&tree, hit.triangle, hit.weights);
            assert_true(hit.distance < 2.001);
            assert_true(tb_length(tb_sub(tb_add_scaled(origin, direction, hit.distance), found)) <
                        1e-3);
            assert_true(isinf(tb_tree_cast(&tree, origin, tb_scale(direction, -1)).distance));
        }
    }
    tb_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_point_of_any_triangle_is_nearer_than_the_nearest),
        cmocka_unit_test(a_ray_at_a_triangle_stops_there_or_before),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
