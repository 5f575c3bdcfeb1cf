/* Games name a character's textures alike: OWNER_PART_KIND, as in Avatar_Hero_Body_Lightmap. So a
 * material with a base map takes the maps whose names differ from that one's only in their kind.
 * One without a base map takes the one that goes with its own name or role, and with the model's.
 */
#include "base/session.h"
#include "recognise/binding.h"
#include "recognise/names.h"

#define NEAR_FOLDERS 3 /* as far as ../Textures */

typedef struct candidate {
    const char *path;
    tb_use use;    /* TB_USE_COUNT where its name tells none */
    bool has_kind; /* its name tells some kind, perhaps one that we have no use for */
    tb_hint part;
} candidate;

typedef struct naming {
    tb_binder *binder;
    const tb_asset_files *files;
    const tb_anatomy *anatomy;
    candidate *candidates; /* one for each image */
    tb_name_words model;
    tb_picture_source source;
    tb_log *log;
} naming;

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

/* The words that say whose it is: neither a number nor a part of the body. */
static tb_name_words owner_of(const tb_name_words *subject) {
    tb_name_words owner = {0};
    for (int i = 0; i < subject->count; i++) {
        const char *word = subject->words[i];
        if ((word[0] < '0' || word[0] > '9') && tb_name_hint(word) == TB_HINT_NONE) {
            memcpy(owner.words[owner.count++], word, TB_NAME_WORD_SIZE);
        }
    }
    return owner;
}

/* Keeps the files with the highest score above 0. Of those, all but the first are rivals. */
typedef struct contest {
    int best;
    const char *winner;
    tb_strings rivals;
} contest;

static void enter(tb_binder *binder, contest *self, const char *path, int score) {
    if (score > self->best) {
        *self = (contest){score, path};
    } else if (score == self->best && self->winner) {
        const char *names[] = {tb_path_stem(binder->arena, path),
                               tb_path_stem(binder->arena, self->winner)};
        bool other_format = names[0] && names[1] && strcmp(names[0], names[1]) == 0 &&
                            tb_folder_distance(path, self->winner) == 0;
        binder->out_of_memory |=
            !other_format && !tb_strings_add(&self->rivals, binder->arena, path);
    }
}

static void bind_winner(tb_binder *binder, int material, tb_use use, const contest *held,
                        const char *evidence) {
    if (held->winner) {
        tb_binder_set(binder, material, use, tb_binder_picture(binder, held->winner), evidence);
        binder->bindings[material].maps[use].rivals = held->rivals;
    }
}

/* A fit is worth more than any distance. */
static int score_of(int fit, int distance) {
    const int farthest = 255;
    return fit > 0 ? fit * (farthest + 1) + farthest - tb_min_int(distance, farthest) : 0;
}

/* How well a texture named for `part` suits a material with these roles: 2, 1 or 0. */
static int role_fit(tb_hint part, unsigned roles) {
    const unsigned face = 1U << TB_ROLE_FACE;
    const unsigned eyes = 1U << TB_ROLE_EYES;
    const unsigned skin = 1U << TB_ROLE_SKIN;
    const unsigned cloth = 1U << TB_ROLE_CLOTH;
    static const unsigned none = 0;
    const unsigned best[TB_HINT_COUNT] = {
        [TB_HINT_FACE] = face, [TB_HINT_HEAD] = face,   [TB_HINT_HAIR] = 1U << TB_ROLE_HAIR,
        [TB_HINT_SKIN] = skin, [TB_HINT_CLOTH] = cloth, [TB_HINT_EYE] = roles & face ? none : eyes};
    const unsigned second[TB_HINT_COUNT] = {
        [TB_HINT_FACE] = eyes, [TB_HINT_HEAD] = eyes, [TB_HINT_BODY] = skin | cloth};
    if (best[part] & roles) {
        return 2;
    }
    return (second[part] & roles) != 0;
}

/* The roles that a material's name stands for, where it says more than the anatomy can. */
static unsigned roles_of(const naming *self, int material) {
    tb_hint named = tb_name_hint(self->binder->scene->materials[material].name);
    unsigned roles = tb_material_roles(self->anatomy, material);
    bool on_face = named == TB_HINT_MOUTH || named == TB_HINT_NOSE;
    return on_face || roles >> TB_ROLE_FACE & 1 ? 1U << TB_ROLE_FACE : roles;
}

