/* Whole commands on a model, so that the bakers meet whatever numbers a reader lets through. Their
 * work is done by the time that the memory folder refuses the output. */
#include "arguments.h"
#include "targets.h"

#define MOST_WORDS 12

static const char *const lines[][MOST_WORDS] = {
    {"outline", "model.gltf", "-o", "out.glb", "--replace"},
    {"outline", "model.gltf", "-o", "out.glb", "--replace", "--across-meshes", "--miter"},
    {"outline", "model.gltf", "-o", "out.png", "--store", "texture", "--size", "16"},
    {"curvature", "model.gltf", "-o", "out.png", "--size", "16"},
    {"preview", "model.gltf", "-o", "out.png", "--size", "16"},
    {"face", "masks", "model.gltf", "-o", "out", "--size", "16", "--count", "3"},
    {"check", "model.gltf"},
};

tb_status fuzz_commands(const char *file, tb_span input, tb_log *log) {
    (void)file;
    const char *const *words = lines[input.size % TB_COUNT(lines)];
    int count = 0;
    while (words[count]) {
        count++;
    }
    invocation call = {.given = json_object()};
    job work;
    job_start(&work, call.given, NULL);
    DEMAND(arguments_parse(count, (char **)words, &work.arena, &call, log) == TB_OK);
    tb_status status = command_run(call.command, &work);
    *log = work.log;
    job_free(&work);
    json_decref(call.given);
    return status == TB_CHECK_FAILED ? TB_OK : status;
}
