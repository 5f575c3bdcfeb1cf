#include "recognise/texture_names.h"

#include "base/file.h"
#include "base/text.h"

#include <string.h>

/* Words are parted by spaces. A word that is not ASCII may stand anywhere inside a longer one. */
static const char *const kind_words[TB_TEXTURE_KIND_COUNT] = {
    [TB_TEXTURE_BASE] = ("base basecolor basemap albedo diffuse diff dif color colour col maintex "
                         "漫反射 基础色 颜色 カラー"),
    [TB_TEXTURE_SHADE] = "shade shademap shadecolor shadowcolor sss 影色",
    [TB_TEXTURE_EMISSION] = "emission emissive emit glow 发光 発光",
    [TB_TEXTURE_NORMAL] = "normal normalmap normals nrm nor norm nml bump 法线 法線 ノーマル 노멀",
    [TB_TEXTURE_MATCAP] = "matcap metalmap mtmap sphere sph spa スフィア",
    [TB_TEXTURE_FACE] = "sdf facemap facelightmap",
    [TB_TEXTURE_LIGHTMAP] = "lightmap ligthmap ilm 光照",
    [TB_TEXTURE_RAMP] = "ramp shadowramp 渐变",
    [TB_TEXTURE_LUT] = "lut skinlut",
    [TB_TEXTURE_MASK] =
        ("mask ao occlusion roughness rough metallic smoothness gloss spec specular "
         "orm height noise detail shadeshift outlinemask shadow expressionmap "
         "stockings 遮罩 マスク 마스크"),
};

/* They count only at the end of a name, as in T_Body_D. */
static const char *const kind_suffixes[TB_TEXTURE_KIND_COUNT] = {
    [TB_TEXTURE_BASE] = "d bc", [TB_TEXTURE_NORMAL] = "n"};

static const char *const empty_words =
    "t tex texture textures map sampler m mi mat mtl material instance warm cool cold night day";

typedef enum script { NO_SCRIPT, SMALL, CAPITAL, DIGIT, WIDE } script;

static script script_of(char c) {
    if ((unsigned char)c >= 0x80) {
        return WIDE;
    }
    if (tb_is_digit(c)) {
        return DIGIT;
    }
    if (!tb_is_letter(c)) {
        return NO_SCRIPT;
    }
    return tb_lower(c) == c ? SMALL : CAPITAL;
}

/* The last capital of a run starts the next word, as in SDFMask. */
static bool starts_word(const char *at) {
    script before = script_of(at[-1]);
    script here = script_of(at[0]);
    if (before == CAPITAL) {
        return here == CAPITAL ? script_of(at[1]) == SMALL : here != SMALL;
    }
    return here != before;
}

static tb_name_words split(const char *name, const char *end) {
    tb_name_words found = {0};
    size_t length = 0;
    for (const char *at = name; at < end; at++) {
        if (script_of(*at) == NO_SCRIPT) {
            continue;
        }
        if (found.count == 0 || starts_word(at)) {
            if (found.count == TB_MAX_NAME_WORDS) {
                break;
            }
            found.count++;
            length = 0;
        }
        if (length + 1 < TB_NAME_WORD_SIZE) {
            found.words[found.count - 1][length++] = tb_lower(*at);
        }
    }
    return found;
}

tb_name_words tb_words_of_name(const char *name) {
    return split(name, name + strlen(name));
}

tb_name_words tb_words_of_file(const char *path) {
    const char *name = path ? tb_path_name(path) : "";
    const char *dot = strrchr(name, '.');
    return split(name, dot ? dot : name + strlen(name));
}

/* Whether `count` words from `first` on, put together, are the `length` bytes of `word`. */
static bool spells(const tb_name_words *name, int first, int count, const char *word,
                   size_t length) {
    for (int i = first; i < first + count; i++) {
        size_t size = strlen(name->words[i]);
        if (size > length || memcmp(name->words[i], word, size) != 0) {
            return false;
        }
        word += size;
        length -= size;
    }
    return length == 0;
}

static bool holds(const char *text, const char *word, size_t length) {
    for (; *text; text++) {
        if (strncmp(text, word, length) == 0) {
            return true;
        }
    }
    return false;
}

static bool is_listed(const tb_name_words *name, int first, int count, const char *list) {
    while (list && *list) {
        size_t length = strcspn(list, " ");
        bool wide = count == 1 && script_of(*list) == WIDE;
        if (wide ? holds(name->words[first], list, length)
                 : spells(name, first, count, list, length)) {
            return true;
        }
        list += length + (list[length] == ' ');
    }
    return false;
}

bool tb_words_have(const tb_name_words *name, const char *list) {
    for (int i = 0; i < name->count; i++) {
        if (is_listed(name, i, 1, list) || (i > 0 && is_listed(name, i - 1, 2, list))) {
            return true;
        }
    }
    return false;
}

bool tb_words_are_among(const tb_name_words *name, const char *list) {
    for (int i = 0; i < name->count; i++) {
        if (!is_listed(name, i, 1, list)) {
            return false;
        }
    }
    return true;
}

int tb_words_shared(const tb_name_words *first, const tb_name_words *second) {
    int shared = 0;
    for (int i = 0; i < first->count; i++) {
        bool found = false;
        for (int k = 0; k < second->count && !found; k++) {
            found = strcmp(first->words[i], second->words[k]) == 0;
        }
        shared += found;
    }
    return shared;
}

/* The kind that the longest phrase ending at word `last` tells, and how many words it has. */
static tb_texture_kind kind_ending_at(const tb_name_words *name, int last, int *count) {
    const int longest_phrase = 3;
    bool is_suffix = last > 0 && last == name->count - 1;
    for (*count = tb_min_int(longest_phrase, last + 1); *count > 0; --*count) {
        for (int kind = 0; kind < TB_TEXTURE_KIND_COUNT; kind++) {
            int first = last + 1 - *count;
            if (is_listed(name, first, *count, kind_words[kind]) ||
                (is_suffix && is_listed(name, first, *count, kind_suffixes[kind]))) {
                return (tb_texture_kind)kind;
            }
        }
    }
    return TB_TEXTURE_UNKNOWN;
}

tb_texture_kind tb_words_texture_kind(const tb_name_words *name) {
    tb_texture_kind kind = TB_TEXTURE_UNKNOWN;
    for (int last = name->count - 1, count = 0; last >= 0 && !kind; last--) {
        kind = kind_ending_at(name, last, &count);
    }
    /* "SDFMask" and "SDF_Shadow" are face maps. */
    return kind == TB_TEXTURE_MASK && tb_words_have(name, "sdf") ? TB_TEXTURE_FACE : kind;
}

tb_name_words tb_words_subject(const tb_name_words *name) {
    bool dropped[TB_MAX_NAME_WORDS] = {false};
    for (int last = 0, count = 0; last < name->count; last++) {
        dropped[last] = is_listed(name, last, 1, empty_words);
        if (kind_ending_at(name, last, &count) != TB_TEXTURE_UNKNOWN) {
            for (int i = last + 1 - count; i <= last; i++) {
                dropped[i] = strcmp(name->words[i], "face") != 0;
            }
        }
    }
    tb_name_words subject = {0};
    for (int i = 0; i < name->count; i++) {
        if (!dropped[i]) {
            memcpy(subject.words[subject.count++], name->words[i], TB_NAME_WORD_SIZE);
        }
    }
    return subject;
}
