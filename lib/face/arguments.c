#include "face/arguments.h"

tb_status tb_face_check_image(const tb_image *image, const char *what, tb_log *log) {
    if (!image || !image->pixels) {
        return tb_fail(log, TB_BAD_USAGE, "%s is NULL, or has no pixels", what);
    }
    bool known_form =
        image->channels >= 1 && image->channels <= 4 && (unsigned)image->depth <= TB_FLOAT;
    if (!known_form || image->width < 1 || image->height < 1) {
        return tb_fail(log, TB_BAD_USAGE, "%s needs a size, 1 to 4 channels and a tb_depth", what);
    }
    return tb_blame(
        log, tb_image_check_size(image->width, image->height, image->channels, image->depth, log),
        what);
}

tb_status tb_face_check_convention(tb_face_convention convention, tb_log *log) {
    const unsigned all_channels = 0xF;
    if (!tb_face_target_get(convention.target)) {
        return tb_fail(log, TB_BAD_USAGE, "%d is no face target", (int)convention.target);
    }
    bool on_image = convention.mirror_u >= 0 && convention.mirror_u <= 1;
    return on_image && convention.channels <= all_channels
               ? TB_OK
               : tb_fail(log, TB_BAD_USAGE,
                         "a convention's mirror_u is from 0 to 1, and its channels are four bits");
}

tb_status tb_face_check_size(int size, tb_log *log) {
    return size >= TB_FACE_SIZE_AUTO && size <= TB_MAX_SIDE
               ? TB_OK
               : tb_fail(log, TB_BAD_USAGE, "the size %d is not from 0 to %d", size, TB_MAX_SIDE);
}

tb_status tb_face_check_output(const tb_face_output *output, tb_log *log) {
    if (!output || (unsigned)output->depth > TB_FLOAT) {
        return tb_fail(log, TB_BAD_USAGE, "the output is NULL, or its depth is no tb_depth");
    }
    TB_TRY(tb_face_check_convention((tb_face_convention){output->target}, log));
    TB_TRY(tb_face_check_size(output->size, log));
    return output->into ? tb_face_check_image(output->into, "the texture to write into", log)
                        : TB_OK;
}

tb_status tb_face_check_masks(const tb_face_mask *masks, size_t count, tb_log *log) {
    for (size_t i = 0; i < count; i++) {
        if (!masks || masks[i].contours.width < 1 || masks[i].contours.height < 1) {
            return tb_fail(log, TB_BAD_USAGE, "mask %zu has not been through tb_face_mask_reduce",
                           i);
        }
    }
    return TB_OK;
}

tb_status tb_face_check_set(const tb_face_set *set, tb_log *log) {
    if (set->count == 0) {
        return TB_OK;
    }
    if (set->count < 2 || set->count > TB_MAX_KEYS) {
        return tb_fail(log, TB_BAD_USAGE, "a set has 2 to %d masks, not %d", TB_MAX_KEYS,
                       set->count);
    }
    TB_TRY(tb_face_check_masks(set->masks, (size_t)set->count, log));
    for (int i = 0; i < set->count; i++) {
        float angle = set->masks[i].angle;
        bool rises = i == 0 ? angle >= 0 : angle > set->masks[i - 1].angle;
        if (!rises || angle > TB_FACE_BACK || !set->masks[i].name) {
            return tb_fail(log, TB_BAD_USAGE,
                           "a set's masks need names, and angles that rise from 0 to 180; make it "
                           "with tb_face_arrange");
        }
    }
    return TB_OK;
}
