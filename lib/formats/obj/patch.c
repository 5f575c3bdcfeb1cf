/* Edits into OBJ text, line by line. Colours go after a vertex's position. */
#include "base/parallel.h"
#include "formats/decimal.h"
#include "formats/obj/libraries.h"
#include "formats/obj/normals.h"
#include "formats/tag_lines.h"

#include <stdlib.h>

typedef struct patcher {
    tb_obj *obj;
    const tb_mesh_edits *edits;
    const char *path;
    const char *line_break;
    const float **colors;   /* by vertex: the new one or NULL; itself NULL if none is edited */
    tb_obj_normals normals; /* all zero if none is edited */
    tb_buffer *texts;       /* the tags, and then each chunk */
    tb_buffer libraries;    /* of tb_obj_library_line */
} patcher;

/* A space and six decimals, as exporters write, several times faster than printf. */
static void append_number(tb_buffer *text, float value) {
    const uint32_t unit = 1000000;
    if (!(fabsf(value) < 9)) {
        tb_buffer_print(text, " %g", isfinite(value) ? value : 0);
        return;
    }
    uint32_t digits = (uint32_t)(fabs((double)value) * unit + 0.5);
    bool negative = value < 0 && digits > 0;
    char *out = tb_buffer_extend(text, 9 + negative);
    if (out) {
        out[0] = ' ';
        out[1] = '-';
        out += 1 + negative;
        out[0] = (char)('0' + digits / unit);
        for (int i = 7; i > 1; i--, digits /= 10) {
            out[i] = (char)('0' + digits % 10);
        }
        out[1] = '.';
    }
}

static void append_between(tb_buffer *text, const char *start, const char *end) {
    tb_buffer_append(text, start, (size_t)(end - start));
}

static void plan_colors(patcher *self, uint32_t index) {
    const tb_mesh *mesh = &self->obj->model->scene.meshes[index];
    const tb_edit *edit = self->edits[index].slots[TB_COLOR];
    const float **colors = self->colors + self->obj->origins[index].first[OBJ_POSITION];
    for (uint32_t run = mesh->run_count; run-- > 0;) {
        uint32_t start = tb_run_start(mesh, &mesh->runs[run]);
        uint32_t end = tb_run_end(mesh, &mesh->runs[run]);
        for (uint32_t corner = tb_edit_covers(edit, run) ? end : start; corner-- > start;) {
            colors[mesh->corner_vertices[corner]] = tb_attribute_at(&edit->attribute, corner);
        }
    }
}

static bool any_edit(const patcher *self, tb_slot slot) {
    for (uint32_t mesh = 0; mesh < self->obj->model->scene.mesh_count; mesh++) {
        if (self->edits[mesh].slots[slot]) {
            return true;
        }
    }
    return false;
}

static tb_status plan(patcher *self, tb_log *log) {
    const tb_obj *obj = self->obj;
    tb_arena *arena = &obj->model->arena;
    uint32_t mesh_count = obj->model->scene.mesh_count;
    if (any_edit(self, TB_COLOR)) {
        self->colors = TB_NEW(arena, const float *, tb_obj_total(obj, OBJ_POSITION));
        if (!self->colors) {
            return tb_out_of_memory(log);
        }
        for (uint32_t mesh = 0; mesh < mesh_count; mesh++) {
            plan_colors(self, mesh);
        }
    }
    return any_edit(self, TB_NORMAL) ? tb_obj_number_normals(obj, self->edits, &self->normals, log)
                                     : TB_OK;
}

/* Readers want a colour on every vertex or on none. A channel that stays keeps its spelling. A
 * weight, which only curves use, has no place beside a colour, so it moves into a comment. */
static void write_vertex(const patcher *self, tb_obj_line line, size_t vertex, tb_buffer *text) {
    static const float white[4] = {1, 1, 1, 1};
    const tb_obj *obj = self->obj;
    const float *old = obj->colored[vertex] ? obj->colors + 4 * vertex : white;
    const float *color = self->colors[vertex] ? self->colors[vertex] : old;
    tb_span words[6];
    int count = 0;
    for (; count < 6 && tb_obj_has_word(&line); count++) {
        words[count] = tb_obj_word(&line);
    }
    if (count < 3 || (!self->colors[vertex] && count > 3)) {
        append_between(text, line.start, line.next);
        return;
    }
    append_between(text, line.start, (const char *)words[2].data + words[2].size);
    for (int k = 0; k < 3; k++) {
        if (count == 6 && color[k] == old[k]) {
            tb_buffer_append(text, " ", 1);
            tb_buffer_append(text, words[3 + k].data, words[3 + k].size);
        } else {
            append_number(text, color[k]);
        }
    }
    tb_span last = words[count == 6 ? 5 : 2];
    if (count == 4 || count == 5) {
        tb_buffer_print(text, " # weight");
    }
    append_between(text, (const char *)last.data + last.size, line.next);
}

static void write_new_normals(const patcher *self, size_t first, size_t end, tb_buffer *text) {
    const float *const *normals = (const float *const *)self->normals.added.data;
    size_t break_size = strlen(self->line_break);
    for (size_t i = first; i < end; i++) {
        tb_buffer_append(text, "vn", 2);
        for (int k = 0; k < 3; k++) {
            append_number(text, normals[i][k]);
        }
        tb_buffer_append(text, self->line_break, break_size);
    }
}

