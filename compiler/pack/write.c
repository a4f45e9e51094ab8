#define UG_PACK_LAYOUT
#include "compiler/pack/pack.h"
#include "compiler/support/digest.h"
#include "compiler/support/set.h"

#include <stdlib.h>
#include <string.h>

typedef struct ug_pack_writer {
    ug_arena *arena;
    ug_buffer tables[UG_DATA];        /* The blobs' bytes go straight into the pack. */
    uint32_t strides[UG_TABLE_COUNT]; /* Of whole records, as `tables` holds them. */
    uint32_t used[UG_TABLE_COUNT];    /* How much of them the pack holds. The rest is zeros. */
    uint32_t format;
    ug_set strings, addresses, contents;
    UG_ARRAY(uint32_t) string_offsets; /* By number in `strings`. */
    UG_ARRAY(uint32_t) address_blobs;  /* By number in `addresses`. */
    UG_ARRAY(ug_pack_blob) blobs;      /* By number in `contents`. */
    uint64_t data_size;
    bool takes_digests; /* In place of code and pixels. */
} writer;

static void store(uint8_t *to, uint32_t word) {
    for (int i = 0; i < 4; i++)
        to[i] = (uint8_t)(word >> 8 * i);
}

static void store_words(uint8_t *to, const uint8_t *from, size_t size) {
    for (size_t at = 0; at < size; at += 4) {
        uint32_t word;
        memcpy(&word, from + at, 4);
        store(to + at, word);
    }
}

static uint64_t whole_units(uint64_t size) {
    return (size + UG_UNIT - 1) / UG_UNIT * UG_UNIT;
}

static uint32_t add_string(writer *w, const char *string) {
    size_t size = strlen(string);
    uint32_t number = ug_set_add(&w->strings, string, size);
    if (number == w->string_offsets.count) {
        UG_PUSH(w->arena, &w->string_offsets, (uint32_t)w->tables[UG_STRINGS].size);
        ug_buffer_append(&w->tables[UG_STRINGS], string, size + 1);
    }
    return w->string_offsets.items[number];
}

/* An identifier is mostly a prefix and the name, which then needs no bytes of its own. */
static void add_identifier(writer *w, const char *identifier, const char *name) {
    if (!identifier || !name || strlen(identifier) <= strlen(name))
        return;
    size_t prefix = strlen(identifier) - strlen(name);
    uint32_t offset = add_string(w, identifier);
    if (strcmp(identifier + prefix, name) == 0 && ug_set_insert(&w->strings, name, strlen(name)))
        UG_PUSH(w->arena, &w->string_offsets, offset + (uint32_t)prefix);
}

/* Format 1's enumerations: where each is in its record, and its last value. */
static const struct {
    ug_table table;
    uint32_t at, last;
} first_choices[] = {{UG_TAGS, 4, UG_TAG_STRING},          {UG_TEXTURES, 12, UG_ORIGIN_BAKED},
                     {UG_TEXTURES, 16, UG_TEXTURE_SHADOW}, {UG_TEXTURES, 20, UG_SPACE_NORMAL},
                     {UG_TEXTURES, 24, UG_WRAP_MIRROR},    {UG_TEXTURES, 28, UG_FILTER_NEAREST},
                     {UG_TEXTURES, 60, UG_FORMAT_RGBA16F}, {UG_ATTRIBUTES, 12, UG_TYPE_MAT4},
                     {UG_VARIANTS, 16, UG_BLEND_ADDITIVE}, {UG_VARIANTS, 20, UG_CULL_NONE},
                     {UG_STEPS, 0, UG_STEP_SELECT},        {UG_MEMBERS, 8, UG_TYPE_MAT4},
                     {UG_MATERIALS, 8, UG_DOMAIN_COMPUTE}};

static bool is_later_choice(ug_table table, uint32_t at, uint32_t value) {
    for (size_t i = 0; i < UG_COUNT(first_choices); i++)
        if (first_choices[i].table == table && first_choices[i].at == at)
            return value > first_choices[i].last;
    return false;
}

static uint32_t row_count(const writer *w, ug_table table) {
    return (uint32_t)(w->tables[table].size / w->strides[table]);
}

/* Returns whether it holds more than the 0 or "" that a reader takes for a missing field. */
static bool store_field(writer *w, uint8_t *to, const ug_field *field, const uint8_t *from) {
    uint32_t size = field->stored;
    if (field->codec == UG_STRING) {
        const char *string;
        memcpy(&string, from, sizeof string);
        store(to, add_string(w, string ? string : ""));
        return string && *string;
    }
    if (field->codec == UG_WIDE) {
        uint64_t wide;
        memcpy(&wide, from, 8);
        store(to, (uint32_t)wide);
        store(to + 4, (uint32_t)(wide >> 32));
    } else if (field->size == 1) {
        store(to, *from);
    } else {
        store_words(to, from, size);
    }
    while (size && !to[size - 1])
        size--;
    return size > 0;
}

