// The tiers side by side: a tile for each, and the pose that they share.

/**
 * The variant that serves the chosen options.
 * @param {Subject} subject
 * @param {string} tier
 * @param {string} pass By default, the main one.
 */
function variantOf(subject, tier, pass = subject.reflection.passes[0]) {
    return subject.variants.find(
        variant => variant.tier === tier && variant.pass === pass &&
                   variant.options_read.every(name => variant.options.includes(name) ===
                                                      subject.options.has(name)));
}

/**
 * The names of the blocks' members that some code reads.
 * @param {string} code
 * @param {Block[]} blocks
 */
function membersRead(code, blocks) {
    return blocks.flatMap(block => {
        const instance =
            code.match(new RegExp(`uniform ${block.identifier}\\s*{[^}]*}\\s*(\\w+);`))?.[1];
        const read = new Set(instance ? code.match(new RegExp(`(?<=\\b${instance}\\.)\\w+`, "g"))
                                      : code.match(/\w+/g));
        const isDeclared = code.includes(`uniform ${block.identifier}`);
        return block.members.filter(member => isDeclared && read.has(member.identifier))
            .map(member => member.name);
    });
}

/**
 * Likewise, of the engine's.
 * @param {Subject} subject
 * @param {string} code
 */
function inputsRead(subject, code) {
    return membersRead(code, subject.reflection.blocks.filter(block => !block.parameters));
}

/**
 * The studio, with the material's own mesh first among its sets.
 * @param {Drawing|undefined} drawing
 * @returns {Promise<Studio|undefined>}
 */
async function openStudio(drawing) {
    if (!drawing)
        return undefined;
    /** @type {Studio} */
    const studio = await readJson(drawing.studio);
    studio.sets = {...drawing.mesh && {mesh : await readJson(drawing.mesh)}, ...studio.sets};
    for (const set of Object.values(studio.sets))
        set.positions = new Float32Array(await readBytes(set.streams[0].values));
    return studio;
}

const DEGREES_PER_TILE = 180; // Of a drag.

class Stage {
    /**
     * @param {Subject} subject
     * @param {Subject} drawn The subject or its stand-in, with the same options and parameters.
     * @param {Studio|undefined} studio
     */
    constructor(subject, drawn, studio) {
        this.subject = subject;
        this.drawn = drawn;
        this.studio = studio;
        this.pose = this.firstPose();
        const {shape = this.pose.shape} = subject.work.pose;
        Object.assign(this.pose, subject.work.pose,
                      {shape : studio?.sets[shape] ? shape : this.pose.shape});
        this.stale = false;
        /** @type {Promise<void>|undefined} */
        this.drawing = undefined;
        this.moved = () => {};
        this.fitted = {key : "", distance : 1};
        this.tiles = subject.row.tiers.map(
            tier => ({
                tier,
                canvas : make("canvas",
                              {role : "img", "aria-label" : `${subject.row.name} on ${tier.name}`}),
                caption : make("figcaption"),
                notice : make("p", "notice"),
                warning : make("p", "caveat"),
            }));
        this.element =
            make("div", {class : "tiles", "aria-busy" : "true"},
                 this.tiles.map(tile => make("figure", "card",
                                             make("div", "picture", tile.canvas, tile.notice),
                                             tile.caption, tile.warning)));
        this.element.style.setProperty("--tiers", `${Math.min(this.tiles.length, 4)}`);
        this.wipe = new Wipe(subject.work.choices,
                             this.tiles.map(({tier, canvas}) => ({name : tier.name, canvas})));
        if (studio && subject.row.domain !== "post")
            [this.wipe, ...this.tiles].forEach(({canvas}) => this.listen(canvas));
    }

    /** @returns {Pose} */
    firstPose() {
        const sets = this.studio?.sets || {};
        const {shape = "", scale = [ 1, 1, 1 ], distance = 0} =
            this.drawn.details.drawing?.preview ?? {};
        const {azimuth, elevation} =
            anglesOf(sets[shape]?.light_direction || [ 0, 0, 1 ], !!this.studio?.z_up);
        return {
            shape,
            scale,
            distance,
            turn : 0,
            tilt : 0,
            azimuth,
            elevation,
            brightness : 1,
            time : sets[shape]?.time
        };
    }

    /** @param {Partial<Pose>} change */
    move(change) {
        Object.assign(this.pose, change);
        Object.assign(this.subject.work.pose, change);
        this.moved();
        this.redraw();
    }

    resetPose() {
        this.move(this.firstPose());
        this.subject.work.pose = {};
    }

