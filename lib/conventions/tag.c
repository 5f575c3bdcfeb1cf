#include "conventions/tag.h"

#include "base/text.h"

#include <string.h>

/* The "key=value" word, or the end of the text. */
static const char *find_word(const tb_tag *tag, const char *key) {
    size_t length = strlen(key);
    const char *word = tag->text;
    while (*word && (strncmp(word, key, length) != 0 || word[length] != '=')) {
        word += strcspn(word, " ");
        word += strspn(word, " ");
    }
    return word;
}

static bool replace_word(tb_tag *tag, const char *key, const char *replacement) {
    const char *word = find_word(tag, key);
    const char *after = word + strcspn(word, " ");
    const char *gap = !*word && word > tag->text ? " " : "";
    char text[3 * TB_TAG_SIZE];
    tb_format(text, sizeof text, "%.*s%s%s%s", (int)(word - tag->text), tag->text, gap, replacement,
              *replacement ? after : after + strspn(after, " "));
    tb_span trimmed = tb_trim(tb_span_of(text));
    if (trimmed.size >= TB_TAG_SIZE) {
        return false;
    }
    *tag = tb_tag_from(trimmed);
    return true;
}

bool tb_tag_set(tb_tag *tag, const char *key, const char *format, ...) {
    char value[TB_TAG_SIZE];
    va_list arguments;
    va_start(arguments, format);
    tb_vformat(value, sizeof value, format, arguments);
    va_end(arguments);
    char word[2 * TB_TAG_SIZE];
    tb_format(word, sizeof word, "%s=%s", key, value);
    return replace_word(tag, key, word);
}

void tb_tag_remove(tb_tag *tag, const char *key) {
    replace_word(tag, key, "");
}

bool tb_tag_get(const tb_tag *tag, const char *key, char value[TB_TAG_SIZE]) {
    const char *word = find_word(tag, key);
    const char *start = *word ? word + strlen(key) + 1 : word;
    tb_format(value, TB_TAG_SIZE, "%.*s", (int)strcspn(start, " "), start);
    return *word != 0;
}

bool tb_tag_is(const tb_tag *tag, const char *key, const char *value) {
    char found[TB_TAG_SIZE];
    return tb_tag_get(tag, key, found) && strcmp(found, value) == 0;
}

double tb_tag_number(const tb_tag *tag, const char *key, double otherwise) {
    char found[TB_TAG_SIZE];
    double number = 0;
    return tb_tag_get(tag, key, found) && tb_text_to_number(found, &number) ? number : otherwise;
}

tb_tag tb_tag_with_curve(const tb_image *image) {
    tb_tag tag = image->tag;
    if (image->transfer == TB_LINEAR) {
        tb_tag_set(&tag, "curve", "linear");
    }
    return tag;
}

void tb_tag_take_curve(tb_image *image) {
    if (tb_tag_is(&image->tag, "curve", "linear")) {
        image->transfer = TB_LINEAR;
        tb_tag_remove(&image->tag, "curve");
    }
}

tb_tag tb_tag_from(tb_span text) {
    tb_tag tag = {{0}};
    for (size_t i = 0; i < text.size; i++) {
        if (i + 1 == TB_TAG_SIZE || text.data[i] < ' ' || text.data[i] > '~') {
            return (tb_tag){{0}};
        }
        tag.text[i] = (char)text.data[i];
    }
    return tag;
}
