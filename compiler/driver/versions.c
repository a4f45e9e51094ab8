#include "compiler/driver/versions.h"

#include <spirv/unified1/GLSL.std.450.h>

#include "backends/words.h"
#include "compiler/support/names.h"
#include "compiler/written/barriers.h"

enum { FIRST_WITHOUT_FXC = 60 }; /* Shader model. */

/* An instruction has the feature if it has this opcode, and these values in up to two words. */
typedef struct feature {
    const char *name;
    SpvOp opcode;
    struct {
        uint32_t at, value;
    } words[2];
    uint32_t least[UG_TARGET_COUNT];
    bool overrides_pin;   /* A pin is for what draws. */
    bool is_written_only; /* A Lua material has another way to do it. */
} feature;

/* clang-format off */
#define NONE UG_NO_VERSION
#define LEAST(glsl, essl) .least = {[UG_TARGET_GLSL] = (glsl), [UG_TARGET_ESSL] = (essl)}
#define EACH(glsl, essl, hlsl, msl) .least = {[UG_TARGET_GLSL] = (glsl), [UG_TARGET_ESSL] = (essl), \
    [UG_TARGET_HLSL] = (hlsl), [UG_TARGET_MSL] = (msl)}
#define NOT_WGSL .least = {[UG_TARGET_WGSL] = NONE}
#define FUNCTION(name) SpvOpExtInst, {{4, GLSLstd450##name}}
#define BUILT_IN(name) SpvOpDecorate, {{2, SpvDecorationBuiltIn}, {3, SpvBuiltIn##name}}
#define CAPABILITY(name) SpvOpCapability, {{1, SpvCapability##name}}

/* What some target's oldest version lacks. No table has it all, so a hand-written shader is also
 * tried at later versions if its translation fails. A row gives the error a name and a line. */
