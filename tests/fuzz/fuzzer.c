/* libFuzzer's entry. TOONBAKE_FUZZ_TARGET names the target, and TOONBAKE_FUZZ_SECONDS may give the
 * processor time after which to stop, which a busy machine does not shorten.
 *
 * Nearly any change of bytes breaks JSON before our code sees it, so JSON is mostly changed value
 * by value, with the words of the dictionary "words" in the working folder. Other text is often
 * changed line by line. */
#include "memory_files.h"
#include "targets.h"

#include "base/json_print.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const fuzz_target *target = fuzz_target_named(getenv("TOONBAKE_FUZZ_TARGET"));
    if (!target) {
        fputs("Set TOONBAKE_FUZZ_TARGET to a name from tests/fuzz/targets.c.\n", stderr);
        _Exit(TB_BAD_USAGE);
    }
    fuzz_run(target, (tb_span){data, size});
    const char *seconds = getenv("TOONBAKE_FUZZ_SECONDS");
    if (seconds && clock() / CLOCKS_PER_SEC >= strtol(seconds, NULL, 10)) {
        raise(SIGUSR1); /* libFuzzer then prints its figures and ends */
    }
    return 0;
}

static unsigned state;

static size_t below(size_t count) {
    return count ? (size_t)rand_r(&state) % count : 0;
}

static json_t *any_item(json_t *list) {
    return json_array_get(list, below(json_array_size(list)));
}

static json_t *any_word(void) {
    static json_t *words;
    if (!words) {
        words = json_pack("[s]", "");
        FILE *file = fopen("words", "r");
        char word[64];
        while (file && fscanf(file, " \"%63[^\"]\"", word) == 1) {
            json_array_append_new(words, json_string(word));
        }
        if (file) {
            fclose(file);
        }
    }
    return any_item(words);
}

static const char *any_key(json_t *object) {
    void *member = json_object_iter(object);
    for (size_t skip = below(json_object_size(object)); skip > 0; skip--) {
        member = json_object_iter_next(object, member);
    }
    return member ? json_object_iter_key(member) : "";
}

/* An object or array somewhere in `value`, or itself. */
static json_t *any_holder(json_t *value) {
    const size_t go_on = 6; /* to one */
    while (below(go_on + 1)) {
        json_t *inner =
            json_is_array(value) ? any_item(value) : json_object_get(value, any_key(value));
        value = json_is_array(inner) || json_is_object(inner) ? inner : value;
    }
    return value;
}

static json_t *changed_text(const json_t *old) {
    uint8_t text[256];
    size_t size = json_string_length(old);
    if (size == 0 || size > sizeof text) {
        return json_incref(any_word());
    }
    memcpy(text, json_string_value(old), size);
    return json_stringn((char *)text, LLVMFuzzerMutate(text, size, sizeof text));
}

static json_t *new_value(json_t *root, const json_t *old) {
    static const json_int_t edges[] = {-1,        255,       256,        5120,      5121,     5122,
                                       5123,      5125,      5126,       16384,     16385,    65536,
                                       INT32_MAX, INT32_MIN, UINT32_MAX, 1LL << 32, INT64_MAX};
    static const double reals[] = {0.5, -0.5, 1e-30, 1e-300, 1e10, 3e38, -3e38, 1e300};
    switch (below(10)) {
    case 0:
        return json_integer(edges[below(TB_COUNT(edges))]);
    case 1:
        return json_real(reals[below(TB_COUNT(reals))]);
    case 2:
        return json_deep_copy(any_holder(root));
    case 3:
        return json_incref(any_word());
    case 4:
        return below(2) ? json_object() : json_array();
    case 5:
        return below(2) ? json_boolean(below(2)) : json_null();
    case 6:
        return json_pack(below(2) ? "[ii]" : "[iii]", (int)below(3), (int)below(3), 1);
    default:
        return json_is_string(old) ? changed_text(old) : json_integer((json_int_t)below(13));
    }
}

static void change(json_t *root) {
    json_t *holder = any_holder(root);
    size_t index = below(json_array_size(holder));
    const char *key = any_key(holder);
    size_t action = below(6);
    if (action == 0) {
        json_array_remove(holder, index);
        json_object_del(holder, key);
    } else if (json_is_object(holder)) {
        key = action <= 2 ? json_string_value(any_word()) : key;
        json_object_set_new(holder, key, new_value(root, json_object_get(holder, key)));
    } else if (action == 1) {
        json_array_append_new(holder, json_deep_copy(any_item(holder)));
    } else {
        json_array_set_new(holder, index, new_value(root, json_array_get(holder, index)));
    }
}

/* With its line end. */
static tb_span any_line(const uint8_t *data, size_t size) {
    size_t at = below(size);
    const uint8_t *before = memrchr(data, '\n', at);
    const uint8_t *end = memchr(data + at, '\n', size - at);
    const uint8_t *start = before ? before + 1 : data;
    return (tb_span){start, (size_t)((end ? end + 1 : data + size) - start)};
}

/* Drops a line, puts another before it, or gives it a new value after its last sign. */
static void change_line(const uint8_t *data, size_t size, tb_buffer *changed) {
    static const char *const values[] = {
        "0",           "1",  "-1", "1e29", "1e-40", "65536", "2147483647",
        "-2147483648", "[]", "{}", "",     "\"\\u", "'"};
    tb_span line = any_line(data, size);
    size_t action = below(4);
    size_t kept = action < 2 ? 0 : line.size;
    while (kept > 0 && !strchr(":=[", line.data[kept - 1])) {
        kept--;
    }
    tb_buffer_append(changed, data, (size_t)(line.data - data) + kept);
    if (action == 1) {
        tb_span other = any_line(data, size);
        tb_buffer_append(changed, other.data, other.size);
        line.size = 0;
    } else if (action > 1) {
        tb_buffer_print(changed, " %s\n", values[below(TB_COUNT(values))]);
    }
    const uint8_t *rest = line.data + line.size;
    tb_buffer_append(changed, rest, (size_t)(data + size - rest));
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    state = seed;
    const uint8_t *mark = memmem(data, size, MEMORY_FILE_MARK, strlen(MEMORY_FILE_MARK));
    size_t length = mark ? (size_t)(mark - data) : size;
    json_t *root = below(5) ? json_loadb((const char *)data, length, 0, NULL) : NULL;
    tb_buffer changed = {0};
    if (root) {
        change(root);
        tb_buffer_print_json(&changed, root, JSON_COMPACT);
        tb_buffer_append(&changed, data + length, size - length);
        json_decref(root);
    } else if (length > 0 && !memchr(data, 0, length) && below(3) == 0) {
        change_line(data, size, &changed);
    }
    bool fits = changed.size > 0 && changed.size <= room;
    if (fits) {
        memcpy(data, changed.data, changed.size);
    }
    size = fits ? changed.size : LLVMFuzzerMutate(data, size, room);
    tb_buffer_free(&changed);
    return size;
}
