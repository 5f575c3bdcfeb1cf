#include "jobs/export/vrm.h"

#include "jobs/job_output.h"

bool export_vrm_part_has(const exporter *self, size_t part, int material) {
    const preview *shown = &self->shown;
    return shown->stage->parts[part].triangle_count > 0 &&
           tb_part_material(&shown->subject.model.scene, &shown->parts.items[part]) == material;
}

tb_vec2 export_vrm_map_place(const stage_part *part, int map, uint32_t vertex) {
    const tb_texture *how = &part->style.maps[map];
    return tb_texture_place(how, part->surface[vertex].uv[how->uv_set]);
}

tb_status export_vrm_encode(exporter *self, const tb_image *image, tb_span *png) {
    tb_buffer file = {0};
    tb_status status = tb_image_encode(image, TB_PNG, &file, &self->work->log);
    bool kept = !file.data || tb_arena_adopt(&self->work->arena, file.data);
    *png = tb_buffer_span(&file);
    return kept ? status : tb_out_of_memory(&self->work->log);
}

static tb_status check_files(exporter *self) {
    const tb_model *model = &self->shown.subject.model;
    tb_log *log = &self->work->log;
    if (self->shown.stands_in || !model->scene.vrm) {
        return tb_fail(log, TB_BAD_INPUT,
                       "%s is not a VRM, and only its author can give it a VRM's bones and "
                       "licence. Save it as one with UniVRM or Blender's VRM add-on and start a "
                       "project from that, or use `to` three",
                       self->shown.settings.input);
    }
    if (!tb_path_has_extension(self->settings->output, "vrm")) {
        return tb_fail(log, TB_BAD_USAGE, "%s: a VRM is one file; end the output's name in .vrm",
                       self->settings->output);
    }
    return TB_OK;
}

static tb_status check_faces_are_mtoon(exporter *self, const tb_scene *scene) {
    const preview *shown = &self->shown;
    for (size_t i = 0; i < shown->parts.count; i++) {
        int material = tb_part_material(&shown->subject.model.scene, &shown->parts.items[i]);
        if (export_vrm_is_face(&shown->stage->parts[i]) &&
            (material < 0 || !scene->materials[material].toon)) {
            return tb_fail(&self->work->log, TB_BAD_INPUT,
                           "%s: the face's material '%s' is not MToon, the only VRM material that "
                           "can draw a face shadow. Switch it to MToon in UniVRM or Blender's VRM "
                           "add-on, save the VRM and build again",
                           shown->settings.input, export_part_name(self, i));
        }
    }
    return TB_OK;
}

static tb_status write_model(exporter *self, tb_model *model) {
    job *work = self->work;
    const tb_scene *scene = &model->scene;
    TB_TRY(check_faces_are_mtoon(self, scene));
    tb_vrm_change *changes = TB_NEW(&work->arena, tb_vrm_change, scene->material_count);
    if (!changes) {
        return tb_out_of_memory(&work->log);
    }
    job_set(work, "faces", json_array());
    job_set(work, "widths", json_array());
    for (int i = 0; i < (int)scene->material_count; i++) {
        if (scene->materials[i].toon) {
            bool old = tb_vrm_material_is_old(model, i);
            TB_TRY(tb_blame(&work->log, export_vrm_face(self, i, old, &changes[i]), model->path));
            TB_TRY(export_vrm_widths(self, i, old, &changes[i]));
        }
    }
    if (json_array_size(json_object_get(work->result, "faces")) == 0) {
        tb_warn(&work->log, "\"preview\" has no \"face-map\", so the face is shaded as before; "
                            "draw one with 'toonbake face draw'");
    }
    export_vrm_leave_out(self);
    tb_vrm_plan(model, changes);
    return job_write_model(work, self->settings->output, model, NULL, 0);
}

tb_status export_vrm(exporter *self) {
    TB_TRY(check_files(self));
    self->shown.pose = (tb_pose){0}; /* textures are made for the model as it is saved */
    TB_TRY(preview_stage(&self->shown, 0));
    tb_model model;
    tb_status status = job_read_model(self->work, self->shown.subject.model.path, false, &model);
    status = status == TB_OK ? write_model(self, &model) : status;
    tb_model_free(&model);
    self->next = "It needs only stock MToon: open it in any VRM program.";
    return status;
}
