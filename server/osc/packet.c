#include "server/osc/packet.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    BUNDLE_HEAD = 16, /* "#bundle", and a time tag, which is ignored: senders' clocks are not set */
    BUNDLE_DEPTH = 8
};

/* liblo aligns arguments to 4 bytes, which is less than their union asks for. */
bool cs_osc_number(const cs_osc_message *message, size_t index, double *number) {
    lo_arg value = {0};
    if (index >= message->count || !strchr("ihfdTF", message->types[index]))
        return false;
    char type = message->types[index];
    if (type != LO_TRUE && type != LO_FALSE)
        memcpy(&value, (const void *)message->arguments[index], strchr("hd", type) ? 8 : 4);
    *number = type == LO_INT32    ? (double)value.i
              : type == LO_INT64  ? (double)value.h
              : type == LO_FLOAT  ? (double)value.f
              : type == LO_DOUBLE ? value.d
                                  : (double)(type == LO_TRUE);
    return true;
}

/* Returns the length that it needs, or -1 for a type that cannot be typed. */
static int print_argument(const cs_osc_message *message, size_t index, char *text, size_t size) {
    const void *bytes = message->arguments[index];
    char type = message->types[index];
    double number;
    int64_t whole;
    if (type == LO_STRING || type == LO_SYMBOL || type == LO_NIL)
        return snprintf(text, size, "%s", type == LO_NIL ? "none" : (const char *)bytes);
    if (type == LO_INT64) {
        memcpy(&whole, bytes, sizeof whole);
        return snprintf(text, size, "%" PRId64, whole);
    }
    return cs_osc_number(message, index, &number) ? snprintf(text, size, "%.17g", number) : -1;
}

int cs_osc_text(const cs_osc_message *message, size_t first, size_t end, const char *what,
                char *text, size_t size, cs_error *error) {
    size_t used = 0;
    if (first >= end || end > message->count)
        return cs_fail(error, CS_E_INVALID, "%s needs a value", what);
    for (size_t i = first; i < end; i++) {
        int length = print_argument(message, i, text + used, size - used);
        if (length < 0)
            return cs_fail(error, CS_E_INVALID, "%s cannot take an argument of type '%c'", what,
                           message->types[i]);
        if ((used += (size_t)length) + 1 >= size)
            return cs_fail(error, CS_E_INVALID, "the value of %s is too long", what);
        text[used++] = i + 1 < end ? ',' : '\0';
    }
    return CS_OK;
}

/* The size of the address with its padding, or 0 if the bytes do not start with one. */
static size_t address_size(cs_bytes bytes) {
    size_t length = bytes.size && bytes.data[0] == '/'
                        ? strnlen((const char *)bytes.data, bytes.size)
                        : bytes.size;
    size_t padded = length / 4 * 4 + 4;
    return padded <= bytes.size ? padded : 0;
}

static int malformed(cs_error *error) {
    return cs_fail(error, CS_E_INVALID, "it is not OSC, or is cut short");
}

/* Older senders leave out the type tags, which liblo refuses. With `visit` NULL, it only checks. */
static int read_message(cs_bytes bytes, cs_osc_visitor *visit, void *context, cs_error *error) {
    cs_osc_message message = {.address = (const char *)bytes.data, .types = ""};
    size_t head = address_size(bytes);
    bool bare = head && head == bytes.size;
    if (head && !bare && bytes.data[head] != ',')
        return cs_fail(error, CS_E_INVALID,
                       "%.100s has arguments with no type tags, so they cannot be read",
                       message.address);
    lo_message parsed =
        bytes.size && !bare ? lo_message_deserialise((void *)bytes.data, bytes.size, NULL) : NULL;
    if (!parsed && !bare)
        return malformed(error);
    if (parsed) {
        message.types = lo_message_get_types(parsed);
        message.count = strlen(message.types);
        message.arguments = lo_message_get_argv(parsed);
    }
    if (visit)
        visit(context, &message);
    if (parsed)
        lo_message_free(parsed);
    return CS_OK;
}

/* liblo opens bundles only within a server, which would bind a socket of its own. */
static int read_packet(cs_bytes bytes, int depth, cs_osc_visitor *visit, void *context,
                       cs_error *error) {
    if (bytes.size < BUNDLE_HEAD || memcmp(bytes.data, "#bundle", 8) != 0)
        return read_message(bytes, visit, context, error);
    cs_reader reader = cs_reader_on(bytes);
    cs_read_raw(&reader, BUNDLE_HEAD);
    int status = CS_OK;
    while (!status && cs_read_more(&reader)) {
        uint32_t size = __builtin_bswap32((uint32_t)cs_read_fixed(&reader, 4));
        cs_bytes element = cs_read_raw(&reader, size);
        status = reader.failed || depth == BUNDLE_DEPTH
                     ? malformed(error)
                     : read_packet(element, depth + 1, visit, context, error);
    }
    return status;
}

int cs_osc_unpack(cs_bytes packet, cs_osc_visitor *visit, void *context, cs_error *error) {
    int status = read_packet(packet, 0, NULL, NULL, error);
    return status ? status : read_packet(packet, 0, visit, context, error);
}
