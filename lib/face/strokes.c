#include "face/strokes.h"

#include "face/planes.h"

#include <string.h>

/* In drawn coverage. An edge that moved by less than half a texel was only saved anew. */
#define LEAST_SHIFT 64
#define FULL_MARGIN 2.0F /* texels past a stroke in which it still counts in full */
#define LEAST_REACH 8.0F /* texels */

enum { LIGHT = 1, SHADOW = 2 };

typedef struct search {
    const tb_face_set *set;
    tb_face_strokes *found;
    tb_keys cuts;
    tb_keys old_cuts; /* of the origin; none if the masks were cut from the plane itself */
    tb_image old_cut;
    tb_image carried; /* all strokes of one kind so far, as coverage */
    tb_image mask;
    tb_image cut;
    tb_image key;
} search;

static size_t texels_of(const tb_image *image) {
    return (size_t)image->width * (size_t)image->height;
}

static tb_status draw(const tb_contours *contours, const tb_image *like, tb_image *coverage,
                      tb_log *log) {
    tb_contours fitted = {0};
    tb_image_free(coverage);
    TB_TRY(tb_carry_on(log));
    TB_TRY(tb_contours_resize(contours, like->width, like->height, &fitted, log));
    tb_status status = tb_contours_draw(&fitted, coverage, log);
    tb_contours_free(&fitted);
    return status;
}

/* Makes the mask what it would be if its strokes had been painted on the new cut. */
static void move_strokes(search *self) {
    uint8_t *restrict mask = self->mask.pixels;
    const uint8_t *cut = self->cut.pixels;
    const uint8_t *old_cut = self->old_cut.pixels;
    size_t count = texels_of(&self->mask);
    for (size_t i = 0; i < count; i++) {
        int change = mask[i] - old_cut[i];
        int least = change >= LEAST_SHIFT ? mask[i] : 0;
        int most = change <= -LEAST_SHIFT ? mask[i] : UINT8_MAX;
        mask[i] = (uint8_t)tb_clamp_int(cut[i], least, most);
    }
}

static tb_status draw_pair(search *self, int key, tb_log *log) {
    TB_TRY(draw(&self->set->masks[key].contours, &self->carried, &self->mask, log));
    TB_TRY(draw(&self->cuts.contours[key], &self->carried, &self->cut, log));
    if (self->old_cuts.count > 0) {
        TB_TRY(draw(&self->old_cuts.contours[key], &self->carried, &self->old_cut, log));
        move_strokes(self);
    }
    return TB_OK;
}

/* Marks the mask's strokes with their kind, and returns their area. */
static size_t mark(search *self) {
    const uint8_t *mask = self->mask.pixels;
    const uint8_t *cut = self->cut.pixels;
    uint8_t *restrict kinds = self->found->painted.pixels;
    size_t count = texels_of(&self->mask);
    size_t area = 0;
    for (size_t i = 0; i < count; i++) {
        int change = mask[i] - cut[i];
        int kind = (change >= LEAST_SHIFT) * LIGHT + (change <= -LEAST_SHIFT) * SHADOW;
        kind = (mask[i] ^ cut[i]) & TB_HALF_COVERED ? kind : 0;
        kinds[i] |= (uint8_t)kind;
        area += kind != 0;
    }
    return area;
}

/* From the darkest mask to the lightest, a key is all that any mask or cut so far has lit. */
static tb_status carry_lights(search *self, tb_log *log) {
    uint8_t *restrict lit = self->carried.pixels;
    size_t count = texels_of(&self->carried);
    for (int key = self->set->count - 1; key >= 0; key--) {
        TB_TRY(draw_pair(self, key, log));
        self->found->texels[key] = mark(self);
        const uint8_t *mask = self->mask.pixels;
        const uint8_t *cut = self->cut.pixels;
        for (size_t i = 0; i < count; i++) {
            lit[i] = (uint8_t)tb_max_int(lit[i], tb_max_int(mask[i], cut[i]));
        }
        TB_TRY(tb_contours_trace(&self->carried, &self->found->keys.contours[key], log));
    }
    return TB_OK;
}

/* On the way back, each key loses the shadows that were painted on it or on a mask before it. */
static tb_status carry_shadows(search *self, tb_log *log) {
    uint8_t *restrict unshaded = self->carried.pixels;
    size_t count = texels_of(&self->carried);
    memset(unshaded, UINT8_MAX, count);
    bool any = false;
    for (int key = 0; key < self->set->count; key++) {
        if (self->found->texels[key] > 0) {
            TB_TRY(draw_pair(self, key, log));
            const uint8_t *mask = self->mask.pixels;
            const uint8_t *cut = self->cut.pixels;
            for (size_t i = 0; i < count; i++) {
                unshaded[i] = mask[i] < cut[i] && mask[i] < unshaded[i] ? mask[i] : unshaded[i];
            }
            any = true;
        }
        if (!any) {
            continue;
        }
        tb_contours *contours = &self->found->keys.contours[key];
        TB_TRY(draw(contours, &self->carried, &self->key, log));
        uint8_t *codes = self->key.pixels;
        for (size_t i = 0; i < count; i++) {
            codes[i] = (uint8_t)tb_min_int(codes[i], unshaded[i]);
        }
        tb_contours_free(contours);
        TB_TRY(tb_contours_trace(&self->key, contours, log));
    }
    return TB_OK;
}

