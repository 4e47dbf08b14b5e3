#include "server/store.h"

#include "server/diagnostics.h"
#include "server/disk_space.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* Half of the second that is promised: the other half is the disk's. */
enum { SYNC_AFTER_MS = 500 };
/* Feeds and levels leave this much of the disk for changes. */
enum { RESERVED_BYTES = 16 << 20 };

/* No room's file starts with a dot. */
#define DRAFT ".camlog.new"
#define LEVEL_DRAFT ".cammesh.new."

typedef struct file {
    cs_folder *folder;
    cs_file_kind kind; /* a log, a feed or a level */
    unsigned draft;    /* the number in the name of a level that is not yet kept, or 0 */
    int fd;
    dev_t device;
    ino_t inode;
    uint64_t size;
    unsigned users; /* the hub, the list of unsynced files, and each sync under way */
    bool unsynced;
    bool ragged; /* a failed append may have left bytes past `size` */
    struct file *next_unsynced;
    char room[CS_NAME_SIZE];
} file;

struct cs_folder {
    file directory; /* holds the lock, and has each open file as a user */
    file *unsynced;
    uv_timer_t timer;
    cs_metrics *metrics;
    unsigned drafts;
    bool over_quota; /* at the last write, which is all that shows a quota */
};

typedef struct sync_job {
    uv_work_t work;
    file *target;
    uint64_t started_ns;
    int failure;
} sync_job;

static void release_folder(cs_folder *folder) {
    if (--folder->directory.users)
        return;
    close(folder->directory.fd);
    free(folder);
}

static void name_draft(unsigned draft, char name[CS_FILENAME_SIZE]) {
    snprintf(name, CS_FILENAME_SIZE, LEVEL_DRAFT "%u", draft);
}

static void release(file *self) {
    char draft[CS_FILENAME_SIZE];
    cs_folder *folder = self->folder;
    if (self != &folder->directory) {
        if (--self->users)
            return;
        name_draft(self->draft, draft);
        if (self->draft)
            unlinkat(folder->directory.fd, draft, 0);
        close(self->fd);
        free(self);
    }
    release_folder(folder);
}

static void sync_off_the_loop(uv_work_t *work) {
    sync_job *job = work->data;
    job->failure = fdatasync(job->target->fd) ? errno : 0;
}

static void finish_sync(const sync_job *job) {
    cs_metrics *metrics = job->target->folder->metrics;
    cs_histogram_add(&metrics->log_sync, (double)(uv_hrtime() - job->started_ns) / 1e9);
    if (job->failure) {
        metrics->sync_failures++;
        cs_say(CS_FAULT, job->target->room,
               "cannot sync to disk, so a power cut may lose recent changes: %s",
               strerror(job->failure));
    }
    release(job->target);
}

static void on_synced(uv_work_t *work, int status) {
    (void)status;
    finish_sync(work->data);
    free(work->data);
}

static void start_sync(file *target) {
    sync_job here = {.work.data = &here, .target = target, .started_ns = uv_hrtime()};
    sync_job *job = malloc(sizeof *job);
    if (!job) {
        sync_off_the_loop(&here.work);
        finish_sync(&here);
        return;
    }
    *job = here;
    job->work.data = job;
    uv_queue_work(target->folder->timer.loop, &job->work, sync_off_the_loop, on_synced);
}

static void sync_all(uv_timer_t *timer) {
    cs_folder *folder = timer->data;
    file *next = folder->unsynced;
    folder->unsynced = NULL;
    for (file *each; (each = next);) {
        next = each->next_unsynced;
        each->unsynced = false;
        start_sync(each);
    }
}

/* A feed is left to the system, since syncing it would slow the syncs of the logs. */
static void sync_soon(file *self) {
    cs_folder *folder = self->folder;
    if (self->unsynced || self->kind == CS_FILE_FEED || self->draft)
        return;
    if (!folder->unsynced)
        uv_timer_start(&folder->timer, sync_all, SYNC_AFTER_MS, 0);
    self->unsynced = true;
    self->users++;
    self->next_unsynced = folder->unsynced;
    folder->unsynced = self;
}

static int fail_on(cs_file_kind kind, const char *action, cs_error *error) {
    const char *what = kind == CS_FILE_LOG ? "log" : kind == CS_FILE_FEED ? "feed" : "level";
    return cs_fail(error, CS_E_STORAGE, "cannot %s the room's %s: %s", action, what,
                   strerror(errno));
}

static int fail_to(const char *action, cs_error *error) {
    return fail_on(CS_FILE_LOG, action, error);
}

