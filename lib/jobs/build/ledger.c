/* Both files are a run of entries: the section's letter and the name, a NUL, the value's size in
 * four bytes, the value, and the CRC of all those. Reading stops at the first torn entry. */
#include "jobs/build/ledger.h"

#include "base/bytes.h"
#include "base/host_files.h"
#include "base/session.h"
#include "base/system.h"

#include <errno.h>
#include <inttypes.h>
#include <libdeflate.h>

#define WAIT_MILLISECONDS 20 /* between tries for the journal */

digest digest_of(const tb_span *pieces, size_t count) {
    uint32_t crc = 0;
    uint32_t adler = 1;
    uint64_t size = 0;
    for (size_t i = 0; i < count; i++) {
        if (pieces[i].size > 0) {
            crc = libdeflate_crc32(crc, pieces[i].data, pieces[i].size);
            adler = libdeflate_adler32(adler, pieces[i].data, pieces[i].size);
            size += pieces[i].size;
        }
    }
    digest result;
    tb_format(result.text, sizeof result.text, "%08x%08x%" PRIx64, crc, adler, size);
    return result;
}

static void append_entry(tb_buffer *file, const char *name, tb_span value) {
    size_t start = file->size;
    tb_buffer_append(file, name, strlen(name) + 1);
    tb_append_uint(file, value.size, 4, false);
    tb_buffer_append(file, value.data, value.size);
    if (!file->failed) {
        tb_append_uint(file, libdeflate_crc32(0, file->data + start, file->size - start), 4, false);
    }
}

static void store(ledger *self, const char *name, tb_span value) {
    if (value.size == 0) {
        json_object_del(self->entries, name);
    } else {
        json_object_set_new_nocheck(self->entries, name,
                                    json_stringn_nocheck((const char *)value.data, value.size));
    }
}

/* Returns the file's size. */
static size_t load(ledger *self, const char *path) {
    tb_arena arena = {0};
    tb_reader reader = {0};
    tb_file_read(path, &arena, &reader.bytes, NULL);
    while (tb_reader_left(&reader) > 0) {
        const char *name = (const char *)reader.bytes.data + reader.at;
        size_t start = reader.at;
        tb_read_span(&reader, strlen(name) + 1);
        tb_span value = tb_read_span(&reader, tb_read_uint(&reader, 4));
        uint32_t crc = libdeflate_crc32(0, name, reader.at - start);
        if (tb_read_uint(&reader, 4) != crc || reader.overrun || !name[0]) {
            break;
        }
        store(self, name, value);
    }
    tb_arena_free(&arena);
    return reader.bytes.size;
}

static bool still_matters(const ledger *self, const char *name, tb_arena *arena) {
    if (name[0] == LEDGER_STEP || name[0] == LEDGER_MATCH) {
        return !self->prunes || json_object_get(self->plan->names, name + 1) != NULL;
    }
    const char *path = tb_path_join(arena, self->plan->folder, name + 1);
    return !path || tb_file_stat(path).kind != TB_MISSING;
}

/* Folds the journal into the state file. */
static tb_status save(ledger *self, tb_log *log) {
    tb_arena arena = {0};
    tb_buffer file = {0};
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(self->entries, name, value) {
        if (still_matters(self, name, &arena)) {
            tb_span bytes = {(const uint8_t *)json_string_value(value), json_string_length(value)};
            append_entry(&file, name, bytes);
        }
    }
    tb_status status =
        file.failed ? tb_out_of_memory(log) : tb_file_write(self->path, tb_buffer_span(&file), log);
    self->changed = status != TB_OK || (self->journal && !tb_system_empty(self->journal));
    tb_buffer_free(&file);
    tb_arena_free(&arena);
    return status;
}

static tb_status open_journal(ledger *self, const char *path, tb_log *log) {
    while (!(self->journal = tb_system_open_alone(path))) {
        if (errno != EAGAIN) {
            return tb_fail(log, TB_IO_ERROR, "%s: cannot write: %s; a build keeps its records here",
                           path, strerror(errno));
        }
        TB_TRY(tb_carry_on(log));
        tb_system_sleep(WAIT_MILLISECONDS);
    }
    return TB_OK;
}

