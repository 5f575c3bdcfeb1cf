/* The steps of a character's project. To add one, write a function like those here and list it in
 * draft_choose_steps. It should add nothing where the character has its own of the same. */
#include "conventions/project.h"
#include "jobs/init/draft.h"
#include "jobs/init/init.h"
#include "jobs/init/lightmap_step.h"
#include "recognise/edited_normals.h"

#include <string.h>

/* The face map that the character ships with, or NULL. */
static const tb_picture *own_face_map(const draft *self) {
    const tb_scene *scene = &self->subject.model.scene;
    for (uint32_t i = 0; i < scene->material_count; i++) {
        int picture = self->subject.bindings[i].maps[TB_USE_FACE_MAP].picture;
        if (picture >= 0) {
            return &scene->pictures[picture];
        }
    }
    return NULL;
}

static void leave_out(draft *self, const char *what, const char *why) {
    job_say(self->work, "There is no step for %s: %s", what, why);
}

static const char *output_of_last(const draft *self) {
    json_t *last = json_array_get(self->steps, json_array_size(self->steps) - 1);
    return json_string_value(json_object_get(last, "output"));
}

/* Where the model says how wide its line is, or NULL if it does not. */
static const char *own_widths(const tb_scene *scene) {
    for (uint32_t i = 0; i < scene->material_count; i++) {
        if (scene->materials[i].textures[TB_OUTLINE_WIDTH_MAP].picture >= 0) {
            return "a width texture";
        }
    }
    for (uint32_t i = 0; i < scene->mesh_count; i++) {
        const tb_attribute *colors = &scene->meshes[i].attributes[TB_COLOR];
        for (size_t k = 0; colors->values && k < colors->count; k++) {
            if (colors->values[4 * k + 3] != 1) {
                return scene->edge_scales ? "its edge scales" : "its vertex colours' alpha";
            }
        }
    }
    return NULL;
}

/* An OBJ has no room for a bake that follows a pose. */
static const char *baked_name(draft *self) {
    tb_arena *arena = &self->work->arena;
    const char *own = self->subject.model.path;
    return tb_path_has_extension(own, "obj")
               ? tb_arena_format(arena, "%s.glb", tb_path_stem(arena, own))
               : tb_path_name(own);
}

/* It comes before the outline, which is then baked in the frames that stay. */
static tb_status add_normals(draft *self) {
    const character *subject = &self->subject;
    tb_log *log = &self->work->log;
    bool own_face = false;
    bool own_hair = false;
    if (subject->anatomy->doubt) {
        return TB_OK;
    }
    const tb_scene *scene = &subject->model.scene;
    TB_TRY(tb_normals_are_edited(scene, subject->anatomy, TB_FEATURE_FACE, &own_face, log));
    TB_TRY(tb_normals_are_edited(scene, subject->anatomy, TB_FEATURE_HAIR, &own_hair, log));
    if (own_face || own_hair) {
        leave_out(self,
                  !own_hair   ? "the face's normals"
                  : !own_face ? "the hair's normals"
                              : "normals",
                  "the model's own have been edited");
    }
    const char *name = tb_arena_format(&self->work->arena, "normals/%s", tb_path_name(self->model));
    bool is_baked = strcmp(self->model, subject->model.path) != 0;
    bool added = false;
    if (!own_face || !own_hair) {
        TB_TRY(draft_try(
            self,
            json_pack("{ss ss ss ss* so* so* so}", "name", "normals", "command", "normals", "input",
                      self->model, "character", is_baked ? subject->model.path : NULL, "face",
                      own_face ? json_integer(0) : NULL, "hair", own_hair ? json_integer(0) : NULL,
                      "output", draft_output(self, name)),
            &added));
    }
    self->model = added ? output_of_last(self) : self->model;
    return TB_OK;
}

/* `store` auto takes a place that is free, so that nothing that was painted is lost. */
static tb_status try_outline(draft *self, const char *width, bool *added) {
    self->refusal[0] = 0;
    return draft_try(self,
                     json_pack("{ss ss ss ss sb ss* so}", "name", "outline", "command", "outline",
                               "input", self->model, "store", "auto", "across-meshes", true,
                               "width", width, "output", draft_output(self, baked_name(self))),
                     added);
}

