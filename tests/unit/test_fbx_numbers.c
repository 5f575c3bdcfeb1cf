/* Numbers in ASCII FBX, judged by the C library. */
#include "unit.h"

#include "base/bytes.h"
#include "base/text.h"
#include "formats/fbx/arrays.h"
#include "formats/fbx/changes.h"

#include <math.h>
#include <stdlib.h>

#define COUNT 200000 /* enough for several tasks, both in printing and in parsing */

static const char empty_file[] = "FBXHeaderExtension: { FBXVersion: 7400 }\n"
                                 "Objects: { Numbers: 0 }\n"
                                 "Connections: { }";

static void print_file(const float *values, tb_buffer *text) {
    tb_arena arena = {0};
    fbx_document document;
    assert_int_equal(tb_fbx_parse(tb_span_of(empty_file), &arena, &document, NULL), TB_OK);
    fbx_node *node = tb_fbx_child(tb_fbx_child(&document.root, "Objects"), "Numbers");
    assert_int_equal(
        tb_fbx_encode_arrays(&document, &(fbx_new_array){node, values, NULL, COUNT}, NULL), TB_OK);
    tb_buffer pieces = {0};
    assert_int_equal(tb_fbx_write(&document, &pieces, NULL), TB_OK);
    for (size_t i = 0; i < pieces.size / sizeof(tb_span); i++) {
        tb_span piece = ((const tb_span *)pieces.data)[i];
        tb_buffer_append(text, piece.data, piece.size);
    }
    tb_buffer_free(&pieces);
    tb_arena_free(&arena);
}

TEST(floats_survive_printing_and_parsing) {
    static float values[COUNT] = {0.3F,   -1,     1000,       0.001F,    0,
                                  1e-40F, -3e38F, 9.9999995F, 999999.94F};
    uint64_t seed = 1;
    for (size_t i = 9; i < COUNT; i++) {
        values[i] = (2 * random_unit(&seed) - 1) * powf(10, 18 * random_unit(&seed) - 9);
    }
    tb_buffer text = {0};
    print_file(values, &text);
    char *at = strstr(tb_buffer_text(&text), "a: 0.3,-1,1000,0.001,0,");
    assert_non_null(at);
    at += strlen("a:");
    for (size_t i = 0; i < COUNT; i++) {
        assert_int_equal(tb_float_bits(strtof(at + 1, &at)), tb_float_bits(values[i]));
    }

    tb_arena arena = {0};
    fbx_document document;
    fbx_array *array = NULL;
    assert_int_equal(tb_fbx_parse(tb_buffer_span(&text), &arena, &document, NULL), TB_OK);
    tb_fbx_want(&document, &array, tb_fbx_child(&document.root, "Objects"), "Numbers", FBX_FLOATS);
    assert_int_equal(tb_fbx_decode(&document, array, NULL), TB_OK);
    assert_memory_equal(array->floats, values, sizeof values);
    tb_arena_free(&arena);
    tb_buffer_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(floats_survive_printing_and_parsing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
