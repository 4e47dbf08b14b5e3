#include "server/http/library.h"

#include <dlfcn.h>
#include <string.h>

cs_lws_functions cs_lws;

static const struct {
    const char *name;
    void *pointer;
} functions[] = {
#define CS_ROW(name) {"lws_" #name, &cs_lws.name},
    CS_LWS_FUNCTIONS(CS_ROW)
#undef CS_ROW
};

int cs_lws_load(cs_error *error) {
    void *library = dlopen(CS_LWS_NAME, RTLD_NOW | RTLD_GLOBAL);
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
        void *address = library ? dlsym(library, functions[i].name) : NULL;
        if (!address)
            return cs_fail(error, CS_E_NOT_FOUND, "--http needs libwebsockets: %s", dlerror());
        memcpy(functions[i].pointer, &address, sizeof address);
    }
    return CS_OK;
}
