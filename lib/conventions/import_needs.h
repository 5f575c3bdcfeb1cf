/* What an asset needs of any engine that imports it, and how an engine's settings can fall short.
 */
#ifndef TOONBAKE_CONVENTIONS_IMPORT_NEEDS_H
#define TOONBAKE_CONVENTIONS_IMPORT_NEEDS_H

#include "conventions/face_target.h"
#include "conventions/outline_encoding.h"

typedef enum tb_import_need {
    TB_NEED_SIZE = 1 << 0,     /* no limit below its size */
    TB_NEED_ANY_SIDE = 1 << 1, /* no scaling to a power of two */
    TB_NEED_EXACT = 1 << 2,    /* no compression */
    TB_NEED_CHANNELS = 1 << 3, /* those in use stay in their places, in a flat texture */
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
    TB_NEED_UV1 = 1 << 16,           /* no lightmap UVs in its place */
    TB_NEED_IMPORTER = 1 << 17,      /* one that the engine has */
    TB_NEED_SHAPE_NORMALS = 1 << 21, /* blend shapes have the file's own, or none */
    /* No setting meets these three: the asset must be baked again. */
    TB_NEED_16_BITS = 1 << 18,
    TB_NEED_GLTFAST = 1 << 19,    /* Unity's plug-in of that name, which turns tangents */
    TB_NEED_NOT_GLTFAST = 1 << 20 /* any other */
} tb_import_need;

typedef struct tb_import_needs {
    const char *path; /* borrowed; its extension picks the engine's importer */
    bool model;
    unsigned wanted;   /* tb_import_need bits */
    unsigned harmless; /* those that this very file can do without: written, but not checked */
    int side;          /* of a texture, the longer */
    unsigned channels; /* of a texture, those that shaders read: a bit each, with R the lowest */
    bool any_order;    /* its shader is not known, and may want those channels in other places */
} tb_import_needs;

/* `kind` is as in a tag. Nothing is wanted for a kind that is not a baked asset's. */
tb_import_needs tb_import_needs_of_image(const char *path, const char *kind, const tb_image *image);

/* For a face map. `packed` says that the file holds each of the image's values in two bytes. */
tb_import_needs tb_import_needs_of_face(const char *path, const tb_image *image,
                                        tb_face_convention face, bool packed);

/* For the bakes that the scene's tags describe, and for `stated` unless it is NULL. */
tb_import_needs tb_import_needs_of_scene(const char *path, const tb_scene *scene,
                                         const tb_outline_encoding *stated);

/* The first tagged bake in the scene that has any of these needs. */
bool tb_import_find_outline(const tb_scene *scene, unsigned needs, tb_outline_encoding *found);

#define TB_IMPORT_TEXT_SIZE 192

/* A need that an engine does not meet. */
typedef struct tb_import_fault {
    tb_import_need need;
    char cause[TB_IMPORT_TEXT_SIZE];  /* such as "its .meta file has wrapU 0 on line 12" */
    char remedy[TB_IMPORT_TEXT_SIZE]; /* in the editor's words */
} tb_import_fault;

#endif
