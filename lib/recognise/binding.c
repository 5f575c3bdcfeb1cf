#include "recognise/binding.h"

#include "base/text.h"

#define NO_ROLE (-1)

static const struct {
    const char *name;
    tb_texture_kind kind;
    int role; /* where the scene's material holds it too */
} uses[TB_USE_COUNT + 1] = {
    [TB_USE_BASE] = {"base_map", TB_TEXTURE_BASE, TB_BASE_MAP},
    [TB_USE_SHADE] = {"shade_map", TB_TEXTURE_SHADE, TB_SHADE_MAP},
    [TB_USE_NORMAL] = {"normal_map", TB_TEXTURE_NORMAL, TB_NORMAL_MAP},
    [TB_USE_EMISSION] = {"emission_map", TB_TEXTURE_EMISSION, TB_EMISSION_MAP},
    [TB_USE_MATCAP] = {"matcap", TB_TEXTURE_MATCAP, TB_MATCAP_MAP},
    [TB_USE_LIGHTMAP] = {"lightmap", TB_TEXTURE_LIGHTMAP, NO_ROLE},
    [TB_USE_RAMP] = {"ramp", TB_TEXTURE_RAMP, NO_ROLE},
    [TB_USE_COOL_RAMP] = {"cool_ramp", TB_TEXTURE_RAMP, NO_ROLE},
    [TB_USE_SPECULAR_RAMP] = {"specular_ramp", TB_TEXTURE_RAMP, NO_ROLE},
    [TB_USE_FACE_MAP] = {"face_map", TB_TEXTURE_FACE, NO_ROLE},
    [TB_USE_FACE_MASK] = {"face_mask", TB_TEXTURE_MASK, NO_ROLE},
    [TB_USE_METAL_MATCAP] = {"metal_matcap", TB_TEXTURE_MATCAP, NO_ROLE},
    [TB_USE_DETAIL] = {"detail_map", TB_TEXTURE_MASK, NO_ROLE},
};

const char *tb_use_name(int use) {
    return uses[use].name;
}

tb_texture_kind tb_use_kind(tb_use use) {
    return uses[use].kind;
}

static tb_bound bound_in_model(const tb_scene *scene, int picture) {
    if (picture < 0) {
        return (tb_bound){.picture = -1};
    }
    const tb_picture *named = &scene->pictures[picture];
    if (!named->path && named->bytes.size == 0) {
        return (tb_bound){-1, "the model names it", named->name};
    }
    return (tb_bound){picture, named->bytes.size > 0 ? "the model holds it" : "the model names it"};
}

tb_binder tb_binder_start(tb_scene *scene, tb_arena *arena) {
    tb_binding *bindings = TB_NEW(arena, tb_binding, scene->material_count);
    for (uint32_t i = 0; bindings && i < scene->material_count; i++) {
        const tb_texture *textures = scene->materials[i].textures;
        for (int use = 0; use < TB_USE_COUNT; use++) {
            int role = uses[use].role;
            bindings[i].maps[use] = bound_in_model(scene, role < 0 ? -1 : textures[role].picture);
        }
        for (int id = 0; id < TB_MAX_RAMP_MATERIALS; id++) {
            bindings[i].bands[id] = -1;
        }
        bindings[i].face_target = -1;
    }
    return (tb_binder){scene, arena, bindings, scene->picture_count, !bindings};
}

int tb_binder_picture(tb_binder *self, const char *path) {
    tb_scene *scene = self->scene;
    for (uint32_t i = 0; i < scene->picture_count; i++) {
        const tb_picture *picture = &scene->pictures[i];
        if (picture->path && picture->bytes.size == 0 && strcmp(picture->path, path) == 0) {
            return (int)i;
        }
    }
    if (scene->picture_count == self->picture_room) {
        tb_picture *more = TB_NEW(self->arena, tb_picture, 2 * (size_t)self->picture_room + 1);
        if (!more) {
            self->out_of_memory = true;
            return -1;
        }
        for (uint32_t i = 0; i < scene->picture_count; i++) {
            more[i] = scene->pictures[i];
        }
        scene->pictures = more;
        self->picture_room = 2 * self->picture_room + 1;
    }
    scene->pictures[scene->picture_count] = (tb_picture){tb_path_name(path), path};
    return (int)scene->picture_count++;
}