    /** The distance at which the shape just fits. */
    fittedDistance() {
        const {shape, scale} = this.pose;
        const set = this.studio?.sets[shape];
        const key = `${shape} ${scale}`;
        if (set && key !== this.fitted.key)
            this.fitted = {key, distance : set.distance * cameraRetreat(set, this.pose)};
        return this.fitted.distance;
    }

    distance() {
        return this.pose.distance || this.fittedDistance();
    }

    /** @param {number} distance */
    setDistance(distance) {
        const fitted = this.fittedDistance();
        this.move({distance : Math.min(Math.max(distance, fitted / 100), fitted * 1000)});
    }

    /** @param {HTMLCanvasElement} canvas */
    listen(canvas) {
        let last = [ 0, 0 ];
        canvas.classList.add("turns");
        canvas.addEventListener("pointerdown", event => {
            canvas.setPointerCapture(event.pointerId);
            last = [ event.clientX, event.clientY ];
        });
        canvas.addEventListener("pointermove", event => {
            if (!canvas.hasPointerCapture(event.pointerId))
                return;
            const [across, down] = [ event.clientX, event.clientY ].map(
                (now, i) => (now - last[i]) * DEGREES_PER_TILE / canvas.clientWidth);
            last = [ event.clientX, event.clientY ];
            const turn = ((this.pose.turn + across + 180) % 360 + 360) % 360 - 180;
            this.move({
                turn : +turn.toFixed(1),
                tilt : +Math.min(Math.max(this.pose.tilt + down, -90), 90).toFixed(1)
            });
        });
        if (this.subject.row.domain !== "ui")
            canvas.addEventListener("wheel", event => {
                event.preventDefault();
                this.setDistance(this.distance() * 1.0015 **
                                 (event.deltaY * (event.deltaMode ? 30 : 1)));
            }, {passive : false});
    }

    writeCaptions() {
        const {row} = this.subject;
        const most = Math.max(...row.tiers.map(tier => tier.cost.instructions));
        for (const {tier, caption} of this.tiles) {
            const variant = variantOf(this.subject, tier.name);
            caption.replaceChildren(make("header", {}, make("h2", {}, tier.name),
                                         variant && make("span", "dim", "instructions")));
            if (!variant)
                continue;
            const changes = row.changes.filter(change => change.variant === variant.stem);
            const others = Object.entries(variant.cost).slice(1).map(([ metric, cost ]) => {
                const budget = tier.budget[metric];
                return make("div", cost > budget ? "hurt" : "", make("dt", {}, spaced(metric)),
                            make("dd", {}, budget === undefined ? cost : `${cost} / ${budget}`));
            });
            const change = delta(leadingChange(changes, "instructions"), "instructions");
            caption.append(gauge(variant.cost.instructions, tier.budget.instructions, most, change),
                           make("dl", {}, others));
        }
    }

    /** Changes that come while it draws are drawn together afterwards. */
    redraw() {
        this.stale = true;
        this.element.setAttribute("aria-busy", "true");
        return this.drawing ??= this.drawWhileStale();
    }

    async drawWhileStale() {
        while (this.stale) {
            // A page that is behind the editor gets no frames, and must still follow saves.
            await new Promise(document.hidden ? resolve => resolve(0) : requestAnimationFrame);
            this.stale = false;
            const pose = {...structuredClone(this.pose), distance : this.distance()};
            for (const tile of this.tiles)
                await this.drawTile(tile, pose);
            this.wipe.draw();
        }
        this.drawing = undefined;
        this.element.setAttribute("aria-busy", "false");
    }

    /**
     * @param {Stage["tiles"][0]} tile
     * @param {Pose} pose
     */
    async drawTile(tile, pose) {
        try {
            const variant = variantOf(this.drawn, tile.tier.name);
            const drawing = this.drawn.details.drawing;
            if (!variant)
                throw new Error("Absent on this tier.");
            if (variant.pass !== "color")
                throw new Error(
                    "Not drawn: it has no color pass. `underglow preview` shows what it writes.");
            if (!drawing || !this.studio)
                throw new Error(
                    variant.code.essl
                        ? "Not drawn: try `underglow preview`, which draws more, or says why not."
                        : "Not drawn: it has no ESSL.");
            const setter = new Setter(this.drawn, variant, drawing, this.studio, pose);
            const painter = getPainter();
            const era = painter.era;
            const shot = await setter.prepare();
            // Another view has freed the painter's objects meanwhile, so this one is on its way
            // out.
            if (era === painter.era)
                painter.paint(shot, tile.canvas);
            tile.notice.textContent = "";
            tile.warning.textContent = setter.warnings.join(" ");
        } catch (error) {
            tile.notice.textContent = /** @type {Error} */ (error).message;
        }
        tile.canvas.hidden = tile.notice.textContent !== "";
    }
}
