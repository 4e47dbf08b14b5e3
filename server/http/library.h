/* libwebsockets, loaded only for --http: with the OpenSSL that it brings, linking it would add
 * megabytes to the memory of every daemon. */
#ifndef CS_LIBRARY_H
#define CS_LIBRARY_H

#include "proto/error.h"

#include <libwebsockets.h>

#define CS_LWS_FUNCTIONS(X)                                                                        \
    X(add_http_header_by_name)                                                                     \
    X(add_http_header_status)                                                                      \
    X(adopt_socket_vhost_readbuf)                                                                  \
    X(callback_on_writable)                                                                        \
    X(cancel_service)                                                                              \
    X(close_reason)                                                                                \
    X(context_destroy)                                                                             \
    X(context_user)                                                                                \
    X(create_context)                                                                              \
    X(create_vhost)                                                                                \
    X(finalize_write_http_header)                                                                  \
    X(frame_is_binary)                                                                             \
    X(get_context)                                                                                 \
    X(get_socket_fd)                                                                               \
    X(hdr_copy)                                                                                    \
    X(http_get_uri_and_method)                                                                     \
    X(is_final_fragment)                                                                           \
    X(rx_flow_control)                                                                             \
    X(send_pipe_choked)                                                                            \
    X(set_log_level)                                                                               \
    X(set_timeout)                                                                                 \
    X(set_timer_usecs)                                                                             \
    X(write)

typedef struct cs_lws_functions {
#define CS_POINTER(name) __typeof__(lws_##name) *(name);
    CS_LWS_FUNCTIONS(CS_POINTER)
#undef CS_POINTER
} cs_lws_functions;

/* cs_lws.write is lws_write, and so on. */
extern cs_lws_functions cs_lws;

int cs_lws_load(cs_error *error);

#endif
