/* What hangs together in a figure. Triangles join where they have a corner at the same place. */
#include "base/sets.h"
#include "recognise/figure.h"

/* Hidden and shown runs of one material stay apart. */
static bool are_alike(const figure *self, uint32_t part, uint32_t other) {
    return part == other || (self->parts[part].look == self->parts[other].look &&
                             self->anatomy->parts[part].node == self->anatomy->parts[other].node &&
                             is_hidden(self, part) == is_hidden(self, other));
}

/* The two corners are of one mesh, and are numbered three to each of the figure's triangles. */
static bool share_uv(const figure *self, uint32_t corner, uint32_t other) {
    const float same_within = 1e-4F;
    const tb_attribute *uvs = &part_of(self, corner / 3)->mesh->attributes[TB_UV0];
    if (!uvs->values) {
        return true;
    }
    const float *a = tb_attribute_at(uvs, self->triangles[corner / 3].corners[corner % 3]);
    const float *b = tb_attribute_at(uvs, self->triangles[other / 3].corners[other % 3]);
    return a == b || fabsf(a[0] - b[0]) + fabsf(a[1] - b[1]) < same_within;
}

/* Each place keeps a chain of corners, one for each patch that meets there, in which a new corner
 * seeks its own. The search is cut short where very many meet. */
static tb_status merge_triangles(figure *self, uint32_t *pieces, uint32_t *patches) {
    const int longest_search = 12;
    uint32_t *latest = TB_NEW(&self->scratch, uint32_t, self->point_count); /* a corner + 1 */
    uint32_t *earlier = TB_NEW_UNSET(&self->scratch, uint32_t, 3 * (size_t)self->triangle_count);
    if (!latest || !earlier) {
        return tb_out_of_memory(self->log);
    }
    for (uint32_t corner = 0; corner < 3 * self->triangle_count; corner++) {
        TB_TRY(carry_on_at(self, corner));
        const figure_triangle *own = &self->triangles[corner / 3];
        uint32_t place = self->welded[own->points[corner % 3]];
        bool found = false;
        uint32_t link = latest[place];
        for (int tried = 0; link && !found && tried < longest_search; tried++) {
            uint32_t other = link - 1;
            link = earlier[other];
            if (are_alike(self, own->part, self->triangles[other / 3].part)) {
                tb_sets_merge(pieces, corner / 3, other / 3);
                found = share_uv(self, corner, other);
                tb_sets_merge(patches, corner / 3, (found ? other : corner) / 3);
            }
        }
        if (!found) {
            earlier[corner] = latest[place];
            latest[place] = corner + 1;
        }
    }
    return TB_OK;
}

/* Turns sets of triangles into lists, and `leaders` into each triangle's list's number. */
static figure_piece *list_sets(figure *self, uint32_t *leaders, uint32_t *count) {
    for (uint32_t i = 0; i < self->triangle_count; i++) {
        leaders[i] = leaders[i] == i ? (*count)++ : leaders[leaders[i]];
    }
    figure_piece *sets = TB_NEW(&self->scratch, figure_piece, *count);
    uint32_t *room = TB_NEW_UNSET(&self->scratch, uint32_t, self->triangle_count);
    if (!sets || !room) {
        return NULL;
    }
    for (uint32_t i = 0; i < self->triangle_count; i++) {
        sets[leaders[i]].triangles.count++;
    }
    for (uint32_t i = 0; i < *count; i++) {
        sets[i].triangles.items = room;
        room += sets[i].triangles.count;
        sets[i].triangles.count = 0;
        sets[i].bounds = tb_box_empty();
    }
    for (uint32_t i = 0; i < self->triangle_count; i++) {
        figure_piece *set = &sets[leaders[i]];
        set->part = set->triangles.count == 0 ? self->triangles[i].part : set->part;
        set->triangles.items[set->triangles.count++] = i;
        set->area += self->triangles[i].area;
        for (int k = 0; k < 3; k++) {
            tb_box_grow(&set->bounds, triangle_point(self, i, k));
        }
    }
    return sets;
}

