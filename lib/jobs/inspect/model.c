#include "jobs/inspect/inspect.h"
#include "mesh/selection.h"

static const char *label_of(character *self, int material) {
    const char *label = tb_material_label(&self->model.scene, material, &self->model.arena);
    return label ? label : self->model.scene.materials[material].name;
}

static json_t *tell_landmarks(job *work, const tb_landmarks *landmarks, json_t *evidence) {
    json_t *told = json_object();
    for (int i = 0; i < TB_LANDMARK_COUNT; i++) {
        tb_vec3 at = landmarks->points[i];
        const char *why = landmarks->evidence[i];
        tb_buffer_print(&work->answer, "  %-10s %7.3f %7.3f %7.3f  %s\n", tb_landmark_name(i),
                        (double)at.x, (double)at.y, (double)at.z, why ? why : "");
        json_object_set_new(told, tb_landmark_name(i), job_json_vector(at));
        json_object_set_new(evidence, tb_landmark_name(i), inspect_text(why));
    }
    tb_buffer_print(&work->answer, "  %-10s %7.3f\n", "width", (double)landmarks->width);
    json_object_set_new(told, "width", json_real(landmarks->width));
    return told;
}

static json_t *tell_face(job *work, character *self) {
    const tb_anatomy *anatomy = self->anatomy;
    if (anatomy->doubt) {
        tb_buffer_print(&work->answer, "\nFace: %s\n", anatomy->doubt);
        return json_pack("{s[] sn so}", "materials", "landmarks", "doubt",
                         job_json_text(anatomy->doubt));
    }
    json_t *materials = json_array();
    tb_buffer_print(&work->answer, "\nFace:");
    for (uint32_t i = 0; i < self->model.scene.material_count; i++) {
        if (tb_material_holds_face(anatomy, (int)i)) {
            tb_buffer_print(&work->answer, " %s,", label_of(self, (int)i));
            json_array_append_new(materials, job_json_text(self->model.scene.materials[i].name));
        }
    }
    tb_buffer_print(&work->answer, " since %s\n  %-10s %s\n", anatomy->face_evidence, "head",
                    anatomy->head_evidence);
    json_t *evidence = json_pack("{so so}", "face", inspect_text(anatomy->face_evidence), "head",
                                 inspect_text(anatomy->head_evidence));
    json_t *landmarks = tell_landmarks(work, &anatomy->landmarks, evidence);
    json_object_set_new(landmarks, "midline", json_real(anatomy->head.frame.origin.x));
    int head = anatomy->head.node;
    json_t *bone = head >= 0 ? job_json_text(self->model.scene.nodes[head].name) : json_null();
    return json_pack("{so so so sn so}", "materials", materials, "landmarks", landmarks, "bone",
                     bone, "doubt", "evidence", evidence);
}

static json_t *tell_roles(job *work, unsigned roles) {
    json_t *told = json_array();
    for (int role = 0; tb_role_name(role); role++) {
        if (roles >> role & 1) {
            tb_buffer_print(&work->answer, "%s%s", json_array_size(told) > 0 ? ", " : "",
                            tb_role_name(role));
            json_array_append_new(told, json_string(tb_role_name(role)));
        }
    }
    return told;
}

static void tell_evidence(json_t *told, const char *key, const char *evidence) {
    json_object_set_new(json_object_get(told, "evidence"), key, job_json_text(evidence));
}

static void tell_map(job *work, character *self, const tb_bound *bound, const char *use,
                     json_t *told) {
    const char *file = bound->picture >= 0 ? inspect_picture_name(self, bound->picture) : NULL;
    json_object_set_new(told, use, inspect_text(file));
    if (!bound->evidence) {
        return;
    }
    tell_evidence(told, use, bound->evidence);
    if (!file) {
        tb_buffer_print(&work->answer, "    %-13s missing: %s\n", use, bound->missing);
        return;
    }
    tb_buffer_print(&work->answer, "    %-13s %s (%s)\n", use, tb_path_name(file), bound->evidence);
    if (bound->rivals.count > 0) {
        json_t *candidates = json_pack("[o]", job_json_text(file));
        for (size_t i = 0; i < bound->rivals.count; i++) {
            tb_buffer_print(&work->answer, "    %-13s unsure: or %s\n", "", bound->rivals.items[i]);
            json_array_append_new(candidates, job_json_text(bound->rivals.items[i]));
        }
        json_object_set_new(json_object_get(told, "unsure"), use, candidates);
    }
}

static void tell_shader_values(job *work, const tb_binding *binding, json_t *told) {
    json_t *bands = json_array();
    for (int id = 0; id < TB_MAX_RAMP_MATERIALS && binding->bands[id] >= 0; id++) {
        tb_buffer_print(&work->answer, id == 0 ? "    bands         %d" : ", %d",
                        binding->bands[id]);
        json_array_append_new(bands, json_integer(binding->bands[id]));
    }
    tb_buffer_print(&work->answer, "%s", binding->bands[0] >= 0 ? " by rising id\n" : "");
    json_object_set_new(told, "bands", bands);
    const char *target =
        binding->face_target >= 0 ? tb_face_target_name(binding->face_target) : NULL;
    if (target) {
        tb_buffer_print(&work->answer, "    %-13s %s (by the shader's names)\n", "face_target",
                        target);
    }
    json_object_set_new(told, "face_target", inspect_text(target));
}

