#include "compiler/support/drafts.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/support/handles.h"
#include "compiler/support/text.h"

enum { MOST_LINKS = 40, BLOCK = 64 * 1024, SHORT_WAIT = 250 /* Milliseconds. */ };

/* A draft is called this, a process id, "-", a number and ".tmp". */
#define DRAFT ".underglow-"

static size_t block_at(uint64_t at, uint64_t size) {
    return size - at < BLOCK ? (size_t)(size - at) : BLOCK;
}

/* The contents are `bytes`, or without them the start of `other`. */
static bool holds(const char *path, uint64_t size, const char *bytes, uv_file other) {
    ug_file_kind kind;
    uint64_t own_size;
    ug_examine(path, &kind, &own_size);
    uv_file file =
        kind == UG_REGULAR_FILE && own_size == size ? ug_open_file(path, UV_FS_O_RDONLY) : -1;
    if (file < 0)
        return false;
    bool same = true;
    for (uint64_t at = 0; same && at < size; at += BLOCK) {
        char own[BLOCK], wanted[BLOCK];
        size_t count = block_at(at, size);
        same = ug_read_at(file, at, own, count) == 0 &&
               (bytes || ug_read_at(other, at, wanted, count) == 0) &&
               memcmp(own, bytes ? bytes + at : wanted, count) == 0;
    }
    ug_close_file(file);
    return same;
}

bool ug_file_holds(const char *path, ug_bytes contents) {
    return holds(path, contents.size, contents.data, -1);
}

/* Makes each folder above `path`. False if one is a link that leads nowhere; any other failure
 * shows when the file is opened. */
static bool make_folders(char *path) {
    bool dangles = false;
    for (char *at = path + ug_path_root(path); *at && !dangles; at++) {
        if (!ug_is_separator(*at))
            continue;
        uv_fs_t request;
        *at = 0;
        dangles = ug_end_request(&request, uv_fs_mkdir(NULL, &request, UG_SYSTEM_PATH(path), 0777,
                                                       NULL)) == UV_EEXIST &&
                  ug_file_kind_of(path) == UG_MISSING;
        *at = '/';
    }
    return !dangles;
}

/* Replaces a path that names a link by the one that it leads to, which need not exist. Returns the
 * number of links followed, or an error. */
static int follow_links(char path[UG_LONGEST_PATH]) {
    for (int links = 0; links < MOST_LINKS; links++) {
        uv_fs_t request;
        if (uv_fs_readlink(NULL, &request, UG_SYSTEM_PATH(path), NULL) < 0)
            return ug_end_request(&request, links);
        const char *target = request.ptr;
        size_t kept = ug_path_root(target) ? 0 : (size_t)(ug_path_name(path) - path);
        size_t length = (size_t)snprintf(path + kept, UG_LONGEST_PATH - kept, "%s", target);
        if (ug_end_request(&request, kept + length >= UG_LONGEST_PATH))
            return UV_ENAMETOOLONG;
    }
    return UV_ELOOP;
}

/* An unused name beside `path`. False if it is too long. */
static bool name_draft(const char *path, char draft[UG_LONGEST_PATH]) {
    static atomic_uint serial;
    return snprintf(draft, UG_LONGEST_PATH, "%.*s" DRAFT "%d-%u.tmp",
                    (int)(ug_path_name(path) - path), path, (int)uv_os_getpid(),
                    atomic_fetch_add(&serial, 1)) < UG_LONGEST_PATH;
}

static int rename_file(const char *from, const char *to) {
    uv_fs_t request;
    return ug_end_request(
        &request, uv_fs_rename(NULL, &request, UG_SYSTEM_PATH(from), UG_SYSTEM_PATH(to), NULL));
}

/* Windows renames nothing over a file that is open, mapped or read-only, but lets that file move
 * away unless a handle forbids it. Its readers keep the old bytes. While it is mapped it may not be
 * removed, and is left to ug_remove_drafts. */
static int take_place(const char *draft, const char *path) {
    int status = rename_file(draft, path);
    char aside[UG_LONGEST_PATH];
    if (!UG_ON_WINDOWS || (status != UV_EPERM && status != UV_EBUSY) ||
        ug_file_kind_of(path) == UG_MISSING || !name_draft(path, aside))
        return status;
    status = rename_file(path, aside);
    if (status < 0)
        return status;
    status = rename_file(draft, path);
    if (status < 0)
        rename_file(aside, path);
    else
        ug_remove_file(aside);
    return status;
}

/* Closes `to`. */
static int copy_draft(const ug_draft *draft, uv_file to) {
    uv_file from = ug_open_file(draft->name, UV_FS_O_RDONLY);
    int status = from < 0 ? from : 0;
    for (uint64_t at = 0; !status && at < draft->size; at += BLOCK) {
        char block[BLOCK];
        status = ug_read_at(from, at, block, block_at(at, draft->size));
        status = status ? status : ug_write_at(to, at, block, block_at(at, draft->size));
    }
    if (from >= 0)
        ug_close_file(from);
    int closed = ug_close_file(to);
    ug_remove_file(draft->name);
    return status ? status : closed;
}

/* A handle from fopen forbids moving but allows writing, so a product that one holds on to is
 * written where it lies. Windows truncates no mapped file, so a game's memory never changes. */
