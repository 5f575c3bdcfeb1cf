#include "formats/seal.h"

#include "base/bytes.h"
#include "base/text.h"
#include "formats/image/codecs.h"
#include "formats/image/notes.h"
#include "formats/model_file.h"

#include <libdeflate.h>

#define DIGITS 8
#define PNG_CRC_SIZE 4
#define SEAL_SIZE (sizeof TB_SEAL_MARK + TB_SEAL_KIND_SIZE + sizeof TB_SEAL_BLANK)

typedef enum container { PNG, JPEG, EXR, TGA, OTHER_BINARY, TEXT } container;

static container container_of(const char *path, tb_span start) {
    static const struct {
        const char *signature;
        container is;
    } signatures[] = {{"\x89PNG", PNG},
                      {"\xFF\xD8\xFF", JPEG},
                      {"v/1\x01", EXR},
                      {"glTF", OTHER_BINARY},
                      {"PMX", OTHER_BINARY},
                      {"8BPS", OTHER_BINARY},
                      {"Kaydara FBX Binary", OTHER_BINARY}};
    for (size_t i = 0; i < TB_COUNT(signatures); i++) {
        if (tb_starts_with(start, signatures[i].signature)) {
            return signatures[i].is;
        }
    }
    return tb_path_has_extension(path, "tga") && tb_looks_like_tga(start) ? TGA : TEXT;
}

bool tb_seal_is_text(const char *path, tb_span bytes) {
    return container_of(path, bytes) == TEXT;
}

static uint32_t add_to_sum(uint32_t sum, tb_span bytes, bool is_text) {
    while (bytes.size > 0) {
        const uint8_t *stop = is_text ? memchr(bytes.data, '\r', bytes.size) : NULL;
        size_t size = stop ? (size_t)(stop - bytes.data) : bytes.size;
        sum = libdeflate_crc32(sum, bytes.data, size);
        size += stop != NULL;
        bytes = (tb_span){bytes.data + size, bytes.size - size};
    }
    return sum;
}

/* The sum of all but `gap` bytes at `offset`. */
static uint32_t sum_around(const tb_output *file, size_t offset, size_t gap, bool is_text) {
    uint32_t sum = 0;
    size_t start = 0;
    for (size_t i = 0; i < file->piece_count; start += file->pieces[i++].size) {
        tb_span piece = file->pieces[i];
        if (offset >= start && offset - start < piece.size) {
            size_t before = offset - start;
            sum = add_to_sum(sum, (tb_span){piece.data, before}, is_text);
            piece = (tb_span){piece.data + before + gap, piece.size - before - gap};
        }
        sum = add_to_sum(sum, piece, is_text);
    }
    return sum;
}

/* A place in text whose letters are `step` bytes apart: 1, or 2 for UTF-16. */
typedef struct place {
    tb_span rest;
    size_t step;
} place;

static char take_letter(place *at) {
    if (at->rest.size < at->step) {
        return 0;
    }
    char letter = (char)at->rest.data[0];
    at->rest = (tb_span){at->rest.data + at->step, at->rest.size - at->step};
    return letter;
}

static bool take_text(place *at, const char *text) {
    while (*text && take_letter(at) == *text) {
        text++;
    }
    return !*text;
}

/* Finds the place just after the first `text`. */
static bool find_text(tb_span bytes, const char *text, place *after) {
    while (bytes.size > 1) {
        const uint8_t *start = memchr(bytes.data, *text, bytes.size - 1);
        if (!start) {
            return false;
        }
        bytes = (tb_span){start, bytes.size - (size_t)(start - bytes.data)};
        *after = (place){bytes, start[1] == 0 ? 2 : 1};
        if (take_text(after, text)) {
            return true;
        }
        bytes = (tb_span){start + 1, bytes.size - 1};
    }
    return false;
}

bool tb_mentions(tb_span bytes, const char *text) {
    place after;
    return find_text(bytes, text, &after);
}

/* Reads "KIND:", and tells whether there is room for the digits. */
static bool take_kind(place *at, char kind[TB_SEAL_KIND_SIZE]) {
    size_t length = 0;
    char letter = take_letter(at);
    for (; length + 1 < TB_SEAL_KIND_SIZE && (tb_is_letter(letter) || letter == '-'); length++) {
        kind[length] = letter;
        letter = take_letter(at);
    }
    kind[length] = 0;
    return letter == ':' && at->rest.size >= DIGITS * at->step;
}

bool tb_seal_is_kind(const char *word) {
    size_t length = 0;
    while (tb_is_letter(word[length]) || word[length] == '-') {
        length++;
    }
    return length > 0 && length < TB_SEAL_KIND_SIZE && !word[length];
}

