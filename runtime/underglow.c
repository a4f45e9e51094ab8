#define UG_PACK_LAYOUT
#include "underglow.h"

#include <math.h>
#include <string.h>

#define UG_RESULT_TEXT_(name, text) text,
const char *ug_result_text(ug_result result) {
    static const char *const texts[] = {UG_RESULTS(UG_RESULT_TEXT_)};
    return (unsigned)result < UG_RESULT_COUNT ? texts[result] : "an unknown result";
}

/* ---- The layout ----------------------------------------------------------------------------- */

/* The fields of each record, in the order of their bytes. A name is always the first. A new field
 * goes last, and is 0 or "" in a pack whose records end before it. From this section alone, the
 * writer works out which format a pack needs: see docs/internals/pack-format.md. */
/* clang-format off */
#define FIELD_AT(offset, size, codec, last, optional) {offset, size, codec, \
    (codec) == UG_WORDS || (codec) == UG_WIDE ? (size) : (codec) == UG_KEYED ? 4 * UG_COLUMNS : 4, \
    last, optional}
#define FIELD(codec, row, m, last, optional) \
    FIELD_AT(offsetof(ug_##row, m), sizeof(((ug_##row *)0)->m), codec, last, optional)
#define WORDS(row, member) FIELD(UG_WORDS, row, member, 0, false)
#define KEYED(row, member, table) FIELD(UG_KEYED, row, member, table, false)
#define WIDE(row, member) FIELD(UG_WIDE, row, member, 0, false)
#define STRING(row, member) FIELD(UG_STRING, row, member, 0, false)
#define BLOB(row, member) FIELD(UG_BLOB, row, member, 0, false)
#define CHOICE(row, member, last) FIELD(UG_CHOICE, row, member, last, false)
#define FLAG(row, member) CHOICE(row, member, 1)
#define OPTIONAL_FIELD(codec, row, member) FIELD(codec, row, member, 0, true)
#define HINT(row, member) FIELD(UG_CHOICE, row, member, 1, true) /* An optional flag. */
#define FACE(f) CHOICE(variant, state.f.compare, 7), CHOICE(variant, state.f.fail, 7), \
    CHOICE(variant, state.f.depth_fail, 7), CHOICE(variant, state.f.pass, 7)
#define FIELDS(name, ...) static const ug_field name[] = {__VA_ARGS__, {0, 0, UG_END, 0, 0, false}}

FIELDS(tier_fields, STRING(tier, name), FLAG(tier, absent), KEYED(tier, cost, UG_TIER_COSTS),
    KEYED(tier, budget, UG_BUDGETS));
FIELDS(name_fields, FIELD_AT(0, sizeof(char *), UG_STRING, 0, false));
FIELDS(tag_fields, STRING(tag, name), CHOICE(tag, type, UG_TAG_STRING), WIDE(tag, number),
    STRING(tag, string));
FIELDS(block_fields, STRING(block, name), STRING(block, identifier), WORDS(block, binding),
    WORDS(block, size), WORDS(block, first_member_), WORDS(block, member_count),
    FLAG(block, is_storage), WORDS(block, element_count), WORDS(block, stride), WORDS(block, width),
    WORDS(block, height), WORDS(block, texel_size), FLAG(block, from_engine),
    BLOB(block, defaults_),
    FIELD(UG_CHOICE, block, access, UG_ACCESS_WRITE, true), FLAG(block, is_push_constant));
FIELDS(texture_fields, STRING(texture, name), STRING(texture, identifier), STRING(texture, file),
    CHOICE(texture, origin, UG_ORIGIN_BAKED),
    CHOICE(texture, kind, UG_TEXTURE_MULTISAMPLED_ATTACHMENT),
    CHOICE(texture, space, UG_SPACE_NORMAL), CHOICE(texture, wrap, UG_WRAP_MIRROR),
    CHOICE(texture, filter, UG_FILTER_NEAREST), WORDS(texture, binding),
    WORDS(texture, default_color), CHOICE(texture, format, UG_FORMAT_RGBA16F),
    WORDS(texture, width), WORDS(texture, height), WORDS(texture, face_count),
    WORDS(texture, mip_count), BLOB(texture, pixels_), FLAG(texture, is_storage),
    CHOICE(texture, type, UG_TEXEL_UINT), WORDS(texture, attachment),
    FIELD(UG_CHOICE, texture, access, UG_ACCESS_WRITE, true), HINT(texture, has_atomics),
    OPTIONAL_FIELD(UG_WORDS, texture, sampler_binding));
FIELDS(attribute_fields, STRING(attribute, name), STRING(attribute, identifier),
    STRING(attribute, semantic), CHOICE(attribute, type, UG_TYPE_COUNT - 1),
    WORDS(attribute, location), FLAG(attribute, per_instance), FLAG(attribute, is_parameter));
FIELDS(variant_fields, WORDS(variant, tier_index), WORDS(variant, pass_index),
    WORDS(variant, options), WORDS(variant, options_read),
    CHOICE(variant, state.blend, UG_BLEND_MULTIPLY_2X), CHOICE(variant, state.cull, UG_CULL_NONE),
    FLAG(variant, state.depth_test), FLAG(variant, state.depth_write),
    FLAG(variant, state.color_write), FLAG(variant, state.discards), KEYED(variant, cost, UG_COSTS),
    WORDS(variant, blocks), WORDS(variant, textures), WORDS(variant, attributes),
    WORDS(variant, first_term_), WORDS(variant, term_count), WORDS(variant, code_),
    FLAG(variant, unbounded), HINT(variant, state.replaces_depth),
    FLAG(variant, state.alpha_to_coverage), WORDS(variant, state.depth_bias),
    WORDS(variant, state.depth_bias_slope), FLAG(variant, state.stencil_test),
    CHOICE(variant, state.stencil_reference, 255), CHOICE(variant, state.stencil_read_mask, 255),
    CHOICE(variant, state.stencil_write_mask, 255), FACE(stencil_front), FACE(stencil_back),
    OPTIONAL_FIELD(UG_WORDS, variant, workgroup_size),
    OPTIONAL_FIELD(UG_WORDS, variant, metal_sizes_slot));
FIELDS(step_fields, CHOICE(preshader_step, op, UG_STEP_COUNT - 1),
    WORDS(preshader_step, destination), WORDS(preshader_step, a), WORDS(preshader_step, b),
    WORDS(preshader_step, c));
FIELDS(member_fields, STRING(member, name), STRING(member, identifier),
    CHOICE(member, type, UG_TYPE_COUNT - 1), WORDS(member, offset), WORDS(member, count),
    WORDS(member, stride), FLAG(member, is_color), WORDS(member, min), WORDS(member, max),
    WORDS(member, min_gap_), WORDS(member, max_gap_),
    HINT(member, row_major), HINT(member, is_unsized),
    OPTIONAL_FIELD(UG_WORDS, member, matrix_stride));
FIELDS(specialization_fields, STRING(specialization, name),
    CHOICE(specialization, type, UG_TYPE_UINT), WORDS(specialization, id),
    WIDE(specialization, value));
FIELDS(material_fields, STRING(material, name), STRING(material, class_name),
    CHOICE(material, domain, UG_DOMAIN_COMPUTE), WIDE(material, contract),
    KEYED(material, target_versions, UG_VERSIONS),
    FIELD_AT(offsetof(ug_material, first_), 4 * (UG_MEMBERS + 1), UG_WORDS, 0, false),
    WORDS(material, tier_count), WORDS(material, pass_count), WORDS(material, option_count),
    WORDS(material, tag_count), WORDS(material, block_count), WORDS(material, texture_count),
    WORDS(material, attribute_count), WORDS(material, variant_count), WORDS(material, step_count_),
    WORDS(material, parameter_count), WORDS(material, parameter_block),
    WORDS(material, parameter_size), BLOB(material, defaults_), WORDS(material, constant_count_),
    WORDS(material, first_[UG_SPECIALIZATIONS]), WORDS(material, specialization_count));
FIELDS(term_fields, STRING(term_cost, name), STRING(term_cost, form),
    WORDS(term_cost, instructions), WORDS(term_cost, vertex_instructions));
FIELDS(entry_fields, OPTIONAL_FIELD(UG_WORDS, entry, owner), OPTIONAL_FIELD(UG_WORDS, entry, key),
    OPTIONAL_FIELD(UG_WORDS, entry, value));
FIELDS(code_fields, OPTIONAL_FIELD(UG_WORDS, entry, owner), OPTIONAL_FIELD(UG_WORDS, entry, key),
    OPTIONAL_FIELD(UG_WORDS, entry, stage), OPTIONAL_FIELD(UG_BLOB, entry, value));
FIELDS(blob_fields, FIELD_AT(0, 8, UG_WORDS, 0, false)); /* An offset into DATA, and a size. */
FIELDS(byte_fields, FIELD_AT(0, 1, UG_WORDS, 0, false)); /* Never decoded. */

#define COUNTED_BY(count) offsetof(ug_material, count)
const ug_table_layout ug_layout_[UG_TABLE_COUNT] = {
    {tier_fields, "TIER", 56, COUNTED_BY(tier_count)},
    {name_fields, "PASS", 4, COUNTED_BY(pass_count)},
    {name_fields, "OPTN", 4, COUNTED_BY(option_count)},
    {tag_fields, "TAGS", 20, COUNTED_BY(tag_count)},
    {block_fields, "BLCK", 36, COUNTED_BY(block_count)},
    {texture_fields, "TEXR", 88, COUNTED_BY(texture_count)},
    {attribute_fields, "ATTR", 28, COUNTED_BY(attribute_count)},
    {variant_fields, "VARI", 128, COUNTED_BY(variant_count)},
    {step_fields, "STEP", 20, COUNTED_BY(step_count_)},
    {member_fields, "MEMB", 36, COUNTED_BY(parameter_count)},
    {specialization_fields, "SPEC", 0, COUNTED_BY(specialization_count)},
    {material_fields, "MATL", 140, 0},
    {term_fields, "TERM", 16, 0},
    {entry_fields, "VERS", 0, 0},
    {code_fields, "CODE", 0, 0},
    {entry_fields, "COST", 0, 0},
    {entry_fields, "TCST", 0, 0},
    {entry_fields, "BDGT", 0, 0},
    {blob_fields, "BLOB", 8, 0},
    {byte_fields, "STRS", 1, 0},
    {byte_fields, "DATA", 1, 0}};
/* clang-format on */

/* Places in the records of variants and tiers, for searches that do not decode them. */
enum { TIER_AT = 0, PASS_AT = 4, OPTIONS_AT = 8, OPTIONS_READ_AT = 12, ABSENT_AT = 4 };

static inline uint32_t load(const uint8_t *b) {
    return (uint32_t)b[0] | (uint32_t)b[1] << 8 | (uint32_t)b[2] << 16 | (uint32_t)b[3] << 24;
}

/* Copies words into the host's byte order. */
static inline void load_words(void *to, const uint8_t *from, size_t size) {
    for (size_t at = 0; at < size; at += 4) {
        uint32_t word = load(from + at);
        memcpy((uint8_t *)to + at, &word, 4);
    }
}

static inline uint32_t rotate(uint32_t word, int bits) {
    return word << bits | word >> (32 - bits);
}

static const uint32_t prime1 = 2654435761U, prime2 = 2246822519U, prime3 = 3266489917U;

/* XXH32 of all that follows the header, which is whole units. Each step is one-to-one in the word
 * that it takes in, so no change within one word goes unnoticed. The seed covers the format. */
void ug_begin_sum_(ug_sum_ *sum, uint32_t format) {
    sum->lanes[2] = format - 1;
    sum->lanes[1] = sum->lanes[2] + prime2;
    sum->lanes[0] = sum->lanes[1] + prime1;
    sum->lanes[3] = sum->lanes[2] - prime1;
}

uint32_t ug_add_to_sum_(ug_sum_ *sum, const uint8_t *units, uint32_t size, uint32_t pack_size) {
    uint32_t a = sum->lanes[0], b = sum->lanes[1], c = sum->lanes[2], d = sum->lanes[3];
    for (const uint8_t *at = units; at < units + size; at += UG_UNIT) {
        a = rotate(a + load(at) * prime2, 13) * prime1;
        b = rotate(b + load(at + 4) * prime2, 13) * prime1;
        c = rotate(c + load(at + 8) * prime2, 13) * prime1;
        d = rotate(d + load(at + 12) * prime2, 13) * prime1;
    }
    sum->lanes[0] = a;
    sum->lanes[1] = b;
    sum->lanes[2] = c;
    sum->lanes[3] = d;
    uint32_t all =
        rotate(a, 1) + rotate(b, 7) + rotate(c, 12) + rotate(d, 18) + pack_size - UG_UNIT;
    all = (all ^ all >> 15) * prime2;
    all = (all ^ all >> 13) * prime3;
    return all ^ all >> 16;
}

uint32_t ug_checksum_(const uint8_t *pack, uint32_t size) {
    ug_sum_ sum;
    ug_begin_sum_(&sum, load(pack + UG_FORMAT_AT));
    return ug_add_to_sum_(&sum, pack + UG_UNIT, size - UG_UNIT, size);
}

static const uint8_t *record(const ug_pack *pack, ug_table table, uint32_t index) {
    return pack->bytes_ + pack->offsets_[table] + (size_t)index * pack->strides_[table];
}

static const char *name_of(const ug_pack *pack, ug_table table, uint32_t index) {
    return (const char *)record(pack, UG_STRINGS, load(record(pack, table, index)));
}

static bool decode(const ug_pack *pack, ug_table table, uint32_t index, void *row);

static bool entry_before(const ug_entry *a, const ug_entry *b) {
    if (a->owner != b->owner)
        return a->owner < b->owner;
    return a->key != b->key ? a->key < b->key : a->stage < b->stage;
}

static uint32_t find_entry(const ug_pack *pack, ug_table table, uint32_t owner, uint32_t key,
                           uint32_t stage) {
    ug_entry wanted = {owner, key, stage, 0}, entry = wanted;
    for (uint32_t low = 0, high = pack->counts_[table]; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        decode(pack, table, middle, &entry);
        if (entry_before(&wanted, &entry))
            high = middle;
        else if (entry_before(&entry, &wanted))
            low = middle + 1;
        else
            return entry.value;
    }
    return UG_NO_ENTRY(table);
}

/* Fills a row's stored members. False if the index, a string, a blob or a choice is out of range.
 */
static bool decode(const ug_pack *pack, ug_table table, uint32_t index, void *row) {
    if (index >= pack->counts_[table])
        return false;
    const uint8_t *from = record(pack, table, index), *end = from + pack->strides_[table];
    const uint8_t *strings = record(pack, UG_STRINGS, 0);
    const ug_field *field = ug_layout_[table].fields;
    for (; field->codec != UG_END && field->stored <= end - from; from += field++->stored) {
        uint8_t *to = (uint8_t *)row + field->offset;
        uint32_t word = load(from);
        if (field->codec == UG_WORDS) {
            load_words(to, from, field->stored);
        } else if (field->codec == UG_CHOICE && word <= field->last && field->size == 1) {
            *to = *from;
        } else if (field->codec == UG_STRING && word < pack->counts_[UG_STRINGS]) {
            *(const char **)(void *)to = (const char *)strings + word;
        } else if ((field->codec == UG_CHOICE && word <= field->last) ||
                   (field->codec == UG_BLOB && word < pack->counts_[UG_BLOBS])) {
            memcpy(to, &word, 4);
        } else if (field->codec == UG_KEYED) {
            load_words(to, from, field->stored);
            for (uint32_t key = UG_COLUMNS; key < field->size / 4U; key++)
                ((uint32_t *)(void *)to)[key] =
                    find_entry(pack, (ug_table)field->last, index, key, 0);
        } else if (field->codec == UG_WIDE) {
            uint64_t wide = (uint64_t)load(from + 4) << 32 | word;
            memcpy(to, &wide, 8);
        } else {
            return false;
        }
    }
    for (; field->codec != UG_END; field++) {
        void *to = memset((uint8_t *)row + field->offset, 0, field->size);
        if (field->codec == UG_STRING)
            *(const char **)to = "";
    }
    return true;
}

const uint8_t *ug_blob_(const ug_pack *pack, uint32_t index) {
    return record(pack, UG_DATA, load(record(pack, UG_BLOBS, index)));
}

uint32_t ug_blob_size_(const ug_pack *pack, uint32_t index) {
    return load(record(pack, UG_BLOBS, index) + 4);
}

/* How many rows of a table a material has. Its members are its parameters. */
static uint32_t owned(const ug_material *m, ug_table table) {
    return *(const uint32_t *)(const void *)((const char *)m + ug_layout_[table].count_at);
}

static uint32_t columns_of(ug_type type) {
    return (uint32_t)("1111111111112341111223344"[type] - '0');
}

static uint32_t rows_of(ug_type type) {
    return (uint32_t)("1234123412342341234342423"[type] - '0');
}

static uint32_t mip_extent(uint32_t extent, uint32_t mip) {
    return extent >> mip ? extent >> mip : 1;
}

/* The bytes that come before one face of a mip. */
static uint64_t image_offset(const ug_texture *t, uint32_t mip, uint64_t face) {
    uint64_t pixels = face * mip_extent(t->width, mip) * mip_extent(t->height, mip);
    while (mip--)
        pixels += (uint64_t)t->face_count * mip_extent(t->width, mip) * mip_extent(t->height, mip);
    return pixels * 8;
}

/* ---- Opening -------------------------------------------------------------------------------- */

/* Takes the next run of a table's rows. No two owners share a row, so each is checked once. */
static bool claim(const ug_pack *pack, uint32_t *next, ug_table table, uint32_t first,
                  uint32_t count) {
    if (first != next[table] || count > pack->counts_[table] - first)
        return false;
    next[table] += count;
    return true;
}

static bool check_block(const ug_pack *pack, uint32_t *next, const ug_block *block,
                        bool are_parameters) {
    uint64_t used = (uint64_t)block->element_count * block->stride;
    uint64_t held = (uint64_t)block->width * block->height * block->texel_size;
    uint32_t given = block->defaults_ ? ug_blob_size_(pack, block->defaults_) : 0;
    if (block->size % 16 || block->stride % 4 || used > held || held > block->size ||
        (block->width | block->height | block->texel_size) >> 16 || given > used ||
        (given && given % block->stride) ||
        !claim(pack, next, UG_MEMBERS, block->first_member_, block->member_count))
        return false;
    for (uint32_t i = block->first_member_; i < next[UG_MEMBERS]; i++) {
        ug_member member;
        if (!decode(pack, UG_MEMBERS, i, &member))
            return false;
        uint32_t columns = columns_of(member.type), rows = rows_of(member.type);
        uint64_t step = member.matrix_stride ? member.matrix_stride : 16;
        uint64_t size = member.row_major ? (rows - 1) * step + (uint64_t)columns * 4
                                         : (columns - 1) * step + (uint64_t)rows * 4;
        bool is_plain = !member.is_unsized && step == 16 && (!member.row_major || rows == columns);
        uint64_t last = member.count ? (uint64_t)(member.count - 1) * member.stride : 0;
        if ((member.offset + last + size > block->size && !member.is_unsized) ||
            (are_parameters && !is_plain) || (member.offset | member.stride) % 4 ||
            (member.count && member.stride < size) || !(member.min <= member.max))
            return false;
    }
    return true;
}

static bool check_texture(const ug_pack *pack, const ug_texture *t) {
    if (t->format == UG_FORMAT_NONE)
        return !(t->width | t->height | t->face_count | t->mip_count | t->pixels_);
    return t->width - 1 < 65536 && t->height - 1 < 65536 && t->face_count - 1 < 65536 &&
           t->mip_count - 1 < 17 &&
           image_offset(t, t->mip_count, 0) == ug_blob_size_(pack, t->pixels_);
}

/* Whether the variant's record sorts after this tier, pass and options. */
static bool sorts_after(const uint8_t *variant, uint32_t tier, uint32_t pass, uint32_t options) {
    uint64_t own = (uint64_t)load(variant + TIER_AT) << 32 | load(variant + PASS_AT);
    uint64_t other = (uint64_t)tier << 32 | pass;
    return own != other ? own > other : load(variant + OPTIONS_AT) > options;
}

#define MASK_FITS(mask, count) ((count) <= 32 && (uint64_t)(mask) >> (count) == 0)

static bool check_variant(const ug_material *m, uint32_t *next, uint32_t index,
                          const ug_variant *v) {
    bool sound = v->tier_index < m->tier_count && v->pass_index < m->pass_count &&
                 MASK_FITS(v->options | v->options_read, m->option_count) &&
                 MASK_FITS(v->blocks, m->block_count) && MASK_FITS(v->textures, m->texture_count) &&
                 MASK_FITS(v->attributes, m->attribute_count) &&
                 claim(m->pack_, next, UG_TERMS, v->first_term_, v->term_count);
    if (index > m->first_[UG_VARIANTS])
        sound &= !sorts_after(record(m->pack_, UG_VARIANTS, index - 1), v->tier_index,
                              v->pass_index, v->options);
    for (int i = 0; i < 2 * (UG_COLUMNS - 1); i++)
        sound &= v->code_[i] < m->pack_->counts_[UG_BLOBS];
    ug_term_cost term;
    for (uint32_t i = 0; sound && i < v->term_count; i++)
        sound = decode(m->pack_, UG_TERMS, v->first_term_ + i, &term);
    return sound;
}

static bool check_step(const ug_material *m, const ug_preshader_step *step) {
    const uint32_t words[] = {UG_REGISTER_COUNT, m->parameter_size / 4, m->constant_count_, 0};
    const uint32_t operands[] = {step->destination, step->a, step->b, step->c};
    bool sound = step->destination % 4 != UG_IN_CONSTANT;
    for (int i = 0; i < 4; i++)
        sound &= operands[i] / 4 < words[operands[i] % 4];
    return sound;
}

static bool check_material(const ug_material *m, uint32_t *next) {
    const ug_pack *pack = m->pack_;
    union {
        ug_variant variant; /* The largest, so the rows of every table fit. */
        ug_texture texture;
        ug_block block;
        ug_preshader_step step;
    } row;
    for (int t = 0; t < UG_MATERIALS; t++) {
        if (t == UG_MEMBERS) /* Its blocks have claimed them. */
            continue;
        if (!claim(pack, next, (ug_table)t, m->first_[t], owned(m, (ug_table)t)))
            return false;
        for (uint32_t i = m->first_[t]; i < next[t]; i++)
            if (!decode(pack, (ug_table)t, i, &row) ||
                (t == UG_BLOCKS &&
                 !check_block(pack, next, &row.block,
                              m->parameter_size && i - m->first_[t] == m->parameter_block)) ||
                (t == UG_TEXTURES && !check_texture(pack, &row.texture)) ||
                (t == UG_STEPS && !check_step(m, &row.step)) ||
                (t == UG_VARIANTS && !check_variant(m, next, i, &row.variant)))
                return false;
    }
    if (m->option_count > 32 || m->block_count > 32 || m->texture_count > 32 ||
        m->attribute_count > 32 ||
        ug_blob_size_(pack, m->defaults_) != m->parameter_size + (uint64_t)m->constant_count_ * 4)
        return false;
    if (!m->parameter_size)
        return !(m->parameter_count | m->constant_count_);
    return ug_material_block(m, m->parameter_block, &row.block) == UG_OK &&
           row.block.first_member_ == m->first_[UG_MEMBERS] &&
           row.block.size == m->parameter_size && row.block.member_count == m->parameter_count;
}

/* Entries for targets and metrics that this runtime does not know are never looked up. */
static bool check_entries(const ug_pack *pack, ug_table table) {
    ug_entry entry = {0, 0, 0, 0};
    for (uint32_t i = 0; i < pack->counts_[table]; i++) {
        ug_entry previous = entry;
        if (!decode(pack, table, i, &entry) || !entry_before(&previous, &entry))
            return false;
    }
    return true;
}

static bool check_tables(const ug_pack *pack) {
    if (pack->counts_[UG_STRINGS] && *record(pack, UG_STRINGS, pack->counts_[UG_STRINGS] - 1))
        return false;
    for (uint32_t i = 0; i < pack->counts_[UG_BLOBS]; i++) {
        uint64_t offset = load(record(pack, UG_BLOBS, i)), end = offset + ug_blob_size_(pack, i);
        if (offset % UG_UNIT || end >= pack->counts_[UG_DATA] ||
            *record(pack, UG_DATA, (uint32_t)end))
            return false;
    }
    for (int t = UG_VERSIONS; t <= UG_BUDGETS; t++)
        if (!check_entries(pack, (ug_table)t))
            return false;
    uint32_t next[UG_TABLE_COUNT] = {0};
    const char *previous = NULL;
    for (uint32_t i = 0; i < pack->material_count; i++) {
        ug_material material;
        if (ug_pack_material(pack, i, &material) != UG_OK || !check_material(&material, next))
            return false;
        /* Names that overlapped could make these comparisons take quadratic time. */
        if (previous &&
            (material.name <= previous + strlen(previous) || strcmp(previous, material.name) >= 0))
            return false;
        previous = material.name;
    }
    return true;
}

static bool find_tables(ug_pack *pack, uint32_t size) {
    for (uint32_t at = UG_UNIT; at < size;) {
        const uint8_t *chunk = pack->bytes_ + at;
        uint32_t count = load(chunk + UG_COUNT_AT), stride = load(chunk + UG_STRIDE_AT);
        at += UG_UNIT;
        if ((uint64_t)count * stride > size - at)
            return false;
        for (int t = 0; t < UG_TABLE_COUNT; t++) {
            if (memcmp(chunk, ug_layout_[t].tag, 4) != 0)
                continue;
            if (pack->offsets_[t] || !stride || stride < ug_layout_[t].first_stride ||
                (t >= UG_STRINGS && stride != 1))
                return false;
            pack->offsets_[t] = at;
            pack->counts_[t] = count;
            pack->strides_[t] = stride;
        }
        at += (count * stride + UG_UNIT - 1) / UG_UNIT * UG_UNIT;
    }
    for (int t = 0; t < UG_TABLE_COUNT; t++)
        if (ug_layout_[t].first_stride && !pack->offsets_[t])
            return false;
    pack->material_count = pack->counts_[UG_MATERIALS];
    return true;
}

/* Zeroes what a call was to fill. False if there is nothing to fill. */
static bool clear(void *out, size_t size) {
    return out && memset(out, 0, size);
}

ug_result ug_pack_open(ug_pack *pack, const void *bytes, size_t size) {
    if (!clear(pack, sizeof *pack) || (!bytes && size))
        return UG_ERROR_ARGUMENT;
    if (size && memcmp(bytes, UG_MAGIC, size < 4 ? size : 4) != 0)
        return UG_ERROR_NOT_A_PACK;
    if (size < UG_UNIT)
        return UG_ERROR_TRUNCATED;
    const uint8_t *header = (const uint8_t *)bytes;
    uint32_t format = load(header + UG_FORMAT_AT), length = load(header + UG_SIZE_AT);
    if (format > UG_PACK_FORMAT)
        return UG_ERROR_NEWER_FORMAT;
    if (length > size)
        return UG_ERROR_TRUNCATED;
    if (!format || length % UG_UNIT)
        return UG_ERROR_CORRUPT;
#ifndef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
    if (ug_checksum_(header, length) != load(header + UG_CHECKSUM_AT))
        return UG_ERROR_CHECKSUM;
#endif
    pack->bytes_ = header;
    pack->format = format;
    pack->stamp_ = (uint64_t)length << 32 | load(header + UG_CHECKSUM_AT);
    if (find_tables(pack, length) && check_tables(pack))
        return UG_OK;
    clear(pack, sizeof *pack);
    return UG_ERROR_CORRUPT;
}

/* ---- Materials ------------------------------------------------------------------------------ */

ug_result ug_pack_material(const ug_pack *pack, uint32_t index, ug_material *material) {
    if (!clear(material, sizeof *material) || !pack || !pack->bytes_)
        return UG_ERROR_ARGUMENT;
    if (!decode(pack, UG_MATERIALS, index, material))
        return UG_ERROR_INDEX;
    material->pack_ = pack;
    material->stamp_ = pack->stamp_;
    return UG_OK;
}

ug_result ug_pack_find(const ug_pack *pack, const char *name, ug_material *material) {
    if (!clear(material, sizeof *material) || !pack || !pack->bytes_ || !name)
        return UG_ERROR_ARGUMENT;
    for (uint32_t low = 0, high = pack->material_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        int order = strcmp(name, name_of(pack, UG_MATERIALS, middle));
        if (!order)
            return ug_pack_material(pack, middle, material);
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return UG_ERROR_NO_MATERIAL;
}

static ug_result get_row(const ug_pack *pack, ug_table table, uint32_t first, uint32_t count,
                         uint32_t index, void *row) {
    return index < count && decode(pack, table, first + index, row) ? UG_OK : UG_ERROR_INDEX;
}

/* Whether a call may go on to read the material's pack, given what it made of its other arguments.
 */
static ug_result usable(const ug_material *m, bool arguments_are_sound) {
    if (!arguments_are_sound || !m || !m->pack_)
        return UG_ERROR_ARGUMENT;
    return m->stamp_ == m->pack_->stamp_ ? UG_OK : UG_ERROR_STALE;
}

ug_result ug_row_(const ug_material *m, ug_table table, uint32_t index, void *row, size_t size) {
    ug_result result = usable(m, clear(row, size));
    return result ? result
                  : get_row(m->pack_, table, m->first_[table], owned(m, table), index, row);
}

/* Looks for a name among a material's rows, and answers `missing` if it is not there. */
static ug_result find(const ug_material *m, ug_table table, const char *name, uint32_t *index,
                      ug_result missing) {
    ug_result result = usable(m, name && index);
    if (result != UG_OK)
        return result;
    for (*index = 0; *index < owned(m, table); ++*index)
        if (strcmp(name, name_of(m->pack_, table, m->first_[table] + *index)) == 0)
            return UG_OK;
    return missing;
}

ug_result ug_material_target(const ug_material *material, ug_target target, uint32_t *version) {
    ug_result result =
        usable(material, clear(version, sizeof *version) && (unsigned)target < UG_TARGET_COUNT);
    if (result != UG_OK || target == UG_TARGET_NONE)
        return result;
    *version = material->target_versions[target];
    return *version ? UG_OK : UG_ERROR_NO_TARGET;
}

ug_result ug_material_pass(const ug_material *material, uint32_t index, const char **name) {
    return ug_row_(material, UG_PASSES, index, name, sizeof *name);
}

ug_result ug_material_option(const ug_material *material, uint32_t index, const char **name) {
    return ug_row_(material, UG_OPTIONS, index, name, sizeof *name);
}

ug_result ug_material_specialization(const ug_material *material, uint32_t index,
                                     ug_specialization *constant) {
    return ug_row_(material, UG_SPECIALIZATIONS, index, constant, sizeof *constant);
}

ug_result ug_material_tag(const ug_material *material, uint32_t index, ug_tag *tag) {
    return ug_row_(material, UG_TAGS, index, tag, sizeof *tag);
}

ug_result ug_material_tier(const ug_material *material, uint32_t index, ug_tier *tier) {
    return ug_row_(material, UG_TIERS, index, tier, sizeof *tier);
}

ug_result ug_material_attribute(const ug_material *material, uint32_t index,
                                ug_attribute *attribute) {
    return ug_row_(material, UG_ATTRIBUTES, index, attribute, sizeof *attribute);
}

ug_result ug_material_block(const ug_material *material, uint32_t index, ug_block *block) {
    return ug_row_(material, UG_BLOCKS, index, block, sizeof *block);
}

ug_result ug_material_member(const ug_material *material, uint32_t block, uint32_t index,
                             ug_member *member) {
    ug_block owner;
    ug_result result = ug_material_block(material, block, &owner);
    if (!clear(member, sizeof *member) || result != UG_OK)
        return member ? result : UG_ERROR_ARGUMENT;
    return get_row(material->pack_, UG_MEMBERS, owner.first_member_, owner.member_count, index,
                   member);
}

ug_result ug_material_buffer(const ug_material *material, uint32_t block, void *bytes,
                             size_t size) {
    ug_block b;
    ug_result result = ug_material_block(material, block, &b);
    if (result != UG_OK || !bytes || !b.element_count)
        return result ? result : UG_ERROR_ARGUMENT;
    if (size < b.size)
        return UG_ERROR_SIZE;
    memset(bytes, 0, b.size);
    uint32_t given = b.defaults_ ? ug_blob_size_(material->pack_, b.defaults_) : 0;
    for (uint32_t at = 0; given && at < b.element_count * b.stride; at += b.stride)
        load_words((uint8_t *)bytes + at,
                   ug_blob_(material->pack_, b.defaults_) + (at < given ? at : given - b.stride),
                   b.stride);
    return UG_OK;
}

/* ---- Variants ------------------------------------------------------------------------------- */

static ug_result prepare(const ug_material *m, ug_target target, ug_variant *variant) {
    uint32_t version;
    return ug_material_target(m, target, clear(variant, sizeof *variant) ? &version : NULL);
}

ug_result ug_material_variant_at(const ug_material *material, uint32_t index, ug_target target,
                                 ug_variant *variant) {
    ug_result result = prepare(material, target, variant);
    if (result != UG_OK)
        return result;
    const ug_pack *pack = material->pack_;
    const uint32_t *first = material->first_;
    if (get_row(pack, UG_VARIANTS, first[UG_VARIANTS], material->variant_count, index, variant))
        return UG_ERROR_INDEX;
    variant->index = index;
    variant->stamp_ = material->stamp_;
    variant->tier = name_of(pack, UG_TIERS, first[UG_TIERS] + variant->tier_index);
    variant->pass = name_of(pack, UG_PASSES, first[UG_PASSES] + variant->pass_index);
    ug_shader *last =
        material->domain == UG_DOMAIN_COMPUTE ? &variant->compute : &variant->fragment;
    for (uint32_t stage = 0, key = target; key != UG_TARGET_NONE && stage < 2; stage++) {
        uint32_t id = key < UG_COLUMNS
                          ? variant->code_[(key - 1) * 2 + stage]
                          : find_entry(pack, UG_CODE, first[UG_VARIANTS] + index, key, stage);
        ug_shader shader = {ug_blob_(pack, id), ug_blob_size_(pack, id),
                            target == UG_TARGET_MSL ? "main0" : "main", id};
        if (shader.size)
            *(stage ? last : &variant->vertex) = shader;
    }
    return UG_OK;
}

/* The index of the variant that serves these options, or UINT32_MAX. Its own options are a subset
 * of them, so it is at or before the place where they sort. */
static uint32_t match(const ug_material *m, uint32_t tier, uint32_t pass, uint32_t options) {
    uint32_t first = m->first_[UG_VARIANTS], end = m->variant_count;
    for (uint32_t low = 0; low < end;) {
        uint32_t middle = low + (end - low) / 2;
        if (sorts_after(record(m->pack_, UG_VARIANTS, first + middle), tier, pass, options))
            end = middle;
        else
            low = middle + 1;
    }
    while (end--) {
        const uint8_t *variant = record(m->pack_, UG_VARIANTS, first + end);
        if (load(variant + TIER_AT) == tier && load(variant + PASS_AT) == pass &&
            load(variant + OPTIONS_AT) == (options & load(variant + OPTIONS_READ_AT)))
            break;
    }
    return end;
}

uint32_t ug_cost_get(const ug_cost *cost, int metric) {
    uint32_t value = 0;
    if (cost && (unsigned)metric < UG_METRIC_COUNT)
        memcpy(&value, (const char *)cost + (size_t)metric * sizeof value, sizeof value);
    return value;
}

static bool within(const ug_cost *cost, const ug_cost *limit) {
    for (int metric = 0; metric < UG_METRIC_COUNT; metric++)
        if (ug_cost_get(limit, metric) && ug_cost_get(cost, metric) > ug_cost_get(limit, metric))
            return false;
    return true;
}

ug_result ug_material_variant(const ug_material *material, const ug_variant_desc *desc,
                              ug_variant *variant) {
    static const uint32_t no_limit[UG_METRIC_COUNT] = {0};
    ug_result result = prepare(material, desc ? desc->target : UG_TARGET_COUNT, variant);
    if (result != UG_OK)
        return result;
    uint32_t tier = material->tier_count - 1, pass, option, options = 0;
    if (!material->tier_count ||
        (desc->tier && find(material, UG_TIERS, desc->tier, &tier, UG_ERROR_NO_TIER)))
        return UG_ERROR_NO_TIER;
    if (find(material, UG_PASSES, desc->pass ? desc->pass : "color", &pass, UG_ERROR_NO_PASS))
        return UG_ERROR_NO_PASS;
    for (const char *const *name = desc->options; name && *name; name++) {
        if (find(material, UG_OPTIONS, *name, &option, UG_ERROR_NO_OPTION))
            return UG_ERROR_NO_OPTION;
        options |= (uint32_t)1 << option;
    }
    result = UG_ERROR_ABSENT;
    do {
        if (load(record(material->pack_, UG_TIERS, material->first_[UG_TIERS] + tier) + ABSENT_AT))
            continue;
        if (ug_material_variant_at(material, match(material, tier, pass, options), desc->target,
                                   variant) != UG_OK)
            result = result == UG_ERROR_ABSENT ? UG_ERROR_NO_PASS : result;
        else if (within(&variant->cost, &desc->limit))
            return UG_OK;
        else
            result = UG_ERROR_TOO_COSTLY;
    } while (memcmp(&desc->limit, no_limit, sizeof no_limit) != 0 && tier--);
    clear(variant, sizeof *variant);
    return result;
}

ug_result ug_variant_term(const ug_material *material, const ug_variant *variant, uint32_t index,
                          ug_term_cost *term) {
    ug_result result = usable(material, clear(term, sizeof *term) && variant && variant->tier);
    if (result != UG_OK || variant->stamp_ != material->stamp_)
        return result ? result : UG_ERROR_STALE;
    return get_row(material->pack_, UG_TERMS, variant->first_term_, variant->term_count, index,
                   term);
}

/* ---- Parameters ----------------------------------------------------------------------------- */

ug_result ug_material_find_parameter(const ug_material *material, const char *name,
                                     uint32_t *index) {
    return find(material, UG_MEMBERS, name, index, UG_ERROR_NO_PARAMETER);
}

ug_result ug_parameters_begin(ug_parameters *parameters, const ug_material *material, void *bytes,
                              size_t size) {
    ug_result result = usable(material, clear(parameters, sizeof *parameters) && (bytes || !size));
    if (result != UG_OK || size < material->parameter_size)
        return result ? result : UG_ERROR_SIZE;
    parameters->material_ = *material;
    parameters->bytes_ = (uint8_t *)bytes;
    load_words(parameters->bytes_, ug_blob_(material->pack_, material->defaults_),
               material->parameter_size);
    return UG_OK;
}

static uint32_t component_count(const ug_member *member) {
    return columns_of(member->type) * rows_of(member->type) * (member->count ? member->count : 1);
}

/* Where a member's i-th component is, counting through rows, then columns, then elements. */
static uint8_t *component(const ug_parameters *parameters, const ug_member *member, size_t i) {
    size_t rows = rows_of(member->type), columns = columns_of(member->type);
    return parameters->bytes_ + member->offset + i / rows / columns * member->stride +
           i / rows % columns * 16 + i % rows * 4;
}

/* UG_TYPE_FLOAT, UG_TYPE_INT, UG_TYPE_BOOL or UG_TYPE_UINT. */
static ug_type scalar_of(ug_type type) {
    return columns_of(type) > 1 ? UG_TYPE_FLOAT : (ug_type)(type + 1 - rows_of(type));
}

/* The nearest number within what an integer type holds. A NaN counts as 0. */
static double saturate(ug_type scalar, double value) {
    double least = scalar == UG_TYPE_INT ? INT32_MIN : 0;
    double most = scalar == UG_TYPE_BOOL ? 1 : least + UINT32_MAX;
    return isunordered(value, least) ? 0 : fmin(fmax(value, least), most);
}

/* A double holds every value of every scalar type. */
static double read_number(const void *from, ug_type scalar) {
    float real;
    int32_t integer;
    memcpy(&real, from, 4);
    memcpy(&integer, from, 4);
    if (scalar == UG_TYPE_FLOAT)
        return real;
    if (scalar == UG_TYPE_UINT)
        return (uint32_t)integer;
    return scalar == UG_TYPE_BOOL ? integer != 0 : integer;
}

static void write_number(void *to, ug_type scalar, double value) {
    float real = (float)value;
    uint32_t word =
        scalar == UG_TYPE_BOOL ? value != 0 : (uint32_t)(int64_t)saturate(scalar, value);
    memcpy(to, scalar == UG_TYPE_FLOAT ? (void *)&real : (void *)&word, 4);
}

double ug_member_min(const ug_member *member) {
    if (!member || scalar_of(member->type) == UG_TYPE_FLOAT)
        return member ? member->min : 0;
    return saturate(scalar_of(member->type), ceil((double)member->min + member->min_gap_));
}

double ug_member_max(const ug_member *member) {
    if (!member || scalar_of(member->type) == UG_TYPE_FLOAT)
        return member ? member->max : 0;
    return saturate(scalar_of(member->type), floor((double)member->max - member->max_gap_));
}

/* `values` are of the scalar type `given`. With a name, the index is not read. */
static ug_result set(ug_parameters *parameters, const char *name, uint32_t index,
                     const void *values, size_t count, ug_type given) {
    const ug_material *material = parameters && values ? &parameters->material_ : NULL;
    ug_member member;
    ug_result result = name ? ug_material_find_parameter(material, name, &index) : UG_OK;
    if (result == UG_OK)
        result = ug_row_(material, UG_MEMBERS, index, &member, sizeof member);
    if (result != UG_OK)
        return result;
    uint32_t each = columns_of(member.type) * rows_of(member.type);
    if (!count || count % each || count > component_count(&member))
        return UG_ERROR_SIZE;
    for (size_t i = 0; i < count; i++)
        write_number(component(parameters, &member, i), scalar_of(member.type),
                     read_number((const uint8_t *)values + 4 * i, given));
    return UG_OK;
}

ug_result ug_parameters_set(ug_parameters *parameters, const char *name, const float *values,
                            size_t count) {
    return set(name ? parameters : NULL, name, 0, values, count, UG_TYPE_FLOAT);
}

ug_result ug_parameters_set_at(ug_parameters *parameters, uint32_t index, const float *values,
                               size_t count) {
    return set(parameters, NULL, index, values, count, UG_TYPE_FLOAT);
}

ug_result ug_parameters_set_int(ug_parameters *parameters, const char *name, const int32_t *values,
                                size_t count) {
    return set(name ? parameters : NULL, name, 0, values, count, UG_TYPE_INT);
}

ug_result ug_parameters_set_int_at(ug_parameters *parameters, uint32_t index, const int32_t *values,
                                   size_t count) {
    return set(parameters, NULL, index, values, count, UG_TYPE_INT);
}

ug_result ug_parameters_set_uint(ug_parameters *parameters, const char *name,
                                 const uint32_t *values, size_t count) {
    return set(name ? parameters : NULL, name, 0, values, count, UG_TYPE_UINT);
}

ug_result ug_parameters_set_uint_at(ug_parameters *parameters, uint32_t index,
                                    const uint32_t *values, size_t count) {
    return set(parameters, NULL, index, values, count, UG_TYPE_UINT);
}

static void clamp(const ug_parameters *parameters, const ug_member *member) {
    ug_type scalar = scalar_of(member->type);
    double least = ug_member_min(member), most = ug_member_max(member);
    for (uint32_t i = component_count(member); i--;) {
        uint8_t *at = component(parameters, member, i);
        double value = read_number(at, scalar);
        if (scalar == UG_TYPE_BOOL || !(value >= least && value <= most))
            write_number(at, scalar,
                         fmin(fmax(isunordered(value, least) ? 0 : value, least), most));
    }
}

static uint32_t bits_of(float real) {
    uint32_t word;
    memcpy(&word, &real, 4);
    return word;
}

/* An op reads its operands as words, a, b and c, or as floats, x and y. */
static uint32_t compute_step(ug_step_op op, const uint32_t operands[3]) {
    const uint32_t a = operands[0], b = operands[1], c = operands[2];
    float x, y;
    memcpy(&x, &a, 4);
    memcpy(&y, &b, 4);
    switch (op) {
    case UG_STEP_FROM_INT: return bits_of((float)read_number(&a, UG_TYPE_INT));
    case UG_STEP_ADD: return bits_of(x + y);
    case UG_STEP_SUBTRACT: return bits_of(x - y);
    case UG_STEP_MULTIPLY: return bits_of(x * y);
    case UG_STEP_DIVIDE: return bits_of(x / y);
    case UG_STEP_MIN: return bits_of(fminf(x, y));
    case UG_STEP_MAX: return bits_of(fmaxf(x, y));
    case UG_STEP_FLOOR: return bits_of(floorf(x));
    case UG_STEP_SQRT: return bits_of(sqrtf(x));
    case UG_STEP_POW: return bits_of(powf(x, y));
    case UG_STEP_EXP2: return bits_of(exp2f(x));
    case UG_STEP_LOG2: return bits_of(log2f(x));
    case UG_STEP_SIN: return bits_of(sinf(x));
    case UG_STEP_COS: return bits_of(cosf(x));
    case UG_STEP_LESS: return bits_of(x < y ? 1.0F : 0.0F);
    case UG_STEP_SELECT: return x != 0 ? b : c;
    case UG_STEP_FROM_UINT: return bits_of((float)a);
    case UG_STEP_TO_INTEGER: return fabsf(x) < 4294967296.0F ? (uint32_t)(int64_t)x : 0;
    case UG_STEP_BELOW: return bits_of(a < b ? 1.0F : 0.0F);
    case UG_STEP_WRAPPING_ADD: return a + b;
    case UG_STEP_WRAPPING_SUBTRACT: return a - b;
    case UG_STEP_WRAPPING_MULTIPLY: return a * b;
    case UG_STEP_QUOTIENT: return b ? a / b : 0;
    case UG_STEP_REMAINDER: return b ? a % b : 0;
    case UG_STEP_BIT_AND: return a & b;
    case UG_STEP_BIT_OR: return a | b;
    case UG_STEP_BIT_XOR: return a ^ b;
    case UG_STEP_SHIFT_LEFT: return a << (b & 31);
    case UG_STEP_SHIFT_RIGHT: return a >> (b & 31);
    default: return a;
    }
}

void ug_run_step_(const ug_preshader_step *step, void *scratch, void *block,
                  const void *constants) {
    uint8_t *const places[] = {(uint8_t *)scratch, (uint8_t *)block};
    uint32_t words[] = {step->a, step->b, step->c};
    for (int i = 0; i < 3; i++)
        if (words[i] % 4 == UG_IN_CONSTANT)
            words[i] = load((const uint8_t *)constants + (words[i] & ~3U));
        else
            memcpy(&words[i], places[words[i] % 4] + (words[i] & ~3U), 4);
    uint32_t result = compute_step(step->op, words);
    memcpy(places[step->destination % 4] + (step->destination & ~3U), &result, 4);
}

ug_result ug_parameters_finish(ug_parameters *parameters) {
    const ug_material *material = parameters ? &parameters->material_ : NULL;
    ug_result result = usable(material, true);
    if (result != UG_OK)
        return result;
    ug_member member;
    for (uint32_t i = 0; ug_row_(material, UG_MEMBERS, i, &member, sizeof member) == UG_OK; i++)
        clamp(parameters, &member);
    const uint8_t *constants =
        ug_blob_(material->pack_, material->defaults_) + material->parameter_size;
    uint32_t registers[UG_REGISTER_COUNT] = {0};
    ug_preshader_step step;
    for (uint32_t i = 0; ug_row_(material, UG_STEPS, i, &step, sizeof step) == UG_OK; i++)
        ug_run_step_(&step, registers, parameters->bytes_, constants);
    return UG_OK;
}

/* ---- Textures ------------------------------------------------------------------------------- */

ug_result ug_material_texture(const ug_material *material, uint32_t index, ug_texture *texture) {
    return ug_row_(material, UG_TEXTURES, index, texture, sizeof *texture);
}

ug_result ug_material_find_texture(const ug_material *material, const char *name, uint32_t *index) {
    return find(material, UG_TEXTURES, name, index, UG_ERROR_NO_TEXTURE);
}

ug_result ug_material_image(const ug_material *material, uint32_t texture, uint32_t face,
                            uint32_t mip, ug_image *image) {
    ug_texture row;
    ug_result result = ug_material_texture(material, texture, &row);
    if (!clear(image, sizeof *image) || result != UG_OK)
        return image ? result : UG_ERROR_ARGUMENT;
    if (face >= row.face_count || mip >= row.mip_count)
        return row.format == UG_FORMAT_NONE ? UG_ERROR_NO_IMAGE : UG_ERROR_INDEX;
    image->pixels = ug_blob_(material->pack_, row.pixels_) + (size_t)image_offset(&row, mip, face);
    image->width = mip_extent(row.width, mip);
    image->height = mip_extent(row.height, mip);
    image->size = (size_t)image->width * image->height * 8;
    return UG_OK;
}

/* ---- The tier governor ---------------------------------------------------------------------- */

#define OR_DEFAULT(value, otherwise) ((value) > 0 ? (value) : (otherwise))
#define CAPPED(tier, applies, count) ((applies) && (count)-1 < (tier) ? (count)-1 : (tier))

/* Lateness is Page's cumulative sum (Continuous Inspection Schemes, 1954), in frames: a hitch adds
 * less than 2, and 10 cost a tier. Vsync hides spare time, so only a trial shows whether the tier
 * above fits. The trial has succeeded once it has held for a minute. */
uint32_t ug_governor_update(ug_governor *governor, const ug_governor_desc *desc,
                            const ug_governor_frame *frame) {
    if (!governor || !desc || !frame)
        return 0;
    uint32_t top = OR_DEFAULT(desc->tier_count, 3) - 1, failures = governor->failures_;
    uint32_t cap = CAPPED(top, frame->on_battery, OR_DEFAULT(desc->battery_tiers, top));
    cap = CAPPED(cap, frame->in_menu, OR_DEFAULT(desc->menu_tiers, top));
    cap = CAPPED(cap, frame->idle, OR_DEFAULT(desc->idle_tiers, 1));
    cap = CAPPED(cap, frame->unfocused, OR_DEFAULT(desc->unfocused_tiers, 1));
    uint32_t tier = CAPPED(cap, true, governor->lost_ < top ? top + 1 - governor->lost_ : 1);
    if (frame->idle || frame->unfocused || !(frame->seconds > 0))
        return tier;
    float target = OR_DEFAULT(desc->target_seconds, 1.0F / 60);
    float frames = fminf(frame->seconds / target, 3);
    governor->lateness_ = fminf(fmaxf(governor->lateness_ + frames - 1.05F, 0), 10);
    governor->held_seconds_ += frames * target;
    bool steady = governor->lateness_ < 2;
    bool busy = frame->busy_seconds > 0.8F * target;
    bool down = governor->lateness_ >= 10 && tier > 0;
    if (down ||
        (steady && !busy && tier < cap && governor->held_seconds_ >= (float)(4 << failures))) {
        tier = down ? tier - 1 : tier + 1;
        failures += down && governor->on_trial_ && failures < 6;
        ug_governor moved = {top - tier, failures, !down, 0, 0};
        *governor = moved;
    } else if (steady && governor->on_trial_ && governor->held_seconds_ >= 60) {
        governor->on_trial_ = governor->failures_ = 0;
    }
    return tier;
}

uint32_t ug_tier_at_distance(const ug_governor_desc *desc, uint32_t tier, float distance,
                             uint8_t *band) {
    if (!desc || !band)
        return 0;
    float margin = OR_DEFAULT(desc->distance_margin, 0.1F), edge = 0;
    uint32_t passed = 0;
    for (; passed < sizeof desc->distances / sizeof *desc->distances; passed++) {
        edge = OR_DEFAULT(desc->distances[passed], passed ? 2 * edge : 25);
        if (!(distance > edge * (passed < *band ? 1 - margin : 1 + margin)))
            break;
    }
    *band = (uint8_t)passed;
    return tier > passed ? tier - passed : 0;
}
