// A command under --watch.
const {spawn} = require("node:child_process");
const {once} = require("node:events");
const fs = require("node:fs");
const readline = require("node:readline");
const {program} = require("./reader.js");

/** Gives `test` a function that saves a file, and waits for a round whose line matches. */
async function watching(words, test) {
    const child = spawn(program, [...words, "--watch" ], {stdio : [ "ignore", "pipe", "ignore" ]});
    const rounds = readline.createInterface({input : child.stdout})[Symbol.asyncIterator]();
    try {
        await rounds.next();
        await test(async (path, contents, wanted = /./) => {
            fs.writeFileSync("saving.tmp", contents);
            fs.renameSync("saving.tmp", path);
            // A file that was saved just before the watch began may take a round of its own.
            while (!wanted.test((await rounds.next()).value)) {
            }
        });
    } finally {
        child.kill();
        await once(child, "close");
    }
}

module.exports = {watching};
