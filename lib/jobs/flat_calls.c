/* The calls that work on a program's own arrays, with no file and no job. */
#include "base/parallel.h"
#include "face/face.h"
#include "jobs/context.h"
#include "jobs/twin.h"
#include "outline/directions.h"

#include <string.h>

tb_status tb_smooth_normals(tb_context *context, const float *positions, size_t vertex_count,
                            const uint32_t *indices, size_t index_count, float *normals,
                            tb_log *log) {
    TB_PREFER_TWIN(tb_smooth_normals, context, positions, vertex_count, indices, index_count,
                   normals, log);
    if (!positions || !indices || !normals) {
        return tb_fail(log, TB_BAD_USAGE, "positions, indices and normals must not be NULL");
    }
    if (index_count == 0 || index_count % 3 != 0) {
        return tb_fail(log, TB_BAD_USAGE, "%zu indices are not a list of triangles", index_count);
    }
    if (index_count / 3 > TB_MAX_TRIANGLES || vertex_count > 3 * (size_t)TB_MAX_TRIANGLES) {
        return tb_fail(log, TB_UNSUPPORTED, "the limit is %d triangles", TB_MAX_TRIANGLES);
    }
    const tb_mesh mesh = {.name = "",
                          .vertex_count = (uint32_t)vertex_count,
                          .positions = (tb_vec3 *)positions,
                          .face_count = (uint32_t)(index_count / 3),
                          .corner_count = (uint32_t)index_count,
                          .corner_vertices = (uint32_t *)indices};
    const tb_outline_options usual = tb_outline_defaults();
    tb_session session;
    context_begin(context, &session);
    tb_status status =
        tb_smooth_bare_mesh(&mesh, usual.weight, usual.weld_share, normals, NULL, log);
    tb_session_end(&session);
    return status;
}

typedef struct face_call {
    const tb_image *images;
    tb_face_mask *masks;
    size_t count;
    const tb_face_ground *grounds; /* NULL in the first round */
} face_call;

static tb_status reduce_mask(void *context, tb_range range, tb_log *log) {
    const face_call *call = context;
    tb_face_ground ground = call->grounds ? call->grounds[range.first] : TB_GROUND_AUTO;
    if (call->grounds && ground == TB_GROUND_AUTO) {
        return TB_OK;
    }
    tb_face_mask *mask = &call->masks[range.first];
    return tb_blame(log, tb_face_mask_reduce(&call->images[range.first], ground, false, mask, log),
                    mask->name);
}

static tb_status reduce_masks(face_call *call, tb_arena *arena, tb_log *log) {
    tb_face_ground *grounds = TB_NEW(arena, tb_face_ground, call->count);
    for (size_t i = 0; i < call->count; i++) {
        const char *name = tb_arena_format(arena, "mask %zu", i);
        if (!name || !grounds) {
            return tb_out_of_memory(log);
        }
        call->masks[i] = (tb_face_mask){.name = name, .label = "mask"};
    }
    TB_TRY(tb_parallel_tasks((uint32_t)call->count, 1, reduce_mask, call, log));
    for (size_t i = 0; i < call->count; i++) {
        grounds[i] = tb_face_mask_ground(call->masks, call->count, i);
    }
    call->grounds = grounds;
    return tb_parallel_tasks((uint32_t)call->count, 1, reduce_mask, call, log);
}

static tb_status bake_masks(const face_call *call, const double *angles,
                            const tb_face_options *options, tb_image *map, tb_log *log) {
    const tb_face_arrangement how = {.side = TB_SIDE_UNSTATED,
                                     .spacing = angles ? TB_ANGLES_LISTED : TB_ANGLES_EVEN,
                                     .angles = angles,
                                     .angle_count = angles ? call->count : 0};
    tb_face_set sets[2] = {{0}};
    TB_TRY(tb_face_arrange(call->masks, call->count, &how, &sets[TB_SIDE_RIGHT], log));
    if ((size_t)sets[TB_SIDE_RIGHT].count < call->count) {
        const tb_face_mask *stray = &call->masks[sets[TB_SIDE_RIGHT].count];
        return tb_fail(log, TB_BAD_INPUT, "%s: %s", stray->name, stray->skipped);
    }
    tb_face_report report;
    return tb_face_bake(sets, options, map, &report, log);
}

static tb_status check_masks(const tb_image *masks, size_t count, tb_log *log) {
    if (!masks || count < 2 || count > TB_MAX_KEYS) {
        return tb_fail(log, TB_BAD_USAGE, "a face map needs from 2 to %d masks", TB_MAX_KEYS);
    }
    for (size_t i = 0; i < count; i++) {
        const tb_image *mask = &masks[i];
        bool has_form = mask->channels >= 1 && mask->channels <= 4 && mask->depth <= TB_FLOAT;
        if (!mask->pixels || mask->width < 1 || mask->height < 1 || !has_form) {
            return tb_fail(log, TB_BAD_USAGE,
                           "mask %zu needs pixels, a size, 1 to 4 channels and a tb_depth", i);
        }
        TB_TRY(tb_image_check_size(mask->width, mask->height, mask->channels, mask->depth, log));
    }
    return TB_OK;
}

tb_status tb_face_map(tb_context *context, const tb_image *masks, size_t count,
                      const double *angles, const tb_face_options *options, tb_image *map,
                      tb_log *log) {
    TB_PREFER_TWIN(tb_face_map, context, masks, count, angles, options, map, log);
    if (!map) {
        return tb_fail(log, TB_BAD_USAGE, "the map must not be NULL");
    }
    *map = (tb_image){0};
    TB_TRY(check_masks(masks, count, log));
    tb_log told = {0};
    tb_arena arena = {0};
    tb_session session;
    context_begin(context, &session);
    tb_report_progress(&told);
    const tb_face_options usual = tb_face_defaults();
    face_call call = {masks, TB_NEW(&arena, tb_face_mask, count), count};
    tb_status status = call.masks ? reduce_masks(&call, &arena, &told) : tb_out_of_memory(&told);
    if (status == TB_OK) {
        status = bake_masks(&call, angles, options ? options : &usual, map, &told);
    }
    tb_face_masks_free(call.masks, call.masks ? count : 0);
    tb_session_end(&session);
    tb_arena_free(&arena);
    if (log && status != TB_OK) {
        log->error[0] = 0;
    }
    tb_log_merge(log, &told);
    return status;
}
