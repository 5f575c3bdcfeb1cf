#include "conventions/curvature_store.h"

#include "conventions/vertex_channels.h"

void tb_curvature_tag_units(const tb_curvature_store *store, tb_tag *tag) {
    tb_tag_set(tag, "curvature.units", "%s", store->physical ? "physical" : "scaled");
    tb_tag_set(tag, "curvature.scale", "%.7g", store->scale);
}

static void read_units(const tb_tag *tag, tb_curvature_store *store) {
    const double most = 1e9;
    double scale = tb_tag_number(tag, "curvature.scale", 1);
    store->scale = scale > 1 / most && scale < most ? (float)scale : 1;
    store->physical = tb_tag_is(tag, "curvature.units", "physical");
}

bool tb_curvature_find(const tb_mesh *mesh, tb_curvature_store *store) {
    for (int slot = TB_COLOR; slot < TB_SLOT_COUNT; slot++) {
        const tb_attribute *attribute = &mesh->attributes[slot];
        tb_channels channels = tb_channels_of(attribute, TB_CURVATURE_BAKE);
        if (channels.count == 1) {
            *store = (tb_curvature_store){(tb_slot)slot, channels.places[0]};
            read_units(&attribute->tag, store);
            return true;
        }
    }
    return false;
}

void tb_curvature_tag_image(const tb_curvature_store *store, tb_image *image) {
    tb_tag_set(&image->tag, "kind", "curvature");
    tb_tag_set(&image->tag, "uv", "%d", (int)store->slot - TB_UV0);
    tb_curvature_tag_units(store, &image->tag);
    image->transfer = TB_UNTAGGED;
}

bool tb_curvature_read_image(const tb_image *image, tb_curvature_store *store) {
    *store = (tb_curvature_store){TB_UV0, 0, 1, false};
    if (!tb_tag_is(&image->tag, "kind", "curvature")) {
        return false;
    }
    double set = fmin(fmax(tb_tag_number(&image->tag, "uv", 0), 0), TB_MAX_UV_SETS - 1);
    store->slot = (tb_slot)(TB_UV0 + (int)set);
    read_units(&image->tag, store);
    return true;
}
