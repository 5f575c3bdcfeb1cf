#include "model_choice.h"

#include "jobs/character.h"

#include <string.h>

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

static const option picking_options[] = {
    {"part", OPTION_TEXTS, offsetof(model_choice, parts), "NAME",
     "A mesh, node or material name, or MESH/MATERIAL; may repeat", "the whole model"},
    {"role", OPTION_TEXTS, offsetof(model_choice, roles), "ROLE",
     "Only what is face, eyes, hair, skin or cloth; may repeat"},
    {0},
};

static const option role_options[] = {
    {"assign", OPTION_TEXTS, offsetof(model_choice, assignments), "PART=ROLE",
     "Says what a part is, where it is recognised wrongly; may repeat"},
    {"hide", OPTION_TEXTS, offsetof(model_choice, hide), "PART",
     "A part that is not drawn, and has no role; may repeat", "effect shells"},
    {"show", OPTION_TEXTS, offsetof(model_choice, show), "PART",
     "A part that is drawn though it was taken for an effect shell; may repeat"},
    {0},
};

static const option placing_options[] = {
    {"forward", OPTION_CHOICE, offsetof(model_choice, forward), "AXIS",
     "The axis of the file that the character faces", .choices = forward_name},
    {"landmark", OPTION_TEXTS, offsetof(model_choice, landmarks), "NAME=X,Y",
     "Places left-eye, right-eye, nose, mouth or chin, or sets width=W; may repeat"},
    {0},
};

const option model_part_options[] = {
    {"picking", OPTION_INCLUDE, .members = picking_options},
    {"roles", OPTION_INCLUDE, .members = role_options},
    {0},
};

const option model_override_options[] = {
    {"placing", OPTION_INCLUDE, .members = placing_options},
    {"roles", OPTION_INCLUDE, .members = role_options},
    {0},
};

const option model_choice_options[] = {
    {"picking", OPTION_INCLUDE, .members = picking_options},
    {"overrides", OPTION_INCLUDE, .members = model_override_options},
    {0},
};

void model_choice_print_key(const model_choice *choice, tb_buffer *key) {
    const tb_strings lists[] = {choice->parts, choice->roles, choice->assignments,
                                choice->hide,  choice->show,  choice->landmarks};
    for (size_t list = 0; list < TB_COUNT(lists); list++) {
        for (size_t i = 0; i < lists[list].count; i++) {
            tb_buffer_print(key, "%zu:%s", strlen(lists[list].items[i]), lists[list].items[i]);
        }
        tb_buffer_print(key, ";");
    }
    tb_buffer_print(key, "%d;", choice->forward);
}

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

tb_status model_choice_open(job *work, const char *path, const model_choice *choice,
                            bool geometry_only, tb_model *model) {
    TB_TRY(job_read_model(work, path, geometry_only, model));
    tb_log *log = &work->log;
    return choice->forward > 0
               ? tb_blame(log, turn_forward(&model->scene, choice->forward, log), path)
               : TB_OK;
}

/* A mistyped value is bad usage on the command line, and bad input in a manifest. */
static tb_status typing_error(const job *work) {
    return work->folder ? TB_BAD_INPUT : TB_BAD_USAGE;
}

static tb_status select_parts(job *work, tb_strings parts, tb_model *model,
                              tb_selection *selection) {
    return tb_blame(&work->log,
                    tb_scene_select(&model->scene, parts.items, parts.count, &model->arena,
                                    selection, &work->log),
                    model->path);
}

/* Cuts NAME=VALUE at its last sign, since a part's name may hold one. */
static tb_status cut_pair(job *work, const char *text, const char *form, const char **name,
                          const char **value) {
    const char *sign = strrchr(text, '=');
    if (!sign) {
        return tb_fail(&work->log, typing_error(work), "'%s' has no '='; write %s", text, form);
    }
    tb_span before = tb_trim((tb_span){(const uint8_t *)text, (size_t)(sign - text)});
    tb_span after = tb_trim(tb_span_of(sign + 1));
    *name = tb_arena_text(&work->arena, before.data, before.size);
    *value = tb_arena_text(&work->arena, after.data, after.size);
    return *name && *value ? TB_OK : tb_out_of_memory(&work->log);
}

static tb_status read_assignment(job *work, const char *text, tb_model *model,
                                 tb_assignment *assignment) {
    const char *part = NULL;
    const char *role = NULL;
    int feature = 0;
    TB_TRY(cut_pair(work, text, "PART=ROLE, as in Bangs=hair", &part, &role));
    TB_TRY(tb_choose(tb_feature_name, role, &feature, typing_error(work), &work->log));
    assignment->feature = (tb_feature)feature;
    return select_parts(work, (tb_strings){&part, 1}, model, &assignment->where);
}

static const char *measure_name(int index) {
    if (index == TB_LANDMARK_COUNT) {
        return "width";
    }
    return index < TB_LANDMARK_COUNT ? tb_landmark_name(index) : NULL;
}

