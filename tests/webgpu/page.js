// The WebGPU page in Chromium, held to `underglow preview`: node page.js PATH/TO/underglow
const assert = require("node:assert/strict");
const {execFileSync} = require("node:child_process");
const {once} = require("node:events");
const fs = require("node:fs");
const http = require("node:http");
const os = require("node:os");
const path = require("node:path");
const {pathToFileURL} = require("node:url");
const {Browser, distanceFromTile} = require("../browser.js");

const TILE = 256;
const TOLERANCE = 1; // The mean difference from `preview`, in sRGB bytes.
const EXAMPLES = [ "character", "standard", "smoke", "resource_globe", "deferred_wall" ];
const TYPES = {
    ".html" : "text/html",
    ".js" : "text/javascript",
    ".css" : "text/css"
};

const program = path.resolve(process.argv[2]);
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "webgpu-"));
process.chdir(folder);
// Without Vulkan, a page loses its device as soon as it draws to a canvas.
const browser = new Browser(path.join(folder, "profile"), [
    "--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader", "--enable-features=Vulkan",
    "--use-vulkan=swiftshader", "--hide-scrollbars"
]);

/** A change to one of the page's files, as it is served. */
let planted;

const server = http.createServer((request, response) => {
    const file = path.join(folder, new URL(request.url, "http://page").pathname);
    fs.readFile(file, (error, bytes) => {
        if (planted && file.endsWith(planted.file))
            bytes = `${bytes}`.replace(planted.from, planted.to);
        response.writeHead(
            error ? 404 : 200,
            {"content-type" : TYPES[path.extname(file)] ?? "", "cache-control" : "no-store"});
        response.end(bytes);
    });
});

const underglow = (...words) => execFileSync(program, words, {encoding : "utf8", stdio : "pipe"});
const sourceOf = name =>
    EXAMPLES.includes(name) ? `examples/materials/${name}.lua` : "own/bound.lua";
const message = () => browser.textOf("#message");

async function open(query) {
    const {port} = server.address();
    await browser.visit(`http://127.0.0.1:${port}/examples/hosts/webgpu/index.html?${query}`);
    await browser.settle();
}

async function pick(id, ...files) {
    const {result : {objectId}} =
        await browser.send("Runtime.evaluate", {expression : `document.getElementById("${id}")`});
    await browser.send("DOM.setFileInputFiles",
                       {objectId, files : files.map(file => path.resolve(file))});
    await browser.until(id => !document.getElementById(id).value, id);
    await browser.settle();
}

async function set(selector, value) {
    await browser.run((selector, value) => {
        const input = document.querySelector(selector);
        input.value = value;
        for (const type of ["input", "change"])
            input.dispatchEvent(new Event(type, {bubbles : true}));
    }, selector, value);
    await browser.settle();
}

async function choose(value) {
    await browser.run(value => document.querySelector(`form [value="${value}"]`).click(), value);
    await browser.settle();
}

async function picture() {
    assert.equal(await message(), "");
    const address = await browser.run(async () => {
        await new Promise(requestAnimationFrame);
        return document.querySelector("canvas").toDataURL();
    });
    return address.split(",")[1];
}

const previews = new Map();

/** How far the canvas is from what `preview` draws with these flags. */
async function distance(name, tier, ...flags) {
    const key = [ name, tier, ...flags ].join(" ");
    if (!previews.has(key)) {
        previews.set(key, `preview${previews.size}.png`);
        underglow("preview", sourceOf(name), "--material", name, "--tier", tier, "--size",
                  `${TILE}`, ...name === "character" ? [ "--shape", "sphere" ] : [], "--set",
                  "frame.time=0", "-o", previews.get(key), ...flags);
    }
    const found = distanceFromTile(await picture(), previews.get(key), TILE);
    console.log(`       ${key}: ${found.toFixed(2)} from the preview`);
    return found;
}

