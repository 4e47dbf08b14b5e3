#include "client/bindings/godot4/instance.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *cs_instance_create(void *class, uint8_t notify) {
    (void)notify; /* a RefCounted does nothing with NOTIFICATION_POSTINITIALIZE */
    cs_instance *instance = calloc(1, sizeof *instance);
    if (!instance)
        return NULL;
    instance->class = class;
    gd_builtin base = gd_name("RefCounted"), name = gd_name(instance->class->name);
    void *object = gd.classdb_construct_object2(&base);
    gd.object_set_instance(object, &name, instance);
    gd.object_set_instance_binding(object, gd.library, instance, &(gd_binding_callbacks){0});
    gd_free_name(base);
    gd_free_name(name);
    return object;
}

void cs_instance_free(void *class, void *instance) {
    (void)class;
    cs_instance_close(instance);
    free(instance);
}

cs_instance *cs_instance_of(const gd_variant *value, const cs_class *class) {
    if (gd.variant_get_type(value) != GD_OBJECT)
        return NULL;
    void *object = gd.object_get_instance_from_id(gd.variant_get_object_instance_id(value));
    cs_instance *instance =
        object ? gd.object_get_instance_binding(object, gd.library, NULL) : NULL;
    return instance && instance->class == class ? instance : NULL;
}

int32_t cs_instance_close(cs_instance *instance) {
    while (instance->first_child)
        cs_instance_close(instance->first_child);
    int32_t result = instance->handle ? instance->class->close(instance->handle) : CAMSYNC_OK;
    if (instance->parent) {
        cs_instance **link = &instance->parent->first_child;
        while (*link != instance)
            link = &(*link)->next_sibling;
        *link = instance->next_sibling;
    }
    cs_instance was = *instance;
    *instance = (cs_instance){.class = was.class, .failure = was.failure, .busy = was.busy};
    cs_blocks_free(was.blocks);
    gd_free(was.walls);
    gd_free(was.parent_reference);
    return result;
}

cs_failure *cs_instance_failure(cs_instance *instance) {
    static _Thread_local cs_failure of_static_calls;
    return instance ? &instance->failure : &of_static_calls;
}

static cs_instance *root_of(cs_instance *instance) {
    while (instance->parent)
        instance = instance->parent;
    return instance;
}

void *cs_call_handle(cs_call *call, int index, const cs_class *class) {
    const gd_variant *value = call->arguments[index];
    cs_instance *instance = cs_instance_of(value, class);
    if (instance && instance->handle) {
        if (root_of(instance)->busy)
            cs_conversion_fail(&call->conversion, CAMSYNC_E_INVALID, class->name,
                               "cannot be used from a cast");
        call->parent = instance;
        call->parent_reference = value;
        return instance->handle;
    }
    gd_type type = gd.variant_get_type(value);
    if (type != GD_NIL && (type != GD_OBJECT || gd.variant_get_object_instance_id(value)))
        cs_conversion_fail(&call->conversion, CAMSYNC_E_INVALID, "the argument must be an open",
                           class->name);
    return NULL;
}

static const camsync_client *client_of(const cs_instance *instance) {
    while (instance && strcmp(instance->class->name, "CamsyncClient") != 0)
        instance = instance->parent;
    return instance ? instance->handle : NULL;
}

bool cs_call_check(cs_call *call, int32_t result) {
    cs_failure *failure = &call->conversion.failure;
    if (result < 0 && !failure->code) {
        const camsync_client *client = client_of(call->self);
        const char *cause = camsync_last_error(client ? client : client_of(call->parent));
        failure->code = result;
        snprintf(failure->text, sizeof failure->text, "%s",
                 *cause ? cause : camsync_error_message(result));
    }
    return !failure->code;
}

/* Makes a newly opened instance keep what it was opened with. */
static void adopt(cs_call *call) {
    cs_instance *self = call->self;
    self->blocks = call->conversion.blocks;
    call->conversion.blocks = NULL;
    if (!call->parent)
        return;
    self->parent = call->parent;
    self->parent_reference = gd_copy(call->parent_reference);
    self->next_sibling = call->parent->first_child;
    call->parent->first_child = self;
}

static gd_variant run(const cs_method *method, cs_call *call) {
    cs_instance *self = call->self;
    if (!self || method->needs == CS_NEEDS_NOTHING)
        return method->run(call);
    cs_instance *root = root_of(self);
    if (root->busy || (method->needs == CS_NEEDS_HANDLE && !self->handle)) {
        cs_conversion_fail(&call->conversion, CAMSYNC_E_INVALID, self->class->name,
                           root->busy ? "cannot be called from a cast" : "is not open");
        return GD_NULL;
    }
    if (method->needs == CS_NEEDS_IDLE)
        return method->run(call);
    if (method->needs == CS_NEEDS_CLOSING) {
        cs_instance_close(self);
        gd_variant result = method->run(call);
        if (self->handle)
            adopt(call);
        return result;
    }
    /* Only a client casts through a script, and a level may be shared between threads. */
    bool casts = client_of(self) != NULL;
    if (casts)
        root->busy = true;
    gd_variant result = method->run(call);
    if (casts)
        root->busy = false;
    return result;
}

void cs_method_call(void *method, void *instance, const gd_variant *const *arguments, int64_t count,
                    gd_variant *result, gd_call_error *error) {
    const cs_method *called = method;
    int most = 0;
    while (called->arguments[most].name)
        most++;
    *error = (gd_call_error){0};
    if (count > most || count < most - called->optional) {
        error->error =
            count > most ? GD_CALL_ERROR_TOO_MANY_ARGUMENTS : GD_CALL_ERROR_TOO_FEW_ARGUMENTS;
        error->expected = count > most ? most : most - called->optional;
        return;
    }
    cs_call call = {.self = instance};
    gd_variant defaults[CS_ARGUMENTS_MAX];
    for (int i = 0; i < most; i++) {
        defaults[i] = gd_empty(i < count ? GD_NIL : called->arguments[i].type);
        call.arguments[i] = i < count ? arguments[i] : &defaults[i];
    }
    gd_variant made = run(called, &call);
    if (cs_call_failed(&call)) {
        gd_type type = called->result.type;
        *cs_instance_failure(instance) = call.conversion.failure;
        gd_free(made);
        made = type == GD_INT ? gd_int(call.conversion.failure.code) : gd_empty(type);
    }
    gd.variant_new_copy(result, &made);
    gd_free(made);
    cs_blocks_free(call.conversion.blocks);
    for (int i = 0; i < most; i++)
        gd_free(defaults[i]);
}
