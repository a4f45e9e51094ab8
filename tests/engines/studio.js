// What the tests of engines share: the set of `underglow preview` as plain data, a list of shots
// for an engine to take on it, and the comparison of those with previews.
const assert = require("node:assert/strict");
const {execFileSync, spawnSync} = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");

const ROOT = path.join(__dirname, "../..");
const TILE = 96, SAMPLES = 3, SIZE = TILE * SAMPLES, MOST_LEVELS = 2;

/** The lights that materials/lamps.lua adds to the key light. */
const LAMPS = {
    fill : {direction : [ 0.2, -1, 0.4 ], color : [ 0.05, 0.15, 0.1 ]},
    point : {position : [ 2, 0.5, 1.5 ], color : [ 0.3, 0.6, 1.2 ]},
};

/** Materials that draw nothing, each with one of the previews' backdrops. */
const BACKDROPS = {
    grey : "",
    chequer : "blend = 'alpha',",
    landscape : "surface = { base_color = scene.color:sample().rgb },",
};

const sphereAt = (a, b) => {
    const around = (2 * a - 1) * Math.PI, reach = Math.sin(b * Math.PI);
    const position = [ reach * Math.sin(around), Math.cos(b * Math.PI), reach * Math.cos(around) ];
    return [
        position, position, [ Math.cos(around), 0, -Math.sin(around), 1 ], [ 2 * a - 0.5, b ],
        [ a, b ]
    ];
};
const planeAt =
    (a, b) => [[ 2 * a - 1, 1 - 2 * b, 0 ], [ 0, 0, 1 ], [ 1, 0, 0, 1 ], [ a, b ], [ a, b ]];

/** As compiler/eval/mesh.c makes it, under glTF's names. */
function makeMesh(at, columns, rows) {
    const names = [ "POSITION", "NORMAL", "TANGENT", "TEXCOORD_0", "TEXCOORD_1", "COLOR_0" ];
    const streams = Object.fromEntries(names.map(name => [name, []])), indices = [];
    for (let row = 0, here = 0; row <= rows; row++)
        for (let column = 0; column <= columns; column++, here++) {
            const values = at(column / columns, row / rows), above = here - columns - 1;
            values.push([...values[0].map(part => part / 2 + 0.5), 1 ]);
            names.forEach((name, i) => streams[name].push(values[i]));
            const falls = (2 * row > rows) === (2 * column > columns);
            if (row && column)
                indices.push(above - 1, here - 1, falls ? here : above,
                             falls ? above - 1 : here - 1, here, above);
        }
    return {streams, indices};
}

const MESHES = {
    sphere : makeMesh(sphereAt, 128, 64),
    plane : makeMesh(planeAt, 32, 32)
};

/** Each engine reads it with its own loader. */
function writeGltf(file, {streams, indices}) {
    const gltf = {asset : {version : "2.0"}, accessors : [], bufferViews : [], buffers : []};
    const add = (data, accessor) => {
        const uri =
            `data:application/octet-stream;base64,${Buffer.from(data.buffer).toString("base64")}`;
        const buffer = gltf.buffers.push({uri, byteLength : data.byteLength}) - 1;
        gltf.bufferViews.push({buffer, byteLength : data.byteLength});
        return gltf.accessors.push({bufferView : buffer, ...accessor}) - 1;
    };
    const attributes = {};
    for (const [name, rows] of Object.entries(streams))
        attributes[name] =
            add(new Float32Array(rows.flat()),
                {componentType : 5126, count : rows.length, type : `VEC${rows[0].length}`});
    for (const end of ["min", "max"])
        gltf.accessors[0][end] = [ 0, 1, 2 ].map(
            axis => Math.fround(Math[end](...streams.POSITION.map(point => point[axis]))));
    const primitive = {
        attributes,
        indices : add(new Uint16Array(indices),
                      {componentType : 5123, count : indices.length, type : "SCALAR"})
    };
    fs.writeFileSync(file, JSON.stringify({
        ...gltf,
        meshes : [ {primitives : [ primitive ]} ],
        nodes : [ {mesh : 0} ],
        scenes : [ {nodes : [ 0 ]} ],
        scene : 0
    }));
}

