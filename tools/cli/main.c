#include "../studio/studio.h"
#include "arguments.h"
#include "console.h"
#include "help.h"
#include "process.h"

#include <string.h>

/* Lets the steps of one build share a character that each of them reads. */
#define CACHE_SIZE ((size_t)128 << 20)

static void show(console *screen, tb_message_kind kind, tb_buffer *page) {
    page->size -= page->size > 0; /* a message has no last line end */
    console_message(screen, kind, tb_buffer_text(page));
    tb_buffer_free(page);
}

static tb_status show_help(const invocation *call, tb_arena *arena, console *screen) {
    tb_buffer page = {0};
    if (call->command) {
        help_command(call->command, call->common, &page);
    } else {
        help_list(call->group, arena, &page);
    }
    show(screen, call->help ? TB_MESSAGE_ANSWER : TB_MESSAGE_NOTE, &page);
    if (!call->help) {
        console_refuse(screen, TB_BAD_USAGE, "name a command");
    }
    return call->help ? TB_OK : TB_BAD_USAGE;
}

/* The library finds or makes the project, and the server takes over from there. */
static tb_status run_studio(const invocation *call, console *screen) {
    tb_host host = console_host(screen);
    host.threads = call->threads;
    screen->json = false; /* the address comes first in any case */
    tb_context *context = tb_context_create(&host);
    char *plan = NULL;
    tb_status status =
        context ? tb_run_settings(context, "studio", call->settings, call->setting_count, &plan)
                : TB_OUT_OF_MEMORY;
    tb_context_destroy(context);
    tb_log log = {0};
    status = status == TB_OK ? studio_serve(plan, &host, &log) : status;
    screen->json = call->json;
    if (log.error[0]) {
        console_refuse(screen, status, log.error);
    } else if (call->json && plan) {
        console_result(screen, plan);
    }
    tb_free(plan);
    return status;
}

static tb_status run(const invocation *call, console *screen) {
    tb_host host = console_host(screen);
    host.threads = call->threads;
    host.cache_size = CACHE_SIZE;
    tb_context *context = tb_context_create(&host);
    if (!context) {
        console_refuse(screen, TB_OUT_OF_MEMORY, "out of memory");
        return TB_OUT_OF_MEMORY;
    }
    char *result = NULL;
    tb_status status = tb_run_settings(context, call->command->name, call->settings,
                                       call->setting_count, call->json ? &result : NULL);
    if (result) {
        console_result(screen, result);
    }
    tb_free(result);
    tb_context_destroy(context);
    return status;
}

int main(int count, char **words) {
    tb_arena arena = {0};
    tb_log log = {0};
    invocation call = {0};
    tb_status status = TB_OK;
    words = process_start(&count, words, &arena);
    bool version = words && count == 2 && strcmp(words[1], "--version") == 0;
    if (!version) {
        status = words ? arguments_parse(count - 1, words + 1, &arena, &call, &log)
                       : tb_out_of_memory(&log);
    }
    console screen = console_start(call.quiet, call.json && !call.help);
    if (status != TB_OK) {
        console_refuse(&screen, status, log.error);
    } else if (version) {
        tb_buffer page = {0};
        tb_buffer_print(&page, "toonbake %s\n", tb_version());
        show(&screen, TB_MESSAGE_ANSWER, &page);
    } else if (call.help || !call.command) {
        status = show_help(&call, &arena, &screen);
    } else if (strcmp(call.command->name, "studio") == 0) {
        status = run_studio(&call, &screen);
    } else {
        status = run(&call, &screen);
    }
    if (screen.deaf && status == TB_OK) {
        status = TB_IO_ERROR;
        console_message(&screen, TB_MESSAGE_ERROR, "cannot write to standard output");
    }
    tb_arena_free(&arena);
    return exit_code(status);
}
