/* Face targets: how each shader reads a face shadow threshold map. A texel is lit while its value
 * is above the shader's threshold for the light's angle from the head's forward axis. Angles are
 * degrees, and a positive one is light from the right of a front view (+X). */
#ifndef TOONBAKE_FACE_TARGET_H
#define TOONBAKE_FACE_TARGET_H

#include "toonbake/image.h"

TB_BEGIN_C

#define TB_FACE_BACK 180.0F /* the angle of light from behind */

typedef enum tb_face_target_id {
    TB_FACE_LINEAR,
    TB_FACE_COSINE,
    TB_FACE_STARRAIL,
    TB_FACE_HOYOTOON,
    TB_FACE_PRIMOTOON,
    TB_FACE_LILTOON,
    TB_FACE_TWO_SIDED,
    TB_FACE_POIYOMI,
    TB_FACE_TARGET_COUNT
} tb_face_target_id;

/* What one channel of a map holds. */
typedef enum tb_face_channel {
    TB_FACE_UNUSED,     /* zero in a new map, and left alone in an existing texture */
    TB_FACE_THIS_SIDE,  /* the values for positive angles */
    TB_FACE_OTHER_SIDE, /* the values for negative angles */
    TB_FACE_ISLAND,     /* 1 on the face */
    TB_FACE_ZERO,
    TB_FACE_ONE,
    TB_FACE_NECK /* the share of plain shading, which is 0 unless a mesh tells where the neck is */
} tb_face_channel;

typedef struct tb_face_target {
    const char *name;
    const char *rule;                    /* "lit when", in words; c is (1 - cos angle)/2 */
    double (*threshold)(double degrees); /* the shader's formula, for 0 to 180 */
    double (*angle)(double value);       /* its inverse, for 0 to 1 */
    /* The angles at which the threshold is 0 and 1. Keys from 0 to 180 are fitted between them. */
    float first_angle;
    float last_angle;
    int channels;           /* of a new map */
    tb_face_channel use[4]; /* of R, G, B and A, as a shader sees them */
    int channel;            /* the one that the shader reads for positive angles */
    int other_channel;      /* and for negative ones; -1 where it mirrors u instead */
    const char *material;   /* the settings under which the rule holds */
    bool packs;             /* users write its shaders, which can unpack and flip at any u */
} tb_face_target;

/* NULL for a number that is no target. The calls below that return no status need a real one. */
TB_API const tb_face_target *tb_face_target_get(tb_face_target_id id);

/* NULL past the last. */
TB_API const char *tb_face_target_name(int id);

/* The angle at which the shader shows a key painted for `key_degrees`. */
TB_API double tb_face_fitted_angle(const tb_face_target *target, double key_degrees);

/* Between a key's angle, 0 to 180, and the stored value, 0 to 1. Both clamp. */
TB_API double tb_face_encode(const tb_face_target *target, double key_degrees);
TB_API double tb_face_decode(const tb_face_target *target, double value);

/* All that a decoder needs. */
typedef struct tb_face_convention {
    tb_face_target_id target;
    float mirror_u; /* where u is mirrored, the line that it is mirrored about: 0.5 for 1 - u */
    /* Where u is mirrored, a bit for each of R, G, B and A that holds a copy of the map, with R the
     * lowest. 0 stands for the target's own channels. */
    unsigned channels;
    int uv_set; /* of the model, that the map lies on */
    /* What a bake has learnt from the mesh. These change nothing in how the map is read. */
    bool backward;          /* the face is unwrapped so that its right is the image's left */
    bool stores_other_side; /* 1 - u lies clear of the face, and holds light from the other side */
} tb_face_convention;

/* "kind=face target=NAME", with "mirror=U" where that is not 0.5, "uv=N" where that is not 0, and
 * "channels=rga" or the like where they are not the target's own. */
TB_API void tb_face_tag_write(tb_face_convention convention, tb_tag *tag);

/* An untagged map is `linear`. Fails on another kind of asset, or on an unknown target. */
TB_API tb_status tb_face_tag_read(const tb_tag *tag, tb_face_convention *convention, tb_log *log);

/* The shader's bilinear tap for light at `degrees`, from -180 to 180. */
TB_API float tb_face_sample(const tb_image *map, tb_face_convention convention, float u, float v,
                            float degrees);

/* The texel is lit where its tap is above this. For `liltoon` it leaves the range 0 to 1. */
TB_API float tb_face_threshold(tb_face_convention convention, float degrees);

TB_END_C

#endif
