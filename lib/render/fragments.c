/* Visibility in one tile. Opaque pieces go straight into the samples. Cut-outs and blended pieces
 * wait as covers until a batch of them has had its alpha sampled; a cut-out then enters the
 * samples, and a blended one joins its pixel's list of layers, sorted front to back. Last, each
 * pixel's samples and layers become fragments with weights, grouped by draw so that they can be
 * shaded in batches. */
#include "render/fragments.h"

#include "render/batch.h"

#include <stdlib.h>
#include <string.h>

#define DEEPEST_LAYER 64 /* a blended layer behind so many others is dropped */

/* A blended fragment, in its pixel's list from front to back. */
typedef struct layer {
    fragment blended; /* its weight is its alpha */
    int order;
    float nearness;
    bool is_solid;
    uint32_t next;
} layer;

tile_work *tb_tile_work_create(void) {
    tile_work *work = tb_alloc_zeroed(1, sizeof *work + sizeof(batch));
    if (work) {
        work->lanes = (batch *)(work + 1);
    }
    return work;
}

void tb_tile_work_free(tile_work *work) {
    if (work) {
        tb_buffer_free(&work->fragments);
        tb_buffer_free(&work->covers);
        tb_buffer_free(&work->layers);
        tb_buffer_free(&work->unsorted);
        tb_buffer_free(&work->cursors);
        free(work);
    }
}

static void commit_cutout(tile_samples *samples, const cover *covered) {
    for (int k = 0; k < SAMPLES; k++) {
        size_t at = (size_t)covered->pixel * SAMPLES + k;
        if (covered->mask >> k & 1 && covered->nearness[k] >= samples->nearness[at]) {
            samples->nearness[at] = covered->nearness[k];
            samples->owner[at] = covered->owner;
        }
    }
}

/* The samples of a cover that hair hides. */
static int behind_hair(const tile_samples *samples, const view *seen, const piece **pieces,
                       const cover *covered) {
    int mask = 0;
    for (int k = 0; k < SAMPLES; k++) {
        size_t at = (size_t)covered->pixel * SAMPLES + k;
        if (samples->nearness[at] > covered->nearness[k] && samples->owner[at] != NO_INDEX &&
            seen->purposes[pieces[samples->owner[at]]->draw].part->style.kind == TB_HAIR) {
            mask |= 1 << k;
        }
    }
    return mask & covered->mask;
}

/* A solid layer hides what lies behind it. Otherwise the draw order decides, then depth, and on a
 * tie the later layer is in front. */
static bool is_in_front(const layer *added, const layer *other) {
    const layer *nearer = other->nearness <= added->nearness ? added : other;
    bool hides = nearer->is_solid && other->nearness != added->nearness;
    return hides || other->order == added->order ? nearer == added : other->order < added->order;
}

static void insert_layer(tile_work *work, layer added) {
    uint32_t index = (uint32_t)(work->layers.size / sizeof added);
    if (!tb_buffer_extend(&work->layers, sizeof added)) {
        return;
    }
    layer *layers = (layer *)work->layers.data;
    uint32_t *link = &work->top_layer[added.blended.pixel];
    for (int depth = 0; *link != NO_INDEX; depth++) {
        const layer *other = &layers[*link];
        if (is_in_front(&added, other)) {
            break;
        }
        if (depth == DEEPEST_LAYER) {
            work->layers.size -= sizeof added;
            return;
        }
        link = &layers[*link].next;
    }
    added.next = *link;
    layers[index] = added;
    *link = index;
}

