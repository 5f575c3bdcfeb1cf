#include "command.h"

const char *command_name(int index) {
    return commands[index] ? commands[index]->name : NULL;
}

void *command_defaults(const command *self, tb_arena *arena) {
    void *settings = tb_arena_alloc(arena, 1, self->settings_size);
    if (settings && self->defaults) {
        self->defaults(settings);
    }
    return settings;
}

tb_status command_run(const command *self, job *work) {
    void *settings = command_defaults(self, &work->arena);
    if (!settings) {
        return tb_out_of_memory(&work->log);
    }
    option_source source = {&work->arena, &work->log, work->folder};
    TB_TRY(options_apply(self->options, work->given, &source, settings));
    return self->run(work, settings);
}