static json_t *tell_material(job *work, character *self, int index, bool used) {
    static const char *const alpha_names[] = {"opaque", "cutout", "blend"};
    const tb_material *material = &self->model.scene.materials[index];
    const tb_binding *binding = &self->bindings[index];
    const char *alpha = alpha_names[material->alpha_mode];
    tb_buffer_print(&work->answer, "  %s: ", label_of(self, index));
    unsigned roles = tb_material_roles(self->anatomy, index);
    json_t *told = json_pack(
        "{so so so ss sb so s{} s{}}", "name", job_json_text(material->name), "part",
        job_json_text(label_of(self, index)), "roles", tell_roles(work, roles), "alpha", alpha,
        "double_sided", material->double_sided, "unity_material",
        inspect_text(binding->engine ? binding->engine->path : NULL), "evidence", "unsure");
    const char *why_no_role = used ? "not drawn" : "not used";
    tb_buffer_print(&work->answer, "%s; %s%s\n", roles ? "" : why_no_role, alpha,
                    material->double_sided ? ", double-sided" : "");
    if (binding->engine) {
        tb_buffer_print(&work->answer, "    %-13s %s (%s)\n", "unity",
                        tb_path_name(binding->engine->path), binding->engine_evidence);
        tell_evidence(told, "unity_material", binding->engine_evidence);
    }
    if (binding->alpha_evidence) {
        tell_evidence(told, "alpha", binding->alpha_evidence);
    }
    if (binding->alpha_evidence && material->alpha_mode != TB_OPAQUE) {
        tb_buffer_print(&work->answer, "    %-13s %s (%s)\n", "alpha", alpha,
                        binding->alpha_evidence);
    }
    for (int use = 0; use < TB_USE_COUNT; use++) {
        tb_bound bound = binding->maps[use];
        bool repeats_base =
            use == TB_USE_SHADE && bound.picture == binding->maps[TB_USE_BASE].picture;
        bound.evidence = repeats_base ? NULL : bound.evidence;
        tell_map(work, self, &bound, tb_use_name(use), told);
    }
    tell_shader_values(work, binding, told);
    return told;
}

static int main_feature(const float *areas) {
    int largest = 0;
    for (int feature = 1; feature < TB_FEATURE_COUNT; feature++) {
        largest = areas[feature] > areas[largest] ? feature : largest;
    }
    return largest;
}

/* The runs of one node with one material, which an FBX may have in thousands. */
static tb_anatomy_part merge_runs(const tb_anatomy *anatomy, size_t first, bool *merged) {
    tb_anatomy_part whole = anatomy->parts[first];
    for (size_t i = first + 1; i < anatomy->part_count && anatomy->parts[i].node == whole.node;
         i++) {
        const tb_anatomy_part *part = &anatomy->parts[i];
        for (int k = 0; part->material == whole.material && k < TB_FEATURE_COUNT; k++) {
            whole.areas[k] += part->areas[k];
            merged[i] = true;
        }
    }
    return whole;
}

static json_t *tell_part(job *work, character *self, const tb_anatomy_part *part) {
    const tb_scene *scene = &self->model.scene;
    const tb_node *node = &scene->nodes[part->node];
    const char *mesh = *node->name ? node->name : scene->meshes[node->mesh].name;
    const char *material = part->material >= 0 ? label_of(self, part->material) : NULL;
    const char *name = tb_arena_format(&self->model.arena, "%s%s%s", mesh,
                                       material && *mesh ? "/" : "", material ? material : "");
    const char *feature = tb_feature_name(main_feature(part->areas));
    const char *evidence = part->hidden ? part->hidden : part->evidence;
    tb_buffer_print(&work->answer, "  %s: %s", name ? name : mesh,
                    part->hidden ? "hidden" : feature);
    if (evidence) {
        tb_buffer_print(&work->answer, " (%s)", evidence);
    }
    tb_buffer_print(&work->answer, "\n");
    return json_pack("{so so so ss sb so}", "name", inspect_text(name), "mesh", job_json_text(mesh),
                     "material", inspect_text(material), "mostly", feature, "hidden",
                     part->hidden != NULL, "evidence", inspect_text(evidence));
}

tb_status inspect_model(job *work, character *self) {
    const tb_anatomy *anatomy = self->anatomy;
    const bool *used = tb_materials_in_use(&self->model.scene, &self->model.arena);
    bool *merged = TB_NEW(&self->model.arena, bool, anatomy->part_count);
    if (!used || !merged) {
        return tb_out_of_memory(&work->log);
    }
    job_set(work, "face", tell_face(work, self));
    json_t *materials = json_array();
    tb_buffer_print(&work->answer, "\nMaterials\n");
    for (uint32_t i = 0; i < self->model.scene.material_count; i++) {
        json_array_append_new(materials, tell_material(work, self, (int)i, used[i]));
    }
    job_set(work, "materials", materials);
    json_t *parts = json_array();
    tb_buffer_print(&work->answer, "\nParts, as MESH/MATERIAL, and what each mostly is\n");
    for (size_t i = 0; i < anatomy->part_count; i++) {
        if (!merged[i]) {
            tb_anatomy_part whole = merge_runs(anatomy, i, merged);
            json_array_append_new(parts, tell_part(work, self, &whole));
        }
    }
    job_set(work, "parts", parts);
    return TB_OK;
}
