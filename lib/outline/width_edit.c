/* The line's width, in vertex alpha or as a PMX's edge scale. */
#include "base/parallel.h"
#include "conventions/curvature_store.h"
#include "mesh/weld.h"
#include "outline/mesh_bake.h"

#include <string.h>

#define ALPHA 3

float tb_outline_width_at(const tb_scene *scene, const tb_outline_options *options, uint32_t mesh,
                          uint32_t corner) {
    const tb_mesh *source = &scene->meshes[mesh];
    float width = options->width >= 0 ? options->width : 1;
    if (options->measured) {
        width *= options->measured->meshes[mesh][source->corner_vertices[corner]];
    }
    if (options->width_map) {
        tb_vec2 uv = tb_corner_uv(scene, source, 0, corner);
        tb_vec4 tap = tb_image_sample(options->width_map, tb_repeat(uv.x), tb_repeat(uv.y));
        width *= (float[]){tap.x, tap.y, tap.z, tap.w}[options->width_channel];
    }
    return width;
}

typedef struct width_list {
    const tb_mesh_bake *bake;
    const tb_attribute *paint; /* colours whose alpha is a factor, or NULL */
    float scale;               /* what the stored width is divided by */
    tb_sharing sharing;
    float *values;
} width_list;

static float stored_width(const width_list *self, uint32_t corner) {
    const tb_mesh_bake *bake = self->bake;
    float width = self->paint ? tb_attribute_at(self->paint, corner)[ALPHA] : 1;
    if (!bake->vertices || bake->vertices[bake->mesh.corner_vertices[corner]]) {
        width *= tb_outline_width_at(bake->scene, bake->options, bake->number, corner);
        width *= bake->options->miter ? tb_attribute_at(&bake->directions, corner)[3] : 1;
    }
    return bake->scene->edge_scales ? width : tb_color_channel(width / self->scale);
}

static void list_widths(const void *context, uint32_t first, uint32_t end) {
    const width_list *self = context;
    for (uint32_t i = first; i < end; i++) {
        if (self->sharing.corners[i] != TB_NO_CORNER) {
            self->values[i] = stored_width(self, self->sharing.corners[i]);
        }
    }
}

/* Corners share a width if they share a vertex and each of its factors. */
static tb_status share_widths(width_list *self, tb_arena *arena, tb_log *log) {
    const tb_mesh_bake *bake = self->bake;
    const tb_mesh *mesh = &bake->mesh;
    const tb_attribute shared = {.count = mesh->vertex_count, .indices = mesh->corner_vertices};
    TB_TRY(
        tb_share_corners(mesh->corner_count, &shared, shared.indices, arena, &self->sharing, log));
    const tb_attribute *factors[] = {self->paint, bake->options->miter ? &bake->directions : NULL,
                                     bake->options->width_map ? &mesh->attributes[TB_UV0] : NULL};
    for (size_t i = 0; i < TB_COUNT(factors); i++) {
        const tb_attribute so_far = {.count = self->sharing.count,
                                     .indices = self->sharing.indices};
        if (factors[i]) {
            TB_TRY(tb_share_corners(mesh->corner_count, &so_far, factors[i]->indices, arena,
                                    &self->sharing, log));
        }
    }
    return TB_OK;
}

static tb_status compute_widths(const tb_mesh_bake *bake, bool painted, tb_arena *arena,
                                tb_attribute *widths, tb_log *log) {
    bool halved = bake->options->miter && !bake->scene->edge_scales;
    width_list self = {bake, painted ? &bake->mesh.attributes[TB_COLOR] : NULL,
                       halved ? TB_LONGEST_MITER : 1};
    TB_TRY(share_widths(&self, arena, log));
    self.values = TB_NEW(arena, float, self.sharing.count);
    if (!self.values) {
        return tb_out_of_memory(log);
    }
    tb_parallel_ranges(self.sharing.count, TB_ITEMS_PER_RANGE, list_widths, &self);
    *widths = (tb_attribute){self.values, self.sharing.count, 1, self.sharing.indices};
    if (halved) {
        tb_tag_set(&widths->tag, TB_WIDTH_SCALE_KEY, "%d", TB_LONGEST_MITER);
    }
    if (bake->options->measured) {
        tb_tag_set(&widths->tag, TB_WIDTH_MEASURED_KEY, "1");
    }
    if (painted) {
        tb_tag_set(&widths->tag, TB_WIDTH_PAINTED_KEY, "1");
    }
    return TB_OK;
}

