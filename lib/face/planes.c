#include "face/planes.h"

#include "base/kernel.h"
#include "base/parallel.h"
#include "image/rearrange.h"
#include "image/resample.h"

#include <string.h>

#define STRETCH 256 /* texels at a time, on the stack */

tb_plane_size tb_plane_size_for(tb_plane_size full, int side) {
    int longer = tb_max_int(full.width, full.height);
    if (side <= 0) {
        return full;
    }
    return (tb_plane_size){tb_max_int((full.width * side + longer / 2) / longer, 1),
                           tb_max_int((full.height * side + longer / 2) / longer, 1)};
}

tb_status tb_plane_resized(const tb_image *plane, tb_plane_size size, tb_image *copy, tb_log *log) {
    const tb_resampler taps = {TB_FILTER_TRIANGLE, TB_EDGE_CLAMP};
    return tb_image_resize(plane, size.width, size.height, &taps, copy, log);
}

tb_status tb_plane_resize(tb_image *plane, tb_plane_size size, tb_log *log) {
    if (size.width == plane->width && size.height == plane->height) {
        return TB_OK;
    }
    tb_image copy = {0};
    TB_TRY(tb_plane_resized(plane, size, &copy, log));
    tb_image_free(plane);
    *plane = copy;
    return TB_OK;
}

tb_status tb_plane_set_depth(tb_image *plane, tb_depth depth, tb_log *log) {
    if (plane->depth == depth) {
        return TB_OK;
    }
    tb_image copy = {0};
    TB_TRY(tb_image_convert(plane, 1, depth, &copy, log));
    tb_image_free(plane);
    *plane = copy;
    return TB_OK;
}

TB_INLINE void reverse_samples(const uint8_t *from, uint8_t *restrict to, size_t count,
                               size_t size) {
    for (size_t i = 0; i < count; i++) {
        memcpy(to + i * size, from + (count - 1 - i) * size, size);
    }
}

/* Each constant size gets a vector loop of its own. */
TB_KERNEL static void reverse(const uint8_t *from, uint8_t *to, size_t count, size_t size) {
    if (size == 1) {
        reverse_samples(from, to, count, 1);
    } else if (size == 2) {
        reverse_samples(from, to, count, 2);
    } else {
        reverse_samples(from, to, count, 4);
    }
}

typedef struct flip {
    const tb_image *plane;
    tb_image *mirrored;
    int left; /* of the columns whose reflections are on the image */
    int count;
} flip;

static tb_status flip_rows(void *context, tb_range rows, tb_log *log) {
    (void)log;
    const flip *self = context;
    for (int y = (int)rows.first; y < (int)rows.end; y++) {
        reverse(tb_image_at(self->plane, self->left, y), tb_image_at(self->mirrored, self->left, y),
                (size_t)self->count, tb_sample_size(self->plane->depth));
    }
    return TB_OK;
}

tb_status tb_plane_mirror(const tb_image *plane, const tb_face_mesh *mesh, float mirror_u,
                          tb_image *mirrored, tb_log *log) {
    if (mesh) {
        return tb_face_mesh_mirror(mesh, plane, mirrored, log);
    }
    TB_TRY(tb_image_create(mirrored, plane->width, plane->height, 1, plane->depth, log));
    int sum = (int)(2 * mirror_u * (float)plane->width + 0.5F);
    int left = tb_max_int(sum - plane->width, 0);
    int count = tb_min_int(sum, plane->width) - left;
    return tb_image_fill_rows(mirrored, flip_rows, &(flip){plane, mirrored, left, count}, log);
}

bool tb_planes_are_flips(const tb_image planes[2]) {
    const double slack = 0.02; /* on average over the face */
    double difference = 0;
    size_t face = 0;
    for (int y = 0; y < planes->height; y++) {
        const float *right = tb_image_row(&planes[TB_SIDE_RIGHT], y);
        const float *left = tb_image_row(&planes[TB_SIDE_LEFT], y);
        for (int x = 0, flipped = planes->width - 1; flipped >= 0; x++, flipped--) {
            difference += fabsf(right[flipped] - left[x]);
            face += right[flipped] > 0 || left[x] > 0;
        }
    }
    return difference <= slack * (double)face;
}

bool tb_island_meets_its_flip(const tb_image *island) {
    for (int y = 0; y < island->height; y++) {
        const uint8_t *row = tb_image_row(island, y);
        for (int x = 0; x < island->width; x++) {
            if (row[x] && row[island->width - 1 - x]) {
                return true;
            }
        }
    }
    return false;
}

/* One of R, G, B and A, as a shader sees it. */
static void load_channel(const tb_image *image, int channel, int x, int y, int count,
                         float *restrict values) {
    float texels[4 * STRETCH];
    int channels = image->channels;
    int place = tb_image_channel_offset(image, channel);
    if (channels == 1 && place == 0) {
        tb_load_stretch(image, x, y, count, values);
        return;
    }
    tb_load_stretch(image, x, y, count, texels);
    for (int i = 0; i < count; i++) {
        values[i] = place < 0 ? 1 : texels[i * channels + place];
    }
}

