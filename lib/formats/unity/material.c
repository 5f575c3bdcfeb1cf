/* A .mat file. Unity 2017 and later write a property as "- NAME: VALUE". Earlier ones write an
 * entry with "first: name: NAME" and "second: VALUE". */
#include "formats/unity/yaml.h"

static float field(const tb_setting *line, const char *key, float otherwise) {
    return tb_unity_number(tb_unity_field(line, key), otherwise);
}

static void read_value(tb_unity_reader *reader, tb_setting *line, tb_property *property) {
    if (property->type == TB_NUMBER_PROPERTY) {
        property->value.x = tb_unity_line_number(line, 0);
    } else if (property->type == TB_COLOR_PROPERTY) {
        property->value = (tb_vec4){field(line, "r", 1), field(line, "g", 1), field(line, "b", 1),
                                    field(line, "a", 1)};
    } else {
        const tb_setting *scale = tb_setting_find(line, "m_Scale");
        const tb_setting *offset = tb_setting_find(line, "m_Offset");
        property->value = (tb_vec4){field(scale, "x", 1), field(scale, "y", 1),
                                    field(offset, "x", 0), field(offset, "y", 0)};
        property->guid =
            tb_unity_guid(reader, tb_unity_field(tb_setting_find(line, "m_Texture"), "guid"));
    }
}

static void read_list(tb_unity_reader *reader, tb_setting *list, tb_property_type type,
                      tb_buffer *properties) {
    for (tb_setting *item = list; (item = tb_unity_next_child(list, item));) {
        const tb_setting *old_name = tb_setting_find(item, "first.name");
        tb_setting *value =
            old_name ? tb_setting_find(item, "second") : tb_unity_next_child(item, item);
        if (!value) {
            continue;
        }
        tb_property property = {
            old_name ? tb_unity_text(reader, old_name)
                     : tb_arena_text(reader->arena, value->key.data, value->key.size),
            type};
        reader->out_of_memory |= !property.name;
        read_value(reader, value, &property);
        if (property.name && (type != TB_TEXTURE_PROPERTY || property.guid)) {
            tb_buffer_append(properties, &property, sizeof property);
        }
    }
}

/* They are one line of words, or a list, and go by either name. */
static const char *read_keywords(tb_unity_reader *reader, tb_setting *material) {
    static const char *const keys[] = {"m_ShaderKeywords", "m_ValidKeywords"};
    tb_buffer words = {0};
    for (size_t i = 0; i < TB_COUNT(keys); i++) {
        const tb_setting *list = tb_setting_find(material, keys[i]);
        for (const tb_setting *line = list; line; line = line == list->last ? NULL : line->next) {
            tb_span word = line->key.size > 0 ? line->value : tb_trim(line->head);
            tb_buffer_append(&words, " ", 1);
            tb_buffer_append(&words, word.data, word.size);
        }
    }
    size_t size = 0;
    const char *kept = tb_unity_keep(reader, &words, 1, &size);
    return kept ? kept : "";
}

static void read_material(tb_unity_reader *reader, tb_setting *block, tb_unity_material *material) {
    static const struct {
        const char *path;
        tb_property_type type;
    } lists[] = {{"m_SavedProperties.m_TexEnvs", TB_TEXTURE_PROPERTY},
                 {"m_SavedProperties.m_Ints", TB_NUMBER_PROPERTY},
                 {"m_SavedProperties.m_Floats", TB_NUMBER_PROPERTY},
                 {"m_SavedProperties.m_Colors", TB_COLOR_PROPERTY}};
    const float last_queue = 5000;
    tb_engine_material *values = &material->values;
    const tb_setting *shader = tb_setting_find(block, "m_Shader");
    material->shader_guid = tb_unity_guid(reader, tb_unity_field(shader, "guid"));
    material->parent_guid =
        tb_unity_guid(reader, tb_unity_field(tb_setting_find(block, "m_Parent"), "guid"));
    values->name = tb_unity_text(reader, tb_setting_find(block, "m_Name"));
    values->keywords = read_keywords(reader, block);
    values->render_type = tb_unity_text(reader, tb_setting_find(block, "stringTagMap.RenderType"));
    values->queue = (int)tb_clamp(
        tb_unity_line_number(tb_setting_find(block, "m_CustomRenderQueue"), -1), -1, last_queue);
    values->built_in_shader =
        material->shader_guid
            ? 0
            : (int)(tb_unity_integer(tb_unity_field(shader, "fileID")) & INT16_MAX);
    tb_buffer properties = {0};
    for (size_t i = 0; i < TB_COUNT(lists); i++) {
        read_list(reader, tb_setting_find(block, lists[i].path), lists[i].type, &properties);
    }
    values->properties =
        tb_unity_keep(reader, &properties, sizeof(tb_property), &values->property_count);
}

tb_status tb_unity_read_material(tb_span text, tb_arena *arena, tb_unity_material *material,
                                 tb_log *log) {
    *material = (tb_unity_material){0};
    TB_TRY(tb_unity_need_yaml(text, log));
    tb_settings_text tree;
    tb_unity_reader reader = {arena};
    tb_status status = tb_settings_parse(TB_UNITY, text, &tree, log);
    tb_setting *block = status == TB_OK ? tb_setting_find(&tree.root, "Material") : NULL;
    if (block) {
        read_material(&reader, block, material);
    }
    tb_arena_free(&tree.arena);
    TB_TRY(status);
    if (!block) {
        return tb_fail(log, TB_BAD_INPUT, "it holds no material; save it again from Unity");
    }
    return tb_unity_finish(&reader, material->values.property_count, log);
}
