/* Composites layers a row at a time, so that memory does not grow with their number. */
#include "base/kernel.h"
#include "base/session.h"
#include "formats/psd/document.h"

#define MOST_WORK 8e9 /* texels drawn, over all layers */
#define LEAST_ALPHA 1e-20F

/* A row of the canvas: the colours, not premultiplied, with alpha at PSD_ALPHA. */
typedef struct strip {
    float *planes[PSD_ALPHA + 1];
} strip;

typedef struct painter {
    const tb_psd *psd;
    tb_arena arena;
    tb_log *log;
    psd_cursor (*cursors)[PSD_PLANE_COUNT]; /* by layer */
    strip strips[2 * TB_MAX_NESTING + 4];   /* a group and its clipping each take one */
    float *scratch;
    float *shares;
    int y;
    double work;
} painter;

/* The columns of the current row that a layer can draw on. */
typedef struct stretch {
    int from;
    int count;
} stretch;

static stretch stretch_of(psd_box box, int y) {
    bool crossed = !psd_box_is_empty(box) && y >= box.top && y < box.bottom;
    return crossed ? (stretch){box.left, box.right - box.left} : (stretch){0, 0};
}

static stretch layer_stretch(const painter *self, int layer) {
    return stretch_of(psd_record_of(self->psd, layer)->box, self->y);
}

static void fill(float *values, stretch part, float value) {
    for (int x = part.from; x < part.from + part.count; x++) {
        values[x] = value;
    }
}

TB_KERNEL static void scale(float *values, const float *factors, stretch part, float density,
                            float opacity) {
    for (int x = part.from; x < part.from + part.count; x++) {
        values[x] *= tb_mix(1, factors ? factors[x] : 1, density) * opacity;
    }
}

/* Fills `part` of `values` from a plane, with `outside` beyond its box. */
static tb_status load(painter *self, int layer, int place, stretch part, float outside,
                      float *values) {
    const psd_plane *plane = &self->psd->records[layer].planes[place];
    psd_box wanted = {part.from, self->y, part.from + part.count, self->y + 1};
    stretch held = stretch_of(psd_box_cut(plane->box, wanted), self->y);
    if (held.count < part.count) {
        fill(values, part, outside);
    }
    if (held.count > 0) {
        const uint8_t *samples = NULL;
        tb_status status = tb_psd_plane_row(plane, &self->cursors[layer][place], self->y,
                                            &self->arena, &samples, self->log);
        TB_TRY(tb_blame(self->log, status, self->psd->layers[layer].name));
        tb_samples_load(samples + (held.from - plane->box.left) * plane->sample_size,
                        self->psd->depth, values + held.from, (size_t)held.count);
    }
    return TB_OK;
}

static tb_status apply_mask(painter *self, int layer, stretch part, float *alpha) {
    const psd_mask *mask = &psd_record_of(self->psd, layer)->mask;
    if (mask->enabled) {
        TB_TRY(load(self, layer, mask->place, part, mask->outside, self->scratch));
        scale(alpha, self->scratch, part, mask->density, 1);
    }
    return TB_OK;
}

/* Strips are made when first needed, since few documents nest deeply. */
static tb_status prepare(painter *self, strip *row) {
    for (int c = 0; c <= PSD_ALPHA; c++) {
        if (!row->planes[c]) {
            row->planes[c] = TB_NEW(&self->arena, float, (size_t)self->psd->width);
        }
        if (!row->planes[c]) {
            return tb_out_of_memory(self->log);
        }
    }
    return TB_OK;
}

TB_KERNEL static void mix(float *values, const float *others, const float *shares, stretch part) {
    for (int x = part.from; x < part.from + part.count; x++) {
        values[x] = tb_mix(values[x], others[x], shares[x]);
    }
}

/* Puts the alpha `upper`, times `amounts` if any, in place of that much of `lower`, or else over
 * it. `shares` becomes the upper colour's part in the result. */
