/* Changes to the tree of nodes, in either syntax. When memory runs out they set the document's
 * flag, and they take a NULL node as one that could not be made. */
#ifndef TOONBAKE_FORMATS_FBX_CHANGES_H
#define TOONBAKE_FORMATS_FBX_CHANGES_H

#include "formats/fbx/document.h"

/* A child with no values, after the child `previous`, or first if that is NULL. In ASCII it is
 * indented like its siblings. */
fbx_node *tb_fbx_insert(fbx_document *document, fbx_node *parent, fbx_node *previous,
                        const char *name);
fbx_node *tb_fbx_append(fbx_document *document, fbx_node *parent, const char *name);

/* The child with this name, which is added at the end if there is none. */
fbx_node *tb_fbx_ensure(fbx_document *document, fbx_node *parent, const char *name);

void tb_fbx_remove(fbx_node *parent, const char *name);

/* These leave the node with one value. */
void tb_fbx_set_integer(fbx_document *document, fbx_node *node, int value);
void tb_fbx_set_text(fbx_document *document, fbx_node *node, const char *text);

/* Replaces a value that the node has, and keeps the others. */
void tb_fbx_replace_text(fbx_document *document, fbx_node *node, int index, const char *text);

/* An array that waits to be encoded. It has floats, which are written as doubles, or integers. */
typedef struct fbx_new_array {
    fbx_node *node;
    const float *floats;
    const uint32_t *integers;
    size_t count;
    struct fbx_new_array *next;
} fbx_new_array;

/* Makes each array the value of its node, all side by side. */
tb_status tb_fbx_encode_arrays(fbx_document *document, const fbx_new_array *arrays, tb_log *log);

/* ASCII: the spaces and tabs before a node's name. */
tb_span tb_fbx_indent(const fbx_node *node);

#endif