static void settle_cover(tile_work *work, const view *seen, const piece **pieces,
                         const cover *covered, float alpha) {
    const piece *shape = pieces[covered->owner];
    const draw_purpose *purpose = &seen->purposes[shape->draw];
    const tb_style *style = &purpose->part->style;
    if (purpose->alpha_mode == TB_CUTOUT) {
        if (alpha >= style->alpha_cutoff) {
            commit_cutout(&work->samples, covered);
        }
        return;
    }
    int mask = covered->mask;
    if (purpose->role == THROUGH_HAIR_DRAW) {
        bool kept = style->alpha_mode == TB_OPAQUE || alpha >= style->alpha_cutoff;
        alpha = (style->alpha_mode == TB_BLEND ? alpha : (float)kept) * style->eye.through_hair;
        mask = behind_hair(&work->samples, seen, pieces, covered);
    }
    if (alpha > 0 && mask != 0) {
        fragment blended = {shape, covered->pixel, (uint16_t)mask, tb_saturate(alpha)};
        float nearness = covered->nearness[__builtin_ctz((unsigned)mask)];
        bool is_solid = alpha >= TB_SOLID_ALPHA && tb_style_may_be_solid(style);
        insert_layer(work, (layer){blended, style->draw_order, nearness, is_solid});
    }
}

/* Finds the alpha of the waiting covers, which are of one draw. */
static void settle_covers(tile_work *work, const view *seen, int tile) {
    const piece **pieces = seen->tiles.pieces + seen->tiles.starts[tile];
    const cover *covers = (const cover *)work->covers.data;
    int count = (int)(work->covers.size / sizeof *covers);
    batch *b = work->lanes;
    for (int first = 0; first < count; first += LANES) {
        int size = tb_min_int(count - first, LANES);
        for (int i = 0; i < size; i++) {
            b->pieces[i] = pieces[covers[first + i].owner];
            b->pixel[i] = covers[first + i].pixel;
            b->mask[i] = covers[first + i].mask;
        }
        b->count = size;
        tb_batch_interpolate(b, seen, tile);
        tb_batch_base(b);
        for (int i = 0; i < size; i++) {
            settle_cover(work, seen, pieces, &covers[first + i], b->base.a[i]);
        }
    }
    work->covers.size = 0;
}

bool tb_tile_rasterise(tile_work *work, const view *seen, int tile) {
    const size_t room = TILE_PIXELS * sizeof(cover);
    const piece **pieces = seen->tiles.pieces + seen->tiles.starts[tile];
    uint32_t count = (uint32_t)(seen->tiles.starts[tile + 1] - seen->tiles.starts[tile]);
    memset(work->samples.nearness, 0, sizeof work->samples.nearness);
    memset(work->samples.owner, 0xFF, sizeof work->samples.owner);
    memset(work->top_layer, 0xFF, sizeof work->top_layer);
    work->layers.size = 0;
    uint32_t solids = count;
    while (solids > 0 && seen->purposes[pieces[solids - 1]->draw].alpha_mode != TB_OPAQUE) {
        solids--;
    }
    tb_raster_solids(&seen->tiles, tile, solids, &work->samples);
    for (uint32_t i = solids; i < count; i++) {
        const draw_purpose *purpose = &seen->purposes[pieces[i]->draw];
        cover *covers = tb_buffer_extend(&work->covers, room);
        if (!covers) {
            return false;
        }
        bool through = purpose->role == THROUGH_HAIR_DRAW;
        float reach = through ? purpose->part->style.eye.through_depth : 0;
        int added =
            tb_raster_layer(&seen->tiles, pieces[i], tile, i, &work->samples, reach, covers);
        work->covers.size -= room - (size_t)added * sizeof(cover);
        bool last_of_draw = i + 1 == count || pieces[i + 1]->draw != pieces[i]->draw;
        if (last_of_draw || work->covers.size > room) {
            settle_covers(work, seen, tile);
        }
    }
    return !work->layers.failed;
}

/* Lists a pixel's layers from the front. `left` is each sample's share of the pixel that no layer
 * has covered yet, and each layer takes its alpha of that. */
