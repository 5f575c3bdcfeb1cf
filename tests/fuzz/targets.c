#include "targets.h"

#include "base/session.h"
#include "memory_files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const fuzz_target targets[] = {
    {"gltf", "model.gltf", fuzz_model},
    {"fbx-binary", "model.fbx", fuzz_model},
    {"fbx-ascii", "model.fbx", fuzz_model},
    {"pmx", "model.pmx", fuzz_model},
    {"obj", "model.obj", fuzz_model},
    {"psd", "layers.psd", fuzz_psd},
    {"image", "picture.png", fuzz_image},
    {"exr", "picture.exr", fuzz_image},
    {"dds", "picture.dds", fuzz_image},
    {"gradient", "colours.ggr", fuzz_gradient},
    {"spec", "spec.json", fuzz_spec},
    {"rig", "rig.json", fuzz_rig},
    {"unity", "model.fbx.meta", fuzz_unity},
    {"unity-project", "model.obj.meta", fuzz_unity_project},
    {"import", "a.png.meta", fuzz_import},
    {"seal", "a.tga", fuzz_seal},
    {"vrm", "model.vrm", fuzz_vrm},
    {"look", "toonbake.json", fuzz_look},
    {"manifest", "toonbake.json", fuzz_manifest},
    {"commands", "model.gltf", fuzz_commands},
    {"request", "request", fuzz_request},
    {"edit", "edit", fuzz_edit},
};

static const tb_log *current_log;

const fuzz_target *fuzz_target_named(const char *name) {
    for (size_t i = 0; name && i < TB_COUNT(targets); i++) {
        if (strcmp(targets[i].name, name) == 0) {
            return &targets[i];
        }
    }
    return NULL;
}

void fuzz_broken(const char *promise, const char *file, int line) {
    fprintf(stderr, "%s:%d: broken promise: %s\nlast error: %s\n", file, line, promise,
            current_log->error);
    abort();
}

tb_status fuzz_run(const fuzz_target *target, tb_span input) {
    static tb_log log;
    log = (tb_log){0};
    current_log = &log;
    memory_files_load(target->file, input);
    tb_session session;
    tb_session_begin(&session, &memory_files_host, NULL);
    tb_status status = target->run(target->file, input, &log);
    tb_session_end(&session);
    DEMAND(status == TB_OK || (status >= TB_BAD_INPUT && log.error[0]));
    return status;
}