/** Where compiler/preview/studio.c puts the camera. Its field of view is 30 degrees. */
function placeCamera(mesh, scale) {
    const isFlat = mesh === "plane", rise = isFlat ? 0 : 18 * Math.PI / 180;
    const radius = Math.max(...MESHES[mesh].streams.POSITION.map(
        point => (isFlat ? Math.max
                         : Math.hypot)(...point.map((part, i) => Math.abs(part * scale[i])))));
    const distance = 1.12 * radius / Math.sin(15 * Math.PI / 180);
    return [ 0, distance * Math.sin(rise), distance * Math.cos(rise) ];
}

const decode = level => level <= 10.31 ? level / 3294.6 : ((level / 255 + 0.055) / 1.055) ** 2.4;
const encode = linear =>
    linear <= 0.0031308 ? linear * 3294.6 : (1.055 * linear ** (1 / 2.4) - 0.055) * 255;

/** RGB of a tile, from RGBA at the size that an engine draws, averaged in linear light. */
function shrink(rgba) {
    assert.equal(rgba.length, SIZE * SIZE * 4);
    const sums = new Float64Array(TILE * TILE * 3);
    for (let i = 0; i < SIZE * SIZE; i++) {
        const to = Math.floor(i / SIZE / SAMPLES) * TILE + Math.floor(i % SIZE / SAMPLES);
        for (let c = 0; c < 3; c++)
            sums[to * 3 + c] += decode(rgba[i * 4 + c]) / SAMPLES ** 2;
    }
    return sums.map(encode);
}

/**
 * The mean difference in sRGB levels, over the pixels at which either differs from the backdrop.
 */
function distance(drawn, expected, backdrop) {
    let sum = 0, count = 0;
    for (let i = 0; i < backdrop.length; i += 3) {
        const gaps = (a, b) => [0, 1, 2].map(c => Math.abs(a[i + c] - b[i + c]));
        if (Math.max(...gaps(drawn, backdrop), ...gaps(expected, backdrop)) > 3) {
            sum += gaps(drawn, expected).reduce((a, b) => a + b) / 3;
            count++;
        }
    }
    return count ? sum / count : 0;
}

/** Of RGBA pictures: which pixels are over 2 levels apart, their share, and their mean a - b. */
function difference(a, b) {
    assert.equal(a.length, b.length);
    const mask = [], sums = [ 0, 0, 0 ];
    for (let i = 0; i < a.length; i += 4) {
        const gaps = sums.map((_, c) => a[i + c] - b[i + c]),
              differs = gaps.some(gap => Math.abs(gap) > 2);
        mask.push(differs);
        gaps.forEach((gap, c) => sums[c] += differs ? gap : 0);
    }
    const count = mask.filter(Boolean).length;
    return {mask, share : count / mask.length, mean : sums.map(sum => sum / count)};
}

const readPicture = (file, ...steps) =>
    execFileSync("convert", [ file, ...steps, "-depth", "8", "rgba:-" ], {maxBuffer : 1 << 26});
const cropTile =
    (size, column) => ["-crop", `${size}x${size}+${8 + column * (size + 8)}+8`, "+repage"];

/** The examples that docs/guides/export.md says an engine cannot draw. */
function refusedExamples(engine) {
    const page = fs.readFileSync(path.join(ROOT, "docs/guides/export.md"), "utf8");
    return page.split("\n")
        .map(line => line.split("|").map(cell => cell.trim()))
        .filter(cells => /^`\w+`/.test(cells[1] ?? "") && cells[3]?.split(", ").includes(engine))
        .flatMap(cells => cells[1].match(/\w+/g));
}

