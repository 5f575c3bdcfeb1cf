/* The seal that tells our own unedited output from someone's work: the text
 * "toonbake-seal=KIND:CRC", where CRC is the CRC-32 of the rest of the file. It stands where the
 * format has room for a note, so any program that changes the file breaks or drops it. */
#ifndef TOONBAKE_FORMATS_SEAL_H
#define TOONBAKE_FORMATS_SEAL_H

#include "base/file.h"

#define TB_SEAL_MARK "toonbake-seal="
#define TB_SEAL_KIND_SIZE 32

/* What an encoder puts after the kind, for tb_seal_output to fill in. */
#define TB_SEAL_BLANK ":--------"

typedef enum tb_seal_state { TB_UNSEALED, TB_SEAL_BROKEN, TB_SEAL_WHOLE } tb_seal_state;

typedef struct tb_seal {
    tb_seal_state state;
    char kind[TB_SEAL_KIND_SIZE];
} tb_seal;

/* Whether a word can be a kind: letters and dashes, and not too many. */
bool tb_seal_is_kind(const char *word);

/* Seals a text or a picture from our encoders, in one piece, as `kind`; or completes the blank seal
 * that a model or a PSD was written with. Anything else stays as it is. New pieces are in `arena`.
 */
tb_status tb_seal_output(tb_output *output, const char *kind, tb_arena *arena, tb_log *log);

tb_seal tb_seal_read(const char *path, tb_span bytes);

/* Whether a seal would treat this file as text, whose carriage returns do not count: version
 * control adds and removes them. */
bool tb_seal_is_text(const char *path, tb_span bytes);

/* Files that go with a model have no room for a seal. The model's own lists them instead, each by
 * this word. */
typedef struct tb_seal_entry {
    char text[sizeof " +12345678"];
} tb_seal_entry;

tb_seal_entry tb_seal_entry_of(const tb_output *companion);
bool tb_seal_lists(tb_span model, const char *companion_path, tb_span companion);

/* Whether ASCII `text` stands anywhere in `bytes`, as it is or in UTF-16. */
bool tb_mentions(tb_span bytes, const char *text);

/* Whether `output` is just these bytes. */
bool tb_output_equals(const tb_output *output, tb_span bytes);

#endif
