#include "server/http/listener.h"

#include "server/diagnostics.h"

#include <errno.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>
#include <unistd.h>

enum { WAITING_MAX = 512, ACCEPTS_PER_TURN = 32, TICK_MS = 500, QUIET_MS = 10000 };

/* A connection whose head has yet to come. */
typedef struct arrival {
    uv_poll_t poll;
    cs_listener *listener;
    int fd;
    uint64_t deadline_ms;
    TAILQ_ENTRY(arrival) link;
    size_t size;
    char head[CS_HEAD_MAX + 1];
} arrival;

struct cs_listener {
    uv_poll_t poll;
    uv_timer_t timer;
    int fd;
    cs_head_handler *handle;
    void *context;
    TAILQ_HEAD(, arrival) waiting; /* oldest first */
    size_t waiting_count;
    uint64_t quiet_until_ms;
};

static void free_owner(uv_handle_t *handle) {
    free(handle->data);
}

/* The struct is not freed until the loop's next turn. */
static void stop_waiting(arrival *each) {
    TAILQ_REMOVE(&each->listener->waiting, each, link);
    each->listener->waiting_count--;
    uv_close((uv_handle_t *)&each->poll, free_owner);
}

static void drop(arrival *each) {
    stop_waiting(each);
    close(each->fd);
}

/* An offer of HTTP/2 is declined by spoiling its header's name, since requests on such a connection
 * would not pass through this file. */
static void hide_upgrades_but_websocket(char *head) {
    static const char name[] = "\nupgrade:";
    for (char *at = head; (at = strcasestr(at, name)); at++) {
        const char *value = at + strlen(name) + strspn(at + strlen(name), " ");
        if (strncasecmp(value, "websocket\r\n", 11) != 0)
            at[1] = 'X';
    }
}

/* What libwebsockets must be given for that byte of the request line to come out as it is, or as
 * the same byte percent-encoded; NULL for the byte itself. */
static const char *disguise(const char *line, size_t at) {
    bool after_slash = at && line[at - 1] == '/';
    switch (line[at]) {
    case '%':
        return "%25";
    case '?':
        return "%3F";
    case '&':
        return "%26";
    case ';':
        return "%3B";
    case '+':
        return "%2B";
    case '.':
        return after_slash ? "%252E" : NULL;
    case '/':
        return after_slash && memchr(line, '?', at) ? "%252F" : NULL;
    default:
        return NULL;
    }
}

static void rewrite(char *head, cs_buffer *out) {
    hide_upgrades_but_websocket(head);
    size_t line_end = strcspn(head, "\n");
    for (size_t at = 0; at < line_end; at++) {
        const char *text = disguise(head, at);
        cs_write_raw(out, text ? text : &head[at], text ? strlen(text) : 1);
    }
    cs_write_raw(out, head + line_end, strlen(head + line_end));
}

static void pass_to_handler(arrival *each, bool whole) {
    cs_buffer head = {0};
    stop_waiting(each);
    if (whole)
        rewrite(each->head, &head);
    if (head.failed)
        close(each->fd);
    else
        each->listener->handle(each->listener->context, each->fd, cs_written(&head));
    cs_buffer_free(&head);
}

/* The size of the head with its blank line, or 0 if that has not come. */
static size_t head_size(const char *text, size_t from) {
    for (const char *at = text + from; (at = strchr(at, '\n')); at++)
        if (at[1] == '\n' || (at[1] == '\r' && at[2] == '\n'))
            return (size_t)(at - text) + (at[1] == '\n' ? 2 : 3);
    return 0;
}

/* It peeks first, to leave the body in the socket, and with it the head's last byte: given a whole
 * head in advance, libwebsockets reads it a second time as the body, for ever. */
