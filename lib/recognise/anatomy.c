/* Roles by the parts' names, and landmarks by a face's usual proportions. */
#include "recognise/anatomy.h"

#include "mesh/surface.h"
#include "recognise/names.h"

static tb_feature named_feature(const tb_scene *scene, const tb_anatomy_part *part) {
    static const tb_feature features[TB_HINT_COUNT] = {
        TB_FEATURE_CLOTH, TB_FEATURE_SKIN,   TB_FEATURE_SKIN,    TB_FEATURE_SKIN,
        TB_FEATURE_FACE,  TB_FEATURE_FACE,   TB_FEATURE_FACE,    TB_FEATURE_CLOTH,
        TB_FEATURE_HAIR,  TB_FEATURE_MOUTH,  TB_FEATURE_EYES,    TB_FEATURE_EYES,
        TB_FEATURE_BROWS, TB_FEATURE_LASHES, TB_FEATURE_OVERLAY, TB_FEATURE_CLOTH};
    tb_hint hint =
        part->material < 0 ? TB_HINT_NONE : tb_name_hint(scene->materials[part->material].name);
    return features[hint ? hint : tb_name_hint(scene->nodes[part->node].name)];
}

static void place_face(tb_anatomy *anatomy, tb_vec3 low, tb_vec3 high) {
    static const tb_vec2 usual[] = {{-0.22F, 0.5F}, {0.22F, 0.5F}, {0, 0.3F}, {0, 0.17F}, {0, 0}};
    float width = high.x - low.x;
    float middle = (low.x + high.x) / 2;
    for (int i = 0; i < TB_LANDMARK_COUNT; i++) {
        anatomy->landmarks.points[i] =
            (tb_vec3){middle + usual[i].x * width, low.y + usual[i].y * width, high.z};
        anatomy->landmarks.evidence[i] = "a face's usual proportions";
    }
    anatomy->landmarks.width = width;
    anatomy->landmarks.eye_size = (tb_vec2){0.22F * width, 0.16F * width};
    anatomy->head.frame = tb_affine_identity();
    anatomy->head.frame.origin = (tb_vec3){middle, low.y + width / 2, high.z - width / 2};
    anatomy->head.radius = width / 2;
    anatomy->head_evidence = anatomy->face_evidence = "its name";
    anatomy->doubt = NULL;
}

tb_status tb_anatomy_find(const tb_scene *scene, const tb_anatomy_options *options, tb_arena *arena,
                          tb_anatomy *anatomy, tb_log *log) {
    size_t count = 0;
    for (uint32_t i = 0; i < scene->node_count; i++) {
        count += scene->nodes[i].mesh < 0 ? 0 : scene->meshes[scene->nodes[i].mesh].run_count;
    }
    *anatomy = (tb_anatomy){.features = TB_NEW(arena, uint8_t *, scene->mesh_count),
                            .parts = TB_NEW(arena, tb_anatomy_part, count),
                            .doubt = "no face was found; name it with `part`"};
    if (!anatomy->features || !anatomy->parts) {
        return tb_out_of_memory(log);
    }
    for (uint32_t i = 0; i < scene->mesh_count; i++) {
        if (!(anatomy->features[i] = TB_NEW(arena, uint8_t, scene->meshes[i].face_count))) {
            return tb_out_of_memory(log);
        }
    }
    tb_vec3 low[2] = {{INFINITY, INFINITY, INFINITY}, {INFINITY, INFINITY, INFINITY}};
    tb_vec3 high[2] = {tb_scale(low[0], -1), tb_scale(low[0], -1)};
    for (uint32_t i = 0; i < scene->node_count; i++) {
        const tb_node *node = &scene->nodes[i];
        if (node->mesh < 0 || node->hidden) {
            continue;
        }
        const tb_mesh *mesh = &scene->meshes[node->mesh];
        tb_posed_mesh posed;
        TB_TRY(tb_node_pose(scene, node, arena, &posed, log));
        for (uint32_t k = 0; k < mesh->run_count; k++) {
            const tb_mesh_run *run = &mesh->runs[k];
            tb_anatomy_part *part = &anatomy->parts[anatomy->part_count++];
            *part = (tb_anatomy_part){i, k, tb_run_material(node, run), .evidence = "its name"};
            const bool *told = options->face_within ? options->face_within->runs[node->mesh] : NULL;
            tb_feature feature = told && told[k] ? TB_FEATURE_FACE : named_feature(scene, part);
            bool is_face = feature == TB_FEATURE_FACE;
            part->areas[feature] = (float)run->face_count;
            anatomy->head.node = is_face ? (int)i : anatomy->head.node;
            for (uint32_t face = 0; face < run->face_count; face++) {
                anatomy->features[node->mesh][run->first_face + face] = (uint8_t)feature;
            }
            for (uint32_t c = tb_run_start(mesh, run); c < tb_run_end(mesh, run); c++) {
                low[is_face] = tb_min3(low[is_face], posed.positions[mesh->corner_vertices[c]]);
                high[is_face] = tb_max3(high[is_face], posed.positions[mesh->corner_vertices[c]]);
            }
        }
    }
    anatomy->height = tb_max(tb_max(high[0].y, high[1].y) - tb_min(low[0].y, low[1].y), 0);
    if (low[1].x < high[1].x) {
        place_face(anatomy, low[1], high[1]);
    }
    return TB_OK;
}