class Studio {
    /** `folder` is the engine's project. It gets the meshes, the backdrops and exported/. */
    constructor(program, engine, folder) {
        Object.assign(this, {program, engine, folder, shots : [], backdrops : {}});
        for (const [name, mesh] of Object.entries(MESHES))
            writeGltf(path.join(folder, `${name}.gltf`), mesh);
        for (const [name, keys] of Object.entries(BACKDROPS)) {
            const source = path.join(folder, "_backdrop.lua"),
                  file = path.join(folder, `${name}.png`);
            fs.writeFileSync(
                source,
                `return material { name = "a", alpha_cutoff = param.float("a", 2), ${keys} }`);
            this.run("preview", source, "--tier", "high", "--size", `${SIZE}`, "-o", file);
            execFileSync("convert", [ file, ...cropTile(SIZE, 0), `png24:${file}` ]);
            this.backdrops[name] = shrink(readPicture(file));
        }
        this.addExamples();
        this.addFixtures();
    }

    run(...words) {
        return execFileSync(this.program, words, {encoding : "utf8", stdio : "pipe"});
    }

    export(file) {
        return spawnSync(
            this.program,
            [ "export", file, "--engine", this.engine, "-o", path.join(this.folder, "exported") ],
            {encoding : "utf8"});
    }

    /**
     * A shot on each tier. `like` is the material to preview, and `first` the tier to switch from.
     */
    add(file, name, {tiers, like = name, blends, ...settings}) {
        const shot = {
            name,
            mesh : "sphere",
            scale : [ 1, 1, 1 ],
            options : [],
            backdrop : "grey",
            ...settings
        };
        const ambient = [ 0.45, 0.5, 0.6 ];
        const hasSky = /hemisphere/.test(fs.readFileSync(file, "utf8"));
        shot.sky = hasSky ? [ 0.3, 0.38, 0.52 ] : ambient;
        shot.ground = hasSky ? [ 0.12, 0.09, 0.06 ] : ambient;
        shot.light = [ -0.55, 0.65, 0.55 ];
        shot.camera = placeCamera(shot.mesh, shot.scale);
        const expected = this.preview(shot, tiers, file, "--material", like);
        const encoded = blends ? this.preview(shot, tiers, ...this.encode(file, like)) : expected;
        tiers.forEach((tier, i) => this.shots.push(
                          {...shot, tier, expected : expected[i], encoded : encoded[i]}));
    }

    /** RGB, by tier. */
    preview({mesh, scale, options}, tiers, ...source) {
        const sheet = path.join(this.folder, "_sheet.png");
        this.run("preview", ...source, "--tier", tiers.join(), "--shape", mesh, "--scale",
                 scale.join(), "--option", options.join(), "--size", `${TILE}`, "-o", sheet);
        return tiers.map(
            (_, column) =>
                readPicture(sheet, ...cropTile(TILE, column)).filter((_, i) => i % 4 < 3));
    }

    /**
     * The material with output.srgb, which `preview` blends as a target of encoded colours does.
     */
    encode(file, name) {
        const source = path.join(this.folder, "_encoded.lua");
        const folder = [ path.dirname(file), path.dirname(path.dirname(file)) ].find(
            folder => fs.existsSync(path.join(folder, "underglow.lua")));
        fs.writeFileSync(source, `local made = require "${path.relative(folder, file)}"
            for _, each in ipairs(getmetatable(made) and {} or made) do
              made = each.name == "${name}" and each or made
            end
            return material { base = made, output = { output.srgb {} } }`);
        return [ source, "--project", path.join(folder, "underglow.lua") ];
    }

