/* What a texture is: its kind, its channels and its layout. A tag says so for certain. Without one
 * it is told from the pixels, from the file's name, and from the slot that a material has it in. */
#ifndef TOONBAKE_RECOGNISE_TEXTURE_H
#define TOONBAKE_RECOGNISE_TEXTURE_H

#include "conventions/face_target.h"
#include "conventions/lightmap_layout.h"
#include "conventions/lut_axes.h"
#include "conventions/ramp_layout.h"

typedef enum tb_texture_kind {
    TB_TEXTURE_UNKNOWN,
    TB_TEXTURE_BASE,
    TB_TEXTURE_SHADE, /* the base's colours in shadow */
    TB_TEXTURE_EMISSION,
    TB_TEXTURE_NORMAL,
    TB_TEXTURE_MATCAP,
    TB_TEXTURE_FACE,
    TB_TEXTURE_LIGHTMAP,
    TB_TEXTURE_RAMP,
    TB_TEXTURE_LUT,
    TB_TEXTURE_MASK,
    TB_TEXTURE_LINES, /* these three are known only by our tag */
    TB_TEXTURE_CURVATURE,
    TB_TEXTURE_OUTLINE,
    TB_TEXTURE_KIND_COUNT
} tb_texture_kind;

/* As in tags and in `inspect`: "base", "face", "lut" and so on. NULL past the last. */
const char *tb_texture_kind_name(int kind);

#define TB_EVIDENCE_SIZE 160

/* Channels are 0 to 3 for R, G, B and A, as a shader sees them: a grey image fills R, G and B. */
typedef struct tb_face_guess {
    bool found;        /* some channel looks like a face map; otherwise this is plain `linear` */
    unsigned copies;   /* bit 1 << channel: it holds the map. The others hold other data */
    int channel;       /* the copy to read */
    int other_channel; /* holds the map for light from the other side, or -1 */
    bool lit_longest_on_left; /* our maps are lit longest on the image's right */
    /* The likeliest target with these channels. A curve cannot be seen, and `channel` may differ
     * from the target's own, as for a map in R alone. */
    tb_face_target_id target;
} tb_face_guess;

typedef struct tb_lightmap_guess {
    tb_lightmap_layout layout;
    tb_ramp_layout materials; /* whose id codes fit the alpha best; TB_RAMP_PLAIN for `ilm` */
} tb_lightmap_guess;

/* The way from unlit to lit, such as "upward". NULL past the last tb_ramp_course. */
const char *tb_ramp_direction_name(int direction);

typedef struct tb_ramp_guess {
    tb_ramp_shape shape; /* one band, for a ramp that stands upright */
    tb_ramp_course direction;
} tb_ramp_guess;

typedef struct tb_texture_guess {
    tb_texture_kind kind; /* the likeliest */
    bool tagged;
    bool sure;           /* if not, work that depends on the kind must ask for it */
    unsigned candidates; /* bit 1 << kind: all that it may be, `kind` among them */
    char evidence[TB_EVIDENCE_SIZE];
    /* Only the one that goes with `kind` is filled in. */
    tb_face_guess face;
    tb_lightmap_guess lightmap;
    tb_ramp_guess ramp;
    tb_lut_kind lut;
} tb_texture_guess;

/* `path` may be NULL. `bound_as` is the kind that a material uses it as, or TB_TEXTURE_UNKNOWN.
 * With no `image`, the name and the binding decide, and no details are filled in. It reads some
 * thousands of texels, whatever the size. */
tb_texture_guess tb_recognise_texture(const tb_image *image, const char *path,
                                      tb_texture_kind bound_as);

/* TB_OK if the guess is sure. Otherwise TB_BAD_INPUT, with the candidates and then `fix`. */
tb_status tb_texture_require_sure(const tb_texture_guess *guess, const char *fix, tb_log *log);

/* The details of an image whose kind is known. Each obeys a tag, and `path` may be NULL. */
tb_face_guess tb_recognise_face_map(const tb_image *image);
tb_lightmap_guess tb_recognise_lightmap(const tb_image *image, const char *path);
tb_ramp_guess tb_recognise_ramp(const tb_image *image, const char *path);
tb_lut_kind tb_recognise_lut(const tb_image *image, const char *path);

/* The curve from N.L to u that one row of a ramp was painted for. */
tb_ramp_curve tb_recognise_ramp_curve(const tb_image *ramp, tb_ramp_layout layout, int row);

#endif
