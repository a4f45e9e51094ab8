/* Underglow runtime: reads the packs that `underglow build` writes.
 *
 * Copy this file and underglow.c into an engine. They are C99, also compile as C++, and need only
 * libc and libm. The runtime allocates nothing, has no global state, does no I/O and never aborts.
 * A pack is read in place: every pointer handed out points into the caller's bytes and lives as
 * long as they do. Any number of threads may read one pack.
 *
 *     ug_pack pack;
 *     ug_material hero;
 *     ug_variant low;
 *     ug_variant_desc desc = {.tier = "low", .target = UG_TARGET_GLSL};
 *     ug_pack_open(&pack, bytes, size);              // each returns a ug_result
 *     ug_pack_find(&pack, "character", &hero);
 *     ug_material_variant(&hero, &desc, &low);
 *     printf("%u instructions\n", low.cost.instructions);
 *
 * A call that fails zeroes the structure that it was to fill, and calls that are handed such a
 * structure fail in turn, so a chain like this one needs only its last result checked.
 *
 * Blocks, textures and attributes belong to the material, not to the variant: their offsets and
 * slots are the same for every tier, pass, option and target.
 *
 * Fields that end in an underscore are private. Later releases only add fields and enumerators, so
 * code keeps compiling, but sizes may change: build the two files and their callers together. */
#ifndef UNDERGLOW_H
#define UNDERGLOW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The newest pack format that this runtime opens. It opens every earlier one. */
#define UG_PACK_FORMAT 2

/* ---- Results -------------------------------------------------------------------------------- */

#define UG_RESULTS(X) \
    X(UG_OK, "no error") \
    X(UG_ERROR_ARGUMENT, "a null pointer or a value that the call does not take") \
    X(UG_ERROR_INDEX, "the index is past the count") \
    X(UG_ERROR_NOT_A_PACK, "the bytes are not an Underglow pack") \
    X(UG_ERROR_NEWER_FORMAT, "the pack needs a newer runtime") \
    X(UG_ERROR_TRUNCATED, "the pack is cut short") \
    X(UG_ERROR_CHECKSUM, "the pack does not match its checksum") \
    X(UG_ERROR_CORRUPT, "the pack contradicts itself") \
    X(UG_ERROR_NO_MATERIAL, "the pack has no material of that name") \
    X(UG_ERROR_NO_TIER, "the material was not built for that tier") \
    X(UG_ERROR_NO_PASS, "the material has no such pass") \
    X(UG_ERROR_NO_OPTION, "the material has no option of that name") \
    X(UG_ERROR_NO_TARGET, "the material was not built for that target") \
    X(UG_ERROR_NO_PARAMETER, "the material has no parameter of that name") \
    X(UG_ERROR_NO_TEXTURE, "the material has no texture of that name") \
    X(UG_ERROR_NO_IMAGE, "the pack holds no image for that texture") \
    X(UG_ERROR_ABSENT, "the material is cosmetic and is not drawn on that tier") \
    X(UG_ERROR_TOO_COSTLY, "every tier costs more than the limit") \
    X(UG_ERROR_SIZE, "the buffer or the number of values has the wrong size") \
    X(UG_ERROR_STALE, "the pack has been opened again since the material was found")

#define UG_ENUMERATOR_(name, text) name,
typedef enum ug_result { UG_RESULTS(UG_ENUMERATOR_) UG_RESULT_COUNT } ug_result;

/* A sentence for a log. Never null. */
const char *ug_result_text(ug_result result);

/* ---- Packs and materials -------------------------------------------------------------------- */

#define UG_TARGETS(X) \
    X(UG_TARGET_NONE, none) /* No code: costs, state and reflection alone. Every pack has it. */ \
    X(UG_TARGET_SPIRV, spirv) \
    X(UG_TARGET_GLSL, glsl) \
    X(UG_TARGET_ESSL, essl) \
    X(UG_TARGET_HLSL, hlsl) \
    X(UG_TARGET_MSL, msl) \
    X(UG_TARGET_WGSL, wgsl) \
    X(UG_TARGET_DXBC, dxbc)

