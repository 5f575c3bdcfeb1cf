#include "formats/tag_lines.h"

#include "base/bytes.h"
#include "base/text.h"
#include "conventions/tag.h"
#include "formats/seal.h"

static const char *const slot_words[TB_SLOT_COUNT] = {" normal ", " tangent ", " color ", " uv0 ",
                                                      " uv1 ",    " uv2 ",     " uv3 ",   " uv4 ",
                                                      " uv5 ",    " uv6 ",     " uv7 "};

/* Returns the slot, or -1, and leaves the tag in `line`. */
static int parse(tb_span *line, double *mesh) {
    *line = tb_trim(*line);
    if (!tb_starts_with(*line, TB_TAG_KEY " ")) {
        return -1;
    }
    const char *end = (const char *)line->data + line->size;
    const char *at = tb_parse_number((const char *)line->data + sizeof TB_TAG_KEY, end, mesh);
    for (int slot = 0; at && slot < TB_SLOT_COUNT; slot++) {
        tb_span rest = {(const uint8_t *)at, (size_t)(end - at)};
        if (tb_starts_with(rest, slot_words[slot])) {
            size_t length = strlen(slot_words[slot]);
            *line = (tb_span){rest.data + length, rest.size - length};
            return slot;
        }
    }
    return -1;
}

bool tb_is_tag_line(tb_span line) {
    double mesh = 0;
    return parse(&line, &mesh) >= 0;
}

bool tb_is_seal_line(tb_span line) {
    return tb_starts_with(tb_trim(line), TB_SEAL_MARK);
}

void tb_tag_line_read(tb_span line, tb_scene *scene) {
    double mesh = 0;
    int slot = parse(&line, &mesh);
    if (slot >= 0 && mesh >= 0 && mesh < scene->mesh_count) {
        tb_attribute *attribute = &scene->meshes[(uint32_t)mesh].attributes[slot];
        if (attribute->values) {
            attribute->tag = tb_tag_from(line);
        }
    }
}

void tb_tag_lines_print(const tb_scene *scene, const tb_mesh_edits *edits, const char *before,
                        const char *after, tb_buffer *text) {
    for (uint32_t mesh = 0; mesh < scene->mesh_count; mesh++) {
        for (int slot = 0; slot < TB_SLOT_COUNT; slot++) {
            const tb_edit *edit = edits[mesh].slots[slot];
            const tb_tag *tag =
                edit ? &edit->attribute.tag : &scene->meshes[mesh].attributes[slot].tag;
            if (*tag->text) {
                tb_buffer_print(text, "%s" TB_TAG_KEY " %u%s%s%s", before, mesh, slot_words[slot],
                                tag->text, after);
            }
        }
    }
}
