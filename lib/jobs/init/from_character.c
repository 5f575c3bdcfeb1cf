/* A project for the user's own character. The manifest names none of the character's textures: they
 * are bound at each build, as for `preview` alone. Only a choice that is unsure is written down. */
#include "conventions/project.h"
#include "jobs/init/draft.h"
#include "jobs/init/init.h"
#include "jobs/job_output.h"
#include "jobs/reference/reference.h"

/* The key for each use that the preview draws. */
static const char *const keys[TB_USE_COUNT] = {
    [TB_USE_BASE] = "base-map",     [TB_USE_SHADE] = "shadow-map",
    [TB_USE_NORMAL] = "normal-map", [TB_USE_EMISSION] = "emission-map",
    [TB_USE_MATCAP] = "matcap",     [TB_USE_LIGHTMAP] = "lightmap",
    [TB_USE_RAMP] = "ramp",         [TB_USE_SPECULAR_RAMP] = "specular-ramp",
    [TB_USE_FACE_MAP] = "face-map", [TB_USE_METAL_MATCAP] = "metal-matcap",
    [TB_USE_DETAIL] = "detail-map"};

static void settle_unsure_maps(draft *self) {
    const tb_scene *scene = &self->subject.model.scene;
    for (uint32_t i = 0; i < scene->material_count; i++) {
        bool is_drawn = tb_material_roles(self->subject.anatomy, (int)i) != 0;
        for (int use = 0; is_drawn && use < TB_USE_COUNT; use++) {
            const tb_bound *bound = &self->subject.bindings[i].maps[use];
            if (bound->rivals.count == 0 || !keys[use]) {
                continue;
            }
            const char *path = scene->pictures[bound->picture].path;
            draft_set_material(self, (int)i, keys[use], path);
            job_say(self->work,
                    "Check the \"%s\" of '%s' in the manifest: it is %s, but %s%s fits as well.",
                    keys[use], scene->materials[i].name, path, bound->rivals.items[0],
                    bound->rivals.count > 1 ? ", among others," : "");
        }
    }
}

static void start_preview(draft *self, const char *from) {
    json_t *later = self->preview;
    bool is_baked = strcmp(self->model, self->subject.model.path) != 0;
    self->preview =
        json_pack("{ss ss* ss}", "input", is_baked ? self->model : from, "character",
                  is_baked ? from : NULL, "look", tb_look_name((int)self->subject.look.look));
    draft_correct(self, "preview", self->preview);
    self->out_of_memory |= json_object_update_new(self->preview, later) != 0;
}

static tb_status need_utf8(job *work, const char *path) {
    json_t *text = json_string(path);
    json_decref(text);
    return text ? TB_OK
                : tb_fail(&work->log, TB_BAD_INPUT,
                          "%s: a manifest cannot hold this name, which is not UTF-8; rename it",
                          path);
}

static tb_status write_project(draft *self, const char *from, const model_choice *corrections,
                               tb_buffer texts[2]) {
    job *work = self->work;
    tb_output outputs[2] = {{0}};
    TB_TRY(init_new_path(work, self->folder, TB_MANIFEST_NAME, &outputs[1].path));
    TB_TRY(init_new_path(work, self->folder, INIT_SCHEMA, &outputs[0].path));
    TB_TRY(character_load(work, from, corrections, NULL, CHARACTER_TEXTURES, &self->subject));
    character_warn_of_missing(&self->subject, &work->log);
    self->model = self->subject.model.path;
    TB_TRY(need_utf8(work, self->model));
    TB_TRY(need_utf8(work, self->folder));
    TB_TRY(draft_choose_steps(self));
    start_preview(self, from);
    settle_unsure_maps(self);
    reference_schema(&texts[0]);
    TB_TRY(texts[0].failed ? tb_out_of_memory(&work->log) : draft_print(self, &texts[1]));
    tb_span spans[2];
    for (int i = 0; i < 2; i++) {
        spans[i] = tb_buffer_span(&texts[i]);
        outputs[i] = (tb_output){outputs[i].path, &spans[i], 1};
    }
    TB_TRY(job_write_all(work, outputs, 2));
    job_say(work,
            "Wrote a project for %s in %s. Run toonbake build there, and open out/preview.png.",
            self->subject.model.path, self->folder);
    return TB_OK;
}

tb_status init_from_corrected(job *work, const char *folder, const char *from,
                              const model_choice *corrections) {
    draft self = {work, folder, .steps = json_array(), .preview = json_object()};
    tb_buffer texts[2] = {{0}};
    tb_status status = write_project(&self, from, corrections, texts);
    tb_buffer_free(&texts[0]);
    tb_buffer_free(&texts[1]);
    json_decref(self.steps);
    json_decref(self.preview);
    character_free(&self.subject);
    return status;
}

tb_status init_from_character(job *work, const char *folder, const char *from) {
    return init_from_corrected(work, folder, from, NULL);
}
