// Small pieces of the page. Text enters the document only as text nodes and attribute values.

/** @typedef {Node|string|number|false|undefined} Child */

/** @param {string} id */
function byId(id) {
    return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string|Record<string, string|number>} attributes A string is the class.
 * @param {(Child|Child[])[]} children
 */
function make(tag, attributes = {}, ...children) {
    const element = document.createElement(tag);
    const named = typeof attributes === "string" ? {class : attributes} : attributes;
    for (const [key, value] of Object.entries(named))
        element.setAttribute(key, String(value));
    for (const child of children.flat())
        if (child !== false && child !== undefined)
            element.append(child instanceof Node ? child : String(child));
    return element;
}

/** @param {string} name */
function spaced(name) {
    return name.replaceAll("_", " ");
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
    return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * @param {string} title
 * @param {Child[]} tools
 * @param {Child} body
 */
function panel(title, tools, body) {
    return make("section", {class : "card", "aria-label" : title},
                make("header", {}, make("h2", {}, title), tools), body);
}

/**
 * @param {number} share Of the full length.
 * @param {string} kind
 */
function bar(share, kind) {
    const fill = make("i", kind);
    fill.style.width = `${100 * Math.min(share, 1)}%`;
    return make("span", "bar", fill);
}

/**
 * A cost against its budget, and against what the baseline has.
 * @param {number} cost
 * @param {number|undefined} budget
 * @param {number|undefined} before
 * @param {number} scale What fills the bar if there is no budget.
 */
function gauge(cost, budget, before, scale) {
    const over = budget !== undefined && cost > budget;
    const change = cost - (before ?? cost);
    const limit = budget !== undefined && make("span", "dim", ` / ${budget}`);
    const mark = over && make("span", "badge error", "over");
    const delta = change !== 0 && make("span", change > 0 ? "delta hurt" : "delta helped",
                                       `${change > 0 ? "▲" : "▼"} ${Math.abs(change)}`);
    const figures =
        make("span", "figures", make("span", {}, make("b", {}, cost), limit), mark, delta);
    const kind = budget === undefined ? "free" : over ? "over" : "within";
    return make("span", "gauge", figures, bar(cost / (budget ?? scale) || 0, kind));
}

/**
 * Buttons of which one is pressed.
 * @param {string} label
 * @param {string[]} names
 * @param {string} chosen
 * @param {(name: string) => void} choose
 */
function choice(label, names, chosen, choose) {
    const buttons =
        names.map(name => make("button", {"aria-pressed" : `${name === chosen}`}, name));
    buttons.forEach((button, i) => button.addEventListener("click", () => {
        buttons.forEach(other => other.setAttribute("aria-pressed", `${other === button}`));
        choose(names[i]);
    }));
    return make("div", {class : "choice", role : "group", "aria-label" : label}, buttons);
}

/** @param {Finding[]} findings */
function findingList(findings) {
    return make("ul", "findings", findings.map(finding => {
        const place = finding.line ? `${finding.path}:${finding.line}` : finding.path;
        const notes = finding.notes.map(note => make("p", "dim", note));
        return make(
            "li", {}, make("span", `badge ${finding.severity}`, finding.rule),
            make("div", {}, make("p", {}, finding.message), notes, make("p", "path", place)));
    }));
}

/**
 * @param {Child[]} headings
 * @param {Child[][]} rows The first cell of each is its heading.
 */
function grid(headings, rows) {
    const head = make("tr", {}, headings.map(heading => make("th", {scope : "col"}, heading)));
    const body = rows.map(([ first, ...rest ]) => make("tr", {}, make("th", {scope : "row"}, first),
                                                       rest.map(cell => make("td", {}, cell))));
    return make("div", {class : "scrolls", tabindex : 0},
                make("table", "grid", make("thead", {}, head), make("tbody", {}, body)));
}
