/* Photoshop's action descriptors: the tree of keyed values in a .grd file. */
#ifndef TOONBAKE_FORMATS_DESCRIPTOR_H
#define TOONBAKE_FORMATS_DESCRIPTOR_H

#include "base/bytes.h"

typedef struct tb_descriptor {
    tb_span key;  /* empty in a list */
    tb_span word; /* an object's class, an enumeration's value, or text as UTF-16 */
    double number;
    size_t count;
    struct tb_descriptor *first; /* of an object's or a list's members */
    struct tb_descriptor *next;
} tb_descriptor;

/* Reads an object from a big-endian `reader`. */
tb_status tb_descriptor_read(tb_reader *reader, tb_arena *arena, tb_descriptor *object,
                             tb_log *log);

/* The member with this key, or an empty value, so that look-ups can be chained. */
const tb_descriptor *tb_descriptor_get(const tb_descriptor *object, const char *key);

#endif
