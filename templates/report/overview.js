// The table of materials. Only the rows in view are in the document.

const ROW_HEIGHT = 52; // As in overview.css.
const SPARE_ROWS = 6;
const SEVERITIES = [ "note", "warning", "error" ];

/**
 * @typedef {{title: string, key: (row: Row) => number|string, cell: (row: Row) => Child}} Column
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

/**
 * The most that the baseline has for any variant of a tier.
 * @param {Row} row
 * @param {string} tier
 * @param {string} metric
 */
function recordedCost(row, tier, metric) {
    const variants = row.recorded.filter(recorded => recorded.variant.startsWith(`${tier}.`));
    return variants.length ? Math.max(...variants.map(one => one.cost[metric])) : undefined;
}

/** @param {Row} row */
function nameCell(row) {
    const link = make("a", {href : `#${encodeURIComponent(row.name)}`}, row.name);
    const isNew = row.changes.length > 0 && !row.recorded.length;
    return make("div", "name", make("span", {}, link, isNew && make("span", "badge", "new")),
                make("span", "path", row.failed ? "did not compile" : row.path));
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
    return make("div", {class : "rules", title : rules}, badge, make("span", "path", rules));
}

class Overview {
    /** @param {Index} index */
    constructor(index) {
        this.index = index;
        this.metric = index.metrics[0];
        this.filter = "Materials";
        this.sorted = 0;
        this.direction = 1;
        this.scroller = byId("scroller");
        this.table = /** @type {HTMLTableElement} */ (byId("materials"));
        this.search = /** @type {HTMLInputElement} */ (byId("search"));
        /** @type {Row[]} */
        this.rows = [];
        /** @type {Map<number, HTMLElement>} */
        this.drawn = new Map();
        this.spacers = [ make("tr", "spacer"), make("tr", "spacer") ];
        this.columns = this.makeColumns();
        this.addTotals();
        this.addHeadings();
        this.listen();
    }

    /**
     * @param {string} name
     * @returns {Column}
     */
    tierColumn(name) {
        const tierOf = (/** @type {Row} */ row) => row.tiers.find(tier => tier.name === name);
        return {
            title : name,
            key : row => tierOf(row)?.cost[this.metric] ?? -1,
            cell : row => {
                const tier = tierOf(row);
                if (!tier || tier.absent)
                    return make("span", "dim", tier ? "absent" : "–");
                const most = Math.max(...row.tiers.map(one => one.cost[this.metric]));
                return gauge(tier.cost[this.metric], tier.budget[this.metric],
                             recordedCost(row, name, this.metric), most);
            },
        };
    }

    /** @returns {Column[]} */
    makeColumns() {
        const tiers = new Set(this.index.rows.flatMap(row => row.tiers.map(tier => tier.name)));
        return [
            {title : "Material", key : row => row.name.toLowerCase(), cell : nameCell},
            ...[...tiers].map(name => this.tierColumn(name)),
            {title : "Textures", key : row => row.textures ?? -1, cell : row => row.textures},
            {title : "Variants", key : row => row.variants ?? -1, cell : row => row.variants},
            {
                title : "Findings",
                key : row => worstFinding(row) * 1e6 + row.findings.length,
                cell : findingsCell
            },
        ];
    }

    addTotals() {
        const totals = byId("totals");
        for (const [title, passes] of Object.entries(FILTERS)) {
            const count = this.index.rows.filter(passes).length;
            if (title === "Changed" ? !this.index.baseline : title === "Failed" && !count)
                continue;
            const button =
                make("button", {class : "card", "aria-pressed" : !totals.children.length + ""},
                     make("b", {}, count.toLocaleString("en")), title);
            button.classList.toggle("alarming", count > 0 && /^(Over|Failed)/.test(title));
            button.addEventListener("click", () => {
                for (const other of totals.children)
                    other.setAttribute("aria-pressed", `${other === button}`);
                this.filter = title;
                this.refresh();
            });
            totals.append(button);
        }
    }

