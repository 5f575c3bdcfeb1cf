/* Gathers the parts of one material that have a face map, and bakes MToon's textures for them. */
#include "jobs/export/vrm.h"

#include "face/mtoon_face.h"

typedef struct gathering {
    exporter *owner;
    tb_buffer vertices;
    tb_buffer indices;
    const stage_part *first;
    size_t first_index;
} gathering;

static void add_part(gathering *self, const stage_part *part) {
    uint32_t offset = (uint32_t)(self->vertices.size / sizeof(tb_mtoon_vertex));
    for (uint32_t i = 0; i < part->vertex_count; i++) {
        tb_mtoon_vertex vertex = {part->positions[i],
                                  part->surface[i].normal,
                                  export_vrm_map_place(part, TB_BASE_MAP, i),
                                  export_vrm_map_place(part, TB_FACE_MAP, i),
                                  export_vrm_map_place(part, TB_FACE_MASK, i),
                                  export_vrm_map_place(part, TB_NORMAL_MAP, i)};
        tb_buffer_append(&self->vertices, &vertex, sizeof vertex);
    }
    for (size_t i = 0; i < 3 * (size_t)part->triangle_count; i++) {
        uint32_t index = offset + part->indices[i];
        tb_buffer_append(&self->indices, &index, sizeof index);
    }
}

/* `displaced` has an entry for each of the part's faces. False if memory runs out. */
static bool select_part(const tb_scene *scene, const tb_part *part, const bool *displaced,
                        tb_arena *arena, tb_selection *selection) {
    if (!selection->runs) {
        *selection = (tb_selection){TB_NEW(arena, bool *, scene->mesh_count),
                                    TB_NEW(arena, bool *, scene->mesh_count)};
    }
    if (!selection->runs || !selection->faces) {
        return false;
    }
    int index = scene->nodes[part->node].mesh;
    const tb_mesh *mesh = &scene->meshes[index];
    if (!selection->runs[index]) {
        selection->runs[index] = TB_NEW(arena, bool, mesh->run_count);
        selection->faces[index] = TB_NEW(arena, bool, mesh->face_count);
    }
    if (!selection->runs[index] || !selection->faces[index]) {
        return false;
    }
    const tb_mesh_run *run = &mesh->runs[part->run];
    selection->runs[index][part->run] = true;
    for (uint32_t face = run->first_face; face < run->first_face + run->face_count; face++) {
        if (is_in_part(part, face)) {
            selection->faces[index][face] = !*displaced++;
        }
    }
    return true;
}

static bool is_face_of(const exporter *self, size_t part, int material) {
    return export_vrm_part_has(self, part, material) &&
           export_vrm_is_face(&self->shown.stage->parts[part]);
}

static tb_status select_faces(exporter *self, int material, const bool *displaced,
                              tb_selection *selection) {
    const preview *shown = &self->shown;
    for (size_t i = 0; i < shown->parts.count; i++) {
        if (!is_face_of(self, i, material)) {
            continue;
        }
        if (!select_part(&shown->subject.model.scene, &shown->parts.items[i], displaced,
                         &self->work->arena, selection)) {
            return tb_out_of_memory(&self->work->log);
        }
        displaced += shown->stage->parts[i].triangle_count;
    }
    return TB_OK;
}

static tb_status gather(gathering *self, int material) {
    const preview *shown = &self->owner->shown;
    job *work = self->owner->work;
    for (size_t i = 0; i < shown->parts.count; i++) {
        const stage_part *part = &shown->stage->parts[i];
        if (!is_face_of(self->owner, i, material)) {
            continue;
        }
        if (!self->first) {
            self->first = part;
            self->first_index = i;
        }
        const char *name = export_part_name(self->owner, i);
        if (!export_vrm_takes_textures(part)) {
            return tb_fail(&work->log, TB_BAD_INPUT,
                           "the base texture of '%s' is not in the first UV set, the only one that "
                           "VRM programs read; make its UV set the first",
                           name);
        }
        if (part->maps[TB_FACE_MAP] != self->first->maps[TB_FACE_MAP]) {
            return tb_fail(&work->log, TB_BAD_INPUT,
                           "parts of '%s' have different face maps; give them one, or give each a "
                           "material of its own",
                           name);
        }
        add_part(self, part);
    }
    return self->vertices.failed || self->indices.failed ? tb_out_of_memory(&work->log) : TB_OK;
}