static const feature features[] = {
    {"a gather", SpvOpImageGather, LEAST(400, 310)},
    {"a gather", SpvOpImageDrefGather, LEAST(400, 310)},
    {"a gather whose offset varies", CAPABILITY(ImageGatherExtended), LEAST(400, 320)},
    {"a cube array", SpvOpTypeImage, {{3, SpvDimCube}, {5, true}}, LEAST(400, 320)},
    {"a compute shader", SpvOpEntryPoint, {{1, SpvExecutionModelGLCompute}}, LEAST(430, 310), true},
    {"a storage buffer", SpvOpDecorate, {{2, SpvDecorationBufferBlock}}, LEAST(430, 310), .is_written_only = true},
    {"a storage buffer", SpvOpVariable, {{3, SpvStorageClassStorageBuffer}}, LEAST(430, 310), .is_written_only = true},
    {"a storage image", SpvOpImageWrite, LEAST(0, 310)},
    {"a multisampled texture", SpvOpTypeImage, {{6, true}}, LEAST(0, 310)},
    {"a multisampled array", SpvOpTypeImage, {{5, true}, {6, true}}, LEAST(0, 320)},
    {"a multisampled storage image", CAPABILITY(StorageImageMultisample), EACH(0, NONE, NONE, NONE)},
    {"a buffer texture", SpvOpTypeImage, {{3, SpvDimBuffer}}, LEAST(0, 320)},
    {"the number of a texture's mips", SpvOpImageQueryLevels, LEAST(0, NONE)},
    {"the number of a texture's samples", SpvOpImageQuerySamples, LEAST(450, NONE)},
    {"textureQueryLod", SpvOpImageQueryLod, EACH(0, NONE, 0, 220)},
    {"a sparse texture", SpvOpImageSparseTexelsResident, EACH(450, NONE, NONE, NONE)},
    {"bitCount", SpvOpBitCount, LEAST(400, 310)},
    {"bitfieldReverse", SpvOpBitReverse, LEAST(400, 310)},
    {"bitfieldInsert", SpvOpBitFieldInsert, LEAST(400, 310)},
    {"bitfieldExtract", SpvOpBitFieldSExtract, LEAST(400, 310)},
    {"bitfieldExtract", SpvOpBitFieldUExtract, LEAST(400, 310)},
    {"findLSB", FUNCTION(FindILsb), LEAST(400, 310)},
    {"findMSB", FUNCTION(FindSMsb), LEAST(400, 310)},
    {"findMSB", FUNCTION(FindUMsb), LEAST(400, 310)},
    {"uaddCarry", SpvOpIAddCarry, EACH(400, 310, NONE, 0)},
    {"usubBorrow", SpvOpISubBorrow, EACH(400, 310, NONE, 0)},
    {"umulExtended", SpvOpUMulExtended, EACH(400, 310, NONE, 0)},
    {"imulExtended", SpvOpSMulExtended, EACH(400, 310, NONE, 0)},
    {"frexp", FUNCTION(FrexpStruct), LEAST(400, 310)},
    {"ldexp", FUNCTION(Ldexp), LEAST(400, 310)},
    {"packHalf2x16", FUNCTION(PackHalf2x16), LEAST(420, 0)},
    {"unpackHalf2x16", FUNCTION(UnpackHalf2x16), LEAST(420, 0)},
    {"packSnorm2x16", FUNCTION(PackSnorm2x16), LEAST(420, 0)},
    {"unpackSnorm2x16", FUNCTION(UnpackSnorm2x16), LEAST(420, 0)},
    {"packUnorm2x16", FUNCTION(PackUnorm2x16), LEAST(400, 0)},
    {"unpackUnorm2x16", FUNCTION(UnpackUnorm2x16), LEAST(400, 0)},
    {"packSnorm4x8", FUNCTION(PackSnorm4x8), LEAST(400, 310)},
    {"unpackSnorm4x8", FUNCTION(UnpackSnorm4x8), LEAST(400, 310)},
    {"packUnorm4x8", FUNCTION(PackUnorm4x8), LEAST(400, 310)},
    {"unpackUnorm4x8", FUNCTION(UnpackUnorm4x8), LEAST(400, 310)},
    {"a clip distance", CAPABILITY(ClipDistance), LEAST(0, NONE)},
    {"a cull distance", CAPABILITY(CullDistance), LEAST(0, NONE)},
    {"a fine or coarse derivative", CAPABILITY(DerivativeControl), LEAST(0, NONE)},
    {"a 1D shadow map", SpvOpTypeImage, {{3, SpvDim1D}, {4, true}}, EACH(0, 0, 0, NONE)},
    {"an integer of 8 bits", SpvOpTypeInt, {{2, 8}}, EACH(0, NONE, NONE, 0)},
    {"a double", SpvOpTypeFloat, {{2, 64}}, EACH(0, NONE, 0, NONE)},
    {"an integer of 64 bits", SpvOpTypeInt, {{2, 64}}, EACH(400, NONE, 60, 220)},
    {"a buffer's address", SpvOpTypePointer, {{2, SpvStorageClassPhysicalStorageBuffer}}, EACH(NONE, NONE, NONE, 220)},
    {"a ray query", SpvOpTypeRayQueryKHR, EACH(NONE, NONE, 65, 230)},
    {"the number of workgroups", BUILT_IN(NumWorkgroups), EACH(0, 0, NONE, 0)},
    {"the view's index", BUILT_IN(ViewIndex), EACH(NONE, NONE, 61, 0)},
    {"gl_HelperInvocation", BUILT_IN(HelperInvocation), EACH(0, 310, 66, 0)},
    {"the shading rate", BUILT_IN(ShadingRateKHR), EACH(NONE, NONE, NONE, NONE)},
    {"a barycentric coordinate", BUILT_IN(BaryCoordKHR), EACH(450, 320, 61, 220)},
    /* The importer passes over these, as they change nothing in a preview. It refuses the rest. */
    {"interpolation at the centroid", SpvOpDecorate, {{2, SpvDecorationCentroid}}, NOT_WGSL},
    {"interpolation at the centroid", SpvOpMemberDecorate, {{3, SpvDecorationCentroid}}, NOT_WGSL},
    {"shading each sample", CAPABILITY(SampleRateShading), NOT_WGSL},
    {"a second colour to blend with", SpvOpDecorate, {{2, SpvDecorationIndex}, {3, 1}}, NOT_WGSL},
    {"early_fragment_tests", SpvOpExecutionMode, {{2, SpvExecutionModeEarlyFragmentTests}}, NOT_WGSL},
};

/* The versions that a project may ask for. */
static const uint32_t ladders[UG_TARGET_COUNT][10] = {
    [UG_TARGET_GLSL] = {330, 400, 410, 420, 430, 440, 450, 460},
    [UG_TARGET_ESSL] = {300, 310, 320},
    [UG_TARGET_HLSL] = {50, 51, 60, 61, 62, 63, 64, 65, 66},
    [UG_TARGET_MSL] = {210, 220, 230, 240, 300}};
/* clang-format on */

uint32_t ug_next_version(ug_target target, uint32_t version) {
    const uint32_t *next = ladders[target];
    while (*next && *next <= version)
        next++;
    return *next;
}

static bool has_feature(const uint32_t *instruction, const feature *wanted) {
    if (ug_opcode(instruction) != wanted->opcode)
        return false;
    for (size_t i = 0; i < UG_COUNT(wanted->words) && wanted->words[i].at; i++)
        if (instruction[wanted->words[i].at] != wanted->words[i].value)
            return false;
    return true;
}

/* Fills `needs`, which is by target. */
static void find_needs(ug_spirv spirv, bool is_written, ug_need *needs) {
    uint32_t minor = spirv.words[UG_SPIRV_VERSION] >> 8 & 0xff;
    needs[UG_TARGET_SPIRV] = (ug_need){100 + 10 * minor, "a binary", NULL, true};
    enum { CLASSES = 512 }; /* Of opcodes, by their remainder. Most have no row. */
    bool has_row[CLASSES] = {0};
    for (size_t i = 0; i < UG_COUNT(features); i++)
        has_row[features[i].opcode % CLASSES] = true;
    UG_EACH_INSTRUCTION(at, spirv) {
        if (!has_row[ug_opcode(at) % CLASSES])
            continue;
        for (const feature *row = features; row < features + UG_COUNT(features); row++) {
            if (!has_feature(at, row) || (row->is_written_only && !is_written))
                continue;
            for (int target = 0; target < UG_TARGET_COUNT; target++)
                if (row->least[target] > needs[target].version)
                    needs[target] =
                        (ug_need){row->least[target], row->name, at, row->overrides_pin};
        }
    }
}