    addExamples() {
        const tiers = [ "minimal", "low", "medium", "high" ], refused = [];
        const settings = {
            foliage : {mesh : "plane"},
            banner : {mesh : "plane"},
            flame : {mesh : "plane", backdrop : "landscape", blends : true},
            water : {backdrop : "landscape"},
        };
        const example = name => path.join(ROOT, "examples", name);
        const files = [ "materials", "lighting" ].flatMap(
            folder => fs.readdirSync(example(folder)).map(name => example(`${folder}/${name}`)));
        for (const file of files.filter(file => /(?<!underglow)\.lua$/.test(file))) {
            const name = path.basename(file, ".lua"), {status, stderr} = this.export(file);
            if (/domain = /.test(fs.readFileSync(file, "utf8")))
                continue;
            if (status === 0 && name !== "outline")
                this.add(file, name, {tiers, ...settings[name]});
            else if (status !== 0)
                refused.push(name), assert.match(stderr, /\.lua:\d+: error: .*; /);
        }
        assert.deepEqual(refused.sort(), refusedExamples(this.engine).sort());
        for (const scale of [[ 1.8, 1, 1 ], [ 1, 2.5, 0.6 ]])
            this.add(example("materials/crate.lua"), "crate", {tiers : [ "high" ], scale});
        this.add(example("materials/standard.lua"), "standard",
                 {tiers : [ "low" ], options : [ "double_sided", "masked" ]});
        this.add(example("materials/character.lua"), "character",
                 {tiers : [ "minimal" ], first : "high"});
        this.add(example("materials/outline.lua"), "outline", {tiers, under : "grey"});
    }

    addFixtures() {
        const fixture = name => path.join(__dirname, "materials", `${name}.lua`),
              tiers = [ "high" ];
        const {status, stderr} = this.export(path.join(__dirname, "materials"));
        assert.deepEqual([ status, stderr ], [ 0, "" ]);
        this.add(fixture("operations"), "operations", {tiers});
        this.add(fixture("names"), "材質 #1 it's 100% @a`$",
                 {tiers : [ "low", "high" ], options : [ "é-1" ]});
        this.add(fixture("grey"), "grey", {tiers});
        for (const blend of ["alpha", "additive", "premultiplied", "multiply"])
            this.add(fixture("blends"), blend, {tiers, backdrop : "chequer", blends : true});
        this.add(fixture("lamps"), "lamps", {
            tiers,
            ...this.engine !== "raylib" &&
                {
                    like: "sources", ...LAMPS
                }
        });
    }

    /** For an engine, which writes shot i as RGBA from the top row. */
    describe() {
        return this.shots.map(({expected, encoded, ...shot}) => shot);
    }

    /**
     * Fails unless every shot is near its preview. Some engines blend colours after encoding them.
     */
    judge(label, read, {blendsEncoded}) {
        const results = this.shots.map((shot, i) => {
            const drawn = shrink(read(i)), backdrop = this.backdrops[shot.backdrop];
            return {
                shot,
                drawn,
                levels : distance(drawn, blendsEncoded ? shot.encoded : shot.expected, backdrop)
            };
        });
        const say = ({shot, levels}) => `${shot.name}.${shot.tier} ${levels.toFixed(2)}`;
        const {expected} = this.shots[0];
        results.sort((a, b) => b.levels - a.levels);
        console.log(`${label}: ${results.length} shots, a median of ${
            results[results.length >> 1].levels.toFixed(
                2)} levels from preview, at most ${say(results[0])}`);
        assert.ok(distance(Array.from(expected, level => level + 3), expected,
                           this.backdrops.grey) > MOST_LEVELS);
        assert.deepEqual(results.filter(({levels}) => !(levels <= MOST_LEVELS)).map(say), []);
    }
}

/** A starter's picture has a ball of the colour #a08060 in its middle, lit from the upper left. */
function assertLitBall(file) {
    const at = (x, y) => [...readPicture(file, "-gravity", "center", "-resize", "x100", "-crop",
                                         `1x1${x}${y}`)];
    const [lit, shaded] = [ at("-8", "-22"), at("+18", "+18") ];
    assert.ok(lit[0] > 140 && lit[0] > lit[1] && lit[1] > lit[2] && shaded[0] < lit[0] - 40 &&
                  shaded[0] > shaded[2],
              `${lit} and ${shaded}`);
}

module.exports = {
    assertLitBall,
    difference,
    ROOT,
    SIZE,
    Studio,
    readPicture
};
