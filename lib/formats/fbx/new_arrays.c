/* Encodes arrays: deflated in a binary file, and as the shortest of two spellings in ASCII. */
#include "formats/fbx/changes.h"

#include "base/bytes.h"
#include "base/kernel.h"
#include "base/parallel.h"
#include "base/text.h"
#include "formats/decimal.h"
#include "formats/deflate.h"

#include <math.h>
#include <stdlib.h>

#define DEFLATE_LEVEL 1
#define LEAST_DEFLATED 128 /* bytes */
#define ARRAY_HEADER_SIZE 13
#define NUMBERS_PER_LINE 128
#define NUMBERS_PER_TASK ((size_t)256 * NUMBERS_PER_LINE)
#define LONGEST_NUMBER 20 /* with its comma and a line's end */

/* One thread's work: a whole binary array, or some lines of an ASCII one. */
typedef struct task {
    const fbx_new_array *array;
    size_t first;
    size_t count;
    tb_span *piece;
    tb_span *twin; /* of another array with the same numbers, or NULL */
} task;

static size_t element_size(const fbx_new_array *array) {
    return array->floats ? sizeof(double) : sizeof(uint32_t);
}

static void pack(const fbx_new_array *array, bool big_endian, uint8_t *restrict bytes) {
    for (size_t i = 0; array->floats && i < array->count; i++) {
        double number = array->floats[i];
        uint64_t bits = 0;
        memcpy(&bits, &number, sizeof bits);
        tb_store_uint(bytes + i * sizeof bits, bits, sizeof bits, big_endian);
    }
    for (size_t i = 0; array->integers && i < array->count; i++) {
        tb_store_uint(bytes + i * sizeof(uint32_t), array->integers[i], sizeof(uint32_t),
                      big_endian);
    }
}

/* Returns a block from malloc; NULL if memory runs out, or after a cancel. */
static uint8_t *encode_binary(const fbx_new_array *array, bool big_endian, size_t *size) {
    size_t plain_size = array->count * element_size(array);
    uint8_t *plain = tb_alloc(plain_size, 1);
    if (!plain) {
        return NULL;
    }
    pack(array, big_endian, plain);
    tb_buffer value = {0};
    tb_buffer_extend(&value, ARRAY_HEADER_SIZE);
    /* Autodesk's SDK does not read deflated arrays in a big-endian file. */
    bool deflated = plain_size >= LEAST_DEFLATED && !big_endian;
    if (deflated) {
        tb_status status = tb_deflate_block(&plain, plain_size, DEFLATE_LEVEL, &value);
        value.failed |= status != TB_OK;
        deflated = value.size <= ARRAY_HEADER_SIZE + plain_size;
    }
    if (!deflated && !value.failed) {
        value.size = ARRAY_HEADER_SIZE;
        tb_buffer_append(&value, plain, plain_size);
    }
    free(plain);
    if (value.failed || !value.data) {
        tb_buffer_free(&value);
        return NULL;
    }
    const size_t header[] = {array->count, deflated, value.size - ARRAY_HEADER_SIZE};
    value.data[0] = array->floats ? 'd' : 'i';
    for (size_t i = 0; i < TB_COUNT(header); i++) {
        tb_store_uint(value.data + 1 + i * sizeof(uint32_t), header[i], sizeof(uint32_t),
                      big_endian);
    }
    *size = value.size;
    return value.data;
}

/* Six digits where they give the same float again, and else nine, which always do. */
static char *print_float(char *out, float value) {
    static const double powers[] = {1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13};
    const int fewest_decimals = 3;
    const double least_with_nine_digits = 1e8;
    double size = fabsf(value);
    if (size == 0) {
        return tb_print_decimal(out, 0, 0);
    }
    if (!(size > 1e-5 && size < 1e6)) {
        return out + tb_format(out, LONGEST_NUMBER, "%.9g", isfinite(value) ? value : 0);
    }
    *out = '-';
    out += value < 0;
    int power = size < 10 ? 5 : 0;
    while (size * powers[power] < least_with_nine_digits) {
        power++;
    }
    uint32_t digits = (uint32_t)(size * powers[power] + 0.5);
    uint32_t shorter = (digits + 500) / 1000 * 1000;
    bool same = (float)(shorter / powers[power]) == (float)size;
    return tb_print_decimal(out, same ? shorter : digits, fewest_decimals + power);
}

