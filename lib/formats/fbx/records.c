#include "formats/fbx/records.h"

#include "base/bytes.h"
#include "formats/deflate.h"
#include "formats/fbx/layers.h"

#define WORD 4
#define RECORD_SIZE (3 * WORD + 1) /* its end, its values' count and size, and its name's size */
#define MARK_SIZE 16
#define LEAST_DEFLATED 128 /* bytes of an array */

/* Autodesk's SDK demands an id, a time and a footer's id that belong together. */
static const char file_id[] = "\x28\xb3\x2a\xeb\xb6\x24\xcc\xc2\xbf\xc8\xb0\x2a\xa9\x2b\xfc\xf1";
static const char creation_time[] = "1970-01-01 10:00:00:000";
static const char footer_id[] = "\xfa\xbc\xab\x09\xd0\xc8\xd4\x66\xb1\x76\xfb\x83\x1c\xf7\x26\x7e";
static const char last_mark[] = "\xf8\x5a\x8c\x6a\xde\xf5\xd9\x7e\xec\xe9\x0c\xe3\x75\x8f\x29\x0b";

static void put_zeros(tb_buffer *file, size_t count) {
    void *room = tb_buffer_extend(file, count);
    if (room) {
        memset(room, 0, count);
    }
}

static void put_double(tb_buffer *file, double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    tb_append_uint(file, bits, sizeof bits, false);
}

static void fill_word(tb_buffer *file, size_t place, size_t value) {
    if (!file->failed) {
        tb_store_uint(file->data + place, value, WORD, false);
    }
}

static void put_text(tb_buffer *file, const char *text, const char *class) {
    static const char separator[] = {0, 1};
    size_t start = file->size;
    put_zeros(file, WORD);
    tb_buffer_append(file, text, strlen(text));
    if (class) {
        tb_buffer_append(file, separator, sizeof separator);
        tb_buffer_append(file, class, strlen(class));
    }
    fill_word(file, start, file->size - start - WORD);
}

static void start_record(fbx_records *self, const char *name, size_t value_count) {
    self->starts[self->depth++] = self->file->size;
    put_zeros(self->file, WORD);
    tb_append_uint(self->file, value_count, WORD, false);
    put_zeros(self->file, WORD);
    tb_append_uint(self->file, strlen(name), 1, false);
    tb_buffer_append(self->file, name, strlen(name));
}

static void end_values(fbx_records *self, const char *name) {
    size_t start = self->starts[self->depth - 1];
    fill_word(self->file, start + (size_t)2 * WORD,
              self->file->size - start - RECORD_SIZE - strlen(name));
}

static void end_record(fbx_records *self) {
    fill_word(self->file, self->starts[--self->depth], self->file->size);
}

static void open_with(fbx_records *self, const char *name, const char *types, va_list values) {
    tb_buffer *file = self->file;
    start_record(self, name, strlen(types));
    for (const char *type = types; *type; type++) {
        tb_buffer_append(file, *type == 'N' ? "S" : type, 1);
        if (*type == 'I') {
            tb_append_uint(file, (uint32_t)va_arg(values, int), WORD, false);
        } else if (*type == 'L') {
            tb_append_uint(file, (uint64_t)va_arg(values, int64_t), sizeof(int64_t), false);
        } else if (*type == 'D') {
            put_double(file, va_arg(values, double));
        } else if (*type == 'R') {
            tb_span bytes = va_arg(values, tb_span);
            tb_append_uint(file, bytes.size, WORD, false);
            tb_buffer_append(file, bytes.data, bytes.size);
        } else {
            const char *text = va_arg(values, const char *);
            put_text(file, text, *type == 'N' ? va_arg(values, const char *) : NULL);
        }
    }
    end_values(self, name);
}

void tb_fbx_open(fbx_records *self, const char *name, const char *types, ...) {
    va_list values;
    va_start(values, types);
    open_with(self, name, types, values);
    va_end(values);
}

void tb_fbx_close(fbx_records *self) {
    put_zeros(self->file, RECORD_SIZE);
    end_record(self);
}

void tb_fbx_leaf(fbx_records *self, const char *name, const char *types, ...) {
    va_list values;
    va_start(values, types);
    open_with(self, name, types, values);
    va_end(values);
    end_record(self);
}

void tb_fbx_gather_integer(fbx_records *self, uint32_t value) {
    tb_append_uint(&self->numbers, value, WORD, false);
}

void tb_fbx_gather_floats(fbx_records *self, const void *floats, size_t count) {
    for (size_t i = 0; i < count; i++) {
        put_double(&self->numbers, (double)((const float *)floats)[i]);
    }
}

void tb_fbx_array_leaf(fbx_records *self, const char *name, char type) {
    tb_buffer *file = self->file;
    tb_span numbers = tb_buffer_span(&self->numbers);
    bool deflated = numbers.size >= LEAST_DEFLATED;
    start_record(self, name, 1);
    tb_buffer_append(file, &type, 1);
    tb_append_uint(file, numbers.size / tb_fbx_type_size(type), WORD, false);
    tb_append_uint(file, deflated, WORD, false);
    size_t start = file->size;
    put_zeros(file, WORD);
    if (!deflated) {
        tb_buffer_append(file, numbers.data, numbers.size);
    } else if (tb_deflate_block(&self->numbers.data, numbers.size, 1, file) != TB_OK) {
        tb_buffer_free(&self->numbers);
        file->failed = true;
    }
    fill_word(file, start, file->size - start - WORD);
    end_values(self, name);
    end_record(self);
    file->failed |= self->numbers.failed;
    self->numbers.size = 0;
}

void tb_fbx_start_file(fbx_records *self, const char *seal) {
    const int header_version = 1003;
    tb_buffer_append(self->file, FBX_SIGNATURE "\0\x1A", sizeof FBX_SIGNATURE + 2);
    tb_append_uint(self->file, FBX_NEW_VERSION, WORD, false);
    tb_fbx_open(self, "FBXHeaderExtension", "");
    tb_fbx_leaf(self, "FBXHeaderVersion", "I", header_version);
    tb_fbx_leaf(self, "FBXVersion", "I", FBX_NEW_VERSION);
    tb_fbx_leaf(self, "Creator", "S", "toonbake");
    tb_fbx_leaf(self, FBX_TAG_NODE, "S", seal);
    tb_fbx_close(self);
    tb_fbx_leaf(self, "FileId", "R", (tb_span){(const uint8_t *)file_id, MARK_SIZE});
    tb_fbx_leaf(self, "CreationTime", "S", creation_time);
    tb_fbx_leaf(self, "Creator", "S", "toonbake");
}

void tb_fbx_end_file(fbx_records *self) {
    const size_t last_gap = 120;
    put_zeros(self->file, RECORD_SIZE);
    tb_buffer_append(self->file, footer_id, MARK_SIZE);
    put_zeros(self->file, MARK_SIZE - self->file->size % MARK_SIZE + WORD);
    tb_append_uint(self->file, FBX_NEW_VERSION, WORD, false);
    put_zeros(self->file, last_gap);
    tb_buffer_append(self->file, last_mark, MARK_SIZE);
    tb_buffer_free(&self->numbers);
}
