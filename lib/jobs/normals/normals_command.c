#include "base/bytes.h"
#include "base/hash.h"
#include "jobs/character.h"
#include "jobs/command.h"
#include "jobs/job_output.h"
#include "normals/normals.h"

typedef struct settings {
    const char *input;
    const char *output;
    bool in_place;
    tb_normals_options bake;
    model_choice model;
    character_settings character;
} settings;

static const option options[] = {
    {"input", OPTION_INPUT, offsetof(settings, input), "MESH",
     "The character's model: .fbx, .glb, .gltf, .vrm, .pmx or .obj", .positional = true,
     .required = true},
    {"output", OPTION_OUTPUT, offsetof(settings, output), "MESH", "The model to write",
     .letter = 'o'},
    {"in-place", OPTION_FLAG, offsetof(settings, in_place), NULL, "Replace the input"},
    {"face", OPTION_FLOAT, offsetof(settings, bake.face), "STRENGTH",
     "How far the face's normals go to those of a smooth head; 0 leaves them", .high = 1},
    {"neck", OPTION_FLOAT, offsetof(settings, bake.neck), "WIDTHS",
     "How far they fade into the skin around, in widths of the face", .high = 2},
    {"hair", OPTION_FLOAT, offsetof(settings, bake.hair), "STRENGTH",
     "How far the hair's normals go to those of its hull; 0 leaves them", .high = 1},
    {"hair-radius", OPTION_FLOAT, offsetof(settings, bake.hair_radius), "WIDTHS",
     "How much that hull is smoothed, in widths of the face", .low = 0.05, .high = 2},
    {"cloth", OPTION_FLOAT, offsetof(settings, bake.cloth), "STRENGTH",
     "How far the cloth's normals go to their mean; 0 leaves them", "0, or 1 with `cloth-radius`",
     .high = 1},
    {"cloth-radius", OPTION_FLOAT, offsetof(settings, bake.cloth_radius), "METRES",
     "Folds smaller than this are smoothed away", "1/40 of the character's height", .low = 1e-4,
     .high = 1000},
    {"model", OPTION_INCLUDE, offsetof(settings, model), .members = model_choice_options},
    {"assets", OPTION_INCLUDE, offsetof(settings, character), .members = character_options},
    {0},
};

static void defaults(void *fresh) {
    ((settings *)fresh)->bake = tb_normals_defaults();
}

static void tell(job *self, const char *output, const tb_normals_counts *counts) {
    const size_t *positions = counts->positions;
    job_set(self, "positions",
            json_pack("{sI sI sI sI}", "face", (json_int_t)positions[TB_NORMALS_FACE], "neck",
                      (json_int_t)positions[TB_NORMALS_NECK], "hair",
                      (json_int_t)positions[TB_NORMALS_HAIR], "cloth",
                      (json_int_t)positions[TB_NORMALS_CLOTH]));
    job_set(self, "shapes", json_integer((json_int_t)counts->shapes));
    job_set(self, "outlines", json_integer((json_int_t)counts->outlines));
    if (counts->outlines > 0) {
        job_say(self, "The outline that was baked earlier is stored anew, and points as it did.");
    }
    if (counts->inked > 0) {
        job_say(self, "This model's outline follows its normals: it stays closed, but lines inside "
                      "the hair get thinner. Lower `hair` to keep more.");
    }
    if (counts->mapped > 0) {
        job_say(self, "A normal map now adds its detail to the new normals.");
    }
    bool unity_computes =
        tb_path_has_extension(output, "fbx") || tb_path_has_extension(output, "obj");
    job_say(self,
            "Wrote %s: normals at %zu positions of the face and neck, %zu of hair and %zu of "
            "cloth. %s",
            output, positions[TB_NORMALS_FACE] + positions[TB_NORMALS_NECK],
            positions[TB_NORMALS_HAIR], positions[TB_NORMALS_CLOTH],
            !unity_computes ? "Import it with its own normals."
            : counts->shapes > 0
                ? "In Unity set Normals and Blend Shape Normals to Import, or run 'toonbake "
                  "import-settings' on it; in Unreal choose Import Normals."
                : "In Unity keep Normals on Import; in Unreal choose Import Normals.");
}

