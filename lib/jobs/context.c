/* The context, and running a command in it. */
#include "jobs/context.h"

#include "base/errand.h"
#include "base/json_print.h"
#include "jobs/cache.h"
#include "jobs/command.h"
#include "jobs/json_text.h"
#include "jobs/telling.h"
#include "jobs/twin.h"
#include "jobs/wildcard.h"
#include "toonbake/commands.h"

#include <stdlib.h>
#include <string.h>

#define FLOAT_DIGITS 7

struct tb_context {
    tb_host host;
    job_cache *cache;
};

tb_context *tb_context_create(const tb_host *host) {
    tb_context *context = tb_alloc_zeroed(1, sizeof *context);
    if (!context) {
        return NULL;
    }
    context->host = host ? *host : (tb_host){0};
    context->cache = job_cache_create(context->host.cache_size);
    if (!context->cache) {
        free(context);
        return NULL;
    }
    return context;
}

void tb_context_destroy(tb_context *context) {
    if (context) {
        tb_errands_finish();
        job_cache_free(context->cache);
        free(context);
    }
}

void context_begin(tb_context *context, tb_session *session) {
    const tb_host none = {0};
    tb_session_begin(session, context ? &context->host : &none, context ? context->cache : NULL);
}

void tb_free(void *result) {
    free(result);
}

/* The options of a run, in either of their forms. */
typedef struct request {
    const char *command;
    const char *json;
    const tb_setting *settings;
    size_t setting_count;
} request;

static tb_status add_setting(const option_rows *table, tb_setting setting, job *work) {
    if (!setting.name || !setting.value) {
        return tb_fail(&work->log, TB_BAD_USAGE, "a setting needs a name and a value");
    }
    const char *nearest = NULL;
    const option *row = options_find(table, setting.name, &nearest);
    const char *name = row ? row->name : setting.name;
    json_t *earlier = json_object_get(work->given, name);
    json_t *value = json_string_nocheck(setting.value);
    int failed = 0;
    if (row && option_repeats(row)) {
        failed = earlier ? json_array_append_new(earlier, value)
                         : json_object_set_new(work->given, name, json_pack("[o]", value));
    } else if (earlier && !json_equal(earlier, value)) {
        json_decref(value);
        return tb_fail(&work->log, TB_BAD_USAGE, "`%s` is given twice; keep one", name);
    } else {
        failed = json_object_set_new_nocheck(work->given, name, value);
    }
    return failed ? tb_out_of_memory(&work->log) : TB_OK;
}

static tb_status add_json(const option_rows *table, const char *text, job *work) {
    json_t *values = NULL;
    tb_status status = json_text_parse(tb_span_of(text), &values, &work->log);
    TB_TRY(tb_blame(&work->log, status == TB_BAD_INPUT ? TB_BAD_USAGE : status, "the options"));
    if (json_array_append_new(work->documents, values) != 0) {
        return tb_out_of_memory(&work->log);
    }
    status = options_overlay(table, values, work->given, &work->log);
    return status == TB_BAD_INPUT ? TB_BAD_USAGE : status;
}

static tb_status perform(const request *asked, job *work) {
    if (!asked->command || (asked->setting_count > 0 && !asked->settings)) {
        return tb_fail(&work->log, TB_BAD_USAGE, "the command or its options are NULL");
    }
    int index = 0;
    TB_TRY(tb_choose(command_name, asked->command, &index, TB_BAD_USAGE, &work->log));
    const command *chosen = commands[index];
    option_rows table;
    options_flatten(chosen->options, &table);
    TB_TRY(asked->json ? add_json(&table, asked->json, work) : TB_OK);
    for (size_t i = 0; i < asked->setting_count; i++) {
        TB_TRY(add_setting(&table, asked->settings[i], work));
    }
    TB_TRY(tb_carry_on(&work->log));
    TB_TRY(wildcard_expand_options(work, chosen->options));
    return command_run(chosen, work);
}

/* For the host to release with tb_free. */
static char *print_result(const json_t *result) {
    tb_buffer text = {0};
    tb_buffer_print_json(&text, result, JSON_REAL_PRECISION(FLOAT_DIGITS));
    if (text.failed) {
        tb_buffer_free(&text);
        return NULL;
    }
    tb_buffer_text(&text);
    return (char *)text.data;
}

static tb_status run_request(tb_context *context, const request *asked, char **result_json) {
    tb_session session;
    context_begin(context, &session);
    json_t *given = json_object();
    job work;
    job_start(&work, given, NULL);
    tb_report_progress(&work.log);
    tb_status status = given && work.result && work.documents ? perform(asked, &work)
                                                              : tb_out_of_memory(&work.log);
    if (status != TB_OK && session.stopped) {
        status = tb_carry_on(&work.log); /* whatever a job made of being stopped */
    }
    if (result_json) {
        *result_json = print_result(job_outcome(&work, status));
        status = *result_json || status != TB_OK ? status : tb_out_of_memory(&work.log);
    }
    job_tell(&work, status, NULL);
    job_free(&work);
    json_decref(given);
    tb_session_end(&session);
    return status;
}

tb_status tb_run(tb_context *context, const char *name, const char *options_json,
                 char **result_json) {
    TB_PREFER_TWIN(tb_run, context, name, options_json, result_json);
    return run_request(context, &(request){name, options_json}, result_json);
}

tb_status tb_run_settings(tb_context *context, const char *name, const tb_setting *settings,
                          size_t count, char **result_json) {
    TB_PREFER_TWIN(tb_run_settings, context, name, settings, count, result_json);
    return run_request(context, &(request){name, NULL, settings, count}, result_json);
}
