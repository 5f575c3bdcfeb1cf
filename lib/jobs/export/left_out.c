/* Names the settings that a target cannot carry. */
#include "jobs/export/unity.h"

#include <string.h>

#define MOST_NAMES 3 /* of materials in one warning */

void export_leave_out(exporter *self, const char *key, size_t part) {
    if (!json_object_get(self->left_out, key)) {
        json_object_set_new(self->left_out, key, json_object());
    }
    if (part != EXPORT_WHOLE_SCENE) {
        json_object_set_new_nocheck(json_object_get(self->left_out, key),
                                    export_part_name(self, part), json_null());
    }
}

static bool is_used(const option *row, const tb_style *style) {
    if (row->type == OPTION_INPUT) {
        size_t map = (row->offset - offsetof(preview_material, maps)) / sizeof(const char *);
        return has_map(style, (int)map);
    }
    size_t size = row->type == OPTION_FLAG ? sizeof(bool) : sizeof(float);
    size *= row->type == OPTION_COLOR ? (size_t)row->count : 1;
    preview_material given = {*style};
    preview_material usual = {tb_style_defaults()};
    return memcmp((char *)&given + row->offset, (char *)&usual + row->offset, size) != 0;
}

void export_leave_out_used(exporter *self, const char *const *keys) {
    option_rows table;
    options_flatten(preview_material_options, &table);
    const tb_parts *parts = &self->shown.parts;
    for (const char *const *key = keys; *key; key++) {
        const char *nearest = NULL;
        const option *row = options_find(&table, *key, &nearest);
        for (size_t i = 0; row && i < parts->count; i++) {
            if (!parts->items[i].style.hidden && is_used(row, &parts->items[i].style)) {
                export_leave_out(self, *key, i);
            }
        }
    }
}

/* Appends the materials to `names`, and the first few of them to a sentence. */
static void list_materials(json_t *materials, json_t *names, tb_buffer *sentence) {
    const char *name = NULL;
    json_t *unused = NULL;
    json_object_foreach(materials, name, unused) {
        size_t listed = json_array_size(names);
        if (listed < MOST_NAMES) {
            tb_buffer_print(sentence, "%s'%s'", listed == 0 ? " on " : ", ", name);
        }
        json_array_append_new(names, job_json_text(name));
    }
    if (json_array_size(names) > MOST_NAMES) {
        tb_buffer_print(sentence, " and %zu more", json_array_size(names) - MOST_NAMES);
    }
}

tb_status export_tell_left_out(exporter *self) {
    json_t *list = json_array();
    tb_buffer sentence = {0};
    const char *key = NULL;
    json_t *materials = NULL;
    json_object_foreach(self->left_out, key, materials) {
        json_t *names = json_array();
        tb_buffer_print(&sentence, "%s\"%s\"", sentence.size > 0 ? "; " : "", key);
        list_materials(materials, names, &sentence);
        json_array_append_new(list, json_pack("{ss so}", "setting", key, "materials", names));
    }
    job_set(self->work, "left_out", list);
    const char *target = export_target_name(self->settings->to);
    bool is_liltoon = strcmp(target, "unity") == 0 && self->settings->shader == UNITY_LILTOON;
    if (sentence.size > 0) {
        tb_warn(&self->work->log, "%s cannot carry these settings, so they are left out: %s",
                is_liltoon ? "lilToon" : target, tb_buffer_text(&sentence));
    }
    bool failed = sentence.failed;
    tb_buffer_free(&sentence);
    return failed ? tb_out_of_memory(&self->work->log) : TB_OK;
}
