/* The names of roles, and the questions that callers ask of a finished anatomy. */
#include "recognise/anatomy.h"

/* Less than this share of a material is a stray patch, and not one of its roles. */
#define FAIR_SHARE 0.03F

const char *tb_feature_name(int feature) {
    static const char *const names[] = {"face",   "eyes",  "hair",  "skin",    "cloth",
                                        "lashes", "brows", "mouth", "overlay", NULL};
    return names[feature];
}

const char *tb_role_name(int role) {
    return role < TB_PART_ROLE_COUNT ? tb_feature_name(role) : NULL;
}

const char *tb_landmark_name(int landmark) {
    static const char *const names[] = {"left-eye", "right-eye", "nose", "mouth", "chin", NULL};
    return names[landmark];
}

static tb_role role_of(tb_feature feature) {
    switch (feature) {
    case TB_FEATURE_LASHES:
    case TB_FEATURE_BROWS:
        return TB_ROLE_EYES;
    case TB_FEATURE_MOUTH:
    case TB_FEATURE_OVERLAY:
        return TB_ROLE_SKIN;
    default:
        return (tb_role)feature;
    }
}

unsigned tb_role_features(tb_role role) {
    unsigned features = 0;
    for (int feature = 0; feature < TB_FEATURE_COUNT; feature++) {
        features |= (unsigned)(role_of((tb_feature)feature) == role) << feature;
    }
    return features;
}

tb_status tb_anatomy_need_face(const tb_anatomy *anatomy, tb_log *log) {
    return anatomy->doubt ? tb_fail(log, TB_BAD_INPUT, "%s", anatomy->doubt) : TB_OK;
}

static bool select_in_run(const tb_mesh *mesh, uint32_t run, const uint8_t *by_face,
                          unsigned features, const bool *allowed, bool *faces) {
    bool any = false;
    uint32_t first = mesh->runs[run].first_face;
    for (uint32_t face = first; face < first + mesh->runs[run].face_count; face++) {
        faces[face] = (features >> by_face[face] & 1) && (!allowed || allowed[face]);
        any = any || faces[face];
    }
    return any;
}

tb_status tb_anatomy_select(const tb_scene *scene, const tb_anatomy *anatomy, unsigned features,
                            const tb_selection *within, tb_arena *arena, tb_selection *selection,
                            tb_log *log) {
    tb_selection found = {TB_NEW(arena, bool *, scene->mesh_count),
                          TB_NEW(arena, bool *, scene->mesh_count)};
    bool **faces = TB_NEW(arena, bool *, scene->mesh_count);
    if (!found.runs || !found.faces || !faces) {
        return tb_out_of_memory(log);
    }
    for (size_t i = 0; i < anatomy->part_count; i++) {
        const tb_anatomy_part *part = &anatomy->parts[i];
        int index = scene->nodes[part->node].mesh;
        const tb_mesh *mesh = &scene->meshes[index];
        if (part->hidden || (within && !(within->runs[index] && within->runs[index][part->run]))) {
            continue;
        }
        faces[index] = faces[index] ? faces[index] : TB_NEW(arena, bool, mesh->face_count);
        if (!faces[index]) {
            return tb_out_of_memory(log);
        }
        const bool *allowed = within && within->faces ? within->faces[index] : NULL;
        if (!select_in_run(mesh, part->run, anatomy->features[index], features, allowed,
                           faces[index])) {
            continue;
        }
        if (!found.runs[index] && !(found.runs[index] = TB_NEW(arena, bool, mesh->run_count))) {
            return tb_out_of_memory(log);
        }
        found.runs[index][part->run] = true;
        found.faces[index] = faces[index];
    }
    *selection = found;
    return TB_OK;
}

unsigned tb_material_roles(const tb_anatomy *anatomy, int material) {
    float own[TB_PART_ROLE_COUNT] = {0};
    float everywhere[TB_PART_ROLE_COUNT] = {0};
    float total = 0;
    for (size_t i = 0; i < anatomy->part_count; i++) {
        const tb_anatomy_part *part = &anatomy->parts[i];
        for (int feature = 0; feature < TB_FEATURE_COUNT; feature++) {
            tb_role role = role_of((tb_feature)feature);
            float area = part->areas[feature];
            everywhere[role] += area;
            own[role] += part->material == material ? area : 0;
            total += part->material == material ? area : 0;
        }
    }
    unsigned roles = 0;
    for (int role = 0; role < TB_PART_ROLE_COUNT; role++) {
        bool much_of_role = own[role] > FAIR_SHARE * everywhere[role];
        bool much_of_material = own[role] > FAIR_SHARE * total;
        bool all_of_material = own[role] > (1 - FAIR_SHARE) * total;
        bool has = much_of_role || (role == TB_ROLE_FACE ? all_of_material : much_of_material);
        roles |= (unsigned)has << role;
    }
    return roles;
}
