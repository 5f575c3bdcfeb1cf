/* Edits into a PMX file. Copies of split vertices follow the others and join their morphs. */
#include "base/kernel.h"
#include "base/parallel.h"
#include "base/text.h"
#include "formats/companions.h"
#include "formats/pmx/document.h"
#include "formats/references.h"
#include "formats/tag_lines.h"
#include "formats/vertex_split.h"

typedef struct patcher {
    tb_model *model;
    const tb_pmx *pmx;
    tb_split split;
    uint32_t vertex_count; /* with the copies */
    size_t index_size;
    size_t extra_uvs;
    tb_buffer pieces;
    size_t copied; /* how much of the old file the pieces stand for */
} patcher;

/* Puts `data` in place of the old bytes from `start` to `end`. Calls go in the file's order. */
static void splice(patcher *self, size_t start, size_t end, const void *data, size_t size) {
    const tb_span pieces[] = {{self->model->bytes.data + self->copied, start - self->copied},
                              {data, size}};
    tb_buffer_append(&self->pieces, pieces, sizeof pieces);
    self->pieces.failed |= size > 0 && !data;
    self->copied = end;
}

static void splice_buffer(patcher *self, size_t start, size_t end, tb_buffer *bytes) {
    splice(self, start, end, tb_arena_adopt(&self->model->arena, bytes->data), bytes->size);
    self->pieces.failed |= bytes->failed;
}

/* Takes over `text`, which starts with room for its length. */
static void splice_text(patcher *self, tb_span old, tb_buffer *text) {
    size_t start = (size_t)(old.data - self->model->bytes.data);
    if (!text->failed) {
        tb_store_uint(text->data, text->size - 4, 4, false);
    }
    splice_buffer(self, start - 4, start + old.size, text);
}

static void append_encoded(const patcher *self, tb_span utf8, tb_buffer *text) {
    if (self->pmx->settings[PMX_IS_UTF8]) {
        tb_buffer_append(text, utf8.data, utf8.size);
    } else {
        tb_append_utf16(text, utf8);
    }
}

/* The comment's own lines stay, and each tag and the seal follow on lines of their own. */
static void write_comment(patcher *self, const tb_mesh_edits *edits, const char *seal) {
    tb_pmx_reader reader = {.model = self->model, .pmx = (tb_pmx *)self->pmx};
    const char *comment = tb_pmx_decode(&reader, self->pmx->comment);
    tb_buffer lines = {0};
    for (const char *line = comment; *line;) {
        size_t gap = line[0] == '\r' && line[1] == '\n' ? 2 : line[0] == '\n' || line[0] == '\r';
        size_t length = gap + strcspn(line + gap, "\r\n");
        tb_span words = {(const uint8_t *)line, length};
        if (!tb_is_tag_line(words) && !tb_is_seal_line(words)) {
            tb_buffer_append(&lines, line, length);
        }
        line += length;
    }
    tb_tag_lines_print(&self->model->scene, edits, "\r\n", "", &lines);
    tb_buffer_print(&lines, "%s%s", *seal ? "\r\n" : "", seal);
    tb_buffer text = {0};
    tb_buffer_extend(&text, 4);
    append_encoded(self, tb_buffer_span(&lines), &text);
    self->pieces.failed |= lines.failed || reader.out_of_memory;
    tb_buffer_free(&lines);
    splice_text(self, self->pmx->comment, &text);
}

static void write_vertex(const patcher *self, uint32_t vertex, uint8_t *out) {
    const tb_split *split = &self->split;
    const size_t *starts = self->pmx->vertex_starts + tb_split_source(split, vertex);
    const uint8_t *old = self->model->bytes.data + starts[0];
    size_t head = PMX_VERTEX_HEAD + (size_t)PMX_EXTRA_UV_SIZE * self->pmx->settings[PMX_EXTRA_UVS];
    memcpy(out, old, head);
    memcpy(out + PMX_VERTEX_HEAD + PMX_EXTRA_UV_SIZE * self->extra_uvs, old + head,
           starts[1] - starts[0] - head);
    uint32_t corner = split->corners[vertex];
    if (corner == TB_NO_CORNER) {
        return;
    }
    if (split->attributes[TB_NORMAL]) {
        memcpy(out + PMX_NORMAL_OFFSET, tb_attribute_at(split->attributes[TB_NORMAL], corner),
               sizeof(tb_vec3));
    }
    if (split->attributes[TB_COLOR]) { /* its alpha is the edge scale, which ends the vertex */
        size_t size =
            PMX_VERTEX_HEAD + PMX_EXTRA_UV_SIZE * self->extra_uvs + starts[1] - starts[0] - head;
        memcpy(out + size - sizeof(float), tb_attribute_at(split->attributes[TB_COLOR], corner) + 3,
               sizeof(float));
    }
    for (size_t set = 0; set < self->extra_uvs; set++) {
        const tb_attribute *edit = split->attributes[TB_UV0 + 1 + set];
        if (edit) {
            memcpy(out + PMX_VERTEX_HEAD + set * PMX_EXTRA_UV_SIZE, tb_attribute_at(edit, corner),
                   PMX_EXTRA_UV_SIZE);
        }
    }
}

