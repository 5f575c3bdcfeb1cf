#include "outline/width/width_texture.h"

#include "mesh/uv_raster.h"

typedef struct painter {
    const tb_scene *scene;
    const tb_selection *selection;
    const tb_outline_options *options;
    tb_arena scratch;
    tb_uv_raster raster;
} painter;

static tb_status paint(painter *self, tb_image *texture, tb_log *log) {
    tb_uv_layout layout = {0};
    TB_TRY(tb_uv_layout_gather(self->scene, self->selection, 0, &self->scratch, &layout, log));
    int size = self->options->texture_size;
    TB_TRY(tb_uv_rasterize(&layout, size, size, &self->raster, log));
    if ((double)self->raster.overlapped > TB_MIXED_OVERLAP * (double)self->raster.covered) {
        TB_TRY(tb_check_one_texture(self->scene, self->selection, log));
    }
    float *values = TB_NEW(&self->scratch, float, (size_t)3 * layout.count);
    if (!values) {
        return tb_out_of_memory(log);
    }
    for (size_t i = 0; i < (size_t)3 * layout.count; i++) {
        values[i] = tb_outline_width_at(self->scene, self->options, layout.meshes[i / 3],
                                        layout.corners[i]);
    }
    TB_TRY(tb_image_create(texture, size, size, 1, TB_U8, log));
    tb_tag_set(&texture->tag, "kind", TB_WIDTH_BAKE);
    return tb_uv_raster_paint(&self->raster, values, texture, log);
}

tb_status tb_draw_widths(const tb_scene *scene, const tb_selection *selection,
                         const tb_outline_options *options, tb_image *texture, tb_log *log) {
    painter self = {scene, selection, options};
    *texture = (tb_image){0};
    tb_status status = paint(&self, texture, log);
    if (status != TB_OK) {
        tb_image_free(texture);
    }
    tb_uv_raster_free(&self.raster);
    tb_arena_free(&self.scratch);
    return status;
}
