// The view of one material.

/** @typedef {{nodes: Node[], stage?: Stage}} View The stage has not been drawn yet. */

/**
 * @param {Row} row
 * @param {Stored} stored
 * @returns {Promise<Subject>}
 */
async function openSubject(row, stored) {
    /** @type {Details} */
    const details = await readJson(stored);
    /** @type {Reflection} */
    const reflection = await readJson(details.reflection);
    /** @type {Work} */
    const work =
        remembered(`material ${row.name}`, {options : [], tuning : {}, pose : {}, choices : {}});
    return {
        row,
        details,
        reflection,
        variants : reflection.variants.map((variant, i) => ({...variant, ...details.variants[i]})),
        options : new Set(work.options.filter(name => reflection.options.includes(name))),
        parameters : new Map(
            parametersOf(reflection).map(member => [member.name, tunedValues(work, member)])),
        work,
    };
}

/** @param {Row} row */
function materialHeading(row) {
    const facts = [
        row.domain, row.class, row.variants !== undefined && counted(row.variants, "variant"),
        row.textures !== undefined && counted(row.textures, "texture"),
        row.failed && "did not compile"
    ].filter(Boolean);
    return make("header", "heading",
                make("a", {href : "#", "aria-keyshortcuts" : "Escape"}, "← All materials"),
                make("h1", {tabindex : -1}, row.name),
                make("p", {}, !row.failed && make("span", "path", row.path),
                     facts.map(fact => make("span", "badge", fact))));
}

/** @param {Change} change */
function changeCells(change) {
    const {variant, metric, kind, before, after} = change;
    return [
        variant, spaced(metric), make("b", {}, kind === "added" ? "–" : before),
        make("b", {}, kind === "removed" ? "–" : after),
        growthOf(change) ? delta(change, metric) : kind
    ];
}

/** @param {Change[]} changes */
function changeGrid(changes) {
    return make("div", "changes",
                grid([ "Variant", "Metric", "Before", "Now", "Change" ], changes.map(changeCells)));
}

/** @param {Row} row */
function remarkPanels(row) {
    return [
        row.findings.length > 0 && panel("Findings", [], findingList(row.findings)),
        row.changes.length > 0 && panel("Against the baseline", [], changeGrid(row.changes)),
    ];
}

/**
 * @param {Row} row
 * @returns {Promise<View>}
 */
async function materialView(row) {
    if (!row.details) {
        const sources = await Promise.all(
            (row.failed || []).map(source => sourceListing(source, [], row.findings)));
        const panels = make("div", "panels", remarkPanels(row),
                            sources.map(listing => panel("Source", [], listing)));
        return {nodes : [ materialHeading(row), panels ]};
    }
    const subject = await openSubject(row, row.details);
    const {options, parameters} = subject;
    const drawn =
        row.stand_in ? {...await openSubject(row, row.stand_in), options, parameters} : subject;
    const stage = new Stage(subject, drawn, await openStudio(drawn.details.drawing));
    const panels = costPanels(subject);
    const controls = new Controls(stage, async () => {
        stage.redraw();
        await update();
    });
    const update = () => {
        stage.writeCaptions();
        return Promise.all([ controls.explain(), ...panels.map(one => one.update()) ]);
    };
    await update();
    const alert = row.errors.length > 0 &&
                  make("div", {class : "card alert", role : "alert"},
                       make("h2", {}, "The file does not compile. This is its last good state."),
                       findingList(row.errors));
    const rest = make("div", "panels", remarkPanels(row), panels.map(one => one.element));
    const bench =
        make("div", "workbench", make("div", "show", alert, stage.element, stage.wipe.element),
             controls.element, rest);
    return {nodes : [ materialHeading(row), bench ], stage};
}