static void on_readable(uv_poll_t *poll, int status, int events) {
    arrival *each = poll->data;
    char *fresh = each->head + each->size;
    (void)events;
    ssize_t got = recv(each->fd, fresh, CS_HEAD_MAX - each->size, MSG_PEEK);
    if (got < 0 && status == 0 && (errno == EAGAIN || errno == EINTR))
        return;
    fresh[got > 0 ? got : 0] = '\0';
    size_t end = head_size(each->head, each->size > 2 ? each->size - 2 : 0);
    size_t wanted = end ? end - 1 - each->size : strlen(fresh);
    if (wanted ? recv(each->fd, fresh, wanted, 0) != (ssize_t)wanted : !end) {
        drop(each);
        return;
    }
    each->head[each->size += wanted] = '\0';
    if (end || each->size == CS_HEAD_MAX)
        pass_to_handler(each, end != 0);
}

static void start_waiting(cs_listener *self, int fd) {
    arrival *each = malloc(sizeof *each);
    if (!each || uv_poll_init_socket(self->poll.loop, &each->poll, fd)) {
        free(each);
        close(fd);
        return;
    }
    if (self->waiting_count == WAITING_MAX) /* idle connections must not keep others out */
        drop(TAILQ_FIRST(&self->waiting));
    setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    each->poll.data = each;
    each->listener = self;
    each->fd = fd;
    each->size = 0;
    each->deadline_ms = uv_now(self->poll.loop) + CS_REQUEST_SECONDS * UINT64_C(1000);
    TAILQ_INSERT_TAIL(&self->waiting, each, link);
    self->waiting_count++;
    uv_poll_start(&each->poll, UV_READABLE, on_readable);
}

static void on_connection(uv_poll_t *poll, int status, int events);

static void on_tick(uv_timer_t *timer) {
    cs_listener *self = timer->data;
    arrival *oldest;
    while ((oldest = TAILQ_FIRST(&self->waiting)) && oldest->deadline_ms <= uv_now(timer->loop))
        drop(oldest);
    if (!oldest)
        uv_timer_stop(timer);
    uv_poll_start(&self->poll, UV_READABLE, on_connection);
}

/* With no descriptor to spare, accepting again at once would spin; on_tick resumes it. */
static void pause_accepting(cs_listener *self, int failure) {
    uint64_t now_ms = uv_now(self->poll.loop);
    uv_poll_stop(&self->poll);
    if (now_ms < self->quiet_until_ms)
        return;
    cs_say(CS_FAULT, NULL, "HTTP connections must wait: %s", strerror(failure));
    self->quiet_until_ms = now_ms + QUIET_MS;
}

static void on_connection(uv_poll_t *poll, int status, int events) {
    cs_listener *self = poll->data;
    (void)status, (void)events;
    for (int i = 0; i < ACCEPTS_PER_TURN; i++) {
        int fd = accept4(self->fd, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (fd < 0 && errno != EAGAIN && errno != ECONNABORTED)
            pause_accepting(self, errno);
        if (fd < 0)
            break;
        start_waiting(self, fd);
    }
    if (!uv_is_active((uv_handle_t *)&self->timer))
        uv_timer_start(&self->timer, on_tick, TICK_MS, TICK_MS);
}

int cs_listener_open(uv_loop_t *loop, cs_address *address, cs_head_handler *handle, void *context,
                     cs_listener **listener, cs_error *error) {
    cs_listener *self = malloc(sizeof *self);
    int fd = self ? cs_address_bind(address, SOCK_STREAM, error) : cs_fail_memory(error);
    if (fd < 0) {
        free(self);
        return fd;
    }
    *self = (cs_listener){.fd = fd, .handle = handle, .context = context};
    TAILQ_INIT(&self->waiting);
    uv_timer_init(loop, &self->timer);
    uv_poll_init_socket(loop, &self->poll, fd);
    self->timer.data = self->poll.data = *listener = self;
    uv_poll_start(&self->poll, UV_READABLE, on_connection);
    return CS_OK;
}

static void on_poll_closed(uv_handle_t *poll) {
    uv_close((uv_handle_t *)&((cs_listener *)poll->data)->timer, free_owner);
}

void cs_listener_close(cs_listener *self) {
    while (!TAILQ_EMPTY(&self->waiting))
        drop(TAILQ_FIRST(&self->waiting));
    uv_timer_stop(&self->timer);
    uv_close((uv_handle_t *)&self->poll, on_poll_closed);
    close(self->fd);
}
