/* Applies what was painted on a map's masks, and nothing else. The masks are baked anew, and that
 * bake is blended into the old map about the strokes. Off the strokes both put a texel between the
 * same two keys, so the blend does too, and every mask still comes back exactly. */
#include "face/arrange.h"
#include "face/planes.h"
#include "face/strokes.h"
#include "image/image.h"

/* One side's change, as float planes of the map's size. Both are empty if nothing was painted. */
typedef struct change {
    tb_image baked;
    tb_image weights;
} change;

typedef struct repainter {
    const tb_image *base;
    tb_face_convention convention;
    const tb_face_origin *origins;
    const tb_face_options *options;
    tb_image planes[2];
    change changes[2];
    tb_image small; /* a plane at the masks' size */
    tb_image island;
} repainter;

static tb_status bake_strokes(repainter *self, const tb_face_strokes *strokes, change *made,
                              tb_log *log) {
    const tb_image *base = self->base;
    tb_face_options options = *self->options;
    options.output.target = self->convention.target;
    tb_image_free(&self->island);
    if (options.mesh) {
        TB_TRY(tb_face_mesh_island(options.mesh, strokes->painted.width, strokes->painted.height,
                                   &self->island, log));
    }
    /* At the final depth, so that rounding takes no texel across a key. */
    TB_TRY(tb_image_create(&made->baked, base->width, base->height, 1, options.output.depth, log));
    TB_TRY(tb_face_field(&strokes->keys, &options, options.mesh ? &self->island : NULL,
                         &made->baked, log));
    TB_TRY(tb_plane_set_depth(&made->baked, TB_FLOAT, log));
    TB_TRY(tb_image_create(&made->weights, base->width, base->height, 1, TB_FLOAT, log));
    return tb_face_strokes_weigh(strokes, &made->weights, log);
}

static tb_status find_change(repainter *self, const tb_face_set *set, int side, size_t *painted,
                             tb_log *log) {
    const tb_image *plane = &self->planes[side];
    tb_contours size = {0};
    for (int i = 0; i < set->count; i++) {
        size = set->masks[i].contours.width > size.width ? set->masks[i].contours : size;
    }
    if (!tb_face_same_aspect(&size, &(tb_contours){plane->width, plane->height})) {
        return tb_fail(log, TB_BAD_INPUT,
                       "it is %dx%d and the masks are %dx%d, so they were not cut from it",
                       plane->width, plane->height, size.width, size.height);
    }
    if (size.width != plane->width || size.height != plane->height) {
        tb_image_free(&self->small);
        TB_TRY(
            tb_plane_resized(plane, (tb_plane_size){size.width, size.height}, &self->small, log));
        plane = &self->small;
    }
    tb_face_strokes strokes = {0};
    tb_status status = tb_face_strokes_find(plane, tb_face_target_get(self->convention.target), set,
                                            &self->origins[side], &strokes, log);
    bool any = false;
    for (int i = 0; i < set->count; i++) {
        painted[i] = strokes.texels[i];
        any |= painted[i] > 0;
    }
    if (status == TB_OK && any) {
        status = bake_strokes(self, &strokes, &self->changes[side], log);
    }
    tb_face_strokes_free(&strokes);
    return status;
}

static tb_status blend(const change *made, tb_image *plane, tb_log *log) {
    for (int y = 0; made->weights.pixels && y < plane->height; y++) {
        TB_TRY(tb_carry_on(log));
        const float *baked = tb_image_row(&made->baked, y);
        const float *weights = tb_image_row(&made->weights, y);
        float *values = tb_image_row(plane, y);
        for (int x = 0; x < plane->width; x++) {
            values[x] = weights[x] < 1 ? values[x] + (baked[x] - values[x]) * weights[x] : baked[x];
        }
    }
    return TB_OK;
}

static tb_status mirror_change(const change *own, const tb_face_mesh *mesh, change *other,
                               tb_log *log) {
    TB_TRY(tb_plane_mirror(&own->baked, mesh, 0.5F, &other->baked, log));
    return tb_plane_mirror(&own->weights, mesh, 0.5F, &other->weights, log);
}

