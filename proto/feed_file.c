#include "proto/feed_file.h"

#include "proto/crc.h"

#include <inttypes.h>
#include <string.h>

enum { MAGIC_SIZE = 8, PAGE_HEAD = MAGIC_SIZE + 8, LENGTH_SIZE = 2, CRC_SIZE = 4 };
enum { ENTRY_MAX = CS_FEED_PACKET_MAX + 32 };

static const uint8_t MAGIC[MAGIC_SIZE] = {0x89, 'C', 'A', 'M', 'F', 'E', 'D', '\n'};

void cs_feed_file_write(cs_buffer *out, uint64_t offset, uint64_t epoch,
                        const cs_feed_entry *entry) {
    uint8_t bytes[ENTRY_MAX];
    cs_buffer encoded = cs_buffer_on(bytes, sizeof bytes);
    cs_feed_entry_write(&encoded, entry);
    size_t left = CS_FEED_PAGE - (size_t)((offset + out->size) % CS_FEED_PAGE);
    if (left < LENGTH_SIZE + encoded.size + CRC_SIZE) {
        uint8_t *padding = cs_write_space(out, left);
        if (padding)
            memset(padding, 0, left);
        left = CS_FEED_PAGE;
    }
    if (left == CS_FEED_PAGE) {
        cs_write_raw(out, MAGIC, MAGIC_SIZE);
        cs_write_fixed(out, epoch, 8);
    }
    cs_write_fixed(out, encoded.size, LENGTH_SIZE);
    cs_write_raw(out, bytes, encoded.size);
    cs_write_fixed(out, cs_crc32c(cs_written(&encoded)), CRC_SIZE);
    out->failed |= encoded.failed;
}

static int load_page(cs_feed_file *file, uint64_t start, cs_error *error) {
    cs_buffer_clear(&file->page);
    if (!cs_write_space(&file->page, CS_FEED_PAGE))
        return cs_fail_memory(error);
    int64_t got = file->source.read(file->source.context, start, file->page.data, CS_FEED_PAGE);
    file->page.size = got < 0 ? 0 : (size_t)got;
    file->page_offset = start;
    if (got < 0)
        return cs_fail(error, CS_E_STORAGE, "the feed cannot be read at offset %" PRIu64, start);
    return CS_OK;
}

/* The loaded page's epoch, or 0 if it has no signature. */
static uint64_t page_epoch(const cs_feed_file *file) {
    if (file->page.size < PAGE_HEAD || memcmp(file->page.data, MAGIC, MAGIC_SIZE) != 0)
        return 0;
    cs_reader reader = cs_reader_on((cs_bytes){file->page.data + MAGIC_SIZE, 8});
    return cs_read_fixed(&reader, 8);
}

int cs_feed_file_open(cs_feed_file *file, cs_source source, cs_error *error) {
    *file = (cs_feed_file){.source = source};
    int result = load_page(file, 0, error);
    if (result || file->page.size < PAGE_HEAD)
        return result;
    if (!(file->epoch = page_epoch(file)) && !(result = load_page(file, CS_FEED_PAGE, error)) &&
        !(file->epoch = page_epoch(file)))
        return cs_fail(error, CS_E_DAMAGED, "this is not a camsync feed: it lacks the signature");
    return result;
}

void cs_feed_file_close(cs_feed_file *file) {
    cs_buffer_free(&file->page);
}

typedef enum { ENTRY, PADDING, UNSOUND } finding;

