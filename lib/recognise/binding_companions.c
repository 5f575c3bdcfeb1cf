/* A material with a base map takes the maps whose names differ from that one's only in their kind.
 */
#include "base/session.h"
#include "recognise/binding_names.h"

/* Single letters mark a variant, as in Body_Color_A, which shares its other maps. */
static tb_name_words subject_of(tb_name_words name) {
    tb_name_words all = tb_words_subject(&name);
    tb_name_words kept = {0};
    for (int i = 0; i < all.count; i++) {
        const char *word = all.words[i];
        if (word[1] != 0 || word[0] < 'a' || word[0] > 'z') {
            memcpy(kept.words[kept.count++], word, TB_NAME_WORD_SIZE);
        }
    }
    return kept;
}

/* Ramps, matcaps and face maps serve several base maps, so their names may say less. The others are
 * laid out as the base map is, and must be named for just the same thing. */
static bool is_shared(tb_use use) {
    return use >= TB_USE_RAMP && use <= TB_USE_METAL_MATCAP;
}

static void bind_companion(tb_naming *self, int material, tb_use use, const tb_picture *beside) {
    tb_name_words wanted = subject_of(tb_words_of_file(beside->path ? beside->path : beside->name));
    const char *place = beside->path ? beside->path : self->files->model;
    tb_contest held = {0};
    for (size_t i = 0; i < self->files->images.count; i++) {
        const tb_named_image *file = &self->candidates[i];
        if (file->use != use) {
            continue;
        }
        tb_name_words subject = subject_of(tb_words_of_file(file->path));
        int shared = tb_words_shared(&subject, &wanted);
        int distance = tb_folder_distance(place, file->path);
        bool fits = shared == subject.count && (is_shared(use) || shared == wanted.count);
        if (fits && (distance <= TB_NEAR_FOLDERS || tb_words_owner(&subject).count > 0)) {
            tb_contest_enter(self->binder, &held, file->path, tb_contest_score(shared, distance));
        }
    }
    tb_contest_bind(self->binder, material, use, &held,
                    held.winner
                        ? tb_binder_text(self->binder, "its name goes with %s",
                                         tb_path_name(beside->path ? beside->path : beside->name))
                        : NULL);
}

/* One face map serves all the characters of a build, so it is often named for none of them. */
static void bind_any_face_map(tb_naming *self, int material, const char *place) {
    tb_contest held = {0};
    for (size_t i = 0; i < self->files->images.count; i++) {
        const tb_named_image *file = &self->candidates[i];
        if (file->use == TB_USE_FACE_MAP) {
            tb_contest_enter(self->binder, &held, file->path,
                             tb_contest_score(1, tb_folder_distance(place, file->path)));
        }
    }
    tb_contest_bind(self->binder, material, TB_USE_FACE_MAP, &held,
                    "the character has lightmaps, and it is the nearest face map");
}

static bool holds_face(const tb_naming *self, int material) {
    if (self->anatomy->doubt) {
        return tb_name_hint(self->binder->scene->materials[material].name) == TB_HINT_FACE;
    }
    return tb_material_holds_face(self->anatomy, material);
}

static bool may_bind_by_name(const tb_binding *binding, tb_use use, bool is_face, bool finished) {
    switch (use) {
    case TB_USE_SHADE:
    case TB_USE_NORMAL:
        return !finished && !binding->engine;
    case TB_USE_LIGHTMAP:
    case TB_USE_RAMP:
        return true;
    case TB_USE_FACE_MAP:
    case TB_USE_FACE_MASK:
        return is_face;
    case TB_USE_SPECULAR_RAMP:
    case TB_USE_METAL_MATCAP:
    case TB_USE_DETAIL:
        return !binding->engine && binding->maps[TB_USE_LIGHTMAP].picture >= 0;
    default: /* an emission or a matcap means nothing without its strength */
        return false;
    }
}

static void bind_companions(tb_naming *self, int material, bool finished) {
    const tb_binding *binding = &self->binder->bindings[material];
    const tb_scene *scene = self->binder->scene;
    bool is_face = holds_face(self, material);
    int base = binding->maps[TB_USE_BASE].picture;
    for (int use = 0; base >= 0 && use < TB_USE_COUNT; use++) {
        if (binding->maps[use].picture < 0 && may_bind_by_name(binding, use, is_face, finished)) {
            tb_picture beside = scene->pictures[base];
            bind_companion(self, material, use, &beside);
        }
    }
    int ramp = binding->maps[TB_USE_RAMP].picture;
    if (ramp >= 0 && binding->maps[TB_USE_COOL_RAMP].picture < 0) {
        tb_picture beside = scene->pictures[ramp];
        bind_companion(self, material, TB_USE_COOL_RAMP, &beside);
    }
}

/* The material with a lightmap and a ramp that is likeliest to hold the body's skin, or -1. */
static int body_material(const tb_naming *self) {
    int found = -1;
    for (uint32_t i = 0; i < self->binder->scene->material_count; i++) {
        const tb_bound *maps = self->binder->bindings[i].maps;
        if (maps[TB_USE_LIGHTMAP].picture < 0) {
            continue;
        }
        int ramp = maps[TB_USE_RAMP].picture;
        if (ramp >= 0 && tb_name_mentions(self->binder->scene->pictures[ramp].name, TB_HINT_BODY)) {
            return (int)i;
        }
        found = found < 0 ? (int)i : found;
    }
    return found;
}

/* A game's face has no ramp of its own: it takes the body's, so that it matches the neck. */
static void complete_game_face(tb_naming *self, int material, int body) {
    tb_binder *binder = self->binder;
    const tb_bound *maps = binder->bindings[material].maps;
    int base = maps[TB_USE_BASE].picture;
    if (maps[TB_USE_FACE_MAP].picture < 0 && maps[TB_USE_LIGHTMAP].picture < 0 && base >= 0) {
        const char *place = binder->scene->pictures[base].path;
        bind_any_face_map(self, material, place ? place : self->files->model);
    }
    for (int use = TB_USE_RAMP; use <= TB_USE_COOL_RAMP; use++) {
        int ramp = binder->bindings[body].maps[use].picture;
        bool has_own =
            maps[TB_USE_RAMP].picture >= 0 &&
            maps[TB_USE_RAMP].picture != binder->bindings[body].maps[TB_USE_RAMP].picture;
        if (!has_own && maps[use].picture < 0 && ramp >= 0) {
            tb_binder_set(binder, material, use, ramp, "the face has none, and takes the body's");
        }
    }
}

/* A material of our own shader links all that it uses. */
static bool is_open_to_guesses(const tb_naming *self, uint32_t material) {
    return self->drawn[material] && !tb_is_our_material(self->binder->bindings[material].engine);
}

tb_status tb_bind_companions(tb_binder *self, const tb_asset_files *files,
                             const tb_anatomy *anatomy, bool finished, tb_log *log) {
    tb_naming work = {self, files, anatomy, .log = log};
    TB_TRY(tb_naming_start(&work));
    for (uint32_t i = 0; i < self->scene->material_count; i++) {
        TB_TRY(tb_carry_on(log));
        if (is_open_to_guesses(&work, i)) {
            bind_companions(&work, (int)i, finished);
        }
    }
    int body = body_material(&work);
    for (uint32_t i = 0; body >= 0 && i < self->scene->material_count; i++) {
        if (is_open_to_guesses(&work, i) && holds_face(&work, (int)i)) {
            complete_game_face(&work, (int)i, body);
        }
    }
    return self->out_of_memory ? tb_out_of_memory(log) : TB_OK;
}
