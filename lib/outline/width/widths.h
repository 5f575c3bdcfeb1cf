/* A width for the outline at each vertex, as an artist would paint it: nothing where the hull
 * would show as stray ink, less where parts are thin or close, and a taper toward tips. */
#ifndef TOONBAKE_OUTLINE_WIDTH_WIDTHS_H
#define TOONBAKE_OUTLINE_WIDTH_WIDTHS_H

#include "recognise/anatomy.h"

/* From 0 to 1, where 1 is the material's own width. Vertices at one position have the same. */
typedef struct tb_line_widths {
    float **meshes; /* by mesh, then by vertex */
} tb_line_widths;

/* Measures all that the scene shows, in its saved pose. The scene needs its skins and blend shapes.
 * Without a face in `anatomy`, the head is treated like any other part. */
tb_status tb_measure_widths(const tb_scene *scene, const tb_anatomy *anatomy, tb_arena *arena,
                            tb_line_widths *widths, tb_log *log);

typedef struct tb_stray_ink {
    float share;   /* the ink inside the face, as a share of the line around it */
    tb_vec3 place; /* where most of it is, in the world */
} tb_stray_ink;

/* Looks at the face from the front and from a little aside, as it is drawn with these widths. */
tb_status tb_find_stray_ink(const tb_scene *scene, const tb_anatomy *anatomy,
                            const tb_line_widths *widths, tb_stray_ink *ink, tb_log *log);

#endif
