/* Takes a finished map apart, mends each side, and puts it back among its other channels. */
#include "face/arguments.h"
#include "face/keys.h"
#include "face/planes.h"
#include "image/image.h"

#define GREY_CHANNELS 0x7U

typedef struct refiner {
    const tb_image *source;
    tb_face_convention from;
    const tb_face_mending *mending;
    const tb_face_output *output;
    int sides; /* of the new map */
    tb_image planes[2];
    tb_image kept; /* the source at the new size, for its other channels */
    tb_image island;
} refiner;

static void invert(tb_image *plane) {
    float *values = plane->pixels;
    for (size_t i = 0; i < (size_t)plane->width * (size_t)plane->height; i++) {
        values[i] = 1 - values[i];
    }
}

static tb_status read_side(refiner *self, int side, tb_log *log) {
    const tb_face_mending *mending = self->mending;
    tb_image *plane = &self->planes[side];
    TB_TRY(tb_plane_extract(self->source, self->from, side != mending->mirror, plane, log));
    if (mending->invert) {
        invert(plane);
    }
    return tb_plane_remove_bands(plane, log);
}

/* A shader that mirrors would light the wrong texels from the left, with no sign of it in the map.
 */
static tb_status require_mirror_images(const refiner *self, tb_log *log) {
    return tb_planes_are_flips(self->planes)
               ? TB_OK
               : tb_fail(log, TB_BAD_INPUT,
                         "its two sides are not each other's mirror images, and the target %s "
                         "holds only one; use `target` two-sided or liltoon, or bake the masks "
                         "again with `mesh`",
                         tb_face_target_name((int)self->output->target));
}

static tb_status mend_planes(refiner *self, tb_log *log) {
    const tb_face_target *from = tb_face_target_get(self->from.target);
    bool drops_a_side = from->other_channel >= 0 && self->sides == 1;
    bool needs_both = self->sides == 2 || drops_a_side || self->mending->seamless;
    TB_TRY(read_side(self, TB_SIDE_RIGHT, log));
    TB_TRY(needs_both ? read_side(self, TB_SIDE_LEFT, log) : TB_OK);
    TB_TRY(drops_a_side ? require_mirror_images(self, log) : TB_OK);
    if (self->mending->seamless) {
        TB_TRY(tb_planes_join_sides(self->planes, self->from.target, log));
    }
    for (int side = 0; side < self->sides; side++) {
        TB_TRY(tb_plane_smooth(&self->planes[side], self->mending->smoothing, log));
        TB_TRY(tb_plane_recode(&self->planes[side], from, tb_face_target_get(self->output->target),
                               log));
    }
    return TB_OK;
}

static tb_status find_size(const refiner *self, tb_plane_size *size, tb_log *log) {
    const tb_face_output *output = self->output;
    if (output->into) {
        *size = (tb_plane_size){output->into->width, output->into->height};
        return TB_OK;
    }
    int longer = output->size;
    for (int side = 0; output->size == TB_FACE_SIZE_AUTO && side < self->sides; side++) {
        int least = 0;
        TB_TRY(tb_plane_least_side(&self->planes[side], &least, log));
        longer = tb_max_int(longer, least);
    }
    *size = tb_plane_size_for((tb_plane_size){self->source->width, self->source->height}, longer);
    return TB_OK;
}

/* Whether the new map is written over the source's channels, and not into a new image. */
static bool keeps_layout(const refiner *self) {
    tb_face_convention from = self->from;
    if (!tb_face_stays_in_place(from, self->output->target)) {
        return false;
    }
    if (from.target != self->output->target || self->mending->bare) {
        return tb_face_has_other_data(self->source, from);
    }
    bool plain_grey = tb_face_target_get(from.target)->channels == 1 &&
                      (from.channels == 0 || from.channels == GREY_CHANNELS) &&
                      !tb_image_has_alpha(self->source);
    return !plain_grey;
}

static tb_status refine(refiner *self, tb_image *map, tb_log *log) {
    const tb_image *source = self->source;
    const tb_face_output *output = self->output;
    const tb_face_target *to = tb_face_target_get(output->target);
    self->sides = to->other_channel >= 0 ? 2 : 1;
    tb_plane_size size = {0, 0};
    TB_TRY(mend_planes(self, log));
    TB_TRY(find_size(self, &size, log));
    for (int side = 0; side < self->sides; side++) {
        TB_TRY(tb_plane_resize(&self->planes[side], size, log));
        TB_TRY(tb_plane_set_depth(&self->planes[side], output->depth, log));
    }
    tb_face_convention convention = {
        output->target, self->from.mirror_u, .backward = self->from.backward,
        .stores_other_side = self->from.stores_other_side, .uv_set = self->from.uv_set};
    const tb_image *into = output->into;
    if (!into && keeps_layout(self)) {
        TB_TRY(tb_image_convert(source, source->channels, source->depth, &self->kept, log));
        TB_TRY(tb_plane_resize(&self->kept, size, log));
        into = &self->kept;
        convention.channels = self->from.channels;
    }
    if (self->from.target == output->target && to->use[TB_BLUE] == TB_FACE_ISLAND) {
        TB_TRY(tb_plane_from_channel(source, TB_BLUE, &self->island, log));
        TB_TRY(tb_plane_resize(&self->island, size, log));
    }
    return tb_planes_compose(self->planes, self->island.pixels ? &self->island : NULL, into,
                             convention, map, log);
}

tb_status tb_face_mend(const tb_image *source, tb_face_convention from,
                       const tb_face_mending *mending, const tb_face_output *output, tb_image *map,
                       tb_log *log) {
    *map = (tb_image){0};
    refiner self = {source, from, mending, output};
    tb_status status = refine(&self, map, log);
    tb_image_free(&self.planes[0]);
    tb_image_free(&self.planes[1]);
    tb_image_free(&self.kept);
    tb_image_free(&self.island);
    return status;
}

tb_status tb_face_refine(const tb_image *source, tb_face_convention from,
                         const tb_face_output *output, tb_image *map, tb_log *log) {
    if (!map) {
        return tb_fail(log, TB_BAD_USAGE, "the map to fill is NULL");
    }
    TB_TRY(tb_face_check_image(source, "the source", log));
    TB_TRY(tb_face_check_convention(from, log));
    TB_TRY(tb_face_check_output(output, log));
    return tb_face_mend(source, from, &(tb_face_mending){0}, output, map, log);
}
