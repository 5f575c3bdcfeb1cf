/* The .meta file beside each asset: its guid, and for a model how it is imported. */
#include "formats/unity/yaml.h"

tb_status tb_unity_read_guid(tb_span meta, tb_arena *arena, const char **guid, tb_log *log) {
    const size_t first_lines = 256; /* it is on the second, and a project has thousands of these */
    *guid = NULL;
    TB_TRY(tb_unity_need_yaml(meta, log));
    meta.size = meta.size < first_lines ? meta.size : first_lines;
    tb_settings_text text;
    tb_unity_reader reader = {arena};
    tb_status status = tb_settings_parse(TB_UNITY, meta, &text, log);
    const tb_setting *line = status == TB_OK ? tb_setting_find(&text.root, "guid") : NULL;
    *guid = line ? tb_unity_guid(&reader, line->value) : NULL;
    tb_arena_free(&text.arena);
    TB_TRY(status);
    return tb_unity_finish(&reader, 0, log);
}

static void read_remaps(tb_unity_reader *reader, tb_setting *importer, tb_unity_model *model) {
    tb_setting *list = tb_setting_find(importer, "externalObjects");
    tb_buffer remaps = {0};
    for (tb_setting *item = list; (item = tb_unity_next_child(list, item));) {
        tb_unity_remap remap = {
            tb_unity_text(reader, tb_setting_find(item, "first.name")),
            tb_unity_guid(reader, tb_unity_field(tb_setting_find(item, "second"), "guid"))};
        if (remap.guid &&
            tb_setting_is(tb_setting_find(item, "first.type"), "UnityEngine:Material")) {
            tb_buffer_append(&remaps, &remap, sizeof remap);
        }
    }
    model->remaps = tb_unity_keep(reader, &remaps, sizeof *model->remaps, &model->remap_count);
}

/* The table had one form until 2019, and another for the models that were imported before then. */
static void read_names(tb_unity_reader *reader, tb_setting *importer, tb_unity_model *model) {
    tb_buffer names = {0};
    tb_setting *old = tb_setting_find(importer, "fileIDToRecycleName");
    for (tb_setting *line = old; (line = tb_unity_next_child(old, line));) {
        tb_unity_name name = {tb_unity_integer(line->key), tb_unity_text(reader, line)};
        tb_buffer_append(&names, &name, sizeof name);
    }
    tb_setting *list = tb_setting_find(importer, "internalIDToNameTable");
    for (tb_setting *item = list; (item = tb_unity_next_child(list, item));) {
        const tb_setting *first = tb_setting_find(item, "first");
        const tb_setting *id = tb_unity_next_child(first, first);
        if (id) {
            tb_unity_name name = {tb_unity_integer(id->value),
                                  tb_unity_text(reader, tb_setting_find(item, "second"))};
            tb_buffer_append(&names, &name, sizeof name);
        }
    }
    model->names = tb_unity_keep(reader, &names, sizeof *model->names, &model->name_count);
}

static float setting(tb_setting *importer, const char *path, float otherwise) {
    return tb_unity_line_number(tb_setting_find(importer, path), otherwise);
}

tb_status tb_unity_read_model_meta(tb_span meta, tb_arena *arena, tb_unity_model *model,
                                   tb_log *log) {
    *model = (tb_unity_model){.scale = 1, .uses_file_units = true};
    TB_TRY(tb_unity_read_guid(meta, arena, &model->guid, log));
    if (!model->guid) {
        return tb_fail(log, TB_BAD_INPUT, "it has no guid; let Unity import the model again");
    }
    tb_settings_text text;
    tb_unity_reader reader = {arena};
    tb_status status = tb_settings_parse(TB_UNITY, meta, &text, log);
    tb_setting *importer = status == TB_OK ? tb_setting_find(&text.root, "ModelImporter") : NULL;
    if (importer) {
        /* Before Unity 5 there was no file scale, and the global one held the file's units. */
        float scale = setting(importer, "meshes.globalScale", 0);
        model->scale = scale > 0 ? scale : 1;
        model->uses_file_units = setting(importer, "meshes.useFileScale", scale > 0 ? 0 : 1) != 0;
        model->searches_by_name = setting(importer, "materials.materialLocation", 0) == 0;
        read_remaps(&reader, importer, model);
        read_names(&reader, importer, model);
    }
    tb_arena_free(&text.arena);
    TB_TRY(status);
    return tb_unity_finish(&reader, model->remap_count + model->name_count, log);
}