static const tb_image *image_of(const stage_part *part, int map) {
    return part->maps[map] ? &part->maps[map]->sampled.image : NULL;
}

static tb_mtoon_source source_of(const gathering *self, bool old) {
    const stage_part *part = self->first;
    tb_face_convention convention = part->maps[TB_FACE_MAP]->reading.face;
    if (part->style.face.target >= 0) {
        convention.target = (tb_face_target_id)part->style.face.target;
    }
    return (tb_mtoon_source){
        .vertices = (const tb_mtoon_vertex *)self->vertices.data,
        .vertex_count = (uint32_t)(self->vertices.size / sizeof(tb_mtoon_vertex)),
        .indices = (const uint32_t *)self->indices.data,
        .triangle_count = (uint32_t)(self->indices.size / (3 * sizeof(uint32_t))),
        .forward = part->head.forward,
        .right = part->head.right,
        .map = image_of(part, TB_FACE_MAP),
        .convention = convention,
        .sides_swapped = part->sides_swapped,
        .mask = image_of(part, TB_FACE_MASK),
        .bump = image_of(part, TB_NORMAL_MAP),
        .bump_strength = part->style.normal_strength,
        .viewer = (tb_mtoon_viewer)self->owner->settings->viewer,
        .old = old};
}

static bool same_color(tb_vec3 a, tb_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

/* The shade colour, where the project gives the face another than the file's. */
static tb_status choose_shade(exporter *self, const tb_style *style, int index,
                              tb_vrm_change *change) {
    const tb_material *material = &self->shown.subject.model.scene.materials[index];
    if (!style->shadow_tints_base && same_color(style->shadow_color, material->shade_color)) {
        return TB_OK;
    }
    tb_vec3 *color = TB_NEW(&self->work->arena, tb_vec3, 1);
    if (!color) {
        return tb_out_of_memory(&self->work->log);
    }
    *color = style->shadow_tints_base ? tb_mul(style->shadow_color, tb_xyz(material->base_color))
                                      : style->shadow_color;
    change->shade_color = color;
    change->shade_from_base = style->shadow_tints_base;
    return TB_OK;
}

static void tell(exporter *self, const char *name, const tb_mtoon_face *face) {
    double three = face->agreement[TB_THREE_VRM];
    double unity = face->agreement[TB_UNIVRM];
    json_array_append_new(json_object_get(self->work->result, "faces"),
                          json_pack("{so s{sf sf}}", "material", job_json_text(name), "agreement",
                                    "three-vrm", three, "univrm", unity));
    job_say(self->work,
            "By their formulas, three-vrm lights %.1f%% of '%s' as the face map does, and UniVRM "
            "%.1f%%.",
            100 * three, name, 100 * unity);
}

static tb_status bake(gathering *self, int material, bool old, tb_mtoon_face *face,
                      tb_vrm_change *change) {
    exporter *owner = self->owner;
    TB_TRY(gather(self, material));
    if (!self->first) {
        return TB_OK;
    }
    tb_mtoon_source source = source_of(self, old);
    tb_log *log = &owner->work->log;
    face->displaced = TB_NEW(&owner->work->arena, bool, source.triangle_count);
    TB_TRY(face->displaced ? tb_mtoon_face_bake(&source, face, log) : tb_out_of_memory(log));
    TB_TRY(select_faces(owner, material, face->displaced, &change->face));
    TB_TRY(export_vrm_encode(owner, &face->normals, &change->normals));
    TB_TRY(export_vrm_encode(owner, &face->edge_texture, &change->edge_texture));
    change->edges = face->edges;
    tell(owner, export_part_name(owner, self->first_index), face);
    return choose_shade(owner, &self->first->style, material, change);
}

tb_status export_vrm_face(exporter *self, int material, bool old, tb_vrm_change *change) {
    gathering gathered = {self};
    tb_mtoon_face face = {0};
    tb_status status = bake(&gathered, material, old, &face, change);
    tb_image_free(&face.normals);
    tb_image_free(&face.edge_texture);
    tb_buffer_free(&gathered.vertices);
    tb_buffer_free(&gathered.indices);
    return status;
}
