#include "jobs/lightmap/sources.h"

#include "base/parallel.h"
#include "formats/psd/psd.h"
#include "jobs/picture_kinds.h"

#include <string.h>

static tb_status parse_material(job *work, const char *text, tb_ramp_layout materials,
                                float *value) {
    const tb_ramp_layout_row *row = tb_ramp_layout_get(materials);
    tb_nearest nearest = {.typed = text};
    for (int i = 0; i < row->material_count; i++) {
        if (tb_equal_ignoring_case(text, row->materials[i].name)) {
            *value = (float)row->materials[i].code / UINT8_MAX;
            return TB_OK;
        }
        tb_nearest_offer(&nearest, row->materials[i].name);
    }
    return tb_fail(&work->log, TB_BAD_USAGE,
                   "'%s' is no material, number or image; did you mean '%s'?", text,
                   nearest.best ? nearest.best : "1");
}

/* Cuts ":LAYER" off a PSD's path. A colon may also follow a drive, or stand in a name. */
static const char *cut_layer(char *path) {
    for (char *colon = strchr(path, ':'); colon; colon = strchr(colon + 1, ':')) {
        *colon = 0;
        if (tb_is_psd_path(path)) {
            return colon + 1;
        }
        *colon = ':';
    }
    return NULL;
}

static tb_status parse_file(job *work, const char *text, tb_lightmap_source *source,
                            source_file *file) {
    size_t length = strlen(text);
    if (length > 2 && text[length - 2] == ':' && strchr("rgba", tb_lower(text[length - 1]))) {
        source->channel = (int)strcspn("rgba", (char[]){tb_lower(text[length - 1]), 0});
        length -= 2;
    }
    char *path = tb_arena_text(&work->arena, text, length);
    if (!path) {
        return tb_out_of_memory(&work->log);
    }
    file->layer = cut_layer(path);
    json_t *value = json_string_nocheck(path);
    option_source from = {&work->arena, &work->log, work->folder};
    tb_status status =
        option_apply(&(option){.type = OPTION_INPUT}, value, &from, (void *)&file->path);
    json_decref(value);
    return status;
}

tb_status source_parse(job *work, const char *text, const tb_ramp_layout *materials,
                       tb_lightmap_source *source, source_file *file) {
    *file = (source_file){0};
    source->name = text;
    double number = 0;
    if (tb_text_to_number(text, &number)) {
        source->value = (float)fmin(fmax(number, 0), 1);
        return number >= 0 && number <= 1
                   ? TB_OK
                   : tb_fail(&work->log, TB_BAD_USAGE,
                             "%g is out of range; use 0 to 1, which is a code over 255", number);
    }
    if (materials && !strchr(text, '.')) {
        return parse_material(work, text, *materials, &source->value);
    }
    return parse_file(work, text, source, file);
}

static tb_status find_layer(const tb_psd *psd, const char *name, int *found, tb_log *log) {
    tb_nearest nearest = {.typed = name};
    *found = TB_PSD_ROOT;
    for (int i = 0; i < psd->layer_count; i++) {
        tb_nearest_offer(&nearest, psd->layers[i].name);
        if (!tb_equal_ignoring_case(psd->layers[i].name, name) &&
            !option_key_is(psd->layers[i].name, name)) {
            continue;
        }
        /* A group follows its layers, and stands for one of its own name inside it. */
        if (*found != TB_PSD_ROOT && psd->layers[*found].parent != i) {
            return tb_fail(log, TB_BAD_INPUT, "two layers are named '%s'; rename one", name);
        }
        *found = i;
    }
    if (*found == TB_PSD_ROOT) {
        return nearest.best
                   ? tb_fail(log, TB_BAD_INPUT, "no layer is named '%s'; did you mean '%s'?", name,
                             nearest.best)
                   : tb_fail(log, TB_BAD_INPUT, "it has no layers; leave out ':%s'", name);
    }
    return TB_OK;
}

static tb_status open_psd(job *work, const char *path, tb_arena *arena, tb_psd *psd, tb_log *log) {
    tb_span bytes = {0};
    TB_TRY(job_read(work, path, arena, &bytes, log));
    return tb_blame(log, tb_psd_open(bytes, arena, psd, log), path);
}

