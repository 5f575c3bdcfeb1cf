#include "jobs/face/mask_options.h"

const char *mask_side_name(int side) {
    static const char *const names[] = {"right", "left", NULL};
    return names[side];
}

const option mask_options[] = {
    {"angles", OPTION_TEXT, offsetof(mask_settings, angles), "A,B,...",
     "The masks' light angles: a list, 'names' or 'even'", "the names' angles, or even"},
    {"invert", OPTION_FLAG, offsetof(mask_settings, invert), NULL, "Black is lit in the masks"},
    {"light-side", OPTION_CHOICE, offsetof(mask_settings, light_side), "SIDE",
     "The side of the image that the masks are lit from", "right", .choices = mask_side_name},
    {"layers", OPTION_TEXT, offsetof(mask_settings, layers), "GROUP",
     "The document's group that has a layer for each mask", "the largest"},
    {0},
};

tb_status mask_arrangement(job *work, const mask_settings *chosen, tb_face_arrangement *how) {
    const char *text = chosen->angles;
    *how = (tb_face_arrangement){chosen->invert, chosen->light_side};
    if (!text) {
        return TB_OK;
    }
    if (tb_equal_ignoring_case(text, "names") || tb_equal_ignoring_case(text, "even")) {
        how->spacing = tb_lower(text[0]) == 'n' ? TB_ANGLES_NAMES : TB_ANGLES_EVEN;
        return TB_OK;
    }
    double *angles = NULL;
    if (!options_parse_numbers(text, &work->arena, &angles, &how->angle_count)) {
        return tb_fail(&work->log, TB_BAD_USAGE,
                       "`angles`: '%s' is not 'names', 'even' or numbers parted by commas", text);
    }
    how->spacing = TB_ANGLES_LISTED;
    how->angles = angles;
    return TB_OK;
}
