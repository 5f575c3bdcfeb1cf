#include "formats/fbx/changes.h"

#include "base/bytes.h"
#include "base/text.h"

static tb_span kept_span(fbx_document *document, tb_buffer *buffer) {
    const uint8_t *data = tb_fbx_keep(document, buffer);
    return (tb_span){data, buffer->size};
}

tb_span tb_fbx_indent(const fbx_node *node) {
    const uint8_t *start = node->name.data;
    while (start > node->head.data && (start[-1] == ' ' || start[-1] == '\t')) {
        start--;
    }
    return fbx_between(start, node->name.data);
}

static tb_span new_head(fbx_document *document, const fbx_node *parent, const char *name) {
    tb_span indent = tb_fbx_indent(parent->child ? parent->child : parent);
    tb_buffer line = {0};
    tb_buffer_print(&line, "%s", document->newline);
    tb_buffer_append(&line, indent.data, indent.size);
    tb_buffer_print(&line, "%s%s:", parent->child ? "" : "\t", name);
    return kept_span(document, &line);
}

static void open_list(fbx_document *document, fbx_node *node) {
    static const uint8_t null_record[3 * sizeof(uint64_t) + 1];
    if (!document->ascii) {
        node->tail = (tb_span){null_record, fbx_record_size(document)};
        return;
    }
    tb_span indent = tb_fbx_indent(node);
    tb_buffer tail = {0};
    tb_buffer_print(&tail, "%s%.*s}", document->newline, (int)indent.size, indent.data);
    node->opening = tb_span_of(" {");
    node->tail = kept_span(document, &tail);
}

fbx_node *tb_fbx_insert(fbx_document *document, fbx_node *parent, fbx_node *previous,
                        const char *name) {
    fbx_node *node = parent ? tb_fbx_alloc(document, 1, sizeof *node) : NULL;
    if (!node) {
        return NULL;
    }
    if (parent->tail.size == 0) {
        open_list(document, parent);
    }
    node->name = tb_span_of(name);
    if (document->ascii) {
        node->head = new_head(document, parent, name);
        if (!node->head.data) {
            return NULL;
        }
        node->name.data = node->head.data + node->head.size - node->name.size - 1;
    }
    fbx_node **link = previous ? &previous->next : &parent->child;
    node->next = *link;
    *link = node;
    return node;
}

fbx_node *tb_fbx_append(fbx_document *document, fbx_node *parent, const char *name) {
    fbx_node *last = parent ? parent->child : NULL;
    while (last && last->next) {
        last = last->next;
    }
    return tb_fbx_insert(document, parent, last, name);
}

fbx_node *tb_fbx_ensure(fbx_document *document, fbx_node *parent, const char *name) {
    fbx_node *child = tb_fbx_child(parent, name);
    return child ? child : tb_fbx_append(document, parent, name);
}

void tb_fbx_remove(fbx_node *parent, const char *name) {
    for (fbx_node **link = parent ? &parent->child : NULL; link && *link; link = &(*link)->next) {
        if (fbx_is((*link)->name, name)) {
            *link = (*link)->next;
            return;
        }
    }
}

static void append_text(const fbx_document *document, const char *text, tb_buffer *values) {
    if (!document->ascii) {
        tb_buffer_append(values, "S", 1);
        tb_append_uint(values, strlen(text), sizeof(uint32_t), document->big_endian);
        tb_buffer_append(values, text, strlen(text));
        return;
    }
    tb_buffer_append(values, "\"", 1);
    for (; *text; text++) {
        const char *escape = tb_fbx_escape(*text);
        tb_buffer_append(values, escape ? escape : text, escape ? strlen(escape) : 1);
    }
    tb_buffer_append(values, "\"", 1);
}

static void set_value(fbx_document *document, fbx_node *node, tb_buffer *value) {
    tb_span bytes = kept_span(document, value);
    if (node) {
        node->values = bytes;
        node->value_count = 1;
    }
}

void tb_fbx_set_integer(fbx_document *document, fbx_node *node, int value) {
    tb_buffer bytes = {0};
    if (document->ascii) {
        tb_buffer_print(&bytes, " %d", value);
    } else {
        tb_buffer_append(&bytes, "I", 1);
        tb_append_uint(&bytes, (uint32_t)value, sizeof(uint32_t), document->big_endian);
    }
    set_value(document, node, &bytes);
}

void tb_fbx_set_text(fbx_document *document, fbx_node *node, const char *text) {
    tb_buffer bytes = {0};
    tb_buffer_append(&bytes, " ", document->ascii ? 1 : 0);
    append_text(document, text, &bytes);
    set_value(document, node, &bytes);
}

void tb_fbx_replace_text(fbx_document *document, fbx_node *node, int index, const char *text) {
    tb_span old = tb_fbx_value(document, node, index).whole;
    tb_span before = fbx_between(node->values.data, old.data);
    tb_buffer bytes = {0};
    tb_buffer_append(&bytes, before.data, before.size);
    append_text(document, text, &bytes);
    tb_buffer_append(&bytes, old.data + old.size, node->values.size - before.size - old.size);
    node->values = kept_span(document, &bytes);
}
