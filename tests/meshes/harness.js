// For tests whose argument is the program. They run in an empty folder.
const assert = require("node:assert/strict");
const {execFileSync, spawnSync} = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

const program = path.resolve(process.argv[2]);

/** Returns all that it prints. */
function underglow(status, ...words) {
    const result = spawnSync(program, words, {encoding : "utf8"});
    assert.equal(result.status, status, result.stderr);
    return result.stdout + result.stderr;
}

/** An image's grey values from 0 to 1, as ImageMagick reads them. */
function greysOf(file) {
    const bytes = execFileSync(
        "convert",
        [ file, "-channel", "R", "-separate", "-depth", "16", "-endian", "LSB", "gray:-" ],
        {maxBuffer : 1e8});
    return Array.from({length : bytes.length / 2}, (_, i) => bytes.readUInt16LE(2 * i) / 65535);
}

function runTests(tests) {
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), "meshes-"));
    for (const [name, test] of Object.entries(tests))
        try {
            process.chdir(fs.mkdtempSync(path.join(folder, "test-")));
            test();
            console.log(`ok     ${name}`);
        } catch (error) {
            console.log(`FAILED ${name}\n${error.stack}`);
            process.exitCode = 1;
        }
    fs.rmSync(folder, {recursive : true});
}

module.exports = {
    underglow,
    greysOf,
    runTests
};
