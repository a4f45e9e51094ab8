// The table of materials.

// Below this width, with so much more for each tier, a row takes more than one line.
const [LEAST_WIDTH, TIER_WIDTH] = [ 640, 112 ];
const SEVERITIES = [ "note", "warning", "error" ];

/**
 * @typedef {object} Column
 * @property {string} title
 * @property {string} kind For the style sheet.
 * @property {(row: Row) => number|string} key
 * @property {(row: Row) => Child} cell
 */

/** @type {Record<string, (row: Row) => boolean>} */
const FILTERS = {
    "Materials" : () => true,
    "Over budget" : row => row.findings.some(finding => finding.rule === "budget"),
    "With lint" : row => row.findings.some(finding => finding.lint),
    "With findings" : row => row.findings.length > 0,
    "Changed" : row => row.changes.length > 0,
    "Failed" : row => row.failed !== undefined,
};

/** @param {Row} row */
function nameCell(row) {
    const link = make(
        "a", {href : `#${encodeURIComponent(row.name)}`, "data-key" : `row ${row.name}`}, row.name);
    const isNew = row.changes.length > 0 && !row.recorded.length;
    return make("div", "name", make("span", {}, link, isNew && make("span", "badge", "new")),
                row.failed ? make("span", "path error", "did not compile")
                           : make("span", "path",
                                  row.path.split(/(?<=\/)/).flatMap(part => [part, make("wbr")])));
}

/**
 * The place of its worst finding among SEVERITIES, or -1.
 * @param {Row} row
 */
function worstFinding(row) {
    return Math.max(-1, ...row.findings.map(finding => SEVERITIES.indexOf(finding.severity)));
}

/** @param {Row} row */
function findingsCell(row) {
    if (!row.findings.length)
        return make("span", "dim", "–");
    const rules = [...new Set(row.findings.map(finding => finding.rule)) ].join(", ");
    const badge = make("span", `badge ${SEVERITIES[worstFinding(row)]}`, row.findings.length);
    return make("div", "rules", badge, make("span", "path", rules));
}

class Overview {
    constructor() {
        this.chosen = remembered("overview", {
            metric : "instructions",
            filter : "Materials",
            sorted : "Material",
            direction : 1,
            search : "",
            top : 0
        });
        this.table = /** @type {HTMLTableElement} */ (byId("materials"));
        this.search = /** @type {HTMLInputElement} */ (byId("search"));
        this.metric = /** @type {HTMLSelectElement} */ (byId("metric"));
        this.window = new RowWindow(byId("scroller"), this.table);
        /** @type {Row[]} */
        this.all = [];
        /** @type {Row[]} Those that pass the filters, in order. */
        this.rows = [];
        /** @type {Column[]} */
        this.columns = [];
        this.tierCount = 0;
        this.listen();
    }

    /** @param {Index} index */
    show(index) {
        this.all = index.rows;
        this.columns = this.makeColumns(index);
        this.metric.replaceChildren(
            ...index.metrics.map(name => make("option", {value : name}, spaced(name))));
        this.metric.value = this.chosen.metric;
        this.search.value = this.chosen.search;
        this.addTotals(index);
        this.addHeadings();
        this.refresh(this.chosen.top);
    }

    /**
     * @param {string} name
     * @returns {Column}
     */
    tierColumn(name) {
        const tierOf = (/** @type {Row} */ row) => row.tiers.find(tier => tier.name === name);
        return {
            title : name,
            kind : "tier",
            key : row => tierOf(row)?.cost[this.chosen.metric] ?? -1,
            cell : row => {
                const [tier, metric] = [ tierOf(row), this.chosen.metric ];
                if (!tier || tier.absent)
                    return make("span", "dim", tier ? "absent" : "–");
                const most = Math.max(...row.tiers.map(one => one.cost[metric]));
                const changes = row.changes.filter(change => change.variant.startsWith(`${name}.`));
                return gauge(tier.cost[metric], tier.budget[metric], most,
                             delta(leadingChange(changes, metric), metric));
            },
        };
    }

    /** @returns {Column} */
    growthColumn() {
        const leading = (/** @type {Row} */ row) => leadingChange(row.changes, this.chosen.metric);
        return {
            title : "Growth",
            kind : "growth",
            key : row =>
                Number(leading(row) && growthOf(/** @type {Change} */ (leading(row)))) || 0,
            cell : row => delta(leading(row), this.chosen.metric) ?? make("span", "dim", "–"),
        };
    }

    /**
     * @param {Index} index
     * @returns {Column[]}
     */
    makeColumns(index) {
        const tiers = new Set(index.rows.flatMap(row => row.tiers.map(tier => tier.name)));
        this.tierCount = tiers.size;
        return [
            {
                title : "Material",
                kind : "material",
                key : row => row.name.toLowerCase(),
                cell : nameCell
            },
            ...[...tiers].map(name => this.tierColumn(name)),
            ...index.baseline ? [ this.growthColumn() ] : [],
            {
                title : "Textures",
                kind : "count",
                key : row => row.textures ?? -1,
                cell : row => row.textures
            },
            {
                title : "Variants",
                kind : "count",
                key : row => row.variants ?? -1,
                cell : row => row.variants
            },
            {
                title : "Findings",
                kind : "findings",
                key : row => worstFinding(row) * 1e6 + row.findings.length,
                cell : findingsCell
            },
        ];
    }