/* The digits are left out of the sum, and so is the checksum of a PNG's chunk, which follows. */
static size_t gap_size(container form, const place *digits) {
    bool has_chunk_sum = form == PNG && digits->rest.size >= DIGITS * digits->step + PNG_CRC_SIZE;
    return DIGITS * digits->step + (has_chunk_sum ? PNG_CRC_SIZE : 0);
}

/* Text that may have no comments, such as a depfile for Ninja, ends in a line of blanks: a space,
 * and then each bit of "KIND:CRC" as a space or a tab. */
static void print_blanks(const char *kind, uint32_t sum, tb_buffer *line) {
    char text[SEAL_SIZE];
    tb_format(text, sizeof text, "%s:%08x", kind, (unsigned)sum);
    tb_buffer_append(line, " ", 1);
    for (size_t bit = 0; text[bit / 8]; bit++) {
        tb_buffer_append(line, text[bit / 8] >> bit % 8 & 1 ? "\t" : " ", 1);
    }
    tb_buffer_append(line, "\n", 1);
}

static tb_seal judge(tb_seal seal, place digits, uint32_t sum) {
    char expected[DIGITS + 1];
    tb_format(expected, sizeof expected, "%08x", (unsigned)sum);
    seal.state = take_text(&digits, expected) ? TB_SEAL_WHOLE : TB_SEAL_BROKEN;
    return seal;
}

static tb_seal read_blanks(tb_span bytes) {
    size_t end = bytes.size;
    while (end > 0 && (bytes.data[end - 1] == '\n' || bytes.data[end - 1] == '\r')) {
        end--;
    }
    size_t start = end;
    while (start > 0 && (bytes.data[start - 1] == ' ' || bytes.data[start - 1] == '\t')) {
        start--;
    }
    uint8_t text[SEAL_SIZE] = {0};
    for (size_t bit = 0; start + 1 + bit < end && bit < 8 * sizeof text; bit++) {
        text[bit / 8] |= (uint8_t)((bytes.data[start + 1 + bit] == '\t') << bit % 8);
    }
    tb_seal seal = {TB_UNSEALED};
    place digits = {{text, sizeof text}, 1};
    return take_kind(&digits, seal.kind)
               ? judge(seal, digits, add_to_sum(0, (tb_span){bytes.data, start}, true))
               : (tb_seal){TB_UNSEALED};
}

tb_seal tb_seal_read(const char *path, tb_span bytes) {
    container form = container_of(path, bytes);
    tb_seal seal = form == TEXT ? read_blanks(bytes) : (tb_seal){TB_UNSEALED};
    place digits;
    if (seal.state != TB_UNSEALED || !find_text(bytes, TB_SEAL_MARK, &digits) ||
        !take_kind(&digits, seal.kind)) {
        return seal;
    }
    size_t offset = (size_t)(digits.rest.data - bytes.data);
    tb_output file = {path, &bytes, 1};
    return judge(seal, digits, sum_around(&file, offset, gap_size(form, &digits), form == TEXT));
}

tb_seal_entry tb_seal_entry_of(const tb_output *companion) {
    bool is_text = tb_path_has_extension(companion->path, "mtl");
    tb_seal_entry entry;
    tb_format(entry.text, sizeof entry.text, " +%08x",
              (unsigned)sum_around(companion, SIZE_MAX, 0, is_text));
    return entry;
}

bool tb_seal_lists(tb_span model, const char *companion_path, tb_span companion) {
    return tb_mentions(model, tb_seal_entry_of(&(tb_output){companion_path, &companion, 1}).text);
}

bool tb_output_equals(const tb_output *output, tb_span bytes) {
    tb_reader reader = {.bytes = bytes};
    for (size_t i = 0; i < output->piece_count; i++) {
        tb_span piece = output->pieces[i];
        tb_span old = tb_read_span(&reader, piece.size);
        if (reader.overrun || (piece.size > 0 && memcmp(old.data, piece.data, piece.size) != 0)) {
            return false;
        }
    }
    return tb_reader_left(&reader) == 0;
}

