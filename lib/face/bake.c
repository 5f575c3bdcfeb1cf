#include "base/parallel.h"
#include "face/arguments.h"
#include "face/arrange.h"
#include "face/keys.h"
#include "face/planes.h"
#include "image/image.h"
#include "mesh/uv_raster.h"

#include <string.h>

#define USUAL_NECK 0.12F

typedef struct baker {
    const tb_face_options *options;
    tb_plane_size full; /* of the largest mask */
    tb_keys keys[2];
    tb_image full_island;
    tb_image island; /* at the planes' size */
    tb_image neck;
    tb_image planes[2];
} baker;

tb_face_options tb_face_defaults(void) {
    return (tb_face_options){
        {TB_FACE_LINEAR, TB_U16}, TB_EASE_SMOOTH, TB_ENDS_SEAMLESS, .neck = USUAL_NECK};
}

static const tb_image *or_null(const tb_image *image) {
    return image->pixels ? image : NULL;
}

static tb_status find_size(baker *self, const tb_face_set sets[2], tb_log *log) {
    const tb_face_target *target = tb_face_target_get(self->options->output.target);
    if (sets[0].count > 0 && sets[1].count > 0) {
        if (target->other_channel < 0) {
            return tb_fail(log, TB_BAD_USAGE,
                           "the target %s mirrors one side, so it cannot hold `other-side`; use "
                           "`target` two-sided or liltoon",
                           target->name);
        }
        if (!tb_face_same_aspect(&sets[0].masks->contours, &sets[1].masks->contours)) {
            return tb_fail(log, TB_BAD_INPUT, "%s and %s differ in aspect ratio; save both alike",
                           sets[0].masks->name, sets[1].masks->name);
        }
    }
    for (int side = 0; side < 2; side++) {
        for (int i = 0; i < sets[side].count; i++) {
            const tb_contours *size = &sets[side].masks[i].contours;
            if (size->width > self->full.width) {
                self->full = (tb_plane_size){size->width, size->height};
            }
        }
    }
    return self->full.width > 0 ? TB_OK : tb_fail(log, TB_BAD_USAGE, "there are no masks to bake");
}

static tb_status prepare_keys(baker *self, const tb_face_set sets[2], tb_face_report *report,
                              tb_log *log) {
    const tb_face_mesh *mesh = self->options->mesh;
    tb_plane_size full = self->full;
    if (mesh) {
        TB_TRY(tb_face_mesh_island(mesh, full.width, full.height, &self->full_island, log));
    }
    for (int side = 0; side < 2; side++) {
        if (sets[side].count > 0) {
            TB_TRY(tb_keys_create(&sets[side], full.width, full.height, &self->keys[side],
                                  &report->repaired, log));
        }
    }
    int painted = sets[TB_SIDE_RIGHT].count > 0 ? TB_SIDE_RIGHT : TB_SIDE_LEFT;
    if (self->options->ends == TB_ENDS_SEAMLESS) {
        TB_TRY(tb_keys_join_sides(&self->keys[painted], &self->keys[1 - painted], mesh,
                                  or_null(&self->full_island), log));
    }
    for (int side = 0; side < 2; side++) {
        const tb_keys *keys = &self->keys[sets[side].count > 0 ? side : painted];
        report->first_angle[side] = keys->angles[keys->seam[0]];
        report->last_angle[side] = keys->angles[keys->count - 1 - keys->seam[1]];
    }
    return TB_OK;
}

/* Masks that were cut to the island leave its rim never lit, or always. `sound` is a row of the
 * island without such texels. */
