/* The line's width, in vertex alpha. */
#include "base/parallel.h"
#include "mesh/weld.h"
#include "outline/mesh_bake.h"

typedef struct width_list {
    const tb_mesh_bake *bake;
    const uint32_t *corners; /* by value */
    bool mapped;
    float *values;
} width_list;

static float width_at(const width_list *self, uint32_t corner) {
    const tb_mesh_bake *bake = self->bake;
    const tb_outline_options *options = bake->options;
    float full = options->miter ? 1.0F / TB_LONGEST_MITER : 1;
    if (bake->vertices && !bake->vertices[bake->mesh.corner_vertices[corner]]) {
        return full;
    }
    float width = full * (options->width >= 0 ? options->width : 1);
    if (options->miter) {
        width *= tb_attribute_at(&bake->directions, corner)[3];
    }
    if (self->mapped) {
        tb_vec2 uv = tb_corner_uv(bake->scene, &bake->mesh, 0, corner);
        tb_vec4 tap = tb_image_sample(options->width_map, tb_repeat(uv.x), tb_repeat(uv.y));
        width *= (float[]){tap.x, tap.y, tap.z, tap.w}[options->width_channel];
    }
    return width;
}

static void list_widths(const void *context, uint32_t first, uint32_t end) {
    const width_list *self = context;
    for (uint32_t i = first; i < end; i++) {
        if (self->corners[i] != TB_NO_CORNER) {
            self->values[i] = tb_color_channel(width_at(self, self->corners[i]));
        }
    }
}

static tb_status compute_widths(const tb_mesh_bake *bake, tb_arena *arena, tb_attribute *widths,
                                tb_log *log) {
    const tb_mesh *mesh = &bake->mesh;
    const tb_attribute *uvs = &mesh->attributes[TB_UV0];
    bool mapped = bake->options->width_map != NULL;
    if (mapped && !uvs->values) {
        return tb_fail(log, TB_BAD_INPUT,
                       "mesh '%s' has no UVs for the width map to lie on; unwrap it, or leave it "
                       "out with `part`",
                       mesh->name);
    }
    const uint32_t *other = mapped ? uvs->indices : bake->directions.indices;
    tb_sharing sharing = {0};
    TB_TRY(tb_share_corners(mesh->corner_count, &bake->directions, other, arena, &sharing, log));
    float *values = TB_NEW(arena, float, sharing.count);
    if (!values) {
        return tb_out_of_memory(log);
    }
    tb_parallel_ranges(sharing.count, TB_ITEMS_PER_RANGE, list_widths,
                       &(width_list){bake, sharing.corners, mapped, values});
    *widths = (tb_attribute){values, sharing.count, 1, sharing.indices};
    if (bake->options->miter) {
        tb_tag_set(&widths->tag, TB_WIDTH_SCALE_KEY, "%d", TB_LONGEST_MITER);
    }
    return TB_OK;
}

static tb_status write_width(const tb_mesh_bake *bake, tb_arena *arena, tb_edit *edit,
                             tb_log *log) {
    tb_channel_bake channels = {.name = TB_WIDTH_BAKE,
                                .slot = TB_COLOR,
                                .slot_width = 4,
                                .channels = "a",
                                .runs = bake->width_runs,
                                .vertices = bake->vertices,
                                .replace = bake->options->replace,
                                .advice = "leave out the width to keep it, or overwrite it with "
                                          "`replace`"};
    TB_TRY(compute_widths(bake, arena, &channels.values, log));
    return tb_channels_edit(&bake->mesh, &channels, arena, edit, log);
}

tb_status tb_edit_width(tb_mesh_bake *bake, tb_arena *arena, tb_log *log) {
    tb_edit edit = {0};
    if (tb_outline_writes_width(bake->options)) {
        TB_TRY(write_width(bake, arena, &edit, log));
    } else if (!bake->options->keep_width && !bake->vertices) {
        TB_TRY(tb_channels_erase(&bake->mesh, TB_COLOR, TB_WIDTH_BAKE, bake->width_runs, arena,
                                 &edit, log));
    }
    return edit.attribute.values ? tb_add_edit(bake, edit, arena, log) : TB_OK;
}
