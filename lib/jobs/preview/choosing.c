/* Which of a preview's parts a name, a pattern or a role stands for. */
#include "jobs/preview/styles.h"

#include "jobs/wildcard.h"
#include "mesh/selection.h"

#include <string.h>

#define ROLE_PREFIX "role:"

static void mark_runs(const preview *self, const tb_selection *selection, bool *marks) {
    for (size_t i = 0; i < self->parts.count; i++) {
        const tb_part *part = &self->parts.items[i];
        uint32_t mesh = (uint32_t)self->subject.model.scene.nodes[part->node].mesh;
        marks[i] = marks[i] || tb_run_selected(selection, mesh, part->run);
    }
}

/* The features that a role or a finer feature stands for, or 0 if the word is neither. */
static unsigned features_named(const char *word) {
    int role = tb_find_name(tb_role_name, word);
    int feature = tb_find_name(tb_feature_name, word);
    if (role >= 0) {
        return tb_role_features((tb_role)role);
    }
    return feature >= 0 ? 1U << feature : 0;
}

static bool has_feature(const preview *self, size_t part, unsigned features) {
    return features >> self->features[part] & 1 && !self->shells[part];
}

static tb_status mark_features(preview *self, unsigned features, const char *name, bool may_miss,
                               bool *marks) {
    bool found = false;
    for (size_t i = 0; i < self->parts.count; i++) {
        found = found || has_feature(self, i, features);
        marks[i] = marks[i] || has_feature(self, i, features);
    }
    if (found || may_miss) {
        return TB_OK;
    }
    tb_log *log = &self->work->log;
    TB_TRY(features >> TB_FEATURE_FACE & 1 ? tb_anatomy_need_face(self->subject.anatomy, log)
                                           : TB_OK);
    return tb_fail(log, TB_BAD_INPUT,
                   "nothing has the role %s; 'toonbake inspect' shows what each part was taken "
                   "for, and `assign` PART=%s corrects it",
                   name, name);
}

static tb_status mark_name(preview *self, const char *name, bool may_miss, bool *marks) {
    tb_model *model = &self->subject.model;
    tb_log *log = &self->work->log;
    tb_selection selection;
    bool matched = false;
    TB_TRY(tb_scene_match(&model->scene, name, &model->arena, &selection, &matched, log));
    if (matched) {
        mark_runs(self, &selection, marks);
        return TB_OK;
    }
    bool prefixed = strncmp(name, ROLE_PREFIX, strlen(ROLE_PREFIX)) == 0;
    const char *role = prefixed ? name + strlen(ROLE_PREFIX) : name;
    if (features_named(role)) {
        return mark_features(self, features_named(role), role, may_miss, marks);
    }
    if (prefixed) {
        int unused = 0;
        return tb_choose(tb_feature_name, role, &unused, TB_BAD_INPUT, log);
    }
    /* Selecting it now fails, with the list of names. */
    return may_miss && wildcard_in(name)
               ? TB_OK
               : tb_scene_select(&model->scene, &name, 1, &model->arena, &selection, log);
}

tb_status preview_select(preview *self, tb_strings names, bool may_miss, bool **marks) {
    *marks = names.count > 0 ? TB_NEW(&self->work->arena, bool, self->parts.count) : NULL;
    if (names.count > 0 && !*marks) {
        return tb_out_of_memory(&self->work->log);
    }
    for (size_t i = 0; i < names.count; i++) {
        TB_TRY(mark_name(self, names.items[i], may_miss, *marks));
    }
    return TB_OK;
}

static tb_status keep_roles(preview *self, tb_strings roles) {
    tb_log *log = &self->work->log;
    bool *marks = TB_NEW(&self->work->arena, bool, self->parts.count);
    if (!marks) {
        return tb_out_of_memory(log);
    }
    unsigned features = 0;
    for (size_t i = 0; i < roles.count; i++) {
        int role = 0;
        tb_status slip = self->work->folder || self->settings.source ? TB_BAD_INPUT : TB_BAD_USAGE;
        TB_TRY(tb_blame(log, tb_choose(tb_role_name, roles.items[i], &role, slip, log), "`role`"));
        features |= tb_role_features((tb_role)role);
    }
    TB_TRY(mark_features(self, features, roles.items[0], false, marks));
    bool any = false;
    for (size_t i = 0; i < self->parts.count; i++) {
        self->chosen[i] = self->chosen[i] && marks[i];
        any = any || self->chosen[i];
    }
    return any ? TB_OK
               : tb_fail(log, TB_BAD_INPUT,
                         "nothing in that `part` has that `role`; leave out one of them");
}

tb_status preview_choose_parts(preview *self) {
    const model_choice *choice = &self->settings.choice;
    if (choice->parts.count == 0 && choice->roles.count == 0) {
        return TB_OK;
    }
    tb_model *model = &self->subject.model;
    tb_selection selection;
    TB_TRY(tb_scene_select(&model->scene, choice->parts.items, choice->parts.count, &model->arena,
                           &selection, &self->work->log));
    self->chosen = TB_NEW(&self->work->arena, bool, self->parts.count);
    if (!self->chosen) {
        return tb_out_of_memory(&self->work->log);
    }
    mark_runs(self, &selection, self->chosen);
    return choice->roles.count > 0 ? keep_roles(self, choice->roles) : TB_OK;
}
