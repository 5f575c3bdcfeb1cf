/* The steps of tb_face_bake. A key is a lit region with its angle. Band k is where key k is lit
 * and key k + 1 is not, and its texels have the level k + 1. */
#ifndef TOONBAKE_FACE_KEYS_H
#define TOONBAKE_FACE_KEYS_H

#include "face/face.h"
#include "image/contour_parts.h"

#define TB_KEY_ROOM (TB_MAX_KEYS + 2) /* with a seam at each end */

/* Nested keys of one size, the most lit first. Start it zeroed. */
typedef struct tb_keys {
    int count;
    tb_contours contours[TB_KEY_ROOM];
    float angles[TB_KEY_ROOM];
    const tb_face_mask *masks; /* that they were made from, without the seams; or NULL */
    bool seam[2];              /* the first or the last key was added to join the two sides */
    float texel;               /* the size of the coarsest mask's texel */
} tb_keys;

/* Brings a set to one size and makes it nest. Adds the texels that did not to `repaired`. */
tb_status tb_keys_create(const tb_face_set *set, int width, int height, tb_keys *keys,
                         size_t *repaired, tb_log *log);

/* The keys of a float plane: the contours of its cuts at rising `angles`. */
tb_status tb_keys_cut(const tb_image *plane, const tb_face_target *target, const float *angles,
                      int count, tb_keys *keys, tb_log *log);
void tb_keys_free(tb_keys *keys);

/* Where the two sides differ at 0 or 180 degrees, adds a key that they share. `other` may have no
 * keys, and is then the mirror image of `keys`. `mesh` and `island` may be NULL. */
tb_status tb_keys_join_sides(tb_keys *keys, tb_keys *other, const tb_face_mesh *mesh,
                             const tb_image *island, tb_log *log);

/* The same for a finished map's two float planes, by tb_face_side. Only the values within a key's
 * step of 0 and 180 degrees change. */
tb_status tb_planes_join_sides(tb_image planes[2], tb_face_target_id target, tb_log *log);

typedef struct tb_level_run {
    uint16_t end; /* one past its last texel */
    uint16_t level;
} tb_level_run;

/* How many keys light each texel, as runs along the rows. */
typedef struct tb_levels {
    uint32_t *row_starts;
    tb_level_run *runs;
    size_t areas[TB_KEY_ROOM + 1]; /* by level */
    size_t changing;               /* texels that some keys light and some do not */
    size_t contradicted;           /* texels where the keys do not nest */
    size_t overruled[TB_KEY_ROOM]; /* by key: texels where the level says otherwise */
    int worst_x[TB_KEY_ROOM];      /* by key: the middle of its longest run of those */
    int worst_y[TB_KEY_ROOM];
    int worst_length[TB_KEY_ROOM];
} tb_levels;

/* Where the keys do not nest, the level is the one that contradicts the fewest. */
tb_status tb_levels_find(const tb_keys *keys, int width, int height, tb_levels *levels,
                         tb_log *log);
void tb_levels_free(tb_levels *levels);

/* Where a band's shadow edge sets out from, and where it arrives. Either may have no edges. */
typedef struct tb_band_edges {
    tb_edges from;
    tb_edges to;
} tb_band_edges;

/* Fills `bands`, which start zeroed, with edges times `scale`. Free them whatever the result. */
tb_status tb_moving_edges(const tb_keys *keys, const tb_image *island, tb_vec2 scale,
                          tb_band_edges *bands, tb_log *log);

/* Fills `plane`, a zeroed grey image, with the target's values. `island` is NULL or of the keys'
 * size. */
tb_status tb_face_field(const tb_keys *keys, const tb_face_options *options, const tb_image *island,
                        tb_image *plane, tb_log *log);

#endif