/* A third number is allowed, so that a place can be copied from `inspect`. */
static tb_status read_landmark(job *work, const char *text, tb_anatomy_options *options) {
    const char *name = NULL;
    const char *value = NULL;
    int index = 0;
    TB_TRY(cut_pair(work, text, "NAME=X,Y, as in nose=0,1.42", &name, &value));
    TB_TRY(tb_choose(measure_name, name, &index, typing_error(work), &work->log));
    double *numbers = NULL;
    size_t count = 0;
    bool parsed = options_parse_numbers(value, &work->arena, &numbers, &count);
    if (index == TB_LANDMARK_COUNT) {
        if (!parsed || count != 1 || !((float)numbers[0] > 0) || isinf((float)numbers[0])) {
            return tb_fail(&work->log, typing_error(work), "the width must be a number above 0");
        }
        options->face_width = (float)numbers[0];
        return TB_OK;
    }
    if (!parsed || count < 2 || count > 3) {
        return tb_fail(&work->log, typing_error(work),
                       "'%s' is not a place; write its X and Y, as in %s=0,1.42", value, name);
    }
    options->placed[index] = true;
    options->places[index] = (tb_vec2){(float)numbers[0], (float)numbers[1]};
    return TB_OK;
}

tb_status model_choice_recognise(job *work, const model_choice *choice, tb_anatomy_options options,
                                 tb_model *model, tb_anatomy *anatomy) {
    tb_log *log = &work->log;
    tb_assignment *assignments = TB_NEW(&model->arena, tb_assignment, choice->assignments.count);
    if (!assignments) {
        return tb_out_of_memory(log);
    }
    for (size_t i = 0; i < choice->assignments.count; i++) {
        const char *text = choice->assignments.items[i];
        TB_TRY(tb_blame(log, read_assignment(work, text, model, &assignments[i]), "`assign`"));
    }
    options.assignments = assignments;
    options.assignment_count = choice->assignments.count;
    for (size_t i = 0; i < choice->landmarks.count; i++) {
        const char *text = choice->landmarks.items[i];
        TB_TRY(tb_blame(log, read_landmark(work, text, &options), "`landmark`"));
    }
    tb_selection hide;
    tb_selection show;
    if (choice->hide.count > 0) {
        TB_TRY(tb_blame(log, select_parts(work, choice->hide, model, &hide), "`hide`"));
        options.hide = &hide;
    }
    if (choice->show.count > 0) {
        TB_TRY(tb_blame(log, select_parts(work, choice->show, model, &show), "`show`"));
        options.show = &show;
    }
    return tb_blame(log, tb_anatomy_find(&model->scene, &options, &model->arena, anatomy, log),
                    model->path);
}

static tb_status read_roles(job *work, tb_strings roles, unsigned *features) {
    *features = 0;
    for (size_t i = 0; i < roles.count; i++) {
        int role = 0;
        tb_status status =
            tb_choose(tb_role_name, roles.items[i], &role, typing_error(work), &work->log);
        TB_TRY(tb_blame(&work->log, status, "`role`"));
        *features |= tb_role_features((tb_role)role);
    }
    return TB_OK;
}

static bool is_empty(const tb_scene *scene, const tb_selection *selection) {
    for (uint32_t i = 0; i < scene->mesh_count; i++) {
        if (selection->runs[i]) {
            return false;
        }
    }
    return true;
}

tb_status model_choice_select(job *work, const model_choice *choice, const tb_anatomy *anatomy,
                              tb_model *model, tb_selection *selection) {
    tb_log *log = &work->log;
    TB_TRY(select_parts(work, choice->parts, model, selection));
    if (choice->roles.count == 0) {
        return TB_OK;
    }
    unsigned features = 0;
    TB_TRY(read_roles(work, choice->roles, &features));
    if (features >> TB_FEATURE_FACE & 1) {
        TB_TRY(tb_blame(log, tb_anatomy_need_face(anatomy, log), model->path));
    }
    TB_TRY(tb_anatomy_select(&model->scene, anatomy, features, selection, &model->arena, selection,
                             log));
    if (is_empty(&model->scene, selection)) {
        return tb_fail(log, TB_BAD_INPUT,
                       "%s: nothing%s has the role %s%s; 'toonbake inspect' shows what each part "
                       "was taken for, and `assign` PART=%s corrects it",
                       model->path, choice->parts.count > 0 ? " in that `part`" : "",
                       choice->roles.items[0], choice->roles.count > 1 ? " or the others" : "",
                       choice->roles.items[0]);
    }
    return TB_OK;
}

/* The face and the eyes can be told without the base maps of the whole body. */
static tb_status load_for_roles(job *work, const char *path, const model_choice *choice,
                                character *subject) {
    unsigned features = 0;
    TB_TRY(read_roles(work, choice->roles, &features));
    unsigned of_face = tb_role_features(TB_ROLE_FACE) | tb_role_features(TB_ROLE_EYES);
    return character_load(work, path, choice, NULL,
                          features & ~of_face ? CHARACTER_ANATOMY : CHARACTER_FACE, subject);
}

/* A character's model cannot be patched, so it only lends its roles to the one that is read here.
 */
tb_status model_choice_read(job *work, const char *path, const model_choice *choice,
                            bool geometry_only, tb_model *model, tb_selection *selection) {
    TB_TRY(model_choice_open(work, path, choice, geometry_only, model));
    character subject = {0};
    tb_status status =
        choice->roles.count > 0 ? load_for_roles(work, path, choice, &subject) : TB_OK;
    if (status == TB_OK) {
        status = model_choice_select(work, choice, subject.anatomy, model, selection);
    }
    character_free(&subject);
    return status;
}
