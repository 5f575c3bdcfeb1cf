#include "jobs/lightmap/lightmap_input.h"

const option lightmap_layout_options[] = {
    {"layout", OPTION_CHOICE, offsetof(lightmap_choice, layout), "NAME", "What each channel means",
     "as the input is tagged, or genshin", .choices = tb_lightmap_layout_name},
    {0},
};

const option lightmap_choice_options[] = {
    {"layout", OPTION_INCLUDE, 0, .members = lightmap_layout_options},
    {"materials", OPTION_CHOICE, offsetof(lightmap_choice, materials), "NAME",
     "The ramp layout whose material ids these are; plain has none, and snaps none",
     "as the input is tagged, or genshin", .choices = tb_ramp_layout_name},
    {0},
};

tb_status lightmap_read(job *work, const char *path, lightmap_choice *choice, tb_image *lightmap) {
    TB_TRY(job_read_image(work, path, lightmap, &work->log));
    tb_lightmap_layout tagged = TB_LIGHTMAP_GENSHIN;
    TB_TRY(tb_blame(&work->log, tb_lightmap_layout_read(lightmap, &tagged, &work->log), path));
    if (!job_given(work, "layout")) {
        choice->layout = tagged;
    }
    if (!job_given(work, "materials")) {
        choice->materials = tb_lightmap_materials(lightmap);
    }
    return TB_OK;
}
