// Fills uniform blocks: the parameters as the runtime does, and the engine's from the studio's.

const RADIANS = Math.PI / 180;

/** @param {string} type */
function rowsOf(type) {
    return Number(type.match(/\d/)?.[0] || 1);
}

/** @param {string} type */
function isWhole(type) {
    return /^[iub]/.test(type);
}

/** @param {Member} member */
function defaultOf(member) {
    return [ member.default ?? 0 ].flat().map(Number);
}

/**
 * In the order of ug_step_op: what each reads, what it writes, and its formula.
 * @type {[Word, Word, (a: number, b: number) => number][]}
 * @typedef {"float" | "int" | "uint"} Word
 */
// clang-format off
const STEPS = [
    [ "uint", "uint", a => a ], [ "int", "float", a => a ],
    [ "float", "float", (a, b) => a + b ], [ "float", "float", (a, b) => a - b ],
    [ "float", "float", (a, b) => a * b ], [ "float", "float", (a, b) => a / b ],
    [ "float", "float", Math.min ], [ "float", "float", Math.max ],
    [ "float", "float", Math.floor ], [ "float", "float", Math.sqrt ],
    [ "float", "float", Math.pow ], [ "float", "float", a => 2 ** a ],
    [ "float", "float", Math.log2 ], [ "float", "float", Math.sin ], [ "float", "float", Math.cos ],
    [ "float", "float", (a, b) => +(a < b) ], [ "uint", "uint", a => a ],
    [ "uint", "float", a => a ], [ "float", "uint", a => Math.abs(a) < 2 ** 32 ? a : 0 ],
    [ "uint", "float", (a, b) => +(a < b) ], [ "uint", "uint", (a, b) => a + b ],
    [ "uint", "uint", (a, b) => a - b ], [ "uint", "uint", Math.imul ],
    [ "uint", "uint", (a, b) => b ? a / b : 0 ], [ "uint", "uint", (a, b) => b ? a % b : 0 ],
    [ "uint", "uint", (a, b) => a & b ], [ "uint", "uint", (a, b) => a | b ],
    [ "uint", "uint", (a, b) => a ^ b ], [ "uint", "uint", (a, b) => a << b ],
    [ "uint", "uint", (a, b) => a >>> b ]
];
// clang-format on

/** It moves whichever operand the first one picks. */
const STEP_SELECT = 16;

/**
 * As docs/internals/pack-format.md describes.
 * @param {Drawing} drawing
 * @param {ArrayBuffer} block
 */
function runPreshader(drawing, block) {
    const places = [ new ArrayBuffer(256 * 4), block, new Uint32Array(drawing.constants).buffer ];
    const views = {
        float : places.map(place => new Float32Array(place)),
        int : places.map(place => new Int32Array(place)),
        uint : places.map(place => new Uint32Array(place))
    };
    /** @type {(as: Word, operand: number) => number} */
    const read = (as, operand) => views[as][operand % 4][operand >> 2];
    for (const [op, to, a, b, c] of drawing.steps) {
        const [reads, writes, formula] = STEPS[op];
        const first = op !== STEP_SELECT ? a : read("float", a) !== 0 ? b : c;
        views[writes][to % 4][to >> 2] = formula(read(reads, first), read(reads, b));
    }
}

/**
 * @param {Subject} subject
 * @param {Block} block
 * @param {Drawing} drawing
 */
function parameterBytes(subject, block, drawing) {
    const bytes = new ArrayBuffer(block.size);
    for (const member of block.members) {
        const rows = rowsOf(member.type);
        const into = new (isWhole(member.type) ? Int32Array : Float32Array)(bytes, member.offset);
        subject.parameters.get(member.name)
            ?.forEach((value, i) => into[Math.floor(i / rows) * 4 + i % rows] = value);
    }
    runPreshader(drawing, bytes);
    return bytes;
}

/**
 * How much further away the camera stands for a scaled shape, as in compiler/preview/studio.c.
 * @param {StudioSet} set
 * @param {Pose} pose
 */