void tb_binder_set(tb_binder *self, int material, tb_use use, int picture, const char *evidence) {
    tb_bound *bound = &self->bindings[material].maps[use];
    tb_material *surface = &self->scene->materials[material];
    /* An FBX reader keeps a material's colour only to stand in for a missing texture. */
    if (use == TB_USE_BASE && picture >= 0 && bound->picture < 0 && !surface->toon) {
        surface->base_color = (tb_vec4){1, 1, 1, surface->base_color.w};
    }
    *bound = (tb_bound){picture, evidence};
    if (uses[use].role != NO_ROLE) {
        surface->textures[uses[use].role].picture = picture;
    }
}

void tb_binder_add_rival(tb_binder *self, int material, tb_use use, const char *path) {
    tb_strings *rivals = &self->bindings[material].maps[use].rivals;
    self->out_of_memory |= !tb_strings_add(rivals, self->arena, path);
}

const char *tb_binder_text(tb_binder *self, const char *format, ...) {
    tb_buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    tb_buffer_vprint(&text, format, arguments);
    va_end(arguments);
    const char *kept = tb_buffer_into_text(&text, self->arena);
    self->out_of_memory |= !kept;
    return kept ? kept : "";
}

bool *tb_materials_in_use(const tb_scene *scene, tb_arena *arena) {
    bool *used = TB_NEW(arena, bool, scene->material_count);
    for (uint32_t i = 0; used && i < scene->node_count; i++) {
        const tb_node *node = &scene->nodes[i];
        const tb_mesh *mesh = node->mesh >= 0 && !node->hidden ? &scene->meshes[node->mesh] : NULL;
        for (uint32_t run = 0; mesh && run < mesh->run_count; run++) {
            int material = tb_run_material(node, &mesh->runs[run]);
            if (material >= 0) {
                used[material] = true;
            }
        }
    }
    return used;
}

static int count_folders(const char *path) {
    int count = 0;
    for (; *path; path++) {
        count += *path == '/' || *path == '\\';
    }
    return count;
}

int tb_folder_distance(const char *from, const char *to) {
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++) {
        shared = from[i] == '/' || from[i] == '\\' ? i + 1 : shared;
    }
    return 2 * count_folders(from + shared) + count_folders(to + shared);
}

tb_use tb_use_by_words(const tb_name_words *name) {
    bool of_face = tb_words_have(name, "face");
    switch (tb_words_texture_kind(name)) {
    case TB_TEXTURE_BASE:
        return TB_USE_BASE;
    case TB_TEXTURE_SHADE:
        return TB_USE_SHADE;
    case TB_TEXTURE_NORMAL:
        return TB_USE_NORMAL;
    case TB_TEXTURE_EMISSION:
        return TB_USE_EMISSION;
    case TB_TEXTURE_MATCAP:
        return tb_words_have(name, "metal metalmap mtmap") ? TB_USE_METAL_MATCAP : TB_USE_MATCAP;
    case TB_TEXTURE_LIGHTMAP:
        return TB_USE_LIGHTMAP;
    case TB_TEXTURE_FACE:
        return TB_USE_FACE_MAP;
    case TB_TEXTURE_RAMP:
        if (tb_words_have(name, "specular spec")) {
            return TB_USE_SPECULAR_RAMP;
        }
        return tb_words_have(name, "cool cold night") ? TB_USE_COOL_RAMP : TB_USE_RAMP;
    case TB_TEXTURE_MASK:
        if (of_face && tb_words_have(name, "shadow")) {
            return TB_USE_FACE_MASK;
        }
        return tb_words_have(name, "detail") && !tb_words_have(name, "mask") ? TB_USE_DETAIL
                                                                             : TB_USE_COUNT;
    default:
        return TB_USE_COUNT;
    }
}
