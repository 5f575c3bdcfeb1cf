/* A bake in tangent space is right only in the frame that the engine decodes it in, and engines
 * differ. All take a glTF's tangents, but for UniVRM, which computes MikkTSpace's. Of an FBX, Unity
 * and Blender compute MikkTSpace's, while Godot takes the file's, and computes wrong ones for a
 * mesh with blend shapes. So the frame is written into the file wherever that harms nothing. */
#include "base/parallel.h"
#include "mesh/surface.h"
#include "outline/mesh_bake.h"
#include "recognise/outline_guess.h"

#include <string.h>

#define SAME_TANGENT 0.99996F /* the cosine of half a degree */

static bool has_normals(const tb_mesh_bake *bake, uint32_t run) {
    return tb_run_has(&bake->mesh, &bake->mesh.runs[run], TB_NORMAL);
}

/* Stores the frames' normals or tangents in those of `runs` that the bake covers. An FBX has one
 * layer for all of a mesh. */
static tb_status pin(tb_mesh_bake *bake, tb_slot slot, tb_attribute values, const bool *runs,
                     tb_arena *arena, tb_log *log) {
    uint32_t count = bake->mesh.run_count;
    bool *pinned = TB_NEW(arena, bool, count);
    if (!pinned) {
        return tb_out_of_memory(log);
    }
    for (uint32_t i = 0; i < count; i++) {
        pinned[i] = (bake->runs[i] || !bake->options->file.gltf) && (!runs || runs[i]);
    }
    values.tag = (tb_tag){{0}};
    return memchr(pinned, true, count)
               ? tb_add_edit(bake, (tb_edit){.slot = slot, .attribute = values, .runs = pinned},
                             arena, log)
               : TB_OK;
}

/* Flat normals stand in for missing ones, since an engine might smooth them in its own way. A face
 * with no area has none, and gets any. */
static tb_status complete_normals(tb_mesh_bake *bake, tb_arena *arena, tb_log *log) {
    const tb_mesh *mesh = &bake->mesh;
    bool *missing = TB_NEW(arena, bool, mesh->run_count);
    if (!missing) {
        return tb_out_of_memory(log);
    }
    for (uint32_t i = 0; i < mesh->run_count; i++) {
        missing[i] = !has_normals(bake, i);
        uint32_t end = missing[i] ? tb_run_end(mesh, &mesh->runs[i]) : 0;
        for (uint32_t corner = tb_run_start(mesh, &mesh->runs[i]); corner < end; corner++) {
            if (tb_length(tb_attribute_vec3(&bake->frames.normals, corner)) == 0) {
                tb_attribute_at(&bake->frames.normals, corner)[2] = 1;
            }
        }
    }
    return bake->encoding.store == TB_STORE_TEXTURE
               ? TB_OK
               : pin(bake, TB_NORMAL, bake->frames.normals, missing, arena, log);
}

static bool lies_along_normal(const tb_frames *frames, uint32_t corner) {
    tb_vec3 normal = tb_attribute_vec3(&frames->normals, corner);
    tb_vec3 tangent = tb_attribute_vec3(&frames->tangents, corner);
    float along = tb_dot(normal, tangent);
    float most = tb_dot(normal, normal) * tb_dot(tangent, tangent);
    return tb_dot(normal, normal) > 0 &&
           !(along * along < TB_ALONG_NORMAL * TB_ALONG_NORMAL * most);
}

typedef struct flat_count {
    const tb_frames *frames;
    atomic_uint *count;
} flat_count;

static void count_flat_frames(const void *context, uint32_t first, uint32_t end) {
    const flat_count *self = context;
    uint32_t count = 0;
    for (uint32_t corner = first; corner < end; corner++) {
        count += lies_along_normal(self->frames, corner);
    }
    *self->count += count;
}

/* Exporters write +X where UVs give no tangent, even if the normal is +X too. No shader can read a
 * direction or a normal map in such a frame, so it gets another tangent. Marks those runs. */
