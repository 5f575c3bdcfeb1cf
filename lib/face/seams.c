/* A shader changes sides at 0 and 180 degrees, so there both sides must show the same shadow. */
#include "base/kernel.h"
#include "base/parallel.h"
#include "face/keys.h"
#include "face/planes.h"

#include <string.h>

/* The sides differ if more than this share of the face is lit on one and dark on the other. */
#define POP_SHARE 0.0005

enum { FRONT, BACK };

/* Makes `codes` the union at the front and the intersection at the back. Returns how many texels of
 * the island differed by more than an edge's own softness. */
TB_KERNEL static uint32_t merge(uint8_t *restrict codes, const uint8_t *other,
                                const uint8_t *island, size_t count, int end) {
    const uint8_t clear_difference = 250;
    uint32_t popping = 0;
    for (size_t i = 0; i < count; i++) {
        uint8_t most = codes[i] > other[i] ? codes[i] : other[i];
        uint8_t least = codes[i] > other[i] ? other[i] : codes[i];
        popping += ((uint8_t)(most - least) > clear_difference) & (!island || island[i]);
        codes[i] = end == FRONT ? most : least;
    }
    return popping;
}

static const tb_contours *end_key(const tb_keys *keys, int end) {
    return &keys->contours[end == FRONT ? 0 : keys->count - 1];
}

static size_t lit_texels(const tb_contours *contours) {
    tb_crossings crossings = {0};
    size_t lit = 0;
    if (tb_crossings_find(contours, 1, contours->width, contours->height, &crossings)) {
        for (uint32_t i = 0; i < crossings.row_starts[contours->height]; i += 2) {
            lit +=
                (size_t)(tb_crossing_x(crossings.items[i + 1]) - tb_crossing_x(crossings.items[i]));
        }
    }
    tb_crossings_free(&crossings);
    return lit;
}

TB_KERNEL static size_t covered_texels(const tb_image *island) {
    const uint8_t *codes = island->pixels;
    uint32_t covered = 0;
    for (size_t i = 0; i < (size_t)island->width * (size_t)island->height; i++) {
        covered += codes[i] != 0;
    }
    return covered;
}

typedef struct seam_search {
    const tb_keys *keys;
    const tb_keys *other;
    const tb_face_mesh *mesh;
    const tb_image *island;
    double face_texels;
    tb_contours seams[2]; /* by end; left zeroed where the sides agree already */
} seam_search;

static tb_status find_seam(void *context, tb_range range, tb_log *log) {
    seam_search *self = context;
    int end = (int)range.first;
    tb_image own = {0};
    tb_image opposite = {0};
    TB_TRY(tb_contours_draw(end_key(self->keys, end), &own, log));
    tb_status status = self->other->count > 0
                           ? tb_contours_draw(end_key(self->other, end), &opposite, log)
                           : tb_plane_mirror(&own, self->mesh, 0.5F, &opposite, log);
    if (status == TB_OK) {
        uint32_t popping =
            merge(own.pixels, opposite.pixels, self->island ? self->island->pixels : NULL,
                  (size_t)own.width * (size_t)own.height, end);
        if (popping > POP_SHARE * self->face_texels) {
            status = tb_contours_trace(&own, &self->seams[end], log);
        }
    }
    tb_image_free(&own);
    tb_image_free(&opposite);
    return status;
}

static tb_status add_seams(tb_keys *keys, const tb_contours seams[2], tb_log *log) {
    int last = keys->count - 1;
    float *angles = keys->angles;
    float inward = last > 1 ? 0.5F : 1.0F / 3; /* two masks must not meet in the middle */
    float front_shift = angles[0] == 0 ? (angles[1] - angles[0]) * inward : 0;
    float back_shift =
        angles[last] == TB_FACE_BACK ? (angles[last] - angles[last - 1]) * inward : 0;
    for (int end = BACK; end >= FRONT; end--) {
        const tb_contours *seam = &seams[end];
        tb_contours copy = {0};
        if (seam->width == 0) {
            continue;
        }
        TB_TRY(tb_contours_resize(seam, seam->width, seam->height, &copy, log));
        if (end == BACK) {
            angles[last] -= back_shift;
        } else {
            angles[0] += front_shift;
            memmove(angles + 1, angles, (size_t)keys->count * sizeof *angles);
            memmove(keys->contours + 1, keys->contours, (size_t)keys->count * sizeof copy);
        }
        int place = end == BACK ? keys->count : 0;
        angles[place] = end == BACK ? TB_FACE_BACK : 0;
        keys->contours[place] = copy;
        keys->seam[end] = true;
        keys->count++;
    }
    return TB_OK;
}

