#include "jobs/cache.h"

#include "base/session.h"

#include <stdlib.h>
#include <string.h>

/* A path as it was when a value was made. */
typedef struct look {
    const char *path;
    uint64_t state;
} look;

typedef struct entry {
    struct entry *next; /* the most recently used come first */
    job_cache *cache;   /* NULL once the entry is in no list */
    const cache_kind *kind;
    const char *key;
    void *value;
    size_t bytes;
    int users;
    job maker;
    job_observer observer;
    job *asker;   /* during the making */
    json_t *seen; /* the set of paths in `looks` */
    tb_buffer looks;
    bool unsettled; /* a file may change again without showing it, so the value is used once */
} entry;

struct job_cache {
    entry *entries;
    size_t most_bytes;
};

static void entry_free(entry *self) {
    if (self->value && self->kind->release) {
        self->kind->release(self->value);
    }
    tb_buffer_free(&self->looks);
    json_decref(self->seen);
    job_free(&self->maker);
    free(self);
}

/* Takes one unused entry that is over the budget out of the list. */
static entry *take_surplus(job_cache *cache) {
    size_t total = 0;
    entry **last_unused = NULL;
    for (entry **link = &cache->entries; *link; link = &(*link)->next) {
        total += (*link)->bytes;
        last_unused = (*link)->users == 0 ? link : last_unused;
    }
    entry *surplus = last_unused && total > cache->most_bytes ? *last_unused : NULL;
    if (surplus) {
        *last_unused = surplus->next;
    }
    return surplus;
}

/* Takes one unused entry out of the list, if its kind has more of those than it keeps. */
static entry *take_spare(job_cache *cache, const cache_kind *kind) {
    int count = 0;
    for (entry **link = &cache->entries; kind && kind->most_kept && *link; link = &(*link)->next) {
        entry *spare = *link;
        if (spare->kind == kind && spare->users == 0 && ++count > kind->most_kept) {
            *link = spare->next;
            return spare;
        }
    }
    return NULL;
}

static void trim(job_cache *cache, const cache_kind *kind) {
    for (;;) {
        entry *surplus = NULL;
#pragma omp critical(job_cache)
        {
            surplus = take_spare(cache, kind);
            surplus = surplus ? surplus : take_surplus(cache);
        }
        if (!surplus) {
            return;
        }
        entry_free(surplus);
    }
}

static void let_go(void *given) {
    entry *self = given;
    job_cache *cache = NULL;
    const cache_kind *kind = self->kind;
    bool orphan = false;
#pragma omp critical(job_cache)
    {
        cache = self->cache;
        orphan = --self->users == 0 && !cache;
    }
    if (orphan) {
        entry_free(self);
    } else if (cache) {
        trim(cache, kind);
    }
}

static void unlink_entry(entry *self) {
    entry **link = self->cache ? &self->cache->entries : NULL;
    while (link && *link != self) {
        link = &(*link)->next;
    }
    if (link) {
        *link = self->next;
    }
    self->cache = NULL;
}

static void put_first(job_cache *cache, entry *self) {
    unlink_entry(self);
    self->next = cache->entries;
    self->cache = cache;
    cache->entries = self;
}

static entry *take_match(job_cache *cache, const cache_kind *kind, const char *key) {
    entry *found = cache->entries;
    while (found && (found->kind != kind || strcmp(found->key, key) != 0)) {
        found = found->next;
    }
    if (found) {
        found->users++;
        put_first(cache, found);
    }
    return found;
}

static bool is_fresh(const entry *self) {
    const look *looks = (const look *)self->looks.data;
    for (size_t i = 0; i < self->looks.size / sizeof *looks; i++) {
        if (tb_file_state(looks[i].path, NULL) != looks[i].state) {
            return false;
        }
    }
    return true;
}

static entry *find(job_cache *cache, const cache_kind *kind, const char *key, job *work) {
    entry *found = NULL;
#pragma omp critical(job_cache)
    found = take_match(cache, kind, key);
    if (found && !is_fresh(found)) {
#pragma omp critical(job_cache)
        unlink_entry(found);
        let_go(found);
        return NULL;
    }
    const look *looks = found && work->observer ? (const look *)found->looks.data : NULL;
    for (size_t i = 0; looks && i < found->looks.size / sizeof *looks; i++) {
        work->observer->looked(work->observer->context, looks[i].path);
    }
    return found;
}

