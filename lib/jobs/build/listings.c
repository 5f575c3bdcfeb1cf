#include "jobs/build/listings.h"

#include "base/fingerprint.h"

#include <stdlib.h>
#include <string.h>

/* Only large folders are worth keeping, and keeping few keeps the search for one short. */
#define LEAST_KEPT_ENTRIES 32

typedef struct listing {
    struct listing *next;
    int users;
    tb_arena arena;
    const char *folder;
    tb_strings paths;
    const build_step **owners; /* by path; NULL if no step writes any of them */
    uint64_t unowned_names;    /* a fingerprint */
} listing;

static void let_go(void *given) {
    listing *self = given;
    int users = 0;
#pragma omp critical(listings)
    users = --self->users;
    if (users == 0) {
        tb_arena_free(&self->arena);
        free(self);
    }
}

void listings_forget(listings *self) {
    listing *each = NULL;
#pragma omp critical(listings)
    {
        each = self->folders;
        self->folders = NULL;
        self->writes++;
    }
    while (each) {
        listing *next = each->next;
        let_go(each);
        each = next;
    }
}

static uint64_t add_name(uint64_t names, const char *path) {
    const char *name = tb_path_name(path);
    return name[0] == '.' ? names : tb_fingerprint(names, name, strlen(name) + 1);
}

static tb_status read_listing(const build_plan *plan, const char *folder, listing *self,
                              tb_log *log) {
    TB_TRY(tb_folder_list(folder, &self->arena, &self->paths, log));
    self->folder = tb_arena_text(&self->arena, folder, strlen(folder));
    const char *folder_key = plan_key(plan, &self->arena, folder);
    const char *linked = folder_key ? plan_linked_key(plan, &self->arena, folder_key) : NULL;
    folder_key = linked ? linked : folder_key;
    const build_step **owners = TB_NEW(&self->arena, const build_step *, self->paths.count);
    if (!self->folder || !folder_key || !owners) {
        return tb_out_of_memory(log);
    }
    for (size_t i = 0; i < self->paths.count; i++) {
        const char *key =
            tb_path_join(&self->arena, folder_key, tb_path_name(self->paths.items[i]));
        owners[i] = key ? plan_owner(plan, key) : NULL;
        if (owners[i]) {
            self->owners = owners;
        } else if (!key || !json_object_get(plan->output_folders, key)) {
            self->unowned_names = add_name(self->unowned_names, self->paths.items[i]);
        }
    }
    return TB_OK;
}

static listing *take_kept(listings *self, const char *folder) {
    listing *found = NULL;
#pragma omp critical(listings)
    for (found = self->folders; found; found = found->next) {
        if (strcmp(found->folder, folder) == 0) {
            found->users++;
            break;
        }
    }
    return found;
}

/* A listing that was begun before a step wrote is not kept, since it may lack that step's file. */
static void keep(listings *self, listing *made, unsigned begun_at) {
#pragma omp critical(listings)
    if (begun_at == self->writes) {
        made->users++;
        made->next = self->folders;
        self->folders = made;
    }
}

static tb_status find(listings *self, const char *folder, tb_arena *arena, const listing **found,
                      tb_log *log) {
    listing *each = take_kept(self, folder);
    tb_status status = TB_OK;
    if (!each) {
        each = tb_alloc_zeroed(1, sizeof *each);
        if (!each) {
            return tb_out_of_memory(log);
        }
        each->users = 1;
        unsigned begun_at = self->writes;
        status = read_listing(self->plan, folder, each, log);
        if (status == TB_OK && each->paths.count >= LEAST_KEPT_ENTRIES) {
            keep(self, each, begun_at);
        }
    }
    *found = each;
    return tb_arena_defer(arena, let_go, each) ? status : tb_out_of_memory(log);
}

tb_status listings_paths(listings *self, const build_step *step, const char *folder,
                         tb_arena *arena, tb_strings *paths, tb_log *log) {
    const listing *all = NULL;
    TB_TRY(find(self, folder, arena, &all, log));
    *paths = (tb_strings){0};
    for (size_t i = 0; i < all->paths.count; i++) {
        const build_step *owner = all->owners ? all->owners[i] : NULL;
        if ((!owner || step_needs(self->plan, step, owner)) &&
            !tb_strings_add(paths, arena, all->paths.items[i])) {
            return tb_out_of_memory(log);
        }
    }
    return TB_OK;
}

digest listings_digest(listings *self, const build_step *step, const char *folder,
                       tb_arena *arena) {
    const listing *all = NULL;
    if (find(self, folder, arena, &all, NULL) != TB_OK) {
        return (digest){DIGEST_OF_NOTHING};
    }
    uint64_t names = all->unowned_names;
    for (size_t i = 0; all->owners && i < all->paths.count; i++) {
        if (all->owners[i] && step_needs(self->plan, step, all->owners[i])) {
            names = add_name(names, all->paths.items[i]);
        }
    }
    return digest_of(&(tb_span){(const uint8_t *)&names, sizeof names}, 1);
}
