/* Where outline directions are stored, and how shaders read them. */
#ifndef TOONBAKE_CONVENTIONS_OUTLINE_ENCODING_H
#define TOONBAKE_CONVENTIONS_OUTLINE_ENCODING_H

#include "conventions/vertex_channels.h"
#include "mesh/tangents.h"

/* The names of our bakes, as toonbake/vertex_channels.h means them. */
#define TB_OUTLINE_BAKE "outline"
#define TB_WIDTH_BAKE "width"

/* With this key, the width in alpha was divided by its value to fit. */
#define TB_WIDTH_SCALE_KEY TB_WIDTH_BAKE ".scale"

typedef enum tb_outline_store {
    TB_STORE_COLOR,
    TB_STORE_UV1, /* set n is TB_STORE_COLOR + n */
    TB_STORE_TANGENT = TB_STORE_COLOR + TB_MAX_UV_SETS,
    TB_STORE_NORMAL,
    TB_STORE_TEXTURE
} tb_outline_store;

typedef enum tb_outline_space { TB_TANGENT_SPACE, TB_OBJECT_SPACE } tb_outline_space;

/* Normals and tangents hold the vector as it is. Other stores hold v × 0.5 + 0.5: of the vector in
 * three channels, or of its octahedral map in two. */
typedef struct tb_outline_encoding {
    tb_outline_store store;
    tb_outline_space space;
    char channels[4]; /* two or three letters of "rgba" */
    bool y_down;      /* y is negated */
    bool recomputed;  /* the importer ignores the file's tangents */
} tb_outline_encoding;

typedef struct tb_outline_target {
    const char *name;
    tb_outline_encoding encoding;
    const char *advice; /* what to set before the shader reads the bake */
} tb_outline_target;

/* NULL past the last row. Target 0 is the default. */
const tb_outline_target *tb_outline_target_at(int index);
const char *tb_outline_target_name(int index);
const char *tb_outline_store_name(int store);
const char *tb_outline_space_name(int space);

/* The attribute that a store writes. For the texture, the UV set that it is laid out on. */
tb_slot tb_outline_slot(tb_outline_store store);

/* Fails with TB_BAD_USAGE where the parts of an encoding do not fit together. */
tb_status tb_outline_check_encoding(const tb_outline_encoding *encoding, tb_log *log);

/* Between a unit vector and one value for each of the encoding's channels, in their order.
 * Decoding three channels does not normalise, so that a length far from 1 shows damage. */
void tb_outline_encode(const tb_outline_encoding *encoding, tb_vec3 vector, float *values);
tb_vec3 tb_outline_decode(const tb_outline_encoding *encoding, const float *values);

/* The keys that describe the encoding: outline.space, and where they apply outline.y=down and
 * outline.tangents=recomputed. A texture's also has kind=outline and outline=CHANNELS. */
tb_tag tb_outline_tag(const tb_outline_encoding *encoding);

/* The encoding that a tag on this store describes. False if it describes none. */
bool tb_outline_from_tag(const tb_tag *tag, tb_outline_store store, tb_outline_encoding *encoding);

/* The bake that a mesh's tags describe, if any. */
bool tb_outline_find(const tb_mesh *mesh, tb_outline_encoding *encoding);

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
} tb_outline_reader;

/* `stated` is for other people's files and for the texture store, which also needs `texture`.
 * With NULL, the mesh's tags decide. */
tb_status tb_outline_open(const tb_scene *scene, const tb_mesh *mesh,
                          const tb_outline_encoding *stated, const tb_image *texture,
                          tb_arena *arena, tb_outline_reader *reader, tb_log *log);

/* Whether the bake covers this run. */
bool tb_outline_covers(const tb_outline_reader *reader, const tb_run *run);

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
