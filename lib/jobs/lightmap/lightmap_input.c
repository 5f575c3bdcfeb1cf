#include "jobs/lightmap/lightmap_input.h"

#include "recognise/texture.h"

const option lightmap_layout_options[] = {
    {"layout", OPTION_CHOICE, offsetof(lightmap_choice, layout), "NAME", "What each channel means",
     "the input's, or genshin", .choices = tb_lightmap_layout_name},
    {0},
};

const option lightmap_choice_options[] = {
    {"layout", OPTION_INCLUDE, 0, .members = lightmap_layout_options},
    {"materials", OPTION_CHOICE, offsetof(lightmap_choice, materials), "NAME",
     "The ramp layout whose material ids these are; plain has none",
     "the one that fits the ids best", .choices = tb_ramp_layout_name},
    {0},
};

tb_status lightmap_read(job *work, const char *path, lightmap_choice *choice, tb_image *lightmap) {
    TB_TRY(job_read_image(work, path, lightmap, &work->log));
    tb_lightmap_guess guess = tb_recognise_lightmap(lightmap, path);
    TB_TRY(
        tb_blame(&work->log, tb_lightmap_layout_read(lightmap, &guess.layout, &work->log), path));
    if (!job_given(work, "layout")) {
        choice->layout = guess.layout;
    }
    if (!job_given(work, "materials")) {
        choice->materials = guess.materials;
    }
    bool has_ids = tb_lightmap_find_role(choice->layout, TB_ROLE_MATERIAL) >= 0;
    if (has_ids && guess.layout != choice->layout && !job_given(work, "materials")) {
        choice->materials = TB_RAMP_GENSHIN;
    }
    return TB_OK;
}
