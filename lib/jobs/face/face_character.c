#include "jobs/face/face_character.h"

tb_status face_character_load(job *work, const char *path, const char *source,
                              const model_choice *choice, character_needs needs,
                              character *loaded) {
    TB_TRY(character_load(work, path, choice,
                          &(character_settings){source, .parts_hold_face = true}, needs, loaded));
    return tb_blame(&work->log, tb_anatomy_need_face(loaded->anatomy, &work->log),
                    loaded->model.path);
}

tb_status face_character_read(job *work, const char *path, const model_choice *choice,
                              character_needs needs, face_character *self) {
    tb_log *log = &work->log;
    bool has_roles = choice->roles.count > 0;
    needs = has_roles && needs < CHARACTER_ANATOMY ? CHARACTER_ANATOMY : needs;
    TB_TRY(face_character_load(work, path, self->source, choice, needs, &self->loaded));
    tb_model *model = &self->loaded.model;
    const tb_anatomy *anatomy = self->loaded.anatomy;
    const char *face = tb_role_name(TB_ROLE_FACE);
    model_choice of_face = {.roles = {&face, 1}};
    TB_TRY(model_choice_select(work, has_roles ? choice : &of_face, anatomy, model, &self->skin));
    tb_status status =
        tb_face_mesh_of(&model->scene, anatomy, &self->skin, &model->arena, &self->mesh, log);
    if (status == TB_OK && !has_roles) {
        status = tb_face_mesh_widen(&model->scene, anatomy, &self->skin, &model->arena, &self->mesh,
                                    log);
    }
    return tb_blame(log, status, model->path);
}

bool face_character_is_chosen(const job *work) {
    option_rows rows;
    options_flatten(model_choice_options, &rows);
    bool given = false;
    for (size_t i = 0; i < rows.count; i++) {
        given |= job_given(work, rows.rows[i].name);
    }
    return given;
}

tb_status face_character_texture(job *work, const face_character *self, const tb_image **texture) {
    const tb_anatomy *anatomy = self->loaded.anatomy;
    int material = -1;
    float largest = 0;
    for (size_t i = 0; i < anatomy->part_count; i++) {
        if (anatomy->parts[i].areas[TB_FEATURE_FACE] > largest) {
            largest = anatomy->parts[i].areas[TB_FEATURE_FACE];
            material = anatomy->parts[i].material;
        }
    }
    int picture = material < 0 ? -1 : self->loaded.bindings[material].maps[TB_USE_BASE].picture;
    *texture = NULL;
    return picture < 0 ? TB_OK
                       : character_image(work, &self->loaded.model, picture, texture, &work->log);
}

tb_face_target_id face_character_target(const face_character *self) {
    const tb_face_mesh *mesh = &self->mesh;
    return mesh->flips || mesh->flips_at_midline || mesh->beside_centre ? TB_FACE_LINEAR
                                                                        : TB_FACE_TWO_SIDED;
}
