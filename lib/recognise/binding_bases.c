/* A material that nothing links to a base map takes the one whose name goes with its own name or
 * role, and with the model's name. */
#include "base/session.h"
#include "base/text.h"
#include "recognise/binding_names.h"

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
static unsigned roles_of(const tb_naming *self, int material) {
    tb_hint named = tb_name_hint(self->binder->scene->materials[material].name);
    unsigned roles = tb_material_roles(self->anatomy, material);
    bool on_face = named == TB_HINT_MOUTH || named == TB_HINT_NOSE;
    return on_face || roles >> TB_ROLE_FACE & 1 ? 1U << TB_ROLE_FACE : roles;
}

/* Whether two names end in the same word, as Mat_Fur and Tex_Fur do. */
static bool end_alike(const tb_name_words *first, const tb_name_words *second) {
    if (first->count == 0 || second->count == 0) {
        return false;
    }
    const char *word = first->words[first->count - 1];
    return !tb_is_digit(word[0]) && strcmp(word, second->words[second->count - 1]) == 0;
}

/* How the name of a file goes with those of a material and of the model. */
typedef struct likeness {
    tb_name_words file;
    int with_material; /* words in common */
    int with_model;
    bool is_ours;    /* it names this character */
    bool is_anyones; /* it names no character */
    bool same_name;
    bool same_part;
} likeness;

static likeness likeness_of(const tb_naming *self, const char *material,
                            const tb_named_image *file) {
    tb_name_words words[] = {tb_words_of_name(material), tb_words_of_file(file->path)};
    tb_name_words own = tb_words_subject(&words[0]);
    likeness made = {tb_words_subject(&words[1])};
    tb_name_words owner = tb_words_owner(&made.file);
    int owner_in_material = tb_words_shared(&owner, &own);
    made.with_material = tb_words_shared(&made.file, &own);
    made.with_model = tb_words_shared(&owner, &self->model);
    made.is_ours = made.with_model > 0 || owner_in_material > 0;
    made.is_anyones = owner.count == 0;
    made.same_name =
        own.count > 0 && made.with_material == own.count && own.count == made.file.count;
    /* "Cloth" covers a hat and a sword alike, so there the very word must be the same. */
    bool shares_part_word = made.with_material > owner_in_material;
    made.same_part = end_alike(&own, &made.file) ||
                     (file->part != TB_HINT_NONE && file->part == tb_name_hint(material) &&
                      (file->part != TB_HINT_CLOTH || shares_part_word));
    return made;
}

/* 0 if the file is not this material's base map. With `by_role`, nothing at all is linked, so a
 * role may stand in for a name that tells nothing, and a file that names nobody may lie far away.
 */
static int base_fit(const tb_naming *self, int material, const tb_named_image *file, bool by_role) {
    enum { OWNER_WORD = 2, OWN_WORD = 4, ROLE = 8, SAME_PART = 24, SAME_NAME = 64, NEAR = 256 };
    likeness like = likeness_of(self, self->binder->scene->materials[material].name, file);
    bool is_near =
        like.is_ours || tb_folder_distance(self->files->model, file->path) <= TB_NEAR_FOLDERS;
    if (!is_near && !(by_role && like.is_anyones && like.same_part)) {
        return 0;
    }
    bool same_part = like.same_part && (by_role || like.with_material == like.file.count);
    bool is_one_garment = file->part == TB_HINT_CLOTH &&
                          !tb_words_have(&like.file, "cloth clothes costume outfit 服 衣");
    int role = by_role && !is_one_garment ? role_fit(file->part, roles_of(self, material)) : 0;
    bool is_whole_atlas = by_role && file->part == TB_HINT_NONE &&
                          (file->has_kind ? like.is_ours || like.is_anyones
                                          : like.is_ours && like.with_model == like.file.count);
    if (!like.same_name && !same_part && role == 0 && !is_whole_atlas) {
        return 0;
    }
    int extra_words = tb_max_int(like.file.count - like.with_material - like.with_model, 0);
    return TB_MAX_NAME_WORDS + NEAR * is_near + SAME_NAME * like.same_name + SAME_PART * same_part +
           ROLE * role + OWN_WORD * like.with_material +
           OWNER_WORD * (like.with_model + file->has_kind) - extra_words;
}

