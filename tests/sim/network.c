/* The two lanes as ENet gives them. Messages sent in one instant share a datagram, and its fate.
 * The reliable lane resends with a doubling wait and delivers in order; the fast lane does neither.
 */
#include "tests/sim/world.h"

#define FIRST_RESEND_US (500 * CS_MS)
#define RESEND_MAX_US (8 * CS_SECOND)
#define IN_LINE_US (2 * CS_MS) /* how often a packet looks whether those before it have come */
enum { SOCKET_BYTES = 256 << 10, HEADER_BYTES = 38 /* IP, UDP and ENet */ };

/* One connection. Each end closes by itself, and the other may never learn of it. */
struct sim_call {
    sim_call *next;
    sim_game *game;
    cs_session *session;
    bool orphaned; /* its daemon has died */
    uint64_t sent[2], delivered[2];
    size_t backlog;
};

struct sim_packet {
    sim_packet *next;
    sim_call *call;
    int type, way, lane;
    bool lost; /* at `due_us` it is sent again, rather than arriving */
    int64_t due_us, resend_us;
    uint64_t serial, place; /* place: in its reliable lane */
    size_t size;
    uint8_t data[];
};

static bool sooner(const sim_packet *a, const sim_packet *b) {
    return a->due_us != b->due_us ? a->due_us < b->due_us : a->serial < b->serial;
}

static void fly(sim_world *world, sim_packet *packet) {
    if (world->flying_count == world->flying_capacity) {
        world->flying_capacity = world->flying_capacity * 2 + 64;
        world->flying = sim_resize(world->flying, world->flying_capacity * sizeof(sim_packet *));
    }
    size_t at = world->flying_count++;
    for (; at && sooner(packet, world->flying[(at - 1) / 2]); at = (at - 1) / 2)
        world->flying[at] = world->flying[(at - 1) / 2];
    world->flying[at] = packet;
}

static sim_packet *land(sim_world *world) {
    sim_packet **heap = world->flying, *first = heap[0], *last = heap[--world->flying_count];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < world->flying_count; at = child) {
        child += child + 1 < world->flying_count && sooner(heap[child + 1], heap[child]);
        if (!sooner(heap[child], last))
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return first;
}

static int64_t travel_us(sim_game *game) {
    const sim_path *path = &game->path;
    double seconds = path->latency + sim_between(game->world, -path->jitter, path->jitter);
    if (sim_chance(game->world, path->straying))
        seconds += sim_between(game->world, 0, 0.5);
    return cs_later(sim_us(seconds), 20);
}

/* When that many bytes, sent now, arrive; or CS_NEVER. */
static int64_t arrival_us(sim_game *game, int way, size_t size) {
    sim_world *world = game->world;
    sim_path *path = &game->path;
    struct sim_datagram *datagram = &game->datagrams[way];
    game->bytes[way] += size;
    if (datagram->size && datagram->sent_us == world->now_us && datagram->size + size < SIM_MTU) {
        datagram->size += size;
        return datagram->arrives_us;
    }
    bool lost = path->cut[way] || path->lose_next[way] || sim_chance(world, path->loss);
    path->lose_next[way] -= path->lose_next[way] > 0;
    game->bytes[way] += HEADER_BYTES;
    *datagram = (struct sim_datagram){world->now_us,
                                      lost ? CS_NEVER : world->now_us + travel_us(game), size + 1};
    return datagram->arrives_us;
}

static void transmit(sim_packet *packet) {
    sim_game *game = packet->call->game;
    sim_world *world = game->world;
    packet->due_us = arrival_us(game, packet->way, packet->size);
    /* A fast message is lost with any of its fragments. */
    for (size_t at = SIM_MTU; packet->lane == CS_LANE_FAST && at < packet->size; at += SIM_MTU)
        if (sim_chance(world, game->path.loss))
            packet->due_us = CS_NEVER;
    packet->lost = packet->due_us == CS_NEVER;
    if (packet->lost && packet->lane == CS_LANE_FAST) {
        free(packet);
        return;
    }
    if (packet->lost) {
        packet->due_us = world->now_us + packet->resend_us;
        packet->resend_us = cs_earlier(2 * packet->resend_us, RESEND_MAX_US);
    }
    fly(world, packet);
}

