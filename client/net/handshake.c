#include "client/net/handshake.h"

#include <inttypes.h>
#include <string.h>

#define DIAL_TIMEOUT_US (2 * CS_SECOND)
#define HELLO_TIMEOUT_US (6 * CS_SECOND)
#define JOIN_TIMEOUT_US (30 * CS_SECOND) /* a full room's snapshot may be megabytes */
#define BACKOFF_FIRST_US (50 * CS_MS)
#define BACKOFF_MAX_US (2 * CS_SECOND)
#define BACKOFF_REFUSED_US (6 * CS_SECOND)

static void enter(cs_link *link, cs_link_phase phase, int64_t timeout_us) {
    link->phase = phase;
    link->phase_us = link->now_us;
    link->deadline_us = link->now_us + timeout_us;
}

void cs_handshake_dial(cs_link *link) {
    link->channel = (cs_channel){0};
    link->daemon_lossy = false;
    enter(link, CS_LINK_DIALLING, DIAL_TIMEOUT_US + 4 * link->round_trip_us);
    link->pipe.connect(link->pipe.context);
}

void cs_handshake_hello(cs_link *link) {
    uint8_t random[CS_RANDOM_SIZE];
    cs_message hello = {.type = CS_HELLO, .version = CS_PROTOCOL_VERSION, .oldest = 1};
    cs_token token;
    if (link->pipe.bearer) {
        hello.bearer = (cs_bytes){(const uint8_t *)link->token, strlen(link->token)};
    } else if (link->token[0] && !cs_token_parse(link->token, &token, NULL)) {
        link->pipe.random(link->pipe.context, random, sizeof random);
        hello.random = (cs_bytes){random, sizeof random};
        hello.token = (cs_bytes){token.box, token.box_size};
        memcpy(link->secret, token.secret, sizeof link->secret);
        link->channel.sealed = true;
    }
    cs_buffer_clear(&link->hello);
    cs_message_encode(&hello, &link->hello);
    if (!link->hello.failed)
        link->pipe.send(link->pipe.context, CS_LANE_RELIABLE, cs_written(&link->hello));
    enter(link, CS_LINK_HELLO_SENT, HELLO_TIMEOUT_US);
}

static int check_challenge(const cs_link *link, cs_bytes bytes, cs_error *error) {
    cs_message challenge;
    if (!cs_message_decode(bytes, &challenge) ||
        (challenge.type != CS_CHALLENGE && challenge.type != CS_REFUSED))
        return cs_fail(error, CS_E_VERSION, "what answers at %s is not camsyncd",
                       link->setup.address);
    if (challenge.type == CS_REFUSED) {
        cs_message_get_error(&challenge, error);
        return error->code;
    }
    if (challenge.version != CS_PROTOCOL_VERSION)
        return cs_fail(error, CS_E_VERSION,
                       "the daemon chose protocol %" PRIu64 ", and this client speaks %d",
                       challenge.version, CS_PROTOCOL_VERSION);
    /* Going on unsealed would let anyone on the path stand in for the daemon. */
    if (link->channel.sealed && challenge.random.size != CS_RANDOM_SIZE)
        return cs_fail(error, CS_E_TOKEN,
                       "a token was given, but the daemon at %s has no key: leave the token out",
                       link->setup.address);
    return CS_OK;
}

int cs_handshake_join(cs_link *link, cs_bytes challenge, const cs_progress *have, cs_message *join,
                      cs_error *error) {
    int result = check_challenge(link, challenge, error);
    if (result)
        return result;
    if (link->channel.sealed)
        cs_seal_derive(link->secret, cs_written(&link->hello), challenge, link->channel.send_key,
                       link->channel.receive_key);
    *join = (cs_message){.type = CS_JOIN,
                         .flags = (link->setup.wants & ~link->denied) | CS_TAKES_PARTS |
                                  (have->epoch ? CS_RESUME : 0),
                         .writer = link->writer,
                         .seq = link->outbox.first_ticket,
                         .delay_us = link->setup.delay_us,
                         .epoch = have->epoch,
                         .rev = have->rev,
                         .time_us = have->commit_us};
    cs_name_copy(join->subject, link->setup.room);
    cs_name_copy(join->name, link->setup.name);
    enter(link, CS_LINK_JOINING, JOIN_TIMEOUT_US);
    return CS_OK;
}

void cs_handshake_keep_waiting(cs_link *link) {
    link->deadline_us = link->now_us + JOIN_TIMEOUT_US;
}

/* From half to all of a wait that doubles, so that a crowd does not come back in one instant. */
static int64_t backoff_us(cs_link *link) {
    uint32_t jitter;
    link->pipe.random(link->pipe.context, &jitter, sizeof jitter);
    int64_t most_us = link->refused ? BACKOFF_REFUSED_US
                                    : cs_earlier(BACKOFF_FIRST_US << cs_earlier(link->attempts, 10),
                                                 BACKOFF_MAX_US);
    return most_us / 2 + jitter % (most_us / 2);
}

void cs_handshake_fail(cs_link *link, const cs_error *cause) {
    bool joined = link->phase == CS_LINK_JOINED;
    bool refused = !joined && cause->code != CS_E_NETWORK && cause->code != CS_E_MEMORY;
    link->down_untold = link->live || (refused && !link->refused);
    link->reading = CS_READING_NOTHING;
    if (joined && link->now_us - link->phase_us > CS_SECOND)
        link->attempts = 0;
    link->pipe.disconnect(link->pipe.context);
    link->reason = *cause;
    link->refused = refused;
    link->live = link->welcomed = link->stale = false;
    link->peer_count = 0;
    cs_buffer_clear(&link->presence);
    enter(link, CS_LINK_WAITING, backoff_us(link));
    link->attempts++;
}