/* Raises the format if a runtime of format 1 would refuse the row or be wrong about it. */
static void add_row(writer *w, ug_table table, const void *row) {
    const ug_table_layout *layout = &ug_layout_[table];
    uint32_t index = row_count(w, table), at = 0;
    uint8_t *to = ug_buffer_extend(&w->tables[table], w->strides[table]);
    for (const ug_field *field = layout->fields; field->codec != UG_END; field++) {
        const uint8_t *from = (const uint8_t *)row + field->offset;
        uint32_t end = at + field->stored;
        bool is_set = store_field(w, to + at, field, from);
        if (end > layout->first_stride && (is_set || !layout->first_stride)) {
            w->used[table] = end > w->used[table] ? end : w->used[table];
            w->format = field->optional ? w->format : 2;
        } else if (field->codec == UG_CHOICE && is_later_choice(table, at, to[at])) {
            w->format = 2;
        }
        for (uint32_t key = UG_COLUMNS; field->codec == UG_KEYED && key < field->size / 4U; key++) {
            ug_entry entry = {.owner = index, .key = key};
            memcpy(&entry.value, from + key * sizeof entry.value, sizeof entry.value);
            if (entry.value != UG_NO_ENTRY(field->last))
                add_row(w, field->last, &entry);
        }
        at = end;
    }
}

static void append_blob(writer *w, ug_bytes bytes, bool is_digest) {
    UG_PUSH(w->arena, &w->blobs, (ug_pack_blob){bytes, is_digest, w->data_size});
    add_row(w, UG_BLOBS, (uint32_t[]){(uint32_t)w->data_size, (uint32_t)bytes.size});
    w->data_size += whole_units((uint64_t)bytes.size + 1);
}

/* A set copies its keys, so it holds hashes here. The first bytes of each size need none, and bytes
 * whose hash is taken try the next key. */
static uint32_t add_content(writer *w, ug_bytes bytes) {
    for (uint64_t key[] = {0, bytes.size};;
         key[0] = key[0] ? key[0] + 2 : ug_hash(0, bytes.data, bytes.size) | 1) {
        uint32_t number = ug_set_add(&w->contents, key, sizeof key);
        if (number == w->blobs.count)
            append_blob(w, bytes, false);
        const void *known = w->blobs.items[number].bytes.data;
        if (known == bytes.data || memcmp(known, bytes.data, bytes.size) == 0)
            return number;
    }
}

static uint32_t add_digest(writer *w, ug_bytes named) {
    uint32_t number = ug_set_add(&w->contents, named.data, sizeof(ug_digest));
    if (number == w->blobs.count)
        append_blob(w, (ug_bytes){w->contents.keys.items[number].data, named.size}, true);
    return number;
}

/* Many variants point at the same bytes, which are then read only once. */
static uint32_t add_blob(writer *w, ug_bytes bytes) {
    if (!bytes.size)
        return 0;
    if (w->takes_digests)
        return add_digest(w, bytes);
    uint32_t number = ug_set_add(&w->addresses, &bytes, sizeof bytes);
    if (number == w->address_blobs.count)
        UG_PUSH(w->arena, &w->address_blobs, add_content(w, bytes));
    return w->address_blobs.items[number];
}

static void add_block(writer *w, const ug_declared_block *block) {
    ug_block row = block->block;
    row.first_member_ = row_count(w, UG_MEMBERS);
    /* What a contract gives its buffers is for pictures alone. */
    size_t size = row.from_engine ? 0 : block->defaults.size;
    uint8_t *defaults = ug_alloc(w->arena, size, 1);
    store_words(defaults, block->defaults.data, size);
    row.defaults_ = size ? add_content(w, (ug_bytes){defaults, size}) : 0;
    add_identifier(w, row.identifier, row.name);
    add_row(w, UG_BLOCKS, &row);
    for (uint32_t i = 0; i < block->block.member_count; i++) {
        add_identifier(w, block->members[i].identifier, block->members[i].name);
        add_row(w, UG_MEMBERS, &block->members[i]);
        /* Format 1 measures a member without the later fields, and refuses one that does not fit.
         */
        ug_member plain = block->members[i];
        plain.row_major = false;
        plain.matrix_stride = 0;
        if (ug_member_end(&plain) > row.size || block->members[i].matrix_stride)
            w->format = 2;
    }
}

