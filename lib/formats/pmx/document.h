/* A PMX file as it was read: where each part that a patch may touch lies. */
#ifndef TOONBAKE_FORMATS_PMX_DOCUMENT_H
#define TOONBAKE_FORMATS_PMX_DOCUMENT_H

#include "base/bytes.h"
#include "formats/model_format.h"

#define PMX_SETTINGS_START 9 /* after the signature, the version and their count */
#define PMX_MAX_EXTRA_UVS 4
#define PMX_VERTEX_HEAD 32 /* position, normal and UV */
#define PMX_NORMAL_OFFSET 12
#define PMX_EXTRA_UV_SIZE 16

/* The header's settings, a byte each. Those from PMX_VERTEX on are sizes of indices. */
enum {
    PMX_IS_UTF8,
    PMX_EXTRA_UVS,
    PMX_VERTEX,
    PMX_TEXTURE,
    PMX_MATERIAL,
    PMX_BONE,
    PMX_MORPH,
    PMX_BODY,
    PMX_SETTING_COUNT
};

/* A morph that moves vertices or UVs: a count, and then entries that start with a vertex. */
typedef struct tb_pmx_morph {
    size_t start; /* of the count */
    uint32_t count;
    size_t value_size;
} tb_pmx_morph;

typedef struct tb_pmx {
    uint8_t settings[PMX_SETTING_COUNT];
    tb_span comment;       /* the English one, which holds our tags, without its length */
    size_t vertices_start; /* of the count */
    size_t *vertex_starts; /* and the end of the last */
    size_t faces_end;
    uint32_t texture_count;
    tb_span *texture_names; /* without their lengths */
    uint32_t morph_count;
    tb_pmx_morph *morphs;
    bool has_soft_bodies;
} tb_pmx;

/* A cursor, with what it takes to read texts and indices. */
typedef struct tb_pmx_reader {
    tb_reader in;
    tb_model *model;
    tb_pmx *pmx;
    tb_log *log;
    bool out_of_memory;
} tb_pmx_reader;

/* A count of records that have at least `size` bytes. One that cannot fit is an overrun, and 0. */
static inline uint32_t tb_pmx_count(tb_pmx_reader *reader, size_t size) {
    uint64_t count = tb_read_uint(&reader->in, 4);
    if (count * size > tb_reader_left(&reader->in) || count > INT32_MAX) {
        tb_read_span(&reader->in, UINT64_MAX);
        return 0;
    }
    return (uint32_t)count;
}

static inline tb_span tb_pmx_text(tb_pmx_reader *reader) {
    return tb_read_span(&reader->in, tb_read_uint(&reader->in, 4));
}

/* An index of the kind that a setting names, or -1 unless it is below `count`. Small vertex
 * indices are unsigned, and all others signed. */
static inline int tb_pmx_index(tb_pmx_reader *reader, int setting, uint32_t count) {
    size_t size = reader->pmx->settings[setting];
    uint64_t index = tb_read_uint(&reader->in, size);
    bool negative = setting != PMX_VERTEX && 2 * index >> 8 * size != 0;
    return !negative && index < count ? (int)index : -1;
}

/* Skips `bytes`, and `indices` of the kind that a setting names. */
static inline void tb_pmx_skip(tb_pmx_reader *reader, int setting, size_t indices, size_t bytes) {
    tb_read_span(&reader->in, indices * reader->pmx->settings[setting] + bytes);
}

static inline tb_vec3 tb_pmx_vec3(tb_pmx_reader *reader) {
    float x = tb_read_float(&reader->in);
    float y = tb_read_float(&reader->in);
    return (tb_vec3){x, y, tb_read_float(&reader->in)};
}

/* In the model's arena. These give "" or NULL if memory runs out, and record it. */
const char *tb_pmx_decode(tb_pmx_reader *reader, tb_span text);
void *tb_pmx_room(tb_pmx_reader *reader, size_t count, size_t size);

/* Reads a Japanese and an English name, and returns the first that is not empty. */
const char *tb_pmx_name(tb_pmx_reader *reader);

#define tb_pmx_damaged(reader, what)                                                               \
    tb_fail((reader)->log, TB_BAD_INPUT, "%s, near byte %zu; export the model again", (what),      \
            (reader)->in.at)

/* The file's sections. An overrun or a lack of memory is left for the caller to find. */
tb_status tb_pmx_read_vertices(tb_pmx_reader *reader);
tb_status tb_pmx_read_faces(tb_pmx_reader *reader);
tb_status tb_pmx_read_textures(tb_pmx_reader *reader);
tb_status tb_pmx_read_materials(tb_pmx_reader *reader);
tb_status tb_pmx_read_bones(tb_pmx_reader *reader);
tb_status tb_pmx_read_morphs(tb_pmx_reader *reader);

tb_status tb_pmx_patch(tb_model *model, const tb_edit *edits, size_t edit_count, const char *path,
                       tb_model_files *files, tb_log *log);

#endif
