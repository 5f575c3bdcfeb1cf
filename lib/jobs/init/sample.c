/* The sample project, whose character and textures are generated. */
#include "base/parallel.h"
#include "character/character.h"
#include "conventions/project.h"
#include "jobs/init/init.h"
#include "jobs/job_output.h"
#include "jobs/reference/reference.h"

enum {
    FILE_MODEL,
    FILE_RAMP,
    FILE_SCHEMA,
    FILE_TEXTURES,
    FILE_MASKS = FILE_TEXTURES + TEXTURE_COUNT,
    FILE_MANIFEST = FILE_MASKS + CHARACTER_MASK_COUNT, /* last, so that it marks a whole project */
    FILE_COUNT
};

static const char *file_name(int file, tb_arena *arena) {
    static const char *const fixed[FILE_COUNT] = {[FILE_MODEL] = "character.glb",
                                                  [FILE_RAMP] = "ramp.json",
                                                  [FILE_SCHEMA] = INIT_SCHEMA,
                                                  [FILE_MANIFEST] = TB_MANIFEST_NAME};
    if (fixed[file]) {
        return fixed[file];
    }
    return file < FILE_MASKS ? character_texture_path((character_texture)(file - FILE_TEXTURES))
                             : tb_arena_format(arena, "masks/%02d.png", file - FILE_MASKS + 1);
}

static tb_status make_model(tb_buffer *bytes, tb_log *log) {
    tb_arena arena = {0};
    tb_scene scene;
    tb_status status = character_model(&arena, &scene, log);
    status = status == TB_OK ? tb_scene_encode_glb(&scene, bytes, log) : status;
    tb_arena_free(&arena);
    return status;
}

static tb_status make_image(int file, tb_buffer *bytes, tb_log *log) {
    tb_image image = {0};
    tb_status status = file < FILE_MASKS
                           ? character_paint((character_texture)(file - FILE_TEXTURES), &image, log)
                           : character_mask(file - FILE_MASKS, &image, log);
    status = status == TB_OK ? tb_image_encode(&image, TB_PNG, bytes, log) : status;
    tb_image_free(&image);
    return status;
}

static tb_status make_file(int file, tb_buffer *bytes, tb_log *log) {
    if (file == FILE_MODEL) {
        return make_model(bytes, log);
    }
    if (file == FILE_SCHEMA) {
        reference_schema(bytes);
    } else if (file == FILE_RAMP || file == FILE_MANIFEST) {
        tb_buffer_print(bytes, "%s", file == FILE_RAMP ? character_ramp : character_manifest);
    } else {
        return make_image(file, bytes, log);
    }
    return bytes->failed ? tb_out_of_memory(log) : TB_OK;
}

static tb_status make_files(void *files, tb_range range, tb_log *log) {
    return make_file((int)range.first, (tb_buffer *)files + range.first, log);
}

tb_status init_sample(job *work, const char *folder) {
    tb_output outputs[FILE_COUNT];
    tb_span spans[FILE_COUNT];
    for (int i = FILE_COUNT - 1; i >= 0; i--) {
        const char *path = NULL;
        TB_TRY(init_new_path(work, folder, file_name(i, &work->arena), &path));
        outputs[i] = (tb_output){path, &spans[i], 1};
    }
    tb_buffer files[FILE_COUNT] = {{0}};
    tb_status status = tb_parallel_tasks(FILE_COUNT, 1, make_files, files, &work->log);
    for (int i = 0; i < FILE_COUNT; i++) {
        spans[i] = tb_buffer_span(&files[i]);
    }
    status = status == TB_OK ? job_write_all(work, outputs, FILE_COUNT) : status;
    for (int i = 0; i < FILE_COUNT; i++) {
        tb_buffer_free(&files[i]);
    }
    TB_TRY(status);
    job_say(work,
            "Wrote a sample project in %s. Run toonbake build there, and open out/preview.png.",
            folder);
    return TB_OK;
}
