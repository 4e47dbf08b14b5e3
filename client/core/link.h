/* A live client's connection: joining, acknowledging, probing the clock, and coming back. */
#ifndef CS_LINK_H
#define CS_LINK_H

#include "camsync.h"
#include "client/core/pipe.h"
#include "proto/channel.h"
#include "proto/clock.h"

enum { CS_PROBES_KEPT = 64 };

typedef enum {
    CS_LINK_RESTING, /* until the next attempt */
    CS_LINK_DIALLING,
    CS_LINK_GREETING,
    CS_LINK_JOINING,
    CS_LINK_JOINED
} cs_link_phase;

/* Requests that have no answer yet. A request's ticket is its sequence number. */
typedef struct cs_outbox {
    cs_buffer queue; /* each as a blob; those before `first` are done with */
    size_t first, unsent;
    uint64_t first_ticket, unsent_ticket, next_ticket;
    uint64_t high_ticket; /* past the last one sent on this connection */
    int64_t resend_us, copy_us;
    uint32_t timeouts, copies;
} cs_outbox;

typedef struct cs_link {
    cs_pipe pipe;
    char address[CS_ERROR_TEXT / 2], room[CS_NAME_SIZE], name[CS_NAME_SIZE];
    char token[CS_TOKEN_TEXT];
    uint64_t writer, wants;
    int64_t asked_delay_us, delay_us;
    cs_role role;

    cs_link_phase phase;
    int64_t now_us, phase_us, deadline_us;
    uint32_t attempts; /* since the last connection that lasted */
    bool live, was_live, refused, daemon_lossy;
    cs_error reason;

    cs_channel channel;
    cs_buffer hello, plain, wire, incoming, presence;
    uint8_t secret[CS_KEY_SIZE];
    uint32_t peer_count;

    uint64_t stream;
    int64_t ack_us;
    size_t unacked_bytes;
    bool missing;
    cs_buffer early; /* records that came before those that they follow */

    cs_clock clock;
    uint64_t probe; /* the last one sent */
    int64_t probe_us, probes_sent_us[CS_PROBES_KEPT];
    int64_t round_trip_us, unanswered_since_us;
    uint32_t unanswered;

    cs_outbox outbox;
} cs_link;

/* link.c. The link owns the pipe, also when it cannot be made. */
int cs_link_create(camsync_client *client, const camsync_config *config, const cs_pipe *pipe);
void cs_link_destroy(cs_link *link);
void cs_link_receive(camsync_client *client);
/* Sends what is due. */
void cs_link_serve(camsync_client *client);
/* When cs_link_serve next has work, on the pipe's clock. */
int64_t cs_link_due_us(const cs_link *link);
void cs_link_send(cs_link *link, int lane, cs_message *message);
/* Has the daemon hear from this client within that time. */
void cs_link_speak_within(cs_link *link, int64_t wait_us);

static inline bool cs_link_lossy(const cs_link *link) {
    return link->daemon_lossy || link->channel.missing_count;
}

/* handshake.c */
int cs_link_set_token(cs_link *link, const char *token, cs_error *error);
void cs_link_dial(cs_link *link);
void cs_link_greet(cs_link *link);
void cs_link_answer_challenge(camsync_client *client, cs_bytes bytes);
/* Ends the connection, and arranges the next attempt. */
void cs_link_fail(camsync_client *client, const cs_error *cause);

/* outbox.c */
int cs_outbox_add(cs_outbox *outbox, cs_bytes request, cs_error *error);
void cs_outbox_restart(cs_outbox *outbox);
void cs_outbox_serve(cs_link *link);
void cs_outbox_answer(camsync_client *client, cs_bytes results);

#endif
