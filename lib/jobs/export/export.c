/* Opens a project for a target, and gathers the target's files. */
#include "jobs/export/export.h"

#include "conventions/project.h"
#include "formats/references.h"
#include "jobs/job_output.h"
#include "render/parts.h"
#include "render/stage.h"

#include <string.h>

static tb_status find_manifest(job *work, const char *project, const char **manifest) {
    bool is_folder = job_stat(work, project).kind == TB_FOLDER;
    *manifest = is_folder ? tb_path_join(&work->arena, project, TB_MANIFEST_NAME) : project;
    if (!*manifest) {
        return tb_out_of_memory(&work->log);
    }
    bool is_missing = is_folder && job_stat(work, *manifest).kind == TB_MISSING;
    if (is_missing || tb_is_model_path(*manifest)) {
        return tb_fail(&work->log, TB_BAD_INPUT,
                       "%s is not a project; make one with 'toonbake init FOLDER --from "
                       "CHARACTER', build it, and export that folder",
                       project);
    }
    return TB_OK;
}

/* As in a download with `source` and `textures` side by side. */
static bool is_in_sibling_textures(tb_arena *arena, const char *model, const char *file) {
    const char *above = tb_path_folder(arena, tb_path_folder(arena, tb_path_resolve(arena, model)));
    const char *folder = tb_path_folder(arena, tb_path_resolve(arena, file));
    const char *outer = tb_path_folder(arena, folder);
    return above && outer && strcmp(above, outer) == 0 &&
           tb_equal_ignoring_case(tb_path_name(folder), "textures");
}

static bool may_copy(const preview *shown, const char *file) {
    const character *subject = &shown->subject;
    const char *named = shown->settings.assets.source;
    const char *models[] = {subject->model.path, subject->source};
    bool inside = tb_path_is_inside(shown->settings.folder, file) ||
                  tb_path_is_inside(named ? named : shown->settings.input, file);
    for (size_t i = 0; !inside && i < TB_COUNT(models); i++) {
        tb_model model = {.path = models[i]};
        inside = tb_reference_is_in_root(&model, file) ||
                 is_in_sibling_textures(&model.arena, model.path, file);
        tb_model_free(&model);
    }
    return inside;
}

/* A stranger's model may name any picture on the disk, and an export is made to be published. */
static tb_status refuse_outside_pictures(const preview *shown) {
    const tb_scene *scene = &shown->subject.model.scene;
    for (size_t i = 0; i < shown->stage->map_count; i++) {
        uint32_t number = (uint32_t)shown->stage->maps[i].picture;
        const tb_picture *own = number < scene->picture_count ? &scene->pictures[number] : NULL;
        if (own && own->path && own->bytes.size == 0 && !may_copy(shown, own->path)) {
            return tb_fail(&shown->work->log, TB_BAD_INPUT,
                           "%s: its texture %s lies outside the character's folder, so it is not "
                           "exported unasked; move it there, or name it under \"materials\"",
                           shown->subject.source, own->path);
        }
    }
    return TB_OK;
}

tb_status export_open(job *work, const export_settings *settings, exporter *self) {
    *self = (exporter){work, settings, .left_out = json_object()};
    const char *manifest = NULL;
    TB_TRY(self->left_out ? find_manifest(work, settings->input, &manifest)
                          : tb_out_of_memory(&work->log));
    preview_settings section;
    TB_TRY(preview_read_manifest(work, manifest, &section));
    if (!section.input) {
        return tb_fail(&work->log, TB_BAD_INPUT,
                       "%s: \"preview\" names no model; add \"input\": MODEL to it", manifest);
    }
    /* A game shows the finished look, whichever pass or series the section draws. */
    section.render.pass = TB_PASS_COLOR;
    section.sweep = 0;
    section.turntable = 0;
    TB_TRY(preview_open(work, &section, &self->shown));
    TB_TRY(preview_stage(&self->shown, 0));
    return refuse_outside_pictures(&self->shown);
}

void export_close(exporter *self) {
    preview_close(&self->shown);
    tb_buffer_free(&self->files);
    json_decref(self->left_out);
}

tb_status export_add(exporter *self, const char *name, tb_span bytes) {
    tb_arena *arena = &self->work->arena;
    tb_span *piece = TB_NEW(arena, tb_span, 1);
    tb_output file = {tb_path_join(arena, self->settings->output, name), piece, 1};
    if (!piece || !file.path) {
        return tb_out_of_memory(&self->work->log);
    }
    *piece = bytes;
    tb_buffer_append(&self->files, &file, sizeof file);
    return self->files.failed ? tb_out_of_memory(&self->work->log) : TB_OK;
}

tb_status export_add_buffer(exporter *self, const char *name, tb_buffer *bytes) {
    tb_buffer taken = *bytes;
    *bytes = (tb_buffer){0};
    bool kept = !taken.data || tb_arena_adopt(&self->work->arena, taken.data);
    return kept && !taken.failed ? export_add(self, name, tb_buffer_span(&taken))
                                 : tb_out_of_memory(&self->work->log);
}

tb_status export_write_files(exporter *self) {
    size_t count = self->files.size / sizeof(tb_output);
    return count > 0 ? job_write_all(self->work, (const tb_output *)self->files.data, count)
                     : TB_OK;
}

const char *export_part_name(const exporter *self, size_t part) {
    const tb_scene *scene = &self->shown.subject.model.scene;
    const tb_part *item = &self->shown.parts.items[part];
    int material = tb_part_material(scene, item);
    return material >= 0 ? scene->materials[material].name : scene->nodes[item->node].name;
}
