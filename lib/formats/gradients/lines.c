#include "formats/gradients/readers.h"

#include "base/text.h"

bool tb_lines_next(tb_lines *lines) {
    lines->line.size = 0;
    while (lines->line.size == 0 && lines->rest.size > 0) {
        const uint8_t *text = lines->rest.data;
        size_t size = lines->rest.size;
        size_t length = 0;
        while (length < size && text[length] != '\n' && text[length] != '\r') {
            length++;
        }
        size_t used = length + (length < size);
        used += used < size && text[length] == '\r' && text[used] == '\n';
        lines->line = tb_trim((tb_span){text, length});
        lines->rest = (tb_span){text + used, size - used};
        lines->number++;
    }
    return lines->line.size > 0;
}

bool tb_line_starts(const tb_lines *lines, const char *word) {
    for (size_t i = 0; word[i]; i++) {
        if (i == lines->line.size || tb_lower((char)lines->line.data[i]) != tb_lower(word[i])) {
            return false;
        }
    }
    return true;
}

size_t tb_line_numbers(tb_lines *lines, double *numbers, size_t most) {
    size_t count = 0;
    for (; count < most; count++) {
        const char *start = (const char *)lines->line.data;
        const char *end = start + lines->line.size;
        const char *after = tb_parse_number(start, end, &numbers[count]);
        if (!after || !isfinite(numbers[count]) || (after < end && !tb_is_space(*after))) {
            break;
        }
        lines->line = tb_trim((tb_span){(const uint8_t *)after, (size_t)(end - after)});
    }
    return count;
}