typedef enum ug_target { UG_TARGETS(UG_ENUMERATOR_) UG_TARGET_COUNT } ug_target;

typedef enum ug_domain { /* clang-format off */
    UG_DOMAIN_SURFACE, UG_DOMAIN_UI, UG_DOMAIN_POST, UG_DOMAIN_COMPUTE
} ug_domain; /* clang-format on */

typedef struct ug_pack {
    uint32_t format, material_count;
    const uint8_t *bytes_;
    uint64_t stamp_;
    uint32_t offsets_[32], counts_[32], strides_[32];
} ug_pack;

/* Keeps a pointer to its ug_pack, which must stay where it is. Once that has been opened with other
 * contents, or has failed to open, calls on the material and on its variants and parameters give
 * UG_ERROR_STALE. */
typedef struct ug_material {
    const char *name;
    const char *class_name; /* "" without a class. */
    ug_domain domain;
    uint64_t contract; /* A hash of the engine contract that it was built for. */
    uint32_t target_versions[UG_TARGET_COUNT]; /* By ug_target: see ug_material_target. */
    uint32_t tier_count, pass_count, option_count, tag_count, variant_count;
    uint32_t block_count, texture_count, attribute_count, parameter_count;
    uint32_t parameter_block; /* Its index among the blocks. Meaningless if parameter_size is 0. */
    uint32_t parameter_size;  /* Bytes, a multiple of 16, with any preshader's results last. */
    const ug_pack *pack_;
    uint64_t stamp_;
    uint32_t first_[16], step_count_, defaults_, constant_count_;
    uint32_t specialization_count;
} ug_material;

/* Checks the checksum and every offset, so that no later call can read out of bounds. The bytes
 * may have any alignment; SPIR-V and images are aligned to 16 bytes if `bytes` is. Bytes after
 * the end of the pack are ignored. */
ug_result ug_pack_open(ug_pack *pack, const void *bytes, size_t size);

/* Materials are sorted by name. */
ug_result ug_pack_material(const ug_pack *pack, uint32_t index, ug_material *material);
ug_result ug_pack_find(const ug_pack *pack, const char *name, ug_material *material);

/* The language version that a target's code needs, or UG_ERROR_NO_TARGET and 0. 100 is SPIR-V 1.0,
 * 330 GLSL 330, 300 ESSL 300, 50 shader model 5.0 in HLSL or DXBC, 210 MSL 2.1 and 100 WGSL. */
ug_result ug_material_target(const ug_material *material, ug_target target, uint32_t *version);

ug_result ug_material_pass(const ug_material *material, uint32_t index, const char **name);
ug_result ug_material_option(const ug_material *material, uint32_t index, const char **name);

typedef enum ug_tag_type { UG_TAG_BOOLEAN, UG_TAG_NUMBER, UG_TAG_STRING } ug_tag_type;

/* One entry of the material's `tags`. */
typedef struct ug_tag {
    const char *name;
    ug_tag_type type;
    double number;      /* 0 or 1 for a boolean. */
    const char *string; /* "" for the other types. */
} ug_tag;

ug_result ug_material_tag(const ug_material *material, uint32_t index, ug_tag *tag);

/* ---- Tiers and costs ------------------------------------------------------------------------ */

/* Each metric is an enumerator, and a field of ug_cost: `cost.samples`. */
#define UG_METRICS(X) \
    X(UG_METRIC_INSTRUCTIONS, instructions) /* Vector instruction slots of the fragment stage. */ \
    X(UG_METRIC_VERTEX_INSTRUCTIONS, vertex_instructions) /* The same for the vertex stage. */ \
    X(UG_METRIC_SCALAR_OPS, scalar_ops) /* Per-lane operations of the fragment stage. */ \
    X(UG_METRIC_SAMPLES, samples)       /* Texture reads, in both stages. */ \
    X(UG_METRIC_TEXTURES, textures)     /* Textures read, in both stages. */ \
    X(UG_METRIC_VARYINGS, varyings)     /* Interpolated scalars. */ \
    X(UG_METRIC_CYCLES, cycles) /* Clocks of the fragment stage, under the project's profile. */