static void drop_cut_rim(const tb_image *island, const tb_image *plane, int y, int rim,
                         uint8_t *restrict sound) {
    int width = island->width;
    const uint8_t *row = tb_image_row(island, y);
    const uint8_t *above = tb_image_row(island, tb_max_int(y - rim, 0));
    const uint8_t *below = tb_image_row(island, tb_min_int(y + rim, island->height - 1));
    memset(sound, 0, (size_t)width);
    for (int x = rim; x < width - rim; x++) {
        sound[x] = row[x] & above[x - rim] & above[x + rim] & below[x - rim] & below[x + rim];
    }
    for (int x = 0; x < width; x++) {
        if (row[x] != sound[x]) {
            int left = tb_max_int(x - rim, 0);
            int right = tb_min_int(x + rim, width - 1);
            float value = tb_image_texel(plane, x, y).x;
            sound[x] = (above[left] & above[right] & below[left] & below[right]) ||
                       (value > 0 && value < 1);
        }
    }
}

typedef struct rim_search {
    const tb_image *island;
    const tb_image *plane;
    int rim;
    tb_image *sound;
} rim_search;

static tb_status drop_cut_rims(void *context, tb_range rows, tb_log *log) {
    (void)log;
    const rim_search *self = context;
    for (int y = (int)rows.first; y < (int)rows.end; y++) {
        drop_cut_rim(self->island, self->plane, y, self->rim, tb_image_row(self->sound, y));
    }
    return TB_OK;
}

static tb_status pad(const baker *self, tb_image *plane, tb_log *log) {
    tb_image sound = {0};
    TB_TRY(tb_image_create(&sound, plane->width, plane->height, 1, TB_U8, log));
    float texel = tb_max(self->keys[0].texel, self->keys[1].texel);
    int rim = (int)ceilf(texel * (float)plane->width / (float)self->full.width);
    tb_status status =
        tb_each_row(plane, drop_cut_rims, &(rim_search){&self->island, plane, rim, &sound}, log);
    if (status == TB_OK) {
        status = tb_pad_islands(plane, sound.pixels, log);
    }
    tb_image_free(&sound);
    return status;
}

static tb_status bake_planes(baker *self, tb_plane_size size, tb_log *log) {
    const tb_face_options *options = self->options;
    if (options->mesh) {
        bool full = size.width == self->full.width && size.height == self->full.height;
        tb_image_free(&self->island);
        TB_TRY(
            full ? tb_image_convert(&self->full_island, 1, TB_U8, &self->island, log)
                 : tb_face_mesh_island(options->mesh, size.width, size.height, &self->island, log));
    }
    for (int side = 0; side < 2; side++) {
        tb_image *plane = &self->planes[side];
        tb_image_free(plane);
        if (self->keys[side].count == 0) {
            continue;
        }
        TB_TRY(tb_image_create(plane, size.width, size.height, 1, options->output.depth, log));
        TB_TRY(tb_face_field(&self->keys[side], options, or_null(&self->full_island), plane, log));
        TB_TRY(options->mesh ? pad(self, plane, log) : TB_OK);
    }
    return TB_OK;
}

static tb_status bake_at_size(baker *self, tb_log *log) {
    const tb_face_output *output = &self->options->output;
    if (output->into) {
        return bake_planes(self, (tb_plane_size){output->into->width, output->into->height}, log);
    }
    TB_TRY(bake_planes(self, tb_plane_size_for(self->full, output->size), log));
    if (output->size != TB_FACE_SIZE_AUTO) {
        return TB_OK;
    }
    int longer[2] = {0, 0};
    for (int side = 0; side < 2; side++) {
        const tb_image *plane = &self->planes[side];
        TB_TRY(plane->pixels ? tb_plane_least_side(plane, &longer[side], log) : TB_OK);
    }
    tb_plane_size size = tb_plane_size_for(self->full, tb_max_int(longer[0], longer[1]));
    return size.width == self->full.width ? TB_OK : bake_planes(self, size, log);
}

/* A shader that mirrors reads the other side at 1 − u. Where that is clear of the face, as in an
 * atlas, the other side goes there, and the shader is right as it stands. */
