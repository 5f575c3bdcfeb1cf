/* The .meta files of an export. One that is there already is the editor's: it keeps its guid, so
 * that scenes keep their links, and all that the user has set. */
#include "formats/unity/write.h"
#include "jobs/check/sidecar.h"
#include "jobs/export/unity.h"
#include "jobs/import_settings/guid.h"

/* The job patches its .meta files in place, so it lets any input be replaced. No asset may be one.
 */
static tb_status refuse_input(job *work, const char *path) {
    tb_file_info target = tb_file_stat(path);
    const job_file *inputs = (const job_file *)work->inputs.data;
    for (size_t i = 0; target.kind == TB_REGULAR && i < work->inputs.size / sizeof *inputs; i++) {
        if (tb_file_same(&inputs[i].info, &target)) {
            return tb_fail(&work->log, TB_BAD_USAGE,
                           "%s is one of the project's own files; export to a folder of its own",
                           path);
        }
    }
    return TB_OK;
}

static tb_status find_guid(unity_export *self, const char *name, unity_meta *meta) {
    job *work = self->from->work;
    const char *path = tb_path_join(&work->arena, self->from->settings->output, name);
    TB_TRY(path ? refuse_input(work, path) : tb_out_of_memory(&work->log));
    sidecar file;
    TB_TRY(sidecar_read(work, path, TB_UNITY, &file));
    *meta = (unity_meta){name, file.path, NULL, file.text};
    if (file.text.size > 0) {
        tb_status status = tb_unity_read_guid(file.text, &work->arena, &meta->guid, &work->log);
        if (status == TB_OK && !meta->guid) {
            status =
                tb_fail(&work->log, TB_BAD_INPUT, "it has no guid; delete it, and export again");
        }
        return tb_blame(&work->log, status, file.path);
    }
    char *guid = TB_NEW(&work->arena, char, TB_GUID_DIGITS + 1);
    if (!guid) {
        return tb_out_of_memory(&work->log);
    }
    guid_of_name(self->identity, name, guid);
    meta->guid = guid;
    return TB_OK;
}

tb_status unity_add_meta(unity_export *self, const unity_meta *meta, tb_buffer *text) {
    job *work = self->from->work;
    bool is_same = !text->failed && text->size == meta->old.size &&
                   (text->size == 0 || memcmp(text->data, meta->old.data, text->size) == 0);
    const char *name = tb_arena_format(&work->arena, "%s.meta", meta->asset);
    if (is_same || !name) {
        tb_buffer_free(text);
        return name ? TB_OK : tb_out_of_memory(&work->log);
    }
    return export_add_buffer(self->from, name, text);
}

/* `path` chooses the importer, as in tb_unity_write_meta. */
static tb_status add_plain_meta(unity_export *self, const unity_meta *meta, const char *path) {
    if (meta->old.size > 0) {
        return TB_OK;
    }
    tb_buffer text = {0};
    tb_unity_write_meta(path, meta->guid, &text);
    return unity_add_meta(self, meta, &text);
}

static tb_status add_folder(unity_export *self, const char *folder) {
    if (json_object_get(self->folders, folder)) {
        return TB_OK;
    }
    if (json_object_set_new(self->folders, folder, json_null()) != 0) {
        return tb_out_of_memory(&self->from->work->log);
    }
    unity_meta meta;
    TB_TRY(find_guid(self, folder, &meta));
    return add_plain_meta(self, &meta, NULL);
}

tb_status unity_open_meta(unity_export *self, const char *name, unity_meta *meta) {
    job *work = self->from->work;
    const char *folder = tb_path_folder(&work->arena, name);
    TB_TRY(folder ? TB_OK : tb_out_of_memory(&work->log));
    TB_TRY(strcmp(folder, ".") == 0 ? TB_OK : add_folder(self, folder));
    return find_guid(self, name, meta);
}

tb_status unity_add_asset(unity_export *self, const unity_meta *meta, tb_buffer *text) {
    TB_TRY(export_add_buffer(self->from, meta->asset, text));
    return add_plain_meta(self, meta, meta->asset);
}
