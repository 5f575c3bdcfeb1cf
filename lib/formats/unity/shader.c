/* A ShaderLab file, read as a row of words: enough to find its properties, its queue and its
 * culling. The programs inside it are not understood. */
#include "formats/unity/yaml.h"

#include "base/bytes.h"

static bool is_word_byte(uint8_t c) {
    return tb_is_letter((char)c) || tb_is_digit((char)c) || c == '_';
}

static void drop(tb_span *text, size_t count) {
    *text = (tb_span){text->data + count, text->size - count};
}

/* Drops all up to the next `end`, and that too. */
static void drop_through(tb_span *text, const char *end) {
    const uint8_t *found = tb_unity_search(*text, end);
    drop(text, found ? (size_t)(found - text->data) + strlen(end) : text->size);
}

static void drop_line(tb_span *text) {
    while (text->size > 0 && text->data[0] != '\n' && text->data[0] != '\r') {
        drop(text, 1);
    }
}

/* The next word, quoted text or single mark, past any comments. Empty at the end. */
static tb_span next_token(tb_span *text) {
    while (text->size > 0 && (tb_is_space((char)text->data[0]) || tb_starts_with(*text, "//") ||
                              tb_starts_with(*text, "/*"))) {
        if (tb_starts_with(*text, "//")) {
            drop_line(text);
        } else if (text->data[0] == '/') {
            drop_through(text, "*/");
        } else {
            drop(text, 1);
        }
    }
    tb_span start = *text;
    if (text->size == 0) {
        return start;
    }
    drop(text, 1);
    if (start.data[0] == '"') {
        drop_through(text, "\"");
    }
    while (is_word_byte(start.data[0]) && text->size > 0 && is_word_byte(text->data[0])) {
        drop(text, 1);
    }
    return (tb_span){start.data, start.size - text->size};
}

/* ShaderLab ignores letter case. */
static bool starts(tb_span token, const char *word) {
    size_t i = 0;
    while (word[i] && i < token.size && tb_lower((char)token.data[i]) == word[i]) {
        i++;
    }
    return !word[i];
}

static bool is(tb_span token, const char *word) {
    return token.size == strlen(word) && starts(token, word);
}

static int queue_of(tb_span tag) {
    if (starts(tag, "\"transparent") || starts(tag, "\"overlay")) {
        return TB_TRANSPARENT_QUEUE;
    }
    return starts(tag, "\"alphatest") ? TB_ALPHA_TEST_QUEUE : TB_GEOMETRY_QUEUE;
}

tb_status tb_unity_read_shader(tb_span text, tb_arena *arena, tb_unity_shader *shader,
                               tb_log *log) {
    *shader = (tb_unity_shader){.queue = -1};
    TB_TRY(tb_unity_need_text(text, log));
    tb_unity_reader reader = {arena};
    bool in_passes = false;
    bool culls = false;
    tb_span before[2] = {{0}}; /* the last token, and the one before it */
    for (tb_span token = next_token(&text); token.size > 0; token = next_token(&text)) {
        in_passes = in_passes || is(token, "subshader");
        bool declares =
            !in_passes && token.data[0] == '"' && is(before[0], "(") && before[1].size > 0;
        if (declares) {
            const char *name = tb_arena_text(arena, before[1].data, before[1].size);
            reader.out_of_memory |= !tb_strings_add(&shader->properties, arena, name);
        } else if (is(before[1], "\"queue\"") && shader->queue < 0) {
            shader->queue = queue_of(token);
        } else if (in_passes && is(before[0], "cull") && !culls && !shader->never_culls) {
            /* An outline's pass culls the front. The first of the others is the surface's. */
            shader->never_culls = is(token, "off");
            culls = !shader->never_culls && !is(token, "front");
        } else if (is(token, "\"shadowcaster\"") || is(token, "\"meta\"")) {
            culls = true; /* such passes come last, and often cull nothing */
        }
        before[1] = before[0];
        before[0] = token;
    }
    return tb_unity_finish(&reader, shader->properties.count, log);
}
