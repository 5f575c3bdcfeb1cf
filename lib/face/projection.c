/* Each vertex's UV is its place in a rig. Surfaces that then share a texel, such as a lash and the
 * skin behind it, also share its angle, so the overlap does no harm. And 1 − u is an exact mirror.
 */
#include "face/projection.h"

#include "conventions/vertex_channels.h"
#include "face/mesh_surface.h"
#include "mesh/selection.h"

#define BAKE "face"
#define BORDER 0.002F /* so that a texture which repeats is not read across its edge */

static bool covers(const tb_scene *scene, const tb_selection *skin, tb_slot slot, bool *intact) {
    bool any = false;
    *intact = true;
    for (uint32_t index = 0; index < scene->mesh_count; index++) {
        const tb_mesh *mesh = &scene->meshes[index];
        bool chosen = false;
        for (uint32_t run = 0; run < mesh->run_count; run++) {
            if (tb_run_selected(skin, index, run)) {
                if (!tb_channels_cover(mesh, slot, BAKE, &mesh->runs[run])) {
                    return false;
                }
                chosen = true;
            }
        }
        *intact = *intact && (!chosen || tb_channels_intact(mesh, slot, BAKE));
        any |= chosen;
    }
    return any;
}

bool tb_face_run_is_projected(const tb_mesh *mesh, uint32_t run) {
    bool found = false;
    for (int set = 1; set < TB_MAX_UV_SETS; set++) {
        found |= tb_channels_cover(mesh, (tb_slot)(TB_UV0 + set), BAKE, &mesh->runs[run]);
    }
    return found;
}

int tb_face_projected_set(const tb_scene *scene, const tb_selection *skin, bool *intact) {
    for (int set = 1; set < TB_MAX_UV_SETS; set++) {
        if (covers(scene, skin, (tb_slot)(TB_UV0 + set), intact)) {
            return set;
        }
    }
    *intact = false;
    return 0;
}

static tb_status project_mesh(const tb_scene *scene, uint32_t index, const tb_rig_frame *frame,
                              tb_arena *arena, tb_attribute *uvs, tb_log *log) {
    const tb_mesh *mesh = &scene->meshes[index];
    tb_posed_mesh posed;
    TB_TRY(tb_face_pose(scene, index, arena, &posed, log));
    tb_vec2 *values = TB_NEW(arena, tb_vec2, mesh->vertex_count);
    if (!values) {
        return tb_out_of_memory(log);
    }
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        tb_vec2 place =
            tb_rig_place(frame, tb_transform_point(&frame->from_world, posed.positions[i]));
        float down = scene->v_up ? place.y : -place.y;
        values[i].x = tb_clamp(0.5F + place.x / (2 * TB_PROJECTION_REACH), BORDER, 1 - BORDER);
        values[i].y = tb_clamp(0.5F + down / (2 * TB_PROJECTION_REACH), BORDER, 1 - BORDER);
    }
    *uvs = (tb_attribute){&values->x, mesh->vertex_count, 2, mesh->corner_vertices};
    return TB_OK;
}

static tb_status edit_set(const tb_scene *scene, const tb_selection *chosen,
                          const tb_attribute *uvs, const tb_model_traits *traits, tb_arena *arena,
                          tb_face_projection *projection, tb_log *log) {
    tb_slot slot = (tb_slot)(TB_UV0 + projection->uv_set);
    if (!(traits->slots >> slot & 1)) {
        return tb_fail(log, TB_UNSUPPORTED,
                       "%s has no place for UV set %d; an OBJ can become a .glb", traits->name,
                       projection->uv_set);
    }
    projection->edit_count = 0;
    for (uint32_t mesh = 0; mesh < scene->mesh_count; mesh++) {
        if (!chosen->runs[mesh]) {
            continue;
        }
        tb_channel_bake bake = {BAKE,
                                slot,
                                traits->uv_width,
                                "rg",
                                uvs[mesh],
                                chosen->runs[mesh],
                                !traits->corner_data,
                                .advice = "choose another `uv`"};
        tb_edit *edit = &projection->edits[projection->edit_count];
        TB_TRY(tb_channels_edit(&scene->meshes[mesh], &bake, arena, edit, log));
        edit->mesh = mesh;
        projection->edit_count += tb_edit_changes(&scene->meshes[mesh], edit);
    }
    return TB_OK;
}

tb_status tb_face_project(const tb_scene *scene, const tb_anatomy *anatomy,
                          const tb_rig_frame *frame, const tb_model_traits *traits, tb_arena *arena,
                          tb_face_projection *projection, tb_log *log) {
    tb_selection skin;
    tb_selection chosen;
    TB_TRY(tb_anatomy_select(scene, anatomy, 1U << TB_FEATURE_FACE, NULL, arena, &skin, log));
    tb_selection shaded;
    unsigned features = 1U << TB_FEATURE_FACE | (unsigned)anatomy->is_overlaid
                                                    << TB_FEATURE_OVERLAY;
    TB_TRY(tb_anatomy_select(scene, anatomy, features, NULL, arena, &shaded, log));
    TB_TRY(tb_face_select_material(scene, anatomy, &shaded, arena, &chosen, log));
    tb_attribute *uvs = TB_NEW(arena, tb_attribute, scene->mesh_count);
    projection->edits = TB_NEW(arena, tb_edit, scene->mesh_count);
    if (!uvs || !projection->edits) {
        return tb_out_of_memory(log);
    }
    for (uint32_t mesh = 0; mesh < scene->mesh_count; mesh++) {
        TB_TRY(chosen.runs[mesh] ? project_mesh(scene, mesh, frame, arena, &uvs[mesh], log)
                                 : TB_OK);
    }
    bool intact = false;
    int earlier = tb_face_projected_set(scene, &skin, &intact);
    if (earlier > 0 && projection->uv_set > 0 && projection->uv_set != earlier) {
        return tb_fail(log, TB_BAD_INPUT,
                       "its face is already projected into UV set %d; drop `uv`, or start from the "
                       "original model",
                       earlier);
    }
    projection->uv_set = earlier > 0 ? earlier : projection->uv_set;
    if (projection->uv_set > 0) {
        return edit_set(scene, &chosen, uvs, traits, arena, projection, log);
    }
    for (projection->uv_set = 1; projection->uv_set < TB_MAX_UV_SETS; projection->uv_set++) {
        tb_log attempt = {0};
        tb_status status = edit_set(scene, &chosen, uvs, traits, arena, projection, &attempt);
        bool taken = status == TB_BAD_INPUT || (status == TB_UNSUPPORTED && projection->uv_set > 1);
        if (!taken) {
            tb_log_merge(log, &attempt);
            return status;
        }
    }
    return tb_fail(log, TB_BAD_INPUT, "all of the face's UV sets are in use; remove one");
}
