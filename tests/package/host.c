/* A program that uses the shared library: host COMMAND OPTIONS_JSON. It prints from where in the
 * library its last callback came, counted from the call tb_version, and then the answer. */
#include <toonbake/toonbake.h>

#include <stdint.h>
#include <stdio.h>

#ifdef _WIN32
#include <windows.h>
#define VERSION_CALL GetProcAddress(GetModuleHandleA("toonbake.dll"), "tb_version")
#else
#define VERSION_CALL tb_version
#endif

static void note_caller(void *caller, tb_message_kind kind, const char *text) {
    (void)kind;
    (void)text;
    *(intptr_t *)caller = (intptr_t)__builtin_return_address(0);
}

int main(int count, char **words) {
    intptr_t caller = 0;
    char *answer = NULL;
    tb_context *context = tb_context_create(&(tb_host){.user = &caller, .message = note_caller});
    tb_status status = count == 3 ? tb_run(context, words[1], words[2], &answer) : TB_BAD_USAGE;
    printf("%lld %s\n", (long long)(caller - (intptr_t)VERSION_CALL), answer ? answer : "");
    tb_free(answer);
    tb_context_destroy(context);
    return (int)status;
}
