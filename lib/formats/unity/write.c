#include "formats/unity/write.h"

#include "formats/seal.h"
#include "formats/unity/yaml.h"
#include "image/color.h"

#include <stdlib.h>

#define BRIGHT_GAMMA 2.2F

float tb_unity_stored_color(float linear) {
    return linear >= 1 ? powf(linear, 1 / BRIGHT_GAMMA) : tb_linear_to_srgb(tb_max(linear, 0));
}

float tb_unity_linear_color(float stored) {
    return stored >= 1 ? powf(stored, BRIGHT_GAMMA) : tb_srgb_to_linear(tb_max(stored, 0));
}

/* A name stands bare only where YAML cannot take it for anything else. */
static void print_name(tb_buffer *text, const char *name) {
    bool is_plain = tb_is_letter(name[0]);
    for (const char *at = name; *at; at++) {
        is_plain = is_plain && (tb_is_letter(*at) || strchr("0123456789_-.", *at));
    }
    tb_buffer_append(text, "'", !is_plain);
    for (const char *at = name; *at; at++) {
        tb_buffer_append(text, at, 1);
        tb_buffer_append(text, "'", *at == '\'');
    }
    tb_buffer_append(text, "'", !is_plain);
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const tb_property *)a)->name, ((const tb_property *)b)->name);
}

/* With no exponent, which YAML 1.1 does not always read as a number, and with no zeros at its end.
 */
static void print_number(tb_buffer *text, const char *before, float value) {
    tb_buffer_print(text, "%s%.7f", before, (double)value);
    while (!text->failed && text->data[text->size - 1] == '0') {
        text->size--;
    }
    text->size -= !text->failed && text->data[text->size - 1] == '.';
}

static void print_property(tb_buffer *text, const tb_property *property) {
    tb_vec4 value = property->value;
    tb_buffer_print(text, "    - %s:", property->name);
    if (property->type == TB_NUMBER_PROPERTY) {
        print_number(text, " ", value.x);
        tb_buffer_print(text, "\n");
        return;
    }
    if (property->type == TB_COLOR_PROPERTY) {
        print_number(text, " {r: ", value.x);
        print_number(text, ", g: ", value.y);
        print_number(text, ", b: ", value.z);
        print_number(text, ", a: ", value.w);
    } else {
        tb_buffer_print(text, "\n        m_Texture: {fileID: ");
        if (property->guid) {
            tb_buffer_print(text, "2800000, guid: %s, type: 3}\n", property->guid);
        } else {
            tb_buffer_print(text, "0}\n");
        }
        print_number(text, "        m_Scale: {x: ", value.x);
        print_number(text, ", y: ", value.y);
        print_number(text, "}\n        m_Offset: {x: ", value.z);
        print_number(text, ", y: ", value.w);
    }
    tb_buffer_print(text, "}\n");
}

static void print_list(tb_buffer *text, const char *key, const tb_engine_material *values,
                       tb_property_type type) {
    size_t count = 0;
    tb_buffer_print(text, "    %s:", key);
    for (size_t i = 0; i < values->property_count; i++) {
        if (values->properties[i].type == type) {
            tb_buffer_append(text, "\n", count++ == 0);
            print_property(text, &values->properties[i]);
        }
    }
    tb_buffer_print(text, "%s", count == 0 ? " []\n" : "");
}

/* Version 6 is the one that every Unity since 2017 reads. Its YAML has no comments, so the seal is
 * one of the material's tags. */
void tb_unity_write_material(tb_unity_material *material, const char *disabled_pass,
                             const char *kind, tb_buffer *text) {
    tb_engine_material *values = &material->values;
    qsort(values->properties, values->property_count, sizeof(tb_property), by_name);
    tb_buffer_print(text, "%%YAML 1.1\n"
                          "%%TAG !u! tag:unity3d.com,2011:\n"
                          "--- !u!21 &2100000\n"
                          "Material:\n"
                          "  serializedVersion: 6\n"
                          "  m_ObjectHideFlags: 0\n"
                          "  m_CorrespondingSourceObject: {fileID: 0}\n"
                          "  m_PrefabInstance: {fileID: 0}\n"
                          "  m_PrefabAsset: {fileID: 0}\n"
                          "  m_Name: ");
    print_name(text, values->name);
    tb_buffer_print(text,
                    "\n  m_Shader: {fileID: 4800000, guid: %s, type: 3}\n"
                    "  m_ShaderKeywords: %s\n"
                    "  m_LightmapFlags: 4\n"
                    "  m_EnableInstancingVariants: 0\n"
                    "  m_DoubleSidedGI: 0\n"
                    "  m_CustomRenderQueue: %d\n"
                    "  stringTagMap:\n"
                    "    RenderType: %s\n"
                    "    Toonbake: " TB_SEAL_MARK "%s" TB_SEAL_BLANK "\n"
                    "  disabledShaderPasses:%s%s\n"
                    "  m_SavedProperties:\n"
                    "    serializedVersion: 3\n",
                    material->shader_guid, values->keywords, values->queue, values->render_type,
                    kind, disabled_pass ? "\n  - " : " []", disabled_pass ? disabled_pass : "");
    print_list(text, "m_TexEnvs", values, TB_TEXTURE_PROPERTY);
    print_list(text, "m_Floats", values, TB_NUMBER_PROPERTY);
    print_list(text, "m_Colors", values, TB_COLOR_PROPERTY);
}

