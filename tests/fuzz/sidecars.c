/* What is read from a file that is about to be changed or replaced. */
#include "formats/engine/import_file.h"
#include "formats/origin.h"
#include "targets.h"

#include <string.h>

#define GUID "0123456789abcdef0123456789abcdef"

static tb_status mend(const tb_import_needs *needs, tb_engine engine, tb_span text, tb_log *log) {
    tb_buffer faults = {0};
    tb_buffer mended = {0};
    tb_buffer again = {0};
    tb_import_audit(needs, engine, text, &faults, NULL);
    tb_status status = tb_import_write(needs, engine, text, GUID, &mended, log);
    if (status == TB_OK) {
        DEMAND(tb_import_write(needs, engine, tb_buffer_span(&mended), GUID, &again, log) == TB_OK);
        DEMAND(again.size == mended.size && memcmp(again.data, mended.data, again.size) == 0);
    }
    tb_buffer_free(&faults);
    tb_buffer_free(&mended);
    tb_buffer_free(&again);
    return status;
}

/* Unity's .meta or Godot's .import, of each kind of asset. Once mended it needs no more mending. */
tb_status fuzz_import(const char *file, tb_span input, tb_log *log) {
    (void)file;
    const unsigned of_textures = TB_NEED_NORMALS - 1 - TB_NEED_SRGB - TB_NEED_LINEAR_FLOATS;
    const unsigned of_models = TB_NEED_NORMALS | TB_NEED_FILE_TANGENTS | TB_NEED_UV_ORDER |
                               TB_NEED_UV1 | TB_NEED_SHAPE_NORMALS | TB_NEED_GLTFAST;
    const tb_import_needs assets[] = {
        {"a.png", .wanted = of_textures, .side = 4096, .channels = input.size % 2 ? 0x1 : 0xF},
        {"a.fbx", .model = true, .wanted = of_models},
        {"a.glb", .model = true, .wanted = of_models}};
    bool accepted = false;
    for (size_t i = 0; i < TB_COUNT(assets); i++) {
        accepted |= mend(&assets[i], TB_UNITY, input, log) == TB_OK;
        accepted |= mend(&assets[i], TB_GODOT, input, log) == TB_OK;
    }
    return accepted ? TB_OK : TB_BAD_INPUT;
}

/* Whose a file is. Accepted if it is our own unedited output. */
tb_status fuzz_seal(const char *file, tb_span input, tb_log *log) {
    tb_seal origin;
    DEMAND(tb_origin_of(file, input, NULL, &origin, log) == TB_OK);
    DEMAND(memchr(origin.kind, 0, sizeof origin.kind));
    tb_seal_lists(input, "a.mtl", input);
    return origin.state == TB_SEAL_WHOLE ? TB_OK : tb_fail(log, TB_BAD_INPUT, "it is not ours");
}