static void add_texture(writer *w, const ug_compiled_texture *texture) {
    ug_texture row = texture->texture;
    row.pixels_ = add_blob(w, texture->pixels);
    if (!row.pixels_) {
        row.format = UG_FORMAT_NONE;
        row.width = row.height = 0;
        row.face_count = row.mip_count = 0;
    }
    add_identifier(w, row.identifier, row.name);
    add_row(w, UG_TEXTURES, &row);
}

static void add_variant(writer *w, const ug_compiled_variant *variant) {
    ug_variant row = {.tier_index = variant->tier,
                      .pass_index = variant->pass,
                      .options = variant->options,
                      .options_read = variant->options_read,
                      .state = variant->state,
                      .cost = variant->cost,
                      .unbounded = variant->unbounded,
                      .blocks = variant->blocks,
                      .textures = variant->textures,
                      .attributes = variant->attributes,
                      .term_count = variant->terms.count,
                      .first_term_ = row_count(w, UG_TERMS),
                      .metal_sizes_slot = variant->metal_sizes_slot};
    memcpy(row.workgroup_size, variant->workgroup_size, sizeof row.workgroup_size);
    for (uint32_t target = UG_TARGET_SPIRV; target < UG_TARGET_COUNT; target++) {
        for (uint32_t stage = 0; stage < UG_STAGE_COUNT; stage++) {
            uint32_t code = add_blob(w, variant->code[target][stage]);
            if (target < UG_COLUMNS)
                row.code_[(target - 1) * UG_STAGE_COUNT + stage] = code;
            else if (code)
                add_row(w, UG_CODE, &(ug_entry){row_count(w, UG_VARIANTS), target, stage, code});
        }
    }
    add_row(w, UG_VARIANTS, &row);
    for (uint32_t i = 0; i < variant->terms.count; i++)
        add_row(w, UG_TERMS, &variant->terms.items[i]);
}

static void add_material(writer *w, const ug_compiled *material) {
    ug_material row = {.name = material->name,
                       .class_name = material->class_name,
                       .domain = material->domain,
                       .contract = material->contract,
                       .tier_count = material->tiers.count,
                       .pass_count = material->passes.count,
                       .option_count = material->options.count,
                       .tag_count = material->tags.count,
                       .specialization_count = material->specializations.count,
                       .variant_count = material->variants.count,
                       .block_count = material->blocks.count,
                       .texture_count = material->textures.count,
                       .attribute_count = material->attributes.count,
                       .step_count_ = material->preshader.steps.count,
                       .parameter_size = (uint32_t)material->defaults.size};
    memcpy(row.target_versions, material->target_versions, sizeof row.target_versions);
    for (ug_table table = 0; table < UG_MATERIALS; table++)
        row.first_[table] = row_count(w, table);
    if (row.parameter_size) {
        row.constant_count_ = material->preshader.constants.count;
        size_t size = row.parameter_size + row.constant_count_ * sizeof(uint32_t);
        uint8_t *defaults = ug_alloc(w->arena, size, 1);
        store_words(defaults, material->defaults.data, row.parameter_size);
        store_words(defaults + row.parameter_size,
                    (const uint8_t *)material->preshader.constants.items,
                    size - row.parameter_size);
        row.defaults_ = add_content(w, (ug_bytes){defaults, size});
        row.parameter_block = material->parameter_block;
        row.parameter_count = material->blocks.items[row.parameter_block].block.member_count;
        for (uint32_t i = 0; i < row.parameter_block; i++)
            row.first_[UG_MEMBERS] += material->blocks.items[i].block.member_count;
    }
    add_row(w, UG_MATERIALS, &row);

    for (uint32_t i = 0; i < row.tier_count; i++)
        add_row(w, UG_TIERS, &material->tiers.items[i]);
    for (uint32_t i = 0; i < row.pass_count; i++)
        add_row(w, UG_PASSES, &material->passes.items[i]);
    for (uint32_t i = 0; i < row.option_count; i++)
        add_row(w, UG_OPTIONS, &material->options.items[i]);
    for (uint32_t i = 0; i < row.tag_count; i++)
        add_row(w, UG_TAGS, &material->tags.items[i]);
    for (uint32_t i = 0; i < row.specialization_count; i++)
        add_row(w, UG_SPECIALIZATIONS, &material->specializations.items[i]);
    for (uint32_t i = 0; i < row.block_count; i++)
        add_block(w, &material->blocks.items[i]);
    for (uint32_t i = 0; i < row.texture_count; i++)
        add_texture(w, &material->textures.items[i]);
    for (uint32_t i = 0; i < row.attribute_count; i++) {
        add_identifier(w, material->attributes.items[i].identifier,
                       material->attributes.items[i].name);
        add_row(w, UG_ATTRIBUTES, &material->attributes.items[i]);
    }
    for (uint32_t i = 0; i < row.variant_count; i++)
        add_variant(w, &material->variants.items[i]);
    for (uint32_t i = 0; i < row.step_count_; i++)
        add_row(w, UG_STEPS, &material->preshader.steps.items[i]);
}

