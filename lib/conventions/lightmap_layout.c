#include "conventions/lightmap_layout.h"

#include "base/text.h"
#include "conventions/tag.h"

static const struct {
    const char *name;
    tb_lightmap_channel channels[4];
} layouts[] = {
    [TB_LIGHTMAP_GENSHIN] = {"genshin",
                             {{TB_ROLE_SPECULAR, "specular type", 0, true},
                              {TB_ROLE_SHADOW, "shadow", 0.5F},
                              {TB_ROLE_SPECULAR_SHAPE, "specular shape", 0},
                              {TB_ROLE_MATERIAL, "material id", 1, true}}},
    [TB_LIGHTMAP_ILM] = {"ilm",
                         {{TB_ROLE_SPECULAR, "specular strength", 0},
                          {TB_ROLE_SHADOW, "shadow bias", 0.5F},
                          {TB_ROLE_SPECULAR_SHAPE, "specular size", 0},
                          {TB_ROLE_LINES, "inner lines", 1}}},
    {0},
};

const char *tb_lightmap_layout_name(int layout) {
    return layouts[layout].name;
}

const char *tb_lightmap_role_name(int role) {
    static const char *const names[] = {"specular", "shadow", "shape", "material", "lines", NULL};
    return names[role];
}

const tb_lightmap_channel *tb_lightmap_channels(tb_lightmap_layout layout) {
    return layouts[layout].channels;
}

int tb_lightmap_find_role(tb_lightmap_layout layout, tb_lightmap_role role) {
    for (int channel = 0; channel < 4; channel++) {
        if (layouts[layout].channels[channel].role == role) {
            return channel;
        }
    }
    return -1;
}

void tb_lightmap_layout_write(tb_lightmap_layout layout, tb_image *image) {
    tb_tag_set(&image->tag, "kind", "lightmap");
    tb_tag_set(&image->tag, "layout", "%s", layouts[layout].name);
    image->transfer = TB_UNTAGGED;
}

tb_status tb_lightmap_layout_read(const tb_image *image, tb_lightmap_layout *layout, tb_log *log) {
    char word[TB_TAG_SIZE];
    if (tb_tag_get(&image->tag, "kind", word) && !tb_tag_is(&image->tag, "kind", "lightmap")) {
        return tb_fail(log, TB_BAD_INPUT, "its tag says it is a '%s' asset; give a lightmap", word);
    }
    int found = (int)*layout;
    if (tb_tag_get(&image->tag, "layout", word)) {
        tb_status status = tb_choose(tb_lightmap_layout_name, word, &found, TB_UNSUPPORTED, log);
        TB_TRY(tb_blame(log, status, "in its tag"));
    }
    *layout = (tb_lightmap_layout)found;
    return TB_OK;
}
