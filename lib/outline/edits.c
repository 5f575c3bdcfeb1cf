/* The edits that a mesh's bake makes: its directions, its width, and the frames that they need. */
#include "base/parallel.h"
#include "base/text.h"
#include "mesh/weld.h"
#include "outline/mesh_bake.h"

#define ADVICE_SIZE 200

static void add_edit(tb_mesh_bake *bake, const tb_edit *edit) {
    int place = 0;
    while (place < bake->edit_count && bake->edits[place].slot != edit->slot) {
        place++;
    }
    bake->edit_count += place == bake->edit_count;
    bake->edits[place] = *edit;
}

/* Writes the normals or tangents that the bake relies on into the runs that lack them. */
static tb_status pin_frame(tb_mesh_bake *bake, tb_slot slot, const tb_attribute *values,
                           tb_arena *arena, tb_log *log) {
    const tb_mesh *mesh = bake->mesh;
    bool *runs = TB_NEW(arena, bool, mesh->run_count);
    if (!runs) {
        return tb_out_of_memory(log);
    }
    bool any = false;
    for (uint32_t i = 0; values->values && i < mesh->run_count; i++) {
        const tb_mesh_run *run = &mesh->runs[i];
        bool usable = tb_run_has(mesh, run, slot) && tb_run_has(mesh, run, TB_NORMAL);
        if (slot == TB_TANGENT) {
            usable = usable && !bake->options->new_tangents &&
                     !tb_channels_cover(mesh, slot, TB_OUTLINE_BAKE, run);
        }
        runs[i] = bake->runs[i] && !usable;
        any = any || runs[i];
    }
    if (any) {
        tb_edit edit = {.slot = slot, .attribute = *values, .runs = runs};
        edit.attribute.tag = (tb_tag){{0}};
        add_edit(bake, &edit);
    }
    return TB_OK;
}

static bool has_normal_map(const tb_mesh_bake *bake) {
    const tb_scene *scene = bake->scene;
    for (uint32_t i = 0; i < scene->node_count; i++) {
        const tb_node *node = &scene->nodes[i];
        bool shows = node->mesh >= 0 && &scene->meshes[node->mesh] == bake->mesh;
        for (uint32_t k = 0; shows && k < bake->mesh->run_count; k++) {
            int material = bake->runs[k] ? tb_run_material(node, &bake->mesh->runs[k]) : -1;
            if (material >= 0 && scene->materials[material].textures[TB_NORMAL_MAP].picture >= 0) {
                return true;
            }
        }
    }
    return false;
}

/* Normals and tangents are the frame of normal maps and of earlier bakes. */
static void warn_of_moved_frame(const tb_mesh_bake *bake, const tb_edit *edit, tb_log *log) {
    const char *store = tb_outline_store_name((int)bake->options->encoding.store);
    if (has_normal_map(bake)) {
        tb_warn(log, "mesh '%s' has a normal map, which `store` %s will distort", bake->mesh->name,
                store);
    }
    for (int other = TB_STORE_COLOR; other < TB_STORE_TANGENT; other++) {
        const tb_attribute *attribute = &bake->mesh->attributes[tb_outline_slot(other)];
        tb_outline_encoding earlier;
        if (tb_outline_from_tag(&attribute->tag, other, &earlier) &&
            earlier.space == TB_TANGENT_SPACE && tb_edit_changes(bake->mesh, edit)) {
            tb_warn(log, "mesh '%s': `store` %s moves the frame of the earlier bake in %s",
                    bake->mesh->name, store, tb_outline_store_name(other));
        }
    }
}

static int first_unused_uv_set(const tb_mesh *mesh) {
    int set = 1;
    while (set + 1 < TB_MAX_UV_SETS && mesh->attributes[TB_UV0 + set].values) {
        set++;
    }
    return set;
}

