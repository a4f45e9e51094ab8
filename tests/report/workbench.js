// A material on its own mesh, turned and tuned: node workbench.js PATH/TO/underglow
const assert = require("node:assert/strict");
const {execFileSync} = require("node:child_process");
const fs = require("node:fs");
const {patch, ring, writeGltf} = require("../meshes/shapes.js");
const {TOLERANCE, browser, underglow, textOf, click, type, distanceFromPreview, matches, runTests} =
    require("./reader.js");
const {watching} = require("./watching.js");

const source = (preview, color = "1") =>
    `return material { preview = { ${preview} }, lighting = { light.lambert {} },
    surface = { base_color = texture("t", { space = "srgb", file = "paint.png" }):sample().rgb * ${
        color} * param.float("gain", 1) * by_tier { low = 0.2, high = 1 } } }`;
const paint = colors =>
    execFileSync("convert", [ "-size", "64x64", `gradient:${colors}`, "png:-" ]);
const model = minor =>
    patch((a, b) => ring(3, minor * (0.3 + a))(a, b).map(part => part + 5), [ 48, 24 ]);
const numberIn = label => browser.run(
    label => +document.querySelector(`[aria-label="${label}, as a number"]`).value, label);
const pixels = () =>
    browser.run(() => document.querySelector("figure:last-child canvas").toDataURL());

async function openOn(preview, ...flags) {
    fs.writeFileSync("a.lua", source(preview));
    const name = `${fs.readdirSync(".").length}.html`;
    underglow(0, "report", "a.lua", "-o", name, ...flags);
    await browser.open(name);
    await browser.show("a");
}

async function mouse(type, across, more = {}) {
    const {x, y} = await browser.run(
        () => document.querySelector("figure canvas").getBoundingClientRect().toJSON());
    await browser.send(
        "Input.dispatchMouseEvent",
        {type, x : x + 20 + across, y : y + 50, button : "left", buttons : 1, ...more});
}

async function prepare() {
    fs.writeFileSync("paint.png", paint("orange-navy"));
    writeGltf("a.gltf", [ model(1) ]);
}

runTests(prepare, {
    async "a page opens as the material's preview says, or on --mesh"() {
        for (const preview of [`shape = "box", scale = vec3(1.6, 1, 1)`,
                               `mesh = "a.gltf", scale = vec3(1, 2, 0.5), distance = 30`]) {
            await openOn(preview);
            await matches("a.lua");
        }
        fs.writeFileSync("z.lua", `return project { up = "z" }`);
        await openOn("", "--mesh", "a.gltf", "--project", "z.lua");
        await matches("a.lua", "--mesh", "a.gltf", "--project", "z.lua");
    },

    async "scrolling moves the camera, dragging turns the shape, and reset undoes both"() {
        await browser.resize(1280, 900);
        await openOn(`mesh = "a.gltf"`);
        const first = await numberIn("distance");
        await mouse("mouseWheel", 0, {deltaX : 0, deltaY : 300, button : "none", buttons : 0});
        while (await numberIn("distance") === first) {
        }
        await browser.settle();
        assert.ok(await numberIn("distance") > first);
        const distance = [ "--distance", `${await numberIn("distance")}` ];
        await matches("a.lua", ...distance);
        for (const [kind, across] of [[ "mousePressed", 0 ], [ "mouseMoved", 100 ],
                                      [ "mouseReleased", 100 ]])
            await mouse(kind, across);
        await browser.settle();
        assert.ok(await numberIn("turn") > 30);
        assert.ok(await distanceFromPreview("a.lua", ...distance) > TOLERANCE / 2);
        await click("Reset view");
        await matches("a.lua");
    },

    async "a wipe shows one tier on each side of its line"() {
        await click("Wipe between two tiers");
        const sides = await browser.run(() => {
            const [wipe, ...tiers] =
                [ ".wipe canvas", "figure canvas", "figure:last-child canvas" ].map(
                    selector => document.querySelector(selector));
            const half = (canvas, left) =>
                canvas.getContext("2d").getImageData(left, 0, 190, 384).data.join();
            return [ 0, 194 ].map(left => tiers.map(tier => half(tier, left) === half(wipe, left)));
        });
        assert.deepEqual(sides, [ [ true, false ], [ false, true ] ]);
    },

    async "Copy takes the code that shows"() {
        await browser.send("Emulation.setFocusEmulationEnabled", {enabled : true});
        await browser.send("Browser.grantPermissions",
                           {permissions : [ "clipboardReadWrite", "clipboardSanitizedWrite" ]});
        await click("Copy");
        await browser.until(() =>
                                document.querySelector('[data-key="Copy"]').textContent !== "Copy");
        assert.equal(await browser.run(() => navigator.clipboard.readText()),
                     await textOf("pre.scrolls"));
    },

    async "the picture follows a material, its image and its mesh, and keeps the camera and the tuning"() {
        await watching([ "report", "a.lua", "-o", "live.html" ], async save => {
            await browser.open("live.html");
            await browser.show("a");
            await type("gain", 0.5);
            await type("distance", 25);
            writeGltf("fat.gltf", [ model(2.5) ]);
            for (const [path, contents] of [[ "a.lua", source(`mesh = "a.gltf"`, "vec3(1, 3, 0)") ],
                                            [ "paint.png", paint("white-red") ],
                                            [ "a.gltf", fs.readFileSync("fat.gltf") ]]) {
                const [before, start] = [ await pixels(), Date.now() ];
                await save(path, contents);
                await browser.until(
                    before =>
                        document.querySelector("figure:last-child canvas").toDataURL() !== before,
                    before);
                console.log(`       ${path}: drawn after ${Date.now() - start} ms`);
                await matches("a.lua", "--set", "gain=0.5", "--distance", "25");
            }
            const good = await pixels();
            await save("a.gltf", "{");
            await browser.until(() => document.querySelector("#material .alert"));
            assert.equal(await pixels(), good);
            await browser.visit("about:blank");
        });
    },

    async "preview --watch follows saves, and writes an error over the last good picture"() {
        const crop = (file, box) => execFileSync("convert", [ file, "-crop", box, "rgb:-" ]);
        fs.writeFileSync("a.lua", source(""));
        await watching([ "preview", "a.lua", "-o", "live.png" ], async save => {
            await save("paint.png", paint("green-black"));
            underglow(0, "preview", "a.lua", "-o", "good.png");
            await save("a.lua", "oops", /with errors/);
            assert.deepEqual(crop("live.png", "+0+60"), crop("good.png", "+0+60"));
            assert.deepEqual([...crop("live.png", "1x1+0+0") ].map(byte => byte > 100),
                             [ true, false, false ]);
            await save("a.lua", source(""), / ms$/);
            assert.deepEqual(fs.readFileSync("live.png"), fs.readFileSync("good.png"));
        });
    },
});