static uint64_t hash_of_choice(const settings *chosen) {
    const model_choice *choice = &chosen->model;
    const tb_strings lists[] = {choice->parts, choice->roles, choice->assignments,
                                choice->hide,  choice->show,  choice->landmarks};
    uint64_t hash = tb_hash_add((uint64_t)choice->forward, tb_float_bits(chosen->character.scale));
    for (size_t i = 0; i < TB_COUNT(lists); i++) {
        for (size_t k = 0; k < lists[i].count; k++) {
            for (const char *letter = lists[i].items[k]; *letter; letter++) {
                hash = tb_hash_add(hash, (uint8_t)*letter);
            }
            hash = tb_hash_add(hash, i);
        }
    }
    return tb_hash_add(hash, chosen->character.source != NULL);
}

/* A role that was asked for by name is baked, even if it is not by default. */
static tb_normals_options options_of(const job *self, const settings *chosen) {
    tb_normals_options bake = chosen->bake;
    bool wants_cloth = job_given(self, "cloth-radius");
    bool wants_face = chosen->model.roles.count == 0;
    for (size_t i = 0; i < chosen->model.roles.count; i++) {
        const char *role = chosen->model.roles.items[i];
        bool is_cloth = tb_equal_ignoring_case(role, tb_role_name(TB_ROLE_CLOTH));
        wants_cloth |= is_cloth;
        wants_face |= !is_cloth && !tb_equal_ignoring_case(role, tb_role_name(TB_ROLE_HAIR));
    }
    bake.cloth = wants_cloth && !job_given(self, "cloth") ? 1 : bake.cloth;
    bake.face = wants_face ? bake.face : 0;
    bake.choice = hash_of_choice(chosen);
    return bake;
}

static tb_status bake(job *self, const settings *chosen, character *subject, tb_model *file) {
    tb_log *log = &self->log;
    tb_normals_options wanted = options_of(self, chosen);
    const char *path = NULL;
    TB_TRY(character_find(self, chosen->input, &path));
    const char *output = chosen->output ? chosen->output : path;
    TB_TRY(job_read_model(self, path, false, file));
    const tb_model_traits *traits = NULL;
    TB_TRY(tb_model_output_traits(file, output, &traits, log));
    if (tb_normals_are_baked(&file->scene, &wanted)) {
        TB_TRY(job_write_model(self, output, file, NULL, 0));
        job_say(self, "Wrote %s: the model had these normals already.", output);
        return TB_OK;
    }
    /* A character's model cannot be patched, so its edits go into the one that was read here. */
    TB_TRY(character_load(self, chosen->input, &chosen->model, &chosen->character,
                          CHARACTER_ANATOMY, subject));
    tb_model *model = &subject->model;
    if (wanted.face > 0 && subject->anatomy->doubt) {
        return tb_fail(log, TB_BAD_INPUT, "%s: %s. To bake the rest without it, use `face` 0", path,
                       subject->anatomy->doubt);
    }
    tb_selection within;
    TB_TRY(model_choice_select(self, &chosen->model, subject->anatomy, model, &within));
    tb_normals_result result;
    TB_TRY(tb_blame(log,
                    tb_normals_bake(&model->scene, subject->anatomy, &within, &wanted,
                                    &model->arena, &result, log),
                    model->path));
    if (result.counts.meshes == 0) {
        return tb_fail(log, TB_BAD_INPUT,
                       "%s: nothing that is chosen is face, hair or cloth with a strength above 0; "
                       "'toonbake inspect' shows what each part was taken for, and `assign` "
                       "PART=hair corrects it",
                       model->path);
    }
    TB_TRY(job_write_model(self, output, file, result.edits, result.edit_count));
    tell(self, output, &result.counts);
    return TB_OK;
}

static tb_status run(job *self, const void *given) {
    const settings *chosen = given;
    if (!chosen->output && !chosen->in_place) {
        return tb_fail(&self->log, TB_BAD_USAGE,
                       "`output` is missing; add -o MESH, or `in-place` to replace the input");
    }
    self->in_place = chosen->in_place;
    character subject = {0};
    tb_model file = {0};
    tb_status status = bake(self, chosen, &subject, &file);
    tb_model_free(&file);
    character_free(&subject);
    return status;
}

const command normals_command = {
    .name = "normals",
    .summary = "Bake shading normals for clean toon shadows on the face, hair and cloth",
    .details = "The face takes its normals from a smooth head that is fitted to it, and hair from "
               "its smoothed hull. Blend shapes no longer turn those normals. Tangents and an "
               "earlier outline bake are kept right, and all else in the file stays as it is.",
    .example = "normals character.glb -o try/normals.glb",
    .options = options,
    .settings_size = sizeof(settings),
    .defaults = defaults,
    .run = run,
};
