/* libnats, loaded only for --nats: it brings OpenSSL, which would cost every daemon megabytes. */
#ifndef CS_NATS_LIBRARY_H
#define CS_NATS_LIBRARY_H

#include "proto/error.h"

#include <nats/nats.h>

#define CS_NATS_FUNCTIONS(X)                                                                       \
    X(jsCtx_Destroy)                                                                               \
    X(jsMsgMetaData_Destroy)                                                                       \
    X(jsPubAck_Destroy)                                                                            \
    X(js_AddStream)                                                                                \
    X(js_GetLastMsg)                                                                               \
    X(js_GetMsg)                                                                                   \
    X(js_GetStreamInfo)                                                                            \
    X(js_Publish)                                                                                  \
    X(js_SubscribeSync)                                                                            \
    X(js_Subscribe)                                                                                \
    X(jsStreamInfo_Destroy)                                                                        \
    X(natsConnection_Close)                                                                        \
    X(natsConnection_Connect)                                                                      \
    X(natsConnection_Destroy)                                                                      \
    X(natsConnection_JetStream)                                                                    \
    X(natsConnection_Publish)                                                                      \
    X(natsConnection_Request)                                                                      \
    X(natsConnection_Subscribe)                                                                    \
    X(natsMsgHeader_Get)                                                                           \
    X(natsMsg_Destroy)                                                                             \
    X(natsMsg_GetData)                                                                             \
    X(natsMsg_GetDataLength)                                                                       \
    X(natsMsg_GetMetaData)                                                                         \
    X(natsMsg_GetReply)                                                                            \
    X(natsMsg_GetSequence)                                                                         \
    X(natsMsg_GetSubject)                                                                          \
    X(natsOptions_Create)                                                                          \
    X(natsOptions_Destroy)                                                                         \
    X(natsOptions_SetAllowReconnect)                                                               \
    X(natsOptions_SetClosedCB)                                                                     \
    X(natsOptions_SetErrorHandler)                                                                 \
    X(natsOptions_SetMaxPingsOut)                                                                  \
    X(natsOptions_SetName)                                                                         \
    X(natsOptions_SetNoEcho)                                                                       \
    X(natsOptions_SetPingInterval)                                                                 \
    X(natsOptions_SetSecure)                                                                       \
    X(natsOptions_SetSendAsap)                                                                     \
    X(natsOptions_SetToken)                                                                        \
    X(natsOptions_SetURL)                                                                          \
    X(natsOptions_SetUserInfo)                                                                     \
    X(natsOptions_SetWriteDeadline)                                                                \
    X(natsOptions_UseGlobalMessageDelivery)                                                        \
    X(natsStatus_GetText)                                                                          \
    X(natsSubscription_Destroy)                                                                    \
    X(natsSubscription_NextMsg)                                                                    \
    X(natsSubscription_SetPendingLimits)                                                           \
    X(nats_CloseAndWait)

typedef struct cs_nats_functions {
#define CS_POINTER(name) __typeof__(name) *(name);
    CS_NATS_FUNCTIONS(CS_POINTER)
#undef CS_POINTER
} cs_nats_functions;

extern cs_nats_functions libnats;

int cs_nats_load(cs_error *error);

#endif
