/* Shades one tile at a time, on each thread's own canvases. A batch of fragments is prepared once.
 * What no light changes goes on the steady canvas, and the key light's share goes on one canvas for
 * each picture of a sweep. Developing adds the two, lays them over the background and encodes the
 * row. */
#include "render/paint.h"

#include "base/parallel.h"
#include "image/srgb.h"
#include "render/fragments.h"

#include <stdlib.h>
#include <string.h>

#define LEAST_ALPHA 1e-5F /* less is what rounding leaves of an empty pixel */

/* Light times coverage, for each pixel of a tile. */
typedef struct canvas {
    float channels[3][TILE_PIXELS];
} canvas;

/* One thread's. The canvases are zero between tiles. */
typedef struct easel {
    tile_work *work;
    canvas *steady;          /* what is the same in every picture */
    canvas *keyed;           /* by picture: the key light's share */
    float kept[TILE_PIXELS]; /* how much of the key light's share edge lines leave */
} easel;

TB_KERNEL static void deposit(const batch *b, const tb_lanes *color, const float *weights,
                              tb_vec3 tint, canvas *restrict target) {
    tb_lanes weighed;
    EACH_LANE(i, b->count) {
        tb_lane_put(&weighed, i, tb_scale(tb_mul(tb_lane(color, i), tint), weights[i]));
    }
    EACH_LANE(i, b->count) { /* the padding has no weight */
        target->channels[0][b->pixel[i]] += weighed.x[i];
        target->channels[1][b->pixel[i]] += weighed.y[i];
        target->channels[2][b->pixel[i]] += weighed.z[i];
    }
}

static void light_batch(const painting *task, easel *room, const float *weights) {
    const tb_render_options *options = task->frame.options;
    const batch *b = room->work->lanes;
    bool key_only = options->pass == TB_PASS_SHADOW;
    size_t others = key_only ? 0 : options->light_count;
    float total = options->key.weight;
    for (size_t k = 0; k < others; k++) {
        total += options->lights[k].weight;
    }
    float scale = total > 0 ? 1 / total : 0;
    lighting light;
    light.shadow_map = NULL;
    for (size_t k = 0; k < others; k++) {
        const tb_light *other = &options->lights[k];
        light.toward = tb_direction(other->direction.x, other->direction.y);
        tb_batch_light(b, &task->frame, &light);
        deposit(b, &light.color, weights, tb_scale(other->color, other->weight * scale),
                room->steady);
    }
    tb_vec3 tint = key_only ? grey(1) : tb_scale(options->key.color, options->key.weight * scale);
    for (size_t k = 0; k < task->count; k++) {
        light.toward = task->toward_key[k];
        light.shadow_map = task->shadow_maps ? &task->shadow_maps[k] : NULL;
        tb_batch_light(b, &task->frame, &light);
        deposit(b, &light.color, weights, tint, &room->keyed[k]);
    }
}

/* Shades the fragments of one draw that start the list, and returns how many that was. */
static int paint_batch(const painting *task, easel *room, int tile, const fragment *fragments,
                       size_t waiting) {
    batch *b = room->work->lanes;
    float weights[LANES] = {0};
    uint32_t shared = fragments[0].shape->draw;
    int count = 0;
    for (; count < LANES && (size_t)count < waiting && fragments[count].shape->draw == shared;
         count++) {
        b->pieces[count] = fragments[count].shape;
        b->pixel[count] = fragments[count].pixel;
        b->mask[count] = fragments[count].mask;
        weights[count] = fragments[count].weight;
    }
    b->count = count;
    tb_batch_interpolate(b, task->frame.seen, tile);
    bool lit = tb_batch_prepare(b, &task->frame);
    deposit(b, &b->steady, weights, grey(1), room->steady);
    for (int i = 0; task->frame.options->pass == TB_PASS_OUTLINE && i < count; i++) {
        room->work->alpha[b->pixel[i]] -= weights[i] * (1 - b->ink[i]);
    }
    if (lit) {
        EACH_LANE(i, b->count) {
            weights[i] *= 1 - b->ink[i];
        }
        light_batch(task, room, weights);
    }
    return count;
}