#define UG_METRIC_FIELD_(name, field) uint32_t field;
typedef enum ug_metric { UG_METRICS(UG_ENUMERATOR_) UG_METRIC_COUNT } ug_metric;
typedef struct ug_cost {
    UG_METRICS(UG_METRIC_FIELD_)
} ug_cost;

/* The field for a ug_metric, or 0 for any other number. A metric that is newer than the pack costs
 * 0 and has no limit. */
uint32_t ug_cost_get(const ug_cost *cost, int metric);

/* In a budget: this metric has no limit. */
#define UG_UNLIMITED UINT32_MAX

typedef struct ug_tier {
    const char *name;
    bool absent;  /* A cosmetic material that is not drawn on this tier. */
    ug_cost cost; /* For each metric, the most that any variant of the tier takes. */
    ug_cost budget;
} ug_tier;

/* Tiers run from lowest to highest. A pack lists only those that it was built for. */
ug_result ug_material_tier(const ug_material *material, uint32_t index, ug_tier *tier);

/* ---- Variants ------------------------------------------------------------------------------- */

typedef enum ug_blend {
    UG_BLEND_OPAQUE,        /* source */
    UG_BLEND_ALPHA,         /* source * alpha + destination * (1 - alpha) */
    UG_BLEND_PREMULTIPLIED, /* source + destination * (1 - alpha) */
    UG_BLEND_ADDITIVE,      /* source * alpha + destination */
    UG_BLEND_MULTIPLY,      /* source * destination */
    UG_BLEND_MULTIPLY_2X    /* 2 * source * destination */
} ug_blend;

typedef enum ug_cull { UG_CULL_BACK, UG_CULL_FRONT, UG_CULL_NONE } ug_cull;

/* These two have the values of Vulkan's and Metal's enumerations. Direct3D's are greater by 1. */
/* clang-format off */
typedef enum ug_compare {
    UG_COMPARE_NEVER, UG_COMPARE_LESS, UG_COMPARE_EQUAL, UG_COMPARE_LESS_EQUAL,
    UG_COMPARE_GREATER, UG_COMPARE_NOT_EQUAL, UG_COMPARE_GREATER_EQUAL, UG_COMPARE_ALWAYS
} ug_compare;

typedef enum ug_stencil_op {
    UG_STENCIL_KEEP, UG_STENCIL_ZERO, UG_STENCIL_REPLACE, UG_STENCIL_INCREMENT_CLAMP,
    UG_STENCIL_DECREMENT_CLAMP, UG_STENCIL_INVERT, UG_STENCIL_INCREMENT_WRAP,
    UG_STENCIL_DECREMENT_WRAP
} ug_stencil_op;
/* clang-format on */

typedef struct ug_stencil_face {
    ug_compare compare; /* The reference is on the left, and both sides are under the read mask. */
    ug_stencil_op fail, depth_fail, pass;
} ug_stencil_face;

typedef struct ug_state {
    ug_blend blend;
    ug_cull cull;
    bool depth_test; /* The comparison is the engine's, since it depends on its depth range. */
    bool depth_write;
    bool color_write;    /* False in passes that write depth alone. */
    bool discards;       /* The fragment stage has an alpha test. */
    bool replaces_depth; /* The fragment stage gives each pixel its depth. */
    bool alpha_to_coverage;
    bool stencil_test; /* If not, the rest of the stencil's state is 0. */
    uint8_t stencil_reference, stencil_read_mask, stencil_write_mask;
    ug_stencil_face stencil_front, stencil_back;
    float depth_bias, depth_bias_slope; /* As the API takes them, under reversed Z too. */
} ug_state;

typedef struct ug_shader {
    const void *code; /* Text ends in a zero byte that `size` does not count. Null if absent. */
    size_t size;
    const char *entry_point;
    uint32_t id; /* Within a pack, equal code has an equal id: a key for a shader cache. */
} ug_shader;