TB_KERNEL static void cover(float *lower, const float *upper, const float *amounts, float *shares,
                            stretch part) {
    for (int x = part.from; x < part.from + part.count; x++) {
        float added = amounts ? upper[x] * amounts[x] : upper[x];
        lower[x] = added + lower[x] * (1 - (amounts ? amounts[x] : added));
        shares[x] = added / tb_max(lower[x], LEAST_ALPHA);
    }
}

/* Draws `upper`, which is spoilt, on `lower`. When `clipped`, the lower alpha stays. */
static void composite(painter *self, int layer, strip *lower, strip *upper, stretch part,
                      bool clipped) {
    const psd_record *record = &self->psd->records[layer];
    for (int c = 0; record->blend && c < self->psd->colors; c++) {
        float *blended = clipped ? upper->planes[c] : self->scratch;
        memmove(blended + part.from, upper->planes[c] + part.from, part.count * sizeof(float));
        record->blend(lower->planes[c] + part.from, blended + part.from, part.count);
        mix(upper->planes[c], blended, lower->planes[PSD_ALPHA], part);
    }
    if (!clipped) {
        cover(lower->planes[PSD_ALPHA], upper->planes[PSD_ALPHA], NULL, self->shares, part);
    }
    for (int c = 0; c < self->psd->colors; c++) {
        mix(lower->planes[c], upper->planes[c], clipped ? upper->planes[PSD_ALPHA] : self->shares,
            part);
    }
}

static tb_status draw_children(painter *self, int group, strip *row);

/* A layer's own picture through its mask, within its stretch. Strips after `row` are spoilt. */
static tb_status draw_content(painter *self, int layer, strip *row) {
    const psd_record *record = psd_record_of(self->psd, layer);
    stretch part = layer_stretch(self, layer);
    TB_TRY(prepare(self, row));
    self->work += part.count + 1;
    if (self->work > MOST_WORK) {
        return tb_fail(self->log, TB_UNSUPPORTED, "too many layers at this size; merge some");
    }
    if (layer == TB_PSD_ROOT || self->psd->layers[layer].group) {
        for (int c = 0; c <= PSD_ALPHA; c++) {
            fill(row->planes[c], part, 0);
        }
        TB_TRY(draw_children(self, layer, row));
    } else {
        for (int c = 0; c < self->psd->colors; c++) {
            TB_TRY(load(self, layer, c, part, record->color[c], row->planes[c]));
        }
        TB_TRY(load(self, layer, PSD_ALPHA, part, 1, row->planes[PSD_ALPHA]));
    }
    return apply_mask(self, layer, part, row->planes[PSD_ALPHA]);
}

static void apply_opacity(const painter *self, int layer, float *alpha) {
    const psd_record *record = psd_record_of(self->psd, layer);
    scale(alpha, NULL, layer_stretch(self, layer), 0, record->opacity * record->fill);
}

/* The next visible layer above `layer` that is clipped to the same base, or PSD_NONE. */
static int next_clipped(const tb_psd *psd, int layer) {
    do {
        layer = psd_record_of(psd, layer)->above;
    } while (layer != PSD_NONE && psd->layers[layer].clipped && psd->layers[layer].hidden);
    return layer != PSD_NONE && psd->layers[layer].clipped ? layer : PSD_NONE;
}

static int first_clipped(const tb_psd *psd, int layer) {
    return layer == TB_PSD_ROOT || psd->layers[layer].clipped ? PSD_NONE : next_clipped(psd, layer);
}

/* A layer with those that are clipped to it, at its opacity. */
static tb_status draw_layer(painter *self, int layer, strip *row) {
    TB_TRY(draw_content(self, layer, row));
    for (int i = first_clipped(self->psd, layer); i != PSD_NONE; i = next_clipped(self->psd, i)) {
        TB_TRY(draw_content(self, i, row + 1));
        apply_opacity(self, i, row[1].planes[PSD_ALPHA]);
        composite(self, i, row, row + 1, layer_stretch(self, i), true);
    }
    apply_opacity(self, layer, row->planes[PSD_ALPHA]);
    return TB_OK;
}

