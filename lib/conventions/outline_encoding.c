#include "conventions/outline_encoding.h"

#include "base/text.h"

#include <string.h>

#define SPACE_KEY TB_OUTLINE_BAKE ".space"
#define Y_KEY TB_OUTLINE_BAKE ".y"
#define TANGENTS_KEY TB_OUTLINE_BAKE ".tangents"

#define LILTOON_ADVICE                                                                             \
    "In lilToon set Outline > Vertex Color to \"RGBA -> Normal & Width\"; in Poiyomi turn on "     \
    "Outlines > Vertex Color Normals."
#define LILTOON_WIDTH "For the width, Poiyomi also needs its Vertex Color Mask set to A."
#define TANGENT_ADVICE "In Unity set the model's Tangents to Import, and "
#define NORMAL_ADVICE "Import the file's normals. They now smooth the shading too."

static const tb_outline_target targets[] = {
    {"liltoon", {TB_STORE_COLOR, TB_TANGENT_SPACE, "rgb"}, LILTOON_ADVICE, LILTOON_WIDTH},
    {"poiyomi",
     {TB_STORE_COLOR, TB_TANGENT_SPACE, "rgb"},
     "In Poiyomi turn on Outlines > Vertex Color Normals.",
     "For the width, set its Vertex Color Mask to A."},
    {"hoyotoon",
     {TB_STORE_TANGENT, TB_OBJECT_SPACE, "rgb"},
     TANGENT_ADVICE "the material's Outline Type to Tangent.",
     ""},
    {"starrail",
     {TB_STORE_TANGENT, TB_OBJECT_SPACE, "rgb"},
     TANGENT_ADVICE "the outline's Normal Source to Tangent.",
     ""},
    {"unity-toon",
     {TB_STORE_TEXTURE, TB_TANGENT_SPACE, "rgb"},
     "Import it as a Default texture with sRGB and compression off, and assign it to the "
     "outline's Baked Normal Map. Unity Toon Shader reads it rightly only on an object that is "
     "not rotated; for one that turns, use `store` normal.",
     NULL},
    {"mtoon", {TB_STORE_NORMAL, TB_OBJECT_SPACE, "rgb"}, NORMAL_ADVICE, NULL},
    {"godot",
     {TB_STORE_NORMAL, TB_OBJECT_SPACE, "rgb"},
     NORMAL_ADVICE,
     "The width needs a shader that reads COLOR.a, as ours does; a material's Grow ignores it."},
    {"unreal",
     {TB_STORE_UV1, TB_TANGENT_SPACE, "rg", .y_down = true},
     "In Unreal turn off Generate Lightmap UVs, decode TexCoord * 2 - 1 as an octahedron, and "
     "transform it from tangent space.",
     "Import the vertex colours, and multiply the offset by their alpha."},
    {"univrm",
     {TB_STORE_COLOR, TB_TANGENT_SPACE, "rgb", .recomputed = true},
     LILTOON_ADVICE,
     LILTOON_WIDTH},
    {"gltfast",
     {TB_STORE_COLOR, TB_TANGENT_SPACE, "rgb", .gltfast = true},
     "It fits Unity's glTFast importer alone. " LILTOON_ADVICE,
     LILTOON_WIDTH},
};

const tb_outline_target *tb_outline_target_at(int index) {
    return (size_t)index < TB_COUNT(targets) ? &targets[index] : NULL;
}

const char *tb_outline_target_name(int index) {
    return (size_t)index < TB_COUNT(targets) ? targets[index].name : NULL;
}

const char *tb_outline_store_name(int store) {
    static const char *const names[] = {"color", "uv1", "uv2",     "uv3",    "uv4",    "uv5",
                                        "uv6",   "uv7", "tangent", "normal", "texture"};
    return (size_t)store < TB_COUNT(names) ? names[store] : NULL;
}

const char *tb_outline_space_name(int space) {
    static const char *const names[] = {"tangent", "object"};
    return (size_t)space < TB_COUNT(names) ? names[space] : NULL;
}

tb_slot tb_outline_slot(tb_outline_store store) {
    switch (store) {
    case TB_STORE_COLOR:
        return TB_COLOR;
    case TB_STORE_TANGENT:
        return TB_TANGENT;
    case TB_STORE_NORMAL:
        return TB_NORMAL;
    case TB_STORE_TEXTURE:
        return TB_UV0;
    default:
        return (tb_slot)(TB_UV0 + store);
    }
}

static bool is_signed(const tb_outline_encoding *encoding) {
    return encoding->store == TB_STORE_TANGENT || encoding->store == TB_STORE_NORMAL;
}

