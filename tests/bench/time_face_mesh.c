/* time_face_mesh MODEL PART ART PSD: the library's mesh, line and layer calls, at 2048 texels. */
#include "face/face_mesh.h"
#include "formats/psd/psd.h"
#include "jobs/model_choice.h"
#include "lines/lines.h"
#include "stopwatch.h"

#define SIDE 2048

typedef struct inputs {
    tb_model model;
    tb_selection selection;
    tb_face_mesh face;
    tb_image art;
    tb_psd psd;
} inputs;

static tb_status create(void *context, tb_log *log) {
    const inputs *given = context;
    tb_arena arena = {0};
    tb_face_mesh face;
    tb_status status =
        tb_face_mesh_of(&given->model.scene, NULL, &given->selection, &arena, &face, log);
    tb_arena_free(&arena);
    return status;
}

static tb_status mirror(void *context, tb_log *log) {
    const inputs *given = context;
    tb_image mirrored;
    TB_TRY(tb_face_mesh_mirror(&given->face, &given->art, &mirrored, log));
    tb_image_free(&mirrored);
    return TB_OK;
}

static tb_status lines(void *context, tb_log *log) {
    tb_lines_options options = tb_lines_defaults();
    tb_image texture;
    tb_strokes strokes = TB_STROKES_AUTO;
    TB_TRY(tb_lines_bake(&((inputs *)context)->art, &options, &texture, &strokes, log));
    tb_image_free(&texture);
    return TB_OK;
}

static tb_status layers(void *context, tb_log *log) {
    const tb_psd *psd = &((inputs *)context)->psd;
    for (int i = 0; i < psd->layer_count; i++) {
        tb_image image;
        TB_TRY(tb_psd_render(psd, i, &image, log));
        tb_image_free(&image);
    }
    return TB_OK;
}

static tb_status read_inputs(job *work, const char **words, inputs *given) {
    model_choice choice = {.parts = {.items = words + 2, .count = 1}};
    tb_span bytes = {0};
    TB_TRY(model_choice_read(work, words[1], &choice, false, &given->model, &given->selection));
    TB_TRY(tb_face_mesh_of(&given->model.scene, NULL, &given->selection, &work->arena, &given->face,
                           &work->log));
    TB_TRY(job_read_image(work, words[3], &given->art, &work->log));
    TB_TRY(job_read(work, words[4], &work->arena, &bytes, &work->log));
    return tb_psd_open(bytes, &work->arena, &given->psd, &work->log);
}

int main(int count, char **words) {
    job work;
    inputs given = {0};
    job_start(&work, NULL, NULL);
    tb_status status = count == 5 ? read_inputs(&work, (const char **)words, &given) : TB_BAD_USAGE;
    if (status == TB_OK) {
        time_call("tb_face_mesh_of", create, &given);
        time_call("tb_face_mesh_mirror", mirror, &given);
        time_call("tb_lines_bake", lines, &given);
        time_call("tb_psd_render, nine RGBA layers on one thread", layers, &given);
    }
    fputs(work.log.error, stderr);
    tb_image_free(&given.art);
    tb_model_free(&given.model);
    job_free(&work);
    return (int)status;
}
