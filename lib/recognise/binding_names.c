#include "recognise/binding_names.h"

#include "base/session.h"
#include "base/text.h"

tb_name_words tb_words_owner(const tb_name_words *subject) {
    tb_name_words owner = {0};
    for (int i = 0; i < subject->count; i++) {
        const char *word = subject->words[i];
        if (!tb_is_digit(word[0]) && word[1] != 0 && tb_name_hint(word) == TB_HINT_NONE) {
            memcpy(owner.words[owner.count++], word, TB_NAME_WORD_SIZE);
        }
    }
    return owner;
}

void tb_contest_enter(tb_binder *binder, tb_contest *self, const char *path, int score) {
    if (score > self->best) {
        *self = (tb_contest){score, path};
    } else if (score == self->best && self->winner) {
        const char *names[] = {tb_path_stem(binder->arena, path),
                               tb_path_stem(binder->arena, self->winner)};
        bool other_format = names[0] && names[1] && strcmp(names[0], names[1]) == 0 &&
                            tb_folder_distance(path, self->winner) == 0;
        binder->out_of_memory |=
            !other_format && !tb_strings_add(&self->rivals, binder->arena, path);
    }
}

void tb_contest_bind(tb_binder *binder, int material, tb_use use, const tb_contest *held,
                     const char *evidence) {
    if (held->winner) {
        tb_binder_set(binder, material, use, tb_binder_picture(binder, held->winner), evidence);
        binder->bindings[material].maps[use].rivals = held->rivals;
    }
}

int tb_contest_score(int fit, int distance) {
    const int farthest = 255;
    return fit > 0 ? fit * (farthest + 1) + farthest - tb_min_int(distance, farthest) : 0;
}

tb_status tb_naming_start(tb_naming *self) {
    tb_arena *arena = self->binder->arena;
    self->candidates = TB_NEW(arena, tb_named_image, self->files->images.count);
    self->drawn = TB_NEW(arena, bool, self->binder->scene->material_count);
    if (!self->candidates || !self->drawn) {
        return tb_out_of_memory(self->log);
    }
    tb_name_words model = tb_words_of_file(self->files->model);
    self->model = tb_words_subject(&model);
    for (size_t i = 0; i < self->anatomy->part_count; i++) {
        const tb_anatomy_part *part = &self->anatomy->parts[i];
        if (part->material >= 0 && !part->hidden) {
            self->drawn[part->material] = true;
        }
    }
    for (size_t i = 0; i < self->files->images.count; i++) {
        const char *path = self->files->images.items[i];
        tb_name_words name = tb_words_of_file(path);
        self->candidates[i] = (tb_named_image){path, tb_use_by_words(&name),
                                               tb_words_texture_kind(&name) != TB_TEXTURE_UNKNOWN};
        TB_TRY(tb_carry_on(self->log));
    }
    return TB_OK;
}
