#include "formats/gradients/gradient_file.h"

#include "base/bytes.h"
#include "base/file.h"
#include "base/text.h"
#include "formats/gradients/readers.h"

bool tb_is_gradient_path(const char *path) {
    static const char *const extensions[] = {"ggr", "grd", "gpl", "pal", "hex", "txt"};
    for (size_t i = 0; i < TB_COUNT(extensions); i++) {
        if (tb_path_has_extension(path, extensions[i])) {
            return true;
        }
    }
    return false;
}

tb_status tb_gradient_file_decode(tb_span bytes, tb_arena *arena, tb_gradient_file *file,
                                  tb_log *log) {
    *file = (tb_gradient_file){0};
    if (tb_starts_with(bytes, "8BGR")) {
        return tb_grd_read(bytes, arena, file, log);
    }
    tb_lines lines = {.rest = tb_skip_bom(bytes)};
    if (!tb_lines_next(&lines)) {
        return tb_fail(log, TB_BAD_INPUT, "the file is empty; save the gradient or palette again");
    }
    if (memchr(bytes.data, 0, bytes.size)) {
        return tb_fail(log, TB_BAD_INPUT,
                       "this is neither a Photoshop .grd nor UTF-8 text; save a gradient as .ggr "
                       "or .grd, and a palette as .gpl or .hex in UTF-8");
    }
    bool palette = !tb_line_starts(&lines, "GIMP Gradient");
    tb_buffer stops = {0};
    tb_status status =
        palette ? tb_palette_read(&lines, &stops, log) : tb_ggr_read(&lines, &stops, log);
    tb_stops colors = {tb_arena_adopt(arena, stops.data), stops.size / sizeof(tb_stop)};
    TB_TRY(status);
    tb_gradient *gradient = TB_NEW(arena, tb_gradient, 1);
    if (!gradient || !colors.items || stops.failed) {
        return tb_out_of_memory(log);
    }
    for (size_t i = 1; palette && i < colors.count; i++) {
        colors.items[i].position = (float)i / (float)(colors.count - 1);
    }
    gradient->colors = colors;
    *file = (tb_gradient_file){gradient, 1, palette};
    return TB_OK;
}
