/* PMX 2.0 and 2.1, MikuMikuDance's models: the header, the order of sections, and the row. */
#include "base/parallel.h"
#include "base/text.h"
#include "formats/pmx/document.h"
#include "formats/tag_lines.h"

#define METRES_PER_UNIT 0.08F /* by custom: the format states none */

void *tb_pmx_room(tb_pmx_reader *reader, size_t count, size_t size) {
    void *room = tb_arena_alloc(&reader->model->arena, count, size);
    reader->out_of_memory |= !room;
    return room;
}

const char *tb_pmx_decode(tb_pmx_reader *reader, tb_span text) {
    tb_arena *arena = &reader->model->arena;
    const char *decoded = reader->pmx->settings[PMX_IS_UTF8]
                              ? tb_arena_text(arena, text.data, text.size)
                              : tb_utf16_text(arena, text, false);
    reader->out_of_memory |= !decoded;
    return decoded ? decoded : "";
}

const char *tb_pmx_name(tb_pmx_reader *reader) {
    tb_span japanese = tb_pmx_text(reader);
    tb_span english = tb_pmx_text(reader);
    return tb_pmx_decode(reader, japanese.size > 0 ? japanese : english);
}

static tb_status read_header(tb_pmx_reader *reader) {
    tb_pmx *pmx = reader->pmx;
    tb_read_span(&reader->in, 4);
    float version = tb_read_float(&reader->in);
    tb_span settings = tb_read_span(&reader->in, tb_read_uint(&reader->in, 1));
    if (reader->in.overrun) {
        return TB_OK;
    }
    if (version != 2.0F && version != 2.1F) {
        return tb_fail(reader->log, TB_UNSUPPORTED, "this is PMX %g; save it as PMX 2.0 or 2.1",
                       version);
    }
    bool valid = settings.size >= PMX_SETTING_COUNT && settings.data[PMX_IS_UTF8] <= 1 &&
                 settings.data[PMX_EXTRA_UVS] <= PMX_MAX_EXTRA_UVS;
    for (int i = PMX_VERTEX; valid && i < PMX_SETTING_COUNT; i++) {
        valid = settings.data[i] == 1 || settings.data[i] == 2 || settings.data[i] == 4;
    }
    if (!valid) {
        return tb_pmx_damaged(reader, "the header is damaged");
    }
    memcpy(pmx->settings, settings.data, PMX_SETTING_COUNT);
    reader->model->scene.meshes->name = tb_pmx_name(reader);
    tb_pmx_text(reader);
    size_t size = tb_pmx_text(reader).size;
    pmx->comment = (tb_span){reader->in.bytes.data + reader->in.at - size, size};
    return TB_OK;
}

static tb_status skip_frames(tb_pmx_reader *reader) {
    for (uint32_t frames = tb_pmx_count(reader, 1); frames > 0 && !reader->in.overrun; frames--) {
        tb_pmx_text(reader);
        tb_pmx_text(reader);
        tb_read_span(&reader->in, 1);
        for (uint32_t entries = tb_pmx_count(reader, 2); entries > 0; entries--) {
            tb_pmx_skip(reader, tb_read_uint(&reader->in, 1) ? PMX_MORPH : PMX_BONE, 1, 0);
        }
    }
    return TB_OK;
}

static void skip_named(tb_pmx_reader *reader, int setting, size_t indices, size_t bytes) {
    for (uint32_t count = tb_pmx_count(reader, bytes); count > 0; count--) {
        tb_pmx_text(reader);
        tb_pmx_text(reader);
        tb_pmx_skip(reader, setting, indices, bytes);
    }
}

static tb_status skip_physics(tb_pmx_reader *reader) {
    const size_t body_size = 61;
    const size_t joint_size = 97;
    skip_named(reader, PMX_BONE, 1, body_size);
    skip_named(reader, PMX_BODY, 2, joint_size);
    tb_reader rest = reader->in;
    reader->pmx->has_soft_bodies = tb_read_uint(&rest, 4) > 0;
    return TB_OK;
}

static tb_status read_sections(tb_pmx_reader *reader) {
    static const struct {
        const char *name;
        tb_status (*read)(tb_pmx_reader *);
    } sections[] = {{"header", read_header},
                    {"vertices", tb_pmx_read_vertices},
                    {"faces", tb_pmx_read_faces},
                    {"textures", tb_pmx_read_textures},
                    {"materials", tb_pmx_read_materials},
                    {"bones", tb_pmx_read_bones},
                    {"morphs", tb_pmx_read_morphs},
                    {"display frames", skip_frames},
                    {"physics", skip_physics}};
    for (size_t i = 0; i < TB_COUNT(sections); i++) {
        TB_TRY(tb_carry_on(reader->log));
        TB_TRY(sections[i].read(reader));
        if (reader->out_of_memory) {
            return tb_out_of_memory(reader->log);
        }
        if (reader->in.overrun) {
            return tb_fail(reader->log, TB_BAD_INPUT,
                           "the file is cut off or damaged in its %s; copy or export it again",
                           sections[i].name);
        }
    }
    return TB_OK;
}

/* The edge scales are the alpha of a white colour. Where they say nothing, there is no colour. */
static void drop_plain_edges(tb_attribute *colors) {
    bool plain = !*colors->tag.text;
    for (size_t i = 0; plain && i < colors->count; i++) {
        plain = colors->values[4 * i + 3] == 1;
    }
    if (plain) {
        *colors = (tb_attribute){0};
    }
}

static tb_status read_pmx(tb_model *model, tb_log *log) {
    if (tb_starts_with(model->bytes, "Pmd")) {
        return tb_fail(log, TB_UNSUPPORTED, "this is the older PMD; save it as PMX in PMXEditor");
    }
    if (!tb_starts_with(model->bytes, "PMX")) {
        return tb_fail(log, TB_BAD_INPUT, "this is not a PMX model; check its type and extension");
    }
    tb_scene *scene = &model->scene;
    tb_pmx *pmx = model->document = TB_NEW(&model->arena, tb_pmx, 1);
    scene->meshes = TB_NEW(&model->arena, tb_mesh, 1);
    if (!pmx || !scene->meshes) {
        return tb_out_of_memory(log);
    }
    scene->mesh_count = 1;
    scene->edge_scales = true;
    /* Left-handed and facing -Z. */
    scene->root.x.x = scene->root.y.y = METRES_PER_UNIT;
    scene->root.z.z = -METRES_PER_UNIT;
    tb_pmx_reader reader = {{model->bytes}, model, pmx, log};
    TB_TRY(read_sections(&reader));
    for (const char *line = tb_pmx_decode(&reader, pmx->comment); *line;) {
        size_t length = strcspn(line, "\n");
        tb_tag_line_read((tb_span){(const uint8_t *)line, length}, scene);
        line += line[length] ? length + 1 : length;
    }
    drop_plain_edges(&scene->meshes->attributes[TB_COLOR]);
    return reader.out_of_memory ? tb_out_of_memory(log) : TB_OK;
}

const tb_model_format tb_pmx_format = {
    .extensions = {"pmx"},
    .traits = {.name = "PMX",
               .slots = 1U << TB_NORMAL | ((1U << PMX_MAX_EXTRA_UVS) - 1) << (TB_UV0 + 1),
               .uv_width = 4,
               .corner_data = true},
    .read = read_pmx,
    .patch = tb_pmx_patch,
};
