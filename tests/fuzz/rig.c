/* A face rig: what is accepted must give a finite angle everywhere, and curves at any angle. */
#include "face/rig_outline.h"
#include "jobs/face/rig_file.h"
#include "jobs/json_text.h"
#include "targets.h"

#define SIDE 16
#define TOLERANCE 0.01F
#define ANGLE 80

static tb_status draw(const tb_rig *rig, tb_arena *arena, tb_log *log) {
    tb_vec2 places[SIDE * SIDE];
    float values[SIDE * SIDE];
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            places[y * SIDE + x] =
                (tb_vec2){tb_mix(-TB_RIG_EXTENT, TB_RIG_EXTENT, (float)x / (SIDE - 1)),
                          tb_mix(-TB_RIG_EXTENT, TB_RIG_EXTENT, (float)y / (SIDE - 1))};
        }
    }
    const tb_rig_field *field = NULL;
    TB_TRY(tb_rig_field_create(rig, TOLERANCE, arena, &field, log));
    TB_TRY(tb_rig_field_draw(field, &(tb_image){SIDE, SIDE, 2, TB_FLOAT, places}, 1,
                             &(tb_image){SIDE, SIDE, 1, TB_FLOAT, values}, log));
    for (int i = 0; i < SIDE * SIDE; i++) {
        DEMAND(values[i] > 0 && values[i] < 1);
    }
    tb_rig_outline outline;
    TB_TRY(tb_rig_outline_at(rig, NULL, ANGLE, arena, &outline, log));
    return rig->shape_count > 0 ? tb_rig_outline_at(rig, rig->shapes, ANGLE, arena, &outline, log)
                                : TB_OK;
}

tb_status fuzz_rig(const char *file, tb_span input, tb_log *log) {
    (void)file;
    json_t *document = NULL;
    TB_TRY(json_text_parse(input, &document, log));
    tb_arena arena = {0};
    tb_rig rig;
    tb_status status = rig_file_parse(document, &arena, &rig, log);
    DEMAND(status != TB_OK || draw(&rig, &arena, log) == TB_OK);
    tb_arena_free(&arena);
    json_decref(document);
    return status;
}
