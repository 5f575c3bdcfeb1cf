/* What the outline validators share. */
#ifndef TOONBAKE_CHECK_OUTLINE_MESHES_H
#define TOONBAKE_CHECK_OUTLINE_MESHES_H

#include "check/check_assets.h"
#include "check/tally.h"
#include "recognise/anatomy.h"
#include "recognise/outline_guess.h"
#include "render/style.h"

#define APART 0.985F /* the cosine of 10 degrees, where a gap is a sixth of the line's width */

/* Of a mesh. Fewer are the slivers whose UVs give no frame, which no baker can serve. */
#define FAULTY_PERCENT 0.1

/* The faults of one kind, in a mesh or in all. */
typedef struct faults {
    size_t count;
    size_t of;
    float worst; /* how bad the one at `corner` is */
    uint32_t mesh;
    uint32_t corner;
} faults;

static inline bool is_more_than_trace(const faults *found) {
    return percent_of(found->count, found->of) > FAULTY_PERCENT;
}

typedef enum fault_kind {
    FAULT_TORN, /* positions */
    FAULT_SRGB, /* the rest count corners */
    FAULT_FLIPPED,
    FAULT_NOT_UNIT,
    FAULT_INWARD,
    FAULT_NO_NORMAL,
    FAULT_REVERSED, /* a normal with no bake, which points straight in */
    FAULT_NO_WIDTH,
    FAULT_ASTRAY, /* far from the smoothed direction, which alone is no fault */
    FAULT_KIND_COUNT
} fault_kind;

typedef struct outline_mesh {
    const tb_node *node; /* one that shows it, or NULL */
    tb_outline_reader reader;
    tb_attribute joined; /* smoothed across meshes, if there are several */
    tb_attribute ideal;  /* smoothed directions, 4 wide; no values where nothing is judged */
    bool *judged;        /* by run */
    bool *covered;
    faults found[FAULT_KIND_COUNT];
} outline_mesh;

typedef struct outline_check {
    const tb_outline_subject *subject;
    tb_findings *findings;
    tb_arena arena;
    tb_anatomy anatomy;
    tb_parts parts;
    outline_mesh *meshes;
    bool out_of_memory; /* while a finding was given its place */
} outline_check;

/* Fills in the anatomy, the parts and the meshes, with their faults. */
tb_status tb_survey_outlines(outline_check *self, tb_log *log);

bool tb_part_is_mtoon(const tb_scene *scene, const tb_part *part);
/* Fills `found`, but for the mesh's number. `ideal` becomes `joined` if the bake is nearer that. */
tb_status tb_outline_survey(outline_mesh *self, tb_arena *arena, tb_log *log);

/* Counts the positions where two meshes meet, and those where their hulls part. */
tb_status tb_find_outline_seams(const tb_scene *scene, const outline_mesh *meshes, faults *found,
                                tb_log *log);

/* Tells of ink inside the face, if there is a face and it is judged. */
tb_status tb_check_stray_ink(const tb_scene *scene, const tb_anatomy *anatomy,
                             const outline_mesh *meshes, tb_findings *findings, tb_log *log);

typedef struct outline_gaps {
    double percent; /* of the line around the model, or 0 if no gap shows */
    tb_vec2 view;
} outline_gaps;

/* Draws the outline beside a whole one, which may be `joined` across meshes. `parts` are changed.
 */
tb_status tb_find_outline_gaps(const tb_scene *scene, const outline_mesh *meshes, tb_parts *parts,
                               bool joined, outline_gaps *gaps, tb_log *log);

#endif
