/* The validators. Each adds what it finds, and fails only where it cannot look.
 * docs/reference/findings.md gives the measure and the limit behind every finding. */
#ifndef TOONBAKE_CHECK_ASSETS_H
#define TOONBAKE_CHECK_ASSETS_H

#include "toonbake/check.h"
#include "toonbake/face.h"
#include "toonbake/layouts.h"
#include "toonbake/outline_encoding.h"

TB_BEGIN_C

typedef struct tb_face_subject {
    const tb_image *map;
    tb_face_convention convention;
    const tb_face_mesh *mesh; /* optional: only its island is judged */
    tb_face_set masks;        /* optional */
    tb_face_side masks_side;
} tb_face_subject;

TB_API tb_status tb_check_face(const tb_face_subject *subject, tb_findings *findings, tb_log *log);

typedef struct tb_outline_subject {
    const tb_scene *scene;
    const tb_selection *selection;
    const tb_outline_encoding *stated; /* or NULL: each mesh's tag, or else the guess */
    /* Optional: for a mesh that has neither. Materials that draw no outline are then judged too. */
    const tb_outline_encoding *assumed;
    bool bakes_only; /* pass over parts that have no bake */
} tb_outline_subject;

TB_API tb_status tb_check_outline(const tb_outline_subject *subject, tb_findings *findings,
                                  tb_log *log);

/* Directions that were baked to a texture. */
TB_API void tb_check_outline_map(const tb_image *map, const tb_outline_encoding *encoding,
                                 tb_findings *findings);

/* `atlas` has sRGB values. `bands` is how many the shader taps, or 0 if that is not known. `shape`
 * receives what the atlas was judged as. */
TB_API tb_status tb_check_ramp(const tb_image *atlas, int bands, tb_ramp_shape *shape,
                               tb_findings *findings, tb_log *log);

/* `atlas`, which may be NULL, is the ramp of this `shape` that the ids select from. */
TB_API void tb_check_lightmap(const tb_image *lightmap, tb_lightmap_layout layout,
                              const tb_image *atlas, tb_ramp_shape shape, tb_findings *findings);

TB_API tb_status tb_check_lut(const tb_image *lut, const tb_lut_axes *axes, tb_findings *findings,
                              tb_log *log);

TB_END_C

#endif
