#include "jobs/outline/width_image.h"

#include "jobs/job_output.h"
#include "mesh/selection.h"
#include "outline/width/width_texture.h"

#define GREEN 1 /* the channel of a material's width map */

/* The picture that the selected materials take their width from, or -1. */
static tb_status find_own_map(const character *shipped, const tb_selection *selection, int *picture,
                              tb_log *log) {
    const tb_scene *scene = &shipped->model.scene;
    const tb_material *first = NULL;
    for (size_t i = 0; i < shipped->anatomy->part_count; i++) {
        const tb_anatomy_part *part = &shipped->anatomy->parts[i];
        if (part->material < 0 ||
            !tb_run_selected(selection, (uint32_t)scene->nodes[part->node].mesh, part->run)) {
            continue;
        }
        const tb_material *material = &scene->materials[part->material];
        first = first ? first : material;
        *picture = first->textures[TB_OUTLINE_WIDTH_MAP].picture;
        if (material->textures[TB_OUTLINE_WIDTH_MAP].picture != *picture) {
            return tb_fail(
                log, TB_BAD_INPUT,
                "materials '%s' and '%s' have different painted widths, which one texture "
                "cannot keep; choose with `part`",
                first->name, material->name);
        }
    }
    return TB_OK;
}

static tb_status draw(job *self, const character *shipped, const tb_selection *selection,
                      tb_outline_options *options, tb_image *texture) {
    int picture = -1;
    if (!options->width_map) {
        TB_TRY(find_own_map(shipped, selection, &picture, &self->log));
    }
    if (picture >= 0) {
        TB_TRY(character_image(self, &shipped->model, picture, &options->width_map, &self->log));
        options->width_channel = GREEN;
        if (!options->width_map) {
            return tb_fail(&self->log, TB_IO_ERROR,
                           "its painted width, %s, is missing; name it with `width-map`",
                           shipped->model.scene.pictures[picture].name);
        }
    }
    return tb_draw_widths(&shipped->model.scene, selection, options, texture, &self->log);
}

tb_status outline_write_width_image(job *self, const character *shipped,
                                    const tb_selection *selection, tb_outline_options options,
                                    const char *output) {
    if (options.miter) {
        return tb_fail(&self->log, TB_BAD_USAGE,
                       "a width texture cannot hold `miter`; leave it out");
    }
    tb_image texture = {0};
    TB_TRY(tb_blame(&self->log, draw(self, shipped, selection, &options, &texture),
                    shipped->model.path));
    tb_status status = job_write_image(self, output, &texture);
    tb_image_free(&texture);
    TB_TRY(status);
    json_array_append_new(json_object_get(self->result, "models"),
                          json_pack("{so so ss}", "input", job_json_text(shipped->model.path),
                                    "output", job_json_text(output), "store", "width"));
    job_say(self,
            "Wrote %s: the outline's width, %dx%d. Import it with sRGB off, as lilToon's Outline > "
            "Mask & Width or MToon's Outline Width texture.",
            output, options.texture_size, options.texture_size);
    return TB_OK;
}