static tb_status edit_directions(tb_mesh_bake *bake, tb_arena *arena, tb_log *log) {
    const tb_outline_options *options = bake->options;
    tb_slot slot = tb_outline_slot(options->encoding.store);
    char advice[ADVICE_SIZE];
    tb_format(advice, sizeof advice,
              "bake into a free UV set with `store` uv%d, pick free channels with `channels`, or "
              "overwrite these with `replace`",
              first_unused_uv_set(bake->mesh));
    int width = slot == TB_NORMAL ? 3 : 4;
    tb_channel_bake channels = {.name = TB_OUTLINE_BAKE,
                                .slot = slot,
                                .slot_width = slot >= TB_UV0 ? options->uv_width : width,
                                .channels = options->encoding.channels,
                                .values = bake->encoded,
                                .runs = bake->runs,
                                .per_vertex = options->per_vertex,
                                .replace = options->replace,
                                .advice = advice};
    tb_edit edit = {0};
    TB_TRY(tb_channels_edit(bake->mesh, &channels, arena, &edit, log));
    if (slot < TB_COLOR) {
        warn_of_moved_frame(bake, &edit, log);
    }
    add_edit(bake, &edit);
    return TB_OK;
}

static float width_at(const tb_mesh_bake *bake, uint32_t corner, bool mapped) {
    const tb_outline_options *options = bake->options;
    float width = options->width >= 0 ? options->width : 1;
    if (options->miter) {
        width *= tb_attribute_at(&bake->directions, corner)[3] / TB_LONGEST_MITER;
    }
    if (mapped) {
        tb_vec2 uv = tb_corner_uv(bake->scene, bake->mesh, 0, corner);
        tb_vec4 tap = tb_image_sample(options->width_map, tb_repeat(uv.x), tb_repeat(uv.y));
        width *= (float[]){tap.x, tap.y, tap.z, tap.w}[options->width_channel];
    }
    return tb_color_channel(width);
}

typedef struct width_list {
    const tb_mesh_bake *bake;
    const uint32_t *corners; /* by value */
    bool mapped;
    float *values;
} width_list;

static void list_widths(const void *context, uint32_t first, uint32_t end) {
    const width_list *self = context;
    for (uint32_t i = first; i < end; i++) {
        if (self->corners[i] != TB_NO_CORNER) {
            self->values[i] = width_at(self->bake, self->corners[i], self->mapped);
        }
    }
}

static tb_status compute_widths(const tb_mesh_bake *bake, tb_arena *arena, tb_attribute *widths,
                                tb_log *log) {
    const tb_mesh *mesh = bake->mesh;
    const tb_attribute *uvs = &mesh->attributes[TB_UV0];
    bool mapped = bake->options->width_map && uvs->values;
    if (bake->options->width_map && !mapped) {
        tb_warn(log, "mesh '%s' has no UVs, so the width map does not apply to it", mesh->name);
    }
    tb_sharing sharing = {0};
    TB_TRY(tb_share_corners(mesh->corner_count, &bake->encoded,
                            mapped && !bake->options->per_vertex ? uvs->indices
                                                                 : bake->encoded.indices,
                            arena, &sharing, log));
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

static tb_status edit_width(tb_mesh_bake *bake, tb_arena *arena, tb_log *log) {
    tb_channel_bake channels = {.name = TB_WIDTH_BAKE,
                                .slot = TB_COLOR,
                                .slot_width = 4,
                                .channels = "a",
                                .runs = bake->runs,
                                .per_vertex = bake->options->per_vertex,
                                .replace = bake->options->replace,
                                .advice = "leave out the width to keep it, or overwrite it with "
                                          "`replace`"};
    TB_TRY(compute_widths(bake, arena, &channels.values, log));
    tb_mesh edited = *bake->mesh;
    if (bake->options->encoding.store == TB_STORE_COLOR) {
        TB_TRY(tb_mesh_take_edit(&edited, &bake->edits[bake->edit_count - 1], arena, log));
    }
    tb_edit edit = {0};
    TB_TRY(tb_channels_edit(&edited, &channels, arena, &edit, log));
    add_edit(bake, &edit);
    return TB_OK;
}

tb_status tb_make_edits(tb_mesh_bake *bake, tb_arena *arena, tb_log *log) {
    if (bake->options->pins_frames) {
        TB_TRY(pin_frame(bake, TB_NORMAL, &bake->frames.normals, arena, log));
        TB_TRY(pin_frame(bake, TB_TANGENT, &bake->frames.tangents, arena, log));
    }
    TB_TRY(edit_directions(bake, arena, log));
    return tb_outline_writes_width(bake->options) ? edit_width(bake, arena, log) : TB_OK;
}
