/* What an asset needs of any engine that imports it, and how an engine's settings can fall short.
 */
#ifndef TOONBAKE_CONVENTIONS_IMPORT_NEEDS_H
#define TOONBAKE_CONVENTIONS_IMPORT_NEEDS_H

#include "conventions/outline_encoding.h"

typedef enum tb_import_need {
    TB_NEED_SIZE = 1 << 0,     /* no limit below its size */
    TB_NEED_ANY_SIDE = 1 << 1, /* no scaling to a power of two */
    TB_NEED_EXACT = 1 << 2,    /* no compression */
    TB_NEED_CHANNELS = 1 << 3, /* not repacked, as a normal map is */
    TB_NEED_CLAMP = 1 << 4,
    TB_NEED_NO_MIPMAPS = 1 << 5,
    TB_NEED_BILINEAR = 1 << 6,
    TB_NEED_SRGB = 1 << 7,
    TB_NEED_LINEAR = 1 << 8,
    TB_NEED_LINEAR_FLOATS = 1 << 9,
    TB_NEED_ALPHA = 1 << 10,        /* the file's own */
    TB_NEED_HIDDEN_COLOR = 1 << 11, /* what lies under zero alpha */
    TB_NEED_NORMALS = 1 << 12,      /* the file's own */
    TB_NEED_FILE_TANGENTS = 1 << 13,
    TB_NEED_MIKK_TANGENTS = 1 << 14,
    TB_NEED_UV_ORDER = 1 << 15,
    TB_NEED_UV1 = 1 << 16 /* no lightmap UVs in its place */
} tb_import_need;

typedef struct tb_import_needs {
    const char *path; /* borrowed; its extension picks the engine's importer */
    bool model;
    unsigned wanted;   /* tb_import_need bits */
    unsigned harmless; /* those that this very file can do without: written, but not checked */
    int side;          /* of a texture, the longer */
} tb_import_needs;

/* `kind` is as in a tag. Nothing is wanted for a kind that is not a baked asset's. */
tb_import_needs tb_import_needs_of_image(const char *path, const char *kind, const tb_image *image);

/* For the bakes that the scene's tags describe, and for `stated` unless it is NULL. */
tb_import_needs tb_import_needs_of_scene(const char *path, const tb_scene *scene,
                                         const tb_outline_encoding *stated);

#define TB_IMPORT_TEXT_SIZE 192

/* A setting that does not meet a need. */
typedef struct tb_import_fault {
    tb_import_need need;
    char setting[TB_IMPORT_TEXT_SIZE]; /* such as "wrapU 0 on line 12" */
    char remedy[TB_IMPORT_TEXT_SIZE];  /* in the editor's words */
} tb_import_fault;

#endif
