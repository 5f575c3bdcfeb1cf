#include "formats/deflate.h"

#include "base/errand.h"
#include "base/session.h"

#include <libdeflate.h>
#include <stdlib.h>

/* So many plain bytes take up to 30 ms, in either direction. */
#define LONG_CALL_SIZE ((size_t)4 << 20)

typedef struct call {
    uint8_t *block;
    size_t offset;
    size_t size;
    int level;
    tb_span source; /* to inflate */
    tb_buffer packed;
    tb_status status;
} call;

void tb_deflate(tb_span plain, int level, tb_buffer *packed) {
    struct libdeflate_compressor *deflater = libdeflate_alloc_compressor(level);
    size_t room = deflater ? libdeflate_zlib_compress_bound(deflater, plain.size) : 0;
    if (deflater && tb_buffer_reserve(packed, room)) {
        packed->size += libdeflate_zlib_compress(deflater, plain.data, plain.size,
                                                 packed->data + packed->size, room);
    }
    packed->failed |= !deflater;
    libdeflate_free_compressor(deflater);
}

static void deflate_block(void *state) {
    call *self = state;
    tb_deflate((tb_span){self->block, self->size}, self->level, &self->packed);
    self->status = self->packed.failed ? TB_OUT_OF_MEMORY : TB_OK;
}

static void inflate_source(void *state) {
    call *self = state;
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    self->status = inflater ? TB_OK : TB_OUT_OF_MEMORY;
    if (inflater && libdeflate_zlib_decompress(inflater, self->source.data, self->source.size,
                                               self->block + self->offset, self->size,
                                               NULL) != LIBDEFLATE_SUCCESS) {
        self->status = TB_BAD_INPUT;
    }
    libdeflate_free_decompressor(inflater);
}

static void discard(void *state) {
    call *self = state;
    free(self->block);
    tb_buffer_free(&self->packed);
    free(self);
}

static bool needs_errand(const call *self) {
    return self->size >= LONG_CALL_SIZE && tb_errand_is_useful();
}

static void perform(tb_errand_step *step, call *self) {
    call *own = needs_errand(self) ? tb_alloc(1, sizeof *own) : NULL;
    if (!own) {
        step(self);
        return;
    }
    *own = *self;
    if (tb_errand_run(step, discard, own)) {
        *self = *own;
        free(own);
    } else {
        *self = (call){.status = TB_CANCELLED};
    }
}

tb_status tb_deflate_block(uint8_t **block, size_t size, int level, tb_buffer *packed) {
    call work = {*block, .size = size, .level = level, .packed = *packed};
    perform(deflate_block, &work);
    *block = work.block;
    *packed = work.packed;
    return work.status;
}

/* An errand may outlive the caller's stream. */
static tb_status copy_source(call *self) {
    tb_span source = self->source;
    tb_buffer_reserve(&self->packed, source.size);
    for (size_t at = 0; at < source.size; at += LONG_CALL_SIZE) {
        TB_TRY(tb_carry_on(NULL));
        size_t left = source.size - at;
        tb_buffer_append(&self->packed, source.data + at,
                         left < LONG_CALL_SIZE ? left : LONG_CALL_SIZE);
    }
    self->source = tb_buffer_span(&self->packed);
    return self->packed.failed ? TB_OUT_OF_MEMORY : TB_OK;
}

tb_status tb_inflate(tb_span packed, uint8_t **block, size_t offset, size_t size) {
    call work = {*block, offset, size, .source = packed};
    work.status = needs_errand(&work) ? copy_source(&work) : TB_OK;
    if (work.status == TB_OK) {
        perform(inflate_source, &work);
    }
    *block = work.block;
    tb_buffer_free(&work.packed);
    return work.status;
}
