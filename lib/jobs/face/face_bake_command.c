#include "conventions/tag.h"
#include "jobs/command.h"
#include "jobs/face/face_character.h"
#include "jobs/face/map_file.h"
#include "jobs/face/mask_files.h"
#include "jobs/face/mask_options.h"
#include "jobs/face/mask_origin.h"
#include "jobs/job_replace.h"

#define MASKS_KIND "face-masks" /* that `face masks` seals its pictures with */

typedef struct settings {
    tb_strings inputs;
    const char *output;
    tb_face_options bake;
    map_form form;
    mask_settings masks;
    tb_strings other_side;
    const char *other_layers;
    const char *mesh;
    model_choice model;
    const char *base;
    const char *into;
    bool in_place;
} settings;

static const char *ease_name(int ease) {
    static const char *const names[] = {"smooth", "linear", NULL};
    return names[ease];
}

static const option options[] = {
    {"input", OPTION_INPUTS, offsetof(settings, inputs), "MASKS",
     "Mask images, a folder of them, or one layered PSD or PSB", .positional = true,
     .required = true},
    {"output", OPTION_OUTPUT, offsetof(settings, output), "MAP",
     "The map to write: .png, .exr or .tga", .letter = 'o', .required = true},
    {"target", OPTION_CHOICE, offsetof(settings, bake.output.target), "NAME",
     "The shader that will read the map",
     "linear, or two-sided for a face that is unwrapped unevenly", .choices = tb_face_target_name},
    {"masks", OPTION_INCLUDE, offsetof(settings, masks), .members = mask_options},
    {"map", OPTION_INCLUDE, offsetof(settings, form), .members = map_form_options},
    {"ease", OPTION_CHOICE, offsetof(settings, bake.ease), "EASE",
     "How the shadow's edge moves across the masks", .choices = ease_name},
    {"ends", OPTION_CHOICE, offsetof(settings, bake.ends), "ENDS",
     "Whether to add keys so that nothing pops at 0 and 180 degrees", .choices = map_ends_name},
    {"other-side", OPTION_INPUTS, offsetof(settings, other_side), "MASKS",
     "Masks lit from the other side, for a face that is not symmetric"},
    {"other-layers", OPTION_TEXT, offsetof(settings, other_layers), "GROUP",
     "The group that is lit from the other side"},
    {"mesh", OPTION_INPUT, offsetof(settings, mesh), "CHARACTER",
     "The model or its folder, for the face's UV island and its symmetry"},
    {"model", OPTION_INCLUDE, offsetof(settings, model), .members = model_choice_options},
    {"neck", OPTION_FLOAT, offsetof(settings, bake.neck), "SHARE",
     "For liltoon with a mesh: over what share of the face's width B blends into the neck's "
     "shading",
     .low = 0, .high = 1},
    {"base", OPTION_INPUT, offsetof(settings, base), "MAP",
     "The map that the masks were cut from, or a newer one; only their strokes change it"},
    {"into", OPTION_INPUT, offsetof(settings, into), "IMAGE",
     "A texture to copy, with only the target's channels replaced"},
    {"in-place", OPTION_FLAG, offsetof(settings, in_place), NULL,
     "Let the output replace the `into` texture"},
    {0},
};

static void defaults(void *given) {
    ((settings *)given)->bake = tb_face_defaults();
    ((settings *)given)->masks.light_side = TB_SIDE_UNSTATED;
}

/* All that a run must free. */
typedef struct bake_run {
    job *work;
    const settings *chosen;
    tb_face_options options;
    face_character face;
    map_file base;
    tb_image into;
    mask_files files[2];
    tb_face_set sets[2];
    tb_face_origin origins[2]; /* only for masks that were cut from another map than the base */
    tb_image map;
} bake_run;

