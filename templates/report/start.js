// Reads the index, and shows the view that the address names: the table, or a material.

/**
 * Gives each row its findings and its part of the baseline.
 * @param {Index} index
 */
function gatherRows(index) {
    const byName = new Map(index.rows.map(row => [row.name, row]));
    for (const row of index.rows)
        Object.assign(row, {errors : [], findings : [], recorded : [], changes : []});
    index.findings.forEach(one => byName.get(one.material)?.findings.push(one));
    index.baseline?.recorded.forEach(one => byName.get(one.material)?.recorded.push(one));
    index.baseline?.changes.forEach(one => byName.get(one.material)?.changes.push(one));
    // A file that fails has a row under its path, and under --watch its last good rows too.
    for (const row of index.rows)
        if (!row.failed && byName.get(row.path)?.failed)
            row.errors = byName.get(row.path)?.findings ?? [];
    for (const row of index.rows) {
        const rules = row.findings.map(finding => finding.rule);
        row.words = [ row.name, row.path, row.class, row.domain, ...rules ].join(" ").toLowerCase();
    }
    return byName;
}

/**
 * What belongs to no row.
 * @param {Index} index
 * @param {Map<string, Row>} byName
 */
function showRemarks(index, byName) {
    const findings = index.findings.filter(finding => !byName.has(finding.material));
    const gone = new Set(
        index.baseline?.changes.map(change => change.material).filter(name => !byName.has(name)));
    byId("remarks").replaceChildren();
    if (findings.length)
        byId("remarks").append(findingList(findings));
    if (index.baseline)
        byId("remarks").append(make("p", "dim", `▲ and ▼ are changes since ${index.baseline.name}.`,
                                    gone.size > 0 && ` Removed: ${[...gone].join(", ")}.`));
}

/** Between light and dark, starting from what the system prefers. */
function switchTheme() {
    const root = document.documentElement;
    const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.dataset.theme = (root.dataset.theme || preferred) === "dark" ? "light" : "dark";
    Object.assign(remembered("page", {}), {theme : root.dataset.theme});
}

/** @param {KeyboardEvent} event */
function takeShortcut(event) {
    if (event.key === "Escape" && byId("overview").hidden && !event.defaultPrevented) {
        location.hash = "";
    } else if (event.key === "/" && !byId("overview").hidden && event.target !== byId("search")) {
        event.preventDefault();
        byId("search").focus();
    }
}

/** The name in the address. */
function addressed() {
    try {
        return decodeURIComponent(location.hash.slice(1));
    } catch {
        return location.hash.slice(1);
    }
}

/**
 * Gives the focus to what takes the place of the element that had it.
 * @param {() => void} replace
 */
function keepingFocus(replace) {
    const keyOf = (/** @type {Element|null} */ one) =>
        one?.getAttribute("data-key") ?? one?.getAttribute("aria-label");
    const key = keyOf(document.activeElement);
    const before =
        [...document.querySelectorAll("main:not([hidden]) :is(a, button, input, select)") ].filter(
            one => keyOf(one) === key);
    const place = before.indexOf(/** @type {Element} */ (document.activeElement));
    replace();
    const after =
        [...document.querySelectorAll("main:not([hidden]) :is(a, button, input, select)") ].filter(
            one => keyOf(one) === key);
    if (key)
        /** @type {HTMLElement|undefined} */ (after[place])?.focus({preventScroll : true});
}

class Report {
    constructor() {
        this.overview = new Overview();
        /** @type {Map<string, Row>} */
        this.byName = new Map();
        /** @type {string|undefined} The name of the material that is open. */
        this.open = undefined;
        this.turn = 0;
    }

    /** @param {Stored} stored */
    async load(stored) {
        /** @type {Index} */
        const index = await readJson(stored);
        this.byName = gatherRows(index);
        keepingFocus(() => this.overview.show(index));
        showRemarks(index, this.byName);
        await this.route();
    }

    /** Shows what the address names. */
    async route() {
        const [turn, name] = [ ++this.turn, addressed() ];
        const row = this.byName.get(name);
        const view = row && await materialView(row);
        if (turn !== this.turn)
            return;
        const last = this.open;
        this.open = row?.name;
        byId("lost").hidden = !name || !!row;
        byId("lost").textContent = `This report has no material called “${name}”.`;
        document.title = row ? `${row.name} · Underglow report` : "Underglow report";
        if (view && last === this.open)
            return renewView(view);
        thePainter?.forget();
        byId("material").replaceChildren(...view?.nodes ?? []);
        byId("material").hidden = !row;
        byId("overview").hidden = !!row;
        view?.stage?.redraw();
        byId("material").querySelector("h1")?.focus({preventScroll : true});
        scrollTo(0, 0);
        if (!row && (last !== undefined || !this.overview.window.drawn.size))
            this.overview.refresh(this.overview.chosen.top);
        const place = row ? -1 : this.overview.rows.findIndex(one => one.name === last);
        if (place >= 0)
            this.overview.window.focus(place);
    }
}

/**
 * After a save: the new view is drawn before it takes the old one's place, so that nothing
 * flickers.
 * @param {View} view
 */
async function renewView({nodes, stage}) {
    const old = byId("material").firstChild;
    thePainter?.forget();
    await stage?.redraw();
    if (old !== byId("material").firstChild)
        return;
    const scrolled = (/** @type {string} */ selector) => byId("material").querySelector(selector);
    const tops = [ ".controls", "pre.scrolls" ].map(
        selector => ({selector, top : scrolled(selector)?.scrollTop ?? 0}));
    const top = scrollY;
    keepingFocus(() => byId("material").replaceChildren(...nodes));
    tops.forEach(({selector, top}) => scrolled(selector)?.scrollTo(0, top));
    scrollTo(0, top);
}

async function start() {
    const report = new Report();
    addEventListener("hashchange", () => report.route());
    addEventListener("keydown", takeShortcut);
    byId("theme").addEventListener("click", switchTheme);
    Object.assign(document.documentElement.dataset, remembered("page", {}));
    await report.load(JSON.parse(byId("store").dataset.index || ""));
    await follow(index => report.load(index));
}

addEventListener("DOMContentLoaded", start);