/* NULL, with errno, on failure. It appends, so that no write hides a change in the file's size. */
static file *open_file(cs_folder *folder, cs_file_kind kind, const char *room, const char *name,
                       int flags) {
    struct stat status;
    file *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    *self = (file){.folder = folder, .kind = kind, .users = 1};
    self->fd = openat(folder->directory.fd, name, flags | O_RDWR | O_APPEND | O_CLOEXEC, 0666);
    if (self->fd < 0 || fstat(self->fd, &status)) {
        int failure = errno;
        if (self->fd >= 0)
            close(self->fd);
        free(self);
        errno = failure;
        return NULL;
    }
    self->device = status.st_dev;
    self->inode = status.st_ino;
    self->size = (uint64_t)status.st_size;
    cs_name_copy(self->room, room);
    folder->directory.users++;
    return self;
}

static int store_open(void *context, const char *room, void **opened, cs_error *error) {
    char name[CS_FILENAME_SIZE];
    cs_filename_of_log(room, name);
    if ((*opened = open_file(context, CS_FILE_LOG, room, name, 0)))
        return 1;
    return errno == ENOENT ? 0 : fail_to("open", error);
}

static int64_t store_read(void *handle, uint64_t offset, void *buffer, size_t size) {
    const file *self = handle;
    size_t done = 0;
    if (offset >= self->size)
        return 0;
    size = size < self->size - offset ? size : (size_t)(self->size - offset);
    while (done < size) {
        ssize_t got = pread(self->fd, (char *)buffer + done, size - done, (off_t)(offset + done));
        if (got < 0 && errno != EINTR)
            return -1;
        if (got == 0)
            break;
        done += got > 0 ? (size_t)got : 0;
    }
    return (int64_t)done;
}

static uint64_t store_size(void *handle) {
    return ((const file *)handle)->size;
}

static bool write_all(int fd, cs_bytes bytes) {
    for (size_t done = 0; done < bytes.size;) {
        ssize_t put = write(fd, bytes.data + done, bytes.size - done);
        if (put < 0 && errno != EINTR)
            return false;
        done += put > 0 ? (size_t)put : 0;
    }
    return true;
}

static int store_truncate(void *handle, uint64_t size, cs_error *error) {
    file *self = handle;
    if (ftruncate(self->fd, (off_t)size))
        return fail_on(self->kind, "shorten", error);
    self->size = size;
    self->ragged = false;
    sync_soon(self);
    return CS_OK;
}

static int store_append(void *handle, cs_bytes bytes, cs_error *error) {
    file *self = handle;
    if (self->ragged && store_truncate(self, self->size, error))
        return CS_E_STORAGE;
    errno = ENOSPC;
    bool allowed = self->kind == CS_FILE_LOG ||
                   cs_disk_free_bytes(self->folder->directory.fd) >= RESERVED_BYTES + bytes.size;
    bool written = allowed && write_all(self->fd, bytes);
    self->folder->over_quota = !written && errno == EDQUOT;
    if (!written) {
        fail_on(self->kind, "write", error);
        self->ragged = store_truncate(self, self->size, NULL) != CS_OK;
        return CS_E_STORAGE;
    }
    self->size += bytes.size;
    sync_soon(self);
    return CS_OK;
}

static void choose_archive_name(int directory, const char *room, const char *why,
                                char kept[CS_FILENAME_SIZE]) {
    char feed[CS_FILENAME_SIZE];
    time_t now = time(NULL);
    unsigned serial = 0;
    do {
        cs_filename_of_archive(room, now, ++serial, why ? why : "damaged", kept);
        cs_filename_of_feed(kept, feed);
    } while (faccessat(directory, kept, F_OK, 0) == 0 || faccessat(directory, feed, F_OK, 0) == 0);
}

/* `kept` is the name that its log was kept under, or empty if that had gone. */
static void archive_feed(int directory, const char *room, const char *log, const char *why,
                         const char *kept) {
    char feed[CS_FILENAME_SIZE], orphan[CS_FILENAME_SIZE], archived[CS_FILENAME_SIZE];
    cs_filename_of_feed(log, feed);
    if (faccessat(directory, feed, F_OK, 0))
        return;
    if (!*kept)
        choose_archive_name(directory, room, why, orphan);
    cs_filename_of_feed(*kept ? kept : orphan, archived);
    if (renameat(directory, feed, directory, archived))
        cs_say(CS_WARNING, room, "cannot keep the old feed as %s: %s", archived, strerror(errno));
}

