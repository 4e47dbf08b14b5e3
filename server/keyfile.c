#include "server/keyfile.h"

#include "proto/utf16.h"

#include <errno.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>

enum { FILE_MAX = 64 << 10 };

static int fail_to_read(const char *path, cs_error *error) {
    const char *cause = strerror(errno);
    if (cs_is_key(path))
        return cs_fail(error, CS_E_INVALID, "--key takes the path of a file, not the key itself");
    return cs_fail(error, CS_E_INVALID, "cannot read the key file %.150s: %s", path, cause);
}

static int parse(FILE *file, const char *path, cs_keys *keys, cs_error *error) {
    uint8_t text[FILE_MAX + 1], narrowed[FILE_MAX / 2 * 3];
    cs_buffer utf8 = cs_buffer_on(narrowed, sizeof narrowed);
    size_t size = fread(text, 1, sizeof text, file);
    int status = CS_OK;
    if (ferror(file))
        status = fail_to_read(path, error);
    else if (size > FILE_MAX)
        status = cs_fail(error, CS_E_INVALID, "%.150s is over %d bytes long, so not a key file",
                         path, FILE_MAX);
    else if (cs_keys_parse(cs_utf16_narrow((cs_bytes){text, size}, &utf8) ? cs_written(&utf8)
                                                                          : (cs_bytes){text, size},
                           keys, error))
        status = cs_fail(error, CS_E_INVALID, "%.100s: %s", path, error->text);
    sodium_memzero(text, size);
    sodium_memzero(narrowed, utf8.size);
    return status;
}

int cs_keyfile_read(const char *path, cs_keys *keys, cs_error *error) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        return fail_to_read(path, error);
    setbuf(file, NULL); /* leaves no copy of the keys in a freed buffer */
    int status = parse(file, path, keys, error);
    fclose(file);
    return status;
}