typedef struct ug_variant {
    const char *tier, *pass;
    uint32_t index, tier_index, pass_index;
    uint32_t options;      /* Bit i: option i is on. */
    uint32_t options_read; /* Bit i: option i matters here. It serves either value of the rest. */
    ug_state state;
    ug_cost cost;
    bool unbounded;            /* A loop has no known bound, so `cost` is a lower bound. */
    ug_shader vertex, compute; /* A hand-written shader has only the stages that it was given. */
    ug_shader fragment;        /* Absent where neither the API nor the state needs one. */
    uint32_t blocks, textures, attributes; /* Bit i: it reads the material's i-th one. */
    uint32_t term_count, first_term_, code_[10];
    uint64_t stamp_;
    uint32_t workgroup_size[3]; /* Of a compute stage. Else zeros. */
    /* Unless it is 0, MSL asks for the length of a storage buffer, and reads it from a buffer at
     * this index: an array of uint32_t, with each storage buffer's size in bytes at its `slot`. */
    uint32_t metal_sizes_slot;
} ug_variant;

/* Zero means the default. */
typedef struct ug_variant_desc {
    const char *tier;           /* Default: the highest. */
    const char *pass;           /* Default: "color", which a material may have left out. */
    const char *const *options; /* The options that are on, ending in a null. Default: none. */
    ug_target target;
    /* Takes the best tier, no higher than `tier`, whose variant costs at most this. A metric
     * that is 0 has no limit. Tiers on which the material is absent are passed over. */
    ug_cost limit;
} ug_variant_desc;

ug_result ug_material_variant(const ug_material *material, const ug_variant_desc *desc,
                              ug_variant *variant);
ug_result ug_material_variant_at(const ug_material *material, uint32_t index, ug_target target,
                                 ug_variant *variant);

/* What one term costs in a variant. The rows "shared" (work that several terms need) and "base"
 * (work outside any term) have "" for a form. The rows add up to the variant's cost. */
typedef struct ug_term_cost {
    const char *name, *form;
    uint32_t instructions, vertex_instructions;
} ug_term_cost;

ug_result ug_variant_term(const ug_material *material, const ug_variant *variant, uint32_t index,
                          ug_term_cost *term);

/* ---- Blocks and attributes ------------------------------------------------------------------ */

/* Every component takes 4 bytes; a bool is an int that is 0 or 1. Matrices are column-major, with
 * each column 16 bytes after the last. */
typedef enum ug_type { /* clang-format off */
    UG_TYPE_FLOAT, UG_TYPE_VEC2, UG_TYPE_VEC3, UG_TYPE_VEC4,
    UG_TYPE_INT, UG_TYPE_IVEC2, UG_TYPE_IVEC3, UG_TYPE_IVEC4,
    UG_TYPE_BOOL, UG_TYPE_BVEC2, UG_TYPE_BVEC3, UG_TYPE_BVEC4,
    UG_TYPE_MAT2, UG_TYPE_MAT3, UG_TYPE_MAT4,
    UG_TYPE_UINT, UG_TYPE_UVEC2, UG_TYPE_UVEC3, UG_TYPE_UVEC4,
    /* Columns by rows. Only hand-written shaders have these, and never as parameters. */
    UG_TYPE_MAT2X3, UG_TYPE_MAT2X4, UG_TYPE_MAT3X2, UG_TYPE_MAT3X4, UG_TYPE_MAT4X2, UG_TYPE_MAT4X3,
    UG_TYPE_COUNT
} ug_type; /* clang-format on */

/* Where a block or texture binds. */
typedef struct ug_binding {
    uint32_t set, binding; /* Vulkan, where textures are combined image samplers, and WebGPU. */
    uint32_t slot; /* The OpenGL binding point or unit, the HLSL register, the Metal index. */
} ug_binding;

/* How a storage buffer or image is declared: with no limit, read-only or write-only. */
typedef enum ug_access { UG_ACCESS_ANY, UG_ACCESS_READ, UG_ACCESS_WRITE } ug_access;

/* `name` is what the source declared. `identifier` is what the emitted code calls it, as
 * glGetUniformBlockIndex and glGetUniformLocation want it. */