/* A pass-through group draws on a copy of what is below, which then fades in by its mask. */
static tb_status draw_through(painter *self, int group, strip *row) {
    stretch part = layer_stretch(self, group);
    TB_TRY(prepare(self, row + 1));
    for (int c = 0; c <= PSD_ALPHA; c++) {
        memcpy(row[1].planes[c] + part.from, row->planes[c] + part.from,
               part.count * sizeof(float));
    }
    TB_TRY(draw_children(self, group, row + 1));
    fill(self->shares, part, 1);
    TB_TRY(apply_mask(self, group, part, self->shares));
    apply_opacity(self, group, self->shares);
    cover(row->planes[PSD_ALPHA], row[1].planes[PSD_ALPHA], self->shares, self->scratch, part);
    for (int c = 0; c < self->psd->colors; c++) {
        mix(row->planes[c], row[1].planes[c], self->scratch, part);
    }
    return TB_OK;
}

static tb_status draw_children(painter *self, int group, strip *row) {
    const tb_psd *psd = self->psd;
    for (int i = psd_record_of(psd, group)->first_child; i != PSD_NONE; i = psd->records[i].above) {
        stretch part = layer_stretch(self, i);
        if (psd->layers[i].hidden || psd->layers[i].clipped || part.count == 0) {
            continue;
        }
        if (psd->records[i].passes_through && first_clipped(psd, i) == PSD_NONE) {
            TB_TRY(draw_through(self, i, row));
        } else {
            TB_TRY(draw_layer(self, i, row + 1));
            composite(self, i, row, row + 1, part, false);
        }
    }
    return TB_OK;
}

/* The layer that a clipped one is clipped to, and otherwise PSD_NONE. */
static int base_of(const tb_psd *psd, int layer) {
    if (layer == TB_PSD_ROOT || !psd->layers[layer].clipped) {
        return PSD_NONE;
    }
    int base = layer;
    while (psd->layers[base].clipped || psd->layers[base].parent != psd->layers[layer].parent) {
        base--;
    }
    return base;
}

static int parent_of(const tb_psd *psd, int layer) {
    return layer == TB_PSD_ROOT ? TB_PSD_ROOT : psd->layers[layer].parent;
}

static tb_status draw_alone(painter *self, int layer, int base, strip *row) {
    stretch part = layer_stretch(self, layer);
    TB_TRY(draw_layer(self, layer, row));
    if (base != PSD_NONE) {
        TB_TRY(prepare(self, row + 1));
        fill(row[1].planes[PSD_ALPHA], part, 0);
        TB_TRY(draw_content(self, base, row + 1));
        scale(row->planes[PSD_ALPHA], row[1].planes[PSD_ALPHA], part, 1, 1);
    }
    for (int i = parent_of(self->psd, layer); i != TB_PSD_ROOT; i = parent_of(self->psd, i)) {
        TB_TRY(apply_mask(self, i, part, row->planes[PSD_ALPHA]));
    }
    return TB_OK;
}

static tb_status paint(painter *self, int layer, tb_image *image) {
    const tb_psd *psd = self->psd;
    size_t size = tb_sample_size(psd->depth);
    self->cursors = tb_arena_alloc(&self->arena, (size_t)psd->layer_count, sizeof *self->cursors);
    self->scratch = TB_NEW(&self->arena, float, (size_t)psd->width);
    self->shares = TB_NEW(&self->arena, float, (size_t)psd->width);
    uint8_t *codes = tb_arena_alloc(&self->arena, 4 * (size_t)psd->width, size);
    if (!self->cursors || !self->scratch || !self->shares || !codes) {
        return tb_out_of_memory(self->log);
    }
    int base = base_of(psd, layer);
    for (self->y = 0; self->y < psd->height; self->y++) {
        stretch part = layer_stretch(self, layer);
        if (part.count == 0) {
            continue;
        }
        TB_TRY(tb_carry_on(self->log));
        TB_TRY(draw_alone(self, layer, base, self->strips));
        const uint8_t *rows[4] = {0};
        for (int c = 0; c <= psd->colors; c++) {
            uint8_t *row = codes + c * size * psd->width;
            const float *values = self->strips->planes[c < psd->colors ? c : PSD_ALPHA];
            tb_samples_store(row, psd->depth, values + part.from, (size_t)part.count);
            rows[c] = row;
        }
        tb_psd_interleave(rows, image, part.from, self->y, part.count);
    }
    return TB_OK;
}

