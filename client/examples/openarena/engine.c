#include "engine.h"

#include <dlfcn.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* No call of the game's has more. Like the engine, this module always reads that many. */
enum { ARGUMENTS = 15 };

system_call engine;
intptr_t (*game)(int command, int a, int b, int c);

static call_filter filter_call;
static void *library;

static intptr_t forward(intptr_t number, ...) {
    intptr_t a[ARGUMENTS], answer = 0;
    va_list list;
    va_start(list, number);
    for (int i = 0; i < ARGUMENTS; i++)
        a[i] = va_arg(list, intptr_t);
    va_end(list);
    if (filter_call(number, a, &answer))
        return answer;
    return engine(number, a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11],
                  a[12], a[13], a[14]);
}

void load_game(system_call call, const char *module, call_filter filter) {
    char path[128];
    snprintf(path, sizeof path, "/usr/lib/openarena/baseoa/%s", module);
    engine = call;
    filter_call = filter;
    library = dlopen(path, RTLD_NOW);
    if (!library) {
        engine(CALL_ERROR, dlerror());
        return;
    }
    game = dlsym(library, "vmMain");
    void (*enter)(system_call) = dlsym(library, "dllEntry");
    enter(forward);
}

void unload_game(void) {
    dlclose(library);
}

void complain(const char *cause) {
    static char last[320];
    char line[sizeof last];
    snprintf(line, sizeof line, "camsync: %s\n", cause);
    if (strcmp(line, last) != 0)
        engine(CALL_PRINT, memcpy(last, line, sizeof last));
}
