// The rows of a long table. Only those in view are in the document, and each is as high as it
// needs.

const LIKELY_HEIGHT = 52; // Of a row that has not been seen yet.
const SPARE_HEIGHT = 320; // Above and below the view.

class RowWindow {
    /**
     * @param {HTMLElement} scroller
     * @param {HTMLTableElement} table
     */
    constructor(scroller, table) {
        this.scroller = scroller;
        this.table = table;
        this.spacers = [ make("tr", "spacer"), make("tr", "spacer") ];
        /** @type {Map<number, HTMLElement>} */
        this.drawn = new Map();
        /** @type {number[]} */
        this.heights = [];
        /** @type {(place: number) => HTMLElement} */
        this.makeRow = () => make("tr");
        scroller.addEventListener("scroll", () => this.draw());
        addEventListener("resize", () => this.draw());
        table.tBodies[0].addEventListener("focusin", () => this.reveal(this.focused()));
    }

    /**
     * @param {number} count
     * @param {(place: number) => HTMLElement} makeRow
     * @param {number} top Where to scroll to.
     */
    fill(count, makeRow, top) {
        this.makeRow = makeRow;
        this.heights = Array(count).fill(LIKELY_HEIGHT);
        this.drawn.clear();
        this.table.tBodies[0].replaceChildren(...this.spacers);
        this.space(0, 0);
        this.scroller.scrollTop = top;
        this.draw();
    }

    /** The place of the row that has the focus, or -1. */
    focused() {
        return [...this.drawn ].find(([, row ]) => row.contains(document.activeElement))?.[0] ?? -1;
    }

    /** @param {number} place */
    focus(place) {
        if (!this.drawn.has(place)) {
            this.scroller.scrollTop = this.topOf(place);
            this.draw();
        }
        this.drawn.get(place)?.querySelector("a")?.focus({preventScroll : true});
    }

    /**
     * The headings stay over the top of the view, which a browser does not allow for.
     * @param {number} place
     */
    reveal(place) {
        // Rows that come into view get their real heights, which can move it again.
        for (let round = 0; round < 2; round++) {
            const row = this.drawn.get(place)?.getBoundingClientRect();
            const top = this.scroller.getBoundingClientRect().top + this.scroller.clientTop;
            const [least, most] =
                [ top + (this.table.tHead?.offsetHeight ?? 0), top + this.scroller.clientHeight ];
            if (row)
                this.scroller.scrollTop += Math.min(Math.max(Math.ceil(row.bottom - most), 0),
                                                    Math.floor(row.top - least));
            this.draw();
        }
    }

    /** @param {number} place */
    topOf(place) {
        return this.heights.slice(0, place).reduce((sum, height) => sum + height, 0);
    }

    /** @param {number} top */
    placeAt(top) {
        let place = 0;
        for (let sum = 0; place < this.heights.length && (sum += this.heights[place]) <= top;)
            place++;
        return place;
    }

    /**
     * @param {number} first
     * @param {number} end
     */
    space(first, end) {
        this.spacers[0].style.height = `${this.topOf(first)}px`;
        this.spacers[1].style.height = `${this.topOf(this.heights.length) - this.topOf(end)}px`;
    }

    /** Rows that stay in view stay in the document, and so keep the focus. */
    draw() {
        if (!this.scroller.clientHeight)
            return;
        const top = this.scroller.scrollTop;
        const first = this.placeAt(top - SPARE_HEIGHT);
        const end =
            Math.min(this.placeAt(top + innerHeight + SPARE_HEIGHT) + 1, this.heights.length);
        const anchor = this.placeAt(top);
        const within = top - this.topOf(anchor);
        for (const [place, row] of this.drawn)
            if (place < first || place >= end) {
                row.remove();
                this.drawn.delete(place);
            }
        for (let place = first; place < end; place++) {
            if (this.drawn.has(place))
                continue;
            const row = this.makeRow(place);
            (this.drawn.get(place - 1) || this.spacers[0]).after(row);
            this.drawn.set(place, row);
        }
        this.space(first, end);
        for (const [place, row] of this.drawn)
            this.heights[place] = row.getBoundingClientRect().height;
        if (Math.abs(this.topOf(anchor) + within - this.scroller.scrollTop) >= 1)
            this.scroller.scrollTop = this.topOf(anchor) + within;
        // The rows may have turned out lower than they were thought to be.
        if (end < this.heights.length && this.topOf(end) < this.scroller.scrollTop + innerHeight)
            this.draw();
    }
}
