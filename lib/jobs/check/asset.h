/* A file, loaded and recognised: what it is, and by which convention it is read.
 *
 *     asset item = asset_of(path);      then set any of `item.hints`
 *     asset_load(work, &item);
 *     asset_unload(&item);              frees the image or model; all else stays, and it can be
 *     asset_free(&item);                loaded again */
#ifndef TOONBAKE_JOBS_CHECK_ASSET_H
#define TOONBAKE_JOBS_CHECK_ASSET_H

#include "check/check.h"
#include "conventions/lut_axes.h"
#include "conventions/outline_encoding.h"
#include "face/face.h"
#include "jobs/character.h"
#include "jobs/face/mask_options.h"
#include "lightmap/lightmap.h"
#include "recognise/texture.h"

#define ASSET_UNSTATED (-1)

/* Those up to ASSET_MODEL are the choices of `as`, where a model is called "outline". */
typedef enum asset_kind {
    ASSET_FACE,
    ASSET_RAMP,
    ASSET_LUT,
    ASSET_LIGHTMAP,
    ASSET_MODEL, /* baked or not; every other kind is an image */
    ASSET_OUTLINE_MAP,
    ASSET_CURVATURE_MAP,
    ASSET_LINES,
    ASSET_OTHER /* a colour texture, a mask or a render; also any asset that was never loaded */
} asset_kind;

const char *asset_kind_name(int kind);   /* NULL past the last */
const char *asset_choice_name(int kind); /* for `as` */

/* ASSET_OTHER for a kind that is not checked. */
asset_kind asset_kind_of_texture(tb_texture_kind kind);

/* What flags or a manifest say of a file. All is borrowed. */
typedef struct asset_hints {
    int as;         /* an asset_kind, or ASSET_UNSTATED; a tag that says otherwise is an error */
    bool by_tag;    /* without a tag or `as`, an image is ASSET_OTHER whatever it looks like */
    bool in_folder; /* it was met in a folder, and may well be no asset */
    tb_texture_kind used_as; /* by a material, or TB_TEXTURE_UNKNOWN */
    int bands;               /* or 0; this and the targets outrank a tag */
    int face_target;         /* or ASSET_UNSTATED */
    int outline_target;      /* likewise */
    int lut_kind;            /* likewise, but only for a LUT with no tag */
    bool bakes_only;         /* a model's unbaked parts are not judged */
    tb_strings masks;        /* of a face map */
    mask_settings masks_mean;
    const char *mesh;          /* the model that a face map is for, or NULL */
    model_choice choice;       /* the face of that model; for a model, the parts to check */
    character_settings assets; /* where that model has its textures, for pictures of it */
    const char *ramp;          /* the atlas that a lightmap's ids select from, or NULL */
    json_t *values; /* the options that all this was read from, for a fix to pass on; or NULL */
} asset_hints;

/* Their flags, for OPTION_INCLUDE. */
extern const option asset_hint_options[];

/* The step that writes a file. Zeroed, there is none. */
typedef struct asset_origin {
    const char *manifest;
    const char *step;
    const char *command;
    json_t *values;
} asset_origin;

typedef struct fix fix;

typedef struct asset {
    const char *path; /* borrowed */
    asset_hints hints;
    asset_kind kind;
    bool tagged;            /* the file says what it is */
    tb_texture_guess looks; /* of an image */
    asset_origin origin;

    /* Only while it is loaded. */
    tb_image image; /* as stored */
    tb_model model; /* turned to face +Z */
    tb_selection selection;

    /* The one for its kind holds. */
    tb_face_convention face;
    bool packed;  /* a face map was stored packed, and `image` is its 16 bits */
    tb_head head; /* of the model that a face map was judged on; zeroed without one */
    float scale;  /* of the model as it was judged, which `head` and the findings' points have */
    tb_ramp_shape ramp;
    tb_ramp_course ramp_direction;
    tb_lut_axes lut;
    tb_lightmap_layout lightmap;
    bool has_outline;            /* a model has a bake, or the image is one */
    tb_outline_encoding outline; /* how that is stored */
    json_t *rebake; /* the options with which `outline` bakes a model again, or NULL; owned */

    tb_findings findings;
    fix *fixes;        /* one for each finding, once the check is done */
    tb_status trouble; /* why it could not be read; its last finding has the message */
    bool missing;      /* a manifest's output that is not there */
} asset;

/* Whether the extension is that of an image or a model. */
bool asset_path_is_readable(const char *path);

/* With no hints, and nothing loaded. */
asset asset_of(const char *path);

/* Errors name the file. Call asset_unload or asset_free afterwards, whatever the result. */
tb_status asset_load(job *work, asset *self);
void asset_unload(asset *self);
void asset_free(asset *self);

#endif
