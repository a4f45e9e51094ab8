// Controls for one value each. A control holds no value of its own: it shows what `get` returns.

/**
 * @typedef {object} Field
 * @property {HTMLElement} element
 * @property {() => void} show
 */

/**
 * Escape puts back what there was when the input got the focus, and does nothing else.
 * @param {HTMLInputElement} input
 * @param {() => () => void} save Returns what restores the present state.
 */
function cancelOnEscape(input, save) {
    let restore = () => {};
    input.addEventListener("focus", () => restore = save());
    input.addEventListener("keydown", event => {
        if (event.key === "Enter")
            restore = save();
        if (event.key !== "Escape")
            return;
        event.preventDefault();
        restore();
        input.blur();
    });
}

/**
 * A slider, and a field for a number that is exact or beyond it.
 * @param {string} label
 * @param {number[]} range The slider's least and most at first, and any step.
 * @param {() => number} get
 * @param {(value: number) => void} set It may take another value than it is given.
 * @returns {Field}
 */
function slider(label, [ least, most, step ], get, set) {
    const track = make("input", {type : "range", step : step ?? "any", "aria-label" : label});
    const field =
        make("input", {type : "number", step : "any", "aria-label" : `${label}, as a number`});
    const drawnAs = make("output", "caveat");
    /** @param {boolean} isTyping */
    const show = (isTyping = false) => {
        const text = numberText(get());
        [least, most] = [ Math.min(least, get()), Math.max(most, get()) ];
        Object.assign(track, {min : least, max : most, value : get()});
        if (!isTyping)
            field.value = text;
        field.style.width = `calc(${Math.max(field.value.length, 5)}ch + 14px)`;
        drawnAs.value =
            Math.fround(field.valueAsNumber) === Math.fround(get()) ? "" : `Drawn as ${text}.`;
    };
    track.addEventListener("input", () => {
        // A thousandth of the range is finer than a pixel.
        const digits = Math.min(Math.max(3 - Math.floor(Math.log10(most - least)), 0), 20);
        set(+track.valueAsNumber.toFixed(digits));
        show();
    });
    field.addEventListener("input", () => {
        if (Number.isFinite(field.valueAsNumber))
            set(field.valueAsNumber);
        show(true);
    });
    for (const name of ["change", "blur"])
        field.addEventListener(name, () => show());
    for (const input of [track, field])
        cancelOnEscape(input, (before = get()) => () => {
            set(before);
            show();
        });
    show();
    return {
        element : make("div", "control", make("span", {}, label), track, field, drawnAs),
        show : () => show(document.activeElement === field)
    };
}

/**
 * @param {string} label
 * @param {() => boolean} get
 * @param {(on: boolean) => void} set
 * @returns {Field}
 */
function checkbox(label, get, set) {
    const box = make("input", {type : "checkbox", "aria-label" : label});
    const show = () => void (box.checked = get());
    box.addEventListener("change", () => set(box.checked));
    show();
    return {element : make("label", "control", make("span", {}, label), box), show};
}

/**
 * A picker for the hue, and a slider for what lies above 1.
 * @param {string} label
 * @param {() => number[]} get Linear, and not negative.
 * @param {(linear: number[]) => void} set
 * @returns {Field[]}
 */
function colorFields(label, get, set) {
    const picker = make("input", {type : "color", "aria-label" : label});
    let intensity = 1;
    const show = () => {
        // It is the reader's for as long as it leaves a colour that the picker can hold.
        intensity = Math.max(...get(), ...sameValues(get(), given) ? [ intensity ] : [ 1 ]);
        picker.value = hexOf(get().map(value => value / intensity));
    };
    /** @type {number[]} */
    let given = [];
    /** @param {number[]} hue */
    const change = hue => {
        set(given = hue.map(value => value * intensity));
        show();
    };
    picker.addEventListener("input", () => change((picker.value.match(/\w\w/g) ??
                                                   []).map(pair => fromByte(parseInt(pair, 16)))));
    show();
    const strength =
        slider(`${label} intensity`, [ 1, Math.max(4, 2 * intensity) ], () => intensity, value => {
            const hue = get().map(part => part / intensity);
            intensity = Math.max(value, 1);
            change(hue);
        });
    return [
        {element : make("label", "control", make("span", {}, label), picker), show}, strength
    ];
}
