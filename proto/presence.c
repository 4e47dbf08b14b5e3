#include "proto/presence.h"

/* The PEER items of a body, in order. */
typedef struct peer_cursor {
    cs_reader body;
    cs_message peer;
    bool ended;
} peer_cursor;

static void advance(peer_cursor *cursor) {
    do
        cursor->ended = !cs_item_read(&cursor->body, &cursor->peer);
    while (!cursor->ended && cursor->peer.type != CS_PEER);
}

static peer_cursor peers_of(cs_bytes body) {
    peer_cursor cursor = {.body = cs_reader_on(body)};
    advance(&cursor);
    return cursor;
}

/* Negative if the peer of `a` comes first, positive if that of `b` does, and 0 if they are one. */
static int compare(const peer_cursor *a, const peer_cursor *b) {
    if (a->ended || b->ended)
        return a->ended - b->ended;
    if (a->peer.role != b->peer.role)
        return a->peer.role > b->peer.role ? -1 : 1;
    return (a->peer.peer > b->peer.peer) - (a->peer.peer < b->peer.peer);
}

void cs_presence_subtract(cs_bytes before, cs_bytes after, cs_buffer *difference) {
    for (peer_cursor old = peers_of(before), now = peers_of(after); !old.ended || !now.ended;) {
        int order = compare(&old, &now);
        if (order < 0)
            cs_item_write(difference, &(cs_message){.type = CS_PEER,
                                                    .flags = CS_LEFT,
                                                    .role = old.peer.role,
                                                    .peer = old.peer.peer});
        if (order > 0)
            cs_item_write(difference, &now.peer);
        if (order <= 0)
            advance(&old);
        if (order >= 0)
            advance(&now);
    }
}

static void merge(cs_bytes before, cs_bytes changes, cs_buffer *after) {
    cs_reader others = cs_reader_on(changes);
    for (cs_message item; cs_item_read(&others, &item);)
        if (item.type != CS_PEER)
            cs_item_write(after, &item);
    peer_cursor old = peers_of(before), change = peers_of(changes);
    for (uint32_t listed = 0; listed < CS_PEERS_LISTED && (!old.ended || !change.ended);) {
        int order = compare(&old, &change);
        if (order < 0 || !(change.peer.flags & CS_LEFT)) {
            cs_item_write(after, order < 0 ? &old.peer : &change.peer);
            listed++;
        }
        if (order <= 0)
            advance(&old);
        if (order >= 0)
            advance(&change);
    }
}

bool cs_presence_apply(cs_buffer *body, const cs_message *message) {
    cs_buffer after = {0};
    if (message->flags & CS_PEERS_DIFFER)
        merge(cs_written(body), message->body, &after);
    else
        cs_write_raw(&after, message->body.data, message->body.size);
    cs_buffer_free(body);
    *body = after;
    return !after.failed;
}
