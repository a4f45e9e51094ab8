// The controls beside the tiles: options, parameters, shape and light.

const MOST_FIELDS = 64; // For one parameter.

/**
 * @param {Member} member
 * @param {number} size Of an element.
 * @param {number} index Within one.
 */
function partName({type, is_color}, size, index) {
    if (type.startsWith("mat"))
        return `[${Math.floor(index / rowsOf(type)) + 1}].${"xyzw"[index % rowsOf(type)]}`;
    return size > 1 ? `.${(is_color ? "rgba" : "xyzw")[index]}` : "";
}

/**
 * @param {Member} member
 * @param {number[]} values Changed in place.
 * @param {() => void} changed
 * @returns {Field[]}
 */
function parameterFields(member, values, changed) {
    const reach = Math.max(1, ...values.slice(0, MOST_FIELDS).map(value => 2 * Math.abs(value)));
    const least = member.min ?? (values.some(value => value < 0) ? -reach : 0);
    const range = [
        Math.min(least, member.max ?? least), member.max ?? Math.max(reach, least + 1),
        ...isWhole(member.type) ? [ 1 ] : []
    ];
    /** @type {(first: number, next: number[]) => void} */
    const set = (first, next) => {
        values.splice(first, next.length, ...next.map(value => drawnValue(member, value)));
        changed();
    };
    return elementsOf(member, values)
        .filter(({first}) => first < MOST_FIELDS)
        .flatMap(({first, size}, element) => {
            const name = member.count ? `${member.name}[${element + 1}]` : member.name;
            const color = () => values.slice(first, first + 3);
            const picked = member.is_color && color().every(value => value >= 0) ? 3 : 0;
            const parts = Array.from({length : size}, (_, i) => {
                const label = name + partName(member, size, i);
                return member.type[0] === "b" ? checkbox(label, () => values[first + i] !== 0,
                                                         on => set(first + i, [ +on ]))
                                              : slider(label, range, () => values[first + i],
                                                       value => set(first + i, [ value ]));
            });
            return [
                ...picked ? colorFields(name, color, next => set(first, next)) : [],
                ...parts.slice(picked)
            ];
        });
}

/**
 * Whether the preshader reads any of a parameter.
 * @param {Drawing} drawing
 * @param {Member} member
 * @param {number} count Its values.
 */
function isPreshaded(drawing, member, count) {
    const rows = rowsOf(member.type);
    const end = member.offset / 4 + (Math.ceil(count / rows) - 1) * 4 + rows;
    return drawing.steps.some(
        ([, , ...operands ]) =>
            operands.some(one => one % 4 === 1 && one >> 2 >= member.offset / 4 && one >> 2 < end));
}

/**
 * What the tiles' code reads, under the options that are on.
 * @param {Subject} drawn
 */
async function findReads(drawn) {
    const variants = drawn.row.tiers.flatMap(tier => variantOf(drawn, tier.name) ?? []);
    const texts = await Promise.all(
        variants.flatMap(variant => Object.values(variant.code.essl ?? {}).map(readText)));
    const code = texts.join("");
    return {
        inputs : inputsRead(drawn, code),
        parameters : membersRead(code, drawn.reflection.blocks.filter(block => block.parameters)),
        attributes : variants.flatMap(variant => variant.attributes),
        options : variants.flatMap(variant => variant.options_read),
    };
}

/** @typedef {Awaited<ReturnType<typeof findReads>>} Reads */

class Controls {
    /**
     * @param {Stage} stage
     * @param {() => void} optionsChanged
     */
    constructor(stage, optionsChanged) {
        this.stage = stage;
        /** @type {Field[]} */
        this.fields = [];
        /** @type {{note: HTMLElement, why: (reads: Reads) => string|false}[]} */
        this.notes = [];
        this.lua = make("pre", {class : "lua", "aria-label" : "The changed values as Lua"});
        this.tools = make("div", "tools", copyButton("Copy as Lua", () => this.lua),
                          button("Reset values", () => this.resetValues()));
        const live = stage.studio ? [ this.parameterGroup(), ...this.poseGroups() ] : [];
        this.element = make("aside", {class : "card controls", "aria-label" : "Controls"},
                            this.optionGroup(optionsChanged), live);
        stage.moved = () => this.show();
        this.show();
    }

    /**
     * @param {Field[]} fields
     * @param {(reads: Reads) => string|false} why They can change nothing.
     */
    add(fields, why = () => false) {
        const note = make("p", "idle");
        this.fields.push(...fields);
        this.notes.push({note, why});
        return make("div", "setting", fields.map(field => field.element), note);
    }

    async explain() {
        const reads = await findReads(this.stage.drawn);
        this.notes.forEach(({note, why}) => note.textContent = why(reads) || "");
    }

