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

/**
 * @param {Subject} subject
 * @param {keyof Share} metric
 */
function termBars(subject, metric) {
    const tiers = subject.row.tiers.map(tier => tier.name);
    const columns = tiers.map(tier => variantOf(subject, tier)?.terms || []);
    const terms = [...columns ].reverse().flat().filter(term => term.form || term[metric]);
    const most = Math.max(1, ...terms.map(term => term[metric]));
    const rows = [...new Set(terms.map(term => term.name)) ].map(
        name => [name, ...columns.map(column => {
            const term = column.find(one => one.name === name);
            return term ? make("span", "gauge",
                               make("span", "figures", make("b", {}, term[metric]),
                                    make("span", {class : "dim", title : term.form || ""},
                                         term.form)),
                               bar(term[metric] / most, term.form ? "term" : "free"))
                        : make("span", "dim", "–");
        })]);
    return grid([ "Term", ...tiers ], rows);
}

/**
 * @param {Source} source
 * @param {{title: string, costs: Map<number, number>}[]} columns
 * @param {Finding[]} findings
 */
async function sourceListing(source, columns, findings) {
    const tokens = /\.lua$/i.test(source.path) ? LUA_TOKENS : SHADER_TOKENS;
    const most = Math.max(1, ...columns.flatMap(column => [...column.costs.values()]));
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
                make("table", "listing", make("thead", {}, head), make("tbody", {}, rows)));
}

/**
 * @param {Subject} subject
 * @param {keyof Share} metric
 */
function sourceListings(subject, metric) {
    return Promise.all(subject.details.sources.map((source, number) => {
        const columns = subject.row.tiers.map(tier => {
            const lines =
                variantOf(subject, tier.name)?.lines.filter(line => line.source === number);
            return {
                title : tier.name,
                costs : new Map(lines?.map(line => [line.line, line[metric]]))
            };
        });
        return sourceListing(source, columns, subject.row.findings);
    }));
}

/**
 * A panel with rows of choices, whose body follows them.
 * @param {string} title
 * @param {Record<string, string[]>} choices The first of each is chosen at first.
 * @param {(chosen: Record<string, string>) => Promise<Node[]>} fill
 */
function livePanel(title, choices, fill) {
    const body = make("div");
    const chosen =
        Object.fromEntries(Object.entries(choices).map(([ key, names ]) => [key, names[0]]));
    let latest = 0;
    const update = async () => {
        const turn = ++latest;
        const nodes = await fill({...chosen});
        if (turn === latest)
            body.replaceChildren(...nodes);
    };
    const tools = Object.entries(choices).map(
        ([ key, names ]) => names.length > 1 && choice(key, names, names[0], name => {
                                chosen[key] = name;
                                update();
                            }));
    return {element : panel(title, tools, body), update};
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
    const terms =
        livePanel("Cost by term", {stage}, async chosen => [termBars(subject, metric(chosen))]);
    const lines =
        livePanel("Cost by line", {stage}, chosen => sourceListings(subject, metric(chosen)));
    const code = livePanel("Code", {target, tier, pass : subject.reflection.passes, stage},
                           chosen => codeListing(subject, chosen));
    return [
        terms, ...subject.details.sources.length ? [ lines ] : [], ...target.length ? [ code ] : []
    ];
}
