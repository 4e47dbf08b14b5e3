#include "client/bindings/godot4/variant.h"

#include <stdlib.h>
#include <string.h>

gd_interface gd;

bool gd_load(gd_get_proc_address get, void *library) {
    bool complete = true;
    gd.library = library;
/* NOLINTNEXTLINE(bugprone-macro-parentheses): these are parts of a type */
#define X(result, name, arguments) complete &= !!(gd.name = (result(*) arguments)get(#name));
    GD_FUNCTIONS(X)
#undef X
    return complete;
}

gd_builtin gd_name(const char *text) {
    gd_builtin name = {{0}};
    gd.string_name_new_with_utf8_chars(&name, text);
    return name;
}

void gd_free_name(gd_builtin name) {
    gd.variant_get_ptr_destructor(GD_STRING_NAME)(&name);
}

void gd_free(gd_variant value) {
    gd.variant_destroy(&value);
}

gd_variant gd_copy(const gd_variant *value) {
    gd_variant copy;
    gd.variant_new_copy(&copy, value);
    return copy;
}

static gd_variant wrap(gd_type type, const void *value) {
    gd_variant made = GD_NULL;
    gd.get_variant_from_type_constructor(type)(&made, value);
    return made;
}

gd_variant gd_empty(gd_type type) {
    gd_variant made = GD_NULL;
    if (type != GD_NIL && type != GD_OBJECT)
        gd.variant_construct(type, &made, NULL, 0, &(gd_call_error){0});
    return made;
}

gd_variant gd_bool(bool value) {
    return wrap(GD_BOOL, &(uint8_t){value});
}

gd_variant gd_int(int64_t value) {
    return wrap(GD_INT, &value);
}

gd_variant gd_float(double value) {
    return wrap(GD_FLOAT, &value);
}

gd_variant gd_object(void *object) {
    return wrap(GD_OBJECT, &object);
}

gd_variant gd_text(const char *text) {
    gd_builtin string = {{0}};
    gd.string_new_with_utf8_chars(&string, text ? text : "");
    gd_variant made = wrap(GD_STRING, &string);
    gd.variant_get_ptr_destructor(GD_STRING)(&string);
    return made;
}

static gd_variant sized(gd_type type, size_t size) {
    gd_variant made = gd_empty(type), count = gd_int((int64_t)size);
    gd_free(gd_invoke(&made, "resize", &count, 1));
    return made;
}

gd_variant gd_array(size_t size) {
    return sized(GD_ARRAY, size);
}

gd_variant gd_bytes(const void *data, size_t size) {
    gd_variant made = sized(GD_PACKED_BYTE_ARRAY, size);
    if (gd_size(&made) == 0)
        return made;
    gd_builtin bytes = {{0}};
    gd.get_variant_to_type_constructor(GD_PACKED_BYTE_ARRAY)(&bytes, &made);
    gd_free(made);
    memcpy(gd.packed_byte_array_operator_index(&bytes, 0), data, size);
    made = wrap(GD_PACKED_BYTE_ARRAY, &bytes);
    gd.variant_get_ptr_destructor(GD_PACKED_BYTE_ARRAY)(&bytes);
    return made;
}

gd_variant gd_vector(gd_type type, const double *parts) {
    int count = type == GD_VECTOR3 ? 3 : 4;
    gd_variant numbers[4], made = GD_NULL;
    const gd_variant *arguments[] = {numbers, numbers + 1, numbers + 2, numbers + 3};
    for (int i = 0; i < count; i++)
        numbers[i] = gd_float(parts[i]);
    gd.variant_construct(type, &made, arguments, count, &(gd_call_error){0});
    return made;
}

int64_t gd_to_int(const gd_variant *value) {
    gd_type type = gd.variant_get_type(value);
    int64_t whole = 0;
    uint8_t truth = 0;
    if (type == GD_INT)
        gd.get_variant_to_type_constructor(GD_INT)(&whole, value);
    else if (type == GD_BOOL)
        gd.get_variant_to_type_constructor(GD_BOOL)(&truth, value);
    return type == GD_BOOL ? truth : whole;
}

double gd_to_float(const gd_variant *value) {
    double number = 0;
    if (gd.variant_get_type(value) != GD_FLOAT)
        return (double)gd_to_int(value);
    gd.get_variant_to_type_constructor(GD_FLOAT)(&number, value);
    return number;
}

char *gd_to_text(const gd_variant *value) {
    gd_builtin string = {{0}};
    gd.variant_stringify(value, &string);
    int64_t size = gd.string_to_utf8_chars(&string, NULL, 0);
    char *text = calloc((size_t)size + 1, 1);
    if (text)
        gd.string_to_utf8_chars(&string, text, size);
    gd.variant_get_ptr_destructor(GD_STRING)(&string);
    return text;
}

const void *gd_to_bytes(const gd_variant *value) {
    gd_builtin shared = {{0}};
    gd.get_variant_to_type_constructor(GD_PACKED_BYTE_ARRAY)(&shared, value);
    const void *data = gd.packed_byte_array_operator_index_const(&shared, 0);
    gd.variant_get_ptr_destructor(GD_PACKED_BYTE_ARRAY)(&shared);
    return data;
}

gd_variant gd_invoke(const gd_variant *self, const char *method, gd_variant *arguments, int count) {
    const gd_variant *pointers[4] = {0};
    for (int i = 0; i < count; i++)
        pointers[i] = &arguments[i];
    gd_builtin name = gd_name(method);
    gd_variant result = GD_NULL;
    gd.variant_call(self, &name, pointers, count, &result, &(gd_call_error){0});
    gd_free_name(name);
    for (int i = 0; i < count; i++)
        gd_free(arguments[i]);
    return result;
}

int64_t gd_size(const gd_variant *container) {
    gd_variant size = gd_invoke(container, "size", NULL, 0);
    return gd_to_int(&size);
}

gd_variant gd_get(const gd_variant *container, gd_variant key) {
    gd_variant value = GD_NULL;
    gd.variant_get(container, &key, &value, &(uint8_t){0});
    gd_free(key);
    return value;
}

void gd_set(gd_variant *container, gd_variant key, gd_variant value) {
    gd.variant_set(container, &key, &value, &(uint8_t){0});
    gd_free(key);
    gd_free(value);
}

gd_variant gd_global_path(const gd_variant *path) {
    gd_builtin name = gd_name("ProjectSettings");
    gd_variant settings = gd_object(gd.global_get_singleton(&name)), argument = gd_copy(path);
    gd_variant global = gd_invoke(&settings, "globalize_path", &argument, 1);
    gd_free(settings);
    gd_free_name(name);
    return global;
}
