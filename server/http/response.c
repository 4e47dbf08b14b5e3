#include "server/http/response.h"

#include "proto/json/print.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Bytes for one write to the socket. */
enum { PART_SIZE = 16 << 10 };

static const unsigned statuses[CS_ERROR_COUNT] = {
    [-CS_E_INVALID] = 400,   [-CS_E_MEMORY] = 503,  [-CS_E_NOT_READY] = 503,
    [-CS_E_NOT_FOUND] = 404, [-CS_E_LIMIT] = 409,   [-CS_E_CONFLICT] = 409,
    [-CS_E_HELD] = 409,      [-CS_E_TOKEN] = 401,   [-CS_E_FORBIDDEN] = 403,
    [-CS_E_STORAGE] = 507,   [-CS_E_NETWORK] = 503, [-CS_E_READ_ONLY] = 403,
    [-CS_E_EXPIRED] = 409};

void cs_response_free(cs_response *response) {
    cs_buffer_free(&response->text);
    cs_body_close(response->body);
    *response = (cs_response){0};
}

void cs_response_print(cs_response *response, const char *format, ...) {
    char text[CS_HEADER_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    cs_write_raw(&response->text, text, strlen(text));
}

static void print_error(const cs_error *error, cs_buffer *out) {
    char end[CS_NAME_SIZE];
    snprintf(end, sizeof end, ",\"code\":\"%s\"}\n", cs_error_name(error->code));
    cs_write_raw(out, "{\"error\":", strlen("{\"error\":"));
    cs_json_print_string(error->text, out);
    cs_write_raw(out, end, strlen(end));
}

void cs_response_fail(cs_response *response, unsigned status, const cs_error *error) {
    cs_response_free(response);
    status = status ? status : statuses[-error->code];
    response->status = status ? status : 500;
    response->type = "application/json";
    if (status == 401) {
        response->header = "www-authenticate:";
        snprintf(response->value, sizeof response->value, "Bearer");
    }
    print_error(error, &response->text);
}

static cs_bytes at_hand(const cs_response *response) {
    if (response->body)
        return cs_written(&response->body->piece);
    return response->fixed.size ? response->fixed : cs_written(&response->text);
}

bool cs_response_ready(cs_response *response, void (*made)(void *context), void *context) {
    cs_body *body = response->body;
    if (!body || body->phase != CS_BODY_IDLE)
        return !body;
    if (!response->asked || (body->status > 0 && response->sent == body->piece.size)) {
        response->asked = true;
        response->sent = 0;
        cs_body_make_piece(body, made, context);
        return false;
    }
    if (body->status < 0 && !body->begun) {
        cs_error error = body->error;
        cs_response_fail(response, 0, &error);
    }
    return true;
}

int64_t cs_response_size(const cs_response *response) {
    return response->body ? response->body->size : (int64_t)at_hand(response).size;
}

int cs_response_next(cs_response *response, cs_buffer *part, cs_error *error) {
    cs_bytes bytes = at_hand(response);
    size_t left = bytes.size - response->sent, size = left < PART_SIZE ? left : PART_SIZE;
    if (size) {
        cs_write_raw(part, bytes.data + response->sent, size);
        response->sent += size;
        return part->failed ? cs_fail_memory(error) : 1;
    }
    if (!response->body || response->body->status >= 0)
        return 0;
    *error = response->body->error;
    if (response->body->size < 0)
        print_error(error, part);
    return error->code;
}
