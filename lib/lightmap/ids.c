/* Material ids name things, so a mix of two is no id. A texel in a flat patch takes the material
 * that a shader would read there. One on a slope between two patches takes the nearer in value. */
#include "base/parallel.h"
#include "image/rearrange.h"
#include "lightmap/lightmap.h"

#define ID_CHANNEL 3
#define NOISE (2 * (UINT16_MAX / UINT8_MAX)) /* between the texels of one flat patch */
#define WIDEST_EDGE 8                        /* texels from a soft edge to the patch beside it */
#define NO_PATCH (-1)

typedef struct snapping {
    tb_image *lightmap;
    tb_image ids; /* a 16-bit copy, which stays as it was */
    tb_ramp_layout materials;
    atomic_size_t snapped;
} snapping;

static int id_at(const tb_image *ids, int x, int y) {
    const uint16_t *row = tb_image_row(ids, tb_clamp_int(y, 0, ids->height - 1));
    return row[tb_clamp_int(x, 0, ids->width - 1)];
}

static bool are_alike(int id, int other) {
    return id - other <= NOISE && other - id <= NOISE;
}

/* Whether the texel is a corner of a flat square of four. */
static bool is_in_patch(const tb_image *ids, int x, int y) {
    int id = id_at(ids, x, y);
    for (int corner = 0; corner < 4; corner++) {
        int beside = x + (corner & 1 ? -1 : 1);
        int below = y + (corner & 2 ? -1 : 1);
        if (are_alike(id, id_at(ids, beside, y)) && are_alike(id, id_at(ids, x, below)) &&
            are_alike(id, id_at(ids, beside, below))) {
            return true;
        }
    }
    return false;
}

static int next_patch(const tb_image *ids, int x, int y, int across, int down) {
    for (int step = 1; step <= WIDEST_EDGE; step++) {
        if (is_in_patch(ids, x + step * across, y + step * down)) {
            return id_at(ids, x + step * across, y + step * down);
        }
    }
    return NO_PATCH;
}

static int meant_id(const tb_image *ids, int x, int y) {
    int id = id_at(ids, x, y);
    for (int down = 0; down < 2 && !is_in_patch(ids, x, y); down++) {
        int before = next_patch(ids, x, y, down - 1, -down);
        int after = next_patch(ids, x, y, 1 - down, down);
        int low = tb_min_int(before, after);
        int high = tb_max_int(before, after);
        if (low != NO_PATCH && low < id && id < high) {
            return id - low < high - id ? low : high;
        }
    }
    return id;
}

static tb_status snap_rows(void *context, tb_range rows, tb_log *log) {
    (void)log;
    snapping *self = context;
    tb_image *lightmap = self->lightmap;
    const tb_ramp_material *materials = tb_ramp_layout_get(self->materials)->materials;
    size_t offset = ID_CHANNEL * tb_sample_size(lightmap->depth);
    size_t snapped = 0;
    for (int y = (int)rows.first; y < (int)rows.end; y++) {
        const uint16_t *row = tb_image_row(&self->ids, y);
        const uint16_t *above = tb_image_row(&self->ids, tb_max_int(y - 1, 0));
        bool was_flat = false;
        int code = 0;
        for (int x = 0; x < lightmap->width; x++) {
            bool flat =
                x > 0 && row[x] == row[x - 1] && row[x] == above[x] && row[x] == above[x - 1];
            if (!flat || !was_flat) { /* along a flat run, the last answer holds */
                float alpha = (float)meant_id(&self->ids, x, y) / UINT16_MAX;
                code = materials[tb_ramp_material_for(self->materials, alpha)].code;
            }
            was_flat = flat;
            if (row[x] != code * (UINT16_MAX / UINT8_MAX)) {
                float value = (float)code / UINT8_MAX;
                tb_samples_store((uint8_t *)tb_image_at(lightmap, x, y) + offset, lightmap->depth,
                                 &value, 1);
                snapped++;
            }
        }
    }
    self->snapped += snapped;
    return TB_OK;
}

tb_status tb_lightmap_snap_ids(tb_image *lightmap, tb_ramp_layout materials, size_t *snapped,
                               tb_log *log) {
    *snapped = 0;
    if (materials == TB_RAMP_PLAIN) {
        return TB_OK;
    }
    snapping self = {lightmap, .materials = materials};
    TB_TRY(tb_image_rearrange(lightmap, &(tb_rearrangement){.channels = "a", .depth = TB_U16},
                              &self.ids, log));
    tb_status status =
        tb_parallel_tasks((uint32_t)lightmap->height, tb_rows_per_range((size_t)lightmap->width),
                          snap_rows, &self, log);
    *snapped = self.snapped;
    tb_image_free(&self.ids);
    return status;
}