/* Materials are the file's own unless they are linked. Its normals and tangents are imported, in
 * blend shapes too, and its rig is Generic. */
static const char model_importer[] = "ModelImporter:\n"
                                     "  serializedVersion: 19301\n"
                                     "  internalIDToNameTable: []\n"
                                     "  externalObjects: {}\n"
                                     "  materials:\n"
                                     "    materialImportMode: 1\n"
                                     "    materialName: 0\n"
                                     "    materialSearch: 1\n"
                                     "    materialLocation: 1\n"
                                     "  meshes:\n"
                                     "    globalScale: 1\n"
                                     "    meshCompression: 0\n"
                                     "    importBlendShapes: 1\n"
                                     "    swapUVChannels: 0\n"
                                     "    generateSecondaryUV: 0\n"
                                     "    useFileUnits: 1\n"
                                     "    useFileScale: 1\n"
                                     "  tangentSpace:\n"
                                     "    normalImportMode: 0\n"
                                     "    tangentImportMode: 0\n"
                                     "    blendShapeNormalImportMode: 0\n"
                                     "  animationType: 2\n";

void tb_unity_write_meta(const char *path, const char *guid, tb_buffer *text) {
    static const struct {
        const char *extension;
        const char *importer;
    } importers[] = {
        {"fbx", model_importer},
        {"mat", "NativeFormatImporter:\n  externalObjects: {}\n  mainObjectFileID: 2100000\n"},
        {"txt", "TextScriptImporter:\n  externalObjects: {}\n"},
        {"hlsl", "ShaderIncludeImporter:\n  externalObjects: {}\n"},
        {"shader", "ShaderImporter:\n  externalObjects: {}\n  defaultTextures: []\n"},
        {"cs", "MonoImporter:\n  externalObjects: {}\n  serializedVersion: 2\n"
               "  defaultReferences: []\n  executionOrder: 0\n  icon: {instanceID: 0}\n"}};
    const char *importer = path ? "DefaultImporter:\n  externalObjects: {}\n"
                                : "folderAsset: yes\nDefaultImporter:\n  externalObjects: {}\n";
    for (size_t i = 0; path && i < TB_COUNT(importers); i++) {
        importer =
            tb_path_has_extension(path, importers[i].extension) ? importers[i].importer : importer;
    }
    tb_buffer_print(text,
                    "fileFormatVersion: 2\nguid: %s\n%s"
                    "  userData: \n  assetBundleName: \n  assetBundleVariant: \n",
                    guid, importer);
}

static bool has_link(const tb_unity_model *model, const char *material) {
    for (size_t i = 0; i < model->remap_count; i++) {
        if (strcmp(model->remaps[i].material, material) == 0) {
            return true;
        }
    }
    return false;
}

static void add_link(tb_settings_text *tree, tb_setting *list, const tb_unity_remap *remap) {
    tb_buffer name = {0};
    tb_buffer target = {0};
    print_name(&name, remap->material);
    tb_buffer_print(&target, "{fileID: 2100000, guid: %s, type: 2}", remap->guid);
    tb_setting *item = tb_setting_add(tree, list, tb_span_of("-"));
    tb_setting_set(tree, item, "first.type", "UnityEngine:Material");
    tb_setting_set(tree, item, "first.assembly", "UnityEngine.CoreModule");
    tb_setting_set(tree, item, "first.name", tb_buffer_text(&name));
    tb_setting_set(tree, item, "second", tb_buffer_text(&target));
    tree->failed |= name.failed || target.failed;
    tb_buffer_free(&name);
    tb_buffer_free(&target);
}

static tb_status link_in_tree(tb_settings_text *tree, const tb_unity_model *model,
                              const tb_unity_remap *remaps, size_t count, const char *user_data,
                              tb_log *log) {
    tb_setting *importer = tb_setting_find(&tree->root, "ModelImporter");
    tb_setting *list = tb_setting_find(importer, "externalObjects");
    for (size_t i = 0; list && i < count; i++) {
        if (!has_link(model, remaps[i].material)) {
            add_link(tree, list, &remaps[i]);
        }
    }
    if (!list || tree->misfit > 0) {
        return tb_fail(
            log, TB_BAD_INPUT,
            "it has no list of materials as Unity writes it; delete it, and export again");
    }
    const tb_setting *own_data = tb_setting_find(importer, "userData");
    if (user_data && (!own_data || own_data->value.size == 0)) {
        tb_setting_set(tree, importer, "userData", user_data);
    }
    return tree->failed ? tb_out_of_memory(log) : TB_OK;
}

tb_status tb_unity_link_materials(tb_span meta, const tb_unity_remap *remaps, size_t count,
                                  const char *user_data, tb_buffer *text, tb_log *log) {
    tb_settings_text tree;
    tb_unity_model model;
    tb_status status = tb_settings_parse(TB_UNITY, meta, &tree, log);
    status = status == TB_OK ? tb_unity_read_model_meta(meta, &tree.arena, &model, log) : status;
    status = status == TB_OK ? link_in_tree(&tree, &model, remaps, count, user_data, log) : status;
    if (status == TB_OK) {
        tb_settings_print(&tree, text);
    }
    tb_arena_free(&tree.arena);
    return status == TB_OK && text->failed ? tb_out_of_memory(log) : status;
}
