#include "formats/gradients/descriptor.h"

#include <math.h>

typedef struct parser {
    tb_reader *reader;
    tb_arena *arena;
    tb_log *log;
} parser;

/* A length of 0 stands for a four-letter code. */
static tb_span read_id(tb_reader *reader) {
    uint64_t length = tb_read_uint(reader, 4);
    return tb_read_span(reader, length ? length : 4);
}

static tb_span read_text(tb_reader *reader) {
    return tb_read_span(reader, 2 * tb_read_uint(reader, 4));
}

static double read_double(tb_reader *reader) {
    uint64_t bits = tb_read_uint(reader, sizeof bits);
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return isfinite(value) ? value : 0;
}

/* False if the type is not one of the plain ones. */
static bool read_plain(tb_reader *reader, tb_span type, tb_descriptor *value) {
    if (tb_starts_with(type, "TEXT")) {
        value->word = read_text(reader);
    } else if (tb_starts_with(type, "enum")) {
        read_id(reader);
        value->word = read_id(reader);
    } else if (tb_starts_with(type, "UntF")) {
        tb_read_span(reader, 4);
        value->number = read_double(reader);
    } else if (tb_starts_with(type, "doub")) {
        value->number = read_double(reader);
    } else if (tb_starts_with(type, "long")) {
        value->number = (double)tb_read_int(reader, 4);
    } else if (tb_starts_with(type, "bool")) {
        value->number = (double)tb_read_uint(reader, 1);
    } else if (tb_starts_with(type, "tdta")) {
        value->word = tb_read_span(reader, tb_read_uint(reader, 4));
    } else {
        return false;
    }
    return true;
}

static tb_status read_members(const parser *self, bool keyed, int depth, tb_descriptor *parent) {
    tb_reader *reader = self->reader;
    if (depth > TB_MAX_NESTING) {
        return tb_fail(self->log, TB_UNSUPPORTED, "its values nest over the limit of %d deep",
                       TB_MAX_NESTING);
    }
    if (keyed) {
        read_text(reader);
        parent->word = read_id(reader);
    }
    uint64_t count = tb_read_uint(reader, 4);
    tb_descriptor **link = &parent->first;
    for (; parent->count < count && !reader->overrun; parent->count++) {
        tb_descriptor *member = TB_NEW(self->arena, tb_descriptor, 1);
        if (!member) {
            return tb_out_of_memory(self->log);
        }
        *link = member;
        link = &member->next;
        member->key = keyed ? read_id(reader) : (tb_span){0};
        tb_span type = tb_read_span(reader, 4);
        bool object = tb_starts_with(type, "Objc") || tb_starts_with(type, "GlbO");
        if (object || tb_starts_with(type, "VlLs")) {
            TB_TRY(read_members(self, object, depth + 1, member));
        } else if (!read_plain(reader, type, member) && !reader->overrun) {
            return tb_fail(self->log, TB_BAD_INPUT,
                           "byte %zu: a value of an unknown type; export the gradients again",
                           reader->at - 4);
        }
    }
    return TB_OK;
}

tb_status tb_descriptor_read(tb_reader *reader, tb_arena *arena, tb_descriptor *object,
                             tb_log *log) {
    *object = (tb_descriptor){0};
    return read_members(&(parser){reader, arena, log}, true, 0, object);
}

const tb_descriptor *tb_descriptor_get(const tb_descriptor *object, const char *key) {
    static const tb_descriptor nothing = {0};
    for (const tb_descriptor *member = object->first; member; member = member->next) {
        if (member->key.size == strlen(key) && tb_starts_with(member->key, key)) {
            return member;
        }
    }
    return &nothing;
}
