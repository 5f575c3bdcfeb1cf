/* Binary syntax. A node is its end offset, the count and the size of its values, its name, its
 * values, and then perhaps children that a null record closes. */
#include "base/bytes.h"
#include "formats/fbx/document.h"

#define BYTE_ORDER_OFFSET 22

size_t tb_fbx_type_size(char type) {
    switch (type) {
    case 'B':
    case 'C':
    case 'Z':
    case 'b':
    case 'c':
        return 1;
    case 'Y':
        return 2;
    case 'F':
    case 'I':
    case 'f':
    case 'i':
        return 4;
    case 'D':
    case 'L':
    case 'd':
    case 'l':
        return 8;
    default:
        return 0;
    }
}

static void read_number(tb_reader *reader, fbx_value *value) {
    value->kind = FBX_NUMBER;
    if (value->type == 'F') {
        value->number = tb_read_float(reader);
    } else if (value->type == 'D') {
        uint64_t bits = tb_read_uint(reader, sizeof bits);
        memcpy(&value->number, &bits, sizeof bits);
    } else {
        value->integer = tb_read_int(reader, tb_fbx_type_size(value->type));
        value->number = (double)value->integer;
    }
}

fbx_value tb_fbx_binary_value(tb_span *values, bool big_endian) {
    tb_reader reader = {.bytes = *values, .big_endian = big_endian};
    fbx_value value = {.type = (char)tb_read_uint(&reader, 1)};
    if (value.type == 'S' || value.type == 'R') {
        value.kind = FBX_TEXT;
        value.body = tb_read_span(&reader, tb_read_uint(&reader, sizeof(uint32_t)));
    } else if (tb_fbx_type_size(value.type) == 0) {
        reader.overrun = true;
    } else if (value.type >= 'a') {
        value.kind = FBX_ARRAY;
        value.count = tb_read_uint(&reader, sizeof(uint32_t));
        value.deflated = tb_read_uint(&reader, sizeof(uint32_t)) != 0;
        value.body = tb_read_span(&reader, tb_read_uint(&reader, sizeof(uint32_t)));
    } else {
        read_number(&reader, &value);
    }
    if (reader.overrun) {
        values->size = 0;
        return (fbx_value){0};
    }
    value.whole = (tb_span){values->data, reader.at};
    *values = tb_read_span(&reader, tb_reader_left(&reader));
    return value;
}

/* Reads the children that lie between `start` and `end`, and the null record after them. */
static tb_status parse_children(fbx_document *document, fbx_node *parent, size_t start, size_t end,
                                int depth, tb_log *log) {
    const uint8_t *data = document->bytes.data;
    size_t width = fbx_offset_size(document);
    tb_reader reader = {.bytes = {data, end}, .at = start, .big_endian = document->big_endian};
    for (fbx_node **link = &parent->child; depth == 0 || reader.at < end; link = &(*link)->next) {
        const uint8_t *record = data + reader.at;
        uint64_t stop = tb_read_uint(&reader, width);
        uint64_t count = tb_read_uint(&reader, width);
        uint64_t size = tb_read_uint(&reader, width);
        tb_span name = tb_read_span(&reader, tb_read_uint(&reader, 1));
        tb_span values = tb_read_span(&reader, size);
        if (!reader.overrun && stop == 0 && size == 0 && name.size == 0) {
            parent->tail = fbx_between(record, data + (depth == 0 ? reader.at : end));
            return TB_OK;
        }
        if (reader.overrun || stop < reader.at || stop > end || count > size) {
            bool cut = depth == 0 && (reader.overrun || stop > end);
            return tb_fbx_damaged(document, record,
                                  cut ? "the file is cut off in this node" : "a node is damaged",
                                  log);
        }
        if (depth == TB_MAX_NESTING) {
            return tb_fail(log, TB_UNSUPPORTED,
                           "byte %zu: nodes nest over %d deep; export the model again", reader.at,
                           TB_MAX_NESTING);
        }
        *link = TB_NEW(document->arena, fbx_node, 1);
        if (!*link) {
            return tb_out_of_memory(log);
        }
        **link = (fbx_node){.name = name, .values = values, .value_count = (uint32_t)count};
        TB_TRY(parse_children(document, *link, reader.at, stop, depth + 1, log));
        reader.at = stop;
    }
    return TB_OK;
}

tb_status tb_fbx_parse_binary(fbx_document *document, tb_log *log) {
    tb_span bytes = document->bytes;
    tb_reader reader = {.bytes = bytes};
    tb_read_span(&reader, BYTE_ORDER_OFFSET);
    document->big_endian = reader.big_endian = tb_read_uint(&reader, 1) != 0;
    document->version = (uint32_t)tb_read_uint(&reader, sizeof(uint32_t));
    fbx_node *root = &document->root;
    root->head = (tb_span){bytes.data, reader.at};
    TB_TRY(parse_children(document, root, reader.at, bytes.size, 0, log));
    document->footer = fbx_between(root->tail.data + root->tail.size, bytes.data + bytes.size);
    return TB_OK;
}