static tb_status mend_flat_frames(tb_mesh_bake *bake, bool *changed, tb_arena *arena, tb_log *log) {
    const tb_mesh *mesh = &bake->mesh;
    tb_frames *frames = &bake->frames;
    atomic_uint flat = 0;
    tb_parallel_ranges(mesh->corner_count, TB_ITEMS_PER_RANGE, count_flat_frames,
                       &(flat_count){frames, &flat});
    if (flat == 0) {
        return TB_OK;
    }
    /* Tangents that all copy their normals have nothing to lose. */
    if (flat < mesh->corner_count && tb_tangents_hold_directions(mesh)) {
        return tb_fail(
            log, TB_BAD_INPUT,
            "the tangents of mesh '%s' hold another baker's outline directions, and make "
            "no frame; bake beside them with `space` object, or overwrite them with "
            "`new-tangents`",
            mesh->name);
    }
    tb_vec4 *mended = TB_NEW_UNSET(arena, tb_vec4, frames->tangents.count);
    if (!mended) {
        return tb_out_of_memory(log);
    }
    memcpy(mended, frames->tangents.values, frames->tangents.count * sizeof *mended);
    for (uint32_t i = 0; i < mesh->run_count; i++) {
        uint32_t end = bake->runs[i] ? tb_run_end(mesh, &mesh->runs[i]) : 0;
        for (uint32_t corner = tb_run_start(mesh, &mesh->runs[i]); corner < end; corner++) {
            if (lies_along_normal(frames, corner)) {
                mended[tb_attribute_index(&frames->tangents, corner)] =
                    tb_any_tangent(tb_attribute_vec3(&frames->normals, corner));
                changed[i] = true;
            }
        }
    }
    frames->tangents.values = (float *)mended;
    return TB_OK;
}

/* Stores the frames' tangents in the runs that are marked. */
static tb_status pin_tangents(tb_mesh_bake *bake, const bool *runs, tb_arena *arena, tb_log *log) {
    tb_attribute stored = bake->frames.tangents;
    if (bake->encoding.gltfast) {
        TB_TRY(tb_gltfast_tangents(&stored, arena, log));
    }
    return pin(bake, TB_TANGENT, stored, runs, arena, log);
}

static tb_status compute_frames(tb_mesh_bake *bake, tb_arena *arena, tb_log *log) {
    TB_TRY(tb_mesh_frames(bake->scene, &bake->mesh, true, arena, &bake->frames, log));
    return complete_normals(bake, arena, log);
}

/* The file's own tangents where it has them, with the rest added. */
static tb_status complete_frames(tb_mesh_bake *bake, tb_arena *arena, tb_log *log) {
    tb_frames *frames = &bake->frames;
    TB_TRY(tb_mesh_stored_frames(bake->scene, &bake->mesh, arena, frames, log));
    if (bake->encoding.gltfast) {
        TB_TRY(tb_gltfast_tangents(&frames->tangents, arena, log));
    }
    bool *changed = TB_NEW(arena, bool, bake->mesh.run_count);
    if (!changed) {
        return tb_out_of_memory(log);
    }
    if (frames->computed) {
        memcpy(changed, frames->computed, bake->mesh.run_count * sizeof *changed);
    }
    TB_TRY(complete_normals(bake, arena, log));
    if (bake->mesh.attributes[TB_TANGENT].values) {
        TB_TRY(mend_flat_frames(bake, changed, arena, log));
    }
    return pin_tangents(bake, changed, arena, log);
}

static bool has_tangent_bake(const tb_mesh *mesh) {
    return tb_channels_of(&mesh->attributes[TB_TANGENT], TB_OUTLINE_BAKE).count > 0;
}

static tb_status choose_for_gltf(tb_mesh_bake *bake, tb_arena *arena, tb_log *log) {
    const tb_mesh *mesh = &bake->mesh;
    bool has_own = bake->scene->tangents_used && mesh->attributes[TB_TANGENT].values;
    bool renews = !has_own || bake->options->new_tangents || has_tangent_bake(mesh);
    if (bake->scene->vrm || (bake->encoding.recomputed && !renews)) {
        /* MToon in three-vrm does not compile with both tangents and a normal map. */
        return compute_frames(bake, arena, log);
    }
    /* Tangents that were written for glTFast are skewed in every other engine, and the reverse. */
    tb_outline_encoding earlier = {0};
    tb_outline_find(mesh, &earlier);
    bool skewed = earlier.gltfast != bake->encoding.gltfast;
    if (renews || (skewed && !tb_bake_has_need(bake, bake->runs, TB_NEEDS_FRAME))) {
        TB_TRY(compute_frames(bake, arena, log));
        return pin_tangents(bake, NULL, arena, log);
    }
    return complete_frames(bake, arena, log);
}

