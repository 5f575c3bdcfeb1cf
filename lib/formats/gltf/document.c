/* Looking values up in the JSON. */
#include "formats/gltf/document.h"

#include <float.h>
#include <string.h>

json_t *tb_gltf_list(const tb_gltf *gltf, const char *name) {
    return json_object_get(gltf->root, name);
}

json_t *tb_gltf_item(const tb_gltf *gltf, const char *list, const json_t *index) {
    return json_array_get(tb_gltf_list(gltf, list), (size_t)tb_gltf_whole(index, -1));
}

json_t *tb_gltf_extension(const json_t *object, const char *name) {
    return json_object_get(json_object_get(object, "extensions"), name);
}

const char *tb_gltf_text(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static float float_or(const json_t *value, float otherwise) {
    double number = json_number_value(value);
    return json_is_number(value) && fabs(number) <= FLT_MAX ? (float)number : otherwise;
}

float tb_gltf_number(const json_t *object, const char *key, float otherwise) {
    return float_or(json_object_get(object, key), otherwise);
}

void tb_gltf_numbers(const json_t *array, void *floats, size_t count) {
    for (size_t i = 0; i < count && i < json_array_size(array); i++) {
        float value = float_or(json_array_get(array, i), 0);
        memcpy((uint8_t *)floats + i * sizeof value, &value, sizeof value);
    }
}

int64_t tb_gltf_whole(const json_t *value, int64_t otherwise) {
    const double beyond_any_file = 0x1p48;
    if (!value || json_is_null(value)) {
        return otherwise;
    }
    double number = json_is_number(value) ? json_number_value(value) : -1;
    return number >= 0 && number < beyond_any_file && number == floor(number) ? (int64_t)number
                                                                              : -1;
}

int tb_gltf_index(const json_t *value, size_t count) {
    int64_t index = tb_gltf_whole(value, -1);
    return (uint64_t)index < count ? (int)index : -1;
}

const char *tb_gltf_semantic(int slot) {
    static const char *const names[TB_SLOT_COUNT] = {
        "NORMAL",     "TANGENT",    "COLOR_0",    "TEXCOORD_0", "TEXCOORD_1", "TEXCOORD_2",
        "TEXCOORD_3", "TEXCOORD_4", "TEXCOORD_5", "TEXCOORD_6", "TEXCOORD_7"};
    return names[slot];
}