    /** @param {Index} index */
    addTotals(index) {
        const counts =
            Object.entries(FILTERS)
                .map(([ title, passes ]) => ({title, count : index.rows.filter(passes).length}))
                .filter(({title, count}) =>
                            title === "Changed" ? index.baseline : title !== "Failed" || count);
        if (!counts.some(({title}) => title === this.chosen.filter))
            this.chosen.filter = "Materials";
        const buttons = counts.map(({title, count}) => {
            const total = make("button", {
                class : "card",
                "aria-pressed" : `${title === this.chosen.filter}`,
                "data-key" : title
            },
                               make("b", {}, count.toLocaleString("en")), title);
            total.classList.toggle("alarming", count > 0 && /^(Over|Failed)/.test(title));
            total.addEventListener("click", () => {
                buttons.forEach(other => other.setAttribute("aria-pressed", `${other === total}`));
                this.chosen.filter = title;
                this.refresh();
            });
            return total;
        });
        byId("totals").replaceChildren(...buttons);
    }

    addHeadings() {
        this.table.tHead?.replaceChildren(make("tr", {}, this.columns.map(({title, kind}, i) => {
            const heading = make("button", {"data-key" : `sort ${title}`}, title);
            heading.addEventListener("click", () => {
                this.chosen.direction = this.chosen.sorted === title ? -this.chosen.direction
                                        : i                          ? -1
                                                                     : 1;
                this.chosen.sorted = title;
                this.refresh();
            });
            return make("th", {scope : "col", "data-kind" : kind}, heading);
        })));
        this.table.style.setProperty("--tiers", `${Math.max(Math.min(this.tierCount, 4), 1)}`);
        this.fit();
    }

    fit() {
        this.table.classList.toggle("stacked",
                                    innerWidth < LEAST_WIDTH + this.tierCount * TIER_WIDTH);
    }

    listen() {
        this.metric.addEventListener("change", () => {
            this.chosen.metric = this.metric.value;
            this.refresh();
        });
        this.search.addEventListener("input", () => {
            this.chosen.search = this.search.value;
            this.refresh();
        });
        const {scroller} = this.window;
        scroller.addEventListener("scroll", () => this.chosen.top = scroller.clientHeight
                                                                        ? scroller.scrollTop
                                                                        : this.chosen.top);
        addEventListener("resize", () => {
            this.fit();
            this.window.draw();
        });
        byId("overview").addEventListener("keydown", event => this.move(event));
    }

    /** @param {KeyboardEvent} event */
    move(event) {
        const at = this.window.focused();
        const page = Math.max(
            Math.floor(this.window.scroller.clientHeight / (this.window.heights[at] ?? 1)) - 1, 1);
        /** @type {Record<string, number>} */
        const steps = {
            ArrowDown : 1,
            ArrowUp : -1,
            PageDown : page,
            PageUp : -page,
            End : Infinity,
            Home : -Infinity
        };
        if (at < 0 ? event.target !== this.search || event.key !== "ArrowDown" : !steps[event.key])
            return;
        event.preventDefault();
        this.window.focus(Math.max(0, Math.min(at + steps[event.key], this.rows.length - 1)));
    }

    /** @param {number} top Where to scroll to. */
    refresh(top = 0) {
        const {filter, direction} = this.chosen;
        const words = this.chosen.search.toLowerCase().split(/\s+/);
        const sorted =
            Math.max(this.columns.findIndex(column => column.title === this.chosen.sorted), 0);
        const order = new Intl.Collator("en", {numeric : true});
        this.rows =
            this.all.filter(FILTERS[filter])
                .filter(row => words.every(word => row.words.includes(word)))
                .map(row => ({row, key : this.columns[sorted].key(row)}))
                .sort((a, b) => direction *
                                (sorted ? +a.key - +b.key : order.compare(`${a.key}`, `${b.key}`)))
                .map(({row}) => row);
        this.table.querySelectorAll("thead th").forEach((heading, i) => {
            const way = direction > 0 ? "ascending" : "descending";
            heading.setAttribute("aria-sort", i === sorted ? way : "none");
        });
        this.table.setAttribute("aria-rowcount", `${this.rows.length + 1}`);
        byId("shown").textContent = `${this.rows.length} of ${this.all.length}`;
        byId("nothing").hidden = this.rows.length > 0;
        this.window.fill(this.rows.length, place => {
            const cells = this.columns.map(
                ({kind, cell}) => make("td", {"data-kind" : kind}, cell(this.rows[place])));
            return make("tr", {"aria-rowindex" : place + 2}, cells);
        }, top);
    }
}
