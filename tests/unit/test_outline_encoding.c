#include "outline/outline.h"
#include "unit.h"

#include <string.h>

static tb_vec3 random_direction(uint64_t *seed) {
    float azimuth = 360 * random_unit(seed);
    return tb_direction(azimuth, 180 * random_unit(seed) - 90);
}

TEST(every_target_decodes_what_it_encodes_and_reads_its_own_tag) {
    uint64_t seed = 3;
    for (int i = 0; tb_outline_target_at(i); i++) {
        const tb_outline_encoding *encoding = &tb_outline_target_at(i)->encoding;
        tb_tag tag = tb_outline_tag(encoding);
        tb_tag_set(&tag, TB_OUTLINE_BAKE, "%s", encoding->channels);
        tb_outline_encoding found = {0};
        assert_true(tb_outline_from_tag(&tag, encoding->store, &found));
        assert_true(found.space == encoding->space && found.recomputed == encoding->recomputed);
        for (int k = 0; k < 2000; k++) {
            tb_vec3 vector = random_direction(&seed);
            float values[3] = {0};
            tb_outline_encode(encoding, vector, values);
            assert_true(tb_length(tb_sub(tb_outline_decode(&found, values), vector)) < 1e-5F);
        }
    }
}

TEST(tags_that_describe_no_encoding_are_passed_over) {
    const char *const texts[] = {"", "outline=rgb", "outline=rgba outline.space=object",
                                 "outline=rr outline.space=object",
                                 "outline=rg outline.space=world"};
    for (size_t i = 0; i < TB_COUNT(texts); i++) {
        tb_tag tag = tb_tag_from((tb_span){(const uint8_t *)texts[i], strlen(texts[i])});
        tb_outline_encoding found;
        assert_false(tb_outline_from_tag(&tag, TB_STORE_COLOR, &found));
    }
}

/* A regular tetrahedron about the origin, whose directions are its positions. */
static tb_vec3 positions[] = {{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}};
static uint32_t vertices[] = {0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2};
static float uvs[] = {0, 0, 1, 0.1F, 0.2F, 1, 0.9F, 0.8F};

static void bake_and_read(const tb_outline_options *options) {
    tb_mesh_run run = {.face_count = 4};
    tb_mesh mesh = {.name = "",
                    .vertex_count = 4,
                    .positions = positions,
                    .face_count = 4,
                    .corner_count = 12,
                    .corner_vertices = vertices,
                    .run_count = 1,
                    .runs = &run};
    mesh.attributes[TB_UV0] = (tb_attribute){uvs, 4, 2, vertices};
    tb_scene scene = tb_scene_defaults();
    scene.mesh_count = 1;
    scene.meshes = &mesh;
    scene.tangents_used = options->file.gltf;
    tb_arena arena = {0};
    tb_selection selection = {(bool *[]){(bool[]){true}}};
    tb_outline_result result = {0};
    assert_int_equal(tb_outline_bake(&scene, &selection, options, &arena, &result, NULL), TB_OK);
    for (size_t i = 0; i < result.edit_count; i++) {
        assert_int_equal(tb_mesh_take_edit(&mesh, &result.edits[i], &arena, NULL), TB_OK);
    }
    tb_outline_reader reader;
    assert_int_equal(tb_outline_open(&scene, &mesh, NULL, NULL, &arena, &reader, NULL), TB_OK);
    assert_true(tb_outline_covers(&reader, mesh.runs));
    assert_true(
        tb_channels_intact(&mesh, tb_outline_slot(options->encoding.store), TB_OUTLINE_BAKE));
    for (uint32_t corner = 0; corner < 12; corner++) {
        tb_vec3 expected = tb_normalize(positions[vertices[corner]]);
        assert_true(tb_length(tb_sub(tb_outline_direction(&reader, true, corner), expected)) <
                    0.01F);
        assert_float_equal(tb_outline_read(&reader, true, corner).width, 0.5F * TB_LONGEST_MITER,
                           0.01F);
    }
    tb_arena_free(&arena);
}

TEST(the_reader_finds_each_targets_bake_by_its_tag) {
    for (int i = 0; tb_outline_target_at(i); i++) {
        tb_outline_options options = tb_outline_defaults();
        options.encoding = tb_outline_target_at(i)->encoding;
        options.width = 0.5F;
        options.miter = true;
        options.file.gltf = options.encoding.gltfast; /* a target for glTF alone */
        if (options.encoding.store != TB_STORE_TEXTURE) {
            bake_and_read(&options);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_target_decodes_what_it_encodes_and_reads_its_own_tag),
        cmocka_unit_test(tags_that_describe_no_encoding_are_passed_over),
        cmocka_unit_test(the_reader_finds_each_targets_bake_by_its_tag),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
