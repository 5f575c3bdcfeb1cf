/* Writes a new binary FBX 7.4 from front to back. A failure or a cancel leaves the file's buffer
 * failed. */
#ifndef TOONBAKE_FORMATS_FBX_RECORDS_H
#define TOONBAKE_FORMATS_FBX_RECORDS_H

#include "base/memory.h"

#define FBX_NEW_VERSION 7400
#define FBX_DEEPEST_RECORD 8

typedef struct fbx_records {
    tb_buffer *file;                   /* empty at the start */
    size_t starts[FBX_DEEPEST_RECORD]; /* of the records that are open */
    int depth;
    tb_buffer numbers; /* of the array that is being gathered */
} fbx_records;

/* The start ends with the records that follow the header's own. `seal` goes into that. */
void tb_fbx_start_file(fbx_records *self, const char *seal);
void tb_fbx_end_file(fbx_records *self);

/* `types` has a letter for each value that follows: I for an int, L for an int64_t, D for a double,
 * S for a string, R for a tb_span, and N for two strings, an object's name and its class. */
void tb_fbx_open(fbx_records *self, const char *name, const char *types, ...);
void tb_fbx_close(fbx_records *self);

/* A record with no children. */
void tb_fbx_leaf(fbx_records *self, const char *name, const char *types, ...);

/* Gather numbers of one kind, and then put them in a record: `type` is 'i' or 'd'. */
void tb_fbx_gather_integer(fbx_records *self, uint32_t value);
void tb_fbx_gather_floats(fbx_records *self, const void *floats, size_t count);
void tb_fbx_array_leaf(fbx_records *self, const char *name, char type);

#endif
