#include "client/bindings/godot4/marshal.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PLAIN(its_kind, its_type) [its_kind] = {.kind = (its_kind), .size = sizeof(its_type)}

const cs_type cs_plain[CS_STRUCT] = {
    PLAIN(CS_INT32, int32_t),    PLAIN(CS_UINT32, uint32_t), PLAIN(CS_UINT64, uint64_t),
    PLAIN(CS_DOUBLE, double),    PLAIN(CS_TEXT, char *),     PLAIN(CS_STRING, char *),
    PLAIN(CS_PATH, char *),      PLAIN(CS_CHARS, char),      PLAIN(CS_BYTES, void *),
    PLAIN(CS_VECTOR, double[3]), PLAIN(CS_VERTEX, float[3]), PLAIN(CS_QUATERNION, double[4]),
    PLAIN(CS_MATRIX, float[16]), PLAIN(CS_IDS, uint64_t)};

struct cs_block {
    cs_block *next;
    uint64_t data[];
};

void cs_conversion_fail(cs_conversion *conversion, int32_t code, const char *subject,
                        const char *problem) {
    if (conversion->failure.code)
        return;
    conversion->failure.code = code;
    snprintf(conversion->failure.text, sizeof conversion->failure.text, "%s %s", subject, problem);
}

void *cs_conversion_allocate(cs_conversion *conversion, size_t size) {
    cs_block *block = calloc(1, sizeof *block + size);
    if (!block) {
        cs_conversion_fail(conversion, CAMSYNC_E_MEMORY, "the call", "is out of memory");
        return NULL;
    }
    block->next = conversion->blocks;
    conversion->blocks = block;
    return block->data;
}

void cs_blocks_free(cs_block *blocks) {
    while (blocks) {
        cs_block *next = blocks->next;
        free(blocks);
        blocks = next;
    }
}

static bool require(cs_conversion *conversion, bool holds, const char *name, const char *problem) {
    if (!holds)
        cs_conversion_fail(conversion, CAMSYNC_E_INVALID, name, problem);
    return holds;
}

static void *keep(cs_conversion *conversion, const void *data, size_t size) {
    void *copy = cs_conversion_allocate(conversion, size);
    return copy && size ? memcpy(copy, data, size) : copy;
}

/* A whole float counts, because JSON gives every number as one. */
static int64_t read_int(cs_conversion *conversion, const char *name, const gd_variant *value,
                        int64_t least, int64_t most) {
    gd_type type = gd.variant_get_type(value);
    double number = gd_to_float(value);
    bool whole = type == GD_FLOAT && fabs(number) <= 0x1p53 && number == floor(number);
    int64_t read = whole ? (int64_t)number : gd_to_int(value);
    require(conversion, whole || type == GD_INT || type == GD_BOOL, name, "must be an int");
    return require(conversion, read >= least && read <= most, name, "is out of range") ? read : 0;
}

static const char *read_text(cs_conversion *conversion, const char *name, const gd_variant *value,
                             cs_kind kind) {
    gd_type type = gd.variant_get_type(value);
    if (!require(conversion, type == GD_STRING || type == GD_STRING_NAME, name, "must be a String"))
        return NULL;
    gd_variant given = kind == CS_PATH ? gd_global_path(value) : gd_copy(value);
    char *text = gd_to_text(&given);
    gd_free(given);
    const char *kept = NULL;
    if (!text)
        cs_conversion_fail(conversion, CAMSYNC_E_MEMORY, name, "does not fit in memory");
    else if (*text || kind == CS_STRING)
        kept = keep(conversion, text, strlen(text) + 1);
    free(text);
    return kept;
}

static void read_vector(cs_conversion *conversion, const char *name, const gd_variant *value,
                        cs_kind kind, void *to) {
    bool rotation = kind == CS_QUATERNION;
    if (!require(conversion, gd.variant_get_type(value) == (rotation ? GD_QUATERNION : GD_VECTOR3),
                 name, rotation ? "must be a Quaternion" : "must be a Vector3"))
        return;
    for (int i = 0; i < 3 + rotation; i++) {
        gd_variant part = gd_get(value, gd_int(i));
        if (kind == CS_VERTEX)
            ((float *)to)[i] = (float)gd_to_float(&part);
        else
            ((double *)to)[i] = gd_to_float(&part);
    }
}

static void read_kept_bytes(cs_conversion *conversion, const gd_variant *value,
                            const cs_field *field, char *to) {
    uint32_t size;
    const void *data = cs_from_bytes(conversion, field->name, value, &size);
    *(void **)(to + field->offset) = keep(conversion, data, size);
    *(uint64_t *)(to + field->companion) = size;
}

static void read_field(cs_conversion *conversion, const char *name, const gd_variant *value,
                       const cs_field *field, char *to) {
    while (field->name && strcmp(field->name, name) != 0)
        field++;
    if (!require(conversion, field->name, name, "is not a key of this Dictionary"))
        return;
    /* Fields that came earlier may have set bits in the flags. */
    if (field->kind == CS_UINT32)
        *(uint32_t *)(to + field->offset) |= read_int(conversion, name, value, 0, UINT32_MAX);
    else if (field->kind == CS_BYTES)
        read_kept_bytes(conversion, value, field, to);
    else
        cs_from_variant(conversion, name, value, &cs_plain[field->kind], to + field->offset);
    if (field->bit)
        *(uint32_t *)(to + field->companion) |= field->bit;
}

