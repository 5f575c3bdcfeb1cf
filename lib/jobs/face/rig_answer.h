/* What an editor needs to show a rig on a head, and to turn the mouse's moves back into it. */
#ifndef TOONBAKE_JOBS_FACE_RIG_ANSWER_H
#define TOONBAKE_JOBS_FACE_RIG_ANSWER_H

#include "jobs/face/face_canvas.h"

/* Sets "frame" and "landmarks". */
void rig_answer_head(job *work, const face_head *head);

/* Sets "curves": the terminator and each shape at this angle of light, with their handles. */
tb_status rig_answer_curves(job *work, const face_head *head, const tb_rig *rig, float angle);

/* Sets "located": the rig's place for each point of the world in `list`, "X,Y,Z,X,Y,Z...". */
tb_status rig_answer_places(job *work, const face_head *head, const char *list);

#endif
