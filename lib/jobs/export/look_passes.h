/* The draws that a material needs, for an engine that can draw a primitive several times.
 *
 *     SURFACE        the part itself
 *     OUTLINE        its outline's primitive
 *     HAIR_MARK      hair, moved to where its shadow falls; it writes only the stencil
 *     HAIR_SHADOW    a face in shadow, where the stencil is marked
 *     DEPTH_TERMS    the part with its depth rim and fill light, where the scene's depth shows them
 *     THROUGH_HAIR   brows, brought forward and blended over the hair */
#ifndef TOONBAKE_JOBS_EXPORT_LOOK_PASSES_H
#define TOONBAKE_JOBS_EXPORT_LOOK_PASSES_H

#include "jobs/export/look.h"

typedef enum look_draw {
    LOOK_SURFACE,
    LOOK_OUTLINE,
    LOOK_HAIR_MARK,
    LOOK_HAIR_SHADOW,
    LOOK_DEPTH_TERMS,
    LOOK_THROUGH_HAIR
} look_draw;

const char *look_draw_name(look_draw draw); /* as above */

typedef struct look_pass {
    look_draw draw;
    const char *drops;   /* shader text in `alpha`: the test for a discard, or NULL */
    const char *opacity; /* likewise, or NULL for an opaque pass */
    int order; /* among blended passes, lowest first; below 0, where a scene's own start */
} look_pass;

#define LOOK_MOST_PASSES 8

/* Whether it has a DEPTH_TERMS pass. */
bool look_reads_depth(const look_material *material);

/* Returns their count. An outline's is the last. */
size_t look_list_passes(const look *self, const look_material *material,
                        look_pass passes[LOOK_MOST_PASSES]);

/* Whether lights change it. The others read the base map alone. */
bool look_pass_is_shaded(const look_pass *pass);

/* The texture that a pass has for a sampler, or -1. */
int look_pass_texture(const look_material *material, const look_pass *pass, const look_map *map);

/* Prints what tells this pass's shader from the others: PASS_ and its draw's name, DROPS and
 * OPACITY where it has them, the fixed fields as constants, and a stand-in for each sampler that it
 * lacks. */
void look_print_variant(const look_material *material, const look_pass *pass, tb_buffer *text);

/* Prints a uniform for each field that is not fixed. A colour's has `color_hint` after its name. */
void look_print_uniforms(const look *self, const char *color_hint, tb_buffer *text);

/* Prints a shader with no material `m` in its calls, which reads those uniforms and constants
 * instead, and each colour through FROM_SOURCE. Drivers are slow to compile so large a struct. */
void look_print_loose(const look *self, const char *shader, tb_buffer *text);

#endif
