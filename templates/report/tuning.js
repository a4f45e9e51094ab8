// The values of parameters: those that can be drawn, those that the reader has changed, and their
// Lua.

/** @param {Reflection} reflection */
function parametersOf(reflection) {
    return reflection.blocks.find(block => block.parameters)?.members || [];
}

/**
 * The least and the most that it can hold.
 * @param {Member} member
 */
function limitsOf({type, min, max}) {
    const [least, most] = {b : [ 0, 1 ],
                           i : [ -(2 ** 31), 2 ** 31 - 1 ],
                           u : [ 0, 2 ** 32 - 1 ]}[type[0]] ??
                          [ -3e38, 3e38 ];
    return [ Math.max(min ?? least, least), Math.min(max ?? most, most) ];
}

/**
 * What the runtime would make of a value.
 * @param {Member} member
 * @param {number} value
 */
function drawnValue(member, value) {
    const [least, most] = limitsOf(member);
    return Math.min(Math.max(isWhole(member.type) ? Math.round(value) : value, least), most);
}

/**
 * The shortest text that reads back as the same 32-bit number.
 * @param {number} value
 */
function numberText(value) {
    for (let digits = 1; !Number.isInteger(value) && digits <= 9; digits++)
        if (Math.fround(+value.toPrecision(digits)) === Math.fround(value))
            return `${+ value.toPrecision(digits)}`;
    return `${value}`;
}

/**
 * @param {number[]} a
 * @param {number[]} b
 */
function sameValues(a, b) {
    return a.length === b.length &&
           a.every((value, i) =>
                       value === b[i] || (!Number.isInteger(value) &&
                                          Math.abs(value - b[i]) <= 1e-6 * Math.abs(value)));
}

/**
 * An edit to the default in the source wins over the reader's value.
 * @param {Work} work
 * @param {Member} member
 */
function tunedValues(work, member) {
    const key = `$${member.name}`; // A name may be that of any property.
    if (!work.tuning[key] || !sameValues(work.tuning[key].from, defaultOf(member))) {
        delete work.tuning[key];
        return defaultOf(member);
    }
    return work.tuning[key].to.map(value => drawnValue(member, value));
}

/**
 * Remembers the changed parameters, and returns them.
 * @param {Subject} subject
 */
function noteTuning({reflection, parameters, work}) {
    const valuesOf = (/** @type {Member} */ member) => parameters.get(member.name) ?? [];
    const changed =
        parametersOf(reflection).filter(member => !sameValues(valuesOf(member), defaultOf(member)));
    work.tuning = Object.fromEntries(changed.map(
        member => [`$${member.name}`, {from : defaultOf(member), to : valuesOf(member)}]));
    return changed;
}

/** @param {number} linear */
function toByte(linear) {
    return Math.round(
        255 *
        Math.min(
            Math.max(linear < 0.0031308 ? linear * 12.92 : 1.055 * linear ** (1 / 2.4) - 0.055, 0),
            1));
}

/** @param {number} byte */
function fromByte(byte) {
    return byte / 255 < 0.04045 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4;
}

/** @param {number[]} linear */
function hexOf(linear) {
    return `#${linear.map(value => toByte(value).toString(16).padStart(2, "0")).join("")}`;
}

/**
 * A parameter's values, an element at a time.
 * @param {Member} member
 * @param {number[]} values
 */
function elementsOf(member, values) {
    const size = values.length / (member.count || 1);
    return Array.from({length : member.count || 1}, (_, i) => ({first : i * size, size}));
}

/**
 * @param {Member} member
 * @param {number[]} values Of one element.
 */
function elementAsLua(member, values) {
    if (member.is_color && values.length === 3 &&
        sameValues(values, values.map(value => fromByte(toByte(value)))))
        return `"${hexOf(values)}"`;
    const parts =
        values.map(value => member.type[0] === "b" ? `${value !== 0}` : numberText(value));
    return parts.length > 1 ? `${member.type}(${parts.join(", ")})` : parts[0];
}

const LUA_WORDS =
    /^(and|break|do|else|elseif|end|false|for|function|goto|if|in|local|nil|not|or|repeat|return|then|true|until|while)$/;

/** @param {string} name */
function keyAsLua(name) {
    if (/^[A-Za-z_]\w*$/.test(name) && !LUA_WORDS.test(name))
        return name;
    const escaped = [...name ].map(letter => letter < " " || '"\\'.includes(letter)
                                                 ? `\\u{${letter.charCodeAt(0).toString(16)}}`
                                                 : letter);
    return `["${escaped.join("")}"]`;
}

/**
 * It takes the place of the material's own `defaults`, so it has what that names too.
 * @param {Subject} subject
 * @param {Member[]} changed
 */
function tuningAsLua({reflection, parameters, details}, changed) {
    const lines = parametersOf(reflection)
                      .filter(member => changed.includes(member) ||
                                        details.own_defaults.includes(member.name))
                      .map(member => {
                          const values = parameters.get(member.name) ?? [];
                          const elements = elementsOf(member, values)
                                               .map(({first, size}) => elementAsLua(
                                                        member, values.slice(first, first + size)));
                          return `  ${keyAsLua(member.name)} = ${
                              member.count ? `{ ${elements.join(", ")} }` : elements[0]},\n`;
                      });
    return `defaults = {\n${lines.join("")}},\n`;
}
