// Exported materials in three.js itself, in Chromium.
const assert = require("node:assert/strict");
const {execFileSync} = require("node:child_process");
const fs = require("node:fs");
const http = require("node:http");
const path = require("node:path");
const {Browser} = require("../browser.js");
const {program, install, emptyFolder, underglow, copyScene, keepPicture, runTests} =
    require("./common.js");
const {ROOT, SIZE, Studio, assertLitBall, difference} = require("./studio.js");
const {judgeYard, WIDTH, HEIGHT} = require("./yard.js");

const modules = path.join(install("three.sh"), "node_modules");
const browser = new Browser(emptyFolder("profile"));

const PAGE = `<!doctype html><link rel="icon" href="data:,"><script type="importmap">{"imports": {
    "three": "/node_modules/three/build/three.module.js",
    "three/addons/": "/node_modules/three/examples/jsm/"}}</script>`;

let served;
const server = http.createServer((request, response) => {
    const name = decodeURIComponent(request.url), file = path.join(served, name);
    response.setHeader("Cache-Control", "no-store");
    response.setHeader("Content-Type", name.endsWith(".js")    ? "text/javascript"
                                       : name.endsWith(".png") ? "image/png"
                                                               : "text/html");
    response.statusCode = name === "/" || fs.existsSync(file) ? 200 : 404;
    response.end(name === "/" ? PAGE : response.statusCode === 200 ? fs.readFileSync(file) : "");
});

const address = () => `http://127.0.0.1:${server.address().port}`;

function addModules(folder) {
    if (!fs.existsSync(path.join(folder, "node_modules")))
        fs.symlinkSync(modules, path.join(folder, "node_modules"));
}

/** Opens an empty page, in which `shots` and `THREE` are those modules. */
async function open(folder) {
    addModules(served = folder);
    fs.copyFileSync(path.join(__dirname, "three/shots.js"), path.join(folder, "shots.js"));
    await browser.visit(address());
    await browser.run(async () => {
        globalThis.shots = await import("/shots.js");
        globalThis.THREE = await import("three");
    });
}

/** Runs a function in the page that returns pictures. Nothing may be logged meanwhile. */
async function pictures(action, ...values) {
    const result = await browser.run(action, ...values);
    assert.deepEqual(browser.errors.splice(0), []);
    return Object.fromEntries(
        Object.entries(result).map(([ name, text ]) => [name, Buffer.from(text, "base64")]));
}

/** Builds a project that `init` began, and returns the file of its picture. */
async function photographStarter(folder) {
    addModules(folder);
    execFileSync(path.join(modules, ".bin/vite"), [ "build", "--logLevel", "error" ],
                 {cwd : folder, stdio : "inherit"});
    served = path.join(folder, "dist");
    await browser.visit(`${address()}/index.html`);
    await browser.run(async () => {
        // Until nothing more has loaded for a while.
        for (let calm = 0, count; calm < 30; calm++) {
            await new Promise(requestAnimationFrame);
            if (count !== (count = performance.getEntriesByType("resource").length))
                calm = 0;
        }
    });
    fs.writeFileSync(path.join(folder, "page.png"),
                     (await browser.send("Page.captureScreenshot")).data, "base64");
    assert.deepEqual(browser.errors.splice(0), []);
    return path.join(folder, "page.png");
}

let studio;
const openStudio = () =>
    open((studio ??= new Studio(program, "three", emptyFolder("shots"))).folder);
const anyShot = () => studio.describe().find(({name}) => name === "character");

