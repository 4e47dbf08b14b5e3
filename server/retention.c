#include "server/retention.h"

#include "proto/feed_file.h"
#include "server/diagnostics.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SWEEP_EVERY_MS = 10000, DELETIONS_PER_TURN = 16 };

typedef struct entry {
    double changed; /* Unix seconds */
    off_t size;
    char *name;
} entry;

/* A sweep lists the folder off the loop, then deletes on it, where rooms cannot come into use. */
struct cs_retention {
    cs_folder *folder;
    const cs_hub *hub;
    cs_metrics *metrics;
    double most_seconds, most_bytes;
    uv_timer_t timer;
    uv_work_t work;
    uv_mutex_t folder_lock; /* held while listing; `folder` is NULL once stopped */
    bool listing;
    cs_buffer entries; /* oldest first */
    size_t next;
    double total_bytes;
};

static double changed_at(const struct stat *status) {
    return (double)status->st_mtim.tv_sec + (double)status->st_mtim.tv_nsec / 1e9;
}

static size_t entry_count(const cs_retention *self) {
    return self->entries.size / sizeof(entry);
}

static entry *entry_at(const cs_retention *self, size_t index) {
    return (entry *)self->entries.data + index;
}

static void forget_entries(cs_retention *self) {
    for (size_t i = 0; i < entry_count(self); i++)
        free(entry_at(self, i)->name);
    cs_buffer_free(&self->entries);
    self->entries = (cs_buffer){0};
    self->next = 0;
    self->total_bytes = 0;
}

static bool look_at(const cs_retention *self, const char *name, struct stat *status) {
    return fstatat(cs_folder_descriptor(self->folder), name, status, AT_SYMLINK_NOFOLLOW) == 0 &&
           S_ISREG(status->st_mode);
}

/* The size and time of a file, together with those of its feed if it has one. */
static bool measure(const cs_retention *self, const char *name, entry *file) {
    char feed[CS_FILENAME_SIZE];
    struct stat status;
    if (!look_at(self, name, &status))
        return false;
    *file = (entry){.changed = changed_at(&status), .size = status.st_size};
    cs_filename_of_feed(name, feed);
    if (look_at(self, feed, &status)) {
        file->changed = fmax(file->changed, changed_at(&status));
        file->size += status.st_size;
    }
    return true;
}

static bool feed_has_log(const cs_retention *self, const char *feed) {
    char log[CS_FILENAME_SIZE];
    struct stat status;
    snprintf(log, sizeof log, "%.*s", (int)(strlen(feed) - strlen(CS_FEED_SUFFIX)), feed);
    return look_at(self, log, &status);
}

static void add_entry(void *context, const char *name, cs_file_kind kind, const char *room) {
    cs_retention *self = context;
    entry file;
    (void)room;
    if (kind == CS_FILE_FEED && feed_has_log(self, name))
        return;
    char *copy = measure(self, name, &file) ? strdup(name) : NULL;
    entry *added = copy ? (entry *)cs_write_space(&self->entries, sizeof *added) : NULL;
    if (!added) {
        free(copy);
        return;
    }
    *added = (entry){file.changed, file.size, copy};
    self->total_bytes += (double)file.size;
}

static int older_first(const void *a, const void *b) {
    const entry *first = a, *second = b;
    return (first->changed > second->changed) - (first->changed < second->changed);
}

static void list_off_the_loop(uv_work_t *work) {
    cs_retention *self = work->data;
    cs_error error;
    uv_mutex_lock(&self->folder_lock);
    if (self->folder && cs_folder_each(self->folder, add_entry, self, &error))
        cs_say(CS_WARNING, NULL, "retention: %s", error.text);
    uv_mutex_unlock(&self->folder_lock);
    if (entry_count(self))
        qsort(self->entries.data, entry_count(self), sizeof(entry), older_first);
}

