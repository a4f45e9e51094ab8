// Headless Firefox, driven by its Marionette protocol.
const {spawn} = require("node:child_process");
const {once} = require("node:events");
const fs = require("node:fs");
const net = require("node:net");
const {setTimeout} = require("node:timers/promises");
const {Driver} = require("../browser.js");

const PREFERENCES = {
    "marionette.port" : 0,
    "network.dns.disabled" : true,
    "toolkit.legacyUserProfileCustomizations.stylesheets" : true
};
const KEYS = {
    Tab : "\ue004",
    Enter : "\ue007",
    Escape : "\ue00c",
    End : "\ue010",
    ArrowUp : "\ue013",
    ArrowDown : "\ue015"
};

class Firefox extends Driver {
    constructor(profile) {
        super();
        fs.mkdirSync(`${profile}/chrome`, {recursive : true});
        // Its window is otherwise wider than a phone.
        fs.writeFileSync(
            `${profile}/chrome/userChrome.css`,
            ":root { min-width: 0 !important; } #navigator-toolbox { display: none; }");
        fs.writeFileSync(`${profile}/user.js`,
                         Object.entries(PREFERENCES)
                             .map(([ name, value ]) => `user_pref("${name}", ${value});\n`)
                             .join(""));
        this.child = spawn("firefox-esr", [ "--headless", "--marionette", "--profile", profile ], {
            stdio : "ignore",
            env : {
                ...process.env,
                HOME : profile,
                MOZ_HEADLESS_WIDTH : 2000,
                MOZ_HEADLESS_HEIGHT : 2000
            }
        });
        this.portFile = `${profile}/MarionetteActivePort`;
    }

    /** A message is its length, a colon, and JSON. */
    async connect() {
        while (!fs.existsSync(this.portFile) || !fs.statSync(this.portFile).size)
            await setTimeout(50);
        this.socket = net.connect(+fs.readFileSync(this.portFile, "utf8"), "127.0.0.1");
        let unread = Buffer.alloc(0);
        this.socket.on("data", bytes => {
            unread = Buffer.concat([ unread, bytes ]);
            for (let start; (start = unread.indexOf(":") + 1) > 0;) {
                const end = start + parseInt(unread.toString("utf8", 0, start));
                if (end > unread.length)
                    break;
                const {1 : id, 2 : error, 3 : result} =
                    JSON.parse(unread.toString("utf8", start, end));
                unread = unread.subarray(end);
                this.waiting[id]?.[error ? "reject" : "resolve"](error ? new Error(error.message)
                                                                       : result);
            }
        });
        await this.send("WebDriver:NewSession");
    }

    send(command, parameters = {}) {
        return new Promise((resolve, reject) => {
            const text = JSON.stringify(
                [ 0, this.waiting.push({resolve, reject}) - 1, command, parameters ]);
            this.socket.write(`${Buffer.byteLength(text)}:${text}`);
        });
    }

    async visit(url) {
        if (!this.socket)
            await this.connect();
        await this.send("WebDriver:Navigate", {url});
    }

    async run(action, ...args) {
        return (await this.send("WebDriver:ExecuteScript",
                                {script : `return (${action})(...arguments)`, args}))
            .value;
    }

    press(key) {
        const actions = [ "keyDown", "keyUp" ].map(type => ({type, value : KEYS[key] ?? key}));
        return this.send("WebDriver:PerformActions",
                         {actions : [ {type : "key", id : "keys", actions} ]});
    }

    async resize(width, height) {
        await this.send("WebDriver:SetWindowRect", {width, height});
        await this.until(width => innerWidth === width, width);
    }

    async close() {
        this.socket?.destroy();
        this.child.kill();
        await once(this.child, "close");
    }
}

module.exports = {Firefox};