static bool has_same_tangents(const tb_mesh *mesh, const tb_frames *computed) {
    const tb_attribute *own = &mesh->attributes[TB_TANGENT];
    for (uint32_t corner = 0; corner < mesh->corner_count; corner++) {
        const float *ours = tb_attribute_at(&computed->tangents, corner);
        float cosine = tb_dot(tb_normalize(tb_attribute_vec3(own, corner)),
                              (tb_vec3){ours[0], ours[1], ours[2]});
        bool same = cosine > SAME_TANGENT && tb_attribute_at(own, corner)[3] * ours[3] > 0;
        if (!same && tb_length(tb_attribute_vec3(&computed->normals, corner)) > 0) {
            return false;
        }
    }
    return true;
}

static tb_status choose_for_fbx(tb_mesh_bake *bake, tb_arena *arena, tb_log *log) {
    const tb_mesh *mesh = &bake->mesh;
    bool has_own = mesh->attributes[TB_TANGENT].values && !bake->options->new_tangents;
    if (has_own && has_tangent_bake(mesh)) {
        bake->encoding.imported = true;
        bake->encoding.recomputed = false;
        TB_TRY(tb_mesh_stored_frames(bake->scene, mesh, arena, &bake->frames, log));
        return complete_normals(bake, arena, log);
    }
    TB_TRY(compute_frames(bake, arena, log));
    if (has_own && has_same_tangents(mesh, &bake->frames)) {
        return TB_OK;
    }
    if (has_own && tb_tangents_hold_directions(mesh)) {
        bake->encoding.recomputed = true;
        bake->counts.foreign_tangents = 1;
        return TB_OK;
    }
    if (!has_own || !tb_bake_has_need(bake, NULL, TB_NEEDS_FRAME)) {
        return pin_tangents(bake, NULL, arena, log);
    }
    /* The normal map was made for the file's own tangents, so they stay. */
    bake->encoding.imported = !bake->encoding.recomputed;
    return bake->encoding.imported ? complete_frames(bake, arena, log) : TB_OK;
}

/* A bake into some of a mesh's tangents leaves true ones in the rest, for its normal maps. */
static tb_status prepare_tangent_store(tb_mesh_bake *bake, tb_arena *arena, tb_log *log) {
    const tb_mesh *mesh = &bake->mesh;
    bool partial = bake->vertices || memchr(bake->runs, false, mesh->run_count);
    if (partial && !mesh->attributes[TB_TANGENT].values) {
        TB_TRY(compute_frames(bake, arena, log));
        return pin_tangents(bake, NULL, arena, log);
    }
    TB_TRY(tb_mesh_shading_normals(mesh, arena, &bake->frames.normals, log));
    return complete_normals(bake, arena, log);
}

tb_status tb_choose_frames(tb_mesh_bake *bake, tb_arena *arena, tb_log *log) {
    const tb_outline_file *file = &bake->options->file;
    tb_outline_encoding *encoding = &bake->encoding;
    if (encoding->space == TB_OBJECT_SPACE) {
        return encoding->store == TB_STORE_TANGENT ? prepare_tangent_store(bake, arena, log)
                                                   : TB_OK;
    }
    if (bake->scene->vrm) {
        encoding->recomputed = true;
        encoding->gltfast = false;
    }
    if (encoding->store == TB_STORE_TEXTURE || (file->slots >> TB_TANGENT & 1) == 0) {
        TB_TRY(tb_outline_frames(bake->scene, &bake->mesh, encoding, arena, &bake->frames, log));
        return complete_normals(bake, arena, log);
    }
    return file->gltf ? choose_for_gltf(bake, arena, log) : choose_for_fbx(bake, arena, log);
}
