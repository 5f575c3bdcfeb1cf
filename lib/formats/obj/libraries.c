/* Material libraries for an OBJ in another folder: copies, whose maps lead to copied textures. */
#include "formats/obj/libraries.h"

#include "formats/companions.h"
#include "formats/references.h"

typedef struct mover {
    tb_move move;
    json_t *copies; /* by a library's path: what the output calls it */
} mover;

static bool take_map_keyword(tb_obj_line *line) {
    static const char *const others[] = {"bump", "disp", "decal", "refl", "norm"};
    for (size_t i = 0; i < TB_COUNT(others); i++) {
        if (tb_obj_take(line, others[i])) {
            return true;
        }
    }
    bool is_map = line->end - line->at > 4 && tb_starts_ignoring_case(line->at, "map_");
    if (is_map) {
        tb_obj_word(line);
    }
    return is_map;
}

static tb_status move_line(mover *self, const char *library, tb_obj_line line, tb_buffer *text) {
    tb_model *model = self->move.model;
    const char *rest = line.start;
    if (take_map_keyword(&line)) {
        tb_texture unused = {0};
        tb_span old = tb_obj_read_map(&line, &unused);
        const char *name = tb_arena_text(&model->arena, old.data, old.size);
        if (!name) {
            return tb_out_of_memory(self->move.log);
        }
        const char *file = *name ? tb_reference_find(model, library, name) : NULL;
        file = file || !*name ? file : tb_reference_find(model, model->path, name);
        TB_TRY(tb_move_texture(&self->move, library, &name, file));
        tb_buffer_append(text, line.start, (size_t)((const char *)old.data - line.start));
        tb_buffer_print(text, "%s", name);
        rest = (const char *)old.data + old.size;
    }
    tb_buffer_append(text, rest, (size_t)(line.next - rest));
    return TB_OK;
}

static tb_status copy_library(mover *self, const char *library, const char *name) {
    tb_model *model = self->move.model;
    tb_span bytes = {0};
    TB_TRY(tb_model_read_file(model, library, &bytes, self->move.log));
    bytes = tb_skip_bom(bytes);
    char newline = tb_obj_newline(bytes);
    const char *limit = (const char *)bytes.data + bytes.size;
    tb_buffer text = {0};
    tb_status status = TB_OK;
    for (const char *at = (const char *)bytes.data; status == TB_OK && at < limit;) {
        tb_obj_line line = tb_obj_line_at(at, limit, newline);
        status = move_line(self, library, line, &text);
        at = line.next;
    }
    tb_span piece = {tb_arena_adopt(&model->arena, text.data), text.size};
    TB_TRY(status);
    tb_buffer pieces = {.failed = text.failed || (text.size > 0 && !piece.data)};
    tb_buffer_append(&pieces, &piece, sizeof piece);
    return tb_move_add_copy(&self->move, name, &pieces);
}

/* The copy stands beside the OBJ, since importers disagree on which folder its maps start from. */
static tb_status move_library(mover *self, const char **name) {
    tb_model *model = self->move.model;
    const char *library = tb_reference_find(model, model->path, *name);
    if (!library || !tb_path_has_extension(library, "mtl") ||
        !tb_reference_is_in_root(model, library)) {
        *name = tb_move_refer(&self->move, model->path, *name, library);
        return TB_OK;
    }
    const char *copy = json_string_value(json_object_get(self->copies, library));
    if (!copy) {
        size_t number = json_object_size(self->copies) + 1;
        const char *format = number == 1 ? ".toonbake.mtl" : ".toonbake%zu.mtl";
        copy = tb_move_name(&self->move, tb_arena_format(&model->arena, format, number));
        if (!copy ||
            json_object_set_new_nocheck(self->copies, library, json_string_nocheck(copy))) {
            return tb_out_of_memory(self->move.log);
        }
        TB_TRY(copy_library(self, library, copy));
    }
    *name = copy;
    return TB_OK;
}

static tb_status move_statement(mover *self, tb_obj_line line, tb_buffer *changes) {
    tb_model *model = self->move.model;
    tb_strings names = {0};
    if (!tb_obj_library_names(model, line, &names)) {
        return tb_out_of_memory(self->move.log);
    }
    tb_obj_library_line change = {line.start, ""};
    for (size_t i = 0; i < names.count; i++) {
        TB_TRY(move_library(self, &names.items[i]));
        change.names = tb_arena_format(&model->arena, "%s%s%s", change.names, i > 0 ? " " : "",
                                       names.items[i]);
        if (!change.names) {
            return tb_out_of_memory(self->move.log);
        }
    }
    tb_buffer_append(changes, &change, sizeof change);
    return changes->failed ? tb_out_of_memory(self->move.log) : TB_OK;
}

tb_status tb_obj_move_libraries(const tb_obj *obj, const char *path, tb_model_files *files,
                                tb_buffer *changes, tb_log *log) {
    mover self = {{obj->model, path, files, log}};
    if (!tb_move_changes_folder(&self.move)) {
        return TB_OK;
    }
    self.copies = json_object();
    tb_status status = TB_OK;
    for (size_t i = 0; i < obj->chunk_count; i++) {
        const tb_buffer *statements = &obj->chunks[i].statements;
        for (size_t k = 0; status == TB_OK && k < statements->size / sizeof(tb_obj_statement);
             k++) {
            tb_obj_line line = ((const tb_obj_statement *)statements->data)[k].line;
            status = tb_obj_take(&line, "mtllib") ? move_statement(&self, line, changes) : TB_OK;
        }
    }
    json_decref(self.copies);
    return status;
}
