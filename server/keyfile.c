#include "server/keyfile.h"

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

/* PowerShell's > writes UTF-16. Keys are ASCII, so any other character need only keep its place. */
static cs_bytes narrow(uint8_t *text, size_t size) {
    bool little = size >= 2 && (text[0] == 0xff || !text[1]);
    bool big = size >= 2 && (text[0] == 0xfe || !text[0]);
    if (little == big || size % 2)
        return (cs_bytes){text, size};
    for (size_t at = 0; at < size; at += 2) {
        unsigned unit = text[at + big] | (unsigned)text[at + little] << 8;
        text[at / 2] = unit < 0x80 ? (uint8_t)unit : unit == 0xfeff ? ' ' : '?';
    }
    return (cs_bytes){text, size / 2};
}

static int parse(FILE *file, const char *path, cs_keys *keys, cs_error *error) {
    uint8_t text[FILE_MAX + 1];
    size_t size = fread(text, 1, sizeof text, file);
    int status = CS_OK;
    if (ferror(file))
        status = fail_to_read(path, error);
    else if (size > FILE_MAX)
        status = cs_fail(error, CS_E_INVALID, "%.150s is over %d bytes long, so not a key file",
                         path, FILE_MAX);
    else if (cs_keys_parse(narrow(text, size), keys, error))
        status = cs_fail(error, CS_E_INVALID, "%.100s: %s", path, error->text);
    sodium_memzero(text, size);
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