static tb_status store_other_side_flipped(baker *self, tb_log *log) {
    tb_image *plane = &self->planes[TB_SIDE_RIGHT];
    size_t size = tb_sample_size(plane->depth);
    for (int y = 0; y < plane->height; y++) {
        uint8_t *covered = tb_image_row(&self->island, y);
        uint8_t *row = tb_image_row(plane, y);
        const uint8_t *other = tb_image_row(&self->planes[TB_SIDE_LEFT], y);
        for (size_t x = 0, flipped = (size_t)plane->width; flipped-- > 0; x++) {
            if (covered[x] == UINT8_MAX) {
                memcpy(row + flipped * size, other + x * size, size);
                covered[flipped] = 1;
            }
        }
    }
    return tb_pad_islands(plane, self->island.pixels, log);
}

static tb_status finish(baker *self, tb_image *map, tb_log *log) {
    const tb_face_options *options = self->options;
    const tb_face_mesh *mesh = options->mesh;
    const tb_face_target *target = tb_face_target_get(options->output.target);
    tb_face_convention convention = {options->output.target, 0.5F,
                                     .uv_set = mesh ? mesh->uv_set : 0};
    bool mirrors = target->other_channel < 0;
    bool off_centre = mirrors && mesh && !mesh->flips;
    bool has_room = off_centre && !tb_island_meets_its_flip(&self->island);
    convention.backward = mesh && mesh->reversed;
    convention.stores_other_side = has_room;
    if (mesh && mesh->reversed) {
        tb_image right = self->planes[TB_SIDE_RIGHT];
        self->planes[TB_SIDE_RIGHT] = self->planes[TB_SIDE_LEFT];
        self->planes[TB_SIDE_LEFT] = right;
    }
    for (int side = 0; side < (!mirrors || has_room ? 2 : 1); side++) {
        if (!self->planes[side].pixels) {
            TB_TRY(tb_plane_mirror(&self->planes[1 - side], mesh, 0.5F, &self->planes[side], log));
        }
    }
    if (off_centre) {
        TB_TRY(has_room ? store_other_side_flipped(self, log)
                        : tb_face_flip_about_midline(mesh, &convention, log));
    }
    bool blends_into_neck = target->use[TB_BLUE] == TB_FACE_NECK;
    if (blends_into_neck && mesh && !options->output.into) {
        TB_TRY(tb_face_mesh_neck(mesh, options->neck, self->island.width, self->island.height,
                                 &self->neck, log));
    }
    return tb_planes_compose(self->planes, or_null(blends_into_neck ? &self->neck : &self->island),
                             options->output.into, convention, map, log);
}

static tb_status bake(baker *self, const tb_face_set sets[2], tb_image *map, tb_face_report *report,
                      tb_log *log) {
    TB_TRY(find_size(self, sets, log));
    TB_TRY(prepare_keys(self, sets, report, log));
    TB_TRY(bake_at_size(self, log));
    return finish(self, map, log);
}

tb_status tb_face_bake(const tb_face_set sets[2], const tb_face_options *options, tb_image *map,
                       tb_face_report *report, tb_log *log) {
    if (!sets || !options || !map) {
        return tb_fail(log, TB_BAD_USAGE, "the sets, the options or the map is NULL");
    }
    tb_face_report unwanted;
    report = report ? report : &unwanted;
    *map = (tb_image){0};
    *report = (tb_face_report){{0}};
    TB_TRY(tb_face_check_output(&options->output, log));
    TB_TRY(tb_face_check_set(&sets[TB_SIDE_RIGHT], log));
    TB_TRY(tb_face_check_set(&sets[TB_SIDE_LEFT], log));
    baker self = {options};
    tb_status status = bake(&self, sets, map, report, log);
    for (int side = 0; side < 2; side++) {
        tb_keys_free(&self.keys[side]);
        tb_image_free(&self.planes[side]);
    }
    tb_image_free(&self.full_island);
    tb_image_free(&self.island);
    tb_image_free(&self.neck);
    return status;
}
