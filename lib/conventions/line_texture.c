#include "conventions/line_texture.h"

#include "conventions/tag.h"

void tb_lines_tag(tb_tag *tag, float spread) {
    tb_tag_set(tag, "kind", TB_LINES_KIND);
    tb_tag_set(tag, "spread", "%g", spread);
}

float tb_lines_spread(const tb_tag *tag) {
    double spread = tb_tag_number(tag, "spread", 0);
    return spread >= 1 && spread <= TB_MAX_SIDE ? (float)spread : TB_LINES_SPREAD;
}