static fragment *collect_layers(const tile_work *work, int pixel, float *left, fragment *out) {
    const layer *layers = (const layer *)work->layers.data;
    for (uint32_t at = work->top_layer[pixel]; at != NO_INDEX; at = layers[at].next) {
        *out = layers[at].blended;
        float alpha = out->weight;
        out->weight = 0;
        for (int k = 0; k < SAMPLES; k++) {
            float taken = out->mask >> k & 1 ? left[k] * alpha : 0;
            out->weight += taken;
            left[k] -= taken;
        }
        out += out->weight > 0;
    }
    return out;
}

/* For a pixel with layers or several owners: a fragment for each. */
static fragment *collect_mixed(tile_work *work, const piece **pieces, int pixel, fragment *out) {
    const uint32_t *owners = &work->samples.owner[(size_t)pixel * SAMPLES];
    float left[SAMPLES] = {1.0F / SAMPLES, 1.0F / SAMPLES, 1.0F / SAMPLES, 1.0F / SAMPLES};
    out = collect_layers(work, pixel, left, out);
    float clear = 0;
    for (int waiting = ALL_SAMPLES; waiting != 0;) {
        uint32_t owner = owners[__builtin_ctz((unsigned)waiting)];
        int mask = 0;
        float weight = 0;
        for (int k = 0; k < SAMPLES; k++) {
            int same = owners[k] == owner;
            mask |= same << k;
            weight += left[k] * (float)same;
        }
        waiting &= ~mask;
        if (owner == NO_INDEX) {
            clear = weight;
        } else {
            *out = (fragment){pieces[owner], (uint16_t)pixel, (uint16_t)mask, weight};
            out += weight > 0;
        }
    }
    work->alpha[pixel] = 1 - clear;
    return out;
}

/* A counting sort, over the draws between the tile's first and last. */
static bool group_by_draw(tile_work *work, const fragment *found, size_t count, uint32_t first_draw,
                          uint32_t last_draw) {
    size_t size = ((size_t)last_draw - first_draw + 2) * sizeof(uint32_t);
    work->cursors.size = 0;
    work->fragments.size = 0;
    uint32_t *cursors = tb_buffer_extend(&work->cursors, size);
    fragment *sorted = tb_buffer_extend(&work->fragments, count * sizeof *sorted);
    if (!cursors || !sorted) {
        return false;
    }
    memset(cursors, 0, size);
    for (size_t i = 0; i < count; i++) {
        cursors[found[i].shape->draw - first_draw + 1]++;
    }
    for (uint32_t i = 1; i <= last_draw - first_draw; i++) {
        cursors[i] += cursors[i - 1];
    }
    for (size_t i = 0; i < count; i++) {
        sorted[cursors[found[i].shape->draw - first_draw]++] = found[i];
    }
    return true;
}

bool tb_tile_collect(tile_work *work, const view *seen, int tile) {
    const piece **pieces = seen->tiles.pieces + seen->tiles.starts[tile];
    size_t piece_count = seen->tiles.starts[tile + 1] - seen->tiles.starts[tile];
    size_t most = (size_t)TILE_PIXELS * SAMPLES + work->layers.size / sizeof(layer);
    if (!tb_buffer_reserve(&work->unsorted, most * sizeof(fragment))) {
        return false;
    }
    fragment *found = (fragment *)work->unsorted.data;
    fragment *out = found;
    for (int pixel = 0; pixel < TILE_PIXELS; pixel++) {
        const uint32_t *owners = &work->samples.owner[(size_t)pixel * SAMPLES];
        uint32_t differs = (owners[0] ^ owners[1]) | (owners[0] ^ owners[2]) |
                           (owners[0] ^ owners[3]) | (work->top_layer[pixel] ^ NO_INDEX);
        if (differs) {
            out = collect_mixed(work, pieces, pixel, out);
        } else if (owners[0] == NO_INDEX) {
            work->alpha[pixel] = 0;
        } else {
            work->alpha[pixel] = 1;
            *out++ = (fragment){pieces[owners[0]], (uint16_t)pixel, ALL_SAMPLES, 1};
        }
    }
    return group_by_draw(work, found, (size_t)(out - found), pieces[0]->draw,
                         pieces[piece_count - 1]->draw);
}
