/* Bakes shading normals under which a toon shadow falls in a few large shapes. */
#ifndef TOONBAKE_NORMALS_NORMALS_H
#define TOONBAKE_NORMALS_NORMALS_H

#include "recognise/anatomy.h"

/* Where parts meet, the later one has the vertex. */
typedef enum tb_normals_part {
    TB_NORMALS_NONE,
    TB_NORMALS_CLOTH,
    TB_NORMALS_NECK, /* skin, of which only that near the face changes */
    TB_NORMALS_HAIR,
    TB_NORMALS_FACE, /* with the eyes, brows, mouth and all else that lies on it */
    TB_NORMALS_PART_COUNT
} tb_normals_part;

/* A strength goes from the surface's own smooth normals, near 0, to the new ones at 1. Exactly 0
 * leaves the part as it is. */
typedef struct tb_normals_options {
    float face;
    float hair;
    float cloth;
    float neck;         /* how far the face's normals fade into the skin, in widths of the face */
    float hair_radius;  /* of the smoothing of the hair's hull, likewise */
    float cloth_radius; /* metres, or 0 for a fortieth of the character's height */
    uint64_t choice;    /* a hash of the user's words on parts and roles; it is only recorded */
} tb_normals_options;

tb_normals_options tb_normals_defaults(void);

typedef struct tb_normals_counts {
    size_t positions[TB_NORMALS_PART_COUNT]; /* that were given a normal */
    size_t meshes;
    size_t shapes;   /* blend shapes of those meshes */
    size_t outlines; /* earlier bakes in tangent space that were carried into the new frames */
    size_t mapped;   /* meshes in which a part with a normal map has changed */
    size_t inked;    /* meshes whose outline is pushed along the normals that changed */
} tb_normals_counts;

typedef struct tb_normals_result {
    tb_edit *edits; /* none where the scene holds this very bake already */
    size_t edit_count;
    tb_normals_counts counts;
} tb_normals_result;

/* The new normals follow from the positions and the anatomy alone, and all corners at one position
 * get the same, in whichever mesh they are. The edits also keep tangents, blend shapes and earlier
 * outline bakes right. They live in `arena` and may point into the scene, which needs its skins
 * and shapes. `within` may be NULL for the whole model. A strength for the face fails with
 * TB_BAD_INPUT if the anatomy has no face. */
tb_status tb_normals_bake(const tb_scene *scene, const tb_anatomy *anatomy,
                          const tb_selection *within, const tb_normals_options *options,
                          tb_arena *arena, tb_normals_result *result, tb_log *log);

/* Whether the scene holds a bake with these options, and has not been changed since. */
bool tb_normals_are_baked(const tb_scene *scene, const tb_normals_options *options);

#endif
