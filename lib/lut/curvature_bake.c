#include "lut/curvature_bake.h"

#include "conventions/vertex_channels.h"
#include "mesh/selected_vertices.h"
#include "mesh/uv_raster.h"

#define LEAST_SCALE 1e-5F /* a radius of 100 m: on a plane, only rounding noise is below it */

float tb_curvature_usual_scale(const tb_curvature *curvature) {
    return tb_max(curvature->high, LEAST_SCALE);
}

static bool is_unused(const tb_scene *scene, const tb_selection *selection, tb_slot slot) {
    for (uint32_t i = 0; i < scene->material_count; i++) {
        for (int role = 0; role < TB_TEXTURE_ROLE_COUNT; role++) {
            const tb_texture *texture = &scene->materials[i].textures[role];
            if (texture->picture >= 0 && texture->uv_set == (int)slot - TB_UV0) {
                return false;
            }
        }
    }
    for (uint32_t i = 0; i < scene->mesh_count; i++) {
        if (selection->runs[i] && scene->meshes[i].attributes[slot].values) {
            return false;
        }
    }
    return true;
}

bool tb_curvature_free_place(const tb_scene *scene, const tb_selection *selection, uint32_t slots,
                             tb_curvature_store *store) {
    for (uint32_t i = 0; i < scene->mesh_count; i++) {
        tb_curvature_store earlier = {0};
        if (selection->runs[i] && tb_curvature_find(&scene->meshes[i], &earlier)) {
            store->slot = earlier.slot;
            store->channel = earlier.channel;
            return true;
        }
    }
    for (int slot = TB_UV0 + 1; slot < TB_SLOT_COUNT; slot++) {
        if (slots >> slot & 1 && is_unused(scene, selection, (tb_slot)slot)) {
            store->slot = (tb_slot)slot;
            store->channel = 0;
            return true;
        }
    }
    return false;
}

static tb_status edit_mesh(const tb_mesh *mesh, const bool *runs, const bool *vertices,
                           const float *measured, const tb_curvature_edit_options *options,
                           tb_arena *arena, tb_edit *edit, tb_log *log) {
    const tb_curvature_store *store = &options->store;
    float *values = TB_NEW(arena, float, mesh->vertex_count);
    if (!values) {
        return tb_out_of_memory(log);
    }
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        float blank = store->slot == TB_COLOR ? 1 : 0;
        bool selected = !vertices || vertices[vertex];
        float stored = selected ? tb_curvature_encode(store, measured[vertex]) : blank;
        values[vertex] = store->slot == TB_COLOR ? tb_color_channel(stored) : stored;
    }
    tb_channel_bake bake = {
        .name = TB_CURVATURE_BAKE,
        .slot = store->slot,
        .slot_width = options->slot_width,
        .channels = (char[]){TB_CHANNEL_LETTERS[store->channel], 0},
        .values = {values, mesh->vertex_count, 1, mesh->corner_vertices},
        .runs = runs,
        .vertices = vertices,
        .per_vertex = options->per_vertex,
        .replace = options->replace,
        .advice = "choose another `store` or `channel`, or pass `replace` to overwrite them"};
    tb_curvature_tag_units(store, &bake.values.tag);
    return tb_channels_edit(mesh, &bake, arena, edit, log);
}

tb_status tb_curvature_edits(const tb_scene *scene, const tb_selection *selection,
                             const tb_curvature *curvature,
                             const tb_curvature_edit_options *options, tb_arena *arena,
                             tb_edit **edits, size_t *edit_count, tb_log *log) {
    *edit_count = 0;
    *edits = TB_NEW(arena, tb_edit, scene->mesh_count);
    if (!*edits) {
        return tb_out_of_memory(log);
    }
    for (uint32_t i = 0; i < scene->mesh_count; i++) {
        const tb_mesh *mesh = &scene->meshes[i];
        if (selection->runs[i] && mesh->corner_count > 0) {
            tb_edit *edit = &(*edits)[*edit_count];
            const bool *vertices = NULL;
            TB_TRY(tb_selected_vertices(scene, selection, i, arena, &vertices, log));
            TB_TRY(edit_mesh(mesh, selection->runs[i], vertices, curvature->meshes[i], options,
                             arena, edit, log));
            edit->mesh = i;
            *edit_count += tb_edit_changes(mesh, edit);
        }
    }
    return TB_OK;
}

static tb_status draw(const tb_scene *scene, const tb_selection *selection,
                      const tb_curvature *curvature, const tb_curvature_store *store,
                      tb_arena *arena, tb_uv_raster *raster, tb_image *texture, tb_log *log) {
    tb_uv_layout layout = {0};
    TB_TRY(tb_uv_layout_gather(scene, selection, (int)store->slot - TB_UV0, arena, &layout, log));
    float *values = TB_NEW(arena, float, 3 * (size_t)layout.count);
    if (!values) {
        return tb_out_of_memory(log);
    }
    for (size_t i = 0; i < 3 * (size_t)layout.count; i++) {
        uint32_t mesh = layout.meshes[i / 3];
        uint32_t vertex = scene->meshes[mesh].corner_vertices[layout.corners[i]];
        values[i] = tb_curvature_encode(store, curvature->meshes[mesh][vertex]);
    }
    TB_TRY(tb_uv_rasterize(&layout, texture->width, texture->height, raster, log));
    return tb_uv_raster_paint(raster, values, texture, log);
}

tb_status tb_curvature_texture(const tb_scene *scene, const tb_selection *selection,
                               const tb_curvature *curvature,
                               const tb_curvature_texture_options *options, tb_image *texture,
                               double *overlap, tb_log *log) {
    TB_TRY(tb_image_create(texture, options->size[0], options->size[1], 1, options->depth, log));
    tb_curvature_tag_image(&options->store, texture);
    tb_arena arena = {0};
    tb_uv_raster raster = {0};
    tb_status status =
        draw(scene, selection, curvature, &options->store, &arena, &raster, texture, log);
    *overlap = raster.covered > 0 ? (double)raster.overlapped / (double)raster.covered : 0;
    tb_uv_raster_free(&raster);
    tb_arena_free(&arena);
    if (status != TB_OK) {
        tb_image_free(texture);
    }
    return status;
}
