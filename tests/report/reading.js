// What the report does without WebGL: node reading.js PATH/TO/underglow [firefox]
const assert = require("node:assert/strict");
const {spawnSync} = require("node:child_process");
const fs = require("node:fs");
const {program, browser, underglow, names, textOf, click, type, runTests} = require("./reader.js");
const {watching} = require("./watching.js");

const COPIES =
    [ "001", "002", "001_Variant_With_A_Long_Tail_A", "001_Variant_With_A_Long_Tail_B" ].map(
        tail => `M_Copper_Aged_${tail}`);
const waves = (value, count) => "sin(".repeat(count) + value + ")".repeat(count);

/** By name: the keys at the baseline, and now. */
const CHANGES = {
    grown : [ 1, 49 ].map(count => `surface = { emissive = vec3(${waves("mesh.uv.x", count)}) }`),
    shrunk : [ 9, 2 ].map(count => `surface = { emissive = vec3(${waves("mesh.uv.x", count)}) }`),
    // These two are cheaper in the column that shows, and hurt elsewhere.
    in_vertex : [ [ 9, 1 ], [ 2, 8 ] ].map(
        ([ pixel, vertex ]) => `surface = { emissive = vec3(${
            waves("screen.uv.x", pixel)} + per_vertex(${waves("mesh.uv.x", vertex)})) }`),
    in_option : [ [ 30, 2 ], [ 20, 5 ] ].map(
        ([ on, off ]) => `surface = { emissive = vec3(option("a") and ${
            waves("mesh.uv.x", on)} or ${waves("mesh.uv.x", off)}) }`),
    ...Object.fromEntries(COPIES.map(
        name =>
            [name,
             Array(2).fill(
                 `budget = 1, lighting = { light.lambert {} }, surface = { base_color = 0 + param.float("idle", 0) * 0 }`)]))
};

const TUNED = `local shade = require("_shade")
return material { defaults = { kept = 3 }, lighting = { light.lambert {},
  light.specular { model = "blinn_phong" } },
  surface = { base_color = shade * param.float("gain", 0.5, { min = 0, max = 2 }) * float(param.int("steps", 3))
    * param.float("lift", -4) * param.color("glow", vec3(6, 3, 0)) * param.float("kept", 1)
    * param.color("pair", { "#ff0000", "#0000ff" }, { count = 2 })[mesh.uv.x * 2] + param.float("unread", 1) * 0 } }`;

function writeChanges(when) {
    for (const [name, keys] of Object.entries(CHANGES))
        fs.writeFileSync(`m/${name}.lua`, `return material { ${keys[when]} }`);
}

async function prepare() {
    fs.mkdirSync("m");
    fs.writeFileSync(
        "m/_shade.lua",
        "return sin(sin(sin(sin(sin(sin(sin(sin(sin(sin(sin(sin(screen.uv.x))))))))))))");
    fs.writeFileSync("m/tuned.lua", TUNED);
    writeChanges(0);
    spawnSync(program, [ "check", "m", "--baseline", "costs.txt", "--update" ]);
    writeChanges(1);
    fs.writeFileSync("m/_broken.lua", "error('the module is broken')");
    for (const name of ["first", "second"])
        fs.writeFileSync(`m/${name}.lua`, `return require("_broken")`);
    underglow(1, "report", "m", "--baseline", "costs.txt", "-o", "report.html");
    await browser.open("report.html");
    await browser.resize(1280, 1100);
}

/** In the page: text that a box around it cuts, unless that box scrolls sideways. */
function findCutText() {
    const walker = document.createTreeWalker(document.querySelector("main:not([hidden])"),
                                             NodeFilter.SHOW_TEXT);
    const cut = [];
    while (walker.nextNode()) {
        const range = document.createRange();
        range.selectNode(walker.currentNode);
        const text = range.getBoundingClientRect();
        const {parentElement, data} = walker.currentNode;
        if (!text.width || !data.trim() || parentElement.closest(".unseen, .scrolls, select, pre"))
            continue;
        for (let box = parentElement; box; box = box.parentElement) {
            const {left, right} = box.getBoundingClientRect();
            if ((box.matches("td, button, html") ||
                 getComputedStyle(box).overflowX !== "visible") &&
                (text.left < left - 1 || text.right > right + 1))
                cut.push(data);
        }
    }
    const fields = [...document.querySelectorAll('main:not([hidden]) input[type="number"]') ];
    return [
        ...cut, ...fields.filter(field => field.scrollWidth > field.clientWidth + 1)
                    .map(field => field.value)
    ];
}

const valueOf = label => browser.run(
    label => document.querySelector(`input[aria-label^="${label}"]:not([type="range"])`).value,
    label);
