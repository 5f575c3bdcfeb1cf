/* The steps from a parsed FBX file to a scene, and from edits back to the file. */
#ifndef TOONBAKE_FORMATS_FBX_FBX_H
#define TOONBAKE_FORMATS_FBX_FBX_H

#include "formats/fbx/changes.h"
#include "formats/fbx/objects.h"
#include "formats/fbx/value_table.h"
#include "formats/model_format.h"

/* A model's `document`. A step that returns nothing reports through `document.out_of_memory`. */
typedef struct fbx_file {
    fbx_document document;
    fbx_objects objects;
    fbx_geometry *geometries; /* by mesh */
    tb_model *model;
    tb_scene *scene;
} fbx_file;

/* In the order in which they run. */
void tb_fbx_want_geometry(fbx_file *file, fbx_array **wanted);
void tb_fbx_want_deformers(fbx_file *file, fbx_array **wanted);
tb_status tb_fbx_read_meshes(fbx_file *file, tb_log *log);
void tb_fbx_read_nodes(fbx_file *file, tb_log *log);
void tb_fbx_read_pictures(fbx_file *file, tb_log *log);
void tb_fbx_read_materials(fbx_file *file);
void tb_fbx_read_deformers(fbx_file *file, tb_log *log);

void tb_fbx_apply_edit(fbx_file *file, const tb_edit *edit, const fbx_edit_tables *tables,
                       fbx_new_array **new_arrays);

/* Makes the names of textures hold for an output at `path`, and adds the copies that it needs. */
tb_status tb_fbx_move_pictures(fbx_file *file, const char *path, tb_model_files *files,
                               tb_log *log);

#endif