    show() {
        const changed = noteTuning(this.stage.subject);
        this.fields.forEach(field => field.show());
        this.lua.textContent = tuningAsLua(this.stage.subject, changed);
        this.lua.hidden = !changed.length;
        this.tools.querySelectorAll("button").forEach(
            one => one.setAttribute("aria-disabled", `${!changed.length}`));
    }

    resetValues() {
        const {reflection, parameters} = this.stage.subject;
        for (const member of parametersOf(reflection))
            parameters.get(member.name)?.splice(0, Infinity, ...defaultOf(member));
        this.show();
        this.stage.redraw();
    }

    /**
     * @param {string} title
     * @param {Child[]} controls
     * @param {Child[]} after
     */
    group(title, controls, ...after) {
        return controls.length > 0 &&
               make("fieldset", {}, make("legend", {}, title), controls, after);
    }

    /** @param {() => void} changed */
    optionGroup(changed) {
        const {reflection, options, work} = this.stage.subject;
        return this.group("Options", reflection.options.map(name => {
            const box = checkbox(name, () => options.has(name), on => {
                options[on ? "add" : "delete"](name);
                work.options = [...options ];
                changed();
            });
            return this.add([ box ],
                            reads => !reads.options.includes(name) &&
                                     "Nothing reads it while the other options are as they are.");
        }));
    }

    /**
     * @param {Member} member
     * @param {Reads} reads
     */
    whyIdle(member, reads) {
        const {drawn} = this.stage;
        const drawing = drawn.details.drawing;
        const own = parametersOf(drawn.reflection).find(one => one.name === member.name) ?? member;
        if (member.min !== undefined && member.min === member.max)
            return "Its range has only this value.";
        const isRead = reads.parameters.includes(member.name) ||
                       reads.attributes.includes(member.name) ||
                       (drawing && isPreshaded(drawing, own, defaultOf(own).length));
        return !isRead && `No tier reads it in the pass that is drawn${
                              drawn.reflection.options.length ? ", with these options" : ""}.`;
    }

    parameterGroup() {
        const {reflection, parameters} = this.stage.subject;
        const changed = () => {
            this.show();
            this.stage.redraw();
        };
        const settings = parametersOf(reflection).map(member => {
            const values = parameters.get(member.name) ?? [];
            const cut = values.length > MOST_FIELDS &&
                        `Only its first ${MOST_FIELDS} numbers have controls.`;
            return this.add(parameterFields(member, values, changed),
                            reads => this.whyIdle(member, reads) || cut);
        });
        return this.group("Parameters", settings, this.tools, this.lua);
    }

    poseGroups() {
        const {stage} = this;
        /**
         * @type {(label: string, key: Exclude<keyof Pose, "shape"|"scale">, range: number[]) =>
         *     Field}
         */
        const move = (label, key, range) =>
            slider(label, range, () => stage.pose[key], value => stage.move({[key] : value}));
        /** @type {(input: string, noun: string) => (reads: Reads) => string|false} */
        const needs = (input, noun) => reads =>
            !reads.inputs.includes(input) && `No tier reads ${noun}.`;
        const time = this.add([ move("time", "time", [ 0, 10 ]) ], needs("time", "the time"));
        const reset = make("div", "tools", button("Reset view", () => stage.resetPose()));
        const {domain} = stage.subject.row;
        if (domain === "post")
            return [ this.group("Scene", [ time ], reset) ];
        const shapes = choice("Shape", Object.keys(stage.studio?.sets || {}), stage.pose.shape,
                              shape => stage.move({shape, distance : 0}));
        const showShape = () => shapes.querySelectorAll("button").forEach(
            one => one.setAttribute("aria-pressed", `${one.textContent === stage.pose.shape}`));
        const scales = [..."xyz" ].map(
            (axis, i) => slider(`scale ${axis}`, [ 0.25, 4 ], () => stage.pose.scale[i], value => {
                stage.move({
                    scale : stage.pose.scale.map(
                        (old, other) => other === i ? Math.min(Math.max(value, 0.001), 1000) : old)
                });
            }));
        const distance =
            slider("distance", [ stage.distance() / 4, stage.distance() * 8 ],
                   () => +stage.distance().toPrecision(4), value => stage.setDistance(value));
        const turns = [ move("turn", "turn", [ -180, 180 ]), move("tilt", "tilt", [ -90, 90 ]) ];
        const light = [
            move("light around", "azimuth", [ -180, 180 ]),
            move("light height", "elevation", [ -90, 90 ])
        ];
        return [
            this.group("Shape", [ this.add([
                           {element : shapes, show : showShape}, ...scales, ...turns,
                           ...domain === "ui" ? [] : [ distance ]
                       ]) ]),
            this.group("Scene",
                       [
                           this.add(light, needs("light_direction", "the light's direction")),
                           this.add([ move("light strength", "brightness", [ 0, 4 ]) ],
                                    needs("light_color", "the light's colour")),
                           time,
                       ],
                       reset),
        ];
    }
}
