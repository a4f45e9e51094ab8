#define UG_PACK_LAYOUT
#include "compiler/build/link.h"

#include <stdlib.h>

#include "compiler/build/compress.h"
#include "compiler/build/outputs.h"
#include "compiler/pack/pack.h"
#include "compiler/support/extensions.h"
#include "compiler/support/handles.h"
#include "compiler/support/sealed.h"
#include "compiler/support/set.h"

enum { BLOCK = 256 << 10 };

static const ug_digest index_format = {"underglow index 1"};

/* The files that contents lie in. The spool of a build that failed is the next one's SUSPENDED. */
typedef enum source { LAST_PACK, SUSPENDED, SPOOL, SOURCE_COUNT } source;

typedef struct place {
    ug_digest digest;
    uint64_t offset;
} place;

/* What is kept about each of the first two. */
typedef struct index_file {
    uint64_t hash;     /* Of the file. */
    ug_digest listing; /* Of the pack's outlines. */
    UG_ARRAY(place) places;
} index_file;

typedef struct location {
    source source;
    uint64_t offset;
} location;

typedef struct member {
    const char *name;
    ug_outline outline;
} member;

struct ug_link {
    ug_arena *arena, scratch;
    const char *output, *folder;
    uv_file files[SPOOL];     /* Below 0 if there is none. */
    ug_draft unpacked, spool; /* The first stands for a last pack that is compressed. */
    ug_draft plain, packed;   /* The new pack, and the same compressed. */
    ug_digest last_listing;
    ug_set digests;
    UG_ARRAY(location) locations; /* By number in `digests`. */
    UG_ARRAY(member) members;
    char *block;
    size_t filled; /* Of that, while the pack is written. */
    ug_sum_ sum;
    uint32_t checksum;
};

ug_link *ug_make_link(ug_arena *arena, const char *output, const char *folder) {
    ug_link *link = UG_NEW(arena, ug_link, 1);
    link->arena = link->digests.arena = arena;
    link->output = output;
    link->folder = folder;
    link->files[LAST_PACK] = link->files[SUSPENDED] = -1;
    link->block = ug_reserve(arena, BLOCK, 1);
    return link;
}

static void close_sources(ug_link *link) {
    for (source i = 0; i < SPOOL; i++) {
        if (link->files[i] >= 0)
            ug_close_file(link->files[i]);
        link->files[i] = -1;
    }
    ug_drop_draft(&link->unpacked);
}

void ug_close_link(ug_link *link) {
    close_sources(link);
    ug_drop_draft(&link->spool);
    ug_drop_draft(&link->plain);
    ug_drop_draft(&link->packed);
    ug_arena_free(&link->scratch);
}

static const char *own_path(const ug_link *link, const char *name) {
    return ug_path_join(link->arena, link->folder, name);
}

static const char *index_path(const ug_link *link, source of) {
    return own_path(link, of == LAST_PACK ? "pack.index" : "spool.index");
}

static void code_index(ug_coder *coder, index_file *index) {
    UG_CODE(coder, index->hash);
    UG_CODE(coder, index->listing);
    UG_CODE_COUNT(coder, index->places);
    ug_code_raw(coder, index->places.items, index->places.count * sizeof(place));
}

/* 0 if it cannot be read. */
static uint64_t hash_file(const ug_link *link, uv_file file, uint64_t size) {
    uint64_t hash = 0;
    for (uint64_t at = 0; at < size; at += BLOCK) {
        size_t count = size - at < BLOCK ? (size_t)(size - at) : BLOCK;
        if (ug_read_at(file, at, link->block, count) < 0)
            return 0;
        hash = ug_hash(hash, link->block, count);
    }
    return hash | 1;
}

/* The draft is about to be installed. */
static void write_index(ug_link *link, source of, const ug_draft *draft, index_file index) {
    index.hash = hash_file(link, draft->file, draft->size);
    ug_coder coder = ug_writer(link->arena, "");
    code_index(&coder, &index);
    ug_write_product(index_path(link, of), ug_seal(link->arena, &index_format, ug_written(&coder)));
}

static bool unpack_last(ug_link *link, uint64_t size) {
    char *frames = ug_reserve(&link->scratch, (size_t)size, 1);
    ug_begin_draft(&link->unpacked, own_path(link, "unpacked"));
    bool done =
        ug_read_at(link->files[LAST_PACK], 0, frames, (size_t)size) == 0 &&
        !ug_decompress_to_draft(&link->scratch, (ug_bytes){frames, (size_t)size}, &link->unpacked);
    ug_arena_free(&link->scratch);
    return done;
}