static tb_status check_options(job *work, const settings *chosen) {
    const char *problem = NULL;
    if (!chosen->mesh && face_character_is_chosen(work)) {
        problem = "`part`, `role` and `forward` choose from a model; add `mesh`";
    } else if (chosen->into && job_given(work, "size")) {
        problem = "the `into` texture sets the size; drop `size`";
    } else if (chosen->base &&
               (chosen->into || job_given(work, "size") || job_given(work, "ends"))) {
        problem = "the `base` map sets the size, the ends and the other channels; drop `size`, "
                  "`ends` and `into`";
    } else if (chosen->base &&
               (chosen->in_place || mask_files_same(chosen->base, chosen->output))) {
        problem = "the `base` map is how strokes are told from what was there, so it must stay as "
                  "it is; write the new map under another name";
    } else if (chosen->in_place && !chosen->into) {
        problem = "`in-place` replaces the `into` texture; add `into`";
    }
    return problem ? tb_fail(&work->log, TB_BAD_USAGE, "%s", problem) : TB_OK;
}

static tb_status read_side(bake_run *self, mask_request request, tb_face_arrangement how,
                           int side) {
    mask_files *files = &self->files[side];
    request.side = (tb_face_side)side;
    TB_TRY(mask_files_read(self->work, &request, files));
    tb_status status =
        tb_face_arrange(files->masks, files->count, &how, &self->sets[side], &self->work->log);
    bool onto_texture = mask_files_same(request.own.output, request.own.texture);
    for (size_t i = 0; i < files->count; i++) {
        const tb_face_mask *mask = &files->masks[i];
        if (mask->skipped) {
            /* The last output may be replaced. A mask that is used may not. */
            bool output = !onto_texture && mask_files_same(mask->name, request.own.output);
            self->work->in_place |= output;
            mask_files_skip(self->work, mask->name,
                            output ? "it is the map that this command writes" : mask->skipped);
        }
    }
    return request.inputs.count == 1 && status == TB_BAD_INPUT
               ? tb_blame(&self->work->log, status, request.inputs.items[0])
               : status;
}

static tb_status read_sides(bake_run *self) {
    const settings *chosen = self->chosen;
    tb_face_side side = mask_side(&chosen->masks);
    tb_face_arrangement how;
    TB_TRY(mask_arrangement(self->work, &chosen->masks, &how));
    how.repainted = chosen->base != NULL;
    const char *texture = chosen->base ? chosen->base : chosen->into;
    mask_request request = {
        chosen->inputs, chosen->masks.layers, {texture, chosen->output}, how.invert, how.repainted};
    TB_TRY(read_side(self, request, how, side));
    if (chosen->other_side.count == 0 && !chosen->other_layers) {
        return TB_OK;
    }
    request.inputs = chosen->other_side.count > 0 ? chosen->other_side : chosen->inputs;
    request.group = chosen->other_layers;
    how.side = side == TB_SIDE_RIGHT ? TB_SIDE_LEFT : TB_SIDE_RIGHT;
    return read_side(self, request, how, how.side);
}

static void tell_side(bake_run *self, int side, const tb_face_report *report, json_t *rows) {
    const tb_face_set *set = &self->sets[side];
    const tb_face_target *target = tb_face_target_get(self->options.output.target);
    job_say(self->work, "  Angle  Shows at     Lit  Mask, lit from the %s", mask_side_name(side));
    for (int i = 0; i < set->count; i++) {
        const tb_face_mask *mask = &set->masks[i];
        float angle = i == 0 ? report->first_angle[side] : mask->angle;
        double shown =
            tb_face_fitted_angle(target, i == set->count - 1 ? report->last_angle[side] : angle);
        job_say(self->work, "%7.2f  %8.2f  %5.1f%%  %s", mask->angle, shown, 100 * mask->lit,
                mask->name);
        json_array_append_new(rows, json_pack("{so ss sf sf}", "name", job_json_text(mask->name),
                                              "side", mask_side_name(side), "angle",
                                              (double)mask->angle, "shows_at", shown));
    }
}