/* As a project file has it. */
static const char *spell_version(ug_arena *arena, ug_target target, uint32_t version) {
    if (target == UG_TARGET_GLSL || target == UG_TARGET_ESSL)
        return ug_format_string(arena, "%u", version);
    return ug_format_string(arena, "%.1f", version / (target == UG_TARGET_HLSL ? 10.0 : 100.0));
}

bool ug_meet_need(const ug_material_build *build, ug_compiled_variant *variant, ug_target target,
                  const ug_need *need, const ug_locator *locator, ug_diagnostics *diagnostics) {
    const ug_unit *unit = build->unit;
    uint32_t own = unit->target_versions[target];
    /* A pin refuses in a run that only counts too. Nothing else does. */
    uint32_t pinned = unit->pinned_targets & (build->targets ? build->targets : unit->targets);
    bool is_lacking = need->version == UG_NO_VERSION, is_built = build->targets >> target & 1;
    bool is_pinned = pinned >> target & 1 && !need->overrides_pin && !is_lacking;
    /* A later shader model is another API, so only a project may ask for one. */
    bool is_refused = is_pinned || (is_built && (is_lacking || target == UG_TARGET_HLSL));
    if (need->version <= own || !is_refused) {
        uint32_t version = need->version > own && !is_lacking ? need->version : own;
        if (version > variant->versions[target])
            variant->versions[target] = version;
        return true;
    }
    ug_location where =
        locator ? locator->find(locator->context, need->instruction) : (ug_location){0};
    where = where.line || (where.source && build->material->written.count) ? where
                                                                           : build->material->where;
    const char *name = ug_target_names[target];
    if (is_lacking)
        return ug_report(diagnostics, UG_ERROR, where,
                         "%s cannot be written in %s; leave that target out, with --target or the "
                         "project's 'targets'",
                         need->feature, ug_asked_name(build, target));
    const char *version = spell_version(diagnostics->arena, target, need->version);
    if (!is_pinned)
        return ug_report(diagnostics, UG_ERROR, where,
                         "%s needs hlsl %s, which Direct3D 11 cannot run; give that version in the "
                         "project's 'targets', or leave %s out, there or with --target",
                         need->feature, version, ug_asked_name(build, target));
    return ug_report(diagnostics, UG_ERROR, where,
                     "%s needs %s %s, but the project's targets pin %s; raise that, or "
                     "list \"%s\" with no version, so that only what needs more gets it",
                     need->feature, name, version, spell_version(diagnostics->arena, target, own),
                     name);
}

bool ug_meet_needs(const ug_material_build *build, ug_compiled_variant *variant, ug_spirv stage,
                   const ug_locator *locator, ug_diagnostics *diagnostics) {
    ug_need needs[UG_TARGET_COUNT] = {0};
    bool is_written = build->material->written.count, is_met = true;
    find_needs(stage, is_written, needs);
    const uint32_t *barrier =
        is_written ? ug_find_varying_barrier(diagnostics->arena, stage) : NULL;
    if (barrier && needs[UG_TARGET_HLSL].version < FIRST_WITHOUT_FXC)
        needs[UG_TARGET_HLSL] = (ug_need){
            FIRST_WITHOUT_FXC, "a barrier that only some threads may reach", barrier, false};
    /* Each target that refuses a hand-written shader is named, so that one run finds the rest. */
    for (ug_target target = UG_TARGET_SPIRV; target < UG_TARGET_COUNT && (is_met || is_written);
         target++)
        is_met &= ug_meet_need(build, variant, target, &needs[target], locator, diagnostics);
    return is_met;
}

void ug_record_versions(ug_compiled *compiled) {
    for (uint32_t i = 0; i < compiled->variants.count; i++) {
        const uint32_t *versions = compiled->variants.items[i].versions;
        for (int target = 0; target < UG_TARGET_COUNT; target++)
            if (compiled->target_versions[target] &&
                compiled->target_versions[target] < versions[target])
                compiled->target_versions[target] = versions[target];
    }
    /* An engine binds a material's buffers in one way, which it takes from the material's version.
     */
    for (uint32_t i = 0; i < compiled->variants.count; i++) {
        ug_compiled_variant *variant = &compiled->variants.items[i];
        for (ug_target target = UG_TARGET_GLSL; target <= UG_TARGET_ESSL; target++)
            if (variant->textured[UG_VERTEX].size &&
                !ug_buffers_are_textures(target, compiled->target_versions[target]))
                variant->versions[target] = compiled->target_versions[target];
    }
}
