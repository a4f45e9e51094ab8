// Reads an Underglow pack (docs/internals/pack-format.md) into plain objects.
//
//     const materials = readPack(await response.arrayBuffer());
//     const hero = materials.find(material => material.name === "character");
//     const variant = findVariant(hero, {tier: "low", options: ["skinned"]});
//     console.log(variant.cost.instructions, variant.code.wgsl.fragment);
//
// Fields and enumerations mean what their namesakes in underglow.h do. Code, images and defaults
// are views of the pack's bytes.

import {check, COLUMNS, Tables, UNLIMITED} from "./tables.js";

/** @typedef {import("./tables.js").Row} Row */
/** @typedef {ReturnType<typeof readMaterial>} Material */
/** @typedef {ReturnType<typeof readVariant>} Variant */
/** @typedef {ReturnType<typeof readBlock>} Block */
/** @typedef {ReturnType<typeof readMember>} Member */
/** @typedef {ReturnType<typeof readTexture>} Texture */
/** @typedef {ReturnType<typeof readAttribute>} Attribute */
/** @typedef {{name: string, scalar: string, columns: number, rows: number}} Type */

const TARGETS = ["none", "spirv", "glsl", "essl", "hlsl", "msl", "wgsl", "dxbc"];
const METRICS = [
    "instructions", "vertex_instructions", "scalar_ops", "samples", "textures", "varyings", "cycles"
];
const COMPARES =
    ["never", "less", "equal", "less_equal", "greater", "not_equal", "greater_equal", "always"];
const STENCIL_OPS = [
    "keep", "zero", "replace", "increment_clamp", "decrement_clamp", "invert", "increment_wrap",
    "decrement_wrap"
];
const TEXTURE_KINDS = [
    "2d", "cube", "array", "3d", "shadow", "shadow_array", "cube_shadow", "cube_array",
    "cube_shadow_array", "1d", "1d_array", "1d_shadow", "1d_shadow_array", "buffer", "multisampled",
    "multisampled_array", "attachment", "multisampled_attachment"
];
const ACCESSES = ["any", "read", "write"];

/** @type {(scalar: string, prefix: string) => Type[]} */
const vectors = (scalar, prefix) => [1, 2, 3, 4].map(
    rows => ({name: rows > 1 ? `${prefix}vec${rows}` : scalar, scalar, columns: 1, rows}));

/** @type {(size: string) => Type} */
const matrix = size =>
    ({name: `mat${size}`, scalar: "float", columns: Number(size[0]), rows: Number(size.at(-1))});

const TYPES = [
    vectors("float", ""), vectors("int", "i"), vectors("bool", "b"), ["2", "3", "4"].map(matrix),
    vectors("uint", "u"), ["2x3", "2x4", "3x2", "3x4", "4x2", "4x3"].map(matrix)
].flat();

/* ---- Each kind of record --------------------------------------------------------------------- */

/** @param {Row} row */
function readTier(row) {
    return {
        name: row.string(),
        absent: row.flag(),
        cost: row.keyed(METRICS, "TCST"),
        budget: row.keyed(METRICS, "BDGT", UNLIMITED),
    };
}

/** @param {Row} row */
function readTag(row) {
    const name = row.string(), type = row.word(), number = row.double();
    return {name, value: row.choice([number !== 0, number, row.string()], type)};
}

/** @param {Row} row */
function readNames(row) {
    return {name: row.string(), identifier: row.string()};
}

/** @param {Row} row */
function readBinding(row) {
    return {set: row.word(), binding: row.word(), slot: row.word()};
}

/**
 * The range of a member, which for integers is exact.
 * @param {Row} row
 * @param {Type} type
 */
function readRange(row, {scalar}) {
    const min = row.float(), max = row.float(), [minGap, maxGap] = row.words(2);
    check(min <= max);
    if (scalar === "float")
        return {min, max};
    const least = scalar === "int" ? -(2 ** 31) : 0;
    const most = scalar === "bool" ? 1 : least + 2 ** 32 - 1;
    const held = (/** @type {number} */ value) => Math.min(Math.max(value, least), most);
    return {min: held(Math.ceil(min + minGap)), max: held(Math.floor(max - maxGap))};
}

/** @param {Row} row */
function readMember(row) {
    const names = readNames(row), type = row.choice(TYPES);
    return {
        ...names,
        type,
        offset: row.word(),
        count: row.word(),
        stride: row.word(),
        isColor: row.flag(),
        ...readRange(row, type),
        rowMajor: row.flag(),
        isUnsized: row.flag(),
        matrixStride: row.word() || 16,
    };
}

