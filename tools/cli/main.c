#include "arguments.h"
#include "console.h"
#include "help.h"
#include "host.h"
#include "jobs/wildcard.h"

#include <omp.h>
#include <string.h>

static tb_status perform(const invocation *call, job *work) {
    if (!call->command) {
        help_list(call->group, call->common.help ? &work->answer : &work->notes);
        return call->common.help ? TB_OK : tb_fail(&work->log, TB_BAD_USAGE, "name a command");
    }
    if (call->common.help) {
        help_command(call->command, &work->answer);
        return TB_OK;
    }
    if (call->common.threads > 0) {
        omp_set_num_threads(call->common.threads);
    }
    work->quiet = call->common.quiet;
    if (!work->quiet) {
        console_watch(&work->log);
    }
    TB_TRY(wildcard_expand_options(work, call->command->options));
    return command_run(call->command, work);
}

int main(int count, char **words) {
    invocation call = {.given = json_object()};
    job work;
    job_start(&work, call.given, NULL);
    tb_status status = TB_OK;
    words = host_start(&count, words, &work.arena);
    if (!words) {
        status = tb_out_of_memory(&work.log);
    } else if (count == 2 && strcmp(words[1], "--version") == 0) {
        tb_buffer_print(&work.answer, "toonbake %s\n", tb_version());
    } else {
        status = arguments_parse(count - 1, words + 1, &work.arena, &call, &work.log);
        status = status == TB_OK ? perform(&call, &work) : status;
    }
    status = status == TB_OUT_OF_MEMORY ? TB_UNSUPPORTED : status;
    bool answered = console_answer(&work, status, call.common.json && !call.common.help);
    if (!answered && status == TB_OK) {
        status = tb_fail(&work.log, TB_IO_ERROR, "cannot write to standard output");
    }
    console_tell(&work, status, NULL, call.common.quiet);
    job_free(&work);
    json_decref(call.given);
    return (int)status;
}
