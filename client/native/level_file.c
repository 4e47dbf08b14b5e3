#include "client/native/level_file.h"

#include "camsync_level.h"
#include "client/native/platform.h"
#include "proto/thread_error.h"

#include <errno.h>
#include <string.h>

enum { BLOCK_SIZE = 1 << 16 };

static int too_large(cs_error *error) {
    return cs_fail(error, CS_E_LIMIT, "a level's file may be at most 1 GiB");
}

/* False for a pipe, whose size is known only once it has been read. */
static bool has_byte_past_limit(FILE *file) {
    if (cs_file_seek(file, CAMSYNC_LEVEL_FILE_MAX, SEEK_SET) != 0)
        return false;
    bool found = fgetc(file) != EOF;
    rewind(file);
    return found;
}

static int read_blocks(FILE *file, cs_buffer *bytes, cs_error *error) {
    if (has_byte_past_limit(file))
        return too_large(error);
    while (!feof(file)) {
        uint8_t *block = cs_write_space(bytes, BLOCK_SIZE);
        if (!block)
            return cs_fail_memory(error);
        bytes->size -= BLOCK_SIZE - fread(block, 1, BLOCK_SIZE, file);
        if (ferror(file))
            return cs_fail(error, CS_E_STORAGE, "%s", strerror(errno));
        if (bytes->size > CAMSYNC_LEVEL_FILE_MAX)
            return too_large(error);
    }
    return CS_OK;
}

int cs_level_file_read(const char *path, cs_buffer *bytes, cs_error *error) {
    FILE *file = cs_file_open(path, "rb");
    if (!file)
        return cs_fail(error, CS_E_STORAGE, "%s", strerror(errno));
    int result = read_blocks(file, bytes, error);
    fclose(file);
    return result;
}

int32_t camsync_level_open(const char *path, camsync_level **level) {
    cs_error *error = cs_thread_error();
    if (level)
        *level = NULL;
    if (!path || !level)
        return cs_fail(error, CS_E_INVALID, "a pointer is NULL");
    cs_buffer bytes = {0};
    int result = cs_level_file_read(path, &bytes, error);
    if (!result)
        result = camsync_level_read(bytes.data, bytes.size, level);
    cs_buffer_free(&bytes);
    return result ? cs_fail(error, result, "%.120s: %s", path, error->text) : CS_OK;
}
