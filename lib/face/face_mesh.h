/* What a face map learns from the model: its UV island and its mirror. */
#ifndef TOONBAKE_FACE_FACE_MESH_H
#define TOONBAKE_FACE_FACE_MESH_H

#include "recognise/anatomy.h"
#include "toonbake/face_target.h"

/* How each refusal of a face's UVs ends. */
#define FACE_PROJECT_ADVICE                                                                        \
    "run face project, which adds a UV set for the map to a copy of the model"

/* A face in its saved pose. It lives in an arena, and threads may share it. */
typedef struct tb_face_mesh {
    tb_vec3 centre;  /* a point of the symmetry plane, in the world */
    bool reversed;   /* it is unwrapped in mirror image: the image's right is a front view's left */
    float asymmetry; /* the mean gap between the face and its reflection, over the face's width */
    float midline_u; /* where the plane crosses the front of the face */
    bool flips;      /* 1−u mirrors the face, as most shaders assume */
    bool flips_at_midline; /* a flip about `midline_u` does */
    bool beside_centre;    /* what shows from the front lies on one side of u = 0.5 */
    float overlap;         /* the share of the face, seen from the front, that shares its texels */
    const char *overlap_cause; /* with its fix; NULL unless enough overlaps to matter */
    int uv_set;                /* 0, unless a projection has given the face another */
    bool projected;            /* and its UVs are still places in a rig */
    struct tb_face_surface *surface;
} tb_face_mesh;

/* Stands a character's `skin` in the frame of its head; with no `anatomy`, it must face +Z. Fails
 * with TB_BAD_INPUT and the cause where it has no UVs, or UVs that overlap widely; the overlap is
 * then still told in `face`. */
tb_status tb_face_mesh_of(const tb_scene *scene, const tb_anatomy *anatomy,
                          const tb_selection *skin, tb_arena *arena, tb_face_mesh *face,
                          tb_log *log);

/* A shader reads the map on all of the skin's material. This adds what shares that material about
 * the head, such as lashes and the neck, to the islands and the mirror. The skin keeps its texels,
 * and it alone has been judged. */
tb_status tb_face_mesh_widen(const tb_scene *scene, const tb_anatomy *anatomy,
                             const tb_selection *skin, tb_arena *arena, tb_face_mesh *face,
                             tb_log *log);

/* A float plane of a widened face, padded: 1 on the neck and the body's other skin, falling to 0 at
 * `reach` of the face's width from it. */
tb_status tb_face_mesh_neck(const tb_face_mesh *face, float reach, int width, int height,
                            tb_image *plane, tb_log *log);

/* The triangles' edges as anti-aliased lines of one colour, on a transparent 8-bit RGBA image. Free
 * it whatever the result. */
tb_status tb_face_mesh_uv_lines(const tb_face_mesh *face, int width, int height, tb_image *lines,
                                tb_log *log);

/* An 8-bit grey image: 255 on the face's islands and 0 off them. Its pixels are what
 * tb_pad_islands (mesh/uv_raster.h) takes as `covered`. */
tb_status tb_face_mesh_island(const tb_face_mesh *face, int width, int height, tb_image *island,
                              tb_log *log);

/* A grey image as the other side of the face has it: a bilinear tap at each texel's reflection,
 * padded past the islands, at the source's size and depth. Pad `source` first. */
tb_status tb_face_mesh_mirror(const tb_face_mesh *face, const tb_image *source, tb_image *mirrored,
                              tb_log *log);

/* For a face that 1 − u does not mirror, and a target that flips. A shader that the user writes can
 * flip about any line, which the convention then gives; for any other this fails with the fix. */
tb_status tb_face_flip_about_midline(const tb_face_mesh *mesh, tb_face_convention *convention,
                                     tb_log *log);

#endif
