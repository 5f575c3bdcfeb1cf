#include "jobs/export/unity.h"

#include "base/session.h"
#include "conventions/project.h"
#include "formats/engine/import_file.h"
#include "formats/unity/write.h"
#include "jobs/character_files.h"
#include "jobs/export/names.h"

/* The files of samples/shaders/unity, embedded. */
extern const char unity_Toon_shader[];
extern const char unity_ToonMaterial_hlsl[];
extern const char unity_ToonPasses_hlsl[];
extern const char unity_HeadAxes_cs[];
extern const char unity_HeadAxesImporter_cs[];

#define SHADER_NAME "\"toonbake/Toon"

const char *export_unity_shader_name(int shader) {
    static const char *const names[] = {"toonbake", "liltoon", NULL};
    return names[shader];
}

/* Two projects may be the same in every byte, so only their places tell them apart. */
static tb_status find_identity(unity_export *self) {
    job *work = self->from->work;
    const char *id = self->from->settings->id;
    id = id ? id : tb_path_resolve(&work->arena, self->from->shown.settings.source);
    self->identity =
        id ? tb_arena_format(&work->arena, "%s %s", export_unity_shader_name(self->shader), id)
           : NULL;
    return self->identity ? TB_OK : tb_out_of_memory(&work->log);
}

static tb_status add_includes(unity_export *self) {
    const struct {
        const char *name;
        const char *text;
    } includes[] = {{"Shader/ToonMaterial.hlsl", unity_ToonMaterial_hlsl},
                    {"Shader/ToonPasses.hlsl", unity_ToonPasses_hlsl},
                    {"Shader/toonbake.glsl", toonbake_glsl},
                    {"Shader/toonbake.hlsl", toonbake_hlsl},
                    {"Shader/toonbake_surface.glsl", toonbake_surface_glsl},
                    {"Shader/toonbake_surface.hlsl", toonbake_surface_hlsl}};
    for (size_t i = 0; i < TB_COUNT(includes); i++) {
        unity_meta meta;
        TB_TRY(unity_open_meta(self, includes[i].name, &meta));
        tb_buffer text = {0};
        tb_buffer_print(&text, "%s", includes[i].text);
        TB_TRY(unity_add_asset(self, &meta, &text));
    }
    return TB_OK;
}

/* Every export has a shader and scripts of its own, so that any number fit in one Unity project.
 * The shader is named for the character, and the scripts get a namespace, which `space` returns. */
static tb_status add_shader(unity_export *self, const char *name, const char **space) {
    job *work = self->from->work;
    unity_meta meta;
    TB_TRY(add_includes(self));
    TB_TRY(unity_open_meta(self, "Shader/Toon.shader", &meta));
    self->shader_guid = meta.guid;
    const char *rest = strstr(unity_Toon_shader, SHADER_NAME) + strlen(SHADER_NAME);
    tb_buffer text = {0};
    tb_buffer_print(&text, "%.*s (%s)%s", (int)(rest - unity_Toon_shader), unity_Toon_shader, name,
                    rest);
    TB_TRY(unity_add_asset(self, &meta, &text));
    *space = tb_arena_format(&work->arena, "Toonbake_%s", meta.guid);
    TB_TRY(*space ? TB_OK : tb_out_of_memory(&work->log));
    const char *const scripts[][2] = {{"Shader/HeadAxes.cs", unity_HeadAxes_cs},
                                      {"Editor/HeadAxesImporter.cs", unity_HeadAxesImporter_cs}};
    for (size_t i = 0; i < TB_COUNT(scripts); i++) {
        TB_TRY(unity_open_meta(self, scripts[i][0], &meta));
        tb_buffer_print(&text, "namespace %s {\n%s}\n", *space, scripts[i][1]);
        TB_TRY(unity_add_asset(self, &meta, &text));
    }
    return TB_OK;
}

void unity_put(unity_material_draft *draft, const char *name, tb_property_type type,
               tb_vec4 value) {
    draft->properties.failed |= !name;
    tb_buffer_append(&draft->properties, &(tb_property){name, type, value}, sizeof(tb_property));
}