typedef struct vertex_writer {
    const patcher *patch;
    size_t growth; /* of each vertex */
    uint8_t *bytes;
} vertex_writer;

static void write_old_vertices(const void *context, uint32_t first, uint32_t end) {
    const vertex_writer *self = context;
    const size_t *old = self->patch->pmx->vertex_starts;
    for (uint32_t vertex = first; vertex < end; vertex++) {
        write_vertex(self->patch, vertex,
                     self->bytes + old[vertex] - old[0] + vertex * self->growth);
    }
}

static void write_vertices(patcher *self) {
    const tb_pmx *pmx = self->pmx;
    const size_t *old = pmx->vertex_starts;
    size_t growth = PMX_EXTRA_UV_SIZE * (self->extra_uvs - pmx->settings[PMX_EXTRA_UVS]);
    uint32_t count = self->split.vertex_count;
    size_t size = 4 + old[count] - old[0] + count * growth;
    size_t first_copy = size;
    for (uint32_t copy = count; copy < self->vertex_count; copy++) {
        uint32_t source = tb_split_source(&self->split, copy);
        size += old[source + 1] - old[source] + growth;
    }
    uint8_t *bytes = tb_arena_alloc(&self->model->arena, size, 1);
    splice(self, pmx->vertices_start, old[count], bytes, size);
    if (!bytes) {
        return;
    }
    tb_store_uint(bytes, self->vertex_count, 4, false);
    tb_parallel_ranges(count, TB_PARALLEL_WORK, write_old_vertices,
                       &(vertex_writer){self, growth, bytes + 4});
    uint8_t *out = bytes + first_copy;
    for (uint32_t copy = count; copy < self->vertex_count; copy++) {
        uint32_t source = tb_split_source(&self->split, copy);
        write_vertex(self, copy, out);
        out += old[source + 1] - old[source] + growth;
    }
}

/* The indices are narrowed where they lie. */
static void write_faces(patcher *self) {
    size_t count = self->split.mesh->corner_count;
    uint8_t *bytes = (uint8_t *)self->split.indices;
    for (size_t i = 0; self->index_size < sizeof(uint32_t) && i < count; i++) {
        tb_store_uint(bytes + i * self->index_size, self->split.indices[i], self->index_size,
                      false);
    }
    splice(self, self->pmx->vertex_starts[self->split.vertex_count] + 4, self->pmx->faces_end,
           bytes, count * self->index_size);
}

/* Finds what the output must call each texture. */
static tb_status move_textures(const patcher *self, tb_move *move, const char **names) {
    tb_model *model = self->model;
    bool moved = tb_move_changes_folder(move);
    for (uint32_t i = 0; i < self->pmx->texture_count; i++) {
        names[i] = model->scene.pictures[i].name;
        if (moved && *names[i]) {
            const char *file = tb_reference_find(model, model->path, names[i]);
            TB_TRY(tb_move_texture(move, model->path, &names[i], file));
        }
    }
    return TB_OK;
}

/* With backslashes, as MikuMikuDance's own files have. */
static void write_textures(patcher *self, const char *const *names) {
    tb_model *model = self->model;
    for (uint32_t i = 0; i < self->pmx->texture_count; i++) {
        const char *name = model->scene.pictures[i].name;
        const char *moved = names[i];
        char *copy = tb_arena_text(&model->arena, moved, strlen(moved));
        self->pieces.failed |= !copy;
        if (copy && moved != name) {
            for (char *slash = strchr(copy, '/'); slash; slash = strchr(slash, '/')) {
                *slash = '\\';
            }
            tb_buffer text = {0};
            tb_buffer_extend(&text, 4);
            append_encoded(self, tb_span_of(copy), &text);
            splice_text(self, self->pmx->texture_names[i], &text);
        }
    }
}

