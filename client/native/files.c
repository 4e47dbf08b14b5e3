#include "client/native/files.h"

#include "client/native/platform.h"

#include <errno.h>
#include <fcntl.h>

int64_t cs_file_read(void *file, uint64_t offset, void *buffer, size_t size) {
    clearerr(file);
    if (cs_file_seek(file, (int64_t)offset, SEEK_SET) != 0)
        return -1;
    size_t got = fread(buffer, 1, size, file);
    return ferror(file) ? -1 : (int64_t)got;
}

uint64_t cs_file_size(void *file) {
    int64_t size = cs_file_seek(file, 0, SEEK_END) == 0 ? cs_file_tell(file) : 0;
    return size > 0 ? (uint64_t)size : 0;
}

#ifdef _WIN32
#include <io.h>
#include <windows.h>

enum { WIDE_SIZE = 4096 };

static bool widen(const char *path, wchar_t *wide) {
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, WIDE_SIZE) != 0;
}

static bool succeeded(bool done) {
    DWORD cause = GetLastError();
    if (!done)
        errno = cause == ERROR_FILE_NOT_FOUND || cause == ERROR_PATH_NOT_FOUND ? ENOENT
                : cause == ERROR_ALREADY_EXISTS                                ? EEXIST
                : cause == ERROR_DISK_FULL                                     ? ENOSPC
                                                                               : EACCES;
    return done;
}

FILE *cs_file_open_to_change(const char *path, bool create) {
    wchar_t wide[WIDE_SIZE];
    HANDLE handle = INVALID_HANDLE_VALUE;
    if (widen(path, wide))
        handle = CreateFileW(wide, GENERIC_READ | GENERIC_WRITE,
                             FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                             create ? OPEN_ALWAYS : OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, NULL);
    if (!succeeded(handle != INVALID_HANDLE_VALUE))
        return NULL;
    int descriptor = _open_osfhandle((intptr_t)handle, _O_RDWR | _O_BINARY);
    FILE *file = descriptor < 0 ? NULL : _fdopen(descriptor, "r+b");
    if (descriptor < 0)
        CloseHandle(handle);
    else if (!file)
        _close(descriptor);
    return file;
}

bool cs_file_truncate(FILE *file, uint64_t size) {
    return _chsize_s(_fileno(file), (int64_t)size) == 0;
}

bool cs_file_sync(FILE *file) {
    return _commit(_fileno(file)) == 0;
}

bool cs_file_rename(const char *from, const char *to) {
    wchar_t wide_from[WIDE_SIZE], wide_to[WIDE_SIZE];
    return succeeded(widen(from, wide_from) && widen(to, wide_to) &&
                     MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING));
}

bool cs_file_remove(const char *path) {
    wchar_t wide[WIDE_SIZE];
    return succeeded(widen(path, wide) && DeleteFileW(wide));
}

bool cs_folder_make(const char *path) {
    wchar_t wide[WIDE_SIZE];
    return succeeded(widen(path, wide) && CreateDirectoryW(wide, NULL));
}

#else
#include <sys/stat.h>
#include <unistd.h>

FILE *cs_file_open_to_change(const char *path, bool create) {
    int descriptor = open(path, O_RDWR | O_CLOEXEC | (create ? O_CREAT : 0), 0666);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "r+b");
    if (!file && descriptor >= 0)
        close(descriptor);
    return file;
}

bool cs_file_truncate(FILE *file, uint64_t size) {
    return ftruncate(fileno(file), (off_t)size) == 0;
}

bool cs_file_sync(FILE *file) {
    return fsync(fileno(file)) == 0;
}

bool cs_file_rename(const char *from, const char *to) {
    return rename(from, to) == 0;
}

bool cs_file_remove(const char *path) {
    return unlink(path) == 0;
}

bool cs_folder_make(const char *path) {
    return mkdir(path, 0777) == 0;
}
#endif
