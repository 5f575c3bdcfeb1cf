/* Times the recogniser on a model that is already in memory, without its textures. */
#include "model_program.h"
#include "recognise/anatomy.h"
#include "stopwatch.h"

static tb_status recognise(void *context, tb_log *log) {
    const tb_model *model = context;
    tb_arena arena = {0};
    tb_anatomy anatomy;
    tb_status status =
        tb_anatomy_find(&model->scene, &(tb_anatomy_options){0}, &arena, &anatomy, log);
    tb_arena_free(&arena);
    return status;
}

static tb_status time_model(tb_model *model, int count, char **words, tb_log *log) {
    (void)count;
    (void)words;
    (void)log;
    time_call("anatomy", recognise, model);
    return TB_OK;
}

int main(int count, char **words) {
    return run_on_model(count, words, 2, time_model);
}