function cameraRetreat({positions, centre}, pose) {
    const reach = (/** @type {number[]} */ scale) => {
        let most = 0;
        for (let i = 0; i < positions.length; i += 3) {
            const parts = scale.map((factor, axis) =>
                                        Math.abs(factor * (positions[i + axis] - centre[axis])));
            most =
                Math.max(most, pose.shape === "plane" ? Math.max(...parts) : Math.hypot(...parts));
        }
        return most;
    };
    return pose.scale.every(factor => factor === 1) ? 1 : reach(pose.scale) / reach([ 1, 1, 1 ]);
}

/**
 * Turns a vector from one axis towards another.
 * @param {Float32Array} vector
 * @param {number[]} axes
 * @param {number} degrees
 */
function rotate(vector, [ from, to ], degrees) {
    const [cos, sin] = [ Math.cos(degrees * RADIANS), Math.sin(degrees * RADIANS) ];
    const [a, b] = [ vector[from], vector[to] ];
    [vector[from], vector[to]] = [ a * cos - b * sin, a * sin + b * cos ];
}

/**
 * The mesh's centre stays at the origin.
 * @param {Float32Array} model
 * @param {Pose} pose
 * @param {boolean} zUp
 * @param {number[]} centre
 */
function placeModel(model, pose, zUp, centre) {
    model.fill(0, 12, 15);
    pose.scale.forEach((factor, axis) => {
        const column = model.subarray(axis * 4);
        rotate(column, zUp ? [ 0, 1 ] : [ 2, 0 ], pose.turn);
        rotate(column, [ 1, 2 ], pose.tilt);
        multiply(column, 0, 3, factor);
        [0, 1, 2].forEach(row => model[12 + row] -= column[row] * centre[axis]);
    });
}

/**
 * @param {Float32Array} values
 * @param {number} first
 * @param {number} end
 * @param {number} factor
 */
function multiply(values, first, end, factor) {
    for (let i = first; i < end; i++)
        values[i] *= factor;
}

/**
 * The azimuth and elevation of a direction. An azimuth of 0 is towards the camera.
 * @param {number[]} direction
 * @param {boolean} zUp
 */
function anglesOf([ x, y, z ], zUp) {
    const [up, near] = zUp ? [ z, -y ] : [ y, z ];
    return {
        azimuth : +(Math.atan2(x, near) / RADIANS).toFixed(1),
        elevation : +(Math.atan2(up, Math.hypot(x, near)) / RADIANS).toFixed(1)
    };
}

/**
 * @param {Pose} pose
 * @param {boolean} zUp
 */
function lightDirection(pose, zUp) {
    const [around, above] = [ pose.azimuth * RADIANS, pose.elevation * RADIANS ];
    const [x, up, near] =
        [ Math.sin(around) * Math.cos(above), Math.sin(above), Math.cos(around) * Math.cos(above) ];
    return zUp ? [ x, -near, up ] : [ x, up, near ];
}

/**
 * Changes one of the studio's blocks by what the reader has moved.
 * @param {ArrayBuffer} bytes
 * @param {Block} block
 * @param {Pose} pose
 * @param {boolean} zUp
 * @param {StudioSet} set
 */
function poseBlock(bytes, block, pose, zUp, set) {
    const retreat = set.distance ? pose.distance / set.distance : 1;
    for (const {name, type, offset} of block.members) {
        const values = new Float32Array(bytes, offset);
        if (name === "model" && type === "mat4")
            placeModel(values, pose, zUp, set.centre);
        else if ((name === "view" || name === "view_projection") && type === "mat4")
            multiply(values, 12, 16, retreat);
        else if ([ "camera_position", "near", "far" ].includes(name))
            multiply(values, 0, rowsOf(type), retreat);
        else if (name === "light_direction")
            values.set(lightDirection(pose, zUp));
        else if (name === "light_color")
            multiply(values, 0, 3, pose.brightness);
        else if (name === "time")
            values[0] = pose.time;
        if (name === "view" && type === "mat4")
            values[15] = 1;
    }
    return bytes;
}