/* The flag under which a file is to be deleted, or NULL. */
static const char *expired_under(const cs_retention *self, const entry *file) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    double age = (double)now.tv_sec + (double)now.tv_nsec / 1e9 - file->changed;
    if (self->most_seconds > 0 && age > self->most_seconds)
        return "--retain-age";
    return self->most_bytes > 0 && self->total_bytes > self->most_bytes ? "--retain-size" : NULL;
}

static void delete_if_unused(cs_retention *self, const entry *file, const char *flag) {
    char subject[CS_NAME_SIZE], feed[CS_FILENAME_SIZE];
    entry now;
    cs_file_kind kind = cs_filename_parse(file->name, subject);
    const char *room = kind == CS_FILE_LEVEL ? NULL : subject;
    if (kind == CS_FILE_LEVEL ? cs_hub_level_in_use(self->hub, subject)
                              : kind != CS_FILE_ARCHIVE && cs_hub_room_in_use(self->hub, subject))
        return;
    if (!measure(self, file->name, &now) || now.changed != file->changed)
        return;
    cs_filename_of_feed(file->name, feed);
    unlinkat(cs_folder_descriptor(self->folder), feed, 0);
    if (unlinkat(cs_folder_descriptor(self->folder), file->name, 0)) {
        cs_say(CS_WARNING, room, "cannot delete %s: %s", file->name, strerror(errno));
        return;
    }
    cs_say(CS_INFO, room, "deleted %s, under %s", file->name, flag);
    self->total_bytes -= (double)file->size;
    self->metrics->logs_expired++;
}

static void start_sweep(uv_timer_t *timer);

static void sweep_later(cs_retention *self) {
    double wait_ms = self->most_seconds > 0 ? self->most_seconds * 500 : SWEEP_EVERY_MS;
    uv_timer_start(&self->timer, start_sweep, (uint64_t)fmin(fmax(wait_ms, 100), SWEEP_EVERY_MS),
                   0);
}

static void delete_some(uv_timer_t *timer) {
    cs_retention *self = timer->data;
    const char *flag;
    for (int done = 0; self->next < entry_count(self); done++) {
        if (done == DELETIONS_PER_TURN) {
            uv_timer_start(timer, delete_some, 1, 0);
            return;
        }
        const entry *file = entry_at(self, self->next++);
        if (!(flag = expired_under(self, file)))
            break;
        delete_if_unused(self, file, flag);
    }
    forget_entries(self);
    sweep_later(self);
}

static void on_closed(uv_handle_t *timer) {
    cs_retention *self = timer->data;
    forget_entries(self);
    uv_mutex_destroy(&self->folder_lock);
    free(self);
}

static void on_listed(uv_work_t *work, int status) {
    cs_retention *self = work->data;
    (void)status;
    self->listing = false;
    if (self->folder)
        delete_some(&self->timer);
    else
        uv_close((uv_handle_t *)&self->timer, on_closed);
}

static void start_sweep(uv_timer_t *timer) {
    cs_retention *self = timer->data;
    self->listing = true;
    uv_queue_work(timer->loop, &self->work, list_off_the_loop, on_listed);
}

cs_retention *cs_retention_start(uv_loop_t *loop, cs_folder *folder, const cs_hub *hub,
                                 double most_seconds, double most_bytes, cs_metrics *metrics) {
    cs_retention *self = malloc(sizeof *self);
    if (!self)
        return NULL;
    *self = (cs_retention){.folder = folder,
                           .hub = hub,
                           .metrics = metrics,
                           .most_seconds = most_seconds,
                           .most_bytes = most_bytes};
    uv_mutex_init(&self->folder_lock);
    uv_timer_init(loop, &self->timer);
    self->timer.data = self->work.data = self;
    sweep_later(self); /* after a restart, the viewers of a quiet room get time to come back */
    return self;
}

void cs_retention_stop(cs_retention *self) {
    uv_mutex_lock(&self->folder_lock);
    self->folder = NULL;
    uv_mutex_unlock(&self->folder_lock);
    if (!self->listing)
        uv_close((uv_handle_t *)&self->timer, on_closed);
}