static sim_packet *make_packet(sim_call *call, int way, int lane, int type, cs_bytes message) {
    sim_world *world = call->game->world;
    sim_packet *packet = sim_resize(NULL, sizeof *packet + message.size);
    *packet = (sim_packet){.call = call,
                           .type = type,
                           .way = way,
                           .lane = lane,
                           .resend_us = FIRST_RESEND_US,
                           .serial = world->packets_made++,
                           .place = lane == CS_LANE_RELIABLE ? call->sent[way]++ : 0,
                           .size = message.size};
    if (message.size)
        memcpy(packet->data, message.data, message.size);
    if (lane == CS_LANE_FAST && message.size && sim_chance(world, call->game->path.altering))
        packet->data[random_bits(&world->random) % message.size] ^= 1 << packet->serial % 8;
    return packet;
}

static void send_message(sim_call *call, int way, int lane, cs_bytes message) {
    sim_game *game = call->game;
    if (game->on_send)
        game->on_send(game, way, lane, message);
    transmit(make_packet(call, way, lane, CS_PIPE_MESSAGE, message));
    if (lane == CS_LANE_FAST && !game->path.cut[way] &&
        sim_chance(game->world, game->path.doubling)) {
        sim_packet *twin = make_packet(call, way, lane, CS_PIPE_MESSAGE, message);
        twin->due_us = game->world->now_us + travel_us(game);
        fly(game->world, twin);
    }
}

static void send_signal(sim_call *call, int way, int lane, int type) {
    transmit(make_packet(call, way, lane, type, (cs_bytes){0}));
}

static void transport_send(void *peer, int lane, cs_bytes message) {
    sim_call *call = peer;
    if (call->game->world->dying)
        return;
    call->backlog += lane == CS_LANE_RELIABLE ? message.size : 0;
    send_message(call, SIM_DOWN, lane, message);
}

static size_t transport_backlog(void *peer) {
    return ((const sim_call *)peer)->backlog;
}

static void transport_drop(void *peer) {
    sim_call *call = peer;
    call->session = NULL;
    if (!call->game->world->dying)
        send_signal(call, SIM_DOWN, CS_LANE_RELIABLE, CS_PIPE_CLOSED);
}

static void reach_daemon(sim_world *world, const sim_packet *packet) {
    static const cs_transport transport = {
        .send = transport_send, .backlog = transport_backlog, .drop = transport_drop};
    sim_call *call = packet->call;
    world->hub_due_us = world->now_us;
    if (packet->type == CS_PIPE_CONNECTED && call->game->call == call) {
        call->session = cs_hub_accept(world->hub, &transport, call);
        send_signal(call, SIM_DOWN, CS_LANE_RELIABLE, CS_PIPE_CONNECTED);
    } else if (call->session && packet->type == CS_PIPE_MESSAGE) {
        cs_session_receive(call->session, packet->lane, (cs_bytes){packet->data, packet->size});
    } else if (call->session) {
        cs_session_lost(call->session);
        call->session = NULL;
    }
}

/* Returns whether the game's socket took it. */
static bool reach_game(sim_game *game, sim_packet *packet) {
    if (game->call != packet->call ||
        (packet->lane == CS_LANE_FAST && game->inbox_bytes > SOCKET_BYTES))
        return false;
    *(game->inbox ? &game->inbox_last->next : &game->inbox) = packet;
    game->inbox_last = packet;
    game->inbox_bytes += packet->size;
    return true;
}

int64_t sim_network_due_us(const sim_world *world) {
    return world->flying_count ? world->flying[0]->due_us : CS_NEVER;
}

