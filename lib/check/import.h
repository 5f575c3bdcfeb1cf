/* What an asset needs on import, and the files in which engines keep those settings: Unity's .meta
 * and Godot 4's .import. Keys and values were read from the engines' source and from public
 * projects. Nothing was run in an engine. */
#ifndef TOONBAKE_CHECK_IMPORT_H
#define TOONBAKE_CHECK_IMPORT_H

#include "base/text.h"
#include "check/check.h"
#include "conventions/outline_encoding.h"

typedef enum tb_engine { TB_UNITY, TB_GODOT, TB_ENGINE_COUNT } tb_engine;

const char *tb_engine_name(int engine); /* NULL past the last */

/* What follows an asset's whole name in the name of its settings, such as ".meta". */
const char *tb_engine_suffix(tb_engine engine);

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

/* Adds a finding for each setting in `text` that would damage the asset. Text that is not such a
 * file is a finding too. */
void tb_import_check(const tb_import_needs *needs, tb_engine engine, tb_span text,
                     tb_findings *findings);

/* Appends `text`, which may be empty, with the settings that are wanted. All other bytes are kept.
 * A new file gets an id that depends on `identity` alone. */
tb_status tb_import_write(const tb_import_needs *needs, tb_engine engine, tb_span text,
                          const char *identity, tb_buffer *file, tb_log *log);

#endif
