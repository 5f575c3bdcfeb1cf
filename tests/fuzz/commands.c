/* Whole commands, so that the bakers and the exporters meet whatever a reader lets through. The
 * input's size chooses the command, and its outputs are thrown away. */
#include "memory_files.h"
#include "targets.h"

#include "base/text.h"

#include <stdio.h>
#include <string.h>

#define MANIFEST "toonbake.json"

typedef struct run {
    const char *name;
    const char *options; /* with ' for ", and %s for the model */
} run;

static const run bakes[] = {
    {"outline", "'input': '%s', 'output': 'out.glb', 'replace': true"},
    {"outline",
     "'input': '%s', 'output': 'out.glb', 'replace': true, 'across-meshes': true, 'miter': true"},
    {"outline", "'input': '%s', 'output': 'out.png', 'store': 'texture', 'size': 16"},
    {"curvature", "'input': '%s', 'output': 'out.png', 'size': 16"},
    {"preview", "'input': '%s', 'output': 'out.png', 'size': 16"},
    {"face masks", "'input': '%s', 'output': 'out', 'size': 16, 'count': 3"},
    {"face draw", "'input': '%s', 'output': 'out.png', 'size': 16, 'curves': 80"},
    {"check", "'input': '%s', 'fail-on': 'error'"},
    {"normals", "'input': '%s', 'output': 'out.glb'"},
    {"lightmap bake", "'input': '%s', 'output': 'out', 'size': 16"},
};

static const run looks[] = {
    {"inspect", "'input': '%s'"},
    {"preview", "'input': '" MANIFEST "', 'output': 'out.png', 'size': 16, 'describe': true"},
    {"export", "'input': '" MANIFEST "', 'output': 'out', 'to': 'godot'"},
    {"export", "'input': '" MANIFEST "', 'output': 'out', 'to': 'three'"},
    {"export", "'input': '" MANIFEST "', 'output': 'out', 'to': 'unity', 'id': 'a'"},
    {"export",
     "'input': '" MANIFEST "', 'output': 'out', 'to': 'unity', 'id': 'a', 'shader': 'liltoon'"},
    {"export", "'input': '" MANIFEST "', 'output': 'out.vrm', 'to': 'vrm'"},
};

static void keep_error(void *log, tb_message_kind kind, const char *text) {
    if (kind == TB_MESSAGE_ERROR) {
        tb_set_error(log, "%s", text);
    }
}

static bool discard(void *user, const char *path, const void *data, size_t size) {
    (void)user;
    (void)data;
    (void)size;
    DEMAND(strncmp(path, "out", strlen("out")) == 0 && !strstr(path, "/../"));
    return true;
}

static tb_status perform(const run *chosen, const char *model, tb_log *log) {
    char members[256];
    char options[sizeof members + 2];
    snprintf(members, sizeof members, chosen->options, model);
    snprintf(options, sizeof options, "{%s}", members);
    for (char *at = options; *at; at++) {
        *at = (char)(*at == '\'' ? '"' : *at);
    }
    tb_host host = memory_files_host;
    host.user = log;
    host.message = keep_error;
    host.write = discard;
    tb_context *context = tb_context_create(&host);
    tb_status status = tb_run(context, chosen->name, options, NULL);
    tb_context_destroy(context);
    return status == TB_CHECK_FAILED ? TB_OK : status;
}

tb_status fuzz_commands(const char *file, tb_span input, tb_log *log) {
    return perform(&bakes[input.size % TB_COUNT(bakes)], file, log);
}

/* The input starts with the model. */
tb_status fuzz_vrm(const char *file, tb_span input, tb_log *log) {
    static const char manifest[] = "{\"preview\": {\"input\": \"model.vrm\", \"materials\": "
                                   "{\"*\": {\"face-map\": \"a.png\"}}}}";
    memory_files_put(MANIFEST, tb_span_of(manifest));
    return perform(&looks[input.size % TB_COUNT(looks)], file, log);
}

/* The input starts with the .meta file of a model, and holds all the files around it. */
tb_status fuzz_unity_project(const char *file, tb_span input, tb_log *log) {
    (void)file;
    memory_files_put(MANIFEST, tb_span_of("{\"preview\": {\"input\": \"model.obj\"}}"));
    return perform(&looks[input.size % TB_COUNT(looks)], "model.obj", log);
}

/* The input starts with the manifest, which leaves nothing to inspect. */
tb_status fuzz_look(const char *file, tb_span input, tb_log *log) {
    tb_status status = perform(&looks[1 + input.size % (TB_COUNT(looks) - 1)], file, log);
    return status == TB_BAD_USAGE ? TB_BAD_INPUT : status; /* its options are the input */
}