static void note_look(void *context, const char *path) {
    entry *self = context;
    const job_observer *outer = self->asker->observer;
    if (outer) {
        outer->looked(outer->context, path);
    }
    bool known = false;
#pragma omp critical(job_cache)
    {
        known = json_object_get(self->seen, path) != NULL;
        json_object_set_new_nocheck(self->seen, path, json_true());
    }
    if (known) {
        return;
    }
    bool settled = false;
    look now = {tb_arena_text(&self->maker.arena, path, strlen(path)),
                tb_file_state(path, &settled)};
#pragma omp critical(job_cache)
    {
        tb_buffer_append(&self->looks, &now, sizeof now);
        self->unsettled |= !settled || !now.path || self->looks.failed;
    }
}

static tb_status list(void *context, const char *folder, tb_arena *arena, tb_strings *paths,
                      tb_log *log) {
    const job_observer *outer = ((entry *)context)->asker->observer;
    return outer && outer->list ? outer->list(outer->context, folder, arena, paths, log)
                                : tb_folder_list(folder, arena, paths, log);
}

static tb_status make(entry *self, job *work, const char *key, const void *recipe) {
    job *maker = &self->maker;
    job_start(maker, NULL, work->folder);
    self->key = tb_arena_text(&maker->arena, key, strlen(key));
    self->value = tb_arena_alloc(&maker->arena, 1, self->kind->size);
    self->bytes = sizeof *self;
    self->asker = work;
    self->seen = json_object();
    self->observer = (job_observer){.looked = note_look, .list = list, .context = self};
    maker->observer = &self->observer;
    maker->given = work->given;
    tb_status status = self->key && self->value && self->seen
                           ? self->kind->make(maker, recipe, self->value, &self->bytes)
                           : tb_out_of_memory(&maker->log);
    maker->observer = NULL;
    maker->given = NULL;
    maker->folder = NULL;
    return status;
}

/* The job takes on what the maker read and said. */
static void inherit(job *work, const entry *self, tb_log *log) {
    tb_log_merge(log, &self->maker.log);
#pragma omp critical(job_inputs)
    {
        tb_buffer_append(&work->inputs, self->maker.inputs.data, self->maker.inputs.size);
        tb_buffer_append(&work->notes, self->maker.notes.data, self->maker.notes.size);
    }
}

tb_status job_cached(job *work, const cache_kind *kind, const char *key, const void *recipe,
                     const void **value, tb_log *log) {
    *value = NULL;
    if (!key) {
        return tb_out_of_memory(log);
    }
    const tb_session *session = tb_session_current();
    job_cache *cache = session ? session->cache : NULL;
    entry *self = cache ? find(cache, kind, key, work) : NULL;
    tb_status status = TB_OK;
    if (!self) {
        self = tb_alloc_zeroed(1, sizeof *self);
        if (!self) {
            return tb_out_of_memory(log);
        }
        self->kind = kind;
        self->users = 1;
        status = make(self, work, key, recipe);
        if (status == TB_OK) {
            self->maker.log.error[0] = 0; /* of an attempt that the maker got around */
        } else if (log) {
            log->error[0] = 0;
        }
        /* A maker that got around a cancelled read has made a value with something missing. */
        if (status == TB_OK && cache && !self->unsettled && !tb_cancelled()) {
#pragma omp critical(job_cache)
            put_first(cache, self);
        }
    }
    inherit(work, self, log);
    void *made = self->value;
    if (!tb_arena_defer(&work->arena, let_go, self)) {
        return tb_out_of_memory(log);
    }
    *value = status == TB_OK ? made : NULL;
    return status;
}

job_cache *job_cache_create(size_t most_bytes) {
    job_cache *cache = tb_alloc_zeroed(1, sizeof *cache);
    if (cache) {
        cache->most_bytes = most_bytes;
    }
    return cache;
}

void job_cache_free(job_cache *cache) {
    if (cache) {
        cache->most_bytes = 0;
        trim(cache, NULL);
        free(cache);
    }
}
