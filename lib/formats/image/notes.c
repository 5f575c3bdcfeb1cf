#include "formats/image/notes.h"

#include "base/bytes.h"

size_t tb_note_in_png(tb_span bytes, const char *note, tb_buffer *head) {
    static const char keyword[] = "Comment";
    tb_buffer_append(head, bytes.data, TB_PNG_HEADER_END);
    tb_append_uint(head, sizeof keyword + strlen(note), 4, true);
    tb_buffer_print(head, "tEXt");
    tb_buffer_append(head, keyword, sizeof keyword);
    tb_buffer_print(head, "%s", note);
    tb_append_uint(head, 0, 4, true);
    return TB_PNG_HEADER_END;
}

/* A comment, after the JFIF segment, which must come first. */
size_t tb_note_in_jpeg(tb_span bytes, const char *note, tb_buffer *head) {
    const uint64_t comment_marker = 0xFFFE;
    size_t first_end = 4 + (size_t)tb_load_uint(bytes.data + 4, 2, true);
    tb_buffer_append(head, bytes.data, first_end);
    tb_append_uint(head, comment_marker, 2, true);
    tb_append_uint(head, 2 + strlen(note), 2, true);
    tb_buffer_print(head, "%s", note);
    return first_end;
}

/* One more attribute. The table after the header has each line's offset, and all of them move. */
size_t tb_note_in_exr(tb_span bytes, const char *note, tb_buffer *head) {
    static const char name_and_type[] = "comments\0string";
    const size_t offset_size = 8;
    size_t end = 8; /* past the signature and the version */
    while (bytes.data[end]) {
        end += strlen((const char *)bytes.data + end) + 1;
        end += strlen((const char *)bytes.data + end) + 1;
        end += 4 + (size_t)tb_load_uint(bytes.data + end, 4, false);
    }
    tb_buffer_append(head, bytes.data, end);
    tb_buffer_append(head, name_and_type, sizeof name_and_type);
    tb_append_uint(head, strlen(note), 4, false);
    tb_buffer_append(head, note, strlen(note) + 1); /* the NUL ends the header */
    size_t growth = head->size - (end + 1);
    size_t first_line = (size_t)tb_load_uint(bytes.data + end + 1, offset_size, false);
    for (size_t at = end + 1; at < first_line; at += offset_size) {
        tb_append_uint(head, tb_load_uint(bytes.data + at, offset_size, false) + growth,
                       offset_size, false);
    }
    return first_line;
}

/* After the pixels, where the format leaves room for a developer's own data. The tag may fill the
 * id field. */
size_t tb_note_in_tga(tb_span bytes, const char *note, tb_buffer *head) {
    tb_buffer_append(head, bytes.data, bytes.size);
    tb_buffer_print(head, "%s", note);
    return bytes.size;
}
