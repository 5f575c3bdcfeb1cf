/* Outline targets, and reading a bake as a shader would. */
#ifndef TOONBAKE_CONVENTIONS_OUTLINE_ENCODING_H
#define TOONBAKE_CONVENTIONS_OUTLINE_ENCODING_H

#include "conventions/vertex_channels.h"
#include "mesh/tangents.h"
#include "toonbake/outline_encoding.h"

/* Keys that say how directions were found, where that was not by the defaults. */
#define TB_OUTLINE_WEIGHT_KEY TB_OUTLINE_BAKE ".weight"
#define TB_OUTLINE_ACROSS_KEY TB_OUTLINE_BAKE ".across"

/* With this key, an artist's width was multiplied in, so the alpha is not ours to erase or redo. */
#define TB_WIDTH_PAINTED_KEY TB_WIDTH_BAKE ".painted"

/* With this key, the width was measured from the model. */
#define TB_WIDTH_MEASURED_KEY TB_WIDTH_BAKE ".auto"

typedef struct tb_outline_target {
    const char *name;
    tb_outline_encoding encoding;
    const char *advice;       /* what to set before the shader reads the bake */
    const char *width_advice; /* the same for a width in vertex alpha; NULL if it reads none */
} tb_outline_target;

/* NULL past the last row. Target 0 is the default. */
const tb_outline_target *tb_outline_target_at(int index);
const char *tb_outline_target_name(int index);
const char *tb_outline_store_name(int store);
const char *tb_outline_space_name(int space);

static inline bool tb_is_uv_store(tb_outline_store store) {
    return store >= TB_STORE_UV1 && store < TB_STORE_TANGENT;
}

/* The attribute that a store writes. For the texture, the UV set that it is laid out on. */
tb_slot tb_outline_slot(tb_outline_store store);

/* Fails with TB_BAD_USAGE where the parts of an encoding do not fit together. */
tb_status tb_outline_check_encoding(const tb_outline_encoding *encoding, tb_log *log);

/* glTFast mirrors positions and normals in x, but tangents in z. This turns a file's tangents into
 * those that it then has, seen from the file's own space. It is its own inverse. */
tb_status tb_gltfast_tangents(tb_attribute *tangents, tb_arena *arena, tb_log *log);

/* The frames in which a shader decodes a bake in tangent space. */
tb_status tb_outline_frames(const tb_scene *scene, const tb_mesh *mesh,
                            const tb_outline_encoding *encoding, tb_arena *arena, tb_frames *frames,
                            tb_log *log);

/* Where a repeating texture is tapped. A UV of exactly 1 stays on the edge that its face is at. */
static inline float tb_repeat(float coordinate) {
    return coordinate == 1 ? 1 : tb_saturate(coordinate - floorf(coordinate));
}

/* Reads a mesh's outline as a vertex shader would. */
typedef struct tb_outline_reader {
    const tb_scene *scene;
    const tb_mesh *mesh;
    const tb_image *texture;
    bool found; /* false: the mesh has no such bake, and every corner gives its shading normal */
    bool tagged;
    tb_outline_encoding encoding;
    tb_channels channels;
    tb_frames frames;  /* the tangents are there only for a bake that is found in tangent space */
    float width_scale; /* what the colour's alpha is multiplied by; 0 if it is not the width */
    bool *unscaled;    /* by corner, where the scaled width was not written; or NULL */
} tb_outline_reader;

/* `stated` is for other people's files and for the texture store, which also needs `texture`.
 * With NULL, the mesh's tags decide. */
tb_status tb_outline_open(const tb_scene *scene, const tb_mesh *mesh,
                          const tb_outline_encoding *stated, const tb_image *texture,
                          tb_arena *arena, tb_outline_reader *reader, tb_log *log);

/* Whether the bake covers this run. */
bool tb_outline_covers(const tb_outline_reader *reader, const tb_mesh_run *run);

typedef struct tb_outline_corner {
    tb_vec3 vector; /* as decoded; the shading normal where the run is not covered */
    bool in_frame;  /* it is in tangent space: pose tb_frame_at(&reader->frames), then apply that */
    float width;    /* 1 is the material's */
} tb_outline_corner;

/* `covered` is tb_outline_covers of the corner's run. */
tb_outline_corner tb_outline_read(const tb_outline_reader *reader, bool covered, uint32_t corner);

/* The same as a unit vector in the mesh's own space, or zero if it has no direction. */
tb_vec3 tb_outline_direction(const tb_outline_reader *reader, bool covered, uint32_t corner);

#endif
