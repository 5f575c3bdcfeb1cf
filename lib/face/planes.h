/* A plane is a grey image of one side's values. A map is one or two of them in a target's
 * channels. */
#ifndef TOONBAKE_FACE_PLANES_H
#define TOONBAKE_FACE_PLANES_H

#include "base/parallel.h"
#include "face/face.h"

typedef struct tb_plane_size {
    int width;
    int height;
} tb_plane_size;

/* `count` texels of a row, as floats. */
static inline void tb_load_stretch(const tb_image *image, int x, int y, int count, float *values) {
    tb_samples_load(tb_image_at(image, x, y), image->depth, values,
                    (size_t)count * (size_t)image->channels);
}

/* Does `task` on ranges of an image's rows. */
static inline tb_status tb_each_row(const tb_image *image, tb_task *task, void *context,
                                    tb_log *log) {
    return tb_parallel_tasks((uint32_t)image->height, tb_rows_per_range((size_t)image->width), task,
                             context, log);
}

/* `full` with its longer side at `side`, or as it is where that is 0 or less. */
tb_plane_size tb_plane_size_for(tb_plane_size full, int side);

/* The longer side for TB_FACE_SIZE_AUTO. */
tb_status tb_plane_least_side(const tb_image *plane, int *side, tb_log *log);

/* Bilinear taps at another size: as a copy, and in place. */
tb_status tb_plane_resized(const tb_image *plane, tb_plane_size size, tb_image *copy, tb_log *log);
tb_status tb_plane_resize(tb_image *plane, tb_plane_size size, tb_log *log);

/* The other side's plane: through the mesh if there is one, or else about the line `mirror_u`. */
tb_status tb_plane_mirror(const tb_image *plane, const tb_face_mesh *mesh, float mirror_u,
                          tb_image *mirrored, tb_log *log);

/* Whether two float planes are each other's images under 1 − u. */
bool tb_planes_are_flips(const tb_image planes[2]);
bool tb_island_meets_its_flip(const tb_image *island);

/* One of R, G, B and A, as floats from 0 to 1. */
tb_status tb_plane_from_channel(const tb_image *map, int channel, tb_image *plane, tb_log *log);

/* One side of a map, as floats. */
tb_status tb_plane_extract(const tb_image *map, tb_face_convention convention, tb_face_side side,
                           tb_image *plane, tb_log *log);

/* These change a float plane in place. Jumps stay sharp, and so do the values 0 and 1. `radius` is
 * a Gaussian's sigma in texels. */
tb_status tb_plane_remove_bands(tb_image *plane, tb_log *log);
tb_status tb_plane_smooth(tb_image *plane, int radius, tb_log *log);
tb_status tb_plane_recode(tb_image *plane, const tb_face_target *from, const tb_face_target *to,
                          tb_log *log);

/* In place, too. */
tb_status tb_plane_set_depth(tb_image *plane, tb_depth depth, tb_log *log);

/* A key's mask is lit where a plane is above this. */
float tb_key_threshold(const tb_face_target *target, double degrees);

/* Cuts a float plane into an anti-aliased 8-bit mask for each threshold. The masks start zeroed;
 * free them whatever the result. */
tb_status tb_plane_cut(const tb_image *plane, const float *thresholds, int count, tb_image *masks,
                       tb_log *log);

/* Makes the tagged map, at the planes' size and depth, and may take their pixels for it. `blue` is
 * the island or the neck's blend, for a target that has one in B. If it is NULL, the island is
 * wherever a side is ever lit, and the blend is the texture's or 0. `into` is NULL or of the same
 * size. */
tb_status tb_planes_compose(tb_image planes[2], const tb_image *blue, const tb_image *into,
                            tb_face_convention convention, tb_image *map, tb_log *log);

#endif
