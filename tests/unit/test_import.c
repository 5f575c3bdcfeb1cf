#include "unit.h"

#include "formats/engine/import_file.h"

#include <string.h>

#define GUID "fedcba9876543210fedcba9876543210"

static const char *const texts[TB_ENGINE_COUNT] = {
    "fileFormatVersion: 2\r\nguid: 0123456789abcdef0123456789abcdef\r\nTextureImporter:\r\n"
    "  mipmaps:\r\n    enableMipMap: 1 # on\r\n  platformSettings:\r\n  - serializedVersion: 3\r\n"
    "    buildTarget: DefaultTexturePlatform\r\n    maxTextureSize: 32\r\n"
    "  - buildTarget: Android\r\n    overridden: 1\r\n    textureFormat: 47\r\n  userData: \r\n",
    "[remap]\n\nimporter=\"texture\"\nmetadata={\n\"a\": [1]\n}\n\n[params]\n\ncompress/mode=2\n"};

/* Whatever can be written passes the check, and is not changed by a second run. */
static bool mends(tb_engine engine, tb_span text) {
    tb_import_needs needs = tb_import_needs_of_image("a.png", "ramp", &(tb_image){256, 20, 4});
    tb_buffer once = {0};
    tb_buffer twice = {0};
    tb_buffer faults = {0};
    bool written = tb_import_write(&needs, engine, text, GUID, &once, NULL) == TB_OK;
    tb_span result = written ? tb_buffer_span(&once) : text;
    bool passes =
        tb_import_audit(&needs, engine, result, &faults, NULL) == TB_OK && faults.size == 0;
    if (passes != written) {
        fail_msg("the audit and the writer disagree on:\n%s", tb_buffer_text(&once));
    }
    if (written) {
        assert_int_equal(tb_import_write(&needs, engine, tb_buffer_span(&once), "b", &twice, NULL),
                         TB_OK);
        assert_string_equal(tb_buffer_text(&once), tb_buffer_text(&twice));
    }
    tb_buffer_free(&once);
    tb_buffer_free(&twice);
    tb_buffer_free(&faults);
    return written;
}

TEST(a_file_cut_anywhere_is_mended_or_refused) {
    for (tb_engine engine = TB_UNITY; engine < TB_ENGINE_COUNT; engine++) {
        tb_span text = tb_span_of(texts[engine]);
        assert_true(mends(engine, text));
        for (size_t size = 0; size < text.size; size++) {
            mends(engine, (tb_span){text.data, size});
        }
    }
}

TEST(a_file_with_any_byte_changed_is_mended_or_refused) {
    for (tb_engine engine = TB_UNITY; engine < TB_ENGINE_COUNT; engine++) {
        char text[512];
        size_t size = strlen(texts[engine]);
        for (size_t i = 0; i < size; i++) {
            for (const char *mark = " \n:-#[=\""; *mark; mark++) {
                memcpy(text, texts[engine], size + 1);
                text[i] = *mark;
                mends(engine, tb_span_of(text));
            }
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_cut_anywhere_is_mended_or_refused),
        cmocka_unit_test(a_file_with_any_byte_changed_is_mended_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
