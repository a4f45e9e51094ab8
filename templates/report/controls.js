// The controls beside the tiles: options, parameters, shape and light.

/**
 * A slider, and a field for a number that is exact or beyond it.
 * @param {string} label
 * @param {number} value
 * @param {number[]} range The least, the most, and any step.
 * @param {(value: number) => void} change
 */
function slider(label, value, [ min, max, step = (max - min) / 200 ], change) {
    const track = make("input", {type : "range", min, max, step, value, "aria-label" : label});
    const field = make("input", {
        type : "number",
        step : "any",
        value : +value.toPrecision(4),
        "aria-label" : `${label}, as a number`
    });
    for (const [from, to] of [[ track, field ], [ field, track ]])
        from.addEventListener("input", () => {
            if (!Number.isFinite(from.valueAsNumber))
                return;
            to.value = `${+ from.valueAsNumber.toPrecision(4)}`;
            change(from.valueAsNumber);
        });
    return make("div", "control", make("span", {title : label}, label), track, field);
}

/**
 * @param {string} label
 * @param {boolean} on
 * @param {(on: boolean) => void} change
 */
function checkbox(label, on, change) {
    const box = make("input", {type : "checkbox", "aria-label" : label});
    box.checked = on;
    box.addEventListener("change", () => change(box.checked));
    return make("label", "control", make("span", {}, label), box);
}

/**
 * @param {string} label
 * @param {number[]} linear Its first three are changed in place.
 * @param {() => void} changed
 */
function colorPicker(label, linear, changed) {
    const digits = linear.slice(0, 3).map(value => {
        const encoded = value < 0.0031308 ? value * 12.92 : 1.055 * value ** (1 / 2.4) - 0.055;
        return Math.round(255 * Math.min(Math.max(encoded, 0), 1)).toString(16).padStart(2, "0");
    });
    const picker =
        make("input", {type : "color", value : `#${digits.join("")}`, "aria-label" : label});
    picker.addEventListener("input", () => {
        picker.value.match(/\w\w/g)?.forEach((pair, i) => {
            const encoded = parseInt(pair, 16) / 255;
            linear[i] = encoded < 0.04045 ? encoded / 12.92 : ((encoded + 0.055) / 1.055) ** 2.4;
        });
        changed();
    });
    return make("label", "control", make("span", {title : label}, label), picker);
}

const MOST_SLIDERS = 16; // For one parameter.

/**
 * @param {Member} member
 * @param {number[]} values Changed in place.
 * @param {() => void} changed
 */
function parameterControls(member, values, changed) {
    const isColor = member.is_color && !member.count;
    const reach = Math.max(1, ...values.slice(0, MOST_SLIDERS).map(value => 2 * Math.abs(value)));
    const least = member.min ?? (values.some(value => value < 0) ? -reach : 0);
    const range =
        isColor ? [ 0, 1 ] : [ least, member.max ?? reach, ...isWhole(member.type) ? [ 1 ] : [] ];
    const controls = values.slice(0, MOST_SLIDERS).map((value, i) => {
        const part =
            member.count || values.length > 4 ? `[${i + 1}]` : `.${(isColor ? "rgba" : "xyzw")[i]}`;
        const label = member.name + (values.length > 1 ? part : "");
        const change = (/** @type {number|boolean} */ next) => {
            values[i] = Number(next);
            changed();
        };
        return member.type[0] === "b" ? checkbox(label, value !== 0, change)
                                      : slider(label, value, range, change);
    });
    return isColor ? [ colorPicker(member.name, values, changed), ...controls.slice(3) ] : controls;
}

/**
 * @param {string} title
 * @param {Child[]} controls
 */
function controlGroup(title, controls) {
    return controls.length > 0 && make("fieldset", {}, make("legend", {}, title), controls);
}

/** @param {Stage} stage */
function poseControls(stage) {
    const pose = stage.pose;
    /**
     * @type {(label: string, key: Exclude<keyof Pose, "shape"|"scale">, range: number[]) => Child}
     */
    const move = (label, key, range) => slider(label, pose[key], range, value => {
        pose[key] = value;
        stage.redraw();
    });
    const time = move("time", "time", [ 0, 10 ]);
    if (stage.subject.row.domain === "post")
        return [ controlGroup("Scene", [ time ]) ];
    const shapes = choice("Shape", Object.keys(stage.studio?.sets || {}), pose.shape, shape => {
        pose.shape = shape;
        stage.redraw();
    });
    const scales =
        [..."xyz" ].map((axis, i) => slider(`scale ${axis}`, 1, [ 0.25, 4, 0.05 ], value => {
                            pose.scale[i] = Math.max(value, 0.001);
                            stage.redraw();
                        }));
    return [
        controlGroup("Shape", [ shapes, ...scales, move("turn", "turn", [ -180, 180, 1 ]) ]),
        controlGroup("Scene",
                     [
                         move("light around", "azimuth", [ -180, 180, 1 ]),
                         move("light height", "elevation", [ -90, 90, 1 ]),
                         move("light strength", "brightness", [ 0, 4 ]),
                         time,
                     ]),
    ];
}

/**
 * @param {Stage} stage
 * @param {() => void} optionsChanged
 */
function stageControls(stage, optionsChanged) {
    const {reflection, options, parameters} = stage.subject;
    const switches = reflection.options.map(name => checkbox(name, options.has(name), on => {
                                                options[on ? "add" : "delete"](name);
                                                optionsChanged();
                                            }));
    const members = reflection.blocks.find(block => block.parameters)?.members || [];
    const sliders =
        members.flatMap(member => parameterControls(member, parameters.get(member.name) || [],
                                                    () => stage.redraw()));
    const live =
        stage.studio ? [ controlGroup("Parameters", sliders), ...poseControls(stage) ] : [];
    return make("aside", {class : "card controls", "aria-label" : "Controls"},
                controlGroup("Options", switches), live);
}
