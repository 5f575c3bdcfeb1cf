/* Where outline directions are stored, and how shaders read them. */
#ifndef TOONBAKE_OUTLINE_ENCODING_H
#define TOONBAKE_OUTLINE_ENCODING_H

#include "toonbake/vertex_channels.h"

TB_BEGIN_C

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
    bool imported;    /* the frame is an FBX's own tangents, which Unity must be told to import */
    bool gltfast;     /* the frame is what Unity's glTFast makes of the file's tangents */
} tb_outline_encoding;

/* Between a unit vector and one value for each of the encoding's channels, in their order.
 * Decoding three channels does not normalise, so that a length far from 1 shows damage. */
TB_API void tb_outline_encode(const tb_outline_encoding *encoding, tb_vec3 vector, float *values);
TB_API tb_vec3 tb_outline_decode(const tb_outline_encoding *encoding, const float *values);

/* The keys that describe the encoding: outline.space, and where they apply outline.y=down and
 * outline.tangents=recomputed, file or gltfast. A texture's also has kind=outline and
 * outline=CHANNELS. */
TB_API tb_tag tb_outline_tag(const tb_outline_encoding *encoding);

/* The encoding that a tag on this store describes. False if it describes none. */
TB_API bool tb_outline_from_tag(const tb_tag *tag, tb_outline_store store,
                                tb_outline_encoding *encoding);

/* The bake that a mesh's tags describe, if any. */
TB_API bool tb_outline_find(const tb_mesh *mesh, tb_outline_encoding *encoding);

TB_END_C

#endif
