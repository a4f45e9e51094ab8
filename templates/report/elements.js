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
 * By how much a change makes things worse. Being hurt outweighs any figure.
 * @param {Change} change
 */
function growthOf({kind, before, after}) {
    return kind === "hurt" ? Math.max(after - before, 0.5) : kind === "helped" ? after - before : 0;
}

/**
 * The one change that stands for several: the worst, and that of the metric if it is of the same
 * kind. So a fall never hides a rise.
 * @param {Change[]} changes
 * @param {string} metric
 * @returns {Change|undefined}
 */
function leadingChange(changes, metric) {
    const kind = changes.some(change => change.kind === "hurt") ? "hurt" : "helped";
    const alike = changes.filter(change => change.kind === kind);
    const own = alike.filter(change => change.metric === metric);
    return (own.length ? own : alike)
        .sort((a, b) => Math.abs(growthOf(b)) - Math.abs(growthOf(a)))[0];
}

/**
 * @param {Change|undefined} change
 * @param {string} metric The one that needs no naming.
 */
function delta(change, metric) {
    if (!change)
        return undefined;
    const {kind, before, after, variant} = change;
    const size = change.unbounded ? "unbounded" : Math.abs(after - before);
    return make("span", {
        class : `delta ${kind}`,
        title : `${variant}: ${spaced(change.metric)} from ${before} to ${after}`
    },
                make("span", {}, `${kind === "hurt" ? "▲" : "▼"} ${size}`),
                change.metric !== metric && ` ${spaced(change.metric)}`);
}

/**
 * A cost against its budget.
 * @param {number} cost
 * @param {number|undefined} budget
 * @param {number} scale What fills the bar if there is no budget.
 * @param {Child} change
 */
function gauge(cost, budget, scale, change) {
    const over = budget !== undefined && cost > budget;
    const limit = budget !== undefined && make("span", "dim", `/ ${budget}`);
    const figures = make("span", "figures", make("b", over ? "hurt" : "", cost), limit,
                         over && make("span", "badge error", "over"), change);
    const kind = budget === undefined ? "free" : over ? "over" : "within";
    return make("span", "gauge", figures, bar(cost / (budget ?? scale) || 0, kind));
}

/**
 * @param {string} label
 * @param {() => void} action
 */
function button(label, action) {
    const made = make("button", {class : "tool", "data-key" : label}, label);
    made.addEventListener("click", action);
    return made;
}

/**
 * @param {string} label
 * @param {() => HTMLElement|null} find What holds the text. It is selected if copying is refused.
 */
function copyButton(label, find) {
    const made = button(label, async () => {
        const holder = find();
        if (!holder)
            return;
        try {
            await navigator.clipboard.writeText(holder.textContent ?? "");
            made.textContent = "Copied";
        } catch {
            getSelection()?.selectAllChildren(holder);
            made.textContent = "Selected: copy it";
        }
        setTimeout(() => made.textContent = label, 1500);
    });
    return made;
}

/**
 * Buttons of which one is pressed.
 * @param {string} label
 * @param {string[]} names
 * @param {string} chosen
 * @param {(name: string) => void} choose
 */
function choice(label, names, chosen, choose) {
    const buttons = names.map(
        name =>
            make("button", {"aria-pressed" : `${name === chosen}`, "data-key" : `${label} ${name}`},
                 name));
    buttons.forEach((one, i) => one.addEventListener("click", () => {
        buttons.forEach(other => other.setAttribute("aria-pressed", `${other === one}`));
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
