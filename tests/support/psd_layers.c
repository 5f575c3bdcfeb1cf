/* psd_layers FILE lists a PSD's layers, and psd_layers FILE INDEX IMAGE renders one, or all for -1.
 * The exit code is the library's status. */
#include "formats/psd/psd.h"
#include "jobs/job.h"
#include "jobs/job_output.h"

#include <stdio.h>
#include <stdlib.h>

static tb_status run(job *work, int count, char **words) {
    tb_span bytes = {0};
    tb_psd psd;
    TB_TRY(job_read(work, words[1], &work->arena, &bytes, &work->log));
    TB_TRY(tb_psd_open(bytes, &work->arena, &psd, &work->log));
    for (int i = 0; i < psd.layer_count; i++) {
        const tb_psd_layer *layer = &psd.layers[i];
        printf("%s\t%d\t%d\t%d\n", layer->name, layer->parent, layer->group, layer->hidden);
    }
    if (count < 4) {
        return TB_OK;
    }
    tb_image image = {0};
    TB_TRY(tb_psd_render(&psd, (int)strtol(words[2], NULL, 10), &image, &work->log));
    tb_status status = job_write_image(work, words[3], &image);
    tb_image_free(&image);
    return status;
}

int main(int count, char **words) {
    job work;
    job_start(&work, NULL, NULL);
    tb_status status = count > 1 ? run(&work, count, words) : TB_BAD_USAGE;
    fputs(work.log.error, stderr);
    job_free(&work);
    return (int)status;
}
