/* The JSON that people type. No step of a manifest is run. */
#include "jobs/lut/paint_spec.h"
#include "jobs/manifest/plan.h"
#include "jobs/preview/settings.h"
#include "jobs/ramp/spec.h"
#include "targets.h"

#define MOST_TEXELS 64 /* a side, so that a run stays short */

static int at_most(int size) {
    return size < MOST_TEXELS ? size : MOST_TEXELS;
}

static tb_status read_ramp(job *work, const char *file) {
    ramp_spec spec;
    ramp_spec_defaults(&spec);
    TB_TRY(job_read_spec(work, file, ramp_spec_options, &spec));
    tb_ramp_band *bands = NULL;
    int count = 0;
    TB_TRY(ramp_spec_bands(work, file, &spec, &bands, &count));
    spec.ramp.width = at_most(spec.ramp.width);
    spec.ramp.height = at_most(spec.ramp.height);
    tb_image atlas = {0};
    tb_status status = tb_ramp_build(bands, count, &spec.ramp, &atlas, &work->log);
    tb_image_free(&atlas);
    return status;
}

static tb_status read_paint(job *work, const char *file) {
    paint_spec spec;
    paint_spec_defaults(&spec);
    TB_TRY(job_read_spec(work, file, paint_spec_options, &spec));
    spec.paint.format.size[0] = at_most(spec.paint.format.size[0]) / 4 + 1;
    spec.paint.format.size[1] = at_most(spec.paint.format.size[1]) / 4 + 1;
    tb_image lut = {0};
    tb_status status = tb_paint_lut_bake(&spec.paint, &lut, &work->log);
    tb_image_free(&lut);
    return status;
}

static tb_status read_preview(job *work, const char *file) {
    preview_settings settings;
    TB_TRY(preview_read_manifest(work, file, &settings));
    const char *part = NULL;
    json_t *values = NULL;
    json_object_foreach(settings.materials, part, values) {
        preview_material material = {0};
        preview_material_defaults(&material);
        option_source source = {&work->arena, &work->log, "."};
        TB_TRY(options_apply(preview_material_options, values, &source, &material));
    }
    return TB_OK;
}

static tb_status read_plan(job *work, const char *file) {
    build_plan plan;
    tb_status status = plan_read(work, file, &plan);
    plan_free(&plan);
    return status;
}

static tb_status in_a_job(tb_status (*read)(job *, const char *), const char *file, tb_log *log) {
    job work;
    job_start(&work, NULL, NULL);
    tb_status status = read(&work, file);
    DEMAND(status == TB_OK || work.log.error[0]);
    *log = work.log;
    job_free(&work);
    return status;
}

/* Accepted if it is any of the three kinds. */
tb_status fuzz_spec(const char *file, tb_span input, tb_log *log) {
    (void)input;
    bool accepted =
        in_a_job(read_preview, file, log) == TB_OK || in_a_job(read_paint, file, log) == TB_OK;
    return accepted ? TB_OK : in_a_job(read_ramp, file, log);
}

tb_status fuzz_manifest(const char *file, tb_span input, tb_log *log) {
    (void)input;
    return in_a_job(read_plan, file, log);
}