/* A name with no kind in it may be any texture, so the pixels must agree that it is a painting. */
static tb_status is_painting(tb_naming *self, const char *path, bool *painting) {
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

/* Spares the costly look at nearly all the files of a large project. */
static bool may_be_related(const tb_naming *self, const tb_name_words *material, const char *path) {
    tb_name_words file = tb_words_of_file(path);
    return tb_folder_distance(self->files->model, path) <= TB_NEAR_FOLDERS ||
           tb_words_shared(material, &file) + tb_words_shared(&self->model, &file) > 0;
}

static tb_status bind_base(tb_naming *self, int material, bool by_role) {
    tb_name_words name = tb_words_of_name(self->binder->scene->materials[material].name);
    tb_name_words subject = tb_words_subject(&name);
    tb_contest held = {0};
    for (size_t i = 0; i < self->files->images.count; i++) {
        tb_named_image *file = &self->candidates[i];
        /* "Face_Normal" may be the face with its normal expression, which its pixels will tell. */
        file->has_kind = file->has_kind && file->use != TB_USE_NORMAL;
        if ((file->has_kind && file->use != TB_USE_BASE) ||
            !may_be_related(self, &subject, file->path)) {
            continue;
        }
        file->part = tb_name_hint(tb_path_name(file->path));
        int score = tb_contest_score(base_fit(self, material, file, by_role),
                                     tb_folder_distance(self->files->model, file->path));
        bool painting = file->has_kind;
        if (!painting && score > 0 && score >= held.best) {
            TB_TRY(is_painting(self, file->path, &painting));
        }
        tb_contest_enter(self->binder, &held, file->path, painting ? score : 0);
    }
    tb_contest_bind(self->binder, material, TB_USE_BASE, &held,
                    "nothing links one, and its name goes with the material's name or role");
    return TB_OK;
}

static bool lacks_base(const tb_binding *binding, bool none_linked) {
    bool may_lack_link = none_linked && !tb_is_our_material(binding->engine);
    return binding->maps[TB_USE_BASE].picture < 0 && (may_lack_link || !binding->engine);
}

tb_status tb_bind_bases(tb_binder *self, const tb_asset_files *files, const tb_anatomy *anatomy,
                        tb_picture_source source, bool *bound_any, tb_log *log) {
    /* Where others are linked, a material without a texture is meant to be a plain colour. */
    bool none_linked = true;
    bool any_lacks = false;
    for (size_t i = 0; i < anatomy->part_count; i++) {
        const tb_anatomy_part *part = &anatomy->parts[i];
        if (part->material >= 0 && !part->hidden) {
            bool linked = self->bindings[part->material].maps[TB_USE_BASE].picture >= 0;
            none_linked &= !linked;
            any_lacks |= !linked;
        }
    }
    *bound_any = false;
    if (!any_lacks) {
        return TB_OK;
    }
    tb_naming work = {self, files, anatomy, .source = source, .log = log};
    TB_TRY(tb_naming_start(&work));
    for (uint32_t i = 0; i < self->scene->material_count; i++) {
        /* An untextured layer may only look like a shell, so those are bound too. */
        if (tb_material_roles(anatomy, (int)i) && lacks_base(&self->bindings[i], none_linked)) {
            TB_TRY(tb_carry_on(log));
            TB_TRY(bind_base(&work, (int)i, none_linked));
            *bound_any |= self->bindings[i].maps[TB_USE_BASE].picture >= 0;
        }
    }
    return self->out_of_memory ? tb_out_of_memory(log) : TB_OK;
}