/* Gives the room's log a second name, so that there is no instant at which it has no log. */
static int archive(int directory, const char *room, const char *log, const char *why,
                   char kept[CS_FILENAME_SIZE], cs_error *error) {
    if (faccessat(directory, log, F_OK, 0) && errno == ENOENT)
        return CS_OK;
    choose_archive_name(directory, room, why, kept);
    /* Some file systems have no hard links. */
    if (linkat(directory, log, directory, kept, 0) && renameat(directory, log, directory, kept))
        return fail_to("archive", error);
    return CS_OK;
}

static int publish_draft(int directory, const char *room, const char *why, cs_error *error) {
    char log[CS_FILENAME_SIZE], kept[CS_FILENAME_SIZE] = "";
    cs_filename_of_log(room, log);
    if (archive(directory, room, log, why, kept, error))
        return CS_E_STORAGE;
    if (renameat(directory, DRAFT, directory, log)) {
        fail_to("create", error);
        if (*kept && renameat(directory, kept, directory, log) == 0)
            unlinkat(directory, kept, 0); /* renaming one link over another leaves both */
        return CS_E_STORAGE;
    }
    archive_feed(directory, room, log, why, kept);
    if (*kept)
        cs_say(why && strcmp(why, "reset") == 0 ? CS_INFO : CS_WARNING, room,
               "the old log is kept as %s", kept);
    return CS_OK;
}

static int store_create(void *context, const char *room, cs_bytes start, const char *why,
                        void **created, cs_error *error) {
    cs_folder *folder = context;
    int directory = folder->directory.fd;
    unlinkat(directory, DRAFT, 0);
    file *self = open_file(folder, CS_FILE_LOG, room, DRAFT, O_CREAT | O_EXCL);
    if (!self)
        return fail_to("create", error);
    /* Synced first, or a power cut could leave an empty file under the log's name. */
    int status = write_all(self->fd, start) && !fdatasync(self->fd)
                     ? publish_draft(directory, room, why, error)
                     : fail_to("write", error);
    if (status) {
        unlinkat(directory, DRAFT, 0);
        release(self);
        return status;
    }
    self->size = start.size;
    sync_soon(&folder->directory);
    *created = self;
    return CS_OK;
}

static void store_close(void *handle) {
    release(handle);
}

static const char *store_lost(void *handle) {
    const file *self = handle;
    char name[CS_FILENAME_SIZE];
    struct stat status;
    cs_filename_of_log(self->room, name);
    if (fstatat(self->folder->directory.fd, name, &status, 0))
        return errno == ENOENT ? "moved or deleted" : NULL;
    if (status.st_dev != self->device || status.st_ino != self->inode)
        return "replaced";
    return self->ragged || (uint64_t)status.st_size == self->size ? NULL : "cut or written to";
}

static void store_share(void *handle) {
    ((file *)handle)->users++;
}

static bool store_full(void *context) {
    const cs_folder *folder = context;
    return folder->over_quota || cs_disk_is_full(folder->directory.fd);
}

static int store_open_feed(void *context, const char *room, bool create, void **opened,
                           cs_error *error) {
    char log[CS_FILENAME_SIZE], name[CS_FILENAME_SIZE];
    cs_filename_of_log(room, log);
    cs_filename_of_feed(log, name);
    if ((*opened = open_file(context, CS_FILE_FEED, room, name, create ? O_CREAT : 0)))
        return 1;
    return errno == ENOENT && !create ? 0 : fail_on(CS_FILE_FEED, "open", error);
}

/* A level's time of change is that of its last use, which retention goes by. */
static int store_open_level(void *context, const char *hash, void **opened, cs_error *error) {
    char name[CS_FILENAME_SIZE];
    cs_filename_of_level(hash, name);
    file *self = *opened = open_file(context, CS_FILE_LEVEL, "", name, 0);
    if (!self)
        return errno == ENOENT ? 0 : fail_on(CS_FILE_LEVEL, "open", error);
    futimens(self->fd, NULL);
    return 1;
}

static int store_draft_level(void *context, void **opened, cs_error *error) {
    cs_folder *folder = context;
    char name[CS_FILENAME_SIZE];
    name_draft(++folder->drafts, name);
    file *self = *opened = open_file(folder, CS_FILE_LEVEL, "", name, O_CREAT | O_TRUNC);
    if (!self)
        return fail_on(CS_FILE_LEVEL, "create", error);
    self->draft = folder->drafts;
    return CS_OK;
}

