// For the tests of web pages: headless Chromium, driven by the DevTools protocol over a pipe.
const assert = require("node:assert/strict");
const {execFileSync, spawn} = require("node:child_process");
const {once} = require("node:events");

const FLAGS = [
    "--headless", "--remote-debugging-pipe", "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader", "--disable-background-networking", "--disable-component-update",
    "--disable-dev-shm-usage", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ...process.getuid() === 0 ? [ "--no-sandbox" ] : []
];

/** What any browser can do, given `run`. */
class Driver {
    constructor() {
        this.waiting = [];
        this.errors = [];
    }

    async until(condition, ...values) {
        // The limit only ends a hang.
        for (let round = 0; !await this.run(condition, ...values); round++) {
            assert.ok(round < 6000, `never true: ${condition}`);
            if (this.errors.length)
                throw new Error(this.errors.splice(0).join("\n"));
            await new Promise(resolve => setTimeout(resolve, 30));
        }
    }

    /** Waits until nothing in the page says that it is busy. */
    settle() {
        return this.until(() => !document.querySelector('[aria-busy="true"]'));
    }

    textOf(selector) {
        return this.run(selector => document.querySelector(selector).textContent, selector);
    }

    /**
     * Runs each function of an object, and fails those after which the page has logged an error.
     */
    async runTests(tests) {
        for (const [name, test] of Object.entries(tests))
            try {
                await test();
                assert.deepEqual(this.errors.splice(0), []);
                console.log(`ok     ${name}`);
            } catch (error) {
                console.log(`FAILED ${name}\n${error.stack}`);
                process.exitCode = 1;
            }
    }
}

class Browser extends Driver {
    constructor(profile, flags = []) {
        super();
        this.child = spawn("chromium", [...FLAGS, ...flags, `--user-data-dir=${profile}` ],
                           {stdio : [ "ignore", "ignore", "ignore", "pipe", "pipe" ]});
        let unread = "";
        this.child.stdio[4].setEncoding("utf8").on("data", text => {
            const messages = (unread + text).split("\0");
            unread = messages.pop();
            messages.forEach(message => this.receive(JSON.parse(message)));
        });
    }

    receive({id, result, error, method, params}) {
        if (id !== undefined)
            return error ? this.waiting[id].reject(new Error(error.message))
                         : this.waiting[id].resolve(result);
        if (method === "Page.loadEventFired")
            this.loaded?.();
        // WebGL reports its errors as warnings.
        if (method === "Runtime.exceptionThrown" || method === "Runtime.consoleAPICalled" ||
            (method === "Log.entryAdded" &&
             (params.entry.level === "error" || /INVALID_/.test(params.entry.text))))
            this.errors.push(JSON.stringify(params));
    }

    send(method, params = {}) {
        return new Promise((resolve, reject) => {
            const id = this.waiting.push({resolve, reject}) - 1;
            this.child.stdio[3].write(
                JSON.stringify({id, method, params, sessionId : this.sessionId}) + "\0");
        });
    }

    async visit(url) {
        if (!this.sessionId) {
            const {targetId} = await this.send("Target.createTarget", {url : "about:blank"});
            this.sessionId =
                (await this.send("Target.attachToTarget", {targetId, flatten : true})).sessionId;
            await Promise.all(
                [ "Runtime", "Log", "Page" ].map(domain => this.send(`${domain}.enable`)));
        }
        const loaded = new Promise(resolve => this.loaded = resolve);
        await this.send("Page.navigate", {url});
        await loaded;
    }

    /** Runs a function in the page. */
    async run(action, ...values) {
        const {result, exceptionDetails} = await this.send("Runtime.evaluate", {
            expression : `(${action})(...${JSON.stringify(values)})`,
            awaitPromise : true,
            returnByValue : true
        });
        if (exceptionDetails)
            throw new Error(exceptionDetails.exception.description);
        return result.value;
    }

    async press(key) {
        const windowsVirtualKeyCode =
            {Tab : 9, Enter : 13, Escape : 27, End : 35, ArrowUp : 38, ArrowDown : 40}[key];
        for (const type of ["keyDown", "keyUp"])
            await this.send("Input.dispatchKeyEvent", {type, key, windowsVirtualKeyCode});
    }

    resize(width, height) {
        return this.send("Emulation.setDeviceMetricsOverride",
                         {width, height, deviceScaleFactor : 1, mobile : false});
    }

    async close() {
        this.sessionId = undefined;
        this.send("Browser.close");
        await once(this.child, "close");
    }
}

/** The mean difference, in sRGB bytes, between a PNG in base64 and a tile of a preview's file. */
function distanceFromTile(png, file, size, column = 0) {
    const crop = `${size}x${size}+${8 + column * (size + 8)}+8`;
    const expected = execFileSync("convert", [ file, "-crop", crop, "-depth", "8", "rgb:-" ]);
    const drawn = execFileSync("convert", [ "png:-", "-depth", "8", "rgb:-" ],
                               {input : Buffer.from(png, "base64")});
    assert.equal(drawn.length, expected.length);
    return drawn.reduce((sum, byte, i) => sum + Math.abs(byte - expected[i]), 0) / drawn.length;
}

module.exports = {
    Driver,
    Browser,
    distanceFromTile
};