static void settle_kinds(tb_image *painted, tb_log *log) {
    uint8_t *kinds = painted->pixels;
    size_t contested = 0;
    for (size_t i = 0; i < texels_of(painted); i++) {
        contested += kinds[i] == (LIGHT | SHADOW);
        kinds[i] = kinds[i] ? UINT8_MAX : 0;
    }
    if (contested > 0) {
        tb_warn(log,
                "%zu texels were painted dark on one mask and lit on a later one, which no map can "
                "hold; the shadow wins there",
                contested);
    }
}

static tb_status find(search *self, const tb_image *plane, const tb_face_target *target,
                      const tb_face_origin *origin, tb_log *log) {
    tb_keys *keys = &self->found->keys;
    keys->count = self->set->count;
    keys->texel = 1;
    for (int key = 0; key < keys->count; key++) {
        keys->angles[key] = self->set->masks[key].angle;
    }
    TB_TRY(tb_keys_cut(plane, target, keys->angles, keys->count, &self->cuts, log));
    if (origin->plane.pixels) {
        TB_TRY(tb_keys_cut(&origin->plane, tb_face_target_get(origin->target), keys->angles,
                           keys->count, &self->old_cuts, log));
    }
    TB_TRY(tb_image_create(&self->carried, plane->width, plane->height, 1, TB_U8, log));
    TB_TRY(tb_image_create(&self->found->painted, plane->width, plane->height, 1, TB_U8, log));
    TB_TRY(carry_lights(self, log));
    TB_TRY(carry_shadows(self, log));
    settle_kinds(&self->found->painted, log);
    return TB_OK;
}

tb_status tb_face_strokes_find(const tb_image *plane, const tb_face_target *target,
                               const tb_face_set *set, const tb_face_origin *origin,
                               tb_face_strokes *strokes, tb_log *log) {
    search self = {set, strokes};
    tb_status status = find(&self, plane, target, origin, log);
    tb_keys_free(&self.cuts);
    tb_keys_free(&self.old_cuts);
    tb_image_free(&self.old_cut);
    tb_image_free(&self.carried);
    tb_image_free(&self.mask);
    tb_image_free(&self.cut);
    tb_image_free(&self.key);
    return status;
}

void tb_face_strokes_free(tb_face_strokes *strokes) {
    tb_keys_free(&strokes->keys);
    tb_image_free(&strokes->painted);
}

typedef struct measuring {
    tb_edges edges;
    tb_image *distances;
} measuring;

static tb_status measure_block(void *context, tb_range block, tb_log *log) {
    const measuring *self = context;
    tb_image *plane = self->distances;
    tb_edge_cursor cursor = {&self->edges, tb_max_int(plane->width, plane->height)};
    bool done = true;
    for (int tile = 0; done && tile < TB_BLOCK_TILES; tile++) {
        int left = 0;
        int top = 0;
        tb_tile_place((int)block.first, tile, &left, &top);
        if (left >= plane->width || top >= plane->height) {
            continue;
        }
        float distances[TB_TILE_AREA];
        done = tb_edge_distances(&cursor, left, top, distances);
        for (int y = 0; done && y < tb_min_int(TB_TILE, plane->height - top); y++) {
            memcpy(tb_image_at(plane, left, top + y), distances + y * TB_TILE,
                   (size_t)tb_min_int(TB_TILE, plane->width - left) * sizeof(float));
        }
    }
    tb_edge_cursor_free(&cursor);
    return done ? TB_OK : tb_out_of_memory(log);
}

/* A stroke that moves an edge by its own width needs about twice that to catch up with the old map,
 * or the shadow would run backwards beside it. */
static tb_status fade(const tb_image *inside, float texel, tb_image *weights, tb_log *log) {
    const uint8_t *codes = inside->pixels;
    float *values = weights->pixels;
    size_t count = texels_of(weights);
    float deepest = 0;
    for (size_t row = 0; row < count; row += (size_t)weights->width) {
        TB_TRY(tb_carry_on(log));
        for (size_t i = row; i < row + (size_t)weights->width; i++) {
            deepest = codes[i] >= TB_HALF_COVERED ? tb_max(values[i], deepest) : deepest;
        }
    }
    float farthest = (float)tb_max_int(weights->width, weights->height) / 4;
    float reach = tb_max(tb_min(4 * deepest, farthest), LEAST_REACH * texel);
    for (size_t row = 0; row < count; row += (size_t)weights->width) {
        TB_TRY(tb_carry_on(log));
        for (size_t i = row; i < row + (size_t)weights->width; i++) {
            float away = codes[i] >= TB_HALF_COVERED ? 0 : values[i] - FULL_MARGIN * texel;
            float near = 1 - tb_saturate(away / reach);
            values[i] = tb_smoothstep(0, 1, near);
        }
    }
    return TB_OK;
}

tb_status tb_face_strokes_weigh(const tb_face_strokes *strokes, tb_image *weights, tb_log *log) {
    tb_contours outline = {0};
    TB_TRY(tb_contours_trace(&strokes->painted, &outline, log));
    tb_vec2 scale = {(float)weights->width / (float)outline.width,
                     (float)weights->height / (float)outline.height};
    measuring self = {.distances = weights};
    tb_edges_add(&self.edges, &outline, NULL, NULL, scale);
    int blocks = tb_block_count(tb_max_int(weights->width, weights->height));
    tb_status status = self.edges.failed
                           ? tb_out_of_memory(log)
                           : tb_parallel_tasks((uint32_t)blocks, 1, measure_block, &self, log);
    tb_image inside = {0};
    if (status == TB_OK) {
        status = draw(&outline, weights, &inside, log);
    }
    if (status == TB_OK) {
        status = fade(&inside, tb_max(scale.x, 1), weights, log);
    }
    tb_image_free(&inside);
    tb_edges_free(&self.edges);
    tb_contours_free(&outline);
    return status;
}
