/* Unity's text assets. Every reader gets every input, and may refuse it by itself. */
#include "formats/unity/unity.h"
#include "targets.h"

tb_status fuzz_unity(const char *file, tb_span input, tb_log *log) {
    (void)file;
    tb_arena arena = {0};
    tb_unity_model model;
    tb_unity_material material;
    tb_unity_shader shader;
    tb_unity_assignments prefab;
    tb_unity_read_model_meta(input, &arena, &model, NULL);
    tb_unity_read_material(input, &arena, &material, NULL);
    tb_unity_read_shader(input, &arena, &shader, NULL);
    const char *guid = model.guid ? model.guid : "0123456789abcdef0123456789abcdef";
    tb_status status = tb_unity_read_prefab(input, guid, &arena, &prefab, log);
    DEMAND(status != TB_OK || prefab.count <= TB_UNITY_MAX_ITEMS);
    tb_arena_free(&arena);
    return status;
}