static void tell_masks(bake_run *self, const tb_face_report *report) {
    json_t *rows = json_array();
    for (int side = 0; side < 2; side++) {
        if (self->sets[side].count > 0) {
            tell_side(self, side, report, rows);
        }
    }
    job_set(self->work, "masks", rows);
    job_set(self->work, "repaired", json_integer((json_int_t)report->repaired));
}

static tb_status bake_anew(bake_run *self) {
    tb_face_report report = {{0}};
    TB_TRY(tb_face_bake(self->sets, &self->options, &self->map, &report, &self->work->log));
    tell_masks(self, &report);
    return TB_OK;
}

static tb_status recall_origin(bake_run *self, int side) {
    const mask_files *files = &self->files[side];
    if (!files->origin.tag.text[0]) {
        return TB_OK;
    }
    tb_log *log = &self->work->log;
    tb_status status = mask_origin_recall(&files->origin, &self->base, self->chosen->base,
                                          (tb_face_side)side, &self->origins[side], log);
    TB_TRY(tb_blame(log, status, files->document ? files->document : files->masks->name));
    if (self->origins[side].plane.pixels) {
        job_say(
            self->work,
            "%s is not the map that the masks were cut from, so their strokes alone were "
            "carried over. Look at any that moved a shadow's edge, which may now lie elsewhere.",
            self->chosen->base);
        job_set(self->work, "base_changed", json_true());
    }
    return TB_OK;
}

/* Masks with no copy of their map are compared with the base, and if they were cut from another
 * map, all that the two differ in passes for strokes. That is sure if a file that nobody has edited
 * differs, and likely if most masks do. */
static tb_status require_own_base(bake_run *self, int side, const size_t *painted) {
    const size_t specks = 16;
    const mask_files *files = &self->files[side];
    const tb_face_set *set = &self->sets[side];
    int differing = 0;
    for (int i = 0; i < set->count; i++) {
        const char *path = files->document ? files->document : set->masks[i].name;
        bool unedited = false;
        if (painted[i] > specks) {
            differing++;
            TB_TRY(job_is_own_output(self->work, path, MASKS_KIND, &unedited));
        }
        if (unedited) {
            return tb_fail(&self->work->log, TB_BAD_INPUT,
                           "%s was not painted on, yet differs from %s; give as `base` the map "
                           "that the masks were cut from, or cut new ones with face masks",
                           path, self->chosen->base);
        }
    }
    if (!files->origin.tag.text[0] && 2 * differing > set->count) {
        tb_warn(
            &self->work->log,
            "%d of the %d masks differ from %s, and they keep no copy of the map that they were "
            "cut from; if it has changed since, its old shadows were taken for strokes, so cut "
            "new masks with face masks",
            differing, set->count, self->chosen->base);
    }
    return TB_OK;
}

static tb_status apply_strokes(bake_run *self) {
    job *work = self->work;
    for (int side = 0; side < 2; side++) {
        TB_TRY(recall_origin(self, side));
    }
    size_t painted[2][TB_MAX_KEYS] = {{0}};
    tb_status status =
        tb_face_repaint(&self->base.image, self->base.convention, self->sets, self->origins,
                        &self->options, &self->map, painted, &work->log);
    TB_TRY(tb_blame(&work->log, status, self->chosen->base));
    for (int side = 0; side < 2; side++) {
        TB_TRY(require_own_base(self, side, painted[side]));
    }
    tb_face_report report = {{0}};
    json_t *strokes = json_array();
    for (int side = 0; side < 2; side++) {
        const tb_face_set *set = &self->sets[side];
        report.first_angle[side] = set->count > 0 ? set->masks[0].angle : 0;
        report.last_angle[side] = set->count > 0 ? set->masks[set->count - 1].angle : 0;
    }
    tell_masks(self, &report);
    for (int side = 0; side < 2; side++) {
        for (int i = 0; i < self->sets[side].count; i++) {
            const char *name = self->sets[side].masks[i].name;
            if (painted[side][i] > 0) {
                job_say(work, "Applied %zu painted texels of %s.", painted[side][i], name);
                json_array_append_new(strokes, json_pack("{so sI}", "name", job_json_text(name),
                                                         "texels", (json_int_t)painted[side][i]));
            }
        }
    }
    if (json_array_size(strokes) == 0) {
        job_say(work, "No stroke changes anything, so the map is the same as %s.",
                self->chosen->base);
    }
    job_set(work, "painted", strokes);
    return TB_OK;
}