/* The old entries in their order, and then those of the copies. */
static void write_morph(patcher *self, const tb_pmx_morph *morph, const uint32_t *next_copy) {
    size_t old_size = self->pmx->settings[PMX_VERTEX];
    size_t step = old_size + morph->value_size;
    const uint8_t *entries = self->model->bytes.data + morph->start + 4;
    tb_buffer bytes = {0};
    tb_buffer_extend(&bytes, 4);
    for (size_t i = 0; i < morph->count; i++) {
        tb_append_uint(&bytes, tb_load_uint(entries + i * step, old_size, false), self->index_size,
                       false);
        tb_buffer_append(&bytes, entries + i * step + old_size, morph->value_size);
    }
    for (size_t i = 0; i < morph->count && bytes.size < TB_MAX_BYTES; i++) {
        uint64_t vertex = tb_load_uint(entries + i * step, old_size, false);
        for (uint32_t copy = vertex < self->split.vertex_count ? next_copy[vertex] : 0; copy;
             copy = next_copy[copy]) {
            tb_append_uint(&bytes, copy, self->index_size, false);
            tb_buffer_append(&bytes, entries + i * step + old_size, morph->value_size);
        }
    }
    bytes.failed |= bytes.size >= TB_MAX_BYTES;
    if (!bytes.failed) {
        tb_store_uint(bytes.data, (bytes.size - 4) / (self->index_size + morph->value_size), 4,
                      false);
    }
    splice_buffer(self, morph->start, morph->start + 4 + morph->count * step, &bytes);
}

static tb_status plan(patcher *self, const tb_mesh_edits *edits, tb_log *log) {
    const tb_mesh *mesh = self->model->scene.meshes;
    self->split = (tb_split){mesh,
                             mesh->runs,
                             mesh->run_count,
                             0,
                             mesh->vertex_count,
                             .indices = TB_NEW(&self->model->arena, uint32_t, mesh->corner_count)};
    if (!self->split.indices) {
        return tb_out_of_memory(log);
    }
    self->extra_uvs = self->pmx->settings[PMX_EXTRA_UVS];
    for (int slot = 0; slot <= TB_UV0 + PMX_MAX_EXTRA_UVS; slot++) {
        if (edits->slots[slot]) {
            self->split.attributes[slot] = &edits->slots[slot]->attribute;
            self->extra_uvs = (size_t)tb_max_int((int)self->extra_uvs, slot - TB_UV0);
        }
    }
    TB_TRY(tb_split_vertices(&self->split, &self->model->arena, log));
    self->vertex_count = mesh->vertex_count + self->split.copy_count;
    size_t old_size = self->index_size = self->pmx->settings[PMX_VERTEX];
    while (self->split.copy_count > 0 && self->vertex_count >= (uint64_t)1
                                                                   << 8 * self->index_size) {
        self->index_size *= 2;
    }
    if (self->index_size != old_size && self->pmx->has_soft_bodies) {
        return tb_fail(log, TB_UNSUPPORTED,
                       "split vertices need wider indices than its soft bodies have; save it with "
                       "4-byte vertex indices, or without soft bodies");
    }
    return TB_OK;
}

static void write_geometry(patcher *self, const tb_mesh_edits *edits, const char *seal) {
    const uint8_t settings[] = {(uint8_t)self->extra_uvs, (uint8_t)self->index_size};
    size_t start = PMX_SETTINGS_START + PMX_EXTRA_UVS;
    splice(self, start, start + sizeof settings,
           tb_arena_text(&self->model->arena, settings, sizeof settings), sizeof settings);
    write_comment(self, edits, seal);
    write_vertices(self);
    if (self->split.copy_count > 0) {
        write_faces(self);
    }
}

tb_status tb_pmx_patch(tb_model *model, const tb_edit *edits, size_t edit_count, const char *path,
                       tb_model_files *files, tb_log *log) {
    patcher self = {model, model->document};
    const tb_mesh_edits *sorted = tb_model_sort_edits(model, edits, edit_count);
    const char **names = TB_NEW(&model->arena, const char *, self.pmx->texture_count);
    TB_TRY(names ? move_textures(&self, &(tb_move){model, path, files, log}, names)
                 : tb_out_of_memory(log));
    const char *seal = tb_model_seal(model, files);
    if (!sorted || !seal) {
        return tb_out_of_memory(log);
    }
    if (edit_count > 0) {
        TB_TRY(plan(&self, sorted, log));
        write_geometry(&self, sorted, seal);
    } else if (*seal) {
        write_comment(&self, sorted, seal);
    }
    write_textures(&self, names);
    if (self.split.copy_count > 0) {
        const uint32_t *next_copy = tb_split_chains(&self.split, &model->arena);
        self.pieces.failed |= !next_copy;
        for (uint32_t i = 0; !self.pieces.failed && i < self.pmx->morph_count; i++) {
            write_morph(&self, &self.pmx->morphs[i], next_copy);
        }
    }
    splice(&self, model->bytes.size, model->bytes.size, NULL, 0);
    return tb_model_add_file(model, path, &self.pieces, files, log);
}