const tests = {
    async it_draws_as_preview_does() {
        await openStudio();
        const drawn = [];
        for (const shot of studio.describe())
            drawn.push(await pictures(async (shot, size) => ({rgba : await shots.take(shot, size)}),
                                      shot, SIZE));
        studio.judge("three", i => drawn[i].rgba, {blendsEncoded : true});
    },

    async meshes_that_share_a_material_or_are_instances_keep_their_own_places_and_bounds() {
        await openStudio();
        const {apart, shared, instanced, none} = await pictures(async shot => {
            const {scene, camera} = await shots.setUp(shot),
                          {createMaterial} = await shots.load("crate");
            const ball = await shots.loadGeometry("sphere"), low = ball.clone().scale(1, 0.3, 1);
            const places = [ [ -0.5, 0.4, 0.3 ], [ 0.5, 0.4, 0.5 ], [ 0, -0.6, 0.7 ] ].map(
                ([ x, y, size ]) =>
                    new THREE.Matrix4().makeScale(size, 0.3, 0.4).setPosition(x, y, 0));
            const draw = (...meshes) => {
                const group = new THREE.Group();
                meshes.forEach(mesh => group.add(mesh));
                const picture = shots.draw(scene.add(group), camera, 128, 128);
                scene.remove(group);
                return picture;
            };
            const meshes = materialOf => places.map(
                (matrix, i) => Object.assign(new THREE.Mesh(i < 2 ? ball : low, materialOf()),
                                             {matrix, matrixAutoUpdate : false}));
            const one = await createMaterial().ready, many = new THREE.InstancedMesh(ball, one, 2);
            places.slice(0, 2).forEach((matrix, i) => many.setMatrixAt(i, matrix));
            return {
                apart : draw(...meshes(() => one.clone())),
                shared : draw(...meshes(() => one)),
                instanced : draw(many, meshes(() => one)[2]),
                none : draw()
            };
        }, anyShot());
        assert.ok(difference(apart, none).share > 0.05);
        assert.equal(difference(apart, shared).share, 0);
        assert.equal(difference(apart, instanced).share, 0);
    },

    async fog_tone_mapping_and_colour_space_act_as_on_a_lambert_material() {
        await openStudio();
        const drawn = await pictures(async shot => {
            const {scene, camera} = await shots.setUp(shot), made = {};
            const ours = (await shots.load("matte")).createMaterial({
                parameters : {paint : new THREE.Color("#e09050"), gain : 7}
            });
            const theirs = new THREE.MeshLambertMaterial({color : "#e09050"});
            const mesh = new THREE.Mesh(new THREE.SphereGeometry(1, 48, 24));
            const changes = {
                plain() {},
                fog : () => scene.fog = new THREE.Fog("#4080ff", 2, 7),
                mapped : () => shots.renderer.toneMapping = THREE.ACESFilmicToneMapping,
                linear : () => shots.renderer.outputColorSpace = THREE.LinearSRGBColorSpace,
            };
            for (const [name, change] of Object.entries(changes))
                for (const [whose, material] of Object.entries({ours, theirs})) {
                    change();
                    made[`${whose}_${name}`] =
                        shots.draw(scene.add(Object.assign(mesh, {material})), camera, 96, 96);
                }
            return made;
        }, anyShot());
        ["plain", "fog", "mapped", "linear"].forEach((name, i, names) => {
            assert.equal(difference(drawn[`ours_${name}`], drawn[`theirs_${name}`]).share, 0, name);
            assert.ok(!i || difference(drawn[`ours_${name}`], drawn[`ours_${names[i - 1]}`]).share >
                                0.3,
                      name);
        });
    },

    async a_mesh_without_tangents_gets_those_of_gltf() {
        await openStudio();
        const {given, made, flat} = await pictures(async shot => {
            const {scene, camera} = await shots.setUp(shot),
                          {createMaterial} = await shots.load("tiles");
            const mesh =
                new THREE.Mesh(await shots.loadGeometry("sphere"), await createMaterial().ready);
            const given = shots.draw(scene.add(mesh), camera, 128, 128);
            mesh.geometry = mesh.geometry.clone().deleteAttribute("tangent");
            shots.draw(scene, camera, 128, 128);
            const made = shots.draw(scene, camera, 128, 128);
            mesh.geometry.attributes.underglowTangent.array.forEach((part, i, all) => all[i] =
                                                                        i % 4 < 3 ? part : -part);
            mesh.geometry.attributes.underglowTangent.needsUpdate = true;
            return {given, made, flat : shots.draw(scene, camera, 128, 128)};
        }, anyShot());
        assert.ok(difference(given, made).share < difference(given, flat).share / 10);
    },

    async wrong_names_are_errors_that_list_the_right_ones() {
        await openStudio();
        for (const [settings,
                    message] of [[ {tier : "ultra"}, /no tier 'ultra', only: minimal, low/],
                                 [ {options : [ "shiny" ]}, /no option 'shiny', only: blended/],
                                 [ {parameters : {rough : 1}}, /no parameter 'rough'/]])
            await assert.rejects(
                browser.run(async settings =>
                                !(await shots.load("standard")).createMaterial(settings),
                            settings),
                message);
    },

    async the_types_of_what_is_exported_check() {
        await openStudio();
        const inside = name => path.join(studio.folder, name);
        fs.copyFileSync(path.join(__dirname, "three/usage.ts"), inside("usage.ts"));
        fs.copyFileSync(inside("exported/underglow.js"), inside("runtime.js"));
        const declarations =
            fs.readdirSync(inside("exported")).filter(name => name.endsWith(".d.ts"));
        execFileSync(path.join(modules, ".bin/tsc"),
                     [
                         "--noEmit", "--strict", "--allowJs", "--checkJs", "--target", "es2022",
                         "--module", "es2022", "--moduleResolution", "bundler", "--types", "three",
                         "usage.ts", "runtime.js", ...declarations.map(name => `exported/${name}`)
                     ],
                     {cwd : studio.folder, stdio : "inherit"});
    },

    async an_engine_of_ones_own_draws_as_preview_does() {
        await openStudio();
        const own = path.join(ROOT, "examples/engines/_own");
        underglow(own, "export", "tinted.lua", "-o", path.join(studio.folder, "raw"));
        const {tiers} = {tiers : [ "low", "high" ]}, first = studio.shots.length;
        studio.add(path.join(own, "tinted.lua"), "tinted", {tiers});
        studio.shots = studio.shots.slice(first);
        const drawn = [];
        for (const shot of studio.describe())
            drawn.push(await pictures(async (shot, size) => {
                const {scene, camera} = await shots.setUp(shot);
                const material =
                    await new THREE.MaterialLoader().loadAsync(`raw/tinted.${shot.tier}.json`);
                material.uniforms.sun.value.fromArray(shot.light).normalize();
                return {
                    rgba : shots.draw(
                        scene.add(new THREE.Mesh(await shots.loadGeometry("sphere"), material)),
                        camera, size, size)
                };
            }, shot, SIZE));
        studio.judge("own", i => drawn[i].rgba, {});
        studio = undefined;
    },

    async the_yard_follows_its_lights_its_skeleton_and_its_tier() {
        const folder = copyScene("three");
        await open(folder);
        const drawn = await pictures(async (width, height) => {
            const {scene, camera, sun, lamp, mixer, figure, frond} = await import("/yard.js");
            const {setTier} = await shots.load("character"), made = {};
            scene.traverse(part => part.material && (part.material.time = 0));
            const take = name => made[name] = shots.draw(scene, camera, width, height);
            mixer.setTime(0);
            take("whole"), take("whole"); // The first makes tangents.
            made.large = shots.draw(scene, camera, 2 * width, 2 * height);
            lamp.visible = false, take("no_lamp");
            frond.castShadow = false, take("no_frond_shadow");
            sun.castShadow = false, take("no_shadows");
            mixer.setTime(0.3), take("posed");
            setTier("minimal"), take("minimal");
            figure.visible = false, take("no_figure");
            figure.traverse(part => part.material &&=
                                new THREE.MeshBasicMaterial({color : "magenta"}));
            figure.visible = true, take("plain_figure");
            return made;
        }, WIDTH, HEIGHT);
        judgeYard(drawn);
        const file = path.join(folder, "yard.png");
        execFileSync("convert",
                     [
                         "-size", `${2 * WIDTH}x${2 * HEIGHT}`, "-depth", "8", "rgba:-", "-resize",
                         "50%", file
                     ],
                     {input : drawn.large});
        keepPicture(file, "three");
    },

    /** Vite builds it here. `npm start` has Vite serve it. */
    async the_starter_shows_a_lit_ball() {
        const folder = emptyFolder("starter");
        assert.match(underglow(folder, "init", "--engine", "three"),
                     /\n {2}underglow export materials -o exported\n {2}npm start\n$/);
        underglow(folder, "export", "materials", "-o", "exported");
        underglow(folder, "check", ".");
        assertLitBall(await photographStarter(folder));
    },

    async the_guide_to_models_shows_a_worn_crate() {
        const home = emptyFolder("home");
        fs.copyFileSync(path.join(ROOT, "examples/models/crate.glb"), path.join(home, "crate.glb"));
        const steps = execFileSync(
            "awk", [ "-f", "tests/docs/transcript.awk", "docs/guides/models.md" ], {cwd : ROOT});
        execFileSync("bash", [ "-ec", `typed() { eval "$1"; }; shown() { :; }; ${steps}` ], {
            cwd : home,
            stdio : "pipe",
            env : {HOME : home, PATH : `${path.dirname(program)}:${process.env.PATH}`}
        });
        const picture = await photographStarter(path.join(home, "yard"));
        keepPicture(picture, "crate");
        const share = test =>
            +execFileSync("convert", [ picture, "-fx", test, "-format", "%[fx:mean]", "info:" ]);
        assert.ok(share("r > 0.3 && b < 0.5 * r") > 0.1, "orange paint");
        assert.ok(share("r > 0.5 && b > 0.7 * r && b < 0.9 * r") > 0.003, "bare wood");
    },
};

server.listen(0, "127.0.0.1", async () => {
    await runTests(tests);
    await browser.close();
    server.close();
});
