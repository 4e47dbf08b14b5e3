/* What api.gd calls: every function of the headers, with addresses for its pointers, and the means
 * to fill and read the memory at an address. */
#include "client/bindings/godot/variant.h"

#include <camsync_direct.h>
#include <camsync_host.h>
#include <camsync_level.h>
#include <stdlib.h>
#include <string.h>

#define EXPORT(name)                                                                               \
    static cs_variant run_##name(cs_call *call);                                                   \
    CS_GODOT_EXPORT cs_variant camsync_godot_##name(void *array);                                  \
    cs_variant camsync_godot_##name(void *array) {                                                 \
        return run_##name(&(cs_call){.array = array});                                             \
    }                                                                                              \
    static cs_variant run_##name(cs_call *call)

static void *cs_call_address(cs_call *call) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): a script can hold a pointer in no other way */
    return (void *)(intptr_t)cs_call_int(call);
}

EXPORT(allocate) {
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): the script frees it */
    return cs_call_end(call, (intptr_t)calloc(1, (size_t)cs_call_int(call)));
}

EXPORT(free) {
    free(cs_call_address(call));
    return cs_call_end(call, 0);
}

EXPORT(write_text) {
    char *to = cs_call_address(call);
    const char *text = cs_call_text(call);
    if (text)
        memcpy(to, text, strlen(text) + 1);
    return cs_call_end(call, 0);
}

EXPORT(read_text) {
    cs_call_give_text(call, "text", cs_call_address(call));
    return cs_call_end(call, 0);
}

/* The shim is for x86-64, so an integer's low bytes come first. */
typedef union number {
    int64_t whole;
    int32_t signed_32;
    double real;
    float single;
} number;

EXPORT(write) {
    char *to = cs_call_address(call);
    size_t size = (size_t)cs_call_int(call);
    bool real = cs_call_int(call);
    for (int64_t count = cs_call_int(call); count > 0; count--, to += size) {
        number value;
        if (!real)
            value.whole = cs_call_int(call);
        else if (size == sizeof(float))
            value.single = (float)cs_call_real(call);
        else
            value.real = cs_call_real(call);
        memcpy(to, &value, size);
    }
    return cs_call_end(call, 0);
}

EXPORT(read) {
    const char *from = cs_call_address(call);
    size_t size = (size_t)cs_call_int(call);
    bool real = cs_call_int(call), is_signed_32 = cs_call_int(call);
    for (int64_t count = cs_call_int(call); count > 0; count--, from += size) {
        number value = {0};
        memcpy(&value, from, size);
        if (real)
            cs_call_give_real(call, "item", size == sizeof(float) ? value.single : value.real);
        else
            cs_call_give_int(call, "item", is_signed_32 ? value.signed_32 : value.whole);
    }
    return cs_call_end(call, 0);
}

#include "client/bindings/godot/calls.inc"
