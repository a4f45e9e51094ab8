// Where a material's cost goes: by term, by line, and in the code itself.

const TOKENS = [
    String.raw`(?<number>\b\d[\d.]*(?:e[-+]?\d+)?\w*)`,
    String.raw`(?<string>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')`,
    String.raw`(?<keyword>\b(?:local|return|function|end|if|then|else|elseif|for|while|do|in|out|` +
        String.raw`true|false|nil|and|or|not|uniform|struct|layout|const|void|discard|cbuffer)\b)`,
].join("|");

const LUA_TOKENS = new RegExp(`(?<comment>--.*)|${TOKENS}`, "g");
const SHADER_TOKENS = new RegExp(`(?<comment>//.*|^#.*)|${TOKENS}`, "g");
const LONGEST_COLORED_LINE = 1000;

/**
 * @param {string} line
 * @param {RegExp} tokens
 */
function highlight(line, tokens) {
    const code = make("code");
    let done = 0;
    for (const match of line.length <= LONGEST_COLORED_LINE ? line.matchAll(tokens) : []) {
        const kind = Object.entries(match.groups || {}).find(([, text ]) => text)?.[0];
        code.append(line.slice(done, match.index), make("span", kind, match[0]));
        done = (match.index || 0) + match[0].length;
    }
    code.append(line.slice(done));
    return code;
}

/**
 * Lines end as Lua ends them.
 * @param {string} text
 */
function linesOf(text) {
    return text.trimEnd().split(/\r\n|\n\r|\n|\r/);
}

/** @type {Record<string, string>} */
const SHARED_ROWS = {
    shared : "is work that several terms need, so that turning off one of them does not save it.",
    base : "is work outside every term, such as the surface's own values and writing the outputs.",
};

/** @param {Place} place */
function goToLine({source, line}) {
    const row =
        document.querySelector(`.listing[data-source="${source}"] tbody tr:nth-child(${line})`);
    if (!(row instanceof HTMLElement))
        return;
    row.tabIndex = -1;
    row.focus({preventScroll : true});
    row.scrollIntoView({block : "center"});
}

/** @param {VariantDetails["terms"][0]} term */
function termName(term) {
    if (term.source < 0)
        return term.name;
    const link =
        make("button",
             {class : "link", title : `Go to line ${term.line}`, "data-key" : `term ${term.name}`},
             term.name);
    link.addEventListener("click", () => goToLine(term));
    return link;
}

/**
 * @param {Subject} subject
 * @param {keyof Share} metric
 */
function termBars(subject, metric) {
    const tiers = subject.row.tiers.map(tier => tier.name);
    const columns = tiers.map(tier => variantOf(subject, tier)?.terms || []);
    const terms = [...columns ].reverse().flat().filter(term => term.form || term[metric]);
    const most = Math.max(1, ...terms.map(term => term[metric]));
    const distinct =
        terms.filter((term, i) => terms.findIndex(one => one.name === term.name) === i);
    const rows =
        distinct.map(first => [termName(first), ...columns.map(column => {
                         const term = column.find(one => one.name === first.name);
                         return term ? make("span", "gauge",
                                            make("span", "figures", make("b", {}, term[metric]),
                                                 make("span", "dim form", term.form)),
                                            bar(term[metric] / most, term.form ? "term" : "free"))
                                     : make("span", "dim", "–");
                     })]);
    const legend =
        distinct.filter(({name, form}) => !form && Object.hasOwn(SHARED_ROWS, name))
            .map(({name}) => make("p", "legend", make("b", {}, name), ` ${SHARED_ROWS[name]}`));
    return [ grid([ "Term", ...tiers ], rows), ...legend ];
}

/** @typedef {{title: string, costs: Map<number, number>}} CostColumn Costs by line. */

/**
 * @param {Source} source
 * @param {CostColumn[]} columns
 * @param {Finding[]} findings
 * @param {{number: number, most: number}} among Its number among the material's sources, and the
 *     cost of the costliest line of them all.
 */
async function sourceListing(source, columns, findings, {number, most} = {
    number : 0,
    most : 1
}) {
    const tokens = /\.lua$/i.test(source.path) ? LUA_TOKENS : SHADER_TOKENS;
    const rows = linesOf(await readText(source.text)).map((text, i) => {
        const costs = columns.map(column => {
            const cost = column.costs.get(i + 1) || 0;
            const cell = make("td", "heat", cost || "");
            cell.style.setProperty("--heat", `${cost && 0.1 + 0.5 * cost / most}`);
            return cell;
        });
        const remarks = findings.filter(one => one.path === source.path && one.line === i + 1)
                            .map(one => make("p", `remark ${one.severity}`, one.message));
        return make("tr", {}, costs, make("td", "line", i + 1),
                    make("td", {}, highlight(text, tokens), remarks));
    });
    const titles = columns.map(column => make("th", {}, make("span", {}, column.title)));
    const head = make("tr", {}, titles, make("th"), make("th", {}, source.path));
    return make("div", {class : "scrolls", tabindex : 0},
                make("table", {class : "listing", "data-source" : number}, make("thead", {}, head),
                     make("tbody", {}, rows)));
}