/* `by_role` lets a role stand in for a name that tells nothing. */
static int base_fit(const naming *self, int material, const candidate *file, bool by_role) {
    enum { EXTRA_WORD = 1, OWNER_WORD = 2, OWN_WORD = 4, ROLE = 8, SAME_PART = 24, SAME_NAME = 64 };
    const char *name = self->binder->scene->materials[material].name;
    tb_name_words own = subject_of(tb_words_of_name(name));
    tb_name_words subject = subject_of(tb_words_of_file(file->path));
    tb_name_words owner = owner_of(&subject);
    int with_own = tb_words_shared(&subject, &own);
    int with_model = tb_words_shared(&owner, &self->model);
    bool is_ours = with_model > 0 || tb_words_shared(&owner, &own) > 0;
    if (!is_ours && tb_folder_distance(self->files->model, file->path) > NEAR_FOLDERS) {
        return 0;
    }
    bool same_name = own.count > 0 && with_own == own.count && with_own == subject.count;
    bool same_part = file->part != TB_HINT_NONE && file->part == tb_name_hint(name) &&
                     (by_role || with_own == subject.count);
    int role = by_role ? role_fit(file->part, roles_of(self, material)) : 0;
    bool whole_atlas = by_role && file->part == TB_HINT_NONE && (is_ours || owner.count == 0) &&
                       (file->use == TB_USE_BASE || with_model == subject.count) &&
                       (file->has_kind || subject.count > 0);
    /* "Cloth" covers a hat and a sword alike, so a name that says which must say this one. */
    if (file->part == TB_HINT_CLOTH && with_own == tb_words_shared(&owner, &own) && !same_name) {
        tb_name_words words = tb_words_of_file(file->path);
        same_part = false;
        role = tb_words_have(&words, "cloth clothes costume outfit 服 衣") ? role : 0;
    }
    if (!same_name && !same_part && role == 0 && !whole_atlas) {
        return 0;
    }
    int extra = tb_max_int(subject.count - with_own - with_model, 0);
    return TB_MAX_NAME_WORDS + SAME_NAME * same_name + SAME_PART * same_part + ROLE * role +
           OWN_WORD * with_own + OWNER_WORD * (with_model + (file->use == TB_USE_BASE)) -
           EXTRA_WORD * extra;
}

/* A name with no kind in it may be any texture, so the pixels must agree that it is a painting. */
static tb_status is_painting(naming *self, const char *path, bool *painting) {
    tb_scene *scene = self->binder->scene;
    uint32_t count = scene->picture_count;
    int picture = tb_binder_picture(self->binder, path);
    const tb_image *image = NULL;
    TB_TRY(self->source.read(self->source.context, &picture, 1, &image, self->log));
    scene->picture_count = count;
    *painting =
        image &&
        tb_recognise_texture(image, path, TB_TEXTURE_UNKNOWN).candidates >> TB_TEXTURE_BASE & 1;
    return TB_OK;
}

static tb_status bind_base(naming *self, int material, bool by_role) {
    contest held = {0};
    for (size_t i = 0; i < self->files->images.count; i++) {
        const candidate *file = &self->candidates[i];
        if (file->has_kind && file->use != TB_USE_BASE) {
            continue;
        }
        int score = score_of(base_fit(self, material, file, by_role),
                             tb_folder_distance(self->files->model, file->path));
        bool painting = file->has_kind;
        if (!painting && score > 0 && score >= held.best) {
            TB_TRY(is_painting(self, file->path, &painting));
        }
        enter(self->binder, &held, file->path, painting ? score : 0);
    }
    bind_winner(self->binder, material, TB_USE_BASE, &held,
                "nothing links one, and its name goes with the material's name or role");
    return TB_OK;
}

/* Ramps, matcaps and face maps serve several base maps, so their names may say less. The others are
 * laid out as the base map is, and must be named for just the same thing. */
static bool is_shared(tb_use use) {
    return use >= TB_USE_RAMP && use <= TB_USE_METAL_MATCAP;
}