void unity_put_number(unity_material_draft *draft, const char *name, float number) {
    unity_put(draft, name, TB_NUMBER_PROPERTY, (tb_vec4){number});
}

void unity_put_color(unity_material_draft *draft, const char *name, tb_vec3 linear, float alpha) {
    unity_put(draft, name, TB_COLOR_PROPERTY,
              (tb_vec4){tb_unity_stored_color(linear.x), tb_unity_stored_color(linear.y),
                        tb_unity_stored_color(linear.z), alpha});
}

void unity_put_texture(unity_material_draft *draft, const char *name, int role, tb_vec4 tiling) {
    int index = draft->from->textures[role];
    const unity_texture *linked = index >= 0 ? &draft->export->textures[index] : NULL;
    if (linked && !linked->guid && draft->status == TB_OK) {
        draft->status = unity_add_texture(draft->export, draft->from, role);
    }
    tb_property slot = {name, TB_TEXTURE_PROPERTY, tiling, linked ? linked->guid : NULL};
    draft->properties.failed |= !name;
    tb_buffer_append(&draft->properties, &slot, sizeof slot);
}

/* Both shaders have these under the same names. */
static void put_drawing(unity_material_draft *draft) {
    enum { CULL_OFF = 0, CULL_BACK = 2, ZERO = 0, ONE_MINUS_SOURCE_ALPHA = 10, REACH = 499 };
    static const char *const types[] = {"Opaque", "TransparentCutout", "Transparent"};
    static const int queues[] = {TB_GEOMETRY_QUEUE, TB_ALPHA_TEST_QUEUE, TB_TRANSPARENT_QUEUE};
    const tb_style *style = &draft->from->part->style;
    bool blends = style->alpha_mode == TB_BLEND;
    draft->material.values = (tb_engine_material){
        draft->from->name, .keywords = "", .render_type = types[style->alpha_mode],
        .queue = queues[style->alpha_mode] +
                 (blends ? tb_clamp_int(style->draw_order, -REACH, REACH) : 0)};
    unity_put_number(draft, "_Cull", style->double_sided ? CULL_OFF : CULL_BACK);
    unity_put_number(draft, "_DstBlend", blends ? ONE_MINUS_SOURCE_ALPHA : ZERO);
}

static tb_status add_material(unity_export *self, const look_material *from, tb_unity_remap *link) {
    job *work = self->from->work;
    unity_meta meta;
    TB_TRY(unity_open_meta(self, tb_arena_format(&work->arena, "Materials/%s.mat", from->name),
                           &meta));
    *link = (tb_unity_remap){from->name, meta.guid};
    unity_material_draft draft = {self, from};
    put_drawing(&draft);
    (self->shader == UNITY_LILTOON ? unity_fill_liltoon : unity_fill_toon)(&draft);
    tb_buffer text = {.failed = draft.properties.failed};
    if (draft.status == TB_OK && !text.failed) {
        draft.material.values.properties = (tb_property *)draft.properties.data;
        draft.material.values.property_count = draft.properties.size / sizeof(tb_property);
        tb_unity_write_material(&draft.material, draft.disabled_pass, work->kind, &text);
    }
    tb_buffer_free(&draft.properties);
    TB_TRY(draft.status);
    return unity_add_asset(self, &meta, &text);
}

static tb_status add_model_meta(unity_export *self, const unity_meta *meta,
                                const tb_import_needs *needs, const tb_unity_remap *links,
                                const char *space) {
    tb_log *log = &self->from->work->log;
    tb_buffer fresh = {0};
    tb_buffer mended = {0};
    tb_buffer linked = {0};
    tb_unity_write_meta(meta->asset, meta->guid, &fresh);
    tb_span start = meta->old.size > 0 ? meta->old : tb_buffer_span(&fresh);
    tb_status status = fresh.failed
                           ? tb_out_of_memory(log)
                           : tb_import_write(needs, TB_UNITY, start, meta->guid, &mended, log);
    if (status == TB_OK) {
        status = tb_unity_link_materials(tb_buffer_span(&mended), links, self->look.material_count,
                                         space, &linked, log);
    }
    status =
        status == TB_OK ? unity_add_meta(self, meta, &linked) : tb_blame(log, status, meta->path);
    tb_buffer_free(&fresh);
    tb_buffer_free(&mended);
    tb_buffer_free(&linked);
    return status;
}