/* The new map is stored as the base is, unless `depth` says otherwise. */
static tb_status read_base(bake_run *self, map_form *form) {
    job *work = self->work;
    tb_face_output *output = &self->options.output;
    const tb_face_target_id *stated = job_given(work, "target") ? &output->target : NULL;
    TB_TRY(map_file_read(work, self->chosen->base, stated, &self->base));
    tb_face_convention tagged;
    TB_TRY(tb_face_tag_read(&self->base.image.tag, &tagged, &work->log));
    if (tb_tag_is(&self->base.image.tag, "kind", "face") &&
        tagged.target != self->base.convention.target) {
        return tb_fail(&work->log, TB_BAD_USAGE,
                       "%s was baked for %s; drop `target`, and convert the new map with face "
                       "refine",
                       self->chosen->base, tb_face_target_name((int)tagged.target));
    }
    output->target = self->base.convention.target;
    form->packed = self->base.packed;
    form->usual_depth = &self->base.image.depth;
    return TB_OK;
}

static tb_status bake(bake_run *self) {
    job *work = self->work;
    const settings *chosen = self->chosen;
    TB_TRY(check_options(work, chosen));
    map_form form = chosen->form;
    TB_TRY(chosen->base ? read_base(self, &form) : TB_OK);
    TB_TRY(map_file_plan(work, chosen->output, &form, &self->options.output));
    if (chosen->mesh) {
        bool needs_neck = self->options.output.target == TB_FACE_LILTOON;
        TB_TRY(face_character_read(work, chosen->mesh, &chosen->model,
                                   needs_neck ? CHARACTER_ANATOMY : CHARACTER_FACE, &self->face));
        self->options.mesh = &self->face.mesh;
        if (!job_given(work, "target") && !chosen->base && !chosen->into) {
            self->options.output.target = face_character_target(&self->face);
        }
    }
    if (chosen->into) {
        TB_TRY(job_read_image(work, chosen->into, &self->into, &work->log));
        self->options.output.into = &self->into;
        work->in_place = chosen->in_place && mask_files_same(chosen->into, chosen->output);
    }
    TB_TRY(read_sides(self));
    TB_TRY(chosen->base ? apply_strokes(self) : bake_anew(self));
    return map_file_write(work, chosen->output, &form, &self->map);
}

static tb_status run(job *work, const void *given) {
    const settings *chosen = given;
    bake_run self = {work, chosen, chosen->bake};
    tb_status status = bake(&self);
    for (int side = 0; side < 2; side++) {
        mask_files_free(&self.files[side]);
        tb_image_free(&self.origins[side].plane);
    }
    tb_image_free(&self.map);
    tb_image_free(&self.into);
    tb_image_free(&self.base.image);
    character_free(&self.face.loaded);
    return status;
}

const command face_bake_command = {
    .name = "face bake",
    .summary = "Bake painted shadow masks into a face threshold map",
    .details = "Masks are white where lit, with the light on the image's right. They are put in "
               "order by their lit areas, and stand evenly from 0 to 180 degrees unless their "
               "names or `angles` say otherwise.",
    .example = "face bake masks -o try/face.png --target cosine",
    .options = options,
    .settings_size = sizeof(settings),
    .defaults = defaults,
    .run = run,
};