typedef struct ug_block {
    const char *name, *identifier;
    ug_binding binding;
    uint32_t size;   /* A multiple of 16. */
    bool is_storage; /* A storage buffer. `size` leaves out a final array of no fixed length. */
    uint32_t member_count, first_member_;
    /* The rest is 0 unless it is a `buffer`: read-only storage, with `stride` bytes for each
     * element. Each member is an array of that count and stride. Where ug_buffers_are_textures, the
     * same bytes fill a 2D texture with no mips or filtering, on unit `slot`, whose sampler is
     * `identifier`. */
    uint32_t element_count, stride;
    uint32_t width, height, texel_size; /* 4 is R32UI, 8 is RG32UI and 16 is RGBA32UI. */
    bool from_engine;                   /* The contract declares it, and not the material. */
    uint32_t defaults_;
    ug_access access;      /* Of a hand-written shader's storage buffer. */
    bool is_push_constant; /* In SPIR-V, where it has no set or binding. Elsewhere it is a block. */
} ug_block;

/* Whether a target has no storage buffers in this version, which is ug_material_target's. */
static inline bool ug_buffers_are_textures(ug_target target, uint32_t version) {
    return version < (target == UG_TARGET_GLSL ? 430U : target == UG_TARGET_ESSL ? 310U : 0U);
}

/* Fills a buffer's bytes, of which there are `ug_block.size`, with its defaults or else zeros. */
ug_result ug_material_buffer(const ug_material *material, uint32_t block, void *bytes, size_t size);

typedef struct ug_member {
    const char *name, *identifier;
    ug_type type;
    uint32_t offset;
    uint32_t count;  /* Elements of an array; 0 if it is not one. */
    uint32_t stride; /* Bytes between them. */
    bool is_color;   /* Linear RGB, for which an editor shows a colour picker. */
    float min, max;  /* The declared range of each component; infinite without one. */
    uint32_t min_gap_, max_gap_;
    bool row_major;  /* A matrix whose rows, and not its columns, each lie together. */
    bool is_unsized; /* An array to the end of the buffer: it has a stride, and a count of 0. */
    uint32_t matrix_stride; /* Bytes between those rows or columns, unless they are 16: then 0. */
} ug_member;

/* The range that ug_parameters_finish clamps to. For integers it is exact, where `min` and `max`
 * may have been rounded outwards, and it lies within what the type holds. */
double ug_member_min(const ug_member *member);
double ug_member_max(const ug_member *member);

ug_result ug_material_block(const ug_material *material, uint32_t index, ug_block *block);
ug_result ug_material_member(const ug_material *material, uint32_t block, uint32_t index,
                             ug_member *member);

typedef struct ug_attribute {
    const char *name, *identifier;
    const char *semantic; /* HLSL, with its index: "TEXCOORD1". */
    ug_type type;
    uint32_t location;
    bool per_instance;
    bool is_parameter; /* It carries the per-instance parameter of the same name. */
} ug_attribute;

ug_result ug_material_attribute(const ug_material *material, uint32_t index,
                                ug_attribute *attribute);

/* A hand-written shader's specialisation constant. `id` is Vulkan's constantID, Metal's function
 * constant, and in other languages the N of the macro SPIRV_CROSS_CONSTANT_ID_N. */
typedef struct ug_specialization {
    const char *name;
    ug_type type;
    uint32_t id;
    double value; /* Its default. */
} ug_specialization;

ug_result ug_material_specialization(const ug_material *material, uint32_t index,
                                     ug_specialization *constant);

/* ---- Parameters ----------------------------------------------------------------------------- */

/* Parameters are the members of the block `parameter_block`. The caller owns the block's bytes:
 * begin, set any values, finish, then upload. It may set and finish again at any time. */
typedef struct ug_parameters {
    ug_material material_;
    uint8_t *bytes_;
} ug_parameters;

ug_result ug_material_find_parameter(const ug_material *material, const char *name,
                                     uint32_t *index);

/* Fills the first `parameter_size` of `size` bytes with the defaults. */
ug_result ug_parameters_begin(ug_parameters *parameters, const ug_material *material, void *bytes,
                              size_t size);

