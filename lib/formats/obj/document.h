/* An OBJ file as it was read. It is cut into chunks of whole lines, which threads share. */
#ifndef TOONBAKE_FORMATS_OBJ_DOCUMENT_H
#define TOONBAKE_FORMATS_OBJ_DOCUMENT_H

#include "formats/model_format.h"
#include "formats/obj/lines.h"

#include <jansson.h>

#define OBJ_NO_INDEX UINT32_MAX

/* The three lists that a corner points into, in the order of "f v/vt/vn", and the faces. */
typedef enum tb_obj_kind { OBJ_POSITION, OBJ_UV, OBJ_NORMAL, OBJ_FACE, OBJ_OTHER } tb_obj_kind;
#define OBJ_LISTS 3

/* A line that is no geometry, or one after which corners have other attributes. */
typedef struct tb_obj_statement {
    tb_obj_line line;
    uint32_t face;   /* the next */
    uint32_t absent; /* for a face: as a run's */
    bool is_face;
} tb_obj_statement;

typedef struct tb_obj_chunk {
    const char *start;
    const char *end;
    size_t first[OBJ_OTHER]; /* how many of each kind come before it */
    size_t first_corner;
    tb_buffer statements;
    tb_buffer face_ends;          /* uint32_t, in corners from the chunk's first */
    tb_buffer indices[OBJ_LISTS]; /* uint32_t by corner */
    bool has_colors;
    const char *bad_face; /* the first line of each kind that cannot be read, or NULL */
    const char *bad_value;
    const char *bad_space;
} tb_obj_chunk;

typedef struct tb_obj {
    tb_model *model;
    tb_span text;
    char newline;
    size_t chunk_count;
    tb_obj_chunk *chunks; /* and one more, whose `first` members are the totals */
    float *lists[OBJ_LISTS];
    float *colors; /* four for each position; zero where a line has none */
    uint8_t *colored;
    bool has_colors;
    size_t normals_before_faces;
    uint32_t *face_starts;
    uint32_t *indices[OBJ_LISTS]; /* by corner, from the first that its mesh uses; or NULL */
    struct tb_obj_origin {
        uint32_t face;
        uint32_t first[OBJ_LISTS];
    } * origins;              /* by mesh */
    json_t *material_numbers; /* by name */
    bool has_other_shapes;    /* points, lines, curves or surfaces */
    bool has_free_normals;    /* a surface names normals */
} tb_obj;

static inline tb_obj_kind tb_obj_take_kind(tb_obj_line *line) {
    return tb_obj_take(line, "f")    ? OBJ_FACE
           : tb_obj_take(line, "v")  ? OBJ_POSITION
           : tb_obj_take(line, "vt") ? OBJ_UV
           : tb_obj_take(line, "vn") ? OBJ_NORMAL
                                     : OBJ_OTHER;
}

static inline int tb_obj_width(int list) {
    return list == OBJ_UV ? 2 : 3;
}

static inline size_t tb_obj_total(const tb_obj *obj, tb_obj_kind kind) {
    return obj->chunks[obj->chunk_count].first[kind];
}

/* A comment's text after its #, or nothing. */
static inline tb_span tb_obj_comment(const tb_obj_line *line) {
    bool is_comment = line->at < line->end && *line->at == '#';
    return (tb_span){(const uint8_t *)line->at + is_comment,
                     is_comment ? (size_t)(line->end - line->at - 1) : 0};
}

/* Fills the chunks, the lists, the colours and the faces. */
tb_status tb_obj_parse(tb_obj *obj, tb_log *log);

/* Makes the scene's meshes, nodes and plain materials from them. */
tb_status tb_obj_assemble(tb_obj *obj, tb_log *log);

/* The material libraries that an mtllib line names, after its keyword. */
bool tb_obj_library_names(tb_model *model, tb_obj_line line, tb_strings *names);

/* Reads a map's options, after its keyword, and returns its file's name. */
tb_span tb_obj_read_map(tb_obj_line *line, tb_texture *texture);

/* Gives the scene's materials their values and pictures. */
tb_status tb_obj_read_materials(tb_obj *obj, tb_log *log);

tb_status tb_obj_patch_text(tb_obj *obj, const tb_mesh_edits *edits, const char *path,
                            tb_model_files *files, tb_log *log);
tb_status tb_obj_to_glb(tb_obj *obj, const tb_mesh_edits *edits, const char *path,
                        tb_model_files *files, tb_log *log);

#endif
