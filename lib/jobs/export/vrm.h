/* `export --to vrm`: the project's own VRM, with its face shadow and widths in stock MToon. */
#ifndef TOONBAKE_JOBS_EXPORT_VRM_H
#define TOONBAKE_JOBS_EXPORT_VRM_H

#include "formats/gltf/vrm_patch.h"
#include "jobs/export/export.h"
#include "render/parts.h"
#include "render/stage.h"

tb_status export_vrm(exporter *self);

/* Each of these fills its share of a material's change, if the material has such a thing. `old` is
 * for MToon 0.x. */
tb_status export_vrm_face(exporter *self, int material, bool old, tb_vrm_change *change);
tb_status export_vrm_widths(exporter *self, int material, bool old, tb_vrm_change *change);

void export_vrm_leave_out(exporter *self);

/* Whether the part is drawn, and with this material. */
bool export_vrm_part_has(const exporter *self, size_t part, int material);

static inline bool export_vrm_is_face(const stage_part *part) {
    return part->style.model == TB_DIFFUSE_FACE && part->maps[TB_FACE_MAP];
}

/* Where one of a part's maps is read at a vertex. */
tb_vec2 export_vrm_map_place(const stage_part *part, int map, uint32_t vertex);

/* VRM programs read every texture where they read the base texture, and only in the first UV set.
 * A part whose base texture is in another set can be given none. */
static inline bool export_vrm_takes_textures(const stage_part *part) {
    return part->uv_sets[0] == 0;
}

/* The image as a PNG that lasts as long as the job. */
tb_status export_vrm_encode(exporter *self, const tb_image *image, tb_span *png);

#endif