/**
 * @param {Subject} subject
 * @param {keyof Share} metric
 */
async function sourceListings(subject, metric) {
    const {sources} = subject.details;
    const tiers =
        subject.row.tiers.map(({name}) => ({title : name, variant : variantOf(subject, name)}));
    const files = sources.map((_, number) => tiers.map(({title, variant}) => {
        const costs = new Map();
        for (const one of variant?.lines ?? [])
            if (one.source === number && one.line)
                costs.set(one.line, (costs.get(one.line) ?? 0) + one[metric]);
        return {title, costs};
    }));
    const most =
        files.flat().flatMap(({costs}) => [...costs.values()]).reduce((a, b) => Math.max(a, b), 1);
    const sums = files.map(
        columns => columns.map(({costs}) => [...costs.values()].reduce((a, b) => a + b, 0)));
    const totals = tiers.map(({variant}) => variant?.cost[metric] ?? 0);
    const rest = totals.map((total, i) => sums.reduce((left, file) => left - file[i], total));
    const rows = [
        ...sources.map(({path}, number) => ({name : path, costs : sums[number]})),
        ...rest.some(Boolean) ? [ {name : "On no line", costs : rest} ] : [],
        {name : "Total", costs : totals}
    ];
    const summary =
        grid([ "File", ...tiers.map(({title}) => title) ],
             rows.map(({name, costs}) => [name, ...costs.map(cost => make("b", {}, cost))]));
    summary.classList.add("sums");
    const listings = sources.map((source, number) => sourceListing(
                                     source, files[number], subject.row.findings, {number, most}));
    return [...await Promise.all(listings), summary ];
}

/**
 * A panel with rows of choices, whose body follows them.
 * @param {Subject} subject
 * @param {string} title
 * @param {Record<string, string[]>} choices The first of each is chosen at first.
 * @param {(chosen: Record<string, string>) => Promise<Node[]>} fill
 * @param {Child} tool
 */
function livePanel({work}, title, choices, fill, tool = false) {
    const body = make("div");
    const chosen = Object.fromEntries(Object.entries(choices).map(
        ([
            key, names
        ]) => [key, names.find(name => name === work.choices[`${title} ${key}`]) ?? names[0]]));
    let latest = 0;
    const update = async () => {
        const turn = ++latest;
        const nodes = await fill({...chosen});
        if (turn === latest)
            body.replaceChildren(...nodes);
    };
    const tools = Object.entries(choices).map(
        ([ key, names ]) => names.length > 1 && choice(key, names, chosen[key], name => {
                                work.choices[`${title} ${key}`] = chosen[key] = name;
                                update();
                            }));
    return {element : panel(title, [...tools, tool ], body), update};
}

/**
 * @param {Subject} subject
 * @param {Record<string, string>} chosen
 */
async function codeListing(subject, {target, tier, pass, stage}) {
    const blob = variantOf(subject, tier, pass)?.code[target]?.[stage];
    if (!blob)
        return [ make("p", "notice", "There is no such shader.") ];
    const lines =
        linesOf(await readText(blob)).flatMap(line => [highlight(line, SHADER_TOKENS), "\n"]);
    return [ make("pre", {class : "scrolls", tabindex : 0}, lines) ];
}

/** @param {Subject} subject */
function costPanels(subject) {
    const stage = [ "fragment", "vertex" ];
    /** @type {(chosen: Record<string, string>) => keyof Share} */
    const metric = chosen => chosen.stage === "vertex" ? "vertex_instructions" : "instructions";
    const target = Object.keys(subject.variants[0]?.code || {});
    const tier = subject.row.tiers.map(one => one.name).reverse();
    const terms = livePanel(subject, "Cost by term", {stage},
                            async chosen => termBars(subject, metric(chosen)));
    const lines = livePanel(subject, "Cost by line", {stage},
                            chosen => sourceListings(subject, metric(chosen)));
    const copy = copyButton("Copy", () => byId("material").querySelector("pre.scrolls"));
    const code = livePanel(subject, "Code", {target, tier, pass : subject.reflection.passes, stage},
                           chosen => codeListing(subject, chosen), copy);
    return [
        terms, ...subject.details.sources.length ? [ lines ] : [], ...target.length ? [ code ] : []
    ];
}
