/* The options that say what a set of masks means, for `face bake` and `check` alike. */
#ifndef TOONBAKE_JOBS_FACE_MASK_OPTIONS_H
#define TOONBAKE_JOBS_FACE_MASK_OPTIONS_H

#include "face/face.h"
#include "jobs/job.h"

typedef struct mask_settings {
    const char *angles;
    bool invert;
    tb_face_side light_side; /* start it as TB_SIDE_UNSTATED */
    const char *layers;
} mask_settings;

/* For OPTION_INCLUDE. */
extern const option mask_options[];

const char *mask_side_name(int side); /* NULL past the last that can be stated */

tb_status mask_arrangement(job *work, const mask_settings *chosen, tb_face_arrangement *how);

/* The side that the masks are taken to be lit from. */
static inline tb_face_side mask_side(const mask_settings *chosen) {
    return chosen->light_side == TB_SIDE_LEFT ? TB_SIDE_LEFT : TB_SIDE_RIGHT;
}

#endif
