#include "client/net/lanes.h"

#include <assert.h>
#include <string.h>

/* After the type and the id, a datagram has: */
enum {
    SEGMENT = 0xc1, /* its number, and bytes of the stream */
    ACK = 0xc2,     /* the first segment that is lacking, and a bit for each of the next 63 */
    FAST = 0xc3,    /* a whole message */
    PART = 0xc4,    /* a message's number and size, the part's index and offset, and its bytes */
    CLOSE = 0xc5
};
enum { ID_SIZE = 4, HEAD_MAX = 24, PARTS_MAX = 64, FAST_MAX = 16 << 10 };
#define FIRST_ROUND_TRIP_US (100 * CS_MS)
#define TIMEOUT_MARGIN_US (40 * CS_MS)

void cs_lanes_init(cs_lanes *lanes, const cs_lanes_setup *setup) {
    assert(setup->mtu <= CS_LANES_MTU_MAX && (setup->mtu - HEAD_MAX) * PARTS_MAX >= FAST_MAX);
    *lanes = (cs_lanes){.setup = *setup, .round_trip_us = FIRST_ROUND_TRIP_US};
}

void cs_lanes_free(cs_lanes *lanes) {
    for (size_t i = 0; i < CS_LANES_WINDOW; i++) {
        cs_buffer_free(&lanes->sent[i].bytes);
        cs_buffer_free(&lanes->early[i]);
    }
    for (size_t i = 0; i < CS_LANES_ASSEMBLIES; i++)
        cs_buffer_free(&lanes->assemblies[i].bytes);
    cs_buffer_free(&lanes->unsent);
    cs_buffer_free(&lanes->stream);
}

/* Drops the bytes before `*at`, once they are most of the buffer. */
static void compact(cs_buffer *buffer, size_t *at) {
    if (*at <= buffer->size / 2)
        return;
    buffer->size -= *at;
    memmove(buffer->data, buffer->data + *at, buffer->size);
    *at = 0;
}

/* Sending ---------------------------------------------------------------------------------------*/

static void emit(const cs_lanes_setup *setup, unsigned type, const uint64_t *numbers, size_t count,
                 cs_bytes bytes) {
    uint8_t datagram[CS_LANES_MTU_MAX];
    cs_buffer out = cs_buffer_on(datagram, sizeof datagram);
    cs_write_fixed(&out, type, 1);
    cs_write_fixed(&out, setup->id, ID_SIZE);
    for (size_t i = 0; i < count; i++)
        cs_write_varint(&out, numbers[i]);
    cs_write_raw(&out, bytes.data, bytes.size);
    assert(!out.failed);
    cs_packets_add(setup->out, setup->peer, cs_written(&out));
}

void cs_lanes_close(cs_packets *out, uint64_t peer, uint32_t id) {
    emit(&(cs_lanes_setup){.id = id, .out = out, .peer = peer}, CLOSE, NULL, 0, (cs_bytes){0});
}

static size_t piece_size(const cs_lanes *lanes, size_t left) {
    size_t most = lanes->setup.mtu - HEAD_MAX;
    return left < most ? left : most;
}

static void send_in_parts(cs_lanes *lanes, cs_bytes message) {
    uint64_t number = ++lanes->fast_sent;
    for (size_t index = 0, offset = 0; offset < message.size; index++) {
        cs_bytes part = {message.data + offset, piece_size(lanes, message.size - offset)};
        emit(&lanes->setup, PART, (uint64_t[]){number, message.size, index, offset}, 4, part);
        offset += part.size;
    }
}

void cs_lanes_send(cs_lanes *lanes, int lane, cs_bytes message) {
    if (lane == CS_LANE_RELIABLE) {
        compact(&lanes->unsent, &lanes->unsent_at);
        cs_write_blob(&lanes->unsent, message);
        lanes->closed |= lanes->unsent.failed;
    } else if (1 + ID_SIZE + message.size <= lanes->setup.mtu) {
        emit(&lanes->setup, FAST, NULL, 0, message);
    } else if (message.size <= FAST_MAX) {
        send_in_parts(lanes, message);
    }
}

