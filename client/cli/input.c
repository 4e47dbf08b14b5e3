#include "client/cli/input.h"

#include "client/cli/lookalike.h"
#include "proto/utf16.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int cannot_read(const char *path) {
    return cs_complain(CS_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
}

static int too_large(const char *path, size_t limit) {
    return cs_complain(CS_BAD_INPUT, "%s: the file is larger than the limit of %zu MiB", path,
                       limit >> 20);
}

static int open_input(const char *path) {
    return strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
}

static uint64_t file_size(void *file) {
    struct stat about;
    return fstat(*(int *)file, &about) || !S_ISREG(about.st_mode) ? 0 : (uint64_t)about.st_size;
}

static int64_t file_read(void *file, uint64_t offset, void *buffer, size_t size) {
    return pread(*(int *)file, buffer, size, (off_t)offset);
}

static int read_all(int file, const char *path, size_t limit, cs_buffer *bytes) {
    uint8_t block[1 << 16];
    if (file_size(&file) > limit)
        return too_large(path, limit);
    for (ssize_t size; (size = read(file, block, sizeof block));) {
        if (size < 0)
            return cannot_read(path);
        if (bytes->size + (size_t)size > limit)
            return too_large(path, limit);
        cs_write_raw(bytes, block, (size_t)size);
        if (bytes->failed)
            return cs_complain_memory();
    }
    return CS_DONE;
}

static int narrow(cs_buffer *text) {
    cs_buffer narrowed = {0};
    bool converted = cs_utf16_narrow(cs_written(text), &narrowed);
    cs_buffer_free(converted ? text : &narrowed);
    if (converted)
        *text = narrowed;
    return text->failed ? cs_complain_memory() : CS_DONE;
}

int cs_input_text(const char *path, size_t limit, cs_buffer *text) {
    int file = open_input(path);
    if (file < 0)
        return cannot_read(path);
    int status = read_all(file, path, limit, text);
    close(file);
    return status ? status : narrow(text);
}

int cs_input_fault(const char *path, const cs_fault *fault) {
    int status = fault->error.code == CS_E_MEMORY ? CS_FAILED : CS_BAD_INPUT;
    if (fault->line)
        return cs_complain(status, "%s:%zu: %s", path, fault->line, fault->error.text);
    return cs_complain(status, "%s: %s", path, fault->error.text);
}

static int load(cs_recording *recording) {
    int status = read_all(recording->file, recording->path, CS_TEXT_FILE_MAX, &recording->memory);
    close(recording->file);
    recording->file = -1;
    if (status || cs_log_has_magic(cs_written(&recording->memory)))
        return status;
    if (!recording->memory.size)
        return cs_complain(CS_BAD_INPUT, "%s: not a camsync log, nor a cue sheet: it is empty",
                           recording->path);
    recording->sheet = recording->memory;
    recording->memory = (cs_buffer){0};
    cs_fault fault;
    status = narrow(&recording->sheet);
    if (!status && cs_sheet_parse(cs_written(&recording->sheet), &recording->cues, &fault))
        status = cs_input_fault(recording->path, &fault);
    return status;
}

static bool is_log_file(const cs_recording *recording) {
    uint8_t start[CS_LOG_MAGIC_SIZE];
    return strcmp(recording->path, "-") != 0 &&
           pread(recording->file, start, sizeof start, 0) == sizeof start &&
           cs_log_has_magic((cs_bytes){start, sizeof start});
}

static int open_log(cs_recording *recording) {
    cs_error error;
    recording->bytes = cs_written(&recording->memory);
    cs_source source = recording->file < 0 ? cs_source_on(&recording->bytes)
                                           : (cs_source){&recording->file, file_read, file_size};
    return cs_log_open(&recording->log, source, &error) ? cs_recording_fault(recording, &error)
                                                        : CS_DONE;
}

int cs_recording_read(cs_recording *recording, const char *path, int32_t axes) {
    *recording = (cs_recording){.path = path, .file = open_input(path), .cues.axes = axes};
    if (recording->file < 0)
        return cannot_read(path);
    int status = is_log_file(recording) ? CS_DONE : load(recording);
    return status || recording->sheet.data ? status : open_log(recording);
}

int cs_recording_compile(cs_recording *recording, cs_sheet_base *base) {
    cs_fault fault;
    cs_warn_of_lookalikes(&recording->cues, recording->path, base->room);
    int failed = cs_sheet_write(&recording->cues, base, &recording->memory, &fault);
    cs_sheet_free(&recording->cues);
    cs_buffer_free(&recording->sheet);
    return failed ? cs_input_fault(recording->path, &fault) : open_log(recording);
}

int cs_recording_open(cs_recording *recording, const char *path, int32_t axes) {
    int status = cs_recording_read(recording, path, axes);
    cs_sheet_base empty = {.room = &(cs_room){0}};
    return status || !recording->sheet.data ? status : cs_recording_compile(recording, &empty);
}

void cs_recording_close(cs_recording *recording) {
    cs_log_close(&recording->log);
    cs_buffer_free(&recording->memory);
    cs_sheet_free(&recording->cues);
    cs_buffer_free(&recording->sheet);
    if (recording->file >= 0)
        close(recording->file);
}

int cs_recording_fault(const cs_recording *recording, const cs_error *error) {
    return cs_input_fault(recording->path, &(cs_fault){.error = *error});
}

void cs_recording_warn_if_torn(const cs_recording *recording) {
    if (recording->log.torn)
        cs_warn("%s: the last record, at offset %" PRIu64 ", is torn and was left out",
                recording->path, recording->log.offset);
}

void cs_warn_of_missing_rail(const cs_room *room, const char *rail) {
    if (*rail && !cs_room_rail(room, rail))
        cs_warn("there is no rail \"%s\"; until there is, a camera that rides it stands at its "
                "anchor",
                rail);
}
