/* A character's face, ready for a rig. A context keeps these, so a new rig costs only itself. */
#ifndef TOONBAKE_JOBS_FACE_FACE_CANVAS_H
#define TOONBAKE_JOBS_FACE_FACE_CANVAS_H

#include "face/draw.h"
#include "jobs/face/face_character.h"

#define FACE_USUAL_SIZE 1024

typedef struct face_canvas_request {
    const char *path;
    const model_choice *choice;
    const char *source; /* as in character_settings */
    /* The rest are for a canvas. */
    int size;
    float neck;    /* as in tb_face_options, or 0 */
    bool textured; /* the face's texture will be asked for */
} face_canvas_request;

typedef struct face_head {
    tb_rig_frame frame;
    tb_landmarks landmarks;
} face_head;

/* Of a character that has a face. It lives as long as the job. */
tb_status face_head_of(job *work, const character *loaded, face_head *head);

/* The face needs no UVs. The head lives as long as the job. */
tb_status face_head_read(job *work, const face_canvas_request *request, const face_head **head);

typedef struct face_canvas {
    face_character face;
    face_head head;
    tb_face_canvas canvas;
} face_canvas;

/* The canvas lives as long as the job. */
tb_status face_canvas_read(job *work, const face_canvas_request *request,
                           const face_canvas **canvas);

#endif
