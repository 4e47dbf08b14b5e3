/* The part of Godot's GDExtension interface that this extension uses, as of Godot 4.4. Declaring it
 * here lets the extension be built without Godot, which writes the whole of it with
 * `godot --dump-gdextension-interface`. */
#ifndef CS_GDEXTENSION_H
#define CS_GDEXTENSION_H

#include <stdint.h>

typedef enum gd_type {
    GD_NIL = 0,
    GD_BOOL = 1,
    GD_INT = 2,
    GD_FLOAT = 3,
    GD_STRING = 4,
    GD_VECTOR3 = 9,
    GD_VECTOR4 = 12,
    GD_QUATERNION = 15,
    GD_PROJECTION = 19,
    GD_STRING_NAME = 21,
    GD_OBJECT = 24,
    GD_CALLABLE = 25,
    GD_DICTIONARY = 27,
    GD_ARRAY = 28, /* every type after it is a packed array */
    GD_PACKED_BYTE_ARRAY = 29
} gd_type;

enum {
    GD_INITIALIZATION_SCENE = 2,
    GD_METHOD_FLAG_NORMAL = 1,
    GD_METHOD_FLAG_VARARG = 16,
    GD_METHOD_FLAG_STATIC = 32,
    GD_CALL_ERROR_TOO_MANY_ARGUMENTS = 3,
    GD_CALL_ERROR_TOO_FEW_ARGUMENTS = 4,
    GD_USAGE_DEFAULT = 6,
    GD_USAGE_NIL_IS_VARIANT = 1 << 17
};

/* Large enough for a Godot built with double precision. Zeroed, it is null. Godot's own may be
 * smaller, so one that Godot owns is never assigned to or from. */
typedef struct gd_variant {
    uint64_t opaque[5];
} gd_variant;

/* A String, a StringName or a packed array, outside a Variant. */
typedef struct gd_builtin {
    void *opaque[2];
} gd_builtin;

typedef struct gd_call_error {
    int32_t error, argument, expected;
} gd_call_error;

typedef struct gd_initialization {
    int32_t minimum_initialization_level;
    void *userdata;
    void (*initialize)(void *userdata, int32_t level);
    void (*deinitialize)(void *userdata, int32_t level);
} gd_initialization;

typedef struct gd_property_info {
    gd_type type;
    gd_builtin *name, *class_name;
    uint32_t hint;
    gd_builtin *hint_string;
    uint32_t usage;
} gd_property_info;

typedef struct gd_method_info {
    gd_builtin *name;
    void *method_userdata;
    void (*call_func)(void *userdata, void *instance, const gd_variant *const *arguments,
                      int64_t count, gd_variant *result, gd_call_error *error);
    void *ptrcall_func;
    uint32_t method_flags;
    uint8_t has_return_value;
    gd_property_info *return_value_info;
    int32_t return_value_metadata;
    uint32_t argument_count;
    gd_property_info *arguments_info;
    int32_t *arguments_metadata;
    uint32_t default_argument_count;
    gd_variant **default_arguments;
} gd_method_info;

typedef struct gd_class_info {
    uint8_t is_virtual, is_abstract, is_exposed, is_runtime;
    void *icon_path;
    void *unused_before[11];
    void *(*create_instance_func)(void *userdata, uint8_t notify);
    void (*free_instance_func)(void *userdata, void *instance);
    void *unused_after[4];
    void *class_userdata;
} gd_class_info;

typedef struct gd_binding_callbacks {
    void *create_callback, *free_callback, *reference_callback;
} gd_binding_callbacks;

typedef void (*gd_function)(void);
typedef gd_function (*gd_get_proc_address)(const char *name);
typedef void (*gd_converter)(void *to, const void *from);
typedef void (*gd_destructor)(void *value);

/* X(result, name, arguments) */
/* clang-format off */
#define GD_FUNCTIONS(X) \
    X(gd_type, variant_get_type, (const gd_variant *)) \
    X(void, variant_new_copy, (gd_variant *, const gd_variant *)) \
    X(void, variant_destroy, (gd_variant *)) \
    X(void, variant_construct, (gd_type, gd_variant *, const gd_variant *const *, int32_t, gd_call_error *)) \
    X(void, variant_call, (const gd_variant *, const gd_builtin *, const gd_variant *const *, int64_t, gd_variant *, gd_call_error *)) \
    X(void, variant_get, (const gd_variant *, const gd_variant *, gd_variant *, uint8_t *)) \
    X(void, variant_set, (gd_variant *, const gd_variant *, const gd_variant *, uint8_t *)) \
    X(void, variant_stringify, (const gd_variant *, gd_builtin *)) \
    X(uint64_t, variant_get_object_instance_id, (const gd_variant *)) \
    X(gd_destructor, variant_get_ptr_destructor, (gd_type)) \
    X(gd_converter, get_variant_from_type_constructor, (gd_type)) \
    X(gd_converter, get_variant_to_type_constructor, (gd_type)) \
    X(void, string_new_with_utf8_chars, (gd_builtin *, const char *)) \
    X(int64_t, string_to_utf8_chars, (const gd_builtin *, char *, int64_t)) \
    X(void, string_name_new_with_utf8_chars, (gd_builtin *, const char *)) \
    X(uint8_t *, packed_byte_array_operator_index, (gd_builtin *, int64_t)) \
    X(const uint8_t *, packed_byte_array_operator_index_const, (const gd_builtin *, int64_t)) \
    X(void *, global_get_singleton, (const gd_builtin *)) \
    X(void *, object_get_instance_from_id, (uint64_t)) \
    X(void, object_set_instance, (void *, const gd_builtin *, void *)) \
    X(void, object_set_instance_binding, (void *, void *, void *, const gd_binding_callbacks *)) \
    X(void *, object_get_instance_binding, (void *, void *, const gd_binding_callbacks *)) \
    X(void *, classdb_construct_object2, (const gd_builtin *)) \
    X(void, classdb_register_extension_class4, (void *, const gd_builtin *, const gd_builtin *, const gd_class_info *)) \
    X(void, classdb_register_extension_class_method, (void *, const gd_builtin *, const gd_method_info *)) \
    X(void, classdb_register_extension_class_integer_constant, (void *, const gd_builtin *, const gd_builtin *, const gd_builtin *, int64_t, uint8_t)) \
    X(void, classdb_unregister_extension_class, (void *, const gd_builtin *))
/* clang-format on */

typedef struct gd_interface {
    void *library;
/* NOLINTNEXTLINE(bugprone-macro-parentheses): these are parts of a declaration */
#define X(result, name, arguments) result(*name) arguments;
    GD_FUNCTIONS(X)
#undef X
} gd_interface;

extern gd_interface gd;

#endif
