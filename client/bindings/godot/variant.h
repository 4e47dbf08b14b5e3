/* As much of GDNative 1.0, on x86-64, as the shim needs. Debian ships no Godot headers, so each
 * function is found by its offset in the API struct, which Godot 3 only ever adds to. */
#ifndef CS_GODOT_VARIANT_H
#define CS_GODOT_VARIANT_H

#include <stdbool.h>
#include <stdint.h>

#define CS_GODOT_EXPORT __attribute__((visibility("default")))

typedef struct cs_variant {
    uint64_t opaque[3];
} cs_variant;

/* A call from GDScript. Its arguments are read in order, and its outputs are appended to the same
 * array, each after its key. */
typedef struct cs_call {
    void *array;
    int next;
    int text_count;
    void *texts[5];
} cs_call;

int64_t cs_call_int(cs_call *call);
double cs_call_real(cs_call *call);
void cs_call_vector(cs_call *call, double xyz[3]);
/* NULL for an empty string. It lasts until cs_call_end. */
const char *cs_call_text(cs_call *call);
/* A copy, for cs_variant_free. */
cs_variant cs_call_variant(cs_call *call);

void cs_call_give_int(cs_call *call, const char *key, int64_t value);
void cs_call_give_real(cs_call *call, const char *key, double value);
void cs_call_give_vector(cs_call *call, const char *key, const double xyz[3]);
void cs_call_give_quat(cs_call *call, const char *key, const double xyzw[4]);
void cs_call_give_text(cs_call *call, const char *key, const char *text);
cs_variant cs_call_end(cs_call *call, int64_t result);
cs_variant cs_call_end_real(cs_call *call, double result);

void cs_variant_free(cs_variant *variant);
/* A camsync_cast_fn whose `user` is the variant of a FuncRef. */
double cs_variant_cast(void *user, const double *from, const double *to, double radius);

CS_GODOT_EXPORT void godot_gdnative_init(const void *options);
CS_GODOT_EXPORT void godot_gdnative_terminate(const void *options);

#endif