tb_status tb_keys_join_sides(tb_keys *keys, tb_keys *other, const tb_face_mesh *mesh,
                             const tb_image *island, tb_log *log) {
    size_t face_texels = island ? covered_texels(island) : lit_texels(&keys->contours[0]);
    seam_search search = {keys, other, mesh, island, (double)face_texels};
    tb_status status = tb_parallel_tasks(2, 1, find_seam, &search, log);
    if (status == TB_OK) {
        status = add_seams(keys, search.seams, log);
    }
    if (status == TB_OK && other->count > 0) {
        status = add_seams(other, search.seams, log);
    }
    tb_contours_free(&search.seams[FRONT]);
    tb_contours_free(&search.seams[BACK]);
    return status;
}

#define REJOINED_KEYS 9
/* Degrees. Where a map levels off at black or white, its edge is known only to a whole texel, so
 * the end keys are cut a little inside, where it still slopes. */
#define END_INSET 2.0F

/* Takes the baked values of the end bands. The keys next to them are the plane's own cuts, so the
 * old and the new meet there. */
static void take_ends(tb_image *plane, const tb_image *baked, float below, float above) {
    float *values = plane->pixels;
    const uint16_t *codes = baked->pixels;
    for (size_t i = 0; i < (size_t)plane->width * (size_t)plane->height; i++) {
        values[i] =
            values[i] <= below || values[i] > above ? (float)codes[i] / UINT16_MAX : values[i];
    }
}

static tb_status rejoin(tb_image planes[2], tb_face_target_id id, tb_keys keys[2], tb_image *baked,
                        tb_log *log) {
    const tb_face_target *target = tb_face_target_get(id);
    const float step = TB_FACE_BACK / (REJOINED_KEYS - 1);
    float angles[REJOINED_KEYS];
    for (int key = 0; key < REJOINED_KEYS; key++) {
        angles[key] = step * (float)key;
    }
    angles[0] += END_INSET;
    angles[REJOINED_KEYS - 1] -= END_INSET;
    for (int side = 0; side < 2; side++) {
        TB_TRY(tb_keys_cut(&planes[side], target, angles, REJOINED_KEYS, &keys[side], log));
        keys[side].angles[0] = 0;
        keys[side].angles[REJOINED_KEYS - 1] = TB_FACE_BACK;
    }
    TB_TRY(tb_keys_join_sides(&keys[0], &keys[1], NULL, NULL, log));
    float below = keys->seam[FRONT] ? tb_key_threshold(target, step) : -1;
    float above = keys->seam[BACK] ? tb_key_threshold(target, TB_FACE_BACK - step) : 1;
    tb_face_options options = tb_face_defaults();
    options.output.target = id;
    TB_TRY(tb_image_create(baked, planes->width, planes->height, 1, TB_U16, log));
    for (int side = 0; side < 2; side++) {
        TB_TRY(tb_face_field(&keys[side], &options, NULL, baked, log));
        take_ends(&planes[side], baked, below, above);
    }
    return TB_OK;
}

tb_status tb_planes_join_sides(tb_image planes[2], tb_face_target_id target, tb_log *log) {
    tb_keys keys[2] = {{0}, {0}};
    tb_image baked = {0};
    tb_status status = rejoin(planes, target, keys, &baked, log);
    tb_image_free(&baked);
    tb_keys_free(&keys[0]);
    tb_keys_free(&keys[1]);
    return status;
}
