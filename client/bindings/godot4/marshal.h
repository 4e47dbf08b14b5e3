/* Converting between Variants and the C types of camsync's headers.
 *
 * tools/godot4_api.py describes each struct as a cs_type, and a struct is a Dictionary of its
 * fields. A conversion has a sticky error, and owns the memory that converted values point to.
 */
#ifndef CS_GODOT4_MARSHAL_H
#define CS_GODOT4_MARSHAL_H

#include "client/bindings/godot4/variant.h"

#include <camsync.h>

typedef enum cs_kind {
    CS_INT32,
    CS_UINT32,
    CS_UINT64, /* one above 2^63 - 1 is the negative int that has its bits */
    CS_DOUBLE,
    CS_TEXT,   /* a pointer; "" is NULL */
    CS_STRING, /* a pointer, never NULL */
    CS_PATH,   /* as CS_TEXT, and may start with res:// or user:// */
    CS_CHARS,  /* text in place; only given to Godot */
    CS_BYTES,  /* a pointer in a struct; only taken from Godot */
    CS_VECTOR,
    CS_VERTEX, /* three floats */
    CS_QUATERNION,
    CS_MATRIX, /* 16 floats; only given to Godot */
    CS_IDS,    /* an array of ids in a struct; only given to Godot */
    CS_STRUCT
} cs_kind;

typedef struct cs_field {
    const char *name;
    cs_kind kind;
    size_t offset;
    /* With a `bit`, the offset of the flags in which it says that this field is set. For CS_IDS,
     * the offset of their count, and for CS_BYTES, of their size. */
    size_t companion;
    uint32_t bit;
} cs_field;

typedef struct cs_type {
    cs_kind kind;
    size_t size;
    const void *initial;    /* a struct, with its `size` and `axes` set */
    const cs_field *fields; /* ends in one with no name */
} cs_type;

extern const cs_type cs_plain[CS_STRUCT]; /* by kind */

typedef struct cs_failure {
    int32_t code;
    char text[CAMSYNC_TEXT_SIZE];
} cs_failure;

typedef struct cs_block cs_block;

typedef struct cs_conversion {
    cs_failure failure;
    cs_block *blocks;
} cs_conversion;

/* Keeps the first failure only. The text is `subject`, a space and `problem`. */
void cs_conversion_fail(cs_conversion *conversion, int32_t code, const char *subject,
                        const char *problem);
/* Zeroed memory, or NULL after failing the conversion. */
void *cs_conversion_allocate(cs_conversion *conversion, size_t size);
void cs_blocks_free(cs_block *blocks);

/* `name` is what an error calls the value. A struct may be null, for all of its defaults. */
void cs_from_variant(cs_conversion *conversion, const char *name, const gd_variant *value,
                     const cs_type *type, void *to);
/* From an Array or a packed array. */
void *cs_from_array(cs_conversion *conversion, const char *name, const gd_variant *value,
                    const cs_type *type, uint32_t *count);
/* The data lasts as long as `value`. */
const void *cs_from_bytes(cs_conversion *conversion, const char *name, const gd_variant *value,
                          uint32_t *size);

gd_variant cs_to_variant(const cs_type *type, const void *from);
gd_variant cs_to_array(const cs_type *type, const void *from, size_t count);

#endif
