/* Times the face library's calls on the masks that are named. */
#include "base/file.h"
#include "face/face.h"
#include "formats/image/image_file.h"
#include "stopwatch.h"

typedef struct inputs {
    int count;
    tb_span files[TB_MAX_KEYS];
    tb_image images[TB_MAX_KEYS];
    tb_face_mask masks[TB_MAX_KEYS];
    tb_face_set sets[2];
    tb_image map;
} inputs;

static tb_status decode(void *context, tb_log *log) {
    inputs *self = context;
    int failed = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : failed)
    for (int i = 0; i < self->count; i++) {
        tb_image_free(&self->images[i]);
        failed += tb_image_decode(self->files[i], &self->images[i], log) != TB_OK;
    }
    return failed ? TB_BAD_INPUT : TB_OK;
}

static tb_status reduce(void *context, tb_log *log) {
    inputs *self = context;
    int failed = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : failed)
    for (int i = 0; i < self->count; i++) {
        failed += tb_face_mask_reduce(&self->images[i], TB_GROUND_AUTO, false, &self->masks[i],
                                      log) != TB_OK;
    }
    tb_face_arrangement how = {.spacing = TB_ANGLES_EVEN};
    return failed ? TB_BAD_INPUT
                  : tb_face_arrange(self->masks, (size_t)self->count, &how, self->sets, log);
}

static tb_status bake(void *context, tb_log *log) {
    inputs *self = context;
    tb_face_options options = tb_face_defaults();
    tb_face_report report;
    tb_image_free(&self->map);
    return tb_face_bake(self->sets, &options, &self->map, &report, log);
}

static tb_status encode(void *context, tb_log *log) {
    tb_buffer file = {0};
    tb_status status = tb_image_encode(&((inputs *)context)->map, TB_PNG, &file, log);
    tb_buffer_free(&file);
    return status;
}

int main(int argc, char **argv) {
    static inputs self;
    tb_arena arena = {0};
    self.count = tb_min_int(argc - 1, TB_MAX_KEYS);
    for (int i = 0; i < self.count; i++) {
        self.masks[i] = (tb_face_mask){argv[i + 1], "mask"};
        if (tb_file_read(argv[i + 1], &arena, &self.files[i], NULL) != TB_OK) {
            return EXIT_FAILURE;
        }
    }
    time_call("decode", decode, &self);
    time_call("reduce and arrange", reduce, &self);
    time_call("bake", bake, &self);
    time_call("encode", encode, &self);
    for (int i = 0; i < self.count; i++) {
        tb_image_free(&self.images[i]);
    }
    tb_face_masks_free(self.masks, (size_t)self.count);
    tb_image_free(&self.map);
    tb_arena_free(&arena);
    return EXIT_SUCCESS;
}
