#include "client/bindings/godot/variant.h"

#include <assert.h>
#include <stddef.h>
#include <string.h>

/* Godot's own are bytes too, so they come back in integer registers. */
typedef struct vector3 {
    uint8_t bytes[3 * sizeof(float)];
} vector3;

enum { TYPE_INT = 2, TYPE_REAL = 3, OPTIONS_API_OFFSET = 56 };

/* (offset, result, name, arguments). A string is one pointer, and so is a string in UTF-8. */
#define GODOT_API(X)                                                                               \
    X(2712, cs_variant *, array_at, void *, int)                                                   \
    X(2728, void, array_append, void *, const cs_variant *)                                        \
    X(4096, int, type_of, const cs_variant *)                                                      \
    X(4104, void, new_copy, cs_variant *, const cs_variant *)                                      \
    X(4136, void, new_int, cs_variant *, int64_t)                                                  \
    X(4144, void, new_real, cs_variant *, double)                                                  \
    X(4152, void, new_string, cs_variant *, void **)                                               \
    X(4176, void, new_vector3, cs_variant *, const float *)                                        \
    X(4200, void, new_quat, cs_variant *, const float *)                                           \
    X(4352, int64_t, as_int, const cs_variant *)                                                   \
    X(4360, double, as_real, const cs_variant *)                                                   \
    X(4368, void *, as_string, const cs_variant *)                                                 \
    X(4392, vector3, as_vector3, const cs_variant *)                                               \
    X(4552, cs_variant, call, cs_variant *, void **, const cs_variant **, int, int *)              \
    X(4600, void, destroy, cs_variant *)                                                           \
    X(4616, const char *, utf8_data, void **)                                                      \
    X(4624, void, utf8_destroy, void **)                                                           \
    X(5464, void *, string_to_utf8, void **)                                                       \
    X(5488, void *, string_from_utf8, const char *)                                                \
    X(5808, void, string_destroy, void **)

static struct {
/* NOLINTNEXTLINE(bugprone-macro-parentheses): these are declarations */
#define DECLARE(offset, result, name, ...) result (*name)(__VA_ARGS__);
    GODOT_API(DECLARE)
} godot;

void godot_gdnative_init(const void *options) {
    const char *api;
    memcpy(&api, (const char *)options + OPTIONS_API_OFFSET, sizeof api);
#define FIND(offset, result, name, ...) memcpy(&godot.name, api + (offset), sizeof godot.name);
    GODOT_API(FIND)
}

void godot_gdnative_terminate(const void *options) {
    (void)options;
}

static const cs_variant *next(cs_call *call) {
    return godot.array_at(call->array, call->next++);
}

int64_t cs_call_int(cs_call *call) {
    return godot.as_int(next(call));
}

double cs_call_real(cs_call *call) {
    return godot.as_real(next(call));
}

void cs_call_vector(cs_call *call, double xyz[3]) {
    vector3 vector = godot.as_vector3(next(call));
    float floats[3];
    memcpy(floats, &vector, sizeof floats);
    for (int i = 0; i < 3; i++)
        xyz[i] = floats[i];
}

const char *cs_call_text(cs_call *call) {
    assert((size_t)call->text_count < sizeof call->texts / sizeof *call->texts);
    void *string = godot.as_string(next(call)), **utf8 = &call->texts[call->text_count++];
    *utf8 = godot.string_to_utf8(&string);
    godot.string_destroy(&string);
    const char *text = godot.utf8_data(utf8);
    return *text ? text : NULL;
}

cs_variant cs_call_variant(cs_call *call) {
    cs_variant copy;
    godot.new_copy(&copy, next(call));
    return copy;
}

static cs_variant of_int(int64_t value) {
    cs_variant variant;
    godot.new_int(&variant, value);
    return variant;
}

static cs_variant of_real(double value) {
    cs_variant variant;
    godot.new_real(&variant, value);
    return variant;
}

static cs_variant of_vector(const double xyz[3]) {
    cs_variant variant;
    godot.new_vector3(&variant, (float[]){xyz[0], xyz[1], xyz[2]});
    return variant;
}

static cs_variant of_text(const char *text) {
    cs_variant variant;
    void *string = godot.string_from_utf8(text);
    godot.new_string(&variant, &string);
    godot.string_destroy(&string);
    return variant;
}

static void give(cs_call *call, const char *key, cs_variant value) {
    cs_variant name = of_text(key);
    godot.array_append(call->array, &name);
    godot.array_append(call->array, &value);
    godot.destroy(&name);
    godot.destroy(&value);
}

void cs_call_give_int(cs_call *call, const char *key, int64_t value) {
    give(call, key, of_int(value));
}

void cs_call_give_real(cs_call *call, const char *key, double value) {
    give(call, key, of_real(value));
}

void cs_call_give_vector(cs_call *call, const char *key, const double xyz[3]) {
    give(call, key, of_vector(xyz));
}

void cs_call_give_quat(cs_call *call, const char *key, const double xyzw[4]) {
    cs_variant variant;
    godot.new_quat(&variant, (float[]){xyzw[0], xyzw[1], xyzw[2], xyzw[3]});
    give(call, key, variant);
}

void cs_call_give_text(cs_call *call, const char *key, const char *text) {
    give(call, key, of_text(text));
}

cs_variant cs_call_end(cs_call *call, int64_t result) {
    while (call->text_count)
        godot.utf8_destroy(&call->texts[--call->text_count]);
    return of_int(result);
}

cs_variant cs_call_end_real(cs_call *call, double result) {
    cs_call_end(call, 0);
    return of_real(result);
}

void cs_variant_free(cs_variant *variant) {
    godot.destroy(variant);
}

double cs_variant_cast(void *user, const double *from, const double *to, double radius) {
    cs_variant start = of_vector(from), end = of_vector(to), size = of_real(radius);
    void *method = godot.string_from_utf8("call_func");
    int error[3];
    cs_variant result =
        godot.call(user, &method, (const cs_variant *[]){&start, &end, &size}, 3, error);
    /* A script that fails gives null, which must not read as a wall at the very start. */
    int type = godot.type_of(&result);
    double share = type == TYPE_REAL || type == TYPE_INT ? godot.as_real(&result) : 1;
    godot.string_destroy(&method);
    godot.destroy(&result);
    return share;
}
