/* The validators in memory, beside decoding their input: time_check FACE.png MODEL */
#include "check/check_assets.h"
#include "formats/image/image_file.h"
#include "formats/model_file.h"
#include "stopwatch.h"

static tb_status decode(void *bytes, tb_log *log) {
    tb_image image = {0};
    tb_status status = tb_image_decode(*(tb_span *)bytes, &image, log);
    tb_image_free(&image);
    return status;
}

static tb_status face(void *subject, tb_log *log) {
    tb_findings findings = {0};
    tb_status status = tb_check_face(subject, &findings, log);
    tb_findings_free(&findings);
    return status;
}

static tb_status outline(void *subject, tb_log *log) {
    tb_findings findings = {0};
    tb_status status = tb_check_outline(subject, &findings, log);
    tb_findings_free(&findings);
    return status;
}

static tb_status time_all(char **paths, tb_model *model, tb_image *map, tb_log *log) {
    tb_selection selection = {0};
    tb_span bytes = {0};
    tb_face_subject mapped = {map};
    TB_TRY(tb_model_read(paths[1], &(tb_model_options){0}, model, log));
    TB_TRY(tb_scene_select(&model->scene, NULL, 0, &model->arena, &selection, log));
    TB_TRY(tb_file_read(paths[0], &model->arena, &bytes, log));
    TB_TRY(tb_image_decode(bytes, map, log));
    TB_TRY(tb_face_tag_read(&map->tag, &mapped.convention, log));
    time_call("decode", decode, &bytes);
    time_call("face", face, &mapped);
    time_call("outline", outline, &(tb_outline_subject){&model->scene, &selection});
    return TB_OK;
}

int main(int count, char **words) {
    tb_model model = {0};
    tb_image map = {0};
    tb_log log = {0};
    tb_status status = count == 3 ? time_all(words + 1, &model, &map, &log) : TB_BAD_USAGE;
    fputs(log.error, stderr);
    tb_image_free(&map);
    tb_model_free(&model);
    return (int)status;
}