static void read_struct(cs_conversion *conversion, const char *name, const gd_variant *value,
                        const cs_type *type, void *to) {
    memcpy(to, type->initial, type->size);
    gd_type given = gd.variant_get_type(value);
    if (given == GD_NIL ||
        !require(conversion, given == GD_DICTIONARY, name, "must be a Dictionary"))
        return;
    gd_variant keys = gd_invoke(value, "keys", NULL, 0);
    for (int64_t i = 0, count = gd_size(&keys); i < count; i++) {
        gd_variant key = gd_get(&keys, gd_int(i));
        const char *text = read_text(conversion, "a key", &key, CS_STRING);
        gd_variant member = gd_get(value, key);
        if (text)
            read_field(conversion, text, &member, type->fields, to);
        gd_free(member);
    }
    gd_free(keys);
}

const void *cs_from_bytes(cs_conversion *conversion, const char *name, const gd_variant *value,
                          uint32_t *size) {
    *size = 0;
    if (require(conversion, gd.variant_get_type(value) == GD_PACKED_BYTE_ARRAY, name,
                "must be a PackedByteArray") &&
        require(conversion, gd_size(value) <= UINT32_MAX, name, "is over 4 GB"))
        *size = (uint32_t)gd_size(value);
    return *size ? gd_to_bytes(value) : "";
}

void cs_from_variant(cs_conversion *conversion, const char *name, const gd_variant *value,
                     const cs_type *type, void *to) {
    gd_type given = gd.variant_get_type(value);
    switch (type->kind) {
    case CS_INT32:
        *(int32_t *)to = (int32_t)read_int(conversion, name, value, INT32_MIN, INT32_MAX);
        break;
    case CS_UINT32:
        *(uint32_t *)to = (uint32_t)read_int(conversion, name, value, 0, UINT32_MAX);
        break;
    case CS_UINT64:
        *(uint64_t *)to = (uint64_t)read_int(conversion, name, value, INT64_MIN, INT64_MAX);
        break;
    case CS_DOUBLE:
        require(conversion, given >= GD_BOOL && given <= GD_FLOAT, name, "must be a number");
        *(double *)to = gd_to_float(value);
        break;
    case CS_TEXT:
    case CS_STRING:
    case CS_PATH:
        *(const char **)to = read_text(conversion, name, value, type->kind);
        break;
    case CS_VECTOR:
    case CS_VERTEX:
    case CS_QUATERNION:
        read_vector(conversion, name, value, type->kind, to);
        break;
    case CS_STRUCT:
        read_struct(conversion, name, value, type, to);
        break;
    default:
        require(conversion, false, name, "can only be read");
    }
}

void *cs_from_array(cs_conversion *conversion, const char *name, const gd_variant *value,
                    const cs_type *type, uint32_t *count) {
    *count = 0;
    if (!require(conversion, gd.variant_get_type(value) >= GD_ARRAY, name, "must be an array") ||
        !require(conversion, gd_size(value) <= INT32_MAX, name, "is too long"))
        return NULL;
    size_t size = (size_t)gd_size(value);
    char *items = cs_conversion_allocate(conversion, size * type->size);
    char subject[CAMSYNC_NAME_SIZE * 2];
    snprintf(subject, sizeof subject, "each of %s", name);
    for (size_t i = 0; items && i < size && !conversion->failure.code; i++) {
        gd_variant item = gd_get(value, gd_int((int64_t)i));
        cs_from_variant(conversion, subject, &item, type, items + i * type->size);
        gd_free(item);
    }
    *count = (uint32_t)size;
    return items;
}

static gd_variant write_matrix(const float *matrix) {
    gd_variant made = gd_empty(GD_PROJECTION);
    for (int i = 0; i < 4; i++, matrix += 4)
        gd_set(&made, gd_int(i),
               gd_vector(GD_VECTOR4, (double[]){matrix[0], matrix[1], matrix[2], matrix[3]}));
    return made;
}

static gd_variant write_struct(const cs_type *type, const char *from) {
    gd_variant made = gd_empty(GD_DICTIONARY);
    for (const cs_field *field = type->fields; field->name; field++) {
        const uint32_t *companion = (const void *)(from + field->companion);
        if (field->bit && !(*companion & field->bit))
            continue;
        gd_set(&made, gd_text(field->name),
               field->kind == CS_IDS
                   ? cs_to_array(&cs_plain[CS_UINT64], from + field->offset, *companion)
                   : cs_to_variant(&cs_plain[field->kind], from + field->offset));
    }
    return made;
}

gd_variant cs_to_variant(const cs_type *type, const void *from) {
    const float *floats = from;
    switch (type->kind) {
    case CS_INT32:
        return gd_int(*(const int32_t *)from);
    case CS_UINT32:
        return gd_int(*(const uint32_t *)from);
    case CS_UINT64:
        return gd_int(*(const int64_t *)from);
    case CS_DOUBLE:
        return gd_float(*(const double *)from);
    case CS_TEXT:
        return gd_text(*(const char *const *)from);
    case CS_CHARS:
        return gd_text(from);
    case CS_VECTOR:
        return gd_vector(GD_VECTOR3, from);
    case CS_VERTEX:
        return gd_vector(GD_VECTOR3, (double[]){floats[0], floats[1], floats[2]});
    case CS_QUATERNION:
        return gd_vector(GD_QUATERNION, from);
    case CS_MATRIX:
        return write_matrix(floats);
    case CS_STRUCT:
        return write_struct(type, from);
    default:
        return GD_NULL;
    }
}

gd_variant cs_to_array(const cs_type *type, const void *from, size_t count) {
    gd_variant made = gd_array(count);
    for (size_t i = 0; i < count; i++)
        gd_set(&made, gd_int((int64_t)i), cs_to_variant(type, (const char *)from + i * type->size));
    return made;
}
