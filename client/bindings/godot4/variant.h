/* Making and reading Godot's Variants.
 *
 * Everything goes through Variant calls by name, so nothing depends on Godot's method hashes or on
 * the precision of its vectors. The caller frees a Variant that is returned. A function that takes
 * a Variant by value frees it; one that takes a pointer only reads it.
 */
#ifndef CS_GODOT4_VARIANT_H
#define CS_GODOT4_VARIANT_H

#include "client/bindings/godot4/gdextension.h"

#include <stdbool.h>
#include <stddef.h>

#define GD_NULL ((gd_variant){{0}})

/* False if this Godot lacks a function. */
bool gd_load(gd_get_proc_address get, void *library);

gd_builtin gd_name(const char *text);
void gd_free_name(gd_builtin name);
void gd_free(gd_variant value);
gd_variant gd_copy(const gd_variant *value);

/* The type's default: 0, "", {} and so on. */
gd_variant gd_empty(gd_type type);
gd_variant gd_bool(bool value);
gd_variant gd_int(int64_t value);
gd_variant gd_float(double value);
gd_variant gd_text(const char *text);
gd_variant gd_bytes(const void *data, size_t size);
gd_variant gd_object(void *object);
/* A Vector3, a Vector4 or a Quaternion. */
gd_variant gd_vector(gd_type type, const double *parts);

/* From a bool, an int or a float. */
double gd_to_float(const gd_variant *value);
int64_t gd_to_int(const gd_variant *value);
/* Any value, as str() gives it. The caller frees it; NULL if out of memory. */
char *gd_to_text(const gd_variant *value);
/* The data of a PackedByteArray that is not empty. It lasts as long as the Variant. */
const void *gd_to_bytes(const gd_variant *value);

/* Null if the call fails. It frees the `count` arguments, of which there are at most 4. */
gd_variant gd_invoke(const gd_variant *self, const char *method, gd_variant *arguments, int count);
int64_t gd_size(const gd_variant *container);
gd_variant gd_get(const gd_variant *container, gd_variant key);
void gd_set(gd_variant *container, gd_variant key, gd_variant value);
/* An Array of `size` nulls. */
gd_variant gd_array(size_t size);
/* The system's path for one that starts with res:// or user://. */
gd_variant gd_global_path(const gd_variant *path);

#endif