static tb_status refuse(const tb_psd *psd, int layer, const char *what, tb_log *log) {
    return tb_fail(log, TB_UNSUPPORTED,
                   "layer '%s' has %s, which cannot be applied; rasterize the layer, merge it down "
                   "or hide it",
                   psd->layers[layer].name, what);
}

/* Looks at all that drawing `layer` would use. Its own mode counts only if it is `blended`. */
static tb_status check(const tb_psd *psd, int layer, bool blended, tb_log *log) {
    const psd_record *record = psd_record_of(psd, layer);
    if (record->obstacle) {
        return refuse(psd, layer, record->obstacle, log);
    }
    if (blended && record->blend_obstacle) {
        return refuse(psd, layer, record->blend_obstacle, log);
    }
    bool isolated = blended && record->passes_through && first_clipped(psd, layer) != PSD_NONE;
    for (int i = record->first_child; i != PSD_NONE; i = psd->records[i].above) {
        if (!psd->layers[i].hidden && !psd->layers[i].clipped) {
            TB_TRY(check(psd, i, true, log));
            if (isolated && psd->records[i].blend) {
                return refuse(psd, layer, "both Pass Through and clipped layers", log);
            }
        }
    }
    for (int i = first_clipped(psd, layer); i != PSD_NONE; i = next_clipped(psd, i)) {
        TB_TRY(check(psd, i, true, log));
    }
    return TB_OK;
}

/* Whether the stored pixels are the result, as they are for most painted masks. */
static bool is_plain(const tb_psd *psd, int layer) {
    const psd_record *record = psd_record_of(psd, layer);
    bool plain = layer != TB_PSD_ROOT && !psd->layers[layer].group && !psd->layers[layer].clipped &&
                 !record->solid && record->opacity * record->fill == 1 &&
                 first_clipped(psd, layer) == PSD_NONE;
    for (int i = layer; i != TB_PSD_ROOT; i = parent_of(psd, i)) {
        plain &= !psd->records[i].mask.enabled;
    }
    return plain;
}

tb_status tb_psd_render(const tb_psd *psd, int layer, tb_image *image, tb_log *log) {
    *image = (tb_image){0};
    TB_TRY(check(psd, layer, false, log));
    for (int i = parent_of(psd, layer); i != TB_PSD_ROOT; i = parent_of(psd, i)) {
        if (psd->records[i].obstacle) {
            return refuse(psd, i, psd->records[i].obstacle, log);
        }
    }
    const psd_record *record = psd_record_of(psd, layer);
    bool plain = is_plain(psd, layer);
    bool opaque =
        plain && psd_box_is_empty(record->planes[PSD_ALPHA].box) &&
        memcmp(&record->box, &(psd_box){0, 0, psd->width, psd->height}, sizeof(psd_box)) == 0;
    TB_TRY(tb_image_create(image, psd->width, psd->height, psd->colors + !opaque, psd->depth, log));
    image->transfer = psd->depth == TB_FLOAT ? TB_LINEAR : TB_UNTAGGED;
    painter self = {.psd = psd, .log = log};
    tb_status status =
        plain ? tb_blame(log, tb_psd_copy_planes(record->planes, record->box, image, log),
                         psd->layers[layer].name)
              : paint(&self, layer, image);
    tb_arena_free(&self.arena);
    if (status != TB_OK) {
        tb_image_free(image);
    }
    return status;
}