/** @param {Row} row */
function readBlock(row) {
    const block = {
        ...readNames(row),
        ...readBinding(row),
        size: row.word(),
        members: row.tables.take("MEMB", row.words(2), readMember),
        isStorage: row.flag(),
        elementCount: row.word(),
        stride: row.word(),
        width: row.word(),
        height: row.word(),
        texelSize: row.word(),
        fromEngine: row.flag(),
        defaults: row.blob(),
        access: row.choice(ACCESSES),
        isPushConstant: row.flag(),
    };
    const used = block.elementCount * block.stride, given = block.defaults.length;
    check(block.size % 16 === 0 && used <= block.size && given <= used);
    check(!given || given % block.stride === 0);
    for (const {type, offset, count, stride, rowMajor, isUnsized, matrixStride} of block.members) {
        const [lines, across] = rowMajor ? [type.rows, type.columns] : [type.columns, type.rows];
        const size = (lines - 1) * matrixStride + across * 4;
        check(isUnsized || offset + Math.max(count - 1, 0) * stride + size <= block.size);
        check(!count || stride >= size);
    }
    return block;
}

/**
 * A baked image's mips, from the largest. Each holds all of its faces.
 * @param {Row} row
 */
function readImage(row) {
    const format = row.choice(["none", "rgba16f"]);
    const [fullWidth, fullHeight, faceCount, mipCount] = row.words(4), all = row.blob();
    check(mipCount <= 17 && (format === "none") === !mipCount);
    let end = 0;
    const mips = Array.from({length: mipCount}, (_, mip) => {
        const width = fullWidth >>> mip || 1, height = fullHeight >>> mip || 1;
        return {width, height, pixels: all.subarray(end, end += width * height * faceCount * 8)};
    });
    check(end === all.length);
    return {format, faceCount, mips};
}

/** @param {Row} row */
function readTexture(row) {
    return {
        ...readNames(row),
        file: row.string(),
        origin: row.choice(["material", "engine", "baked"]),
        kind: row.choice(TEXTURE_KINDS),
        space: row.choice(["srgb", "linear", "normal"]),
        wrap: row.choice(["repeat", "clamp", "mirror"]),
        filter: row.choice(["linear", "nearest"]),
        ...readBinding(row),
        defaultColor: [row.float(), row.float(), row.float(), row.float()],
        ...readImage(row),
        isStorage: row.flag(),
        type: row.choice(["float", "int", "uint"]),
        attachment: row.word(),
        access: row.choice(ACCESSES),
        hasAtomics: row.flag(),
        samplerBinding: row.word(),
    };
}

/** @param {Row} row */
function readAttribute(row) {
    return {
        ...readNames(row),
        semantic: row.string(),
        type: row.choice(TYPES),
        location: row.word(),
        perInstance: row.flag(),
        isParameter: row.flag(),
    };
}

/** @param {Row} row */
function readTerm(row) {
    const name = row.string(), form = row.string();
    return {name, form, instructions: row.word(), vertexInstructions: row.word()};
}

/** @param {Row} row */
function readSpecialization(row) {
    return {name: row.string(), type: row.choice(TYPES), id: row.word(), value: row.double()};
}

/**
 * Each target's stages. One that is absent has no bytes, and compute is in `fragment`.
 * @param {Row} row
 */
function readCode(row) {
    return Object.fromEntries(TARGETS.slice(1).map((target, i) => {
        const [vertex, fragment] = [0, 1].map(
            stage => row.blob(i + 1 < COLUMNS ? row.word() : row.entry("CODE", i + 1, stage) ?? 0));
        return [target, {vertex, fragment}];
    }));
}

/** @param {Row} row */
function readState(row) {
    return {
        blend:
            row.choice(["opaque", "alpha", "premultiplied", "additive", "multiply", "multiply_2x"]),
        cull: row.choice(["back", "front", "none"]),
        depthTest: row.flag(),
        depthWrite: row.flag(),
        colorWrite: row.flag(),
        discards: row.flag(),
    };
}

/**
 * The state that format 2 added, which lies later in a variant's record.
 * @param {Row} row
 */
