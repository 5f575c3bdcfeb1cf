/* What `preview` is told, by flags or by the `preview` section of a manifest. */
#ifndef TOONBAKE_JOBS_PREVIEW_SETTINGS_H
#define TOONBAKE_JOBS_PREVIEW_SETTINGS_H

#include "jobs/character.h"
#include "render/render.h"

#define PREVIEW_UNSET (-1)

/* The common style settings. NULL and PREVIEW_UNSET leave a part's own. */
typedef struct preview_look {
    const char *face_map;
    const char *ramp;
    const char *skin_lut;
    const char *paint_lut;
    const char *skin_mask;
    const char *lightmap;
    const char *curvature_map;
    const char *lines_map;
    const char *outline_map;
    int model;
    int face_target;
    int band;
    int outline;
    int outline_target;
    float outline_width;
    bool night;
    bool unbaked;
} preview_look;

typedef enum preview_asset {
    PREVIEW_AS_FACE,
    PREVIEW_AS_RAMP,
    PREVIEW_AS_LUT,
    PREVIEW_AS_PAINT,
    PREVIEW_AS_LIGHTMAP,
    PREVIEW_AS_LINES,
    PREVIEW_AS_TEXTURE
} preview_asset;

const char *preview_asset_name(int asset); /* NULL past the last */

typedef struct preview_questions {
    const char *pick;
    tb_strings among;
    const char *locate;
    json_t *seek;
    bool describe;
} preview_questions;

typedef struct preview_settings {
    const char *input;
    const char *output;
    model_choice choice;
    character_settings assets;
    bool only;
    tb_strings focus;
    int as;      /* a preview_asset, or PREVIEW_UNSET */
    int size[2]; /* 0 until it is set */
    tb_framing framing;
    tb_vec3 target; /* NaN until it is set */
    tb_vec2 pan;
    tb_vec2 light; /* NaN until it is set */
    tb_render_options
        render; /* but for its size, camera and key direction; `edge_depth` may be 0 */
    preview_look look;
    preview_look flags; /* from a command line that names a manifest: they beat `materials` */
    int sweep;
    int turntable;
    int columns;
    bool animate;
    int fps;
    bool no_labels;
    tb_strings careless;
    preview_questions asked;
    json_t *materials;
    json_t *bones;
    json_t *shapes;
    const char *source; /* the manifest, or NULL */
    const char *folder; /* what paths in `materials` start from; NULL for the job's own */
} preview_settings;

extern const option preview_options[];
void preview_defaults(void *settings);

/* One value of `materials`. */
typedef struct preview_material {
    tb_style style;
    const char *maps[TB_MAP_COUNT];
    const char *night_ramp;
    const char *id_bands;
    int role; /* a tb_feature, or PREVIEW_UNSET */
} preview_material;

extern const option preview_material_options[];
void preview_material_defaults(void *material);

/* The defaults, with a manifest's `preview` section applied. */
tb_status preview_read_manifest(job *work, const char *path, preview_settings *settings);

#endif
