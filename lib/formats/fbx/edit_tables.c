/* The tables of an edit. Importers drop tangents that come without binormals, and take the sign of
 * w from them. The two get the same indices, which are then found and deflated once. */
#include "formats/fbx/value_table.h"
#include "mesh/long_loops.h"

#include <stdlib.h>

typedef struct frame {
    tb_vec4 tangent;
    tb_vec3 normal;
} frame;

static tb_vec3 binormal_of(frame own) {
    tb_vec3 tangent = tb_xyz(own.tangent);
    tb_vec3 across = tb_normalize(tb_cross(own.normal, tangent));
    if (tb_dot(across, across) > 0) {
        return tb_scale(across, own.tangent.w < 0 ? -1.0F : 1.0F);
    }
    /* An outline normal is often the normal itself. */
    tb_vec3 axis = fabsf(tangent.x) < 0.5F ? (tb_vec3){1, 0, 0} : (tb_vec3){0, 1, 0};
    return tb_normalize(tb_cross(axis, tangent));
}

#define FRAME_WIDTH ((int)(sizeof(frame) / sizeof(float)))

/* The corners that share a tangent nearly always share their normal too, and so one binormal.
 * `first` is by tangent: a corner that has it, counted from 1. A cancel leaves it unfinished. */
static void share_frames(const tb_mesh *mesh, const tb_attribute *normals,
                         const tb_attribute *tangents, uint32_t *first, uint32_t *indices,
                         tb_attribute *frames) {
    for (uint32_t corner = 0; corner < mesh->corner_count && tb_loop_goes_on(corner); corner++) {
        uint32_t *known = &first[tb_attribute_index(tangents, corner)];
        if (*known > 0 &&
            (!normals->values ||
             memcmp((const uint8_t *)tb_attribute_at(normals, *known - 1),
                    (const uint8_t *)tb_attribute_at(normals, corner), sizeof(tb_vec3)) == 0)) {
            indices[corner] = indices[*known - 1];
        } else {
            *known = corner + 1;
            indices[corner] = frames->count++;
            frame *own = (frame *)frames->values + indices[corner];
            memcpy(&own->tangent, tb_attribute_at(tangents, corner), sizeof own->tangent);
            own->normal = tb_attribute_vec3(normals->values ? normals : tangents, corner);
        }
    }
}

static fbx_value_table tabulate_frames(tb_arena *arena, const fbx_geometry *geometry,
                                       const tb_mesh *mesh, const tb_attribute *normals,
                                       const tb_attribute *tangents) {
    uint32_t *first = tb_alloc_table(tangents->count, sizeof *first);
    uint32_t *indices = tb_alloc(mesh->corner_count, sizeof *indices);
    tb_attribute frames = {tb_alloc(mesh->corner_count, sizeof(frame)), 0, FRAME_WIDTH, indices};
    fbx_value_table table = {0};
    if (first && indices && frames.values) {
        share_frames(mesh, normals, tangents, first, indices, &frames);
        table = tb_fbx_tabulate(arena, geometry, mesh, &frames, FRAME_WIDTH, false);
    }
    free(first);
    free(indices);
    free(frames.values);
    return table;
}

static bool take_frames_apart(tb_arena *arena, fbx_value_table both, fbx_edit_tables *tables) {
    tb_vec3 *tangents = TB_NEW_UNSET(arena, tb_vec3, both.count);
    tb_vec3 *binormals = TB_NEW_UNSET(arena, tb_vec3, both.count);
    float *signs = TB_NEW_UNSET(arena, float, both.count);
    if (!both.values || !tangents || !binormals || !signs) {
        return false;
    }
    for (uint32_t i = 0; i < both.count; i++) {
        frame own = ((const frame *)both.values)[i];
        tangents[i] = tb_xyz(own.tangent);
        signs[i] = own.tangent.w;
        binormals[i] = binormal_of(own);
    }
    *tables = (fbx_edit_tables){{(float *)tangents, signs, both.count, both.indices},
                                {(float *)binormals, NULL, both.count, both.indices}};
    return true;
}

tb_status tb_fbx_tabulate_edit(tb_arena *arena, const fbx_geometry *geometry, const tb_mesh *mesh,
                               const tb_attribute *normals, const tb_edit *edit,
                               fbx_edit_tables *tables, tb_log *log) {
    if (edit->slot == TB_TANGENT) {
        fbx_value_table both = tabulate_frames(arena, geometry, mesh, normals, &edit->attribute);
        return tb_step_status(take_frames_apart(arena, both, tables), log);
    }
    tables->own = tb_fbx_tabulate(arena, geometry, mesh, &edit->attribute,
                                  tb_fbx_layer_kind(edit->slot)->width, edit->slot >= TB_UV0);
    return tb_step_status(tables->own.values != NULL, log);
}
