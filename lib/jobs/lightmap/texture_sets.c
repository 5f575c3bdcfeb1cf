#include "jobs/lightmap/texture_sets.h"

#include "lightmap/subject.h"

#include <string.h>

#define NAME_SIZE 80

/* Keeps what every system allows in a file's name, and drops a picture's extension. */
static void make_plain(const char *text, bool is_file, char name[NAME_SIZE]) {
    tb_format(name, NAME_SIZE, "%s", text);
    tb_mend_utf8(name);
    char *dot = strrchr(name, '.');
    if (is_file && dot) {
        *dot = 0;
    }
    for (char *at = name; *at; at++) {
        if ((unsigned char)*at <= ' ' || strchr("<>:\"/\\|?*.", *at)) {
            *at = '_';
        }
    }
}

static bool is_taken(const texture_sets *sets, const char *name) {
    for (int i = 0; i < sets->count; i++) {
        if (tb_equal_ignoring_case(sets->items[i].name, name)) {
            return true;
        }
    }
    return false;
}

static const char *name_for(tb_arena *arena, const tb_scene *scene, const texture_sets *sets,
                            texture_set set) {
    char plain[NAME_SIZE] = "";
    if (set.picture >= 0) {
        const tb_picture *picture = &scene->pictures[set.picture];
        make_plain(tb_path_name(picture->path ? picture->path : picture->name), true, plain);
    }
    if (!plain[0] && set.material >= 0) {
        make_plain(scene->materials[set.material].name, false, plain);
    }
    const char *stem = plain[0] ? plain : "unnamed";
    const char *name = tb_arena_format(arena, "%s", stem);
    for (int number = sets->count + 1; name && is_taken(sets, name); number++) {
        name = tb_arena_format(arena, "%s-%d", stem, number);
    }
    return name;
}

static bool is_same_picture(const tb_scene *scene, int first, int second) {
    if (first < 0 || second < 0) {
        return false;
    }
    const char *one = scene->pictures[first].path;
    const char *other = scene->pictures[second].path;
    return first == second || (one && other && strcmp(one, other) == 0);
}

tb_status texture_sets_find(job *work, const character *subject, const tb_selection *selection,
                            texture_sets *sets) {
    const tb_scene *scene = &subject->model.scene;
    size_t most = (size_t)scene->material_count + 1;
    *sets =
        (texture_sets){0, TB_NEW(&work->arena, texture_set, most), TB_NEW(&work->arena, int, most)};
    if (!sets->items || !sets->of_material) {
        return tb_out_of_memory(&work->log);
    }
    for (size_t i = 0; i < most; i++) {
        sets->of_material[i] = TB_NO_SHEET;
    }
    for (size_t i = 0; i < subject->anatomy->part_count; i++) {
        const tb_anatomy_part *part = &subject->anatomy->parts[i];
        int *own = &sets->of_material[part->material + 1];
        if (*own != TB_NO_SHEET || !tb_subject_takes(scene, selection, part)) {
            continue;
        }
        texture_set set = {NULL, -1, part->material};
        if (part->material >= 0) {
            set.picture = scene->materials[part->material].textures[TB_BASE_MAP].picture;
        }
        *own = 0;
        while (*own < sets->count &&
               !is_same_picture(scene, sets->items[*own].picture, set.picture)) {
            ++*own;
        }
        if (*own == sets->count) {
            set.name = name_for(&work->arena, scene, sets, set);
            TB_TRY(set.name ? tb_carry_on(&work->log) : tb_out_of_memory(&work->log));
            sets->items[sets->count++] = set;
        }
    }
    return TB_OK;
}

const char *texture_set_image(tb_arena *arena, const char *folder, const texture_set *set) {
    const char *name = tb_arena_format(arena, "%s.png", set->name);
    return name ? tb_path_join(arena, folder, name) : NULL;
}