static tb_status add_outline(draft *self) {
    const char *painted_in = own_widths(&self->subject.model.scene);
    bool has_widths = false;
    TB_TRY(painted_in ? TB_OK : try_outline(self, "auto", &has_widths));
    /* A format may have room for directions and none for widths. */
    char why_not[TB_MESSAGE_SIZE];
    tb_format(why_not, sizeof why_not, "%s", self->refusal);
    bool added = has_widths;
    TB_TRY(added ? TB_OK : try_outline(self, NULL, &added));
    if (!added) {
        leave_out(self, "the outline", self->refusal);
        return TB_OK;
    }
    self->model = output_of_last(self);
    if (painted_in) {
        job_say(self->work,
                "The outline keeps the widths that the model has in %s. To remove stray ink from "
                "them too, add \"width\": \"auto\" to its step.",
                painted_in);
    } else if (!has_widths) {
        job_say(self->work, "The outline has one width all over: %s", why_not);
    }
    return TB_OK;
}

static json_t *draw_step(draft *self, const char *original) {
    return json_pack("{ss ss ss ss* so}", "name", "face", "command", "face draw", "input",
                     self->model, "character", original, "output", draft_output(self, "face.png"));
}

static tb_status try_projected_face(draft *self, bool *added) {
    const char *name = tb_path_join(&self->work->arena, "projected", baked_name(self));
    TB_TRY(draft_try(self,
                     json_pack("{ss ss ss so}", "name", "face-uvs", "command", "face project",
                               "input", self->model, "output", draft_output(self, name)),
                     added));
    if (*added) {
        self->model = output_of_last(self);
        draft_add(self, draw_step(self, self->subject.model.path));
    }
    return TB_OK;
}

/* A face whose own UVs can hold no map gets a set that can. So does one under solid overlays, whose
 * UVs are their own. */
static tb_status add_face(draft *self) {
    const tb_picture *own = own_face_map(self);
    if (own) {
        job_say(self->work,
                "The face keeps its own shadow map, %s, which toonbake check can judge. For a new "
                "one, add a \"face draw\" step, and make its output the preview's \"face-map\".",
                own->path ? own->path : "inside the model");
        return TB_OK;
    }
    if (self->subject.anatomy->doubt) {
        leave_out(self, "a face map", self->subject.anatomy->doubt);
        return TB_OK;
    }
    bool is_overlaid = self->subject.anatomy->is_overlaid;
    bool added = false;
    TB_TRY(is_overlaid ? try_projected_face(self, &added) : TB_OK);
    TB_TRY(added ? TB_OK : draft_try(self, draw_step(self, NULL), &added));
    TB_TRY(added || is_overlaid ? TB_OK : try_projected_face(self, &added));
    if (!added) {
        leave_out(self, "a face map", self->refusal);
        return TB_OK;
    }
    self->out_of_memory |=
        json_object_set_new(self->preview, "face-map", draft_output(self, "face.png")) != 0;
    return TB_OK;
}

static tb_status add_preview_and_check(draft *self) {
    const char *manifest = tb_path_join(&self->work->arena, self->folder, TB_MANIFEST_NAME);
    draft_add(self, json_pack("{ss ss ss so}", "name", "preview", "command", "preview", "input",
                              manifest, "output", draft_output(self, "preview.png")));
    draft_add(self, json_pack("{ss ss ss so}", "name", "check", "command", "check", "input",
                              manifest, "report", draft_output(self, "report.html")));
    return TB_OK;
}

tb_status draft_choose_steps(draft *self) {
    static tb_status (*const adders[])(draft *) = {add_face, add_normals, add_outline,
                                                   draft_add_lightmaps, add_preview_and_check};
    for (size_t i = 0; i < TB_COUNT(adders); i++) {
        self->refusal[0] = 0;
        TB_TRY(adders[i](self));
        TB_TRY(self->out_of_memory ? tb_out_of_memory(&self->work->log) : TB_OK);
    }
    return TB_OK;
}
