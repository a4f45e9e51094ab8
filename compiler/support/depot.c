/* Each bin is a folder with an equal share of the limit, so trimming lists only a part of the
 * files. */
#include "compiler/support/depot.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "compiler/support/drafts.h"
#include "compiler/support/handles.h"
#include "compiler/support/sealed.h"
#include "compiler/support/trail.h"

enum { DISK_BLOCK = 4096, TRIMS_PER_SHARE = 8 };

typedef struct item {
    const char *path;
    uint64_t size;
    double used;
} item;

static uint64_t size_on_disk(uint64_t size) {
    return (size + DISK_BLOCK - 1) / DISK_BLOCK * DISK_BLOCK;
}

static uint32_t bin_of(const ug_digest *key) {
    return key->bytes[0] >> 4;
}

static const char *bin_path(const ug_depot *depot, ug_arena *arena, uint32_t bin) {
    return ug_path_join(arena, depot->folder, ug_format_string(arena, "%x", bin));
}

static const char *item_path(const ug_depot *depot, ug_arena *arena, const ug_digest *key) {
    return ug_path_join(arena, bin_path(depot, arena, bin_of(key)), ug_digest_name(arena, key));
}

ug_bytes ug_depot_find(const ug_depot *depot, ug_arena *arena, const ug_digest *key) {
    const char *path = item_path(depot, arena, key);
    ug_bytes value = ug_read_sealed(arena, path, key);
    if (value.data)
        ug_set_file_time(path);
    return value;
}

static int compare_use(const void *left, const void *right) {
    const item *a = left, *b = right;
    return (a->used < b->used) - (a->used > b->used);
}

/* Keeps the files that were used last. It touches none that is not named like ours. */
static void trim_bin(const ug_depot *depot, ug_arena *arena, uint32_t bin) {
    const char *folder = bin_path(depot, arena, bin);
    ug_strings names;
    UG_ARRAY(item) items = {0};
    ug_remove_drafts(arena, folder);
    ug_list_folder(arena, folder, &names);
    for (uint32_t i = 0; i < names.count; i++) {
        const char *path = ug_path_join(arena, folder, names.items[i]);
        uv_fs_t request;
        if (!ug_is_digest_name(names.items[i]) ||
            ug_end_request(&request, uv_fs_stat(NULL, &request, UG_SYSTEM_PATH(path), NULL)) < 0)
            continue;
        const uv_timespec_t *time = &request.statbuf.st_mtim;
        UG_PUSH(arena, &items,
                ((item){path, size_on_disk(request.statbuf.st_size),
                        (double)time->tv_sec + (double)time->tv_nsec * 1e-9}));
    }
    if (items.count)
        qsort(items.items, items.count, sizeof *items.items, compare_use);
    uint64_t kept = 0;
    for (uint32_t i = 0; i < items.count; i++)
        if ((kept += items.items[i].size) > depot->limit / UG_DEPOT_BINS)
            ug_remove_file(items.items[i].path);
}

void ug_depot_store(ug_depot *depot, ug_arena *arena, const ug_digest *key, ug_bytes value) {
    const ug_bytes sealed = ug_seal(arena, key, value);
    uint64_t share = depot->limit / UG_DEPOT_BINS, size = size_on_disk(sealed.size);
    if (!size || size > share)
        return;
    ug_trail *trail = ug_follow_trail(NULL);
    const char *problem = ug_write_product(item_path(depot, arena, key), sealed);
    if (problem)
        depot->problem = problem;
    _Atomic uint64_t *added = &depot->added[bin_of(key)];
    if (atomic_fetch_add(added, size) + size > share / TRIMS_PER_SHARE && atomic_exchange(added, 0))
        trim_bin(depot, arena, bin_of(key));
    ug_follow_trail(trail);
}

void ug_trim_depot(ug_depot *depot, ug_arena *arena) {
    for (uint32_t bin = 0; bin < UG_DEPOT_BINS; bin++)
        if (atomic_exchange(&depot->added[bin], 0))
            trim_bin(depot, arena, bin);
}
