/* Reading and writing the integers of binary formats. */
#ifndef TOONBAKE_BASE_BYTES_H
#define TOONBAKE_BASE_BYTES_H

#include "base/memory.h"

#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "arrays are copied from files as they are");

static inline uint64_t tb_load_uint(const uint8_t *bytes, size_t size, bool big_endian) {
    uint64_t value = 0;
    memcpy(&value, bytes, size);
    return big_endian ? __builtin_bswap64(value) >> (64 - 8 * size) : value;
}

static inline void tb_store_uint(uint8_t *bytes, uint64_t value, size_t size, bool big_endian) {
    value = big_endian ? __builtin_bswap64(value << (64 - 8 * size)) : value;
    memcpy(bytes, &value, size);
}

static inline void tb_append_uint(tb_buffer *buffer, uint64_t value, size_t size, bool big_endian) {
    uint8_t *room = tb_buffer_extend(buffer, size);
    if (room) {
        tb_store_uint(room, value, size, big_endian);
    }
}

static inline float tb_float_from_bits(uint32_t bits) {
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint32_t tb_float_bits(float value) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline bool tb_starts_with(tb_span bytes, const char *signature) {
    size_t size = strlen(signature);
    return bytes.size >= size && memcmp(bytes.data, signature, size) == 0;
}

static inline tb_span tb_span_between(const uint8_t *start, const uint8_t *end) {
    return (tb_span){start, (size_t)(end - start)};
}

/* A cursor that never leaves its bytes. Past the end, reads give zero and `overrun` stays set, so
 * a parser checks once for each record. */
typedef struct tb_reader {
    tb_span bytes;
    size_t at;
    bool big_endian;
    bool overrun;
} tb_reader;

static inline size_t tb_reader_left(const tb_reader *reader) {
    return reader->bytes.size - reader->at;
}

/* The next `size` bytes, or an empty span. */
static inline tb_span tb_read_span(tb_reader *reader, uint64_t size) {
    if (size > tb_reader_left(reader)) {
        reader->at = reader->bytes.size;
        reader->overrun = true;
        size = 0;
    }
    reader->at += size;
    return (tb_span){size ? reader->bytes.data + reader->at - size : reader->bytes.data, size};
}

/* An unsigned integer of 1 to 8 bytes. */
static inline uint64_t tb_read_uint(tb_reader *reader, size_t size) {
    tb_span bytes = tb_read_span(reader, size);
    return bytes.size ? tb_load_uint(bytes.data, size, reader->big_endian) : 0;
}

static inline int64_t tb_read_int(tb_reader *reader, size_t size) {
    size_t unused = 64 - 8 * size;
    return (int64_t)(tb_read_uint(reader, size) << unused) >> unused;
}

static inline float tb_read_float(tb_reader *reader) {
    return tb_float_from_bits((uint32_t)tb_read_uint(reader, sizeof(float)));
}

#endif
