/* What an editor asks of a preview, beside its picture. */
#ifndef TOONBAKE_JOBS_PREVIEW_QUESTIONS_H
#define TOONBAKE_JOBS_PREVIEW_QUESTIONS_H

#include "jobs/preview/preview.h"

static inline bool preview_is_asked(const preview_settings *settings) {
    const preview_questions *asked = &settings->asked;
    return asked->pick || asked->locate || asked->seek || asked->describe;
}

/* Adds the camera to the job's result, with "picked", "located", "spots", "parts" and "shapes"
 * where they were asked for. The preview must be staged. */
tb_status preview_answer(preview *self);

#endif
