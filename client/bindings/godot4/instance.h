/* The objects that scripts hold, and a call of one of their methods.
 *
 * Each of camsync's handles has a RefCounted class. An instance that was opened on another, such as
 * a director on its client, holds a reference to that parent and is closed before it, so no order
 * of closing or freeing in a script can leave a dangling handle.
 */
#ifndef CS_GODOT4_INSTANCE_H
#define CS_GODOT4_INSTANCE_H

#include "client/bindings/godot4/marshal.h"

enum { CS_ARGUMENTS_MAX = 6 };

typedef struct cs_class cs_class;
typedef struct cs_instance cs_instance;

struct cs_instance {
    const cs_class *class;
    void *handle; /* NULL while it is closed */
    cs_failure failure;
    cs_block *blocks; /* what it was opened with, since a log in memory must outlive its client */
    cs_instance *parent, *first_child, *next_sibling;
    gd_variant parent_reference;
    gd_variant walls; /* a client's Callable or CamsyncLevel */
    bool busy;        /* a call is under way on it or on a descendant; only set with no parent */
};

typedef struct cs_call {
    cs_conversion conversion;
    cs_instance *self; /* NULL in a static method */
    const gd_variant *arguments[CS_ARGUMENTS_MAX];
    cs_instance *parent; /* the argument that `self` is being opened on */
    const gd_variant *parent_reference;
} cs_call;

typedef struct cs_argument {
    const char *name;
    gd_type type;           /* GD_NIL for any */
    const char *class_name; /* of a GD_OBJECT */
} cs_argument;

typedef enum cs_needs {
    CS_NEEDS_HANDLE,
    CS_NEEDS_CLOSING, /* it opens the instance, which is first closed if it is open */
    CS_NEEDS_IDLE,    /* it works on a closed instance too */
    CS_NEEDS_NOTHING  /* it may even be called from a cast */
} cs_needs;

typedef struct cs_method {
    const char *name;
    gd_variant (*run)(cs_call *call); /* its result is ignored if the call has failed */
    cs_needs needs;
    cs_argument result;
    int optional; /* how many of the last arguments default to their type's empty value */
    cs_argument arguments[CS_ARGUMENTS_MAX + 1]; /* ends in one with no name */
} cs_method;

struct cs_class {
    const char *name;
    int32_t (*close)(void *handle); /* NULL for the class of static methods and constants */
    const cs_method *methods;       /* ends in one with no name */
};

void *cs_instance_create(void *class, uint8_t notify);
void cs_instance_free(void *class, void *instance);
/* NULL unless `value` is an object of that class. */
cs_instance *cs_instance_of(const gd_variant *value, const cs_class *class);
int32_t cs_instance_close(cs_instance *instance);
/* The last failure of an instance, or for NULL, of this thread's static calls. */
cs_failure *cs_instance_failure(cs_instance *instance);

/* Runs a cs_method for Godot. A failure gives its code, if the method returns an int, or else the
 * empty value of the method's type. */
void cs_method_call(void *method, void *instance, const gd_variant *const *arguments, int64_t count,
                    gd_variant *result, gd_call_error *error);

/* The handle of an argument, or NULL for null. The call fails if it is anything else. */
void *cs_call_handle(cs_call *call, int index, const cs_class *class);
/* Fails the call, with the library's cause, if `result` is negative. */
bool cs_call_check(cs_call *call, int32_t result);

static inline bool cs_call_failed(const cs_call *call) {
    return call->conversion.failure.code != 0;
}

#endif
