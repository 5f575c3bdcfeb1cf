#include "model_choice.h"

static const struct {
    const char *name;
    tb_vec3 axis;
} forwards[] = {
    {"auto"},           {"+z", {0, 0, 1}}, {"-z", {0, 0, -1}}, {"+x", {1, 0, 0}},
    {"-x", {-1, 0, 0}}, {"+y", {0, 1, 0}}, {"-y", {0, -1, 0}}, {NULL},
};

static const char *forward_name(int index) {
    return forwards[index].name;
}

const option model_part_options[] = {
    {"part", OPTION_TEXTS, offsetof(model_choice, parts), "NAME",
     "A mesh, node or material name, or MESH/MATERIAL; may repeat", "the whole model"},
    {0},
};

const option model_choice_options[] = {
    {"parts", OPTION_INCLUDE, .members = model_part_options},
    {"forward", OPTION_CHOICE, offsetof(model_choice, forward), "AXIS",
     "The axis of the file that the character faces", .choices = forward_name},
    {0},
};

static tb_status turn_forward(tb_scene *scene, int forward, tb_log *log) {
    tb_vec3 facing = tb_normalize(tb_transform_vector(&scene->root, forwards[forward].axis));
    if (fabsf(facing.y) > 0.5F) {
        return tb_fail(log, TB_BAD_USAGE, "`forward` %s is this file's vertical axis; use another",
                       forwards[forward].name);
    }
    float yaw = tb_degrees(atan2f(facing.x, facing.z));
    scene->root = tb_affine_multiply(tb_affine_rotation((tb_vec3){0, 1, 0}, -yaw), scene->root);
    return tb_scene_update(scene, log);
}

tb_status model_choice_read(job *work, const char *path, const model_choice *choice,
                            bool geometry_only, tb_model *model, tb_selection *selection) {
    TB_TRY(job_read_model(work, path, geometry_only, model));
    tb_log *log = &work->log;
    if (choice->forward > 0) {
        TB_TRY(tb_blame(log, turn_forward(&model->scene, choice->forward, log), path));
    }
    return tb_blame(log,
                    tb_scene_select(&model->scene, choice->parts.items, choice->parts.count,
                                    &model->arena, selection, log),
                    path);
}