static void write_face(const patcher *self, tb_obj_line line, size_t face, tb_buffer *text) {
    const size_t most_added = 12; /* two slashes and ten digits */
    const uint32_t *starts = self->obj->face_starts + face;
    const uint32_t *normal = self->normals.by_corner + starts[0];
    if (!tb_buffer_reserve(text, (size_t)(line.next - line.start) +
                                     most_added * (starts[1] - starts[0]))) {
        return;
    }
    char *out = (char *)text->data + text->size;
    const char *at = line.start;
    for (; tb_obj_has_word(&line); normal++) {
        while (at < line.at) {
            *out++ = *at++;
        }
        int slashes = 0;
        for (; !tb_obj_ends_word(&line, at); at++) {
            *out = *at;
            out += slashes < 2;
            slashes += *at == '/';
        }
        for (; *normal && slashes < 2; slashes++) {
            *out++ = '/';
        }
        out = *normal ? tb_print_decimal(out, *normal, 0) : out - (slashes == 2);
        line.at = at;
        tb_obj_skip_gaps(&line);
    }
    text->size = (size_t)(out - (char *)text->data);
    append_between(text, at, line.next);
}

static int by_start(const void *first, const void *second) {
    const tb_obj_library_line *a = first;
    const tb_obj_library_line *b = second;
    return (a->start > b->start) - (a->start < b->start);
}

/* False if the line may stay as it is. */
static bool write_libraries(const patcher *self, tb_obj_line line, tb_buffer *text) {
    size_t count = self->libraries.size / sizeof(tb_obj_library_line);
    const tb_obj_library_line *change =
        count > 0 ? bsearch(&(tb_obj_library_line){line.start}, self->libraries.data, count,
                            sizeof *change, by_start)
                  : NULL;
    if (change) {
        append_between(text, line.start, line.at);
        tb_buffer_print(text, "%s", change->names);
        append_between(text, line.end, line.next);
    }
    return change != NULL;
}

static bool is_outdated(tb_span comment, bool edited) {
    return tb_is_seal_line(comment) || (edited && tb_is_tag_line(comment));
}

static void write_chunk(const patcher *self, const tb_obj_chunk *chunk, tb_buffer *text) {
    size_t seen[OBJ_OTHER + 1] = {0};
    memcpy(seen, chunk->first, sizeof chunk->first);
    bool edited = self->colors || self->normals.by_corner;
    tb_buffer_reserve(text, (size_t)(chunk->end - chunk->start));
    for (const char *at = chunk->start; at < chunk->end;) {
        tb_obj_line line = tb_obj_line_at(at, chunk->end, self->obj->newline);
        tb_obj_kind kind = tb_obj_take_kind(&line);
        size_t index = seen[kind]++;
        bool done = false;
        if (kind == OBJ_POSITION && self->colors) {
            write_vertex(self, line, index, text);
            done = true;
        } else if (kind == OBJ_FACE && self->normals.by_corner) {
            write_new_normals(self, 0, index == 0 ? self->normals.added.size / sizeof(float *) : 0,
                              text);
            write_face(self, line, index, text);
            done = true;
        } else if (kind == OBJ_NORMAL) {
            done = self->normals.old && self->normals.old[index] == 0;
        } else if (kind == OBJ_OTHER) {
            done = tb_obj_take(&line, "mtllib") ? write_libraries(self, line, text)
                                                : is_outdated(tb_obj_comment(&line), edited);
        }
        if (!done) {
            append_between(text, line.start, line.next);
        }
        at = line.next;
    }
}

static const char *line_break_of(const tb_obj *obj) {
    const uint8_t *first = memchr(obj->text.data, obj->newline, obj->text.size);
    if (first && first > obj->text.data && first[-1] == '\r') {
        return "\r\n";
    }
    return first && obj->newline == '\r' ? "\r" : "\n";
}

static tb_status write_one(void *context, tb_range range, tb_log *log) {
    (void)log;
    const patcher *self = context;
    tb_buffer text = {0}; /* apart from its neighbours, which other threads are filling */
    write_chunk(self, &self->obj->chunks[range.first], &text);
    self->texts[range.first + 1] = text;
    return TB_OK;
}

static tb_status write_all(patcher *self, tb_model_files *files, tb_log *log) {
    tb_buffer *texts = self->texts;
    tb_obj *obj = self->obj;
    tb_model *model = obj->model;
    TB_TRY(plan(self, log));
    TB_TRY(tb_obj_move_libraries(obj, self->path, files, &self->libraries, log));
    tb_buffer_append(texts, model->bytes.data, model->bytes.size - obj->text.size);
    const char *seal = tb_model_seal(model, files);
    texts->failed |= !seal;
    if (seal && *seal) {
        tb_buffer_print(texts, "# %s%s", seal, self->line_break);
    }
    if (self->colors || self->normals.by_corner) {
        tb_tag_lines_print(&model->scene, self->edits, "# ", self->line_break, texts);
    }
    tb_status status = tb_parallel_tasks((uint32_t)obj->chunk_count, 1, write_one, self, log);
    tb_buffer pieces = {0};
    for (size_t i = 0; i <= obj->chunk_count; i++) {
        tb_span piece = {tb_arena_adopt(&model->arena, texts[i].data), texts[i].size};
        tb_buffer_append(&pieces, &piece, sizeof piece);
        pieces.failed |= texts[i].failed || (piece.size > 0 && !piece.data);
    }
    status = status == TB_OK ? tb_model_add_file(model, self->path, &pieces, files, log) : status;
    tb_buffer_free(&pieces);
    return status;
}

tb_status tb_obj_patch_text(tb_obj *obj, const tb_mesh_edits *edits, const char *path,
                            tb_model_files *files, tb_log *log) {
    patcher self = {obj, edits, path, line_break_of(obj)};
    self.texts = TB_NEW(&obj->model->arena, tb_buffer, obj->chunk_count + 1);
    tb_status status = self.texts ? write_all(&self, files, log) : tb_out_of_memory(log);
    tb_buffer_free(&self.normals.added);
    tb_buffer_free(&self.libraries);
    return status;
}