static bool has_painted_alpha(const tb_mesh_bake *bake) {
    const tb_mesh *mesh = &bake->mesh;
    tb_channels curvature = tb_channels_of(&mesh->attributes[TB_COLOR], TB_CURVATURE_BAKE);
    if (curvature.count > 0 && curvature.places[0] == ALPHA) {
        return false;
    }
    for (uint32_t i = 0; i < mesh->run_count; i++) {
        if (bake->width_runs[i] && !tb_channel_is_blank(mesh, TB_COLOR, &mesh->runs[i], ALPHA)) {
            return true;
        }
    }
    return false;
}

static tb_status erase_own_width(tb_mesh_bake *bake, tb_arena *arena, tb_log *log) {
    tb_edit edit = {0};
    TB_TRY(tb_channels_erase(&bake->mesh, TB_COLOR, TB_WIDTH_BAKE, bake->width_runs, arena, &edit,
                             log));
    return edit.attribute.values ? tb_add_edit(bake, edit, arena, log) : TB_OK;
}

static tb_status write_width(tb_mesh_bake *bake, bool painted, tb_arena *arena, tb_log *log) {
    tb_channel_bake channels = {
        .name = TB_WIDTH_BAKE,
        .slot = TB_COLOR,
        .slot_width = 4,
        .channels = "a",
        .runs = bake->width_runs,
        .vertices = bake->vertices,
        .replace = bake->options->replace || painted,
        .advice =
            "leave out the width to keep it, multiply it with `width` auto, or overwrite it with "
            "`replace`"};
    TB_TRY(compute_widths(bake, painted, arena, &channels.values, log));
    tb_edit edit = {0};
    TB_TRY(tb_channels_edit(&bake->mesh, &channels, arena, &edit, log));
    return tb_add_edit(bake, edit, arena, log);
}

/* The paint cannot be had back out of such a width, so the runs that have one are left alone. */
static tb_status add_to_painted_width(tb_mesh_bake *bake, tb_arena *arena, tb_log *log) {
    const tb_mesh *mesh = &bake->mesh;
    bool *runs = TB_NEW(arena, bool, mesh->run_count);
    if (!runs) {
        return tb_out_of_memory(log);
    }
    for (uint32_t i = 0; i < mesh->run_count; i++) {
        runs[i] = bake->width_runs[i] &&
                  !tb_channels_cover(mesh, TB_COLOR, TB_WIDTH_BAKE, &mesh->runs[i]);
    }
    bake->width_runs = runs;
    return memchr(runs, true, mesh->run_count) ? write_width(bake, true, arena, log) : TB_OK;
}

tb_status tb_edit_width(tb_mesh_bake *bake, tb_arena *arena, tb_log *log) {
    const tb_outline_options *options = bake->options;
    const tb_mesh *mesh = &bake->mesh;
    bool holds_paint = tb_tag_is(&mesh->attributes[TB_COLOR].tag, TB_WIDTH_PAINTED_KEY, "1") &&
                       tb_channels_intact(mesh, TB_COLOR, TB_WIDTH_BAKE);
    if (!tb_outline_writes_width(options)) {
        bool keeps = options->keep_width || holds_paint || bake->vertices;
        return keeps ? TB_OK : erase_own_width(bake, arena, log);
    }
    if (!options->measured) {
        return holds_paint && !options->replace
                   ? tb_fail(
                         log, TB_BAD_INPUT,
                         "the width of mesh '%s' has an artist's multiplied into it; leave out the "
                         "width to keep it, or overwrite it with `replace`",
                         mesh->name)
                   : write_width(bake, false, arena, log);
    }
    if (holds_paint) {
        return add_to_painted_width(bake, arena, log);
    }
    /* Once our own width is gone, what is left in alpha is paint. */
    tb_mesh_bake *cleared = TB_NEW(arena, tb_mesh_bake, 1);
    if (!cleared) {
        return tb_out_of_memory(log);
    }
    *cleared = *bake;
    TB_TRY(erase_own_width(cleared, arena, log));
    bool painted = has_painted_alpha(cleared);
    if (painted) {
        *bake = *cleared;
    }
    return write_width(bake, painted, arena, log);
}