/* Returns whether the packet is still in use. */
static bool handle(sim_world *world, sim_packet *packet) {
    sim_call *call = packet->call;
    bool reliable = packet->lane == CS_LANE_RELIABLE;
    bool unheard = packet->way == SIM_UP && !world->hub;
    bool early = reliable && packet->place != call->delivered[packet->way];
    if ((packet->lost || unheard || early) &&
        (!reliable || call->orphaned || call->game->call != call))
        return false;
    if (packet->lost) {
        transmit(packet);
    } else if (unheard || early) {
        packet->lost = unheard;
        packet->due_us += unheard ? FIRST_RESEND_US : IN_LINE_US;
        fly(world, packet);
    } else {
        call->delivered[packet->way] += reliable;
        if (packet->way == SIM_DOWN)
            return reach_game(call->game, packet);
        reach_daemon(world, packet);
        return false;
    }
    return true;
}

void sim_network_step(sim_world *world) {
    sim_packet *packet = land(world);
    if (!handle(world, packet))
        free(packet);
}

void sim_network_forget_sessions(sim_world *world) {
    for (sim_call *call = world->calls; call; call = call->next)
        call->orphaned = call->delivered[SIM_UP] > 0;
}

void sim_network_free(sim_world *world) {
    for (size_t i = 0; i < world->flying_count; i++)
        free(world->flying[i]);
    free(world->flying);
    for (sim_call *call; (call = world->calls); free(call))
        world->calls = call->next;
}

static int64_t pipe_now_us(void *context) {
    return sim_game_clock_us(context);
}

static void pipe_random(void *context, void *bytes, size_t size) {
    sim_fill(((sim_game *)context)->world, bytes, size);
}

static bool pipe_poll(void *context, cs_pipe_event *event) {
    sim_game *game = context;
    free(game->polled);
    sim_packet *packet = game->polled = game->inbox;
    if (!packet)
        return false;
    game->inbox = packet->next;
    game->inbox_bytes -= packet->size;
    packet->call->backlog -= packet->lane == CS_LANE_RELIABLE ? packet->size : 0;
    *event = (cs_pipe_event){packet->type, packet->lane, {packet->data, packet->size}};
    return true;
}

/* ENet reads all that waits at once, so only the last datagram's time is known. */
static int64_t pipe_arrived_us(void *context) {
    const sim_game *game = context;
    return sim_game_clock_us(game) - (game->world->now_us - game->inbox_last->due_us);
}

/* The goodbye is sent once, and may be lost. The message just polled stays until the next poll. */
static void pipe_disconnect(void *context) {
    sim_game *game = context;
    if (game->call)
        send_signal(game->call, SIM_UP, CS_LANE_FAST, CS_PIPE_CLOSED);
    game->call = NULL;
    game->inbox_bytes = 0;
    for (sim_packet *packet; (packet = game->inbox); free(packet))
        game->inbox = packet->next;
}

static void pipe_connect(void *context) {
    sim_game *game = context;
    pipe_disconnect(game);
    sim_call *call = sim_resize(NULL, sizeof *call);
    *call = (sim_call){.next = game->world->calls, .game = game};
    game->world->calls = game->call = call;
    game->dials++;
    game->dialled_us = game->world->now_us;
    send_signal(call, SIM_UP, CS_LANE_RELIABLE, CS_PIPE_CONNECTED);
}

static void pipe_send(void *context, int lane, cs_bytes message) {
    const sim_game *game = context;
    if (game->call)
        send_message(game->call, SIM_UP, lane, message);
}

static void pipe_flush(void *context) {
    (void)context;
}

static void pipe_count_bytes(void *context, uint64_t *sent, uint64_t *received) {
    const sim_game *game = context;
    *sent = game->bytes[SIM_UP];
    *received = game->bytes[SIM_DOWN];
}

static void pipe_destroy(void *context) {
    pipe_disconnect(context);
    free(((sim_game *)context)->polled);
}

cs_pipe sim_pipe(sim_game *game) {
    return (cs_pipe){.context = game,
                     .now_us = pipe_now_us,
                     .random = pipe_random,
                     .connect = pipe_connect,
                     .disconnect = pipe_disconnect,
                     .poll = pipe_poll,
                     .arrived_us = pipe_arrived_us,
                     .send = pipe_send,
                     .flush = pipe_flush,
                     .count_bytes = pipe_count_bytes,
                     .destroy = pipe_destroy};
}