/* `values` holds `count` floats with no padding: 3 for a vec3, 9 for a mat3, and for an array its
 * first elements. An int rounds towards zero, and a bool is true unless 0. Colours are linear. */
ug_result ug_parameters_set(ug_parameters *parameters, const char *name, const float *values,
                            size_t count);
ug_result ug_parameters_set_at(ug_parameters *parameters, uint32_t index, const float *values,
                               size_t count);

/* The same from integers, which floats hold exactly only up to 2^24. A parameter of any type takes
 * the nearest value that it holds: a uint that is given -1 gets 0. */
ug_result ug_parameters_set_int(ug_parameters *parameters, const char *name, const int32_t *values,
                                size_t count);
ug_result ug_parameters_set_int_at(ug_parameters *parameters, uint32_t index, const int32_t *values,
                                   size_t count);
ug_result ug_parameters_set_uint(ug_parameters *parameters, const char *name,
                                 const uint32_t *values, size_t count);
ug_result ug_parameters_set_uint_at(ug_parameters *parameters, uint32_t index,
                                    const uint32_t *values, size_t count);

/* Makes the block ready to upload: clamps each value to its declared range, on which the shaders
 * may rely, and then runs any preshader. A NaN counts as 0. */
ug_result ug_parameters_finish(ug_parameters *parameters);

/* ---- Textures ------------------------------------------------------------------------------- */

/* The kinds of shadow hold depth, and have a comparison sampler. */
typedef enum ug_texture_kind { /* clang-format off */
    UG_TEXTURE_2D, UG_TEXTURE_CUBE, UG_TEXTURE_ARRAY, UG_TEXTURE_3D, UG_TEXTURE_SHADOW,
    UG_TEXTURE_SHADOW_ARRAY, UG_TEXTURE_CUBE_SHADOW, UG_TEXTURE_CUBE_ARRAY,
    /* Only hand-written shaders have these. */
    UG_TEXTURE_CUBE_SHADOW_ARRAY, UG_TEXTURE_1D, UG_TEXTURE_1D_ARRAY, UG_TEXTURE_1D_SHADOW,
    UG_TEXTURE_1D_SHADOW_ARRAY, UG_TEXTURE_BUFFER, UG_TEXTURE_MULTISAMPLED,
    UG_TEXTURE_MULTISAMPLED_ARRAY, UG_TEXTURE_ATTACHMENT, UG_TEXTURE_MULTISAMPLED_ATTACHMENT
} ug_texture_kind; /* clang-format on */

/* What shaders read. Integers need an integer format, and a default colour that is cast to it. */
typedef enum ug_texel_type { UG_TEXEL_FLOAT, UG_TEXEL_INT, UG_TEXEL_UINT } ug_texel_type;

/* Shaders do not decode: an sRGB texture needs an sRGB format. */
typedef enum ug_space { UG_SPACE_SRGB, UG_SPACE_LINEAR, UG_SPACE_NORMAL } ug_space;

typedef enum ug_wrap { UG_WRAP_REPEAT, UG_WRAP_CLAMP, UG_WRAP_MIRROR } ug_wrap;

/* Linear is trilinear where there are mips. */
typedef enum ug_filter { UG_FILTER_LINEAR, UG_FILTER_NEAREST } ug_filter;

typedef enum ug_texture_origin {
    UG_ORIGIN_MATERIAL, /* The engine binds one of the material's own. */
    UG_ORIGIN_ENGINE,   /* The engine contract declares it: a shadow map, the scene's depth. */
    UG_ORIGIN_BAKED     /* The pack holds it: ramps, a panorama. */
} ug_texture_origin;

typedef enum ug_format { UG_FORMAT_NONE, UG_FORMAT_RGBA16F } ug_format;

