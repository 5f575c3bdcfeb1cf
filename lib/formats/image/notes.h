/* Puts a line of text into a picture that one of our encoders made. Each call appends the new start
 * of the file to `head`, and returns the offset from which the old bytes follow it. */
#ifndef TOONBAKE_FORMATS_IMAGE_NOTES_H
#define TOONBAKE_FORMATS_IMAGE_NOTES_H

#include "base/memory.h"

#define TB_PNG_HEADER_END 33 /* the signature and IHDR */

/* A text chunk after the header. Its own checksum is left zero, for when the note is final. */
size_t tb_note_in_png(tb_span bytes, const char *note, tb_buffer *head);
size_t tb_note_in_jpeg(tb_span bytes, const char *note, tb_buffer *head);
size_t tb_note_in_exr(tb_span bytes, const char *note, tb_buffer *head);
size_t tb_note_in_tga(tb_span bytes, const char *note, tb_buffer *head);

#endif
