/* The entry point: registers the classes, methods and constants of api.h with Godot. */
#include "client/bindings/godot4/api.h"

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT __attribute__((visibility("default")))
#endif

typedef struct property_names {
    gd_builtin name, class_name, hint;
} property_names;

static gd_property_info describe(const cs_argument *argument, property_names *names) {
    *names = (property_names){.name = gd_name(argument->name),
                              .class_name = gd_name(argument->class_name)};
    return (gd_property_info){.type = argument->type,
                              .name = &names->name,
                              .class_name = &names->class_name,
                              .hint_string = &names->hint,
                              .usage = GD_USAGE_DEFAULT |
                                       (argument->type == GD_NIL ? GD_USAGE_NIL_IS_VARIANT : 0)};
}

/* Godot calls a VARARG method with Variants only, so there is no second, typed way in to write. */
static void register_method(const cs_class *class, const gd_builtin *class_name,
                            const cs_method *method) {
    property_names names[CS_ARGUMENTS_MAX + 1];
    gd_property_info described[CS_ARGUMENTS_MAX + 1] = {describe(&method->result, names)};
    gd_variant defaults[CS_ARGUMENTS_MAX], *default_pointers[CS_ARGUMENTS_MAX];
    int count = 0;
    for (; method->arguments[count].name; count++)
        described[count + 1] = describe(&method->arguments[count], &names[count + 1]);
    for (int i = 0; i < method->optional; i++) {
        defaults[i] = gd_empty(method->arguments[count - method->optional + i].type);
        default_pointers[i] = &defaults[i];
    }
    gd_builtin name = gd_name(method->name);
    gd_method_info info = {.name = &name,
                           .method_userdata = (void *)method,
                           .call_func = cs_method_call,
                           .method_flags = GD_METHOD_FLAG_NORMAL | GD_METHOD_FLAG_VARARG |
                                           (class->close ? 0 : GD_METHOD_FLAG_STATIC),
                           .has_return_value = true,
                           .return_value_info = described,
                           .argument_count = (uint32_t)count,
                           .arguments_info = described + 1,
                           .arguments_metadata = (int32_t[CS_ARGUMENTS_MAX]){0},
                           .default_argument_count = (uint32_t)method->optional,
                           .default_arguments = default_pointers};
    gd.classdb_register_extension_class_method(gd.library, class_name, &info);
    gd_free_name(name);
    for (int i = 0; i < method->optional; i++)
        gd_free(defaults[i]);
    for (int i = 0; i <= count; i++) {
        gd_free_name(names[i].name);
        gd_free_name(names[i].class_name);
    }
}

static void register_constants(const gd_builtin *class_name) {
    for (const cs_constant *constant = cs_constants; constant->name; constant++) {
        gd_builtin name = gd_name(constant->name), no_enum = {{0}};
        gd.classdb_register_extension_class_integer_constant(gd.library, class_name, &no_enum,
                                                             &name, constant->value, false);
        gd_free_name(name);
    }
}

static void register_class(const cs_class *class) {
    gd_builtin name = gd_name(class->name), base = gd_name("RefCounted");
    gd_class_info info = {.is_abstract = !class->close,
                          .is_exposed = true,
                          .create_instance_func = class->close ? cs_instance_create : NULL,
                          .free_instance_func = cs_instance_free,
                          .class_userdata = (void *)class};
    gd.classdb_register_extension_class4(gd.library, &name, &base, &info);
    for (const cs_method *method = class->methods; method->name; method++)
        register_method(class, &name, method);
    if (!class->close)
        register_constants(&name);
    gd_free_name(name);
    gd_free_name(base);
}

static void initialize(void *userdata, int32_t level) {
    (void)userdata;
    for (size_t i = 0; level == GD_INITIALIZATION_SCENE && cs_classes[i]; i++)
        register_class(cs_classes[i]);
}

static void deinitialize(void *userdata, int32_t level) {
    (void)userdata;
    for (size_t i = 0; level == GD_INITIALIZATION_SCENE && cs_classes[i]; i++) {
        gd_builtin name = gd_name(cs_classes[i]->name);
        gd.classdb_unregister_extension_class(gd.library, &name);
        gd_free_name(name);
    }
}

EXPORT uint8_t camsync_godot_init(gd_get_proc_address get, void *library, gd_initialization *init);

uint8_t camsync_godot_init(gd_get_proc_address get, void *library, gd_initialization *init) {
    *init = (gd_initialization){.minimum_initialization_level = GD_INITIALIZATION_SCENE,
                                .initialize = initialize,
                                .deinitialize = deinitialize};
    return gd_load(get, library);
}
