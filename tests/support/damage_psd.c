/* damage_psd FILE reads a PSD cut at every length, and with each byte changed in turn. It prints
 * how many of the cut files were accepted. */
#include "base/file.h"
#include "formats/image/image_file.h"
#include "formats/psd/psd.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Works on a copy of the exact size, so that a sanitizer sees a read past the end. */
static bool read_all(tb_span file, size_t place, uint8_t flip) {
    uint8_t *copy = tb_alloc(file.size, 1);
    if (!copy) {
        exit(EXIT_FAILURE);
    }
    memcpy(copy, file.data, file.size);
    copy[place] ^= flip;
    tb_span bytes = {copy, file.size};
    tb_image image;
    bool whole = tb_image_decode(bytes, &image, NULL) == TB_OK;
    tb_image_free(&image);
    tb_arena arena = {0};
    tb_psd psd;
    if (tb_psd_open(bytes, &arena, &psd, NULL) == TB_OK) {
        for (int layer = TB_PSD_ROOT; layer < psd.layer_count; layer++) {
            whole &= tb_psd_render(&psd, layer, &image, NULL) == TB_OK;
            tb_image_free(&image);
        }
    }
    tb_arena_free(&arena);
    free(copy);
    return whole;
}

int main(int count, char **words) {
    tb_arena arena = {0};
    tb_span file = {0};
    bool read = count == 2 && tb_file_read(words[1], &arena, &file, NULL) == TB_OK;
    int accepted = 0;
    for (size_t place = 1; read && place < file.size; place++) {
        accepted += read_all((tb_span){file.data, place}, 0, 0);
        read_all(file, place, UINT8_MAX);
        read_all(file, place, 1 + place % 3);
    }
    printf("%d\n", accepted);
    tb_arena_free(&arena);
    return read ? EXIT_SUCCESS : EXIT_FAILURE;
}
