// A reader of the report, in an empty folder. A test's arguments are the program, and "firefox" if
// it is not to use Chromium.
const assert = require("node:assert/strict");
const {spawnSync} = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const {pathToFileURL} = require("node:url");
const {Browser, distanceFromTile} = require("../browser.js");
const {Firefox} = require("./firefox.js");

const TILE = 384;
const TOLERANCE = 1; // The mean difference from `preview`, in sRGB bytes.

class Reader extends(process.argv[3] === "firefox" ? Firefox : Browser) {
    async open(path) {
        await this.visit(pathToFileURL(path).href);
        await this.until(() => document.querySelector("#overview:not([hidden]) tbody a") !== null);
    }

    async reload() {
        await this.run(() => {
            document.body.id = "stale";
            setTimeout(() => location.reload());
        });
        const isBack = () =>
            !document.querySelector("#stale") && !!document.querySelector("main:not([hidden])");
        while (!await this.run(isBack).catch(() => false)) {
        }
        await this.settle();
    }

    async show(name) {
        await this.run(name => location.hash = encodeURIComponent(name), name);
        await this.until(name => document.querySelector("#material h1")?.textContent === name,
                         name);
        await this.settle();
    }
}

const program = path.resolve(process.argv[2]);
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "report-"));
process.chdir(folder);
const browser = new Reader(path.join(folder, "profile"));

function underglow(status, ...words) {
    const result = spawnSync(program, words, {encoding : "utf8"});
    assert.equal(result.status, status, result.stderr);
}

const names = () =>
    browser.run(() => [...document.querySelectorAll("tbody a")].map(link => link.textContent));
const textOf = selector => browser.textOf(selector);

async function click(text) {
    await browser.run(text => [...document.querySelectorAll("main:not([hidden]) button")]
                                  .find(button => button.textContent.endsWith(text))
                                  .click(),
                      text);
    await browser.settle();
}

async function type(label, value) {
    await browser.run((label, value) => {
        const input = document.querySelector(`input[aria-label^="${label}"]:not([type="range"])`);
        input.focus();
        input.value = value;
        input.dispatchEvent(new Event("input"));
    }, label, value);
    await browser.settle();
}

/** How far the highest tier's canvas is from the picture that `preview` draws with these words. */
async function distanceFromPreview(...words) {
    underglow(0, "preview", ...words, "--tier", "high", "--size", `${TILE}`, "-o", "preview.png");
    assert.equal(await textOf("figure:last-child .notice"), "");
    const address =
        await browser.run(() => document.querySelector("figure:last-child canvas").toDataURL());
    return distanceFromTile(address.split(",")[1], "preview.png", TILE);
}

async function matches(...words) {
    const found = await distanceFromPreview(...words);
    console.log(`       ${words.join(" ")}: ${found.toFixed(2)} from the preview`);
    assert.ok(found < TOLERANCE);
}

function runTests(prepare, tests) {
    prepare().then(() => browser.runTests(tests)).finally(async () => {
        await browser.close();
        fs.rmSync(folder, {recursive : true, maxRetries : 5});
    });
}

module.exports = {
    TOLERANCE,
    program,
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
};
