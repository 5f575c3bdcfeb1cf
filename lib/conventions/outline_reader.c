/* Reads a baked outline as a vertex shader would. */
#include "conventions/outline_encoding.h"
#include "mesh/surface.h"

#include <string.h>

#define WIDEST 16 /* times the material's width, whatever a file says */

static bool holds_channels(const tb_outline_reader *reader) {
    const tb_attribute *stored = &reader->mesh->attributes[tb_outline_slot(reader->encoding.store)];
    if (reader->encoding.store == TB_STORE_TEXTURE) {
        return stored->values && reader->texture;
    }
    bool held = stored->values != NULL;
    for (int k = 0; k < reader->channels.count; k++) {
        held = held && reader->channels.places[k] < stored->width;
    }
    return held;
}

static float width_scale(const tb_outline_reader *reader) {
    const tb_attribute *color = &reader->mesh->attributes[TB_COLOR];
    bool in_alpha = reader->found && reader->encoding.store == TB_STORE_COLOR &&
                    strchr(reader->encoding.channels, 'a');
    bool meant = reader->found || reader->scene->edge_scales ||
                 tb_channels_of(color, TB_WIDTH_BAKE).count > 0;
    if (!color->values || !meant || in_alpha) {
        return 0;
    }
    return (float)fmin(fmax(tb_tag_number(&color->tag, TB_WIDTH_SCALE_KEY, 1), 1), WIDEST);
}

/* A miter's alpha is halved only in the runs that it was written to. */
static tb_status find_unscaled(tb_outline_reader *reader, tb_arena *arena, tb_log *log) {
    const tb_mesh *mesh = reader->mesh;
    for (uint32_t i = 0; reader->width_scale > 1 && i < mesh->run_count; i++) {
        const tb_mesh_run *run = &mesh->runs[i];
        if (tb_channels_cover(mesh, TB_COLOR, TB_WIDTH_BAKE, run)) {
            continue;
        }
        if (!reader->unscaled) {
            reader->unscaled = TB_NEW(arena, bool, mesh->corner_count);
        }
        if (!reader->unscaled) {
            return tb_out_of_memory(log);
        }
        uint32_t start = tb_run_start(mesh, run);
        memset(reader->unscaled + start, true, tb_run_end(mesh, run) - start);
    }
    return TB_OK;
}

tb_status tb_gltfast_tangents(tb_attribute *tangents, tb_arena *arena, tb_log *log) {
    tb_vec4 *turned = TB_NEW_UNSET(arena, tb_vec4, tangents->count);
    if (!turned) {
        return tb_out_of_memory(log);
    }
    for (uint32_t i = 0; i < tangents->count; i++) {
        tb_vec4 tangent = ((const tb_vec4 *)tangents->values)[i];
        turned[i] = (tb_vec4){-tangent.x, tangent.y, -tangent.z, -tangent.w};
    }
    tangents->values = (float *)turned;
    return TB_OK;
}

tb_status tb_outline_frames(const tb_scene *scene, const tb_mesh *mesh,
                            const tb_outline_encoding *encoding, tb_arena *arena, tb_frames *frames,
                            tb_log *log) {
    if (encoding->imported) {
        return tb_mesh_stored_frames(scene, mesh, arena, frames, log);
    }
    TB_TRY(tb_mesh_frames(scene, mesh, encoding->recomputed, arena, frames, log));
    return encoding->gltfast ? tb_gltfast_tangents(&frames->tangents, arena, log) : TB_OK;
}

tb_status tb_outline_open(const tb_scene *scene, const tb_mesh *mesh,
                          const tb_outline_encoding *stated, const tb_image *texture,
                          tb_arena *arena, tb_outline_reader *reader, tb_log *log) {
    *reader = (tb_outline_reader){.scene = scene, .mesh = mesh, .texture = texture};
    if (stated) {
        TB_TRY(tb_outline_check_encoding(stated, log));
        reader->encoding = *stated;
    } else {
        reader->tagged = tb_outline_find(mesh, &reader->encoding);
    }
    reader->channels = tb_channels_parse(reader->encoding.channels);
    reader->found = (stated || reader->tagged) && holds_channels(reader);
    reader->width_scale = width_scale(reader);
    TB_TRY(find_unscaled(reader, arena, log));
    if (reader->found && reader->encoding.space == TB_TANGENT_SPACE) {
        return tb_outline_frames(scene, mesh, &reader->encoding, arena, &reader->frames, log);
    }
    return tb_mesh_shading_normals(mesh, arena, &reader->frames.normals, log);
}

bool tb_outline_covers(const tb_outline_reader *reader, const tb_mesh_run *run) {
    tb_slot slot = tb_outline_slot(reader->encoding.store);
    return reader->found && tb_run_has(reader->mesh, run, slot) &&
           (!reader->tagged || tb_channels_cover(reader->mesh, slot, TB_OUTLINE_BAKE, run));
}

static tb_vec3 stored_vector(const tb_outline_reader *reader, uint32_t corner) {
    float texel[4];
    const float *stored = texel;
    if (reader->encoding.store == TB_STORE_TEXTURE) {
        tb_vec2 uv = tb_corner_uv(reader->scene, reader->mesh, 0, corner);
        tb_vec4 tap = tb_image_sample(reader->texture, tb_repeat(uv.x), tb_repeat(uv.y));
        memcpy(texel, &tap, sizeof texel);
    } else {
        tb_slot slot = tb_outline_slot(reader->encoding.store);
        stored = tb_attribute_at(&reader->mesh->attributes[slot], corner);
    }
    float values[4] = {0};
    for (int k = 0; k < reader->channels.count; k++) {
        values[k] = stored[reader->channels.places[k]];
    }
    return tb_outline_decode(&reader->encoding, values);
}

tb_outline_corner tb_outline_read(const tb_outline_reader *reader, bool covered, uint32_t corner) {
    tb_outline_corner read = {.width = 1};
    read.vector = covered ? stored_vector(reader, corner)
                          : tb_attribute_vec3(&reader->frames.normals, corner);
    read.in_frame = covered && reader->encoding.space == TB_TANGENT_SPACE;
    if (reader->width_scale > 0 && (covered || !reader->found || reader->scene->edge_scales)) {
        const float *color = tb_attribute_at(&reader->mesh->attributes[TB_COLOR], corner);
        bool unscaled = reader->unscaled && reader->unscaled[corner];
        read.width = tb_clamp(color[3], 0, reader->scene->edge_scales ? WIDEST : 1) *
                     (unscaled ? 1 : reader->width_scale);
    }
    return read;
}

tb_vec3 tb_outline_direction(const tb_outline_reader *reader, bool covered, uint32_t corner) {
    tb_outline_corner read = tb_outline_read(reader, covered, corner);
    if (!read.in_frame) {
        return tb_normalize(read.vector);
    }
    tb_affine frame = tb_frame_at(&reader->frames, corner);
    return tb_normalize(tb_transform_vector(&frame, read.vector));
}
