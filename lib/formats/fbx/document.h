/* An FBX file as a tree of nodes that point into its bytes. Writing the tree gives those bytes
 * again, so a patch changes only what it touches. */
#ifndef TOONBAKE_FORMATS_FBX_DOCUMENT_H
#define TOONBAKE_FORMATS_FBX_DOCUMENT_H

#include "base/memory.h"

#include <string.h>

typedef struct fbx_node {
    tb_span name;
    tb_span values;
    tb_span head;    /* ASCII: all from the previous token up to the values */
    tb_span opening; /* ASCII: all from the values through the brace */
    tb_span tail;    /* what closes the list of children: a null record, or a brace */
    uint32_t value_count;
    uint32_t piece_count; /* a new array continues after `values`, in pieces */
    tb_span *pieces;
    struct fbx_array *array; /* once it is wanted */
    struct fbx_node *child;
    struct fbx_node *next;
} fbx_node;

typedef struct fbx_document {
    tb_span bytes;
    tb_arena *arena;
    bool ascii;
    bool big_endian;
    uint32_t version;
    const char *newline;
    fbx_node root; /* in a binary file its head is the header, and `footer` follows its tail */
    tb_span footer;
    bool out_of_memory; /* sticks, so that a series of changes is checked once */
} fbx_document;

typedef enum fbx_kind { FBX_NONE, FBX_NUMBER, FBX_TEXT, FBX_ARRAY } fbx_kind;

typedef struct fbx_value {
    fbx_kind kind;
    tb_span whole; /* as the file spells it */
    tb_span body;  /* of a text or an array */
    double number;
    int64_t integer;
    uint64_t count; /* the rest is for arrays */
    char type;
    bool deflated;
} fbx_value;

#define FBX_EACH_CHILD(each, parent)                                                               \
    for (fbx_node * (each) = (parent)->child; (each); (each) = (each)->next)

static inline bool fbx_is(tb_span text, const char *word) {
    return text.size == strlen(word) && (text.size == 0 || memcmp(text.data, word, text.size) == 0);
}

static inline tb_span fbx_between(const uint8_t *start, const uint8_t *end) {
    return (tb_span){start, (size_t)(end - start)};
}

/* Refuses every version but 7. */
tb_status tb_fbx_parse(tb_span bytes, tb_arena *arena, fbx_document *document, tb_log *log);

/* Fills a buffer of tb_span with the file's pieces. */
tb_status tb_fbx_write(fbx_document *document, tb_buffer *pieces, tb_log *log);

/* Fails with the line or the byte that `place` is at, the cause and the fix. */
tb_status tb_fbx_damaged(const fbx_document *document, const uint8_t *place, const char *cause,
                         tb_log *log);

/* Zeroed memory from the document's arena. NULL sets `out_of_memory`. */
void *tb_fbx_alloc(fbx_document *document, size_t count, size_t size);

/* Hands a buffer's memory to the arena. On failure the buffer's size becomes 0. */
void *tb_fbx_keep(fbx_document *document, tb_buffer *buffer);

/* These take a NULL node as one with no children and no values. */
fbx_node *tb_fbx_child(const fbx_node *parent, const char *name);
fbx_value tb_fbx_value(const fbx_document *document, const fbx_node *node, int index);

/* The first value of the first child with this name. */
fbx_value tb_fbx_field(const fbx_document *document, const fbx_node *parent, const char *name);

/* Takes a value off the front of a node's `values`. */
fbx_value tb_fbx_next_value(const fbx_document *document, tb_span *values);

/* A text as a C string, with ASCII's escapes undone. Never NULL. */
const char *tb_fbx_string(fbx_document *document, tb_span text);

/* How an ASCII text spells a character that cannot stand in it; NULL for any other. */
const char *tb_fbx_escape(char character);

/* The two syntaxes. */
tb_status tb_fbx_parse_binary(fbx_document *document, tb_log *log);
tb_status tb_fbx_parse_ascii(fbx_document *document, tb_log *log);
fbx_value tb_fbx_binary_value(tb_span *values, bool big_endian);
fbx_value tb_fbx_ascii_value(tb_span *values);

#define FBX_SIGNATURE "Kaydara FBX Binary  "

/* The width of a binary node's three numbers. */
static inline size_t fbx_offset_size(const fbx_document *document) {
    const uint32_t first_wide_version = 7500;
    return document->version >= first_wide_version ? sizeof(uint64_t) : sizeof(uint32_t);
}

static inline size_t fbx_record_size(const fbx_document *document) {
    return 3 * fbx_offset_size(document) + 1;
}

/* The size of a binary number, or of an array's element, by its type letter; 0 if unknown. */
size_t tb_fbx_type_size(char type);

#endif
