/* Unity's readers on every truncation of a file, each in a block of exactly that size, so that a
 * sanitizer sees any read past the end. */
#include "formats/unity/unity.h"
#include "unit.h"

#include <stdlib.h>

#define MODEL "0123456789abcdef0123456789abcdef"
#define OTHER "fedcba9876543210fedcba9876543210"

/* One text with something for every reader. */
static const char sample[] =
    "/* a */ _Tex (\"Tex\", 2D) SubShader \"Queue\" = \"AlphaTest\" Cull Off // b\n"
    "guid: " MODEL "\n"
    "ModelImporter:\n"
    "  internalIDToNameTable:\n"
    "  - first:\n"
    "      137: -5\n"
    "    second: 'it''s'\n"
    "  externalObjects:\n"
    "  - first:\n"
    "      type: UnityEngine:Material\n"
    "      name: \"\\u9854 \\xE9\\\"\n"
    "        on\"\n"
    "    second: {fileID: 2100000,\n"
    "      guid: " OTHER ", type: 2}\n"
    "--- !u!21 &2100000\n"
    "Material:\n"
    "  m_ValidKeywords:\n"
    "  - _EMISSION\n"
    "  m_SavedProperties:\n"
    "    m_Colors:\n"
    "    - _Color: {r: .5, g: 0, b: 1, a: 1}\n"
    "--- !u!1 &7\n"
    "GameObject:\n"
    "  m_Name: Body#1\n"
    "--- !u!33 &8\n"
    "MeshFilter:\n"
    "  m_GameObject: {fileID: 7}\n"
    "  m_Mesh: {fileID: 4300000, guid: " MODEL ", type: 3}\n"
    "--- !u!23 &9\n"
    "MeshRenderer:\n"
    "  m_GameObject: {fileID: 7}\n"
    "  m_Materials:\n"
    "  - {fileID: 0}\n"
    "  - {fileID: 2100000, guid: " OTHER ",\n"
    "    type: 2}\n";

typedef struct results {
    tb_unity_model model;
    tb_unity_material material;
    tb_unity_assignments prefab;
    tb_unity_shader shader;
} results;

static results read_all(size_t size, tb_arena *arena) {
    uint8_t *copy = malloc(size + (size == 0));
    assert_non_null(copy);
    memcpy(copy, sample, size);
    tb_span text = {copy, size};
    results read;
    tb_status meta = tb_unity_read_model_meta(text, arena, &read.model, NULL);
    assert_int_equal(meta, read.model.guid ? TB_OK : TB_BAD_INPUT);
    assert_int_equal(tb_unity_read_prefab(text, MODEL, arena, &read.prefab, NULL), TB_OK);
    assert_int_equal(tb_unity_read_shader(text, arena, &read.shader, NULL), TB_OK);
    tb_status status = tb_unity_read_material(text, arena, &read.material, NULL);
    assert_true(status == TB_OK || status == TB_BAD_INPUT);
    free(copy);
    return read;
}

TEST(the_whole_text_gives_its_values) {
    tb_arena arena = {0};
    results read = read_all(strlen(sample), &arena);
    assert_string_equal(read.model.remaps[0].material, "顔 é\" on");
    assert_string_equal(read.model.remaps[0].guid, OTHER);
    assert_int_equal(read.model.names[0].id, -5);
    assert_string_equal(read.model.names[0].name, "it's");
    assert_non_null(strstr(read.material.values.keywords, " _EMISSION"));
    assert_true(read.material.values.properties[0].value.x == 0.5F);
    assert_int_equal(read.prefab.count, 1);
    assert_int_equal(read.prefab.items[0].slot, 1);
    assert_string_equal(read.prefab.items[0].name, "Body#1");
    assert_int_equal(read.shader.queue, TB_ALPHA_TEST_QUEUE);
    assert_true(read.shader.never_culls);
    tb_arena_free(&arena);
}

TEST(a_cut_text_gives_no_part_of_a_guid) {
    for (size_t size = 0; size < strlen(sample); size++) {
        tb_arena arena = {0};
        results read = read_all(size, &arena);
        assert_true(!read.model.guid || strcmp(read.model.guid, MODEL) == 0);
        assert_true(read.prefab.count == 0 || strcmp(read.prefab.items[0].guid, OTHER) == 0);
        tb_arena_free(&arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_whole_text_gives_its_values),
                                       cmocka_unit_test(a_cut_text_gives_no_part_of_a_guid)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