    addHeadings() {
        this.table.tHead?.append(make("tr", {}, this.columns.map((column, i) => {
            const button = make("button", {}, column.title);
            button.addEventListener("click", () => {
                this.direction = this.sorted === i ? -this.direction : i ? -1 : 1;
                this.sorted = i;
                this.refresh();
            });
            return make("th", {scope : "col"}, button);
        })));
        this.table.style.setProperty("--tiers", `${this.columns.length - 4}`);
    }

    listen() {
        const metric = /** @type {HTMLSelectElement} */ (byId("metric"));
        metric.append(
            ...this.index.metrics.map(name => make("option", {value : name}, spaced(name))));
        metric.addEventListener("change", () => {
            this.metric = metric.value;
            this.refresh();
        });
        this.search.addEventListener("input", () => this.refresh());
        this.scroller.addEventListener("scroll", () => this.draw());
        addEventListener("resize", () => this.draw());
        byId("overview").addEventListener("keydown", event => this.move(event));
    }

    /** @param {KeyboardEvent} event */
    move(event) {
        const at = [...this.drawn ].find(([, line ]) => line.contains(document.activeElement))?.[0];
        const page = Math.floor(this.scroller.clientHeight / ROW_HEIGHT) - 1;
        /** @type {Record<string, number>} */
        const steps = {
            ArrowDown : 1,
            ArrowUp : -1,
            PageDown : page,
            PageUp : -page,
            End : Infinity,
            Home : -Infinity
        };
        if (at === undefined ? event.target !== this.search || event.key !== "ArrowDown"
                             : !steps[event.key])
            return;
        event.preventDefault();
        this.focus(Math.max(0, Math.min((at ?? -1) + steps[event.key], this.rows.length - 1)));
    }

    /** @param {number} place */
    focus(place) {
        const least = (place + 2) * ROW_HEIGHT - this.scroller.clientHeight;
        this.scroller.scrollTop =
            Math.min(Math.max(this.scroller.scrollTop, least), place * ROW_HEIGHT);
        this.draw();
        this.drawn.get(place)?.querySelector("a")?.focus({preventScroll : true});
    }

    refresh() {
        const words = this.search.value.toLowerCase().split(/\s+/);
        const key = this.columns[this.sorted].key;
        const order = new Intl.Collator("en", {numeric : true});
        this.rows =
            this.index.rows.filter(FILTERS[this.filter])
                .filter(row => words.every(word => row.words.includes(word)))
                .sort((first, second) => {
                    const [a, b] = [ key(first), key(second) ];
                    return this.direction * (this.sorted ? +a - +b : order.compare(`${a}`, `${b}`));
                });
        this.table.querySelectorAll("thead th").forEach((heading, i) => {
            const way = this.direction > 0 ? "ascending" : "descending";
            heading.setAttribute("aria-sort", i === this.sorted ? way : "none");
        });
        this.table.setAttribute("aria-rowcount", `${this.rows.length + 1}`);
        byId("shown").textContent = `${this.rows.length} of ${this.index.rows.length}`;
        byId("nothing").hidden = this.rows.length > 0;
        this.drawn.clear();
        this.table.tBodies[0].replaceChildren(...this.spacers);
        this.scroller.scrollTop = 0;
        this.draw();
    }

    /** Rows that stay in view stay in the document, and so keep the focus. */
    draw() {
        const top = this.scroller.scrollTop;
        const first = Math.max(Math.floor(top / ROW_HEIGHT) - SPARE_ROWS, 0);
        const end =
            Math.min(Math.ceil((top + innerHeight) / ROW_HEIGHT) + SPARE_ROWS, this.rows.length);
        this.spacers[0].style.height = `${first * ROW_HEIGHT}px`;
        this.spacers[1].style.height = `${(this.rows.length - end) * ROW_HEIGHT}px`;
        for (const [place, line] of this.drawn)
            if (place < first || place >= end) {
                line.remove();
                this.drawn.delete(place);
            }
        for (let place = first; place < end; place++) {
            if (this.drawn.has(place))
                continue;
            const cells = this.columns.map(column => make("td", {}, column.cell(this.rows[place])));
            const line = make("tr", {"aria-rowindex" : place + 2}, cells);
            (this.drawn.get(place - 1) || this.spacers[0]).after(line);
            this.drawn.set(place, line);
        }
    }
}
