/* The baseline for `lut skin`: Penner's integral as generators usually write it, with 200 samples
 * for each texel on one thread. It has our compiler flags and writes its file with our encoders.
 *
 *   plain_skin_lut SIZE OUTPUT [hoisted]
 *
 * "hoisted" evaluates the profile once for each row, which leaves a cosine for each sample. */
#include "base/file.h"
#include "formats/image/image_file.h"
#include "image/color.h"
#include "lut/lut.h"

#include <stdlib.h>

#define SAMPLES 200
#define REACH 10.0F /* mm along the ring, to each side */

static tb_vec3 profile_at(const tb_profile *profile, float distance) {
    tb_vec3 sum = {0, 0, 0};
    for (int i = 0; i < profile->gaussian_count; i++) {
        const tb_gaussian *lobe = &profile->gaussians[i];
        float height = expf(-distance * distance / (2 * lobe->variance)) / sqrtf(lobe->variance);
        sum = tb_add_scaled(sum, (tb_vec3){lobe->weights[0], lobe->weights[1], lobe->weights[2]},
                            height);
    }
    return sum;
}

static void fill_row(const tb_profile *profile, int size, int y, bool hoisted, tb_vec3 *row) {
    float radius = (float)size / ((float)(size - y) - 0.5F);
    float step = 2 * tb_min((float)TB_PI, REACH / radius) / SAMPLES;
    tb_vec3 weights[SAMPLES];
    for (int x = 0; x < size; x++) {
        float theta = acosf((float)(2 * x + 1 - size) / (float)size);
        tb_vec3 light = {0, 0, 0};
        tb_vec3 total = {0, 0, 0};
        for (int i = 0; i < SAMPLES; i++) {
            float angle = ((float)i + 0.5F - SAMPLES / 2.0F) * step;
            if (x == 0 || !hoisted) {
                weights[i] = profile_at(profile, 2 * radius * sinf(angle / 2));
            }
            light = tb_add_scaled(light, weights[i], tb_max(cosf(theta + angle), 0));
            total = tb_add(total, weights[i]);
        }
        row[x] = (tb_vec3){light.x / total.x, light.y / total.y, light.z / total.z};
    }
}

int main(int count, char **words) {
    static tb_vec3 row[TB_MAX_SIDE];
    tb_image_format format = TB_PNG;
    tb_image lut = {0};
    int size = count > 2 ? (int)strtol(words[1], NULL, 10) : 0;
    if (size == 0 || tb_image_format_for(words[2], &format, NULL) != TB_OK ||
        tb_image_create(&lut, size, size, 3, tb_image_format_depth(format, TB_U8), NULL) != TB_OK) {
        return EXIT_FAILURE;
    }
    tb_profile profile = tb_profile_defaults();
    for (int y = 0; y < size; y++) {
        fill_row(&profile, size, y, count > 3, row);
        if (lut.depth == TB_U8) {
            tb_linear_to_srgb_all((float *)row, 3 * (size_t)size);
        }
        tb_image_store_row(&lut, y, (float *)row);
    }
    tb_buffer file = {0};
    bool written = tb_image_encode(&lut, format, &file, NULL) == TB_OK &&
                   tb_file_write(words[2], tb_buffer_span(&file), NULL) == TB_OK;
    tb_buffer_free(&file);
    tb_image_free(&lut);
    return written ? EXIT_SUCCESS : EXIT_FAILURE;
}
