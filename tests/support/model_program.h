/* The main function of a program whose first argument is a model. */
#ifndef TOONBAKE_TESTS_MODEL_PROGRAM_H
#define TOONBAKE_TESTS_MODEL_PROGRAM_H

#include "formats/model_file.h"

#include <stdio.h>

typedef tb_status model_action(tb_model *model, int count, char **words, tb_log *log);

/* Returns the exit code. `least` counts the words that must be there, the program's name too. */
static inline int run_on_model(int count, char **words, int least, model_action *action) {
    if (count < least) {
        return TB_BAD_USAGE;
    }
    tb_log log = {0};
    tb_model model;
    tb_status status = tb_model_read(words[1], NULL, &model, &log);
    if (status == TB_OK) {
        status = action(&model, count, words, &log);
    }
    fputs(log.error, stderr);
    tb_model_free(&model);
    return (int)status;
}

#endif
