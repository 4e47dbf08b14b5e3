#include "server/hub/connection.h"

/* Sending a datagram costs the system about as much as sealing and copying this many bytes. */
enum { MESSAGE_COST = 1024 };

void cs_connection_send(cs_connection *connection, int lane, cs_message *message) {
    cs_context *context = connection->context;
    if (connection->closed)
        return;
    if (connection->channel.missing_count)
        message->flags |= CS_LOSSY;
    if (cs_channel_wrap(&connection->channel, lane, message, &context->plain, &context->wire))
        connection->transport->send(connection->peer, lane, cs_written(&context->wire));
    else
        connection->closed = lane == CS_LANE_RELIABLE;
    context->work += (MESSAGE_COST + context->wire.size) * (lane == CS_LANE_RELIABLE ? 2 : 1);
}

bool cs_connection_send_plain(cs_connection *connection, const cs_message *message) {
    cs_buffer *wire = &connection->context->wire;
    cs_buffer_clear(wire);
    cs_message_encode(message, wire);
    if (!wire->failed)
        connection->transport->send(connection->peer, CS_LANE_RELIABLE, cs_written(wire));
    return !wire->failed;
}

void cs_connection_refuse(cs_connection *connection, const char *room, const cs_error *error) {
    cs_message refusal = {.type = CS_REFUSED};
    if (connection->closed)
        return;
    cs_message_put_error(&refusal, error);
    cs_context_count_refusal(connection->context, error->code);
    if (room)
        cs_context_report_fault(connection->context, room, error);
    cs_context_report(connection->context, CS_DEBUG, room, error->text);
    /* Until the client has sent a message that opens, it may have no key in common. */
    if (connection->channel.received[CS_LANE_RELIABLE])
        cs_connection_send(connection, CS_LANE_RELIABLE, &refusal);
    else
        cs_connection_send_plain(connection, &refusal);
    connection->closed = true;
}
