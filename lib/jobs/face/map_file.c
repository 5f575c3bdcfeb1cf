#include "jobs/face/map_file.h"

#include "jobs/job_output.h"
#include "recognise/texture.h"

/* NOLINTNEXTLINE(misc-redundant-expression): that the two are equal is the point */
_Static_assert(TB_FACE_SIZE_AUTO == OPTION_WORD, "`size` auto is stored as it is");

#define PACKED (TB_FLOAT + 1) /* the choice after those of tb_depth */

static const char *depth_name(int depth) {
    return depth == PACKED ? "packed" : (depth < PACKED ? tb_depth_name(depth) : NULL);
}

static const option depth_options[] = {
    {"depth", OPTION_CHOICE, offsetof(map_form, depth), "DEPTH",
     "Bits for each sample; packed is 16 in two 8-bit channels, for Godot and browsers",
     "16, or float in an .exr", .choices = depth_name},
    {0},
};

const option map_form_options[] = {
    {"size", OPTION_INT, offsetof(map_form, size), "N|auto",
     "The longer side; auto is the least power of two that keeps the edges in place", "the input's",
     .low = 1, .high = TB_MAX_SIDE, .word = "auto"},
    {"depth", OPTION_INCLUDE, 0, .members = depth_options},
    {0},
};

const option drawn_form_options[] = {
    {"depth", OPTION_INCLUDE, offsetof(drawn_form, file), .members = depth_options},
    {"neck", OPTION_FLOAT, offsetof(drawn_form, neck), "SHARE",
     "For liltoon: over what share of the face's width B blends into the neck's shading", .low = 0,
     .high = 1},
    {"character", OPTION_INPUT, offsetof(drawn_form, source), "CHARACTER",
     "The character that the model is a copy of, whose textures help to find the face",
     "the model itself"},
    {0},
};

drawn_form drawn_form_defaults(void) {
    return (drawn_form){{FACE_USUAL_SIZE}, .neck = tb_face_defaults().neck};
}

const char *map_ends_name(int ends) {
    static const char *const names[] = {"seamless", "painted", NULL};
    return names[ends];
}

/* A map of one side that is read as one of two would show the same shadow from both. */
static tb_status require_its_sides(const map_file *map, tb_log *log) {
    const tb_face_target *target = tb_face_target_get(map->convention.target);
    if (target->other_channel < 0) {
        return TB_OK;
    }
    tb_face_guess guess = tb_recognise_face_map(&map->image);
    unsigned both = 1U << target->channel | 1U << target->other_channel;
    return guess.found && guess.other_channel < 0 && (guess.copies & both) == both
               ? tb_fail(log, TB_BAD_INPUT,
                         "a %s map has the other side in G, but here G is a copy of R; read it as "
                         "linear or cosine, and convert it with face refine",
                         target->name)
               : TB_OK;
}

tb_status map_file_read(job *work, const char *path, const tb_face_target_id *stated,
                        map_file *map) {
    tb_log *log = &work->log;
    TB_TRY(job_read_image(work, path, &map->image, log));
    map->packed = tb_face_is_packed(&map->image.tag);
    TB_TRY(tb_blame(log, tb_face_unpack(&map->image, log), path));
    TB_TRY(tb_blame(log, tb_face_convention_of(&map->image, stated, &map->convention, log), path));
    return tb_blame(log, require_its_sides(map, log), path);
}

tb_status map_file_plan(job *work, const char *path, map_form *form, tb_face_output *output) {
    tb_image_format format = TB_PNG;
    TB_TRY(tb_image_format_for(path, &format, &work->log));
    if (format == TB_JPEG) {
        return tb_fail(&work->log, TB_BAD_USAGE,
                       "%s: JPEG would damage a face map; end the name in .png, .exr or .tga",
                       path);
    }
    bool stated = job_given(work, "depth");
    form->packed = stated ? form->depth == PACKED : form->packed && format != TB_EXR;
    if (form->packed && format == TB_EXR) {
        return tb_fail(&work->log, TB_BAD_USAGE,
                       "%s: an .exr needs no packing; drop `depth`, or end the name in .png", path);
    }
    output->size = form->size;
    output->depth = form->usual_depth && !form->packed ? *form->usual_depth : TB_U16;
    if (stated && !form->packed) {
        output->depth = (tb_depth)form->depth;
    }
    return form->packed ? TB_OK : job_image_depth(work, path, &output->depth);
}

tb_status drawn_form_plan(job *work, const char *path, const char *model,
                          const model_choice *choice, drawn_form *form, const face_canvas **face) {
    TB_TRY(map_file_plan(work, path, &form->file, &form->output));
    float neck = form->output.target == TB_FACE_LILTOON ? form->neck : 0;
    TB_TRY(face_canvas_read(
        work, &(face_canvas_request){model, choice, form->source, form->file.size, neck}, face));
    const tb_face_canvas *canvas = &(*face)->canvas;
    bool mirrors = tb_face_target_get(form->output.target)->other_channel < 0;
    if (!job_given(work, "target") && mirrors && !canvas->flippable) {
        form->output.target = TB_FACE_TWO_SIDED;
    }
    return TB_OK;
}

static void tell_use(job *work, const char *path, const tb_image *map, const char *depth,
                     tb_face_convention convention) {
    const tb_face_target *target = tb_face_target_get(convention.target);
    char flip[64] = "";
    if (convention.mirror_u != 0.5F) {
        tb_format(flip, sizeof flip, " For this face, the other side is at %.4f-u.",
                  2 * convention.mirror_u);
    }
    if (convention.uv_set > 0) {
        tb_format(flip, sizeof flip, " Read it on UV set %d.", convention.uv_set);
    }
    bool packed = tb_face_is_packed(&map->tag);
    job_say(work, "Wrote %s: %dx%d, depth %s, target %s. Import it with %s; %s.%s", path,
            map->width, map->height, depth, target->name,
            packed ? "sRGB off, no compression and no mipmaps; the value is (256 R + B)/257"
                   : tb_face_import_settings(),
            target->material, flip);
}

tb_status map_file_write(job *work, const char *path, const map_form *form, tb_image *map) {
    tb_face_convention convention;
    TB_TRY(tb_face_tag_read(&map->tag, &convention, &work->log));
    const char *depth = depth_name(form->packed ? PACKED : (int)map->depth);
    TB_TRY(form->packed ? tb_face_pack(map, &work->log) : TB_OK);
    TB_TRY(job_write_image(work, path, map));
    job_set(work, "target", json_string(tb_face_target_name((int)convention.target)));
    job_set(work, "uv", json_integer(convention.uv_set));
    job_set(work, "width", json_integer(map->width));
    job_set(work, "height", json_integer(map->height));
    job_set(work, "depth", json_string(depth));
    if (form->size == TB_FACE_SIZE_AUTO) {
        job_say(work,
                "At %dx%d, shadow edges stay within %g texels of the input on average, %g in any "
                "one place, and %g beside a jump.",
                map->width, map->height, TB_FACE_MEAN_SHIFT, TB_FACE_LOCAL_SHIFT,
                TB_FACE_JUMP_SHIFT);
    }
    tell_use(work, path, map, depth, convention);
    return TB_OK;
}
