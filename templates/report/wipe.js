// Two tiers in one picture, parted by a line that the reader moves.

class Wipe {
    /**
     * @param {Record<string, string>} choices Where its state is remembered.
     * @param {{name: string, canvas: HTMLCanvasElement}[]} tiles
     */
    constructor(choices, tiles) {
        this.choices = choices;
        this.tiles = tiles;
        this.canvas =
            make("canvas", {role : "img", "aria-label" : "Two tiers, left and right of a line"});
        this.sides = [ "left", "right" ].map((side, i) => {
            const select = make("select", {"aria-label" : `Tier on the ${side}`},
                                tiles.map(({name}) => make("option", {value : name}, name)));
            const known = tiles.find(({name}) => name === choices[`wipe ${side}`]);
            select.value = (known ?? tiles[i && tiles.length - 1])?.name;
            select.addEventListener("change", () => this.choose(`wipe ${side}`, select.value));
            return select;
        });
        this.line = make("input", {
            type : "range",
            min : 0,
            max : 100,
            value : choices["wipe line"] ?? 50,
            "aria-label" : "Wipe"
        });
        this.line.addEventListener("input", () => this.choose("wipe line", this.line.value));
        this.body = make("div", {}, make("div", "picture", this.canvas),
                         make("div", "sides", this.sides[0], this.line, this.sides[1]));
        this.toggle =
            button("Wipe between two tiers", () => this.choose("wipe", choices.wipe ? "" : "on"));
        this.element = make("div", "wipe", this.toggle, this.body);
        this.draw();
    }

    /**
     * @param {string} key
     * @param {string} value
     */
    choose(key, value) {
        this.choices[key] = value;
        this.draw();
    }

    draw() {
        this.element.hidden = this.tiles.filter(({canvas}) => !canvas.hidden).length < 2;
        this.body.hidden = !this.choices.wipe;
        this.toggle.setAttribute("aria-expanded", `${!this.body.hidden}`);
        const context = this.canvas.getContext("2d");
        if (this.element.hidden || this.body.hidden || !context)
            return;
        const size = this.canvas.width = this.canvas.height =
            Math.max(...this.tiles.map(({canvas}) => canvas.hidden ? 0 : canvas.width));
        const edges = [ 0, Math.round(size * this.line.valueAsNumber / 100), size ];
        this.sides.forEach(({selectedIndex}, i) => {
            const [tile, width] = [ this.tiles[selectedIndex].canvas, edges[i + 1] - edges[i] ];
            if (width && !tile.hidden)
                context.drawImage(tile, edges[i], 0, width, size, edges[i], 0, width, size);
        });
        context.fillStyle = "#fffc";
        context.fillRect(edges[1], 0, 1, size);
    }
}