typedef struct ug_texture {
    const char *name, *identifier;
    const char *file; /* As the source wrote it, or "". */
    ug_texture_origin origin;
    ug_texture_kind kind;
    ug_space space;
    ug_wrap wrap;
    ug_filter filter;
    ug_binding binding;
    float default_color[4]; /* Linear. What to bind when there is no texture. */
    bool is_storage;        /* A storage image, with no sampler. */
    /* The image in the pack; all zero without one. */
    ug_format format;
    uint32_t width, height, face_count, mip_count, pixels_;
    ug_texel_type type;
    uint32_t attachment; /* Of an input attachment: its index in Vulkan's subpass. */
    ug_access access;    /* Of a storage image. */
    bool has_atomics;    /* MSL then also takes the buffer behind it, at the buffer index `slot`. */
    /* Where WGSL has its sampler, in the group `binding.set`. 0 for integers, and without WGSL. */
    uint32_t sampler_binding;
} ug_texture;

/* Rows are tightly packed, from v = 0. */
typedef struct ug_image {
    const void *pixels;
    size_t size;
    uint32_t width, height;
} ug_image;

ug_result ug_material_texture(const ug_material *material, uint32_t index, ug_texture *texture);
ug_result ug_material_find_texture(const ug_material *material, const char *name, uint32_t *index);

/* Cube faces are +X, -X, +Y, -Y, +Z, -Z, as every API orders them. */
ug_result ug_material_image(const ug_material *material, uint32_t texture, uint32_t face,
                            uint32_t mip, ug_image *image);

/* ---- The tier governor ---------------------------------------------------------------------- */

/* Tiers are numbers here, from 0 for the lowest. A field that is 0 takes its default. */
typedef struct ug_governor_desc {
    uint32_t tier_count;                  /* Default: 3. */
    float target_seconds;                 /* Of a frame. Default: 1/60. */
    uint32_t battery_tiers, menu_tiers;   /* How many are usable. Default: all but the highest. */
    uint32_t idle_tiers, unfocused_tiers; /* The same. Default: 1. */
    float distances[7];    /* An object loses a tier past each. Default: 25, or twice the last. */
    float distance_margin; /* The share by which it must pass one, either way. Default: 0.1. */
} ug_governor_desc;

typedef struct ug_governor_frame {
    float seconds;      /* Since the frame before, with any wait for vsync. */
    float busy_seconds; /* Optional: the GPU's time. Above 80% of the target, no tier is gained. */
    bool on_battery, in_menu;
    bool idle, unfocused; /* Such frames are not judged, so the engine may slow them at will. */
} ug_governor_frame;

/* Zero is a new governor, on the highest tier. */
typedef struct ug_governor {
    uint32_t lost_, failures_, on_trial_;
    float lateness_, held_seconds_;
} ug_governor;

/* Call it once a frame for the tier to draw. It steps down after a run of late frames, and later
 * tries the tier above, waiting twice as long after each try that fails. Null gives tier 0. */
uint32_t ug_governor_update(ug_governor *governor, const ug_governor_desc *desc,
                            const ug_governor_frame *frame);

/* Lowers `tier` for one object. The object keeps `band`, which starts at 0, between calls. */
uint32_t ug_tier_at_distance(const ug_governor_desc *desc, uint32_t tier, float distance,
                             uint8_t *band);

/* ---- Private: what underglow.c shares with the compiler ------------------------------------- */

/* clang-format off */
typedef enum ug_step_op {
    UG_STEP_MOVE, UG_STEP_FROM_INT, UG_STEP_ADD, UG_STEP_SUBTRACT, UG_STEP_MULTIPLY, UG_STEP_DIVIDE,
    UG_STEP_MIN, UG_STEP_MAX, UG_STEP_FLOOR, UG_STEP_SQRT, UG_STEP_POW, UG_STEP_EXP2, UG_STEP_LOG2,
    UG_STEP_SIN, UG_STEP_COS, UG_STEP_LESS, UG_STEP_SELECT,
    UG_STEP_FROM_UINT, UG_STEP_TO_INTEGER, UG_STEP_BELOW, UG_STEP_WRAPPING_ADD,
    UG_STEP_WRAPPING_SUBTRACT, UG_STEP_WRAPPING_MULTIPLY, UG_STEP_QUOTIENT, UG_STEP_REMAINDER,
    UG_STEP_BIT_AND, UG_STEP_BIT_OR, UG_STEP_BIT_XOR, UG_STEP_SHIFT_LEFT, UG_STEP_SHIFT_RIGHT,
    UG_STEP_COUNT
} ug_step_op;

