/* `export --to unity`. Whatever the character's own format, the model is a new FBX: Unity imports
 * that with no package, and links its materials through its .meta file. */
#ifndef TOONBAKE_JOBS_EXPORT_UNITY_H
#define TOONBAKE_JOBS_EXPORT_UNITY_H

#include "conventions/import_needs.h"
#include "formats/unity/unity.h"
#include "jobs/export/look.h"

typedef enum unity_shader { UNITY_OUR_SHADER, UNITY_LILTOON } unity_shader;

const char *export_unity_shader_name(int shader); /* NULL past the last */
tb_status export_unity(exporter *self);

/* A node of the model, which the script that follows the head is put on. */
#define UNITY_HEAD_NODE "toonbake-head"

typedef struct unity_texture {
    const char *guid;   /* NULL until a material has asked for it */
    bool sides_swapped; /* of the part that a face map was written for */
} unity_texture;

typedef struct unity_export {
    exporter *from;
    look look;
    unity_shader shader;
    const char *identity; /* what new guids are made from */
    json_t *folders;      /* as keys, those that have their .meta file */
    const char *shader_guid;
    unity_texture *textures; /* by the look's */
    float widest;            /* the outline's width that a vertex alpha of 1 stands for */
} unity_export;

/* ---- The folder ---- */

/* An asset's .meta file, before it is written. */
typedef struct unity_meta {
    const char *asset; /* its name in the output folder */
    const char *path;  /* of the .meta file itself */
    const char *guid;
    tb_span old; /* the file that is there, or empty */
} unity_meta;

/* Finds an asset's guid, and adds the .meta files of its folders. `name` may be NULL, for memory
 * that ran out. */
tb_status unity_open_meta(unity_export *self, const char *name, unity_meta *meta);

/* Adds the .meta file unless it is there as it stands. It takes over `text`. */
tb_status unity_add_meta(unity_export *self, const unity_meta *meta, tb_buffer *text);

/* Adds a material, a shader or a script, which it takes over, and its .meta file. */
tb_status unity_add_asset(unity_export *self, const unity_meta *meta, tb_buffer *text);

/* ---- The model ---- */

tb_status unity_encode_model(unity_export *self, tb_buffer *fbx, tb_import_needs *needs);

/* ---- Materials ---- */

/* One that is being filled. Its first failure stays in `status`. */
typedef struct unity_material_draft {
    unity_export *export;
    const look_material *from;
    tb_unity_material material;
    const char *disabled_pass;
    tb_buffer properties;
    tb_status status;
} unity_material_draft;

/* `name` may be NULL, for memory that ran out. */
void unity_put(unity_material_draft *draft, const char *name, tb_property_type type, tb_vec4 value);
void unity_put_number(unity_material_draft *draft, const char *name, float number);
void unity_put_color(unity_material_draft *draft, const char *name, tb_vec3 linear, float alpha);

/* Links the material's texture in that role, if any, and adds its files the first time. */
void unity_put_texture(unity_material_draft *draft, const char *name, int role, tb_vec4 tiling);
#define UNITY_NO_TILING ((tb_vec4){1, 1, 0, 0})

/* Adds the files of a material's texture, which no other has asked for yet. */
tb_status unity_add_texture(unity_export *self, const look_material *material, int role);

/* Each shader's own part. The second notes what lilToon cannot carry as it goes. */
void unity_fill_toon(unity_material_draft *draft);
void unity_fill_liltoon(unity_material_draft *draft);
void unity_leave_out_for_toon(exporter *from);
void unity_leave_out_for_liltoon(exporter *from);

#endif