/* Returns where the chunk's contents go. */
static uint8_t *begin_chunk(const writer *w, uint8_t *at, ug_table table, uint32_t count) {
    memcpy(at, ug_layout_[table].tag, 4);
    store(at + UG_COUNT_AT, count);
    store(at + UG_STRIDE_AT, w->used[table]);
    return at + UG_UNIT;
}

/* A table that is later than format 1 has no chunk unless it has rows. */
static uint64_t chunk_size(const writer *w, ug_table table) {
    uint64_t records = (uint64_t)row_count(w, table) * w->used[table];
    return w->used[table] ? UG_UNIT + whole_units(records) : 0;
}

static void write_chunk(const writer *w, uint8_t *at, ug_table table) {
    size_t count = row_count(w, table), used = w->used[table];
    const char *rows = ug_buffer_text(&w->tables[table]);
    at = begin_chunk(w, at, table, (uint32_t)count);
    for (size_t i = 0; i < count; i++)
        memcpy(at + i * used, rows + i * w->strides[table], used);
}

/* With room for the blobs after the head, if they are to follow in memory. */
static ug_pack_plan plan_pack(const writer *w, bool has_room) {
    uint64_t head_size = UG_UNIT + UG_UNIT; /* The pack's header, and the data's. */
    for (ug_table table = 0; table < UG_DATA; table++)
        head_size += chunk_size(w, table);
    uint64_t size = head_size + w->data_size;
    if (size > UINT32_MAX)
        return (ug_pack_plan){0};

    uint8_t *pack = ug_alloc(w->arena, (size_t)(has_room ? size : head_size), 1),
            *at = pack + UG_UNIT;
    for (ug_table table = 0; table < UG_DATA; at += chunk_size(w, table++))
        if (w->used[table])
            write_chunk(w, at, table);
    begin_chunk(w, at, UG_DATA, (uint32_t)w->data_size);
    memcpy(pack, UG_MAGIC, sizeof UG_MAGIC - 1);
    store(pack + UG_FORMAT_AT, w->format);
    store(pack + UG_SIZE_AT, (uint32_t)size);
    return (ug_pack_plan){
        {pack, (size_t)head_size}, w->blobs.items, w->blobs.count, w->format, size};
}

ug_pack_plan ug_plan_pack(const ug_pack_writer *w) {
    return plan_pack(w, false);
}

ug_pack_writer *ug_begin_pack(ug_arena *arena, const ug_strings *names) {
    writer *w = UG_NEW(arena, writer, 1);
    *w = (writer){.arena = arena, .format = 1};
    w->strings.arena = w->addresses.arena = w->contents.arena = arena;
    for (ug_table table = 0; table < UG_TABLE_COUNT; table++) {
        w->used[table] = ug_layout_[table].first_stride;
        for (const ug_field *field = ug_layout_[table].fields; field->codec != UG_END; field++)
            w->strides[table] += field->stored;
    }
    for (ug_table table = 0; table < UG_DATA; table++)
        w->tables[table].arena = arena;
    add_content(w, (ug_bytes){"", 0});
    /* The format wants the names in order among the strings too. */
    for (uint32_t i = 0; i < names->count; i++)
        add_string(w, names->items[i]);
    return w;
}

void ug_add_outline(ug_pack_writer *w, const ug_compiled *outline) {
    w->takes_digests = true;
    add_material(w, outline);
}

static int compare_materials(const void *a, const void *b) {
    return strcmp(((const ug_compiled *)a)->name, ((const ug_compiled *)b)->name);
}

ug_bytes ug_write_pack(ug_arena *arena, const ug_compiled *materials, uint32_t count) {
    ug_compiled *sorted = ug_copy(arena, materials, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, compare_materials);
    ug_strings names = {0};
    for (uint32_t i = 0; i < count; i++)
        UG_PUSH(arena, &names, sorted[i].name);
    writer *w = ug_begin_pack(arena, &names);
    for (uint32_t i = 0; i < count; i++)
        add_material(w, &sorted[i]);
    const ug_pack_plan plan = plan_pack(w, true);
    if (!plan.size)
        return (ug_bytes){0};
    uint8_t *pack = (uint8_t *)plan.head.data;
    for (const ug_pack_blob *blob = plan.blobs; blob < plan.blobs + plan.blob_count; blob++)
        memcpy(pack + plan.head.size + blob->offset, blob->bytes.data, blob->bytes.size);
    store(pack + UG_CHECKSUM_AT, ug_checksum_(pack, (uint32_t)plan.size));
    return (ug_bytes){pack, (size_t)plan.size};
}
