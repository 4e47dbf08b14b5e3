#include "proto/message.h"

#include <string.h>

/* (tag, field); for a number, also its greatest value */
/* clang-format off */
#define NUMBERS(X) \
    X(1, flags, UINT64_MAX) X(2, stream, UINT64_MAX) X(3, rev, CS_REV_MAX) \
    X(4, probe, UINT64_MAX) X(5, seq, CS_REV_MAX) X(6, epoch, UINT64_MAX) \
    X(7, writer, UINT64_MAX) X(8, version, UINT64_MAX) X(9, oldest, UINT64_MAX) \
    X(10, role, INT32_MAX) X(11, code, INT32_MAX) X(12, count, UINT32_MAX) \
    X(13, time_us, CS_TIME_MAX) X(14, delay_us, CS_TIME_MAX) X(15, round_trip_us, CS_TIME_MAX) \
    X(23, offset, UINT32_MAX) X(24, peer, UINT32_MAX) X(25, length_us, CS_TIME_MAX)
/* clang-format on */
#define BYTES(X) X(16, body) X(17, random) X(18, token) X(19, bearer) X(20, text)
#define NAMES(X) X(21, subject) X(22, name)
enum { TAG_GAME = 26 }; /* the one signed number */

void cs_message_encode(const cs_message *message, cs_buffer *out) {
    cs_write_varint(out, message->type);
#define PUT_NUMBER(tag, member, max) cs_put_number(out, tag, (uint64_t)message->member);
#define PUT_BYTES(tag, member) cs_put_bytes(out, tag, message->member);
#define PUT_NAME(tag, member) cs_put_text(out, tag, message->member);
    NUMBERS(PUT_NUMBER)
    BYTES(PUT_BYTES)
    NAMES(PUT_NAME)
    cs_put_number(out, TAG_GAME, cs_zigzag(message->game_us));
}

static uint64_t bounded(cs_reader *reader, uint64_t number, uint64_t max) {
    reader->failed |= number > max;
    return reader->failed ? 0 : number;
}

bool cs_message_decode(cs_bytes bytes, cs_message *message) {
    cs_reader reader = cs_reader_on(bytes);
    *message =
        (cs_message){.type = (uint32_t)bounded(&reader, cs_read_varint(&reader), UINT32_MAX)};
    for (cs_field field; cs_read_field(&reader, &field);)
        switch (field.tag) {
#define GET_NUMBER(tag, member, max)                                                               \
    case tag:                                                                                      \
        message->member = bounded(&reader, field.number, max);                                     \
        break;
#define GET_BYTES(tag, member)                                                                     \
    case tag:                                                                                      \
        message->member = field.bytes;                                                             \
        break;
#define GET_NAME(tag, member)                                                                      \
    case tag:                                                                                      \
        cs_field_name(&reader, &field, message->member);                                           \
        break;
            NUMBERS(GET_NUMBER)
            BYTES(GET_BYTES)
            NAMES(GET_NAME)
        case TAG_GAME:
            message->game_us = cs_unzigzag(bounded(&reader, field.number, 2 * CS_TIME_MAX));
            break;
        default:
            break;
        }
    return !reader.failed;
}

void cs_item_write(cs_buffer *body, const cs_message *item) {
    size_t start = body->size;
    cs_message_encode(item, body);
    cs_put_close(body, start);
}

bool cs_item_read(cs_reader *body, cs_message *item) {
    return cs_read_more(body) && cs_message_decode(cs_read_blob(body), item);
}

void cs_message_put_error(cs_message *message, const cs_error *error) {
    message->code = (uint64_t)-error->code;
    message->text = (cs_bytes){(const uint8_t *)error->text, strlen(error->text)};
}

void cs_message_get_error(const cs_message *message, cs_error *error) {
    int code = message->code ? -(int)message->code : CS_E_NETWORK;
    if (message->text.size)
        cs_error_set(error, code, "%.*s",
                     (int)cs_earlier((int64_t)message->text.size, CS_ERROR_TEXT),
                     (const char *)message->text.data);
    else
        cs_error_set(error, code, "%s", cs_error_message(code));
}