/* A face that is clear of its own flip has its other side stored there, which must change too. */
static tb_status change_flipped_copy(repainter *self, tb_log *log) {
    const tb_face_mesh *mesh = self->options->mesh;
    tb_image *plane = &self->planes[TB_SIDE_RIGHT];
    change *other = &self->changes[TB_SIDE_LEFT];
    tb_image_free(&self->island);
    TB_TRY(tb_face_mesh_island(mesh, plane->width, plane->height, &self->island, log));
    if (tb_island_meets_its_flip(&self->island)) {
        return TB_OK;
    }
    TB_TRY(mirror_change(&self->changes[TB_SIDE_RIGHT], mesh, other, log));
    for (int y = 0; y < plane->height; y++) {
        TB_TRY(tb_carry_on(log));
        const uint8_t *covered = tb_image_row(&self->island, y);
        const float *baked = tb_image_row(&other->baked, y);
        const float *weights = tb_image_row(&other->weights, y);
        float *row = tb_image_row(plane, y);
        for (int x = 0, flipped = plane->width - 1; flipped >= 0; x++, flipped--) {
            row[flipped] = covered[x] ? tb_mix(row[flipped], baked[x], weights[x]) : row[flipped];
        }
    }
    return TB_OK;
}

/* As in a plain bake, one set of masks stands for both sides. */
static tb_status mirror_strokes(repainter *self, int painted_side, tb_log *log) {
    const tb_face_mesh *mesh = self->options->mesh;
    if (!self->changes[painted_side].weights.pixels) {
        return TB_OK;
    }
    if (!mesh && !tb_planes_are_flips(self->planes)) {
        return tb_fail(log, TB_BAD_INPUT,
                       "its two sides are not each other's flips, so the strokes cannot be "
                       "mirrored; pass `mesh`, or the other side's masks with `other-side`");
    }
    return mirror_change(&self->changes[painted_side], mesh, &self->changes[1 - painted_side], log);
}

static tb_status repaint(repainter *self, const tb_face_set sets[2], tb_image *map,
                         size_t painted[2][TB_MAX_KEYS], tb_log *log) {
    const tb_face_target *target = tb_face_target_get(self->convention.target);
    const tb_face_mesh *mesh = self->options->mesh;
    int sides = target->other_channel >= 0 ? 2 : 1;
    if (sides == 1 && sets[TB_SIDE_LEFT].count > 0) {
        return tb_fail(log, TB_BAD_USAGE,
                       "a %s map holds one side; paint on the masks that are lit from the right",
                       target->name);
    }
    for (int side = 0; side < sides; side++) {
        TB_TRY(tb_plane_extract(self->base, self->convention, side, &self->planes[side], log));
        TB_TRY(sets[side].count > 0 ? find_change(self, &sets[side], side, painted[side], log)
                                    : TB_OK);
    }
    for (int side = 0; side < sides; side++) {
        TB_TRY(sets[side].count == 0 ? mirror_strokes(self, 1 - side, log) : TB_OK);
    }
    for (int side = 0; side < sides; side++) {
        TB_TRY(blend(&self->changes[side], &self->planes[side], log));
    }
    if (sides == 1 && mesh && !mesh->flips && self->changes->weights.pixels) {
        TB_TRY(change_flipped_copy(self, log));
    }
    for (int side = 0; side < sides; side++) {
        TB_TRY(tb_plane_set_depth(&self->planes[side], self->options->output.depth, log));
    }
    tb_image_free(&self->island);
    if (target->use[TB_BLUE] == TB_FACE_ISLAND) {
        TB_TRY(tb_plane_from_channel(self->base, TB_BLUE, &self->island, log));
    }
    return tb_planes_compose(self->planes, self->island.pixels ? &self->island : NULL, self->base,
                             self->convention, map, log);
}

tb_status tb_face_repaint(const tb_image *base, tb_face_convention convention,
                          const tb_face_set sets[2], const tb_face_origin origins[2],
                          const tb_face_options *options, tb_image *map,
                          size_t painted[2][TB_MAX_KEYS], tb_log *log) {
    *map = (tb_image){0};
    repainter self = {base, convention, origins, options};
    tb_status status = repaint(&self, sets, map, painted, log);
    for (int side = 0; side < 2; side++) {
        tb_image_free(&self.planes[side]);
        tb_image_free(&self.changes[side].baked);
        tb_image_free(&self.changes[side].weights);
    }
    tb_image_free(&self.small);
    tb_image_free(&self.island);
    return status;
}