/* The file stays open, so another build that replaces it changes nothing here. */
static void open_source(ug_link *link, source of, const char *path) {
    index_file index = {0};
    ug_coder coder = ug_reader(link->arena, "",
                               ug_read_sealed(link->arena, index_path(link, of), &index_format));
    code_index(&coder, &index);
    ug_file_kind kind;
    uint64_t size;
    ug_examine(path, &kind, &size);
    if (coder.failed || !index.hash || kind != UG_REGULAR_FILE)
        return;
    link->files[of] = ug_open_file(path, UV_FS_O_RDONLY);
    if (link->files[of] < 0 || hash_file(link, link->files[of], size) != index.hash ||
        (ug_is_compressed_pack_path(path) && !unpack_last(link, size)))
        return;
    link->last_listing = of == LAST_PACK ? index.listing : link->last_listing;
    for (const place *at = index.places.items; at < index.places.items + index.places.count; at++)
        if (ug_set_insert(&link->digests, &at->digest, sizeof at->digest))
            UG_PUSH(link->arena, &link->locations, ((location){of, at->offset}));
}

void ug_open_link(ug_link *link) {
    ug_remove_drafts(link->arena, link->folder);
    open_source(link, LAST_PACK, link->output);
    open_source(link, SUSPENDED, own_path(link, "spool"));
}

static location *locate(const ug_link *link, const void *digest) {
    int number = ug_set_find(&link->digests, digest, sizeof(ug_digest));
    return number < 0 ? NULL : &link->locations.items[number];
}

bool ug_link_holds(const ug_link *link, const ug_outline *outline) {
    for (uint32_t i = 0; i < outline->contents.count; i++)
        if (!locate(link, &outline->contents.items[i].digest))
            return false;
    return true;
}

static location spool(ug_link *link, const void *data, size_t size) {
    if (!link->spool.is_open && !link->spool.problem)
        ug_begin_draft(&link->spool, own_path(link, "spool"));
    const location at = {SPOOL, link->spool.size};
    ug_extend_draft(&link->spool, data, size);
    return at;
}

void ug_add_to_link(ug_link *link, const char *name, const ug_outline *outline) {
    ug_arena *arena = link->arena;
    member added = {ug_copy_string(arena, name), *outline};
    added.outline.description.data =
        ug_copy(arena, outline->description.data, outline->description.size);
    added.outline.contents.items =
        ug_copy(arena, outline->contents.items, outline->contents.count * sizeof(ug_content));
    UG_PUSH(arena, &link->members, added);
    for (uint32_t i = 0; i < outline->contents.count; i++) {
        const ug_content *content = &outline->contents.items[i];
        if (ug_set_insert(&link->digests, &content->digest, sizeof content->digest))
            UG_PUSH(arena, &link->locations, spool(link, content->data, (size_t)content->size));
    }
}

static int read_content(const ug_link *link, location from, void *to, size_t size) {
    bool is_unpacked = from.source == LAST_PACK && link->unpacked.is_open;
    uv_file file = from.source == SPOOL ? link->spool.file
                   : is_unpacked        ? link->unpacked.file
                                        : link->files[from.source];
    return ug_read_at(file, from.offset, to, size);
}

void ug_suspend_link(ug_link *link) {
    if (!link->spool.is_open)
        return;
    index_file index = {0};
    for (const member *each = link->members.items; each < link->members.items + link->members.count;
         each++) {
        for (uint32_t i = 0; i < each->outline.contents.count; i++) {
            const ug_content *content = &each->outline.contents.items[i];
            location *at = locate(link, &content->digest);
            void *bytes = at->source == SUSPENDED
                              ? ug_reserve(&link->scratch, (size_t)content->size, 1)
                              : NULL;
            if (bytes && read_content(link, *at, bytes, (size_t)content->size) == 0)
                *at = spool(link, bytes, (size_t)content->size);
            if (at->source == SPOOL)
                UG_PUSH(link->arena, &index.places, ((place){content->digest, at->offset}));
            ug_arena_free(&link->scratch);
        }
    }
    close_sources(link);
    write_index(link, SUSPENDED, &link->spool, index);
    ug_install_draft(&link->spool);
}

/* ---- Writing the pack ----------------------------------------------------------------------- */

static int compare_members(const void *a, const void *b) {
    return strcmp(((const member *)a)->name, ((const member *)b)->name);
}

static ug_digest digest_listing(ug_link *link) {
    ug_digest chain[2] = {0};
    for (uint32_t i = 0; i < link->members.count; i++) {
        ug_coder coder = ug_writer(&link->scratch, "");
        ug_code_outline(&coder, &link->members.items[i].outline);
        chain[1] = ug_digest_of(coder.out.data, coder.out.size);
        chain[0] = ug_digest_of(chain, sizeof chain);
        ug_arena_free(&link->scratch);
    }
    return chain[0];
}

