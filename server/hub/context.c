#include "server/hub/context.h"

#include <inttypes.h>
#include <string.h>

void cs_context_tick(cs_context *context) {
    context->now_us = context->config.now_us(context->config.context);
}

void cs_context_trim(cs_context *context, size_t most) {
    cs_buffer *buffers[] = {&context->plain, &context->wire, &context->incoming, &context->body};
    for (size_t i = 0; i < sizeof buffers / sizeof(cs_buffer *); i++)
        if (buffers[i]->capacity > most)
            cs_buffer_free(buffers[i]);
}

void cs_context_report(const cs_context *context, cs_severity severity, const char *room,
                       const char *text) {
    context->config.report(context->config.context, severity, room, text);
}

void cs_context_report_fault(cs_context *context, const char *room, const cs_error *error) {
    if (error->code != CS_E_STORAGE && error->code != CS_E_DAMAGED)
        return;
    if (context->now_us < context->quiet_until_us) {
        context->unreported_faults++;
        return;
    }
    cs_error report = *error;
    if (context->unreported_faults)
        cs_error_set(&report, 0, "%s (and %" PRIu64 " more since the last report)", error->text,
                     context->unreported_faults);
    cs_context_report(context, CS_FAULT, room, report.text);
    context->quiet_until_us = context->now_us + CS_SECOND;
    context->unreported_faults = 0;
}

int cs_context_count_refusal(cs_context *context, int code) {
    if (code < 0 && code > -CS_ERROR_COUNT)
        context->stats.refusals[-code]++;
    return code;
}

int cs_context_check_writable(const cs_context *context, cs_error *error) {
    if (!cs_context_is_edge(context))
        return CS_OK;
    return cs_fail(error, CS_E_READ_ONLY,
                   "this daemon is an edge, and is read-only: send changes to the room's origin");
}

int cs_grant_check_room(const cs_grant *grant, const char *room, cs_error *error) {
    char name[CS_NAME_SIZE];
    if (cs_name_set(name, room, "room", error))
        return CS_E_INVALID;
    if (grant->room[0] && strcmp(grant->room, room) != 0)
        return cs_fail(error, CS_E_FORBIDDEN, "the token is for room \"%s\", not \"%s\"",
                       grant->room, room);
    return CS_OK;
}

static int fail_at_edge(int code, const char *what, cs_error *error) {
    return cs_fail(error, code,
                   "this daemon is an edge, and does not carry the %s: use the room's origin",
                   what);
}

int cs_context_check_reads_feed(const cs_context *context, const cs_grant *grant, const char *what,
                                cs_error *error) {
    if (!cs_grant_reads_feed(grant))
        return cs_fail(error, CS_E_FORBIDDEN,
                       "this viewer's token cannot read the %s: make one with `camsync token "
                       "--feed`",
                       what);
    return cs_context_is_edge(context) ? fail_at_edge(CS_E_NOT_FOUND, what, error) : CS_OK;
}

int cs_context_check_publishes(const cs_context *context, const cs_grant *grant, const char *what,
                               cs_error *error) {
    if (grant->role == CS_ROLE_VIEWER)
        return cs_fail(error, CS_E_FORBIDDEN,
                       "a viewer's token cannot publish the %s: that takes an operator", what);
    return cs_context_is_edge(context) ? fail_at_edge(CS_E_READ_ONLY, what, error) : CS_OK;
}