static void fill_window(cs_lanes *lanes) {
    while (lanes->unsent_at < lanes->unsent.size &&
           lanes->next_sent < lanes->oldest_sent + CS_LANES_WINDOW) {
        struct cs_sent_segment *segment = &lanes->sent[lanes->next_sent++ % CS_LANES_WINDOW];
        size_t size = piece_size(lanes, lanes->unsent.size - lanes->unsent_at);
        cs_write_raw(&segment->bytes, lanes->unsent.data + lanes->unsent_at, size);
        segment->sends = 0;
        lanes->unsent_at += size;
        lanes->closed |= segment->bytes.failed;
    }
}

static void acknowledge(cs_lanes *lanes) {
    uint64_t bits = 0;
    for (uint64_t i = 1; i < CS_LANES_WINDOW; i++)
        if (lanes->early[(lanes->next_received + i) % CS_LANES_WINDOW].size)
            bits |= UINT64_C(1) << i;
    emit(&lanes->setup, ACK, (uint64_t[]){lanes->next_received, bits}, 2, (cs_bytes){0});
    lanes->ack_due = false;
}

void cs_lanes_flush(cs_lanes *lanes, int64_t now_us) {
    int64_t timeout_us = lanes->round_trip_us * 3 / 2 + TIMEOUT_MARGIN_US;
    fill_window(lanes);
    for (uint64_t number = lanes->oldest_sent; !lanes->closed && number < lanes->next_sent;
         number++) {
        struct cs_sent_segment *segment = &lanes->sent[number % CS_LANES_WINDOW];
        int64_t wait_us = timeout_us * cs_earlier(segment->sends, 8);
        if (!segment->bytes.size || (segment->sends && now_us - segment->sent_us < wait_us))
            continue;
        segment->sent_us = now_us;
        segment->sends++;
        emit(&lanes->setup, SEGMENT, &number, 1, cs_written(&segment->bytes));
    }
    if (lanes->ack_due)
        acknowledge(lanes);
}

size_t cs_lanes_backlog(const cs_lanes *lanes) {
    size_t size = lanes->unsent.size - lanes->unsent_at;
    for (uint64_t number = lanes->oldest_sent; number < lanes->next_sent; number++)
        size += lanes->sent[number % CS_LANES_WINDOW].bytes.size;
    return size;
}

/* Receiving -------------------------------------------------------------------------------------*/

cs_datagram_role cs_lanes_peek(cs_bytes datagram, uint32_t *id) {
    cs_reader reader = cs_reader_on(datagram);
    uint64_t type = cs_read_fixed(&reader, 1);
    *id = (uint32_t)cs_read_fixed(&reader, ID_SIZE);
    if (reader.failed || type < SEGMENT || type > CLOSE || datagram.size > CS_LANES_MTU_MAX)
        return CS_DATAGRAM_FOREIGN;
    if (type == CLOSE)
        return CS_DATAGRAM_CLOSES;
    return type == SEGMENT && !cs_read_varint(&reader) ? CS_DATAGRAM_OPENS : CS_DATAGRAM_CONTINUES;
}

static cs_bytes rest_of(cs_reader *reader) {
    return cs_read_raw(reader, (uint64_t)(reader->end - reader->at));
}

static void take_segment(cs_lanes *lanes, cs_reader *reader) {
    uint64_t number = cs_read_varint(reader);
    cs_bytes bytes = rest_of(reader);
    cs_buffer *slot = &lanes->early[number % CS_LANES_WINDOW];
    lanes->ack_due = true;
    if (reader->failed || number - lanes->next_received >= CS_LANES_WINDOW || slot->size)
        return;
    cs_buffer_clear(slot);
    cs_write_raw(slot, bytes.data, bytes.size);
    compact(&lanes->stream, &lanes->stream_at);
    while ((slot = &lanes->early[lanes->next_received % CS_LANES_WINDOW])->size) {
        cs_write_raw(&lanes->stream, slot->data, slot->size);
        cs_buffer_free(slot);
        lanes->next_received++;
    }
    lanes->closed |= lanes->stream.failed;
}