static int store_keep_level(void *handle, const char *hash, cs_error *error) {
    file *self = handle;
    int directory = self->folder->directory.fd;
    char draft[CS_FILENAME_SIZE], name[CS_FILENAME_SIZE];
    name_draft(self->draft, draft);
    cs_filename_of_level(hash, name);
    if (renameat(directory, draft, directory, name))
        return fail_on(CS_FILE_LEVEL, "keep", error);
    self->draft = 0;
    sync_soon(self);
    sync_soon(&self->folder->directory);
    return CS_OK;
}

cs_store cs_folder_store(cs_folder *folder) {
    return (cs_store){.context = folder,
                      .open = store_open,
                      .create = store_create,
                      .read = store_read,
                      .size = store_size,
                      .append = store_append,
                      .truncate = store_truncate,
                      .close = store_close,
                      .lost = store_lost,
                      .share = store_share,
                      .full = store_full,
                      .open_feed = store_open_feed,
                      .open_level = store_open_level,
                      .draft_level = store_draft_level,
                      .keep_level = store_keep_level};
}

/* With its parents. -1, with errno, on failure. */
static int open_or_make(const char *path) {
    char partial[PATH_MAX];
    int failure = ENOENT;
    for (size_t end = 1, size = strlen(path); end <= size && end < sizeof partial; end++)
        if (path[end] == '/' || end == size) {
            snprintf(partial, sizeof partial, "%.*s", (int)end, path);
            if (mkdir(partial, 0777) && errno != EEXIST && failure == ENOENT)
                failure = errno;
        }
    int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0 && errno == ENOENT)
        errno = failure;
    return fd;
}

static int claim(int fd, const char *path, cs_error *error) {
    if (fd >= 0 && !faccessat(fd, ".", W_OK, AT_EACCESS) && !flock(fd, LOCK_EX | LOCK_NB))
        return CS_OK;
    if (errno == EWOULDBLOCK)
        return cs_fail(error, CS_E_CONFLICT,
                       "another camsyncd is already using the data folder %.150s; stop it, or give "
                       "this one its own --data",
                       path);
    return cs_fail(error, CS_E_STORAGE, "cannot use the data folder %.150s: %s", path,
                   strerror(errno));
}

static int is_draft(const struct dirent *entry) {
    return strcmp(entry->d_name, DRAFT) == 0 ||
           strncmp(entry->d_name, LEVEL_DRAFT, strlen(LEVEL_DRAFT)) == 0;
}

/* A crash may have left some. */
static void delete_drafts(int directory) {
    struct dirent **entries = NULL;
    int count = scandirat(directory, ".", &entries, is_draft, NULL);
    for (int i = 0; i < count; i++) {
        unlinkat(directory, entries[i]->d_name, 0);
        free(entries[i]);
    }
    free(entries);
}

int cs_folder_open(uv_loop_t *loop, const char *path, cs_metrics *metrics, cs_folder **folder,
                   cs_error *error) {
    int fd = open_or_make(path), status = claim(fd, path, error);
    cs_folder *self = status ? NULL : calloc(1, sizeof *self);
    if (!self) {
        if (fd >= 0)
            close(fd);
        return status ? status : cs_fail_memory(error);
    }
    self->directory = (file){.folder = self, .fd = fd, .users = 1};
    self->metrics = metrics;
    uv_timer_init(loop, &self->timer);
    self->timer.data = *folder = self;
    delete_drafts(fd);
    return CS_OK;
}

static void on_timer_closed(uv_handle_t *timer) {
    release_folder(timer->data);
}

void cs_folder_close(cs_folder *folder) {
    uv_close((uv_handle_t *)&folder->timer, on_timer_closed);
    sync_all(&folder->timer);
}

int cs_folder_descriptor(const cs_folder *folder) {
    return folder->directory.fd;
}

int cs_folder_each(const cs_folder *folder, cs_folder_visitor *visit, void *context,
                   cs_error *error) {
    struct dirent **entries;
    int count = scandirat(folder->directory.fd, ".", &entries, NULL, alphasort);
    if (count < 0)
        return cs_fail(error, CS_E_STORAGE, "cannot list the data folder: %s", strerror(errno));
    for (int i = 0; i < count; i++) {
        char room[CS_NAME_SIZE];
        cs_file_kind kind = cs_filename_parse(entries[i]->d_name, room);
        if (kind != CS_FILE_FOREIGN)
            visit(context, entries[i]->d_name, kind, room);
        free(entries[i]);
    }
    free(entries);
    return CS_OK;
}
