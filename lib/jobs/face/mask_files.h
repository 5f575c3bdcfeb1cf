/* Reads a set of masks from files, folders or a layered document. */
#ifndef TOONBAKE_JOBS_FACE_MASK_FILES_H
#define TOONBAKE_JOBS_FACE_MASK_FILES_H

#include "face/face.h"
#include "jobs/job.h"

typedef struct mask_request {
    tb_strings inputs;
    const char *group; /* of a document's layers, or NULL */
    struct {
        const char *texture; /* passed over in a folder, or NULL */
        const char *output;  /* which may lie among the masks, even damaged; or NULL */
    } own;
    bool invert;
    bool repainted;    /* on a base map, so their origin is wanted */
    tb_face_side side; /* that they are lit from, where they are repainted */
} mask_request;

typedef struct mask_files {
    tb_face_mask *masks; /* in the job's arena */
    size_t count;
    const char *document; /* the file that they are layers of, or NULL */
    /* The copy of mask_origin.h. It has no tag if the masks keep none, and no pixels if its layer
     * cannot be drawn. */
    tb_image origin;
} mask_files;

/* Reduces the masks in parallel, and tells of the files that it passes over. Free them
 * whatever the result. */
tb_status mask_files_read(job *work, const mask_request *request, mask_files *files);
void mask_files_free(mask_files *files);

/* Whether two paths lead to one file. `other` may be NULL. */
bool mask_files_same(const char *path, const char *other);

/* Notes a stray, and adds it to the result's "skipped". */
void mask_files_skip(job *work, const char *name, const char *reason);

#endif
