/* Moves the outline's widths, as the preview draws them, into MToon's width texture. They are the
 * product of what was baked into the vertices and of the texture that the material had. */
#include "jobs/export/vrm.h"

#include "conventions/outline_encoding.h"
#include "outline/width/vertex_texture.h"

/* Appends a tb_vertex_width for each vertex. Returns whether the file's own texture, or the lack of
 * one, would draw other widths. */
static bool gather_part(const stage_part *part, const tb_material *material, tb_buffer *widths) {
    const float one_code = 1.0F / UINT8_MAX;
    const stage_map *map = part->maps[TB_OUTLINE_WIDTH_MAP];
    bool has_own = map && map->picture == material->textures[TB_OUTLINE_WIDTH_MAP].picture;
    bool differs = false;
    for (uint32_t i = 0; i < part->vertex_count; i++) {
        tb_vec2 place = export_vrm_map_place(part, TB_OUTLINE_WIDTH_MAP, i);
        float own =
            has_own ? tb_image_sample(&map->sampled.image, tb_repeat(place.x), tb_repeat(place.y)).y
                    : 1;
        tb_vertex_width vertex = {
            export_vrm_map_place(part, TB_BASE_MAP, i),
            part->style.lines.outline == TB_NO_OUTLINE ? 0 : tb_saturate(part->hull[i].width)};
        differs |= fabsf(vertex.width - own) > one_code;
        tb_buffer_append(widths, &vertex, sizeof vertex);
    }
    return differs;
}

static tb_status draw(exporter *self, const tb_buffer *widths, bool old, tb_span *png) {
    tb_log *log = &self->work->log;
    tb_image image = {0};
    tb_status status =
        widths->failed
            ? tb_out_of_memory(log)
            : tb_draw_vertex_widths((const tb_vertex_width *)widths->data,
                                    widths->size / sizeof(tb_vertex_width), old, &image, log);
    status = status == TB_OK ? export_vrm_encode(self, &image, png) : status;
    tb_image_free(&image);
    return status;
}

tb_status export_vrm_widths(exporter *self, int material, bool old, tb_vrm_change *change) {
    const preview *shown = &self->shown;
    const tb_material *own = &shown->subject.model.scene.materials[material];
    if (own->outline_mode == TB_NO_WIDTH) {
        return TB_OK;
    }
    tb_buffer widths = {0};
    bool differs = false;
    bool fits = true;
    for (size_t i = 0; i < shown->parts.count; i++) {
        const stage_part *part = &shown->stage->parts[i];
        if (export_vrm_part_has(self, i, material) && gather_part(part, own, &widths)) {
            differs = true;
            if (!export_vrm_takes_textures(part)) {
                fits = false;
                export_leave_out(self, "outline-width-map", i);
            }
        }
    }
    tb_status status = TB_OK;
    if (differs && fits) {
        status = draw(self, &widths, old, &change->widths);
        json_array_append_new(json_object_get(self->work->result, "widths"),
                              job_json_text(own->name));
    }
    tb_buffer_free(&widths);
    return status;
}
