// The web report, as its reader meets it: node page.js PATH/TO/underglow
const assert = require("node:assert/strict");
const {execFileSync} = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const {inflateSync} = require("node:zlib");
const {
    TOLERANCE,
    folder,
    browser,
    underglow,
    names,
    textOf,
    click,
    type,
    distanceFromPreview,
    matches,
    runTests
} = require("./reader.js");

const HOSTILE = "</script><!--<img src=x onerror=alert(1)>\"'\u2028";
const FILES = {
    striped : "b/set.lua",
    pair : "pair.lua",
    lamplit : "e/set.lua"
}; // The materials outside m/.

const naming = name => [FILES[name] ?? "m/set.lua", "--material", name];
const distance = name => distanceFromPreview(...naming(name));
const matchesPreview = (name, ...flags) => matches(...naming(name), ...flags);

const tests = {
    async "the table sorts and filters"() {
        assert.deepEqual(await names(), [ "glass", "haze", "lit", "panel", "rim", "shaded" ]);
        await click("Material");
        assert.deepEqual(await names(), [ "shaded", "rim", "panel", "lit", "haze", "glass" ]);
        await click("Variants");
        assert.equal((await names())[0], "lit");
        await type("Filter", "POST");
        assert.deepEqual(await names(), [ "haze" ]);
        await type("Filter", "");
        await click("Over budget");
        assert.deepEqual(await names(), [ "lit" ]);
    },

    async "a canvas matches the preview in every domain"() {
        for (const name of ["glass", "panel", "haze", "rim", "shaded", "lit"]) {
            await browser.show(name);
            await matchesPreview(name);
        }
    },

    async "sliders move the picture as the flags of preview do"() {
        await type("gain", 1.5);
        assert.ok(await distance("lit") > 5 * TOLERANCE);
        await click("box");
        await type("scale x", 2);
        await matchesPreview("lit", "--set", "gain=1.5", "--shape", "box", "--scale", "2,1,1");
    },

    async "on a phone, nothing of a material but its code scrolls sideways"() {
        await browser.resize(390, 800);
        const tooWide = await browser.run(
            () => [...document.querySelectorAll("html, #material div.scrolls")]
                      .filter(box => box.scrollWidth > box.clientWidth)
                      .map(box => box.closest("section")?.ariaLabel ?? "the page"));
        await browser.send("Emulation.clearDeviceMetricsOverride");
        assert.deepEqual(tooWide, []);
    },

    async "a preshader runs in the page, which gets ESSL whatever the targets"() {
        underglow(0, "report", "m", "--preshader", "--target", "hlsl", "-o", "preshaded.html");
        await browser.open("preshaded.html");
        await browser.show("lit");
        await type("gain", 1.5);
        await matchesPreview("lit", "--set", "gain=1.5");
        assert.doesNotMatch(await textOf("pre"), /\bsin\(/);
    },

    async "a project with Z up and reversed depth matches the preview"() {
        fs.writeFileSync("z.lua", `return project { up = "z", contract = { reversed_z = true } }`);
        underglow(0, "report", "m", "--project", "z.lua", "-o", "z.html");
        await browser.open("z.html");
        await browser.show("shaded");
        await click("torus");
        await matchesPreview("shaded", "--project", "z.lua", "--shape", "torus");
    },

    async "buffers of a material and of its engine match the preview"() {
        fs.writeFileSync("b.lua", `return project { contract = { buffers = { { name = "lights",
            count = 2, set = 0, binding = 20, slot = 11, members = { { name = "x", type = "uint" } },
            default = { { x = 2 }, { x = 1500 } } } } } }`);
        fs.mkdirSync("b");
        fs.writeFileSync("b/set.lua", `local tints = buffer("tints", { count = 1500,
            members = { { name = "color", type = "vec3" } }, default = { color = vec3(1, 0.5, 0) } })
            local pairs = buffer("pairs", { count = 3, members = { { name = "xy", type = "vec2" } },
            default = { {}, { xy = vec2(0.2, 1) }, { xy = vec2(1, 0.3) } } })
            local i = scene.lights[1.5 + world.normal.x + 0.5].x
            return material { name = "striped", surface = { base_color = tints[i].color * pairs[i].xy.xyy } }`);
        underglow(0, "report", "b", "--project", "b.lua", "-o", "b.html");
        await browser.open("b.html");
        await browser.show("striped");
        await matchesPreview("striped", "--project", "b.lua");
    },

    async "the extensions' lights, shadows and joints match the preview"() {
        fs.mkdirSync("e");
        fs.copyFileSync(path.join(__dirname, "../../examples/lighting/underglow.lua"),
                        "e/underglow.lua");
        fs.writeFileSync("e/set.lua", `return material { name = "lamplit",
            surface = { base_color = 0.4 + vec3(mesh.joints.xyz) / 8 }, lighting = { light.lambert {
            source = { light.cascaded_shadow {}, light.point_shadow {}, light.clustered {} } } } }`);
        underglow(0, "report", "e", "-o", "e.html");
        await browser.open("e.html");
        await browser.show("lamplit");
        await matchesPreview("lamplit");
    },

    async "a contract of its own matches the preview under the default one"() {
        fs.writeFileSync("own.lua", `return project { contract = { screen_origin = "top", inputs = {
            ["frame.view_projection"] = function(e) return transpose(e.frame.view) end,
            ["frame.light_direction"] = function(e) return -e.frame.light_direction end,
            ["mesh.normal"] = function(e) return e.mesh.tangent.xyz end } } }`);
        underglow(0, "report", "m", "--project", "own.lua", "-o", "own.html");
        await browser.open("own.html");
        for (const name of ["shaded", "glass", "rim"]) {
            await browser.show(name);
            await matchesPreview(name);
        }
    },

    async "a variant that WebGL 2 lacks says why, and its other tiers are drawn"() {
        fs.writeFileSync("four.lua", `
            local ids = texture("ids", { type = "uint", kind = "array", default = 64 })
            local lit = texture("a", { kind = "shadow_array" }):sample(vec3(0), { compare = 0.5 })
              * texture("b", { kind = "cube_shadow" }):sample(world.normal, { compare = 0.5 })
            local four = texture("t", { space = "linear" }):gather().x
            local shade = lit * ids:fetch(ivec3(0)).r / 256 * by_tier { low = 1, high = four }
            return material { surface = { base_color = shade } }`);
        underglow(0, "report", "four.lua", "-o", "four.html");
        await browser.open("four.html");
        await browser.show("four");
        const notices = await browser.run(
            () => [...document.querySelectorAll("figure .notice")].map(item => item.textContent));
        assert.equal(notices.filter(Boolean).length, 1);
        assert.match(notices.join(""), /^Not drawn: this variant is ESSL 310, and WebGL 2/);
    },

    async "a material from a pack says that it is not drawn"() {
        underglow(0, "build", "m/set.lua", "-o", "set.ugpack");
        underglow(0, "report", "set.ugpack", "-o", "pack.html");
        await browser.open("pack.html");
        await browser.show("glass");
        assert.match(await textOf("figure .notice"), /^Not drawn/);
    },

    async "a lone hand-written stage has its lines, and says that it is not drawn"() {
        fs.writeFileSync("a.frag", "in float x; out float o;\nvoid main() { o = sin(x); }");
        underglow(0, "report", "a.frag", "-o", "written.html");
        await browser.open("written.html");
        await browser.show("a.frag");
        assert.match(await textOf("figure .notice"), /^Not drawn.*underglow preview/);
        assert.ok((await textOf(".listing")).includes("o = sin(x)"));
    },

    async "a hand-written pair is drawn"() {
        fs.writeFileSync("pair.vert", `#version 330
            #include <underglow/engine.glsl>
            out vec2 uv;
            void main() {
                uv = ug_uv;
                gl_Position = ug_frame_view_projection * ug_object_model * vec4(ug_position, 1);
            }`);
        fs.writeFileSync("pair.frag",
                         "in vec2 uv; out vec4 o; void main() { o = vec4(uv.y, 0.2, 0, 1); }");
        fs.writeFileSync("pair.lua",
                         `return shader { vertex = "pair.vert", fragment = "pair.frag" }`);
        underglow(0, "report", "pair.lua", "-o", "pair.html");
        await browser.open("pair.html");
        await browser.show("pair");
        await matchesPreview("pair");
    },

    async "a long table holds only the rows in view, and works by keyboard"() {
        fs.writeFileSync("many.lua", `local all = {}
            for i = 1, 200 do all[i] = material { name = "m" .. i, surface = { alpha = 1 } } end
            return all`);
        underglow(0, "report", "many.lua", "-o", "many.html");
        await browser.open("many.html");
        assert.ok((await names()).length < 50);
        for (const key of ["/", "ArrowDown", "End", "Enter"])
            await browser.press(key);
        await browser.until(() => document.querySelector("#material h1"));
        assert.equal(await textOf("#material h1"), "m200");
        await browser.press("Escape");
        await browser.until(() => document.activeElement.matches("tbody a"));
        assert.equal(await textOf(":focus"), "m200");
    },

    async "a rise above the baseline shows"() {
        const source = value => `return material { name = "b", surface = { emissive = ${value} } }`;
        fs.writeFileSync("b.lua", source("mesh.color.rgb"));
        underglow(0, "check", "b.lua", "--baseline", "costs.txt", "--update");
        fs.writeFileSync("b.lua", source("pow(mesh.color.rgb, screen.uv.xyx)"));
        underglow(0, "report", "b.lua", "--baseline", "costs.txt", "-o", "b.html");
        await browser.open("b.html");
        assert.match(await textOf("tbody .delta"), /^▲ \d+$/);
        await browser.show("b");
        const [before, now, change] = await browser.run(
            () => [...document.querySelector(".changes tbody tr").cells].slice(2).map(
                cell => cell.textContent));
        assert.equal(change, `▲ ${now - before}`);
    },

    async "the lint's findings are in the table, which sorts and filters by them"() {
        const lit = (name, keys) =>
            `material { name = "${name}", ${keys}, lighting = { light.lambert {} } },`;
        const unread = name => `param.float("${name}", 0) * 0`;
        fs.writeFileSync("lint.lua", [
            "return {", lit("clean", "budget = 1"), lit("coal", "surface = { base_color = 0 }"),
            lit("idle", `surface = { emissive = ${unread("<img src=x>")} + ${unread("b")} }`), "}"
        ].join("\n"));
        underglow(0, "report", "lint.lua", "-o", "lint.html");
        await browser.open("lint.html");
        await click("With lint");
        await click("Findings");
        assert.deepEqual(await names(), [ "coal", "idle" ]);
        await click("Findings");
        assert.deepEqual(await names(), [ "idle", "coal" ]);
        await type("Filter", "albedo");
        assert.deepEqual(await names(), [ "coal" ]);
        assert.equal(await textOf("tbody .rules"), "1albedo");
        await browser.show("idle");
        assert.match(await textOf("#material .findings"), /'<img src=x>'.*remove it.*lint.lua:4/);
    },

    async "hostile text stays text, and a file that fails says so"() {
        fs.mkdirSync("bad");
        const name = `bad/${HOSTILE.replace("/", "")}.lua`;
        fs.writeFileSync(
            name, Buffer.concat([ Buffer.from(`error([[${HOSTILE}]]) -- `), Buffer.of(0xff) ]));
        underglow(1, "report", "bad", "-o", "bad.html");
        await browser.open("bad.html");
        const [shown] = await names();
        assert.ok(shown.startsWith(name.slice(0, name.indexOf("\u2028"))));
        await browser.show(shown);
        assert.ok((await textOf(".findings")).includes(HOSTILE.slice(0, -1)));
        assert.equal(await textOf(".listing code"), `error([[${HOSTILE}]]) -- \\xff`);
        assert.equal(await browser.run(() => document.images.length), 0);
    },

    "the bytes repeat, and hold no absolute path"() {
        underglow(0, "report", "m", "-j1", "-o", "again.html");
        assert.ok(fs.readFileSync("again.html").equals(fs.readFileSync("report.html")));
        underglow(1, "report", path.resolve("m"), path.resolve("bad"), "-o", "absolute.html");
        const chunks = fs.readFileSync("absolute.html", "utf8").match(/(?<=text\/plain">)[^<]+/g);
        const data = Buffer.concat(chunks.map(chunk => inflateSync(Buffer.from(chunk, "base64"))));
        assert.ok(data.includes("m/set.lua") && !data.includes(path.basename(folder)));
    },
};

async function prepare() {
    fs.cpSync(path.join(__dirname, "materials"), "m", {recursive : true});
    execFileSync("convert", [ "-size", "512x512", "gradient:orange-navy", "m/paint.png" ]);
    underglow(0, "report", "m", "-o", "report.html");
    await browser.open("report.html");
}

runTests(prepare, tests);