const matchesPreview = async (...words) => assert.ok(await distance(...words) < TOLERANCE);
const differsFromPreview = async (...words) => assert.ok(await distance(...words) > 2 * TOLERANCE);

async function showsRed(x, y, linear) {
    const [red] = execFileSync("convert", [ "png:-", "-crop", `1x1+${x}+${y}`, "rgb:-" ],
                               {input : Buffer.from(await picture(), "base64")});
    assert.ok(Math.abs(red - 255 * (1.055 * linear ** (1 / 2.4) - 0.055)) < 2, `${red}`);
}

async function saysInPlaceOfAPicture(pattern) {
    assert.match(await message(), pattern);
    assert.equal(await browser.run(() => document.querySelector("canvas").checkVisibility()),
                 false);
}

const tests = {
    async "examples match the preview on several tiers"() {
        await open("pack=/examples.ugpack&textures=/examples/textures&tier=minimal");
        assert.equal(await browser.run(() => document.forms[0].tier.value), "minimal");
        for (const chosen of ["character minimal", "character high", "smoke low", "smoke high",
                              "resource_globe medium", "standard medium"]) {
            const [name, tier] = chosen.split(" ");
            await set("#material", name);
            await choose(tier);
            await matchesPreview(name, tier);
        }
    },

    async "options and parameters move the picture as the flags of preview do"() {
        await set('[type="color"][aria-label="base_color"]', "#ff8040");
        await set('[aria-label="base_color 3"]', 0.4);
        await set('[type="range"][aria-label="metallic"]', 0.8);
        await set('[type="number"][aria-label="night"]', -5);
        const flags = [ "--set", "base_color=#ff804066", "--set", "metallic=0.8" ];
        await matchesPreview("standard", "medium", ...flags);
        await choose("masked");
        await differsFromPreview("standard", "medium", ...flags);
        await matchesPreview("standard", "medium", ...flags, "--option", "masked");
    },

    async "the counts are those of the chosen variant"() {
        const table = underglow("explain", sourceOf("standard"), "--preshader", "--tier", "medium",
                                "--option", "masked");
        const [, budget, fragment, vertex] = table.match(/budget (\d+).*?^total +(\d+) +(\d+)/ms);
        assert.match(
            await browser.textOf("#counts"),
            new RegExp(`^instructions${fragment} / ${budget}vertex instructions${vertex}\\D`));
    },

    async "a picked pack's buffers, textures, instances and blends match the preview"() {
        await open("");
        await saysInPlaceOfAPicture(/^Open a pack/);
        await pick("pack", "own.ugpack");
        await set("#material", "textured");
        assert.match(await browser.textOf("#notes"), /faces has its default colour.*faces\.png/);
        await pick("images", "own/faces.png");
        assert.equal(await browser.textOf("#notes"), "");
        for (const name of ["textured", "buffered", "shown", "alpha", "premultiplied", "additive",
                            "multiply", "multiply_2x"]) {
            await set("#material", name);
            await matchesPreview(name, "high");
        }
        await set("#material", "hidden");
        await differsFromPreview("shown", "high");
        await set("#material", "crowd");
        await matchesPreview("crowd", "high");
        await choose("instanced");
        await set('[aria-label="tint"]', "#ff0080");
        await set('[aria-label="stops"]', -0.25);
        await matchesPreview("crowd", "high", "--set", "tint=#ff0080", "--set", "stops=-0.25");
    },

    async "an alpha of a half covers half of a pixel's samples"() {
        await set("#material", "covered");
        const background = 0.0475;
        await showsRed(TILE / 2, TILE / 2, (1 + background) / 2);
    },

    async "a post-process reads the scene, and may encode its own colour"() {
        await set("#material", "dimmed");
        const topLeftOfScene = 0.045;
        await showsRed(0, 0, topLeftOfScene / 2);
        await set("#material", "encoded");
        await matchesPreview("encoded", "high");
    },

    async "a fault that is planted in the page is found"() {
        const faults = {
            crowd : {file : "blocks.js", from : "of steps", to : "of []"},
            textured : {file : "textures.js", from : '"rgba8unorm-srgb"', to : '"rgba8unorm"'},
        };
        for (const name in faults) {
            planted = faults[name];
            await open(`pack=/own.ugpack&material=${name}&textures=/own`);
            planted = undefined;
            assert.equal(await browser.textOf("#notes"), "");
            await differsFromPreview(name, "high");
        }
    },

    async "what cannot be drawn is a message, and takes the last picture away"() {
        await open("pack=/examples.ugpack&material=deferred_wall");
        await saysInPlaceOfAPicture(/deferred_wall has no color pass/);
        await set("#material", "smoke");
        await picture();
        const whole = fs.readFileSync("own.ugpack");
        fs.writeFileSync("damaged.ugpack", whole.map((byte, i) => byte ^ (i === 5000)));
        await pick("pack", "damaged.ugpack");
        await saysInPlaceOfAPicture(/checksum/);
        await pick("pack", path.join(__dirname, "../fixtures/format1.ugpack"));
        await saysInPlaceOfAPicture(/no WGSL for lantern. Build it with --target wgsl/);
        assert.match(await browser.textOf("#counts"), /instructions\d+/);
        await choose("low");
        await saysInPlaceOfAPicture(/lantern is cosmetic/);
        await open("pack=/own.ugpack&material=<img src=x>");
        await saysInPlaceOfAPicture(/no material <img src=x>\. It has additive/);
        // The browser logs the failed request, which may cut the wait short.
        await open("pack=/missing.ugpack").catch(() => browser.settle());
        await saysInPlaceOfAPicture(/missing.ugpack: the server answers 404/);
        browser.errors.splice(0);
    },

    async "without WebGPU the page says so, and still shows the counts"() {
        await browser.send("Page.addScriptToEvaluateOnNewDocument",
                           {source : "delete Navigator.prototype.gpu"});
        await open("");
        await saysInPlaceOfAPicture(/has no WebGPU/);
        await pick("pack", "own.ugpack");
        await saysInPlaceOfAPicture(/has no WebGPU/);
        assert.match(await browser.textOf("#counts"), /instructions\d+/);
    },

    async "opened as a file, the page says that it needs a server"() {
        await browser.visit(pathToFileURL("examples/hosts/webgpu/index.html").href);
        await saysInPlaceOfAPicture(/web server/);
        browser.errors.splice(0);
    },
};

