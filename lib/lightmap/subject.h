/* A character as a lightmap's bake sees it: the drawn triangles in their saved pose, moved to the
 * origin and scaled to a size of 1, so that no result depends on the model's units. */
#ifndef TOONBAKE_LIGHTMAP_SUBJECT_H
#define TOONBAKE_LIGHTMAP_SUBJECT_H

#include "lightmap/ray_fan.h"
#include "recognise/anatomy.h"

#define TB_NO_SHEET (-1)

typedef struct tb_subject_source {
    const tb_scene *scene;
    const tb_anatomy *anatomy;
    const tb_selection *selection;    /* what is baked. All that is drawn casts shadows */
    const tb_image *const *base_maps; /* by material; each may be NULL */
    /* By material + 1, so that the first is for parts with none: the texture set that it is baked
     * into, or TB_NO_SHEET. */
    const int *sheets;
} tb_subject_source;

typedef struct tb_subject_triangle {
    tb_vec3 corners[3];
    tb_vec3 normals[3];
    tb_vec2 uvs[3];  /* of the first set, moved by whole tiles onto the image */
    tb_vec2 taps[3]; /* on the base map */
    int material;
    int sheet;
    tb_feature feature;
} tb_subject_triangle;

typedef struct tb_subject {
    tb_subject_source source;
    float size; /* in metres: the character's height, or the length of a thing that lies flat */
    uint32_t count;
    tb_subject_triangle *triangles;
    tb_vec3 *tints; /* by material: its colour, in sRGB */
} tb_subject;

/* Whether a bake can have a part: it is drawn and has UVs, and some of it is selected. */
bool tb_subject_takes(const tb_scene *scene, const tb_selection *selection,
                      const tb_anatomy_part *part);

tb_status tb_subject_gather(const tb_subject_source *source, tb_arena *arena, tb_subject *subject,
                            tb_log *log);

/* What casts shadows: the triangles that are not clear and that are one of `features`, a set of
 * bits 1 << feature. */
tb_status tb_subject_obstacles(const tb_subject *subject, unsigned features, tb_arena *arena,
                               tb_obstacles *obstacles, tb_log *log);

/* The base colour at a point of a triangle, in sRGB. */
tb_vec3 tb_subject_color(const tb_subject *subject, uint32_t triangle, tb_vec3 weights);

#endif