/* The model's own, with no folder or extension. */
static const char *character_name(const exporter *from) {
    tb_arena *arena = &from->work->arena;
    const char *stem = tb_path_stem(arena, from->shown.subject.source);
    json_t *taken = json_object();
    const char *name = export_unique_name(arena, taken, stem, FILE_NAME);
    json_decref(taken);
    return name;
}

/* The FBX has what draws the character, and nothing else of the file that it came from. */
static const char *what_stays_behind(const character *subject) {
    if (subject->model.scene.vrm) {
        return " The FBX has no spring bones or VRM expressions: for those, export `to` vrm.";
    }
    if (tb_path_has_extension(subject->source, "pmx")) {
        return " The FBX has no physics or IK.";
    }
    return tb_path_has_extension(subject->source, "obj")
               ? ""
               : " Animations stay in the character's own file.";
}

static tb_status say_next(unity_export *self, const char *model) {
    exporter *from = self->from;
    from->next = tb_arena_format(
        &from->work->arena, "%s, and drag %s into a scene.%s",
        self->shader == UNITY_LILTOON
            ? "Install lilToon, which is the only package needed. Then put the folder under Assets"
            : "Put the folder under Assets in a URP project, which needs no other package",
        model, what_stays_behind(&from->shown.subject));
    return from->next ? TB_OK : tb_out_of_memory(&from->work->log);
}

static tb_status add_note(unity_export *self, const char *model) {
    unity_meta meta;
    TB_TRY(unity_open_meta(self, TB_EXPORT_NOTE, &meta));
    tb_buffer text = {0};
    tb_buffer_print(&text,
                    "toonbake exported this folder. Drag %s into a scene.\n"
                    "Keep this file, so that toonbake does not take these materials and textures "
                    "for another model's.\n",
                    model);
    return unity_add_asset(self, &meta, &text);
}

static tb_status add_files(unity_export *self) {
    job *work = self->from->work;
    const char *name = character_name(self->from);
    const char *space = NULL;
    tb_unity_remap *links = TB_NEW(&work->arena, tb_unity_remap, self->look.material_count);
    self->textures = TB_NEW(&work->arena, unity_texture, self->look.texture_count);
    if (!name || !links || !self->textures || !self->folders) {
        return tb_out_of_memory(&work->log);
    }
    TB_TRY(find_identity(self));
    unity_meta model;
    TB_TRY(unity_open_meta(self, tb_arena_format(&work->arena, "%s.fbx", name), &model));
    tb_buffer fbx = {0};
    tb_import_needs needs = {model.asset};
    tb_status status = unity_encode_model(self, &fbx, &needs);
    status = status == TB_OK ? export_add_buffer(self->from, model.asset, &fbx) : status;
    tb_buffer_free(&fbx);
    TB_TRY(status);
    TB_TRY(self->shader == UNITY_OUR_SHADER ? add_shader(self, name, &space) : TB_OK);
    for (size_t i = 0; i < self->look.material_count; i++) {
        TB_TRY(tb_carry_on(&work->log));
        TB_TRY(add_material(self, &self->look.materials[i], &links[i]));
    }
    TB_TRY(add_model_meta(self, &model, &needs, links, space));
    TB_TRY(add_note(self, model.asset));
    return say_next(self, model.asset);
}

tb_status export_unity(exporter *self) {
    unity_export export = {self, .shader = (unity_shader)self->settings->shader};
    TB_TRY(look_open(self, &export.look));
    (export.shader == UNITY_LILTOON ? unity_leave_out_for_liltoon : unity_leave_out_for_toon)(self);
    export.folders = json_object();
    tb_status status = add_files(&export);
    json_decref(export.folders);
    self->work->in_place = true; /* for the .meta files, which are patched and have no seal */
    return status;
}
