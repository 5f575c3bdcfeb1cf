/* ASCII syntax: `Name: value, value { children }`, an array as `*COUNT { a: numbers }`, and
 * comments from a semicolon to the end of the line. */
#include "base/bytes.h"
#include "base/text.h"
#include "formats/fbx/document.h"

typedef struct parser {
    fbx_document *document;
    const uint8_t *at; /* the end of the last token that a node took */
    const uint8_t *end;
    tb_log *log;
} parser;

static const uint8_t *skip_blanks(const uint8_t *at, const uint8_t *end) {
    bool comment = false;
    for (; at < end; at++) {
        comment = *at == ';' || (comment && *at != '\n' && *at != '\r');
        /* Control characters count as blanks for the sake of a NUL or a Ctrl-Z at the very end. */
        if (!comment && *at > ' ' && *at != ',') {
            break;
        }
    }
    return at;
}

static const uint8_t *skip_word(const uint8_t *at, const uint8_t *end) {
    while (at<end && * at> ' ' && *at != ',' && *at != ':' && *at != ';' && *at != '"' &&
           *at != '{' && *at != '}') {
        at++;
    }
    return at;
}

/* Where the value at `at` ends; `at` itself if none starts there; NULL if it is never closed. */
static const uint8_t *skip_value(const uint8_t *at, const uint8_t *end) {
    if (at < end && (*at == '"' || *at == '*')) {
        const uint8_t *last = memchr(at + 1, *at == '"' ? '"' : '}', (size_t)(end - at - 1));
        return last ? last + 1 : NULL;
    }
    const uint8_t *stop = skip_word(at, end);
    return stop < end && *stop == ':' ? at : stop;
}

/* Ids need all 64 bits, which a double cannot hold. */
static int64_t parse_integer(const uint8_t *at, const uint8_t *end) {
    bool negative = at < end && *at == '-';
    uint64_t digits = 0;
    for (at += negative; at < end && *at >= '0' && *at <= '9'; at++) {
        digits = digits * 10 + (uint64_t)(*at - '0');
    }
    return (int64_t)(negative ? 0 - digits : digits);
}

static tb_span array_numbers(const uint8_t *at, const uint8_t *brace) {
    at = skip_blanks(skip_word(at, brace), brace);
    at = skip_blanks(at + (at < brace && *at == '{'), brace);
    return tb_trim(fbx_between(at + (tb_starts_with(fbx_between(at, brace), "a:") ? 2 : 0), brace));
}

fbx_value tb_fbx_ascii_value(tb_span *values) {
    const uint8_t *end = values->data + values->size;
    const uint8_t *at = skip_blanks(values->data, end);
    const uint8_t *stop = skip_value(at, end);
    if (!stop || stop == at) {
        values->size = 0;
        return (fbx_value){0};
    }
    *values = fbx_between(stop, end);
    fbx_value value = {.kind = FBX_TEXT, .whole = fbx_between(at, stop)};
    if (*at == '"') {
        value.body = fbx_between(at + 1, stop - 1);
    } else if (*at == '*') {
        value.kind = FBX_ARRAY;
        value.count = (uint64_t)parse_integer(at + 1, stop);
        value.body = array_numbers(at, stop - 1);
    } else if (tb_parse_number((const char *)at, (const char *)stop, &value.number)) {
        value.kind = FBX_NUMBER;
        value.integer = parse_integer(at, stop);
    } else {
        value.body = value.whole;
    }
    return value;
}

static tb_status cut_off(const parser *p) {
    return tb_fbx_damaged(p->document, p->at, "the file is cut off after this place", p->log);
}

static tb_status parse_values(parser *p, fbx_node *node) {
    const uint8_t *start = p->at;
    for (;;) {
        const uint8_t *at = skip_blanks(p->at, p->end);
        const uint8_t *stop = skip_value(at, p->end);
        if (!stop) {
            return cut_off(p);
        }
        if (stop == at) {
            node->values = fbx_between(start, p->at);
            return TB_OK;
        }
        p->at = stop;
    }
}

static tb_status parse_children(parser *p, fbx_node *parent, int depth) {
    if (depth > TB_MAX_NESTING) {
        return tb_fail(p->log, TB_UNSUPPORTED, "nodes nest over %d deep; export the model again",
                       TB_MAX_NESTING);
    }
    for (fbx_node **link = &parent->child;; link = &(*link)->next) {
        const uint8_t *at = skip_blanks(p->at, p->end);
        if (depth == 0 ? at == p->end : at < p->end && *at == '}') {
            parent->tail = fbx_between(p->at, at + (depth > 0));
            p->at += parent->tail.size;
            return TB_OK;
        }
        const uint8_t *colon = skip_word(at, p->end);
        if (colon == p->end) {
            return cut_off(p);
        }
        if (colon == at || *colon != ':') {
            return tb_fbx_damaged(p->document, at, "a name and a colon should stand here", p->log);
        }
        fbx_node *node = *link = TB_NEW(p->document->arena, fbx_node, 1);
        if (!node) {
            return tb_out_of_memory(p->log);
        }
        node->name = fbx_between(at, colon);
        node->head = fbx_between(p->at, colon + 1);
        p->at = colon + 1;
        TB_TRY(parse_values(p, node));
        at = skip_blanks(p->at, p->end);
        if (at < p->end && *at == '{') {
            node->opening = fbx_between(p->at, at + 1);
            p->at = at + 1;
            TB_TRY(parse_children(p, node, depth + 1));
        }
    }
}

static const char *first_newline(tb_span text) {
    for (size_t i = 0; i < text.size && text.data[i] != '\n'; i++) {
        if (text.data[i] == '\r') {
            return i + 1 < text.size && text.data[i + 1] == '\n' ? "\r\n" : "\r";
        }
    }
    return "\n";
}

tb_status tb_fbx_parse_ascii(fbx_document *document, tb_log *log) {
    tb_span text = tb_skip_bom(document->bytes);
    if (tb_starts_with(text, "\xFF\xFE") || tb_starts_with(text, "\xFE\xFF")) {
        return tb_fail(log, TB_BAD_INPUT,
                       "this is UTF-16 text, which no FBX importer reads; save it as UTF-8");
    }
    document->newline = first_newline(text);
    document->root.head = fbx_between(document->bytes.data, text.data);
    parser p = {document, text.data, text.data + text.size, log};
    tb_status status = parse_children(&p, &document->root, 0);
    const fbx_node *header = tb_fbx_child(&document->root, "FBXHeaderExtension");
    document->version = (uint32_t)tb_fbx_field(document, header, "FBXVersion").integer;
    if (document->version == 0 && status < TB_UNSUPPORTED) {
        return tb_fail(log, TB_BAD_INPUT,
                       "this is not FBX, or its start is lost: it has neither the binary signature "
                       "nor an FBXVersion; check the extension, or export the model again");
    }
    return status;
}