/* Lays edge lines and bloom over one pixel. */
static void add_effects(const painting *task, easel *room, int pixel, int x, int y) {
    const tb_render_options *options = task->frame.options;
    float *alpha = &room->work->alpha[pixel];
    float line = task->edges ? (float)((uint8_t *)tb_image_row(task->edges, y))[x] / 255 : 0;
    tb_vec3 glow = {0};
    if (task->bloom) {
        glow = tb_xyz(tb_image_sample(task->bloom, ((float)x + 0.5F) / (float)options->width,
                                      ((float)y + 0.5F) / (float)options->height));
    }
    tb_vec3 added = tb_add_scaled(glow, options->edge_color, line);
    const float channels[] = {added.x, added.y, added.z};
    for (int c = 0; c < 3; c++) {
        room->steady->channels[c][pixel] *= 1 - line;
        room->steady->channels[c][pixel] += channels[c];
    }
    room->kept[pixel] = 1 - line;
    *alpha = tb_mix(*alpha, 1, tb_saturate(line + tb_max(tb_max(glow.x, glow.y), glow.z)));
}

/* What all pictures share of one row: each pixel is steady + key light × gain. */
typedef struct row_ground {
    float steady[3][TILE];
    float gain[TILE];
    float alpha[TILE];
} row_ground;

/* Lays a row over the background, and divides its coverage out. */
TB_KERNEL static void find_ground(const easel *room, int first, tb_vec4 background,
                                  row_ground *restrict ground) {
    const float behind[3] = {background.x, background.y, background.z};
    for (int x = 0; x < TILE; x++) {
        float alpha = tb_saturate(room->work->alpha[first + x]);
        alpha = alpha > LEAST_ALPHA ? alpha : 0;
        float shown = background.w * (1 - alpha);
        float scale = alpha + shown > 0 ? 1 / (alpha + shown) : 0;
        for (int c = 0; c < 3; c++) {
            ground->steady[c][x] =
                (room->steady->channels[c][first + x] + behind[c] * shown) * scale;
        }
        ground->gain[x] = room->kept[first + x] * scale;
        ground->alpha[x] = alpha + shown;
    }
}

TB_INLINE float take_light(const row_ground *ground, canvas *keyed, int first, int c, int x) {
    float value = ground->steady[c][x] + keyed->channels[c][first + x] * ground->gain[x];
    keyed->channels[c][first + x] = 0;
    return tb_max(value, 0);
}

/* One row of one picture as RGBA floats. Clears `keyed`. */
TB_KERNEL static void develop_row(const row_ground *ground, canvas *restrict keyed, int first,
                                  bool encode, float *restrict rgba) {
    for (int x = 0; x < TILE; x++) {
        for (int c = 0; c < 3; c++) {
            float value = take_light(ground, keyed, first, c, x);
            rgba[4 * x + c] = encode ? tb_srgb_encode(tb_min(value, 1)) : value;
        }
        rgba[4 * x + 3] = ground->alpha[x];
    }
}

/* The same as sRGB bytes, which most of a sweep's time goes into. */
TB_KERNEL static void develop_bytes(const row_ground *ground, canvas *restrict keyed, int first,
                                    uint32_t *restrict texels) {
    for (int x = 0; x < TILE; x++) {
        uint32_t texel = (uint32_t)(int)(ground->alpha[x] * UINT8_MAX + 0.5F) << 24;
        for (int c = 0; c < 3; c++) {
            float value = tb_srgb_encode_roughly(tb_min(take_light(ground, keyed, first, c, x), 1));
            texel |= (uint32_t)(int)(value * UINT8_MAX + 0.5F) << 8 * c;
        }
        texels[x] = texel;
    }
}

static void develop_picture(const row_ground *ground, canvas *keyed, int first,
                            const tb_image *picture, void *pixels, int width) {
    if (picture->transfer == TB_SRGB && picture->depth == TB_U8) {
        uint32_t texels[TILE];
        develop_bytes(ground, keyed, first, texels);
        memcpy(pixels, texels, width * sizeof *texels);
    } else {
        float rgba[4 * TILE];
        develop_row(ground, keyed, first, picture->transfer == TB_SRGB, rgba);
        tb_samples_store(pixels, picture->depth, rgba, (size_t)4 * width);
    }
}

static bool row_is_clear(const float *alpha) {
    int covered = 0;
    for (int x = 0; x < TILE; x++) {
        covered |= alpha[x] != 0;
    }
    return !covered;
}

