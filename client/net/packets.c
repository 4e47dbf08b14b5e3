#include "client/net/packets.h"

#include <string.h>

enum { WAITING_MAX = 32 << 20 };

void cs_packets_free(cs_packets *packets) {
    cs_buffer_free(&packets->queue);
    cs_buffer_free(&packets->current);
    packets->taken = 0;
}

void cs_packets_clear(cs_packets *packets) {
    packets->queue.size = packets->taken = 0;
}

bool cs_packets_add(cs_packets *packets, uint64_t number, cs_bytes bytes) {
    cs_buffer *queue = &packets->queue;
    if (packets->taken > queue->size / 2) {
        queue->size -= packets->taken;
        memmove(queue->data, queue->data + packets->taken, queue->size);
        packets->taken = 0;
    }
    size_t size = queue->size;
    if (cs_packets_size(packets) > WAITING_MAX)
        return false;
    cs_write_varint(queue, number);
    cs_write_blob(queue, bytes);
    if (!queue->failed)
        return true;
    queue->size = size;
    queue->failed = false;
    return false;
}

bool cs_packets_take(cs_packets *packets, uint64_t *number, cs_bytes *bytes) {
    if (!cs_packets_size(packets))
        return false;
    cs_reader reader =
        cs_reader_on((cs_bytes){packets->queue.data + packets->taken, cs_packets_size(packets)});
    *number = cs_read_varint(&reader);
    cs_bytes stored = cs_read_blob(&reader);
    cs_buffer_clear(&packets->current);
    cs_write_raw(&packets->current, stored.data, stored.size);
    if (packets->current.failed)
        return false;
    packets->taken = (size_t)(reader.at - packets->queue.data);
    *bytes = cs_written(&packets->current);
    return true;
}
