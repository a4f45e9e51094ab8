// Reads the index, and shows the view that the address names: the table, or a material.

/**
 * Gives each row its findings and its part of the baseline.
 * @param {Index} index
 */
function gatherRows(index) {
    const byName = new Map(index.rows.map(row => [row.name, row]));
    for (const row of index.rows)
        Object.assign(row, {findings : [], recorded : [], changes : []});
    index.findings.forEach(one => byName.get(one.material)?.findings.push(one));
    index.baseline?.recorded.forEach(one => byName.get(one.material)?.recorded.push(one));
    index.baseline?.changes.forEach(one => byName.get(one.material)?.changes.push(one));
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
}

/** @param {KeyboardEvent} event */
function takeShortcut(event) {
    if (event.key === "Escape" && byId("overview").hidden) {
        location.hash = "";
    } else if (event.key === "/" && !byId("overview").hidden && event.target !== byId("search")) {
        event.preventDefault();
        byId("search").focus();
    }
}

/** Builds the table, and then follows the address. */
async function start() {
    /** @type {Index} */
    const index = await readJson(JSON.parse(byId("store").dataset.index || ""));
    const byName = gatherRows(index);
    const byAddress = new Map(index.rows.map(row => [`#${encodeURIComponent(row.name)}`, row]));
    const overview = new Overview(index);
    overview.refresh();
    showRemarks(index, byName);

    /** @type {Row|undefined} */
    let shown;
    const route = async () => {
        const [last, row] = [ shown, byAddress.get(location.hash) ];
        shown = row;
        const view = row ? await materialView(row) : [];
        if (shown !== row)
            return;
        thePainter?.forget();
        byId("material").replaceChildren(...view);
        byId("material").hidden = !row;
        byId("overview").hidden = !!row;
        document.title = row ? `${row.name} · Underglow report` : "Underglow report";
        byId("material").querySelector("h1")?.focus({preventScroll : true});
        scrollTo(0, 0);
        if (!row && last && overview.rows.includes(last))
            overview.focus(overview.rows.indexOf(last));
    };
    addEventListener("hashchange", route);
    addEventListener("keydown", takeShortcut);
    byId("theme").addEventListener("click", switchTheme);
    await route();
}

addEventListener("DOMContentLoaded", start);