typedef struct extraction {
    const tb_image *map;
    int channel;
    tb_image *plane;
} extraction;

static tb_status extract_rows(void *context, tb_range rows, tb_log *log) {
    (void)log;
    const extraction *self = context;
    int width = self->map->width;
    for (int y = (int)rows.first; y < (int)rows.end; y++) {
        float *row = tb_image_row(self->plane, y);
        for (int x = 0; x < width; x += STRETCH) {
            load_channel(self->map, self->channel, x, y, tb_min_int(STRETCH, width - x), row + x);
        }
        for (int x = 0; x < width; x++) {
            row[x] = tb_saturate(row[x]);
        }
    }
    return TB_OK;
}

tb_status tb_plane_from_channel(const tb_image *map, int channel, tb_image *plane, tb_log *log) {
    TB_TRY(tb_image_create(plane, map->width, map->height, 1, TB_FLOAT, log));
    return tb_image_fill_rows(plane, extract_rows, &(extraction){map, channel, plane}, log);
}

tb_status tb_plane_extract(const tb_image *map, tb_face_convention convention, tb_face_side side,
                           tb_image *plane, tb_log *log) {
    const tb_face_target *target = tb_face_target_get(convention.target);
    bool mirrored = side == TB_SIDE_LEFT && target->other_channel < 0;
    int channel = tb_face_channel_of(convention, side == TB_SIDE_LEFT);
    bool lacks_alpha = channel == 3 && !tb_image_has_alpha(map);
    if (lacks_alpha || (target->other_channel >= 0 && map->channels < 3)) {
        return tb_fail(log, TB_BAD_INPUT, "a %s map needs %s, which this lacks; check `from`",
                       target->name, lacks_alpha ? "alpha" : "red and green");
    }
    TB_TRY(tb_plane_from_channel(map, channel, plane, log));
    if (!mirrored) {
        return TB_OK;
    }
    tb_image own = *plane;
    *plane = (tb_image){0};
    tb_status status = tb_plane_mirror(&own, NULL, convention.mirror_u, plane, log);
    tb_image_free(&own);
    return status;
}

typedef struct sources {
    tb_face_convention convention;
    const tb_image *planes;
    const tb_image *blue;
    const tb_image *into;
    tb_image *map;
} sources;

static void load_use(const sources *from, int channel, int x, int y, int count, float *values) {
    tb_face_channel use = tb_face_channel_use(from->convention, channel);
    if (use == TB_FACE_THIS_SIDE || use == TB_FACE_OTHER_SIDE) {
        tb_load_stretch(&from->planes[use == TB_FACE_OTHER_SIDE], x, y, count, values);
    } else if ((use == TB_FACE_ISLAND || use == TB_FACE_NECK) && from->blue) {
        tb_load_stretch(from->blue, x, y, count, values);
    } else if (use == TB_FACE_ISLAND) {
        float other[STRETCH];
        tb_load_stretch(&from->planes[0], x, y, count, values);
        tb_load_stretch(&from->planes[1], x, y, count, other);
        for (int i = 0; i < count; i++) {
            values[i] = values[i] + other[i] > 0 ? 1 : 0;
        }
    } else if (from->into) {
        load_channel(from->into, channel, x, y, count, values);
    } else {
        for (int i = 0; i < count; i++) {
            values[i] = use == TB_FACE_ONE ? 1 : 0;
        }
    }
}

static void compose_stretch(const sources *from, int x, int y, tb_image *map) {
    int count = tb_min_int(STRETCH, map->width - x);
    int channels = map->channels;
    float texels[4 * STRETCH];
    for (int place = 0; place < channels; place++) {
        float values[STRETCH];
        load_use(from, channels == 2 && place == 1 ? 3 : place, x, y, count, values);
        for (int i = 0; i < count; i++) {
            texels[i * channels + place] = values[i];
        }
    }
    tb_samples_store(tb_image_at(map, x, y), map->depth, texels, (size_t)count * (size_t)channels);
}

static tb_status compose_rows(void *context, tb_range rows, tb_log *log) {
    (void)log;
    const sources *from = context;
    for (int y = (int)rows.first; y < (int)rows.end; y++) {
        for (int x = 0; x < from->map->width; x += STRETCH) {
            compose_stretch(from, x, y, from->map);
        }
    }
    return TB_OK;
}

tb_status tb_planes_compose(tb_image planes[2], const tb_image *blue, const tb_image *into,
                            tb_face_convention convention, tb_image *map, tb_log *log) {
    sources from = {convention, planes, blue, into, map};
    int channels =
        tb_max_int(tb_face_target_get(convention.target)->channels, into ? into->channels : 1);
    channels += channels == 3 && into && tb_image_has_alpha(into);
    if (channels == 1) {
        *map = planes[0];
        planes[0] = (tb_image){0};
    } else {
        TB_TRY(tb_image_create(map, planes->width, planes->height, channels, planes->depth, log));
        TB_TRY(tb_image_fill_rows(map, compose_rows, &from, log));
    }
    tb_face_tag_write(convention, &map->tag);
    return TB_OK;
}