/* An operand is a place plus the byte offset of a word within that place. */
typedef enum ug_step_place { UG_IN_REGISTER, UG_IN_BLOCK, UG_IN_CONSTANT } ug_step_place;
enum { UG_REGISTER_COUNT = 256 };

typedef struct ug_preshader_step {
    ug_step_op op;
    uint32_t destination, a, b, c;
} ug_preshader_step;

void ug_run_step_(const ug_preshader_step *step, void *scratch, void *block, const void *constants);

#ifdef UG_PACK_LAYOUT
#define UG_MAGIC "UGPK"
/* The pack and each chunk start with a header of one unit, and fill whole units. */
enum { UG_UNIT = 16, UG_FORMAT_AT = 4, UG_SIZE_AT = 8, UG_CHECKSUM_AT = 12 };
enum { UG_COUNT_AT = 4, UG_STRIDE_AT = 8 };

/* One chunk each. A material has a run of rows in each before UG_MATERIALS. */
typedef enum ug_table {
    UG_TIERS, UG_PASSES, UG_OPTIONS, UG_TAGS, UG_BLOCKS, UG_TEXTURES, UG_ATTRIBUTES, UG_VARIANTS,
    UG_STEPS, UG_MEMBERS, UG_SPECIALIZATIONS, UG_MATERIALS, UG_TERMS, UG_VERSIONS, UG_CODE,
    UG_COSTS, UG_TIER_COSTS, UG_BUDGETS, UG_BLOBS, UG_STRINGS, UG_DATA, UG_TABLE_COUNT
} ug_table;
/* clang-format on */

/* A record has columns for this many targets, or metrics. Later ones are entries: rows of a table
 * of their own, sorted by the row that owns them, the target or metric, and the stage. */
enum { UG_COLUMNS = 6 };

typedef struct ug_entry {
    uint32_t owner, key, stage, value;
} ug_entry;

/* What stands for an entry that is not there. */
#define UG_NO_ENTRY(table) ((table) == UG_BUDGETS ? UG_UNLIMITED : 0)

/* UG_KEYED is a word for each target or metric: columns, and then entries. */
typedef enum ug_codec {
    UG_END,
    UG_WORDS,
    UG_KEYED,
    UG_WIDE,
    UG_STRING,
    UG_BLOB,
    UG_CHOICE
} ug_codec;

/* One member of a row: where it is in memory, and how it is stored. */
typedef struct ug_field {
    uint16_t offset;
    uint8_t size, codec;
    uint8_t stored; /* Its bytes in a record. */
    uint8_t last;   /* A choice's last value, or the table of a keyed field's entries. */
    bool optional;  /* A runtime that does not know the field is still right. */
} ug_field;

typedef struct ug_table_layout {
    const ug_field *fields; /* Up to a UG_END. */
    char tag[5];
    uint8_t first_stride; /* The bytes of a record in format 1, or 0 for a later table. */
    uint16_t count_at;    /* Where ug_material counts its run of rows. */
} ug_table_layout;

extern const ug_table_layout ug_layout_[UG_TABLE_COUNT];
uint32_t ug_checksum_(const uint8_t *pack, uint32_t size);

/* The same in parts, from after the header. The last part's result is the checksum. */
typedef struct ug_sum_ {
    volatile uint32_t lanes[4]; /* Or GCC makes them one vector, which is four times as slow. */
} ug_sum_;
void ug_begin_sum_(ug_sum_ *sum, uint32_t format);
uint32_t ug_add_to_sum_(ug_sum_ *sum, const uint8_t *units, uint32_t size, uint32_t pack_size);

ug_result ug_row_(const ug_material *m, ug_table table, uint32_t index, void *row, size_t size);
const uint8_t *ug_blob_(const ug_pack *pack, uint32_t index);
uint32_t ug_blob_size_(const ug_pack *pack, uint32_t index);
#endif

#ifdef __cplusplus
}
#endif

#endif