tb_status tb_outline_check_encoding(const tb_outline_encoding *encoding, tb_log *log) {
    const char *store = tb_outline_store_name((int)encoding->store);
    if (!store || !tb_outline_space_name((int)encoding->space)) {
        return tb_fail(log, TB_BAD_USAGE, "there is no such store or space for an outline");
    }
    if (encoding->channels[3] || tb_channels_parse(encoding->channels).count < 2) {
        return tb_fail(log, TB_BAD_USAGE,
                       "`channels` takes two or three different letters of rgba, as in rgb or ag");
    }
    if (is_signed(encoding) &&
        (encoding->space != TB_OBJECT_SPACE || strcmp(encoding->channels, "rgb") != 0)) {
        return tb_fail(log, TB_BAD_USAGE,
                       "`store` %s holds a whole vector in object space; leave out `space` and "
                       "`channels`",
                       store);
    }
    return TB_OK;
}

/* Swaps the lower half of an octahedron with the corners of its map (Cigolle et al., "A Survey of
 * Efficient Representations for Independent Unit Vectors", 2014). It is its own inverse. */
static tb_vec3 fold(tb_vec3 v) {
    if (v.z >= 0) {
        return v;
    }
    return (tb_vec3){copysignf(1 - fabsf(v.y), v.x), copysignf(1 - fabsf(v.x), v.y), v.z};
}

void tb_outline_encode(const tb_outline_encoding *encoding, tb_vec3 vector, float *values) {
    float half = is_signed(encoding) ? 0 : 0.5F;
    vector.y = encoding->y_down ? -vector.y : vector.y;
    if (encoding->channels[2]) {
        values[2] = vector.z * (1 - half) + half;
    } else {
        vector = fold(tb_scale(vector, 1 / (fabsf(vector.x) + fabsf(vector.y) + fabsf(vector.z))));
    }
    values[0] = vector.x * (1 - half) + half;
    values[1] = vector.y * (1 - half) + half;
}

tb_vec3 tb_outline_decode(const tb_outline_encoding *encoding, const float *values) {
    float one = is_signed(encoding) ? 0 : 1;
    tb_vec3 vector = {values[0] * (1 + one) - one, values[1] * (1 + one) - one, 0};
    if (encoding->channels[2]) {
        vector.z = values[2] * (1 + one) - one;
    } else {
        vector.z = 1 - fabsf(vector.x) - fabsf(vector.y);
        vector = tb_normalize(fold(vector));
    }
    vector.y = encoding->y_down ? -vector.y : vector.y;
    return vector;
}

tb_tag tb_outline_tag(const tb_outline_encoding *encoding) {
    tb_tag tag = {{0}};
    if (encoding->store == TB_STORE_TEXTURE) {
        tb_tag_set(&tag, "kind", TB_OUTLINE_BAKE);
        tb_tag_set(&tag, TB_OUTLINE_BAKE, "%s", encoding->channels);
    }
    tb_tag_set(&tag, SPACE_KEY, "%s", tb_outline_space_name((int)encoding->space));
    if (encoding->y_down) {
        tb_tag_set(&tag, Y_KEY, "down");
    }
    if (encoding->recomputed) {
        tb_tag_set(&tag, TANGENTS_KEY, "recomputed");
    } else if (encoding->imported) {
        tb_tag_set(&tag, TANGENTS_KEY, "file");
    } else if (encoding->gltfast) {
        tb_tag_set(&tag, TANGENTS_KEY, "gltfast");
    }
    return tag;
}

bool tb_outline_from_tag(const tb_tag *tag, tb_outline_store store, tb_outline_encoding *encoding) {
    char value[TB_TAG_SIZE] = "";
    tb_outline_encoding found = {.store = store,
                                 .y_down = tb_tag_is(tag, Y_KEY, "down"),
                                 .recomputed = tb_tag_is(tag, TANGENTS_KEY, "recomputed"),
                                 .imported = tb_tag_is(tag, TANGENTS_KEY, "file"),
                                 .gltfast = tb_tag_is(tag, TANGENTS_KEY, "gltfast")};
    tb_tag_get(tag, TB_OUTLINE_BAKE, value);
    memcpy(found.channels, value, sizeof found.channels);
    tb_tag_get(tag, SPACE_KEY, value);
    found.space = (tb_outline_space)tb_find_name(tb_outline_space_name, value);
    if (tb_outline_check_encoding(&found, NULL) != TB_OK) {
        return false;
    }
    *encoding = found;
    return true;
}

/* Normals and tangents come first, since they hold the vector at full precision. */
bool tb_outline_find(const tb_mesh *mesh, tb_outline_encoding *encoding) {
    for (int i = 0; i < TB_STORE_TEXTURE; i++) {
        tb_outline_store store = (tb_outline_store)((TB_STORE_TANGENT + i) % TB_STORE_TEXTURE);
        const tb_attribute *attribute = &mesh->attributes[tb_outline_slot(store)];
        if (attribute->values && tb_outline_from_tag(&attribute->tag, store, encoding)) {
            return true;
        }
    }
    return false;
}