static void bind_companion(naming *self, int material, tb_use use, const tb_picture *beside) {
    tb_name_words wanted = subject_of(tb_words_of_file(beside->path ? beside->path : beside->name));
    const char *place = beside->path ? beside->path : self->files->model;
    contest held = {0};
    for (size_t i = 0; i < self->files->images.count; i++) {
        const candidate *file = &self->candidates[i];
        if (file->use != use) {
            continue;
        }
        tb_name_words subject = subject_of(tb_words_of_file(file->path));
        tb_name_words owner = owner_of(&subject);
        int shared = tb_words_shared(&subject, &wanted);
        int distance = tb_folder_distance(place, file->path);
        bool fits = shared == subject.count && (is_shared(use) || shared == wanted.count);
        if (fits && (owner.count > 0 || distance <= NEAR_FOLDERS)) {
            enter(self->binder, &held, file->path, score_of(shared, distance));
        }
    }
    bind_winner(self->binder, material, use, &held,
                held.winner
                    ? tb_binder_text(self->binder, "its name goes with %s",
                                     tb_path_name(beside->path ? beside->path : beside->name))
                    : NULL);
}

/* One face map serves all the characters of a build, so it is often named for none of them. */
static void bind_any_face_map(naming *self, int material, const char *place) {
    contest held = {0};
    for (size_t i = 0; i < self->files->images.count; i++) {
        const candidate *file = &self->candidates[i];
        if (file->use == TB_USE_FACE_MAP) {
            enter(self->binder, &held, file->path,
                  score_of(1, tb_folder_distance(place, file->path)));
        }
    }
    bind_winner(self->binder, material, TB_USE_FACE_MAP, &held,
                "the character has lightmaps, and it is the nearest face map");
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

static void bind_companions(naming *self, int material, bool finished) {
    const tb_binding *binding = &self->binder->bindings[material];
    const tb_scene *scene = self->binder->scene;
    bool is_face = tb_material_roles(self->anatomy, material) >> TB_ROLE_FACE & 1;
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
static int body_material(const naming *self) {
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
static void complete_game_face(naming *self, int material, int body) {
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

static bool *drawn_materials(const naming *self) {
    bool *drawn = TB_NEW(self->binder->arena, bool, self->binder->scene->material_count);
    for (size_t i = 0; drawn && i < self->anatomy->part_count; i++) {
        const tb_anatomy_part *part = &self->anatomy->parts[i];
        if (part->material >= 0 && !part->hidden) {
            drawn[part->material] = true;
        }
    }
    return drawn;
}

static tb_status bind_bases(naming *self, const bool *drawn) {
    const tb_binder *binder = self->binder;
    /* Where others are linked, a material without a texture is meant to be a plain colour. */
    bool none_linked = true;
    for (uint32_t i = 0; i < binder->scene->material_count; i++) {
        none_linked &= !drawn[i] || binder->bindings[i].maps[TB_USE_BASE].picture < 0;
    }
    for (uint32_t i = 0; i < binder->scene->material_count; i++) {
        const tb_binding *binding = &binder->bindings[i];
        if (drawn[i] && binding->maps[TB_USE_BASE].picture < 0 &&
            (none_linked || !binding->engine)) {
            TB_TRY(tb_carry_on(self->log));
            TB_TRY(bind_base(self, (int)i, none_linked));
        }
    }
    return TB_OK;
}

tb_status tb_bind_by_names(tb_binder *self, const tb_asset_files *files, const tb_anatomy *anatomy,
                           bool finished, tb_picture_source source, tb_log *log) {
    naming work = {self,
                   files,
                   anatomy,
                   TB_NEW(self->arena, candidate, files->images.count),
                   subject_of(tb_words_of_file(files->model)),
                   source,
                   log};
    const bool *drawn = drawn_materials(&work);
    if (!work.candidates || !drawn) {
        return tb_out_of_memory(log);
    }
    for (size_t i = 0; i < files->images.count; i++) {
        const char *path = files->images.items[i];
        tb_name_words name = tb_words_of_file(path);
        bool has_kind = tb_words_texture_kind(&name) != TB_TEXTURE_UNKNOWN;
        work.candidates[i] =
            (candidate){path, tb_use_by_words(&name), has_kind,
                        finished ? TB_HINT_NONE : tb_name_hint(tb_path_name(path))};
    }
    TB_TRY(finished ? TB_OK : bind_bases(&work, drawn));
    for (uint32_t i = 0; i < self->scene->material_count; i++) {
        TB_TRY(tb_carry_on(log));
        if (drawn[i]) {
            bind_companions(&work, (int)i, finished);
        }
    }
    int body = body_material(&work);
    for (uint32_t i = 0; body >= 0 && i < self->scene->material_count; i++) {
        if (drawn[i] && tb_material_roles(anatomy, (int)i) >> TB_ROLE_FACE & 1) {
            complete_game_face(&work, (int)i, body);
        }
    }
    return self->out_of_memory ? tb_out_of_memory(log) : TB_OK;
}
