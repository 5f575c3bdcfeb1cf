#include "jobs/face/mask_layers.h"

#include "base/text.h"
#include "jobs/face/mask_origin.h"

#include <string.h>

bool mask_layer_is_key(const tb_psd *psd, int layer, int group) {
    const tb_psd_layer *own = &psd->layers[layer];
    return own->parent == group && !own->adjusts && !tb_starts_ignoring_case(own->name, MASK_GUIDE);
}

/* How many keys a group has, with or without those that are clipped to another. */
static int key_count(const tb_psd *psd, int group, bool clipped) {
    int count = 0;
    for (int layer = 0; layer < psd->layer_count; layer++) {
        count += mask_layer_is_key(psd, layer, group) && (clipped || !psd->layers[layer].clipped);
    }
    return count;
}

/* The outermost layers that may be keys: not the background, nor a group without a number. */
static int loose_key_count(const tb_psd *psd) {
    int count = 0;
    for (int i = 0; i < psd->layer_count; i++) {
        const tb_psd_layer *layer = &psd->layers[i];
        count += mask_layer_is_key(psd, i, TB_PSD_ROOT) &&
                 !tb_equal_ignoring_case(layer->name, "background") &&
                 (!layer->group || strpbrk(layer->name, "0123456789"));
    }
    return count;
}

/* Whether nearly all of its siblings are groups too, as when each key is painted in a group. */
static bool is_among_groups(const tb_psd *psd, int group) {
    int groups = 0;
    for (int i = 0; i < psd->layer_count; i++) {
        groups += psd->layers[i].group && psd->layers[i].parent == psd->layers[group].parent;
    }
    return groups > 2 && groups + 2 >= key_count(psd, psd->layers[group].parent, true);
}

static tb_status fail_with_groups(const tb_psd *psd, const char *cause, tb_log *log) {
    tb_buffer names = {0};
    for (int layer = 0; layer < psd->layer_count; layer++) {
        if (psd->layers[layer].group) {
            tb_buffer_print(&names, "%s'%s'", names.size ? ", " : "", psd->layers[layer].name);
        }
    }
    tb_set_error(log, "%s; %s%s", cause,
                 names.size ? "pass `layers` with one of " : "it has no groups, so drop `layers`",
                 tb_buffer_text(&names));
    tb_buffer_free(&names);
    return TB_BAD_INPUT;
}

static tb_status find_named_group(const tb_psd *psd, const char *name, int *chosen, tb_log *log) {
    int most = -1;
    for (int group = 0; group < psd->layer_count; group++) {
        bool named =
            psd->layers[group].group && tb_equal_ignoring_case(psd->layers[group].name, name);
        if (named && key_count(psd, group, true) > most) {
            most = key_count(psd, group, true);
            *chosen = group;
        }
    }
    return most >= 0 ? TB_OK : fail_with_groups(psd, "no group of layers has that name", log);
}

/* The group with the most keys, or the outermost layers if no group has as many. */
static tb_status find_largest_group(const tb_psd *psd, int *chosen, tb_log *log) {
    int most = loose_key_count(psd);
    int rival = 0;
    *chosen = TB_PSD_ROOT;
    for (int group = 0; group < psd->layer_count; group++) {
        if (!psd->layers[group].group) {
            continue;
        }
        int count = key_count(psd, group, true);
        bool none_chosen = *chosen == TB_PSD_ROOT;
        bool is_one_key = none_chosen && count <= key_count(psd, TB_PSD_ROOT, true) &&
                          is_among_groups(psd, group);
        if (is_one_key) {
            continue;
        }
        if (count > most || (count == most && none_chosen)) {
            rival = none_chosen ? 0 : most;
            most = count;
            *chosen = group;
        } else if (!none_chosen && psd->layers[group].parent != *chosen) {
            rival = tb_max_int(rival, count);
        }
    }
    bool comes_close = rival > 2 && 2 * rival > most;
    return comes_close ? fail_with_groups(psd, "more than one group may hold the masks", log)
                       : TB_OK;
}

tb_status mask_layers_choose(const tb_psd *psd, const char *name, int *group, bool *clipped,
                             tb_log *log) {
    TB_TRY(name ? find_named_group(psd, name, group, log) : find_largest_group(psd, group, log));
    /* Keys that are all clipped to one shape are keys still. Otherwise they paint on their base. */
    *clipped = key_count(psd, *group, false) < 3 && key_count(psd, *group, true) > 3;
    return TB_OK;
}
