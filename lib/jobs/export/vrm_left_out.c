/* A VRM keeps its own materials. This names each setting in which the project departs from them,
 * but for those that the export carries. */
#include "jobs/export/vrm.h"

#include <string.h>

static const char *const carried[] = {"outline-width-map", "outline-target", "unbaked", NULL};
static const char *const carried_on_face[] = {
    "model", "face-map", "face-target", "face-mask", "shadow-color", "shadow-tints-base", NULL};

static bool is_listed(const char *const *keys, const char *key) {
    for (; *keys && strcmp(*keys, key) != 0; keys++) {
    }
    return *keys != NULL;
}

static size_t size_of(const option *row) {
    switch (row->type) {
    case OPTION_FLAG:
        return sizeof(bool);
    case OPTION_COLOR:
        return (size_t)row->count * sizeof(float);
    case OPTION_FLOAT:
        return sizeof(float);
    case OPTION_INT:
    case OPTION_CHOICE:
        return sizeof(int);
    default:
        return 0;
    }
}

static bool differs(const option *row, const tb_style *style, const tb_style *own) {
    if (row->type == OPTION_INPUT) {
        size_t map = (row->offset - offsetof(preview_material, maps)) / sizeof(const char *);
        return map < TB_MAP_COUNT && style->maps[map].picture != own->maps[map].picture;
    }
    bool is_in_style = row->offset < sizeof(tb_style); /* which is first in a preview_material */
    return is_in_style && memcmp((const char *)style + row->offset, (const char *)own + row->offset,
                                 size_of(row)) != 0;
}

static bool is_carried(const option *row, const stage_part *part, const tb_style *own) {
    bool loses_outline = part->style.lines.outline == TB_NO_OUTLINE;
    /* A ramp or a LUT brings its model with it, and is named itself. */
    bool has_implied_model =
        part->maps[TB_RAMP] || part->maps[TB_SKIN_LUT] || part->maps[TB_PAINT_LUT];
    return is_listed(carried, row->name) ||
           (strcmp(row->name, "model") == 0 && has_implied_model) ||
           (export_vrm_is_face(part) && is_listed(carried_on_face, row->name)) ||
           (strcmp(row->name, "outline") == 0 && loses_outline) ||
           (strcmp(row->name, "hidden") == 0 && own->hidden);
}

void export_vrm_leave_out(exporter *self) {
    const preview *shown = &self->shown;
    const tb_scene *scene = &shown->subject.model.scene;
    option_rows table;
    options_flatten(preview_material_options, &table);
    for (size_t i = 0; i < shown->parts.count; i++) {
        const tb_part *part = &shown->parts.items[i];
        tb_style own = tb_part_style(scene, shown->subject.anatomy, part, shown->features[i]);
        int material = tb_part_material(scene, part);
        if (material < 0 || !scene->materials[material].toon) {
            own.toon = part->style.toon; /* a look fills these in where the file has none */
        }
        for (size_t k = 0; k < table.count; k++) {
            const option *row = &table.rows[k];
            if (differs(row, &part->style, &own) &&
                !is_carried(row, &shown->stage->parts[i], &own)) {
                export_leave_out(self, row->name, i);
            }
        }
    }
}