tb_status ledger_open(ledger *self, const build_plan *plan, bool writable, tb_log *log) {
    tb_arena *arena = &plan->work->arena;
    const char *folder = tb_path_join(arena, plan->folder, LEDGER_FOLDER);
    const char *stem = tb_path_join(arena, folder, tb_path_stem(arena, plan->path));
    const char *ignore = tb_path_join(arena, folder, ".gitignore");
    const char *journal = stem ? tb_arena_format(arena, "%s.journal", stem) : NULL;
    *self = (ledger){.plan = plan,
                     .path = stem ? tb_arena_format(arena, "%s.state", stem) : NULL,
                     .entries = json_object()};
    if (!self->path || !journal || !ignore || !self->entries) {
        return tb_out_of_memory(log);
    }
    if (writable && tb_file_stat(ignore).kind == TB_MISSING) {
        TB_TRY(tb_file_write(ignore, tb_span_of("*\n"), log));
    }
    TB_TRY(writable && !tb_host_has_files() ? open_journal(self, journal, log) : TB_OK);
    self->writable = writable;
    load(self, self->path);
    bool interrupted = load(self, journal) > 0;
    return writable && interrupted ? save(self, log) : TB_OK;
}

tb_status ledger_close(ledger *self, tb_log *log) {
    tb_session *session = tb_session_current();
    if (session) {
        session->finishing = true; /* a cancelled build still records what it has written */
    }
    tb_status status = self->writable && self->changed ? save(self, log) : TB_OK;
    if (session) {
        session->finishing = false;
    }
    if (self->journal) {
        fclose(self->journal);
    }
    json_decref(self->entries);
    *self = (ledger){0};
    return status;
}

tb_span ledger_get(ledger *self, ledger_section section, const char *name, tb_arena *arena) {
    tb_buffer full = {0};
    tb_buffer_print(&full, "%c%s", section, name);
    json_t *value = NULL;
#pragma omp critical(ledger)
    value = json_incref(json_object_get(self->entries, tb_buffer_text(&full)));
    size_t size = json_string_length(value);
    const char *copy = tb_arena_text(arena, json_string_value(value), size);
    json_decref(value);
    tb_buffer_free(&full);
    return copy ? (tb_span){(const uint8_t *)copy, size} : tb_span_of("");
}

bool ledger_names(ledger *self, ledger_section section, tb_arena *arena, tb_strings *names) {
    bool whole = true;
    const char *name = NULL;
    json_t *value = NULL;
#pragma omp critical(ledger)
    json_object_foreach(self->entries, name, value) {
        if (name[0] == (char)section) {
            const char *copy = tb_arena_text(arena, name + 1, strlen(name + 1));
            whole = whole && tb_strings_add(names, arena, copy);
        }
    }
    return whole;
}

bool ledger_set(ledger *self, ledger_section section, const char *name, tb_span value) {
    tb_buffer full = {0};
    tb_buffer entry = {0};
    tb_buffer_print(&full, "%c%s", section, name);
    append_entry(&entry, tb_buffer_text(&full), value);
    bool kept = !full.failed && !entry.failed;
#pragma omp critical(ledger)
    if (kept) {
        store(self, tb_buffer_text(&full), value);
        self->changed = true;
        if (self->journal && section != LEDGER_FILE) { /* a digest can be worked out again */
            kept =
                fwrite(entry.data, entry.size, 1, self->journal) == 1 && fflush(self->journal) == 0;
        }
    }
    tb_buffer_free(&full);
    tb_buffer_free(&entry);
    return kept;
}

typedef struct file_entry {
    uint64_t facts[4];
    digest contents;
} file_entry;

static void describe(const tb_file_info *info, file_entry *entry) {
    memset(entry, 0, sizeof *entry);
    entry->facts[0] = info->size;
    entry->facts[1] = (uint64_t)info->modified;
    entry->facts[2] = (uint64_t)info->changed;
    entry->facts[3] = info->id;
}

void ledger_trust(ledger *self, const char *key, const tb_file_info *info, digest contents) {
    file_entry entry;
    describe(info, &entry);
    tb_format(entry.contents.text, sizeof entry.contents.text, "%s", contents.text);
    ledger_set(self, LEDGER_FILE, key, (tb_span){(const uint8_t *)&entry, sizeof entry});
}

digest ledger_digest(ledger *self, const char *key, const char *path, const tb_file_info *info) {
    tb_arena arena = {0};
    file_entry entry;
    describe(info, &entry);
    tb_span known = ledger_get(self, LEDGER_FILE, key, &arena);
    tb_span bytes = {0};
    bool settled = tb_file_has_settled(info);
    if (known.size == sizeof entry && memcmp(known.data, entry.facts, sizeof entry.facts) == 0) {
        memcpy(&entry, known.data, sizeof entry);
    } else if (info->kind == TB_REGULAR && tb_file_read(path, &arena, &bytes, NULL) == TB_OK) {
        entry.contents = digest_of(&bytes, 1);
        if (settled) {
            ledger_trust(self, key, info, entry.contents);
        }
    } else {
        entry.contents = (digest){DIGEST_OF_NOTHING};
    }
    tb_arena_free(&arena);
    return entry.contents;
}
