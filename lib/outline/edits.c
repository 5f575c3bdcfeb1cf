/* The edits that store a mesh's directions, and what they must not break. */
#include "outline/mesh_bake.h"
#include "recognise/outline_guess.h"

#include <string.h>

/* A normal map is visibly off where its normal has turned by more than this cosine, of 10 degrees,
 * and a mesh's is spoilt if that happens at more than this share of the corners. */
#define TURNED 0.985F
#define SPOILT_SHARE 0.02

bool tb_bake_has_need(const tb_mesh_bake *bake, const bool *runs, tb_material_need need) {
    for (uint32_t i = 0; i < bake->mesh.run_count; i++) {
        if ((!runs || runs[i]) && (bake->needs[i] & need)) {
            return true;
        }
    }
    return false;
}

tb_status tb_add_edit(tb_mesh_bake *bake, tb_edit edit, tb_arena *arena, tb_log *log) {
    tb_edit *kept = &bake->edits[edit.slot];
    TB_TRY(tb_mesh_take_edit(&bake->mesh, &edit, arena, log));
    if (kept->attribute.values) {
        bool *runs = TB_NEW(arena, bool, bake->mesh.run_count);
        if (!runs) {
            return tb_out_of_memory(log);
        }
        for (uint32_t i = 0; i < bake->mesh.run_count; i++) {
            runs[i] = tb_edit_covers(kept, i) || tb_edit_covers(&edit, i);
        }
        edit.runs = runs;
    }
    *kept = edit;
    return TB_OK;
}

static bool spoils_normal_map(const tb_mesh_bake *bake, tb_slot slot) {
    const tb_mesh *mesh = &bake->mesh;
    size_t mapped = 0;
    size_t turned = 0;
    for (uint32_t i = 0; i < mesh->run_count; i++) {
        const tb_mesh_run *run = &mesh->runs[i];
        bool at_risk = bake->runs[i] && (bake->needs[i] & TB_NEEDS_FRAME) &&
                       !tb_channels_cover(mesh, slot, TB_OUTLINE_BAKE, run);
        bool comparable = slot == TB_NORMAL && tb_run_has(mesh, run, slot);
        uint32_t end = at_risk ? tb_run_end(mesh, run) : 0;
        for (uint32_t corner = tb_run_start(mesh, run); corner < end; corner++) {
            bool selected = !bake->vertices || bake->vertices[mesh->corner_vertices[corner]];
            bool stays = comparable &&
                         tb_dot(tb_normalize(tb_attribute_vec3(&mesh->attributes[slot], corner)),
                                tb_attribute_vec3(&bake->directions, corner)) > TURNED;
            mapped += selected;
            turned += selected && !stays;
        }
    }
    return (double)turned > SPOILT_SHARE * (double)mapped;
}

/* Normals and tangents are never blank, so they are judged by what depends on them. */
static tb_status check_frame_is_free(const tb_mesh_bake *bake, const tb_mesh *original,
                                     tb_slot slot, tb_log *log) {
    const char *store = tb_outline_store_name((int)bake->encoding.store);
    if (spoils_normal_map(bake, slot)) {
        return tb_fail(log, TB_BAD_INPUT,
                       "mesh '%s' has a normal map, which `store` %s would distort; leave its "
                       "material out with `part`, bake beside it with `store` auto for a shader "
                       "that reads that, or give the map up with `replace`",
                       original->name, store);
    }
    bool ours = tb_channels_of(&original->attributes[slot], TB_OUTLINE_BAKE).count > 0;
    if (slot == TB_TANGENT && !ours && tb_tangents_hold_directions(original)) {
        return tb_fail(
            log, TB_BAD_INPUT,
            "the tangents of mesh '%s' already hold outline directions, which may have "
            "been edited by hand; use them as they are, or overwrite them with `replace`",
            original->name);
    }
    return TB_OK;
}

static tb_status store_encoded(tb_mesh_bake *bake, tb_arena *arena, tb_log *log) {
    const tb_outline_options *options = bake->options;
    tb_slot slot = tb_outline_slot(bake->encoding.store);
    int width = slot == TB_NORMAL ? 3 : 4;
    tb_channel_bake channels = {.name = TB_OUTLINE_BAKE,
                                .slot = slot,
                                .slot_width = slot >= TB_UV0 ? options->file.uv_width : width,
                                .channels = bake->encoding.channels,
                                .values = bake->encoded,
                                .runs = bake->runs,
                                .vertices = bake->vertices,
                                .per_vertex = options->file.per_vertex,
                                .replace = options->replace,
                                .advice = options->advice};
    tb_edit edit = {0};
    TB_TRY(tb_channels_edit(&bake->mesh, &channels, arena, &edit, log));
    return tb_add_edit(bake, edit, arena, log);
}

/* Stores the new directions once more, in an earlier bake's place and encoding. */
static tb_status redo(tb_mesh_bake *bake, tb_outline_encoding earlier, tb_arena *arena,
                      tb_log *log) {
    tb_mesh_bake *again = TB_NEW(arena, tb_mesh_bake, 1);
    bool *runs = TB_NEW(arena, bool, bake->mesh.run_count);
    if (!again || !runs) {
        return tb_out_of_memory(log);
    }
    tb_slot slot = tb_outline_slot(earlier.store);
    for (uint32_t i = 0; i < bake->mesh.run_count; i++) {
        runs[i] = tb_channels_cover(&bake->mesh, slot, TB_OUTLINE_BAKE, &bake->mesh.runs[i]);
    }
    if (bake->edits[TB_TANGENT].attribute.values) {
        bool in_tangents = bake->encoding.store == TB_STORE_TANGENT;
        earlier.imported = in_tangents ? !bake->options->file.gltf : bake->encoding.imported;
        earlier.recomputed = earlier.recomputed && !in_tangents;
        earlier.gltfast = bake->encoding.gltfast;
    }
    *again = *bake;
    again->encoding = earlier;
    again->runs = runs;
    again->vertices = NULL;
    TB_TRY(tb_outline_frames(bake->scene, &bake->mesh, &earlier, arena, &again->frames, log));
    TB_TRY(tb_encode_directions(again, arena, log));
    TB_TRY(store_encoded(again, arena, log));
    bake->counts.redone++;
    return tb_add_edit(bake, again->edits[slot], arena, log);
}

static bool moves(const tb_mesh_bake *bake, const tb_mesh *original, tb_slot slot) {
    const tb_edit *edit = &bake->edits[slot];
    return edit->attribute.values && tb_edit_changes(original, edit);
}

tb_status tb_edit_directions(tb_mesh_bake *bake, const tb_mesh *original, tb_arena *arena,
                             tb_log *log) {
    tb_slot slot = tb_outline_slot(bake->encoding.store);
    if (slot < TB_COLOR && !bake->options->replace) {
        TB_TRY(check_frame_is_free(bake, original, slot, log));
    }
    TB_TRY(store_encoded(bake, arena, log));
    for (tb_outline_store store = TB_STORE_COLOR; store < TB_STORE_TANGENT; store++) {
        tb_slot other = tb_outline_slot(store);
        tb_outline_encoding earlier;
        bool in_frame = other != slot &&
                        tb_outline_from_tag(&bake->mesh.attributes[other].tag, store, &earlier) &&
                        earlier.space == TB_TANGENT_SPACE;
        if (in_frame && (moves(bake, original, TB_NORMAL) || moves(bake, original, TB_TANGENT)) &&
            tb_channels_intact(&bake->mesh, other, TB_OUTLINE_BAKE)) {
            TB_TRY(redo(bake, earlier, arena, log));
        }
    }
    return TB_OK;
}