static tb_status find_layers(job *work, const char *path, source_file files[TB_ROLE_COUNT]) {
    tb_arena arena = {0};
    tb_psd psd = {0};
    tb_status status = open_psd(work, path, &arena, &psd, &work->log);
    for (int i = 0; status == TB_OK && i < psd.layer_count; i++) {
        for (int role = 0; role < TB_ROLE_COUNT; role++) {
            if (option_key_is(psd.layers[i].name, tb_lightmap_role_name(role))) {
                files[role] = (source_file){path, tb_lightmap_role_name(role)};
            }
        }
    }
    tb_arena_free(&arena);
    return status;
}

static bool is_named(const char *path, const char *role) {
    char name[TB_TAG_SIZE];
    tb_format(name, sizeof name, "%s.%s", role, tb_path_extension(path));
    return tb_equal_ignoring_case(tb_path_name(path), name);
}

/* A picture that cannot be read would leave its channel neutral, unless it was exported too. */
static tb_status find_image(const tb_strings *paths, const char *role, source_file *file,
                            tb_log *log) {
    const char *unread = NULL;
    for (size_t i = 0; i < paths->count; i++) {
        const char *path = paths->items[i];
        picture_kind kind = is_named(path, role) ? picture_kind_of(path) : NO_PICTURE;
        if (kind == UNREAD_PICTURE) {
            unread = path;
        } else if (kind != NO_PICTURE && file->path) {
            return tb_fail(log, TB_BAD_INPUT, "%s and %s have one role; remove one", file->path,
                           path);
        } else if (kind != NO_PICTURE) {
            file->path = path;
        }
    }
    return unread && !file->path ? picture_refuse(unread, log) : TB_OK;
}

static tb_status find_images(job *work, const char *folder, source_file files[TB_ROLE_COUNT]) {
    tb_strings paths = {0};
    TB_TRY(job_list_folder(work, folder, &paths));
    for (int role = 0; role < TB_ROLE_COUNT; role++) {
        TB_TRY(find_image(&paths, tb_lightmap_role_name(role), &files[role], &work->log));
    }
    return TB_OK;
}

bool sources_are_in(job *work, const char *path) {
    return tb_is_psd_path(path) || job_stat(work, path).kind == TB_FOLDER;
}

tb_status sources_find(job *work, const char *path, source_file files[TB_ROLE_COUNT]) {
    bool psd = tb_is_psd_path(path);
    TB_TRY((psd ? find_layers : find_images)(work, path, files));
    for (int role = 0; role < TB_ROLE_COUNT; role++) {
        if (files[role].path) {
            return TB_OK;
        }
    }
    return tb_fail(&work->log, TB_BAD_INPUT,
                   "%s: no %s is named specular, shadow, shape, material or lines; rename them, or "
                   "give each its option, as in `shadow` %s",
                   path, psd ? "layer" : "image", psd ? "FILE.psd:LAYER" : "IMAGE");
}

static tb_status read_layer(job *work, const source_file *file, tb_arena *arena, tb_image *image,
                            tb_log *log) {
    tb_psd psd = {0};
    int layer = 0;
    TB_TRY(open_psd(work, file->path, arena, &psd, log));
    TB_TRY(tb_blame(log, find_layer(&psd, file->layer, &layer, log), file->path));
    return tb_blame(log, tb_psd_render(&psd, layer, image, log), file->path);
}

typedef struct reading {
    job *work;
    const source_file *files;
    tb_image *images;
} reading;

static tb_status read_source(void *context, tb_range channel, tb_log *log) {
    const reading *self = context;
    const source_file *file = &self->files[channel.first];
    tb_image *image = &self->images[channel.first];
    if (!file->layer) {
        return file->path ? job_read_image(self->work, file->path, image, log) : TB_OK;
    }
    tb_arena arena = {0};
    tb_status status = read_layer(self->work, file, &arena, image, log);
    tb_arena_free(&arena);
    return status;
}

tb_status sources_read(job *work, const source_file files[4], tb_image images[4]) {
    return tb_parallel_tasks(4, 1, read_source, &(reading){work, files, images}, &work->log);
}