/* Fills the first seal's digits, if they are blank. Its piece is cut in three around them. */
static tb_status fill_blank(tb_output *output, container form, tb_arena *arena, tb_log *log) {
    size_t index = 0;
    size_t start = 0;
    place digits;
    while (index < output->piece_count &&
           !find_text(output->pieces[index], TB_SEAL_MARK, &digits)) {
        start += output->pieces[index++].size;
    }
    char kind[TB_SEAL_KIND_SIZE];
    if (index == output->piece_count || !take_kind(&digits, kind) || *digits.rest.data != '-') {
        return TB_OK;
    }
    tb_span piece = output->pieces[index];
    size_t before = (size_t)(digits.rest.data - piece.data);
    size_t gap = gap_size(form, &digits);
    tb_span *pieces = TB_NEW(arena, tb_span, output->piece_count + 2);
    uint8_t *filling = TB_NEW(arena, uint8_t, gap);
    if (!pieces || !filling) {
        return tb_out_of_memory(log);
    }
    char text[DIGITS + 1];
    tb_format(text, sizeof text, "%08x",
              (unsigned)sum_around(output, start + before, gap, form == TEXT));
    for (size_t i = 0; i < DIGITS; i++) {
        filling[i * digits.step] = (uint8_t)text[i];
    }
    if (form == PNG) {
        const size_t chunk_type_start = TB_PNG_HEADER_END + 4;
        uint32_t sum =
            libdeflate_crc32(0, piece.data + chunk_type_start, before - chunk_type_start);
        tb_store_uint(filling + DIGITS, libdeflate_crc32(sum, text, DIGITS), PNG_CRC_SIZE, true);
    }
    for (size_t i = 0; i < output->piece_count; i++) {
        pieces[i < index ? i : i + 2] = output->pieces[i];
    }
    pieces[index] = (tb_span){piece.data, before};
    pieces[index + 1] = (tb_span){filling, gap};
    pieces[index + 2] = (tb_span){piece.data + before + gap, piece.size - before - gap};
    output->pieces = pieces;
    output->piece_count += 2;
    return TB_OK;
}

/* A JSON object gets the comment key, unless it has one, and a web page a comment. */
static size_t note_in_text(const char *path, tb_span bytes, const char *note, const char *kind,
                           tb_buffer *head) {
    static const char opening[] = "{\n";
    if (tb_starts_with(bytes, opening) && tb_mentions(bytes, "\":") &&
        !tb_mentions(bytes, "\"//\"")) {
        tb_buffer_print(head, "%s  \"//\": \"%s\",\n", opening, note);
        return strlen(opening);
    }
    tb_buffer_append(head, bytes.data, bytes.size);
    tb_buffer_append(head, "\n", bytes.data[bytes.size - 1] != '\n');
    if (tb_path_has_extension(path, "html") || tb_path_has_extension(path, "htm")) {
        tb_buffer_print(head, "<!-- %s -->\n", note);
    } else {
        print_blanks(kind, add_to_sum(0, tb_buffer_span(head), true), head);
    }
    return bytes.size;
}

static tb_status add_blank(tb_output *output, container form, const char *kind, tb_arena *arena,
                           tb_log *log) {
    char note[SEAL_SIZE];
    tb_format(note, sizeof note, TB_SEAL_MARK "%s" TB_SEAL_BLANK, kind);
    tb_span bytes = output->pieces[0];
    tb_buffer head = {0};
    size_t (*const notes[])(tb_span, const char *, tb_buffer *) = {[PNG] = tb_note_in_png,
                                                                   [JPEG] = tb_note_in_jpeg,
                                                                   [EXR] = tb_note_in_exr,
                                                                   [TGA] = tb_note_in_tga};
    size_t rest = form == TEXT ? note_in_text(output->path, bytes, note, kind, &head)
                               : notes[form](bytes, note, &head);
    tb_span *pieces = TB_NEW(arena, tb_span, 2);
    if (!tb_arena_adopt(arena, head.data) || head.failed || !pieces) {
        return tb_out_of_memory(log);
    }
    pieces[0] = tb_buffer_span(&head);
    pieces[1] = (tb_span){bytes.data + rest, bytes.size - rest};
    output->pieces = pieces;
    output->piece_count = 2;
    return TB_OK;
}

tb_status tb_seal_output(tb_output *output, const char *kind, tb_arena *arena, tb_log *log) {
    size_t first = 0;
    while (first < output->piece_count && output->pieces[first].size == 0) {
        first++;
    }
    if (first == output->piece_count) {
        return TB_OK;
    }
    tb_span start = output->pieces[first];
    container form = container_of(output->path, start);
    bool has_blank =
        form == OTHER_BINARY || tb_is_model_path(output->path) ||
        (tb_path_has_extension(output->path, "mat") && tb_mentions(start, TB_SEAL_MARK));
    if (!has_blank) {
        bool unknown = form == TEXT && memchr(start.data, 0, start.size);
        if (unknown || output->piece_count > 1) {
            return TB_OK;
        }
        TB_TRY(add_blank(output, form, kind, arena, log));
    }
    return fill_blank(output, form, arena, log);
}
