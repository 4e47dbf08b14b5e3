#include "server/http/response.h"

#include "proto/json/print.h"
#include "proto/json/restate.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Small enough that making one holds up no room. */
enum { PIECE_SIZE = 16 << 10 };

static const unsigned statuses[CS_ERROR_COUNT] = {
    [-CS_E_INVALID] = 400,   [-CS_E_MEMORY] = 503,  [-CS_E_NOT_READY] = 503,
    [-CS_E_NOT_FOUND] = 404, [-CS_E_LIMIT] = 409,   [-CS_E_CONFLICT] = 409,
    [-CS_E_HELD] = 409,      [-CS_E_TOKEN] = 401,   [-CS_E_FORBIDDEN] = 403,
    [-CS_E_STORAGE] = 507,   [-CS_E_NETWORK] = 503, [-CS_E_READ_ONLY] = 403,
    [-CS_E_EXPIRED] = 409};

void cs_response_free(cs_response *response) {
    cs_buffer_free(&response->text);
    cs_archive_close(response->archive);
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

static cs_bytes whole_body(const cs_response *response) {
    return response->fixed.size ? response->fixed : cs_written(&response->text);
}

int64_t cs_response_size(const cs_response *response) {
    if (response->as_cues)
        return -1;
    return (int64_t)(response->archive ? cs_archive_size(response->archive)
                                       : whole_body(response).size);
}

static int next_cues(cs_response *response, cs_buffer *piece, cs_error *error) {
    cs_frame frame;
    size_t start = piece->size;
    int status = 1;
    while (status > 0 && piece->size - start < PIECE_SIZE && !piece->failed)
        if ((status = cs_archive_next(response->archive, &frame, error)) > 0)
            status = cs_json_print_frame(&frame, response->axes, piece, error) ? error->code : 1;
    if (status < 0)
        print_error(error, piece);
    if (piece->failed)
        return cs_fail_memory(error);
    return status < 0 ? status : piece->size > start;
}

int cs_response_next(cs_response *response, cs_buffer *piece, cs_error *error) {
    if (response->as_cues)
        return next_cues(response, piece, error);
    uint64_t offset = response->sent, left = (uint64_t)cs_response_size(response) - offset;
    size_t size = left < PIECE_SIZE ? (size_t)left : PIECE_SIZE;
    if (size == 0)
        return 0;
    uint8_t *space = cs_write_space(piece, size);
    if (!space)
        return cs_fail_memory(error);
    response->sent += size;
    if (!response->archive) {
        memcpy(space, whole_body(response).data + offset, size);
    } else if (cs_archive_read(response->archive, offset, space, size, error)) {
        piece->size -= size;
        return error->code;
    }
    return 1;
}
