#include "jobs/check/waivers.h"

#include "jobs/wildcard.h"

#include <string.h>

const option waiver_options[] = {
    {"code", OPTION_CHOICE, offsetof(waiver, code), "CODE", "The finding to accept",
     .required = true, .choices = tb_code_name},
    {"file", OPTION_TEXT, offsetof(waiver, file), "PATTERN",
     "The files that it is accepted in; a bare name matches in any folder", "all"},
    {"reason", OPTION_TEXT, offsetof(waiver, reason), "TEXT", "Why it is fine", .required = true},
    {0},
};

tb_status waivers_read(job *work, json_t *value, const char *folder, waiver_list *list) {
    static const option row = {"waivers", OPTION_LIST, .members = waiver_options,
                               .item_size = sizeof(waiver)};
    option_source source = {&work->arena, &work->log, folder};
    *list = (waiver_list){0};
    return value ? tb_blame(&work->log, option_apply(&row, value, &source, list), "\"waivers\"")
                 : TB_OK;
}

/* With forward slashes, and starting in any folder if it names none. */
static const char *pattern_of(tb_arena *arena, const char *file) {
    bool bare = strpbrk(file, "/\\") == NULL;
    char *pattern = tb_arena_format(arena, "%s%s", bare ? "**/" : "", file);
    for (char *at = pattern; at && (at = strchr(at, '\\')); at++) {
        *at = '/';
    }
    return pattern && strncmp(pattern, "./", 2) == 0 ? pattern + 2 : pattern;
}

/* `key` is the file's path from where the patterns start. */
static tb_status apply_one(job *work, waiver *rule, const char *key, tb_findings *findings) {
    const char *pattern = pattern_of(&work->arena, rule->file ? rule->file : "*");
    if (!key || !pattern) {
        return tb_out_of_memory(&work->log);
    }
    bool covers = wildcard_matches(pattern, key) || wildcard_matches(pattern, tb_path_name(key));
    for (size_t i = 0; covers && i < findings->count; i++) {
        tb_finding *finding = &findings->items[i];
        if (finding->code == rule->code) {
            finding->waived = finding->waived ? finding->waived : rule->reason;
            rule->used = true;
        }
    }
    return TB_OK;
}

tb_status waivers_apply(job *work, waiver_list list, const char *folder, asset *item) {
    if (item->findings.count == 0 || list.count == 0) {
        return TB_OK;
    }
    const char *key = tb_path_relative(&work->arena, folder, item->path);
    for (size_t i = 0; i < list.count; i++) {
        TB_TRY(apply_one(work, &list.items[i], key, &item->findings));
    }
    return TB_OK;
}