async function main() {
    fs.symlinkSync(path.join(__dirname, "../../examples"), "examples");
    fs.cpSync(path.join(__dirname, "materials"), "own", {recursive : true});
    const faces = [ "red", "green", "orange", "blue", "white", "purple" ];
    execFileSync(
        "convert",
        [ "-size", "8x8", ...faces.map(color => `xc:${color}`), "+append", "PNG24:own/faces.png" ]);
    const flags = [ "--target", "wgsl", "--preshader" ];
    underglow("build", ...EXAMPLES.map(sourceOf), ...flags, "-o", "examples.ugpack");
    underglow("build", "own/bound.lua", ...flags, "-o", "own.ugpack");

    await once(server.listen(0, "127.0.0.1"), "listening");
    await browser.visit("about:blank");
    // The page's margins are 16 pixels, and it holds time still for those who ask for less motion.
    await browser.send("Emulation.setDeviceMetricsOverride",
                       {width : TILE + 32, height : 40, deviceScaleFactor : 1, mobile : false});
    await browser.send("Emulation.setEmulatedMedia",
                       {features : [ {name : "prefers-reduced-motion", value : "reduce"} ]});
    await browser.runTests(tests);
}

main().finally(async () => {
    await browser.close();
    server.close();
    fs.rmSync(folder, {recursive : true, maxRetries : 5});
});