static int move_into_place(const ug_draft *draft, bool is_product) {
    int status = take_place(draft->name, draft->path);
    for (int waited = 0; UG_ON_WINDOWS && status == UV_EBUSY && waited < UG_BUSY_WAIT;
         waited += UG_BUSY_PAUSE) {
        bool in_place = is_product && waited >= SHORT_WAIT;
        uv_file file =
            in_place ? ug_open_file(draft->path, UV_FS_O_WRONLY | UV_FS_O_TRUNC) : UV_EBUSY;
        if (file >= 0)
            return copy_draft(draft, file);
        uv_sleep(UG_BUSY_PAUSE);
        status = take_place(draft->name, draft->path);
    }
    return status;
}

/* Sets the draft's file and names. */
static const char *open_draft(ug_draft *draft, const char *given) {
    if (UG_ON_WINDOWS && ug_starts_with(UG_SYSTEM_PATH(given), "\\\\.\\"))
        return "Windows keeps that name for a device";
    ug_file_kind kind;
    uint64_t size;
    ug_examine(given, &kind, &size);
    if (kind == UG_FOLDER || kind == UG_SPECIAL_FILE)
        return kind == UG_FOLDER ? "it is a folder" : "it is not a regular file";
    int links = snprintf(draft->path, sizeof draft->path, "%s", given) < UG_LONGEST_PATH
                    ? follow_links(draft->path)
                    : UV_ENAMETOOLONG;
    if (links < 0)
        return ug_reason(links);
    if (!name_draft(draft->path, draft->name))
        return ug_reason(UV_ENAMETOOLONG);
    int flags = UV_FS_O_RDWR | UV_FS_O_CREAT | UV_FS_O_TRUNC;
    draft->file = ug_open_file(draft->name, flags);
    /* A link's missing folder is not made: it may be a disk that is not mounted. */
    if (draft->file == UV_ENOENT && !links) {
        links = !make_folders(draft->name);
        draft->file = ug_open_file(draft->name, flags);
    }
    draft->is_open = draft->file >= 0;
    draft->replaces = kind == UG_REGULAR_FILE;
    return draft->file == UV_ENOENT && links ? "a link on its path leads to a missing folder"
                                             : ug_reason(draft->file);
}

void ug_begin_draft(ug_draft *draft, const char *path) {
    draft->is_open = false;
    draft->size = 0;
    draft->problem = open_draft(draft, path);
}

void ug_amend_draft(ug_draft *draft, uint64_t offset, const void *data, size_t size) {
    if (!draft->problem)
        draft->problem = ug_reason(ug_write_at(draft->file, offset, data, size));
}

void ug_extend_draft(ug_draft *draft, const void *data, size_t size) {
    ug_amend_draft(draft, draft->size, data, size);
    draft->size += size;
}

void ug_drop_draft(ug_draft *draft) {
    if (!draft->is_open)
        return;
    draft->is_open = false;
    ug_close_file(draft->file);
    ug_remove_file(draft->name);
}

static const char *install(ug_draft *draft, bool flush) {
    if (draft->problem) {
        ug_drop_draft(draft);
        return draft->problem;
    }
    uv_fs_t request;
    if (draft->replaces &&
        ug_end_request(&request, uv_fs_stat(NULL, &request, UG_SYSTEM_PATH(draft->path), NULL)) ==
            0) {
        int mode = (int)(request.statbuf.st_mode & 0777);
        /* It fails only on file systems that have no modes to keep. */
        ug_end_request(&request, uv_fs_fchmod(NULL, &request, draft->file, mode, NULL));
    }
    int status =
        flush ? ug_end_request(&request, uv_fs_fsync(NULL, &request, draft->file, NULL)) : 0;
    int closed = ug_close_file(draft->file);
    draft->is_open = false;
    status = status ? status : closed;
    status = status ? status : move_into_place(draft, !flush);
    if (status < 0)
        ug_remove_file(draft->name);
    return ug_reason(status);
}

const char *ug_install_draft(ug_draft *draft) {
    if (draft->problem || !holds(draft->path, draft->size, NULL, draft->file))
        return install(draft, false);
    ug_drop_draft(draft);
    return NULL;
}

static const char *replace_file(const char *path, ug_bytes contents, bool flush) {
    if (ug_file_holds(path, contents))
        return NULL;
    ug_draft draft;
    ug_begin_draft(&draft, path);
    ug_extend_draft(&draft, contents.data, contents.size);
    return install(&draft, flush);
}

const char *ug_write_file(const char *path, ug_bytes contents) {
    return replace_file(path, contents, true);
}

const char *ug_write_product(const char *path, ug_bytes contents) {
    return replace_file(path, contents, false);
}

void ug_remove_drafts(ug_arena *arena, const char *folder) {
    ug_strings names;
    ug_list_folder(arena, folder, &names);
    for (uint32_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (!ug_starts_with(name, DRAFT) || !ug_path_has_extension(name, ".tmp"))
            continue;
        long writer = strtol(name + strlen(DRAFT), NULL, 10);
        if (writer > 0 && writer <= INT32_MAX && uv_kill((int)writer, 0) == UV_ESRCH)
            ug_remove_file(ug_path_join(arena, folder, name));
    }
}
