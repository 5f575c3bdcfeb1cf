/* The stages of merging a bake into a vertex attribute. */
#ifndef TOONBAKE_CONVENTIONS_CHANNEL_MERGER_H
#define TOONBAKE_CONVENTIONS_CHANNEL_MERGER_H

#include "conventions/channel_tags.h"

/* One bake on its way into one attribute. */
typedef struct merger {
    const tb_mesh *mesh;
    const tb_channel_bake *bake;
    const tb_attribute *old;
    tb_channels channels;
    bool *written;           /* by run */
    bool everywhere;         /* all corners are written */
    coverage earlier;        /* of this bake's last time */
    unsigned ours;           /* a bit for each channel that is still as that left it */
    unsigned taken_by_force; /* a bit for each that held something else */
} merger;

/* Whether the vertices that are not chosen have something to keep in this run. */
static inline bool spares_vertices(const merger *self, const tb_mesh_run *run) {
    tb_slot slot = self->bake->slot;
    bool has_own = slot < TB_COLOR ? tb_run_has(self->mesh, run, slot)
                                   : self->ours && covers(&self->earlier, run, slot);
    return self->bake->vertices && has_own;
}

/* Finds `taken_by_force`, and fails if there is any and the bake may not replace it. */
tb_status tb_merger_claim_channels(merger *self, tb_log *log);

/* Records the bake, its parts and its checksum in the tag of the merged values. */
tb_status tb_merger_write_tag(const merger *self, tb_edit *edit, tb_log *log);

/* Takes the erased runs out of the tag, or the whole bake if none is left. */
void tb_merger_erase_from_tag(const merger *self, tb_edit *edit);

#endif