static void take_ack(cs_lanes *lanes, cs_reader *reader, int64_t now_us) {
    uint64_t lacking = cs_read_varint(reader), bits = cs_read_varint(reader);
    for (uint64_t number = lanes->oldest_sent; !reader->failed && number < lanes->next_sent;
         number++) {
        struct cs_sent_segment *segment = &lanes->sent[number % CS_LANES_WINDOW];
        bool received = number < lacking ||
                        (number - lacking < CS_LANES_WINDOW && bits >> (number - lacking) & 1);
        if (!received || !segment->bytes.size)
            continue;
        /* After a second sending it is unknown which was answered, and the timeout may be short. */
        if (segment->sends == 1)
            lanes->round_trip_us += (now_us - segment->sent_us - lanes->round_trip_us) / 8;
        else if (lanes->round_trip_us < CS_SECOND)
            lanes->round_trip_us += lanes->round_trip_us / 32;
        cs_buffer_free(&segment->bytes);
    }
    while (lanes->oldest_sent < lanes->next_sent &&
           !lanes->sent[lanes->oldest_sent % CS_LANES_WINDOW].bytes.size)
        lanes->oldest_sent++;
}

static void take_part(cs_lanes *lanes, cs_reader *reader) {
    uint64_t number = cs_read_varint(reader), size = cs_read_varint(reader);
    uint64_t index = cs_read_varint(reader), offset = cs_read_varint(reader);
    cs_bytes part = rest_of(reader);
    struct cs_assembly *assembly = &lanes->assemblies[number % CS_LANES_ASSEMBLIES];
    if (reader->failed || !part.size || size > FAST_MAX || index >= PARTS_MAX || offset > size ||
        part.size > size - offset || number < assembly->number)
        return;
    if (number > assembly->number) {
        cs_buffer_clear(&assembly->bytes);
        if (!cs_write_space(&assembly->bytes, (size_t)size))
            return;
        memset(assembly->bytes.data, 0, (size_t)size);
        *assembly = (struct cs_assembly){number, 0, (size_t)size, assembly->bytes};
    }
    if (size != assembly->bytes.size || assembly->parts >> index & 1 ||
        part.size > assembly->missing)
        return;
    memcpy(assembly->bytes.data + offset, part.data, part.size);
    assembly->parts |= UINT64_C(1) << index;
    if (!(assembly->missing -= part.size))
        lanes->fast = cs_written(&assembly->bytes);
}

void cs_lanes_receive(cs_lanes *lanes, cs_bytes datagram, int64_t now_us) {
    uint32_t id;
    if (cs_lanes_peek(datagram, &id) == CS_DATAGRAM_FOREIGN || id != lanes->setup.id ||
        lanes->closed)
        return;
    cs_reader reader = cs_reader_on(datagram);
    uint8_t type = cs_read_raw(&reader, 1 + ID_SIZE).data[0];
    if (type == SEGMENT)
        take_segment(lanes, &reader);
    else if (type == ACK)
        take_ack(lanes, &reader, now_us);
    else if (type == FAST)
        lanes->fast = rest_of(&reader);
    else if (type == PART)
        take_part(lanes, &reader);
    else
        lanes->closed = true;
}

bool cs_lanes_next(cs_lanes *lanes, int *lane, cs_bytes *message) {
    *lane = lanes->fast.size ? CS_LANE_FAST : CS_LANE_RELIABLE;
    if (lanes->fast.size) {
        *message = lanes->fast;
        lanes->fast.size = 0;
        return true;
    }
    size_t waiting = lanes->stream.size - lanes->stream_at;
    if (!waiting || lanes->closed)
        return false;
    cs_reader reader = cs_reader_on((cs_bytes){lanes->stream.data + lanes->stream_at, waiting});
    *message = cs_read_blob(&reader);
    lanes->closed = (reader.failed ? waiting : message->size) > lanes->setup.message_max + HEAD_MAX;
    if (!reader.failed)
        lanes->stream_at = (size_t)(reader.at - lanes->stream.data);
    return !reader.failed && !lanes->closed;
}