/* Returns a block from malloc, or NULL. */
static uint8_t *encode_text(const task *t, const char *newline, size_t *size) {
    char *text = tb_alloc(t->count, LONGEST_NUMBER);
    if (!text) {
        return NULL;
    }
    char *out = text;
    for (size_t i = t->first; i < t->first + t->count; i++) {
        *out = ',';
        out += i > 0;
        for (const char *at = newline; i > 0 && i % NUMBERS_PER_LINE == 0 && *at; at++) {
            *out++ = *at;
        }
        out = t->array->floats ? print_float(out, t->array->floats[i])
                               : tb_print_decimal(out, t->array->integers[i], 0);
    }
    *size = (size_t)(out - text);
    char *fitted = realloc(text, *size + 1);
    return (uint8_t *)(fitted ? fitted : text);
}

/* Finds the task of an array with the very same integers among the last few. */
static task *find_twin(const fbx_new_array *array, const tb_buffer *tasks) {
    const size_t reach = 4; /* the arrays of a tangent and a binormal layer follow each other */
    size_t count = tasks->size / sizeof(task);
    for (size_t i = count > reach ? count - reach : 0; array->integers && i < count; i++) {
        task *t = (task *)tasks->data + i;
        if (t->array->integers == array->integers && t->count == array->count && !t->twin) {
            return t;
        }
    }
    return NULL;
}

static void add_tasks(fbx_document *document, const fbx_new_array *array, tb_buffer *tasks) {
    fbx_node *node = array->node;
    node->value_count = 1;
    task *same = document->ascii ? NULL : find_twin(array, tasks);
    if (same) {
        same->twin = &node->values;
        return;
    }
    if (!document->ascii) {
        tb_buffer_append(tasks, &(task){array, 0, array->count, &node->values}, sizeof(task));
        return;
    }
    size_t count = (array->count + NUMBERS_PER_TASK - 1) / NUMBERS_PER_TASK;
    tb_span indent = tb_fbx_indent(node);
    const char *opening = tb_arena_format(document->arena, " *%zu {%s%.*s\ta: ", array->count,
                                          document->newline, (int)indent.size, indent.data);
    const char *closing = tb_arena_format(document->arena, "%s%.*s}", document->newline,
                                          (int)indent.size, indent.data);
    node->pieces = tb_fbx_alloc(document, count + 1, sizeof *node->pieces);
    if (!opening || !closing || !node->pieces) {
        document->out_of_memory = true;
        return;
    }
    node->values = tb_span_of(opening);
    node->pieces[count] = tb_span_of(closing);
    node->piece_count = (uint32_t)count + 1;
    for (size_t i = 0; i < count; i++) {
        size_t first = i * NUMBERS_PER_TASK;
        task t = {array, first, i + 1 < count ? NUMBERS_PER_TASK : array->count - first,
                  &node->pieces[i]};
        tb_buffer_append(tasks, &t, sizeof t);
    }
}

static size_t cost(const task *t) {
    return t->count * element_size(t->array);
}

static int largest_first(const void *a, const void *b) {
    return (cost(a) < cost(b)) - (cost(a) > cost(b));
}

typedef struct encoding {
    const fbx_document *document;
    const task *tasks;
} encoding;

static tb_status encode(void *context, tb_range range, tb_log *log) {
    const encoding *self = context;
    const fbx_document *document = self->document;
    const task *t = &self->tasks[range.first];
    size_t size = 0;
    uint8_t *bytes = document->ascii ? encode_text(t, document->newline, &size)
                                     : encode_binary(t->array, document->big_endian, &size);
    bytes = tb_arena_adopt(document->arena, bytes);
    *t->piece = (tb_span){bytes, bytes ? size : 0};
    if (t->twin) {
        *t->twin = *t->piece;
    }
    TB_TRY(tb_carry_on(log));
    return bytes ? TB_OK : tb_out_of_memory(log);
}

tb_status tb_fbx_encode_arrays(fbx_document *document, const fbx_new_array *arrays, tb_log *log) {
    tb_buffer list = {0};
    for (const fbx_new_array *array = arrays; array; array = array->next) {
        add_tasks(document, array, &list);
    }
    task *tasks = tb_fbx_keep(document, &list);
    size_t count = list.size / sizeof *tasks;
    if (count == 0) {
        return TB_OK;
    }
    qsort(tasks, count, sizeof *tasks, largest_first);
    return tb_parallel_tasks((uint32_t)count, 1, encode, &(encoding){document, tasks}, log);
}