static tb_status find_surfaces(figure *self) {
    uint32_t *surfaces = tb_sets_create(&self->scratch, self->piece_count);
    uint32_t *first = TB_NEW(&self->scratch, uint32_t, self->point_count); /* a piece + 1 */
    if (!surfaces || !first) {
        return tb_out_of_memory(self->log);
    }
    for (uint32_t i = 0; i < self->triangle_count; i++) {
        TB_TRY(carry_on_at(self, i));
        const figure_triangle *triangle = &self->triangles[i];
        for (int k = 0; k < 3 && !is_hidden(self, triangle->part); k++) {
            uint32_t *met = &first[self->welded[triangle->points[k]]];
            *met = *met ? *met : triangle->piece + 1;
            if (*met - 1 != triangle->piece) {
                tb_sets_merge(surfaces, *met - 1, triangle->piece);
            }
        }
    }
    for (uint32_t i = 0; i < self->piece_count; i++) {
        self->pieces[i].surface = tb_set_leader(surfaces, i);
    }
    return TB_OK;
}

tb_status tb_figure_join(figure *self) {
    uint32_t *pieces = tb_sets_create(&self->scratch, self->triangle_count);
    uint32_t *patches = tb_sets_create(&self->scratch, self->triangle_count);
    if (!pieces || !patches) {
        return tb_out_of_memory(self->log);
    }
    TB_TRY(merge_triangles(self, pieces, patches));
    self->pieces = list_sets(self, pieces, &self->piece_count);
    self->patches = list_sets(self, patches, &self->patch_count);
    if (!self->pieces || !self->patches) {
        return tb_out_of_memory(self->log);
    }
    for (uint32_t i = 0; i < self->triangle_count; i++) {
        self->triangles[i].piece = pieces[i];
        self->triangles[i].patch = patches[i];
    }
    return find_surfaces(self);
}

static void add_unit(const figure *whole, const figure_piece *source, uint32_t **room,
                     unit_list *units) {
    figure_piece unit = {{*room, 0}, source->part, .bounds = source->bounds};
    for (uint32_t i = 0; i < source->triangles.count; i++) {
        uint32_t triangle = source->triangles.items[i];
        if (whole->features[triangle] == UNDECIDED) {
            unit.triangles.items[unit.triangles.count++] = triangle;
            unit.area += whole->triangles[triangle].area;
        }
    }
    *room += unit.triangles.count;
    if (unit.triangles.count > 0 && !is_hidden(whole, unit.part)) {
        units->items[units->count++] = unit;
    }
}

tb_status tb_list_units(figure *whole, unit_list *units) {
    bool *has_face = TB_NEW(&whole->scratch, bool, whole->piece_count);
    uint32_t *room = TB_NEW_UNSET(&whole->scratch, uint32_t, whole->triangle_count);
    *units = (unit_list){TB_NEW_UNSET(&whole->scratch, figure_piece,
                                      (size_t)whole->piece_count + whole->patch_count)};
    if (!has_face || !room || !units->items) {
        return tb_out_of_memory(whole->log);
    }
    for (uint32_t i = 0; i < whole->triangle_count; i++) {
        has_face[whole->triangles[i].piece] |= whole->features[i] == TB_FEATURE_FACE;
    }
    for (uint32_t i = 0; i < whole->piece_count; i++) {
        if (!has_face[i]) {
            add_unit(whole, &whole->pieces[i], &room, units);
        }
    }
    for (uint32_t i = 0; i < whole->patch_count; i++) {
        if (has_face[whole->triangles[whole->patches[i].triangles.items[0]].piece]) {
            add_unit(whole, &whole->patches[i], &room, units);
        }
    }
    return tb_carry_on(whole->log);
}