static void develop_tile(const painting *task, easel *room, int tile) {
    const tb_render_options *options = task->frame.options;
    int left = tile % task->frame.seen->tiles.columns * TILE;
    int top = tile / task->frame.seen->tiles.columns * TILE;
    int width = tb_min_int(options->width - left, TILE);
    int height = tb_min_int(options->height - top, TILE);
    tb_vec4 background = options->background;
    if (!tb_pass_is_light(options->pass)) {
        background = (tb_vec4){tb_srgb_encode(background.x), tb_srgb_encode(background.y),
                               tb_srgb_encode(background.z), background.w};
    }
    size_t texel = 4 * tb_sample_size(options->depth);
    for (int y = 0; y < height; y++) {
        for (int x = 0; (task->edges || task->bloom) && x < width; x++) {
            add_effects(task, room, y * TILE + x, left + x, top + y);
        }
        if (background.w == 0 && row_is_clear(room->work->alpha + y * TILE)) {
            continue;
        }
        row_ground ground;
        find_ground(room, y * TILE, background, &ground);
        for (size_t k = 0; k < task->count; k++) {
            uint8_t *row = tb_image_row(&task->pictures[k], top + y);
            develop_picture(&ground, &room->keyed[k], y * TILE, &task->pictures[k],
                            row + left * texel, width);
        }
    }
    memset(room->steady, 0, sizeof *room->steady);
}

static bool paint_tile(const painting *task, easel *room, int tile) {
    const view *seen = task->frame.seen;
    tile_work *work = room->work;
    if (task->faces.earlier && !task->faces.shown[tile]) {
        return true;
    }
    if (tile_is_empty(seen, tile)) {
        if (task->edges || task->bloom || task->frame.options->background.w > 0) {
            memset(work->alpha, 0, sizeof work->alpha);
            develop_tile(task, room, tile);
        }
        return true;
    }
    if (!tb_tile_rasterise(work, seen, tile) || !tb_tile_collect(work, seen, tile)) {
        return false;
    }
    const fragment *fragments = (const fragment *)work->fragments.data;
    size_t count = work->fragments.size / sizeof *fragments;
    for (size_t done = 0; done < count;) {
        done += (size_t)paint_batch(task, room, tile, fragments + done, count - done);
        if (task->faces.shown && !task->faces.earlier) {
            task->faces.shown[tile] |= work->lanes->part->style.maps[TB_FACE_MAP].picture >= 0;
        }
    }
    develop_tile(task, room, tile);
    return true;
}

static bool set_up_easel(easel *room, size_t picture_count) {
    room->work = tb_tile_work_create();
    room->steady = tb_alloc_zeroed(picture_count + 1, sizeof(canvas));
    if (!room->work || !room->steady) {
        return false;
    }
    room->keyed = room->steady + 1;
    for (int pixel = 0; pixel < TILE_PIXELS; pixel++) {
        room->kept[pixel] = 1;
    }
    return true;
}

typedef struct workshop {
    const painting *task;
    easel *easels; /* by worker, set up when first needed */
} workshop;

static tb_status paint_tiles(void *context, tb_range tiles, tb_log *log) {
    const workshop *self = context;
    easel *room = &self->easels[tiles.worker];
    bool whole = room->keyed || set_up_easel(room, self->task->count);
    for (uint32_t tile = tiles.first; whole && tile < tiles.end; tile++) {
        whole = paint_tile(self->task, room, (int)tile);
    }
    return whole ? TB_OK : tb_out_of_memory(log);
}

tb_status tb_paint_pictures(const painting *task, tb_log *log) {
    const uint32_t tiles_per_task = 4;
    const bins *tiles = &task->frame.seen->tiles;
    int workers = tb_worker_count();
    workshop self = {task, tb_alloc_zeroed((size_t)workers, sizeof(easel))};
    if (!self.easels) {
        return tb_out_of_memory(log);
    }
    tb_status status = tb_parallel_with_progress((uint32_t)(tiles->columns * tiles->rows),
                                                 tiles_per_task, paint_tiles, &self, log);
    for (int i = 0; i < workers; i++) {
        tb_tile_work_free(self.easels[i].work);
        free(self.easels[i].steady);
    }
    free(self.easels);
    return status;
}
