#include "server/http/http.h"

#include "server/diagnostics.h"
#include "server/http/exchange.h"
#include "server/http/listener.h"
#include "server/http/routes.h"
#include "server/http/socket.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { REQUESTS_MAX = 256 /* at once, beside the viewers' WebSockets */ };

struct cs_http {
    cs_site site;
    cs_listener *listener;
    struct lws_context *context;
    struct lws_vhost *vhost;
    struct lws_protocols protocols[3];
    void *loop;
};

static void on_library_error(int level, const char *line) {
    (void)level;
    cs_say(CS_DEBUG, NULL, "libwebsockets: %.*s", (int)strcspn(line, "\n"), line);
}

static void refuse_long_head(int fd) {
    static const char response[] =
        "HTTP/1.1 431 Request Header Fields Too Large\r\n"
        "content-type: application/json\r\nconnection: close\r\n\r\n"
        "{\"error\":\"the request's headers are too long\",\"code\":\"limit\"}\n";
    recv(fd, NULL, 1 << 20, MSG_TRUNC); /* closing on unread bytes would reset the connection */
    send(fd, response, sizeof response - 1, 0);
    close(fd);
}

static void adopt(void *context, int fd, cs_bytes head) {
    cs_http *self = context;
    if (head.size == 0) {
        refuse_long_head(fd);
        return;
    }
    /* libwebsockets closes `fd` if this fails, and arms the timeouts only once it is woken. */
    cs_lws.adopt_socket_vhost_readbuf(self->vhost, fd, (const char *)head.data, head.size);
    cs_lws.cancel_service(self->context);
}

static int start_library(cs_http *self, uint32_t viewers, cs_error *error) {
    struct lws_context_creation_info info = {.options = LWS_SERVER_OPTION_LIBUV |
                                                        LWS_SERVER_OPTION_EXPLICIT_VHOSTS |
                                                        LWS_SERVER_OPTION_UV_NO_SIGSEGV_SIGFPE_SPIN,
                                             .foreign_loops = &self->loop,
                                             .pcontext = &self->context,
                                             .user = &self->site,
                                             .port = CONTEXT_PORT_NO_LISTEN_SERVER,
                                             .protocols = self->protocols,
                                             .fd_limit_per_thread = viewers + REQUESTS_MAX,
                                             .max_http_header_data = CS_HEAD_MAX + 4096,
                                             .timeout_secs = CS_REQUEST_SECONDS,
                                             .uid = -1,
                                             .gid = -1};
    cs_lws.set_log_level(LLL_ERR, on_library_error);
    if (!(self->context = cs_lws.create_context(&info)))
        return cs_fail(error, CS_E_NOT_FOUND,
                       "--http: libwebsockets cannot start; it needs its libuv plugin, which on "
                       "Debian is the package libwebsockets-evlib-uv");
    self->vhost = cs_lws.create_vhost(self->context, &info);
    return self->vhost ? CS_OK : cs_fail_memory(error);
}

int cs_http_open(uv_loop_t *loop, cs_hub *hub, cs_options *options, cs_metrics *metrics,
                 cs_http **http, cs_error *error) {
    cs_http *self = *http = malloc(sizeof *self);
    if (!self)
        return cs_fail_memory(error);
    *self = (cs_http){.site = {hub, metrics, options->http_hosts,
                               .throttle = {.per_second = options->limits.rate}},
                      .protocols = {cs_exchange_protocol, cs_socket_protocol},
                      .loop = loop};
    cs_worker_init(&self->site.printer, loop);
    cs_worker_init(&self->site.importer, loop);
    int status = cs_lws_load(error);
    status = status ? status
                    : cs_listener_open(loop, &options->http, adopt, self, &self->listener, error);
    return status ? status : start_library(self, options->limits.viewers, error);
}

void cs_http_close(cs_http *self) {
    cs_worker_stop(&self->site.printer);
    cs_worker_stop(&self->site.importer);
    if (self->listener)
        cs_listener_close(self->listener);
    if (self->context)
        cs_lws.context_destroy(self->context);
}

/* On a loop that is not its own, libwebsockets needs the second call once its handles have closed.
 */
void cs_http_free(cs_http *self) {
    if (self->context)
        cs_lws.context_destroy(self->context);
    free(self);
}
