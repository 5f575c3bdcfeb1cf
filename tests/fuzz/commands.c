/* Whole commands on a model, so that the bakers meet whatever numbers a reader lets through. Their
 * work is done by the time that the memory folder refuses the output. */
#include "memory_files.h"
#include "targets.h"

#include <stdio.h>

static const struct {
    const char *name;
    const char *options; /* with ' for " */
} runs[] = {
    {"outline", "'output': 'out.glb', 'replace': true"},
    {"outline", "'output': 'out.glb', 'replace': true, 'across-meshes': true, 'miter': true"},
    {"outline", "'output': 'out.png', 'store': 'texture', 'size': 16"},
    {"curvature", "'output': 'out.png', 'size': 16"},
    {"preview", "'output': 'out.png', 'size': 16"},
    {"face masks", "'output': 'out', 'size': 16, 'count': 3"},
    {"face draw", "'output': 'out.png', 'size': 16, 'curves': 80"},
    {"check", "'fail-on': 'error'"},
};

static void keep_error(void *log, tb_message_kind kind, const char *text) {
    if (kind == TB_MESSAGE_ERROR) {
        tb_set_error(log, "%s", text);
    }
}

tb_status fuzz_commands(const char *file, tb_span input, tb_log *log) {
    size_t run = input.size % TB_COUNT(runs);
    char options[256];
    snprintf(options, sizeof options, "{'input': '%s', %s}", file, runs[run].options);
    for (char *at = options; *at; at++) {
        *at = (char)(*at == '\'' ? '"' : *at);
    }
    tb_host host = memory_files_host;
    host.user = log;
    host.message = keep_error;
    tb_context *context = tb_context_create(&host);
    tb_status status = tb_run(context, runs[run].name, options, NULL);
    tb_context_destroy(context);
    return status == TB_CHECK_FAILED ? TB_OK : status;
}