function readLaterState(row) {
    const face = () => ({
        compare: row.choice(COMPARES),
        fail: row.choice(STENCIL_OPS),
        depthFail: row.choice(STENCIL_OPS),
        pass: row.choice(STENCIL_OPS),
    });
    return {
        replacesDepth: row.flag(),
        alphaToCoverage: row.flag(),
        depthBias: row.float(),
        depthBiasSlope: row.float(),
        stencilTest: row.flag(),
        stencilReference: row.word(),
        stencilReadMask: row.word(),
        stencilWriteMask: row.word(),
        stencilFront: face(),
        stencilBack: face(),
    };
}

/**
 * @param {Row} row
 * @param {{tiers: ReturnType<typeof readTier>[], passes: string[], options: string[],
 *     blocks: Block[], textures: Texture[], attributes: Attribute[]}} material
 */
function readVariant(row, material) {
    const variant = {
        tier: row.choice(material.tiers).name,
        pass: row.choice(material.passes),
        options: row.mask(material.options),
        optionsRead: row.mask(material.options),
        state: readState(row),
        cost: row.keyed(METRICS, "COST"),
        blocks: row.mask(material.blocks),
        textures: row.mask(material.textures),
        attributes: row.mask(material.attributes),
        terms: row.tables.take("TERM", row.words(2), readTerm),
        code: readCode(row),
        unbounded: row.flag(),
    };
    const state = {...variant.state, ...readLaterState(row)};
    return {...variant, state, workgroupSize: row.words(3)};
}

/**
 * @param {Row} row
 * @param {number[]} places How many words there are in the registers, the block and the constants.
 */
function readStep(row, places) {
    const [op, ...operands] = row.words(5);
    check(op < 30 && operands.every(operand => operand >>> 2 < places[operand & 3]));
    return {op, destination: operands[0], sources: operands.slice(1)};
}

/** @param {Row} row */
function readMaterial(row) {
    const head = {
        name: row.string(),
        className: row.string(),
        domain: row.choice(["surface", "ui", "post", "compute"]),
        contract: BigInt(row.word()) | BigInt(row.word()) << 32n,
        targetVersions: row.keyed(TARGETS, "VERS"),
    };
    const firsts = row.words(10), runs = row.words(10).map((count, i) => [firsts[i], count]);
    const [parameterIndex, size] = row.words(2), defaults = row.blob(), constantCount = row.word();
    const {tables} = row;
    const parts = {
        tiers: tables.take("TIER", runs[0], readTier),
        passes: tables.take("PASS", runs[1], name => name.string()),
        options: tables.take("OPTN", runs[2], name => name.string()),
        tags: tables.take("TAGS", runs[3], readTag),
        blocks: tables.take("BLCK", runs[4], readBlock),
        textures: tables.take("TEXR", runs[5], readTexture),
        attributes: tables.take("ATTR", runs[6], readAttribute),
        specializations: tables.take("SPEC", row.words(2), readSpecialization),
    };
    const parameterBlock = size ? row.choice(parts.blocks, parameterIndex) : null;
    check(size === (parameterBlock?.size ?? 0) && defaults.length === size + 4 * constantCount);
    return {
        ...head,
        ...parts,
        variants: tables.take("VARI", runs[7], variant => readVariant(variant, parts)),
        parameterBlock,
        /** The parameter block, and then the preshader's constants. */
        defaults,
        steps: tables.take("STEP", runs[8], step => readStep(step, [256, size / 4, constantCount])),
    };
}

/* ---- The interface --------------------------------------------------------------------------- */

/**
 * A pack's materials, sorted by name. Throws an error that says why, if it cannot be read.
 * @param {ArrayBuffer} buffer
 * @returns {Material[]}
 */
export function readPack(buffer) {
    return new Tables(buffer).all("MATL", readMaterial);
}

/**
 * The variant for these choices, or undefined if the material is absent on the tier or lacks the
 * pass. The defaults are the highest tier, the pass "color" and no options.
 * @param {Material} material
 * @param {{tier?: string, pass?: string, options?: string[]}} [choices]
 */
export function findVariant(material, choices = {}) {
    const {tier = material.tiers.at(-1)?.name, pass = "color", options = []} = choices;
    check(material.tiers.some(({name}) => name === tier), `${material.name} has no tier ${tier}.`);
    for (const option of options)
        check(material.options.includes(option), `${material.name} has no option ${option}.`);
    return material.variants.find(
        variant => variant.tier === tier && variant.pass === pass &&
            variant.optionsRead.every(
                option => options.includes(option) === variant.options.includes(option)));
}
