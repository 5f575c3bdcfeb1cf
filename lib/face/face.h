/* The face baker, with the private types that its calls take. */
#ifndef TOONBAKE_FACE_FACE_H
#define TOONBAKE_FACE_FACE_H

#include "conventions/face_target.h"
#include "face/face_mesh.h"
#include "image/contour.h"
#include "toonbake/face.h"

/* Whether two masks' labels differ only in what counts through a set. */
bool tb_face_named_alike(const char *label, const char *other);

/* How to read a map: by its tag, or else by what its channels look like. `stated` is the user's
 * word on the target, or NULL. Fails where an untagged map's channels differ and none looks like
 * one. */
tb_status tb_face_convention_of(const tb_image *map, const tb_face_target_id *stated,
                                tb_face_convention *convention, tb_log *log);

/* Whether a channel that is no part of the map holds more than one value. */
bool tb_face_has_other_data(const tb_image *map, tb_face_convention convention);

/* Whether a map stays in its texture's channels when it is encoded for `target`. */
bool tb_face_stays_in_place(tb_face_convention from, tb_face_target_id target);

/* What is wrong with a map, beyond its bands. Start it zeroed. */
typedef struct tb_face_mending {
    bool invert;
    bool mirror;   /* it was made for light from the other side */
    int smoothing; /* of its edges: a Gaussian's sigma, in texels */
    bool seamless; /* as TB_ENDS_SEAMLESS */
    bool bare;     /* leave out the other channels, unless they hold data */
} tb_face_mending;

/* As tb_face_refine. */
tb_status tb_face_mend(const tb_image *source, tb_face_convention from,
                       const tb_face_mending *mending, const tb_face_output *output, tb_image *map,
                       tb_log *log);

/* One side of the map that masks were cut from, as floats. */
typedef struct tb_face_origin {
    tb_image plane;
    tb_face_target_id target;
} tb_face_origin;

/* Changes `base` only about the strokes that were painted on masks. They were cut from their side's
 * origin, or from `base` where that has no pixels. `sets` are as for tb_face_bake. Of `options` it
 * takes the depth, the ease and the mesh. `painted` receives the area that each mask changes. */
tb_status tb_face_repaint(const tb_image *base, tb_face_convention convention,
                          const tb_face_set sets[2], const tb_face_origin origins[2],
                          const tb_face_options *options, tb_image *map,
                          size_t painted[2][TB_MAX_KEYS], tb_log *log);

#endif
