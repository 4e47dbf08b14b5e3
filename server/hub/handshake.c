#include "server/hub/handshake.h"

#include <inttypes.h>
#include <string.h>

static int check_token(cs_connection *connection, const cs_message *hello, cs_grant *grant,
                       uint8_t secret[CS_KEY_SIZE], cs_error *error) {
    const cs_context *context = connection->context;
    int64_t unix_us = context->config.unix_us(context->config.context);
    grant->role = CS_ROLE_DIRECTOR;
    if (!context->keys.count)
        return CS_OK;
    if (connection->transport->bearer && hello->bearer.size) {
        char text[CS_TOKEN_TEXT] = "";
        memcpy(text, hello->bearer.data, hello->bearer.size < sizeof text ? hello->bearer.size : 0);
        return cs_token_verify(&context->keys, text, unix_us, grant, error);
    }
    if (!hello->token.size)
        return cs_fail(error, CS_E_TOKEN, "this daemon needs a token");
    connection->channel.sealed = true;
    return cs_token_open(&context->keys, hello->token, unix_us, grant, secret, error);
}

int cs_handshake_answer(cs_connection *connection, int lane, cs_bytes bytes, cs_grant *grant,
                        cs_error *error) {
    const cs_context *context = connection->context;
    cs_channel *channel = &connection->channel;
    uint8_t secret[CS_KEY_SIZE], random[CS_RANDOM_SIZE];
    cs_message hello;
    if (lane != CS_LANE_RELIABLE || !cs_message_decode(bytes, &hello) || hello.type != CS_HELLO)
        return cs_fail(error, CS_E_INVALID, "the first message is not a camsync hello");
    if (hello.version < CS_PROTOCOL_VERSION || hello.oldest > CS_PROTOCOL_VERSION)
        return cs_fail(error, CS_E_VERSION,
                       "the client speaks protocol %" PRIu64 " to %" PRIu64 ", and the daemon %d",
                       hello.oldest, hello.version, CS_PROTOCOL_VERSION);
    if (check_token(connection, &hello, grant, secret, error))
        return CS_E_TOKEN;
    context->config.random(context->config.context, random, sizeof random);
    cs_message challenge = {.type = CS_CHALLENGE,
                            .version = CS_PROTOCOL_VERSION,
                            .random = {random, channel->sealed ? sizeof random : 0}};
    if (!cs_connection_send_plain(connection, &challenge))
        return cs_fail_memory(error);
    if (channel->sealed)
        cs_seal_derive(secret, bytes, cs_written(&context->wire), channel->receive_key,
                       channel->send_key);
    return CS_OK;
}