/* What the loaded page has at `offset`, which moves past an entry. */
static finding parse_entry(cs_feed_file *file, cs_feed_entry *entry) {
    size_t at = (size_t)(file->offset - file->page_offset);
    at = at < PAGE_HEAD ? PAGE_HEAD : at;
    if (!file->epoch)
        file->epoch = page_epoch(file);
    if (!file->epoch || page_epoch(file) != file->epoch)
        return UNSOUND;
    if (at + LENGTH_SIZE > file->page.size)
        return PADDING;
    cs_reader page = cs_reader_on((cs_bytes){file->page.data + at, file->page.size - at});
    cs_bytes encoded = cs_read_raw(&page, cs_read_fixed(&page, LENGTH_SIZE));
    if (!page.failed && !encoded.size)
        return PADDING;
    uint64_t crc = cs_read_fixed(&page, CRC_SIZE);
    cs_reader body = cs_reader_on(encoded);
    if (page.failed || crc != cs_crc32c(encoded) || !cs_feed_entry_read(&body, entry))
        return UNSOUND;
    file->offset = file->page_offset + (uint64_t)(page.at - file->page.data);
    return ENTRY;
}

int cs_feed_file_next(cs_feed_file *file, cs_feed_entry *entry, cs_error *error) {
    for (;;) {
        uint64_t start = file->offset - file->offset % CS_FEED_PAGE;
        bool loaded = file->page.size && file->page_offset == start;
        finding found = loaded ? parse_entry(file, entry) : UNSOUND;
        /* A short page may have grown since it was loaded. */
        if (found != ENTRY && (!loaded || file->page.size < CS_FEED_PAGE)) {
            int result = load_page(file, start, error);
            if (result)
                return result;
            found = parse_entry(file, entry);
        }
        if (found == ENTRY)
            return 1;
        if (file->page.size < CS_FEED_PAGE)
            return 0;
        file->damaged_pages += found == UNSOUND;
        file->offset = start + CS_FEED_PAGE;
    }
}

/* What is sought: a room time, or else a game time in a run. */
typedef struct target {
    bool by_game;
    int64_t time_us;
    uint64_t run;
} target;

static bool is_before(const cs_feed_entry *entry, const target *sought) {
    if (!sought->by_game)
        return entry->room_us < sought->time_us;
    return entry->run != sought->run ? entry->run < sought->run
                                     : cs_feed_entry_game_us(entry) < sought->time_us;
}

/* Moves to the first entry that is not before the target. `previous` receives the offset from which
 * the entry before that one is read, or UINT64_MAX. */
static int seek(cs_feed_file *file, const target *sought, uint64_t *previous, cs_error *error) {
    uint64_t low = 0, high = file->source.size(file->source.context) / CS_FEED_PAGE + 1;
    uint64_t damaged_pages = file->damaged_pages;
    cs_feed_entry entry;
    int result;
    while (high - low > 1) {
        uint64_t middle = low + (high - low) / 2;
        file->offset = middle * CS_FEED_PAGE;
        if ((result = cs_feed_file_next(file, &entry, error)) < 0)
            return result;
        *(result && is_before(&entry, sought) ? &low : &high) = middle;
    }
    uint64_t offset = file->offset = low * CS_FEED_PAGE;
    *previous = UINT64_MAX;
    while ((result = cs_feed_file_next(file, &entry, error)) > 0 && is_before(&entry, sought)) {
        *previous = offset;
        offset = file->offset;
    }
    file->offset = offset;
    file->damaged_pages = damaged_pages;
    return result < 0 ? result : CS_OK;
}

int cs_feed_file_seek(cs_feed_file *file, int64_t room_us, cs_error *error) {
    uint64_t previous;
    return seek(file, &(target){.time_us = room_us}, &previous, error);
}

int cs_feed_file_seek_game(cs_feed_file *file, uint64_t run, int64_t game_us, cs_error *error) {
    uint64_t previous;
    return seek(file, &(target){.by_game = true, .time_us = game_us, .run = run}, &previous, error);
}

int cs_feed_file_last(cs_feed_file *file, int64_t room_us, cs_feed_entry *entry, cs_error *error) {
    uint64_t previous;
    int result = seek(file, &(target){.time_us = room_us + 1}, &previous, error);
    if (result || previous == UINT64_MAX)
        return result;
    file->offset = previous;
    return cs_feed_file_next(file, entry, error);
}
