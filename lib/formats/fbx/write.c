/* A tree of nodes back to a file, as pieces that mostly point into the input. */
#include "base/bytes.h"
#include "formats/fbx/document.h"

/* A footer is an id, 5 to 20 zeros, and an ending of fixed size. */
#define FOOTER_ID_SIZE 16
#define FOOTER_ENDING_SIZE 140
#define LEAST_PADDING 5
#define FOOTER_ALIGNMENT 16

typedef struct writer {
    fbx_document *document;
    tb_buffer *pieces;
    tb_span open; /* the last piece, which the next may continue */
    uint64_t size;
} writer;

static void flush(writer *w) {
    if (w->open.size > 0) {
        tb_buffer_append(w->pieces, &w->open, sizeof w->open);
    }
}

static void put(writer *w, tb_span piece) {
    w->size += piece.size;
    if (w->open.size > 0 && w->open.data + w->open.size == piece.data) {
        w->open.size += piece.size;
    } else if (piece.size > 0) {
        flush(w);
        w->open = piece;
    }
}

static void put_values(writer *w, const fbx_node *node) {
    put(w, node->values);
    for (uint32_t i = 0; i < node->piece_count; i++) {
        put(w, node->pieces[i]);
    }
}

static void put_ascii(writer *w, const fbx_node *node) {
    put(w, node->head);
    put_values(w, node);
    put(w, node->opening);
    FBX_EACH_CHILD(child, node) {
        put_ascii(w, child);
    }
    put(w, node->tail);
}

static void put_binary_children(writer *w, const fbx_node *parent) {
    fbx_document *document = w->document;
    size_t width = fbx_offset_size(document);
    FBX_EACH_CHILD(node, parent) {
        uint8_t *record = tb_fbx_alloc(document, fbx_record_size(document), 1);
        if (!record) {
            return;
        }
        put(w, (tb_span){record, fbx_record_size(document)});
        put(w, node->name);
        uint64_t start = w->size;
        put_values(w, node);
        tb_store_uint(record + width, node->value_count, width, document->big_endian);
        tb_store_uint(record + 2 * width, w->size - start, width, document->big_endian);
        record[3 * width] = (uint8_t)node->name.size;
        put_binary_children(w, node);
        tb_store_uint(record, w->size, width, document->big_endian);
    }
    put(w, parent->tail);
}

/* Exporters align the ending in different ways. Keeping the file's size the same modulo 16 keeps
 * to whichever way this one has. A footer of an unknown shape is copied. */
static void put_footer(writer *w) {
    static const uint8_t zeros[LEAST_PADDING + FOOTER_ALIGNMENT];
    tb_span footer = w->document->footer;
    size_t padding = footer.size - FOOTER_ID_SIZE - FOOTER_ENDING_SIZE;
    size_t growth = (size_t)(w->size + footer.size - w->document->bytes.size);
    if (padding < LEAST_PADDING || padding >= sizeof zeros ||
        memcmp(footer.data + FOOTER_ID_SIZE, zeros, padding) != 0) {
        put(w, footer);
        return;
    }
    put(w, (tb_span){footer.data, FOOTER_ID_SIZE});
    put(w, (tb_span){zeros, LEAST_PADDING + (padding - LEAST_PADDING - growth) % FOOTER_ALIGNMENT});
    put(w, (tb_span){footer.data + FOOTER_ID_SIZE + padding, FOOTER_ENDING_SIZE});
}

tb_status tb_fbx_write(fbx_document *document, tb_buffer *pieces, tb_log *log) {
    writer w = {document, pieces};
    if (document->ascii) {
        put_ascii(&w, &document->root);
    } else {
        put(&w, document->root.head);
        put_binary_children(&w, &document->root);
        put_footer(&w);
    }
    flush(&w);
    if (!document->ascii && fbx_offset_size(document) == sizeof(uint32_t) && w.size > UINT32_MAX) {
        return tb_fail(log, TB_UNSUPPORTED,
                       "the result is over 4 GiB, which this version of FBX cannot hold; export "
                       "the model as FBX 2016 or later");
    }
    return document->out_of_memory ? tb_out_of_memory(log) : TB_OK;
}