/* No size past the format's limit. */
static ug_pack_plan lay_out(ug_link *link) {
    ug_strings names = {0};
    for (uint32_t i = 0; i < link->members.count; i++)
        UG_PUSH(link->arena, &names, link->members.items[i].name);
    ug_pack_writer *writer = ug_begin_pack(link->arena, &names);
    for (uint32_t i = 0; i < link->members.count; i++) {
        ug_compiled material;
        if (!ug_read_outline(&link->scratch, &link->members.items[i].outline, &material))
            return (ug_pack_plan){0};
        ug_add_outline(writer, &material);
        ug_arena_free(&link->scratch);
    }
    return ug_plan_pack(writer);
}

static void flush(ug_link *link, uint64_t pack_size) {
    size_t header = link->plain.size ? 0 : UG_UNIT;
    link->checksum = ug_add_to_sum_(&link->sum, (const uint8_t *)link->block + header,
                                    (uint32_t)(link->filled - header), (uint32_t)pack_size);
    ug_extend_draft(&link->plain, link->block, link->filled);
    link->filled = 0;
}

/* Appends the bytes, or what lies at `from`, or else zeros. */
static void put(ug_link *link, uint64_t pack_size, ug_bytes bytes, const location *from) {
    for (size_t done = 0, count; done < bytes.size && !link->plain.problem; done += count) {
        char *to = link->block + link->filled;
        count = bytes.size - done < BLOCK - link->filled ? bytes.size - done : BLOCK - link->filled;
        if (from)
            link->plain.problem = ug_reason(
                read_content(link, (location){from->source, from->offset + done}, to, count));
        else if (bytes.data)
            memcpy(to, (const char *)bytes.data + done, count);
        else
            memset(to, 0, count);
        if ((link->filled += count) == BLOCK)
            flush(link, pack_size);
    }
}

static void write_plain(ug_link *link, const ug_pack_plan *plan, index_file *index) {
    ug_begin_sum_(&link->sum, plan->format);
    put(link, plan->size, plan->head, NULL);
    for (uint32_t i = 0; i < plan->blob_count; i++) {
        const ug_pack_blob *blob = &plan->blobs[i];
        uint64_t start = plan->head.size + blob->offset;
        uint64_t end = i + 1 < plan->blob_count ? plan->head.size + blob[1].offset : plan->size;
        if (blob->is_digest)
            UG_PUSH(link->arena, &index->places,
                    ((place){*(const ug_digest *)blob->bytes.data, start}));
        put(link, plan->size, blob->bytes, blob->is_digest ? locate(link, blob->bytes.data) : NULL);
        put(link, plan->size, (ug_bytes){NULL, (size_t)(end - start) - blob->bytes.size}, NULL);
    }
    if (link->filled && !link->plain.problem)
        flush(link, plan->size);
    for (unsigned i = 0; i < sizeof link->checksum; i++)
        ug_amend_draft(&link->plain, UG_CHECKSUM_AT + i,
                       &(uint8_t){(uint8_t)(link->checksum >> 8 * i)}, 1);
}

static const char *write_pack(ug_link *link, index_file index) {
    const ug_pack_plan plan = lay_out(link);
    if (!plan.size)
        return "the pack would pass the limit of 4 GiB";
    bool is_compressed = ug_is_compressed_pack_path(link->output);
    ug_draft *last = is_compressed ? &link->packed : &link->plain;
    ug_begin_draft(last, link->output);
    if (last->problem || link->spool.problem)
        return last->problem ? last->problem : link->spool.problem;
    if (is_compressed)
        ug_begin_draft(&link->plain, own_path(link, "plain"));
    write_plain(link, &plan, &index);
    const char *problem =
        is_compressed ? ug_compress_draft(link->arena, &link->plain, last) : last->problem;
    if (problem)
        return problem;
    close_sources(link);
    write_index(link, LAST_PACK, last, index);
    return ug_install_draft(last);
}

bool ug_finish_link(ug_link *link, ug_diagnostics *diagnostics) {
    qsort(link->members.items, link->members.count, sizeof(member), compare_members);
    const index_file index = {.listing = digest_listing(link)};
    if (!ug_same_digest(&index.listing, &link->last_listing) &&
        !ug_check_written(link->output, write_pack(link, index), diagnostics))
        return false;
    close_sources(link);
    ug_remove_file(own_path(link, "spool"));
    ug_remove_file(index_path(link, SUSPENDED));
    return true;
}
