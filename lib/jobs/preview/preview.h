/* Previews in memory, for any command: open one, stage it, render frames, and close it.
 *
 *     preview_settings settings;
 *     preview_defaults(&settings);          or preview_read_manifest
 *     settings.input = path;                a character, or an image for a stand-in
 *     preview shown;
 *     preview_open(work, &settings, &shown);
 *     preview_stage(&shown, 0);             again after any change to `parts`
 *     tb_render(shown.stage, &shown.render, &image, log);   or preview_render for a series
 *     preview_close(&shown);
 *
 * Opening resolves the settings into a style for each part, and draws nothing, so an exporter can
 * stop there. A stage for the colour pass serves every pass. Errors go to the job's log. */
#ifndef TOONBAKE_JOBS_PREVIEW_PREVIEW_H
#define TOONBAKE_JOBS_PREVIEW_PREVIEW_H

#include "jobs/preview/settings.h"

typedef struct preview {
    job *work;
    preview_settings settings;
    character subject;
    bool stands_in; /* for an image */
    tb_parts parts;
    tb_feature *features;     /* by part, as are the next four */
    bool *shells;             /* those that the anatomy hides */
    bool *chosen;             /* those that `part` and `role` name, or NULL if neither is given */
    bool *focus;              /* likewise */
    const char **night_ramps; /* those that `materials` names, or NULL for a part with none */
    tb_strings files; /* the pictures that settings name; their numbers follow the scene's own */
    tb_pose pose;
    unsigned mistakes;
    const tb_stage *stage;    /* shared, and good until the job is freed */
    const char *stage_key;    /* all that it depends on, but for the contents of files */
    tb_render_options render; /* for the first frame */
} preview;

/* Loads the character and works out each part's style. Call preview_close whatever the result. */
tb_status preview_open(job *work, const preview_settings *settings, preview *self);

/* Decodes the picture with a number that a style names, as the stage gets it for that map. It stays
 * empty, with a warning, where one of the character's own textures cannot be had. */
tb_status preview_load_picture(const preview *self, int picture, int map, tb_image *image,
                               const char **name, tb_log *log);

/* The file of one of a style's pictures, or the name of one that is inside the model, or NULL. */
const char *preview_picture_name(const preview *self, int picture);

/* Reads the textures, poses the model and aims the camera. `mistakes`, as in
 * render/careless.h, damage the files that the settings name. */
tb_status preview_stage(preview *self, unsigned mistakes);
void preview_close(preview *self);

/* For a copy whose `work` makes a cached value: the character's files become that job's inputs. */
tb_status preview_depend_on_character(const preview *self);

/* The number of frames that the settings ask for: turntable × sweep. */
int preview_frame_count(const preview_settings *settings);

/* Renders them into zeroed images, labelled after `title` if there are several or it is not "".
 * Free them afterwards, whatever the result. */
tb_status preview_render(const preview *self, const char *title, tb_image *frames);

#endif
