/* Text and pictures as HTML. */
#ifndef TOONBAKE_JOBS_CHECK_REPORT_HTML_H
#define TOONBAKE_JOBS_CHECK_REPORT_HTML_H

#include "base/memory.h"
#include "image/image.h"

/* Any bytes, as text that is safe in an element and in a quoted attribute. */
void html_text(tb_buffer *html, const char *text);

/* The same for one of our messages, with its options spelt as flags. */
void html_message(tb_buffer *html, const char *message);

typedef enum html_quality {
    HTML_EXACT, /* PNG, unless that is large, as a noisy texture's is */
    HTML_SMALL  /* JPEG */
} html_quality;

/* An <img> that holds an opaque 8-bit image. `attributes` are markup. */
tb_status html_image(tb_buffer *html, const tb_image *image, html_quality quality,
                     const char *attributes, tb_log *log);

#endif
