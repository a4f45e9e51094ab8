#include "compiler/support/handles.h"

#include <sys/stat.h>

#include "compiler/support/system.h"

int ug_end_request(uv_fs_t *request, int status) {
    uv_fs_req_cleanup(request);
    return status;
}

const char *ug_reason(int status) {
    if (UG_ON_WINDOWS && status == UV_EBUSY)
        return "another program has it open; close it there, or have that program open it with "
               "FILE_SHARE_READ and FILE_SHARE_DELETE";
    status = UG_ON_WINDOWS && status == UV_EPERM ? UV_EACCES : status;
    return status < 0 ? uv_strerror(status) : NULL;
}

int ug_examine(const char *path, ug_file_kind *kind, uint64_t *size) {
    uv_fs_t request;
    int status = uv_fs_stat(NULL, &request, UG_SYSTEM_PATH(path), NULL);
    *kind = UG_MISSING;
    *size = 0;
    if (status == 0) {
        uint64_t format = request.statbuf.st_mode & S_IFMT;
        *kind = format == S_IFREG ? UG_REGULAR_FILE : UG_SPECIAL_FILE;
        *kind = format == S_IFDIR ? UG_FOLDER : *kind;
        *size = request.statbuf.st_size;
    }
    return ug_end_request(&request, status);
}

uv_file ug_open_file(const char *path, int flags) {
    uv_fs_t request;
    return ug_end_request(&request,
                          uv_fs_open(NULL, &request, UG_SYSTEM_PATH(path), flags, 0666, NULL));
}

uv_file ug_open_when_free(const char *path) {
    uv_file file = ug_open_file(path, UV_FS_O_RDONLY);
    for (int waited = 0; file == UV_EBUSY && waited < UG_BUSY_WAIT; waited += UG_BUSY_PAUSE) {
        uv_sleep(UG_BUSY_PAUSE);
        file = ug_open_file(path, UV_FS_O_RDONLY);
    }
    return file;
}

int ug_close_file(uv_file file) {
    uv_fs_t request;
    return ug_end_request(&request, uv_fs_close(NULL, &request, file, NULL));
}

typedef int transfer_function(uv_loop_t *, uv_fs_t *, uv_file, const uv_buf_t[], unsigned, int64_t,
                              uv_fs_cb);

static int transfer(transfer_function *move, uv_file file, uint64_t offset, char *bytes,
                    size_t size) {
    enum { LARGEST = 1 << 30 };
    for (size_t done = 0; done < size;) {
        uv_fs_t request;
        uv_buf_t part =
            uv_buf_init(bytes + done, size - done < LARGEST ? (unsigned)(size - done) : LARGEST);
        int moved = ug_end_request(
            &request, move(NULL, &request, file, &part, 1, (int64_t)(offset + done), NULL));
        if (moved <= 0)
            return moved ? moved : UV_EOF;
        done += (size_t)moved;
    }
    return 0;
}

int ug_read_at(uv_file file, uint64_t offset, void *bytes, size_t size) {
    return transfer(uv_fs_read, file, offset, bytes, size);
}

int ug_write_at(uv_file file, uint64_t offset, const void *bytes, size_t size) {
    return transfer(uv_fs_write, file, offset, (char *)bytes, size);
}
