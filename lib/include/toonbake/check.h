/* Findings: what is wrong with an asset, where, and how to mend it. The validators that make them
 * are in toonbake/check_assets.h. */
#ifndef TOONBAKE_CHECK_H
#define TOONBAKE_CHECK_H

#include "toonbake/base.h"

TB_BEGIN_C

/* An error shows on screen, a warning may or will after import, and a note is inherent. */
typedef enum tb_severity { TB_ERROR, TB_WARNING, TB_NOTE } tb_severity;

TB_API const char *tb_severity_name(int severity); /* NULL past the last */

/* Users store the codes' names, never these numbers. */
typedef enum tb_code {
    TB_CODE_FILE_MISSING,
    TB_CODE_FILE_UNREADABLE,
    TB_CODE_FILE_UNRECOGNISED,
    TB_CODE_FILE_NON_FINITE,
    TB_CODE_WAIVER_UNUSED,
    TB_CODE_FACE_BANDING,
    TB_CODE_FACE_STAIRS,
    TB_CODE_FACE_FLAT_BAND,
    TB_CODE_FACE_REVERSED,
    TB_CODE_FACE_SRGB,
    TB_CODE_FACE_FLIP_JUMP,
    TB_CODE_FACE_MASK_MISMATCH,
    TB_CODE_FACE_UV_OVERLAP,
    TB_CODE_FACE_UV_SHARED,
    TB_CODE_FACE_UV_OFF_CENTRE,
    TB_CODE_FACE_MIRROR_LINE,
    TB_CODE_OUTLINE_TORN,
    TB_CODE_OUTLINE_GAPS,
    TB_CODE_OUTLINE_SRGB,
    TB_CODE_OUTLINE_V_FLIPPED,
    TB_CODE_OUTLINE_NOT_UNIT,
    TB_CODE_OUTLINE_INWARD,
    TB_CODE_OUTLINE_CHANNEL_CLASH,
    TB_CODE_OUTLINE_TINT,
    TB_CODE_RAMP_RESCALED,
    TB_CODE_RAMP_BLURRED,
    TB_CODE_RAMP_TAP_ON_BORDER,
    TB_CODE_RAMP_UNUSED_BAND,
    TB_CODE_LUT_ORIENTATION,
    TB_CODE_LUT_ENCODING,
    TB_CODE_LUT_NON_FINITE,
    TB_CODE_LIGHTMAP_STRAY_LEVELS,
    TB_CODE_IMPORT_POWER_OF_TWO,
    TB_CODE_IMPORT_COMPRESSION,
    TB_CODE_IMPORT_WRAP,
    TB_CODE_IMPORT_SRGB,
    TB_CODE_IMPORT_MIPMAPS,
    TB_CODE_IMPORT_TANGENTS,
    TB_CODE_IMPORT_LIGHTMAP_UVS,
    TB_CODE_IMPORT_MAX_SIZE,
    TB_CODE_IMPORT_FILTER,
    TB_CODE_IMPORT_CHANNELS,
    TB_CODE_IMPORT_UNREADABLE,
    TB_CODE_IMPORT_DEPTH,
    TB_CODE_IMPORT_PLUG_IN,
    TB_CODE_FACE_ONE_SIDED,
    TB_CODE_FACE_DARK,
    TB_CODE_OUTLINE_SEAM,
    TB_CODE_OUTLINE_UNBAKED,
    TB_CODE_OUTLINE_NO_NORMALS,
    TB_CODE_OUTLINE_NO_WIDTH,
    TB_CODE_OUTLINE_STRAY_INK,
    TB_CODE_IMPORT_LOST_DATA,
    TB_CODE_FACE_UV_SET,
    TB_FINDING_CODE_COUNT
} tb_code;

typedef struct tb_code_row {
    const char *name; /* stable, such as "face-banding" */
    tb_severity severity;
    const char *fix;     /* what to do by hand, as a sentence */
    const char *command; /* these two are the usual tb_remedy's, or NULL */
    const char *options;
} tb_code_row;

TB_API const tb_code_row *tb_code_get(tb_code code);
TB_API const char *tb_code_name(int code); /* NULL past the last */

typedef enum tb_place_kind { TB_WHOLE_FILE, TB_AT_TEXELS, TB_AT_POINT } tb_place_kind;

/* Where a fault is worst. Zeroed, it is the whole file. */
typedef struct tb_place {
    tb_place_kind kind;
    int x; /* a rectangle of the asset's image, with row 0 at the top */
    int y;
    int width;
    int height;
    tb_vec3 point;  /* on the posed model, in glTF's space */
    bool has_angle; /* the fault shows only with the light at `angle`, in degrees from the front */
    float angle;
} tb_place;

#define TB_FINDING_SIZE 512
#define TB_REMEDY_SIZE 128

/* What mends one finding. A validator knows no file names: `check` adds them to make the fix. */
typedef struct tb_remedy {
    const char *advice;           /* what to do by hand, as a sentence */
    const char *command;          /* one that does it, such as "face refine", or NULL */
    char options[TB_REMEDY_SIZE]; /* for that command: KEY and KEY=VALUE, parted by spaces */
} tb_remedy;

typedef struct tb_finding {
    tb_code code;
    tb_place place;
    char message[TB_FINDING_SIZE]; /* what was measured; names from a file may be in any encoding */
    const char *waived;            /* the reason that a user gave for accepting it, or NULL */
    tb_remedy remedy;
} tb_finding;

/* Start it zeroed. Once memory runs out, `storage.failed` stays set and adding does nothing. */
typedef struct tb_findings {
    tb_finding *items;
    size_t count;
    tb_buffer storage;
} tb_findings;

TB_API void tb_findings_free(tb_findings *findings);

TB_END_C

#endif