const rowText = name => browser.run(name => [...document.querySelectorAll("tbody a")]
                                                .find(link => link.textContent === name)
                                                .closest("tr")
                                                .innerText,
                                    name);

async function showTable() {
    await browser.run(() => location.hash = "");
    await browser.until(() => !document.querySelector("#overview").hidden);
}

runTests(prepare, {
    async "no figure or name is cut, and no failure or finding vanishes, from 360 to 1920 px"() {
        for (const width of [360, 390, 600, 768, 975, 977, 1024, 1280, 1920]) {
            await browser.resize(width, 1900);
            await browser.run(() =>
                                  new Promise(resolve => requestAnimationFrame(() => resolve(0))));
            await showTable();
            assert.deepEqual(await browser.run(findCutText), [], `at ${width}`);
            assert.match(await rowText("grown"), /▲ \d\d\b/);
            assert.match(await rowText(COPIES[3]), /budget/);
            assert.match(await rowText("m/first.lua"), /did not compile/);
            for (const name of width < 1000 ? [ "tuned", COPIES[3] ] : [ "grown" ]) {
                await browser.show(name);
                assert.deepEqual(await browser.run(findCutText), [], `${name} at ${width}`);
            }
        }
        await browser.resize(1280, 1100);
        await showTable();
    },

    async "the rows that show a rise are those that check calls hurt, and they sort first"() {
        const verdict =
            spawnSync(program, [ "check", "m", "--baseline", "costs.txt", "--format", "json" ],
                      {encoding : "utf8"});
        const hurt = [...new Set(JSON.parse(verdict.stdout)
                                     .changes.filter(one => one.change === "hurt")
                                     .map(one => one.material)) ];
        assert.deepEqual(hurt.sort(), [ "grown", "in_option", "in_vertex" ]);
        for (const name of await names()) {
            assert.equal((await rowText(name)).includes("▲"), hurt.includes(name), name);
            assert.equal((await rowText(name)).includes("▼"), name === "shrunk", name);
        }
        await click("Growth");
        const sorted = await names();
        assert.deepEqual([ sorted[0], sorted.slice(0, 3).sort(), sorted.at(-1) ],
                         [ "grown", hurt, "shrunk" ]);
    },

    async "each file that failed through a module shows its error"() {
        for (const name of ["m/first.lua", "m/second.lua"]) {
            await browser.show(name);
            assert.match(await textOf("#material .findings"), /the module is broken/);
        }
    },

    async "a control shows the value that is drawn, or says why it is idle"() {
        await browser.show("tuned");
        assert.deepEqual(
            [
                await valueOf("lift"), await valueOf("glow intensity"), await valueOf("pair[1]"),
                await valueOf("pair[2]")
            ],
            [ "-4", "6", "#ff0000", "#0000ff" ]);
        for (const [label, typed, drawn] of [[ "gain", 9, "2" ], [ "steps", 4.6, "5" ],
                                             [ "lift", -70, "-70" ]]) {
            await type(label, typed);
            await browser.run(() => document.activeElement.blur());
            assert.equal(await valueOf(label), drawn);
            assert.equal(
                await browser.run(
                    label => document.querySelector(`input[aria-label="${label}"]`).value, label),
                drawn);
        }
        const idle = await browser.run(() => [...document.querySelectorAll(".setting")]
                                                 .filter(one => one.lastChild.textContent)
                                                 .map(one => one.innerText.replace(/\s+/g, " ")));
        assert.equal(idle.length, 2, idle);
        assert.match(idle.join(), /^unread No tier reads it.*time No tier reads the time/);
    },

    async "Escape in a field cancels that edit alone"() {
        await type("gain", 0.25);
        await browser.press("Escape");
        assert.deepEqual(
            [ await valueOf("gain"), await valueOf("steps"), await textOf("#material h1") ],
            [ "2", "5", "tuned" ]);
    },

    async "tuning, sorting and the metric survive Back and a reload"() {
        await showTable();
        await browser.run(() => {
            document.querySelector("#metric").value = "scalar_ops";
            document.querySelector("#metric").dispatchEvent(new Event("change"));
        });
        const order = await names();
        await browser.reload();
        assert.deepEqual(
            [ await names(), await browser.run(() => document.querySelector("#metric").value) ],
            [ order, "scalar_ops" ]);
        assert.equal(order[0], "grown");
        await browser.run(() => history.back());
        await browser.until(() => document.querySelector("#material h1"));
        assert.equal(await valueOf("lift"), "-70");
    },

    async "the copied Lua gives the values back, and reset drops them"() {
        await type("pair[2]", "#00ff00");
        fs.writeFileSync("m/tuned.lua",
                         TUNED.replace("defaults = { kept = 3 },", await textOf("pre.lua")));
        await click("Reset values");
        assert.deepEqual(
            [
                await valueOf("gain"),
                await browser.run(() => document.querySelector("pre.lua").hidden)
            ],
            [ "0.5", true ]);
        underglow(0, "report", "m/tuned.lua", "-o", "pasted.html");
        await browser.open("pasted.html");
        await browser.show("tuned");
        const values = [];
        for (const label of ["gain", "steps", "lift", "kept", "pair[1]", "pair[2]"])
            values.push(await valueOf(label));
        assert.deepEqual(values, [ "2", "5", "-70", "3", "#ff0000", "#00ff00" ]);
    },

    async "lines add up to the total, on one scale of heat, and a term leads to its line"() {
        const cells = await browser.run(
            () => [...document.querySelectorAll(".listing td.heat:nth-child(3)")]
                      .map(cell => [+cell.textContent, +cell.style.getPropertyValue("--heat"),
                                    cell.closest("table").dataset.source])
                      .filter(([ cost ]) => cost));
        assert.equal(new Set(cells.map(cell => cell[2])).size, 2);
        const slopes = cells.map(([ cost, heat ]) => (heat - 0.1) / cost);
        assert.ok(Math.max(...slopes) - Math.min(...slopes) < 1e-9);
        const rest = await browser.run(() => [...document.querySelectorAll(".sums tr")]
                                                 .find(row => /^On no line/.test(row.textContent))
                                                 ?.lastChild.textContent ??
                                             0);
        assert.equal(cells.reduce((sum, [ cost ]) => sum + cost, +rest),
                     +await textOf("figure:last-child .figures b"));
        assert.match(await textOf('[aria-label="Cost by term"]'),
                     /base is work outside every term/);
        await click("specular");
        assert.match(await browser.run(() => document.activeElement.textContent), /light.specular/);
    },

    async "an address that matches nothing says so"() {
        await browser.run(() => location.hash = "%E0nobody");
        await browser.until(() => !document.querySelector("#lost").hidden);
        assert.match(await textOf("#lost"), /no material called “%E0nobody”/);
    },

    async "the keyboard's focus stays in view"() {
        fs.writeFileSync("many.lua", `local all = {}
            for i = 1, 100 do all[i] = material { name = "m" .. i } end
            return all`);
        underglow(0, "report", "many.lua", "-o", "many.html");
        await browser.resize(1280, 600);
        await browser.open("many.html");
        await browser.press("/");
        for (const key
                 of ["ArrowDown", "End", ...Array(14).fill("ArrowUp"), ...Array(10).fill("Tab")]) {
            await browser.press(key);
            assert.ok(await browser.run(() => {
                const {left, top, bottom} = document.activeElement.getBoundingClientRect();
                return [ top + 2, bottom - 2 ].every(y => document.elementFromPoint(left + 2, y) ===
                                                          document.activeElement);
            }),
                      key);
        }
    },

    async "under --watch the page follows saves, and keeps the last good state beside an error"() {
        fs.mkdirSync("w");
        const source = name => `return material { surface = { emissive = vec3(param.float("${
            name}", 1) * param.float("gain", 1)) } }`;
        const has = (selector, text) => browser.until(
            (selector, text) => document.querySelector(selector)?.textContent.includes(text),
            selector, text);
        fs.writeFileSync("w/a.lua", source("first"));
        fs.writeFileSync("w/b.lua",
                         "return material { budget = 1, lighting = { light.lambert {} } }");
        await watching([ "report", "w", "-o", "live #1.html" ], async save => {
            await browser.open("live #1.html");
            await browser.show("a");
            await type("gain", 0.25);
            await save("w/a.lua", source("second"), /^compiled 1 file/);
            await has(".controls", "second");
            await save("w/a.lua", "return material { oops }\n+");
            await has(".alert:not([hidden])", "w/a.lua:2");
            assert.equal(await valueOf("second"), "1");
            await save("w/a.lua", source("third"));
            await has(".controls", "third");
            assert.deepEqual(
                [
                    await valueOf("gain"),
                    await browser.run(() => document.querySelectorAll("#material .alert").length)
                ],
                [ "0.25", 0 ]);
            await showTable();
            assert.match(await rowText("b"), /budget/);
            await save("w/c.lua", source("new"));
            await has("tbody", "w/c.lua");
        });
        assert.ok(!fs.existsSync("live #1.html.news.js"));
        browser.errors.length = 0;
        while (await textOf("#following") !== "the watch has ended") {
        }
        await browser.open("many.html");
        assert.ok(browser.errors.splice(0).every(error => error.includes("ERR_FILE_NOT_FOUND")));
    },
});
