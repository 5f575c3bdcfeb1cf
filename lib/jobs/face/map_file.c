#include "jobs/face/map_file.h"

#include "jobs/job_output.h"
#include "jobs/model_choice.h"

/* NOLINTNEXTLINE(misc-redundant-expression): that the two are equal is the point */
_Static_assert(TB_FACE_SIZE_AUTO == OPTION_WORD, "`size` auto is stored as it is");

const option map_output_options[] = {
    {"size", OPTION_INT, offsetof(tb_face_output, size), "N|auto",
     "The longer side; auto is the least power of two that keeps the edges in place", "the input's",
     .low = 1, .high = TB_MAX_SIDE, .word = "auto"},
    {"depth", OPTION_CHOICE, offsetof(tb_face_output, depth), "DEPTH", "Bits for each sample",
     "16, or float in an .exr", .choices = tb_depth_name},
    {0},
};

tb_status map_file_read(job *work, const char *path, tb_face_target_id from, tb_image *map,
                        tb_face_convention *convention) {
    TB_TRY(job_read_image(work, path, map, &work->log));
    TB_TRY(tb_blame(&work->log, tb_face_tag_read(&map->tag, convention, &work->log), path));
    convention->target = job_given(work, "from") ? from : convention->target;
    return TB_OK;
}

tb_status map_file_plan(job *work, const char *path, tb_face_output *output) {
    tb_image_format format = TB_PNG;
    TB_TRY(tb_image_format_for(path, &format, &work->log));
    if (format == TB_JPEG) {
        return tb_fail(&work->log, TB_BAD_USAGE,
                       "%s: JPEG would damage a face map; end the name in .png, .exr or .tga",
                       path);
    }
    return job_image_depth(work, path, &output->depth);
}

tb_status map_file_write(job *work, const char *path, const tb_face_output *output,
                         const tb_image *map) {
    const tb_face_target *target = tb_face_target_get(output->target);
    const char *depth = tb_depth_name((int)map->depth);
    TB_TRY(job_write_image(work, path, map));
    job_set(work, "target", json_string(target->name));
    job_set(work, "width", json_integer(map->width));
    job_set(work, "height", json_integer(map->height));
    job_set(work, "depth", json_string(depth));
    if (output->size == TB_FACE_SIZE_AUTO) {
        job_say(work,
                "At %dx%d, shadow edges stay within %g texels of the input on average, %g in any "
                "one place, and %g beside a jump.",
                map->width, map->height, TB_FACE_MEAN_SHIFT, TB_FACE_LOCAL_SHIFT,
                TB_FACE_JUMP_SHIFT);
    }
    tb_face_convention convention;
    TB_TRY(tb_face_tag_read(&map->tag, &convention, &work->log));
    char flip[64] = "";
    if (convention.mirror_u != 0.5F) {
        tb_format(flip, sizeof flip, " For this face, the other side is at %.4f-u.",
                  2 * convention.mirror_u);
    }
    job_say(work, "Wrote %s: %dx%d, depth %s, target %s. Import it with %s; %s.%s", path,
            map->width, map->height, depth, target->name, tb_face_import_settings(),
            target->material, flip);
    return TB_OK;
}

tb_status map_face_read(job *work, const char *path, const model_choice *choice, tb_model *model,
                        tb_face_mesh *face) {
    tb_selection selection = {0};
    TB_TRY(model_choice_read(work, path, choice, false, model, &selection));
    return tb_blame(&work->log,
                    tb_face_mesh_create(&model->scene, &selection, &model->arena, face, &work->log),
                    path);
}
