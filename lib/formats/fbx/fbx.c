/* FBX 7, binary and ASCII, as a model format. */
#include "formats/fbx/fbx.h"

#include "base/parallel.h"

static tb_status read_fbx(tb_model *model, tb_log *log) {
    fbx_file *file = model->document = TB_NEW(&model->arena, fbx_file, 1);
    if (!file) {
        return tb_out_of_memory(log);
    }
    file->model = model;
    file->scene = &model->scene;
    file->scene->v_up = true;
    fbx_document *document = &file->document;
    TB_TRY(tb_fbx_parse(model->bytes, &model->arena, document, log));
    TB_TRY(tb_fbx_list_objects(document, &file->objects, log));
    fbx_array *wanted = NULL;
    tb_fbx_want_geometry(file, &wanted);
    if (!model->options.geometry_only) {
        tb_fbx_want_deformers(file, &wanted);
    }
    TB_TRY(tb_fbx_decode(document, wanted, log));
    TB_TRY(tb_fbx_read_meshes(file, log));
    TB_TRY(tb_carry_on(log));
    tb_fbx_read_nodes(file, log);
    tb_fbx_read_pictures(file, log);
    tb_fbx_read_materials(file);
    if (!model->options.geometry_only) {
        tb_fbx_read_deformers(file, log);
    }
    return document->out_of_memory ? tb_out_of_memory(log) : TB_OK;
}

/* In the header's node, which comes before any embedded picture. Importers pass over it. */
static void write_seal(fbx_file *file, const tb_model_files *files) {
    fbx_document *document = &file->document;
    const char *seal = tb_model_seal(file->model, files);
    document->out_of_memory |= !seal;
    fbx_node *header = tb_fbx_child(&document->root, "FBXHeaderExtension");
    header = header ? header : tb_fbx_child(&document->root, "GlobalSettings");
    if (seal && *seal) {
        tb_fbx_set_text(document, tb_fbx_ensure(document, header, FBX_TAG_NODE), seal);
    }
}

typedef struct tabulating {
    const fbx_file *file;
    const tb_edit *edits;
    const tb_mesh_edits *sorted;
    fbx_edit_tables *tables;
} tabulating;

static tb_status tabulate(void *context, tb_range range, tb_log *log) {
    const tabulating *self = context;
    const fbx_file *file = self->file;
    const tb_edit *edit = &self->edits[range.first];
    const tb_mesh *mesh = &file->scene->meshes[edit->mesh];
    const tb_edit *new_normals = self->sorted[edit->mesh].slots[TB_NORMAL];
    return tb_fbx_tabulate_edit(file->document.arena, &file->geometries[edit->mesh], mesh,
                                new_normals ? &new_normals->attribute
                                            : &mesh->attributes[TB_NORMAL],
                                edit, &self->tables[range.first], log);
}

static tb_status patch_fbx(tb_model *model, const tb_edit *edits, size_t edit_count,
                           const char *path, tb_model_files *files, tb_log *log) {
    fbx_file *file = model->document;
    fbx_new_array *new_arrays = NULL;
    const tb_mesh_edits *sorted = tb_model_sort_edits(model, edits, edit_count);
    fbx_edit_tables *tables = TB_NEW(file->document.arena, fbx_edit_tables, edit_count);
    if (!sorted || !tables) {
        return tb_out_of_memory(log);
    }
    TB_TRY(tb_parallel_tasks((uint32_t)edit_count, 1, tabulate,
                             &(tabulating){file, edits, sorted, tables}, log));
    /* Slot by slot, so that a UV set that fills a gap is never one that a later edit writes. */
    for (tb_slot slot = 0; slot < TB_SLOT_COUNT; slot++) {
        for (size_t i = 0; i < edit_count; i++) {
            if (edits[i].slot == slot) {
                TB_TRY(tb_carry_on(log));
                tb_fbx_apply_edit(file, &edits[i], &tables[i], &new_arrays);
            }
        }
    }
    TB_TRY(tb_fbx_move_pictures(file, path, files, log));
    write_seal(file, files);
    if (file->document.out_of_memory) {
        return tb_out_of_memory(log);
    }
    TB_TRY(tb_fbx_encode_arrays(&file->document, new_arrays, log));
    tb_buffer pieces = {0};
    tb_status status = tb_fbx_write(&file->document, &pieces, log);
    if (status != TB_OK) {
        tb_buffer_free(&pieces);
        return status;
    }
    return tb_model_add_file(model, path, &pieces, files, log);
}

const tb_model_format tb_fbx_format = {.extensions = {"fbx"},
                                       .traits = {.name = "FBX",
                                                  .slots = (1U << TB_SLOT_COUNT) - 1,
                                                  .uv_width = 2,
                                                  .color_width = 4,
                                                  .corner_data = true},
                                       .read = read_fbx,
                                       .patch = patch_fbx};
