#include "jobs/check/report/html.h"

#include "formats/base64.h"
#include "jobs/job.h"
#include "toonbake/commands.h"

#include <stb_image_write.h>
#include <string.h>

#define LARGEST_PNG 98304 /* bytes */
#define JPEG_QUALITY 85   /* a third of the size at which files are written */

void html_text(tb_buffer *html, const char *text) {
    json_t *utf8 = job_json_text(text);
    html->failed = html->failed || !utf8;
    for (const char *at = utf8 ? json_string_value(utf8) : ""; *at; at++) {
        if (strchr("&<>\"'", *at)) {
            tb_buffer_print(html, "&#%d;", *at);
        } else {
            bool is_control = (uint8_t)*at < ' ' && *at != '\n';
            tb_buffer_append(html, is_control ? " " : at, 1);
        }
    }
    json_decref(utf8);
}

void html_message(tb_buffer *html, const char *message) {
    tb_buffer spelt = {0};
    tb_spell_flags(message, &spelt);
    html_text(html, tb_buffer_text(&spelt));
    html->failed = html->failed || spelt.failed;
    tb_buffer_free(&spelt);
}

static void append(void *file, void *data, int size) {
    tb_buffer_append(file, data, (size_t)size);
}

tb_status html_image(tb_buffer *html, const tb_image *image, html_quality quality,
                     const char *attributes, tb_log *log) {
    tb_buffer file = {0};
    tb_status status = quality == HTML_EXACT ? tb_image_encode(image, TB_PNG, &file, log) : TB_OK;
    bool lossy = quality == HTML_SMALL || file.size > LARGEST_PNG;
    if (lossy) {
        file.size = 0;
        stbi_write_jpg_to_func(append, &file, image->width, image->height, image->channels,
                               image->pixels, JPEG_QUALITY);
    }
    tb_span bytes = tb_buffer_span(&file);
    if (status == TB_OK && file.failed) {
        status = tb_out_of_memory(log);
    }
    tb_buffer_print(html, "<img %s src=\"data:image/%s;base64,", attributes,
                    lossy ? "jpeg" : "png");
    tb_base64_encode(&bytes, 1, html);
    tb_buffer_print(html, "\">\n");
    tb_buffer_free(&file);
    return status;
}
