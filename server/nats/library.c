#include "server/nats/library.h"

#include <dlfcn.h>
#include <string.h>

cs_nats_functions libnats;

static const struct {
    const char *name;
    void *pointer;
} functions[] = {
#define CS_ROW(name) {#name, &libnats.name},
    CS_NATS_FUNCTIONS(CS_ROW)
#undef CS_ROW
};

int cs_nats_load(cs_error *error) {
    void *library = dlopen(CS_NATS_NAME, RTLD_NOW);
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
        void *address = library ? dlsym(library, functions[i].name) : NULL;
        if (!address)
            return cs_fail(error, CS_E_NOT_FOUND, "--nats needs libnats: %s", dlerror());
        memcpy(functions[i].pointer, &address, sizeof address);
    }
    return CS_OK;
}
