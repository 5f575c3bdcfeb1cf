#include "formats/fbx/document.h"

#include "base/bytes.h"
#include "base/text.h"

#define OLDEST_VERSION 7000
#define NEWEST_VERSION 7999

tb_status tb_fbx_damaged(const fbx_document *document, const uint8_t *place, const char *cause,
                         tb_log *log) {
    size_t offset = (size_t)(place - document->bytes.data);
    size_t line = 1;
    for (size_t i = 0; document->ascii && i < offset; i++) {
        line += document->bytes.data[i] == (document->newline[1] ? '\n' : document->newline[0]);
    }
    return tb_fail(log, TB_BAD_INPUT, "%s %zu: %s; copy or export the file again",
                   document->ascii ? "line" : "byte", document->ascii ? line : offset, cause);
}

static bool is_supported(uint32_t version) {
    return version >= OLDEST_VERSION && version <= NEWEST_VERSION;
}

tb_status tb_fbx_parse(tb_span bytes, tb_arena *arena, fbx_document *document, tb_log *log) {
    *document = (fbx_document){
        .bytes = bytes, .arena = arena, .ascii = !tb_starts_with(bytes, FBX_SIGNATURE)};
    tb_status status =
        document->ascii ? tb_fbx_parse_ascii(document, log) : tb_fbx_parse_binary(document, log);
    /* Another version may not parse at all, and then its number is the more useful news. */
    if (document->version != 0 && !is_supported(document->version)) {
        return tb_fail(log, TB_UNSUPPORTED,
                       "this is FBX %u.%u, and only FBX 7 is read; export it again as FBX 2011 or "
                       "later, or convert it with Autodesk's FBX Converter",
                       document->version / 1000, document->version / 100 % 10);
    }
    TB_TRY(status);
    const fbx_node *connections = tb_fbx_child(&document->root, "Connections");
    if (!tb_fbx_child(&document->root, "Objects") || !connections ||
        (document->ascii && connections->tail.size == 0)) {
        return tb_fbx_damaged(document, bytes.data + bytes.size,
                              "the file ends without its Objects and Connections", log);
    }
    return TB_OK;
}

void *tb_fbx_alloc(fbx_document *document, size_t count, size_t size) {
    void *memory = tb_arena_alloc(document->arena, count, size);
    document->out_of_memory |= !memory;
    return memory;
}

void *tb_fbx_keep(fbx_document *document, tb_buffer *buffer) {
    void *kept = tb_arena_adopt(document->arena, buffer->data);
    if (buffer->failed || (buffer->data && !kept)) {
        document->out_of_memory = true;
        buffer->size = 0;
        return NULL;
    }
    return kept;
}

fbx_node *tb_fbx_child(const fbx_node *parent, const char *name) {
    fbx_node *child = parent ? parent->child : NULL;
    while (child && !fbx_is(child->name, name)) {
        child = child->next;
    }
    return child;
}

fbx_value tb_fbx_next_value(const fbx_document *document, tb_span *values) {
    if (values->size == 0) {
        return (fbx_value){0};
    }
    return document->ascii ? tb_fbx_ascii_value(values)
                           : tb_fbx_binary_value(values, document->big_endian);
}

fbx_value tb_fbx_value(const fbx_document *document, const fbx_node *node, int index) {
    tb_span values = node ? node->values : (tb_span){0};
    for (int i = 0; i < index; i++) {
        tb_fbx_next_value(document, &values);
    }
    return tb_fbx_next_value(document, &values);
}

fbx_value tb_fbx_field(const fbx_document *document, const fbx_node *parent, const char *name) {
    return tb_fbx_value(document, tb_fbx_child(parent, name), 0);
}

static const char *const escapes[][2] = {{"&quot;", "\""}, {"&cr;", "\r"}, {"&lf;", "\n"}};

const char *tb_fbx_escape(char character) {
    for (size_t i = 0; i < TB_COUNT(escapes); i++) {
        if (character == escapes[i][1][0]) {
            return escapes[i][0];
        }
    }
    return NULL;
}

const char *tb_fbx_string(fbx_document *document, tb_span text) {
    char *string = tb_fbx_alloc(document, text.size + 1, 1);
    if (!string) {
        return "";
    }
    for (size_t at = 0, length = 0; at < text.size; length++) {
        tb_span rest = {text.data + at, text.size - at};
        string[length] = (char)text.data[at++];
        for (size_t i = 0; document->ascii && i < TB_COUNT(escapes); i++) {
            if (tb_starts_with(rest, escapes[i][0])) {
                string[length] = escapes[i][1][0];
                at += strlen(escapes[i][0]) - 1;
            }
        }
    }
    return string;
}
