/* Replays the inputs that once broke a promise. tests/fuzz/findings/NAME holds those of the fuzz
 * target NAME, and a name that starts with "ok" must be accepted; the rest must be refused. */
#include "targets.h"
#include "unit.h"

#include <glob.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>

static void replay(char *path) {
    static uint8_t input[1 << 16];
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    size_t size = fread(input, 1, sizeof input, file);
    fclose(file);
    print_message("%s\n", path);
    bool acceptable = strncmp(basename(path), "ok", 2) == 0;
    const fuzz_target *target = fuzz_target_named(basename(dirname(path)));
    assert_non_null(target);
    assert_int_equal(fuzz_run(target, (tb_span){input, size}) == TB_OK, acceptable);
}

TEST(old_findings_stay_fixed) {
    glob_t found;
    assert_int_equal(glob(FINDINGS "/*/*", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        replay(found.gl_pathv[i]);
    }
    globfree(&found);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(old_findings_stay_fixed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
