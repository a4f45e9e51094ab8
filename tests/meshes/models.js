// Reading models, and drawing on them: node models.js PATH/TO/underglow
const assert = require("node:assert/strict");
const fs = require("node:fs");
const {underglow, greysOf, runTests} = require("./harness.js");
const {patch, flat, ball, ring, box, writeObj, writeGltf} = require("./shapes.js");

const lumps = patch((a, b) => ring(1, 0.3 + 0.1 * a)(a, b), [ 24, 12 ]);
const TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\n";

function write(keys = "", color = "world.normal * 0.4 + 0.5 + vec3(mesh.uv, 0) * 0.2") {
    fs.writeFileSync("a.lua", `return material { ${keys}\n surface = { emissive = ${color} } }`);
}

/** The tile alone. */
function picture(...flags) {
    underglow(0, "preview", "a.lua", "--tier", "high", "--size", "64", "-o", "a.png", ...flags);
    return greysOf("a.png[64x64+8+8]");
}

const distance = (a, b) =>
    a.reduce((sum, grey, i) => sum + Math.abs(grey - b[i]), 0) / a.length * 255;
const alike = (a, b) => assert.ok(distance(a, b) < 0.2, `${distance(a, b)} apart`);
const unlike = (a, b) => assert.ok(distance(a, b) > 2, `${distance(a, b)} apart`);
const moved = (one, move, turn = move) =>
    ({...one, positions : one.positions.map(move), normals : one.normals.map(turn)});
const refusal = file => underglow(1, "bake", "mesh", file, "-o", "maps");

function pictureOf(patches, change) {
    writeGltf("a.gltf", patches, change);
    return picture("--mesh", "a.gltf");
}

runTests(
    {
        "an OBJ file is drawn as the same glTF is, however it was saved"() {
            write();
            const expected = pictureOf([ lumps ]);
            unlike(expected, picture());
            writeObj("a.obj", [ lumps ]);
            const text = fs.readFileSync("a.obj", "utf8");
            const count = lumps.positions.length;
            for (const saved of
                     [text,
                      `\ufeff${text.replace(/^usemtl.*\n/, "").replaceAll("\n", " # a note\r\n")}`,
                      text.replace(/^f .*/gm, line => line.replace(/\d+/g, n => n - count - 1))]) {
                fs.writeFileSync("модель 1.OBJ", saved);
                alike(picture("--mesh", "модель 1.OBJ"), expected);
            }
        },

        "nodes move, stretch and mirror what they hold"() {
            write();
            const turned = ([ x, y, z ]) => [-y, x, z];
            const expected = moved(lumps, ([ x, y, z ]) => turned([ -2 * x, y, z ]),
                                   ([ x, y, z ]) => turned([ -x / 2, y, z ]));
            alike(pictureOf([ lumps ], gltf => gltf.nodes =
                                           [
                                               {
                                                   children : [ 1 ],
                                                   rotation : [ 0, 0, Math.SQRT1_2, Math.SQRT1_2 ],
                                                   translation : [ 7, 8, 9 ]
                                               },
                                               {mesh : 0, scale : [ -2, 1, 1 ]}, {mesh : 0}
                                           ]),
                  pictureOf([
                      {...expected, indices : lumps.indices.map(corners => [...corners].reverse())}
                  ]));
        },

        "a skinned mesh follows its joints, and not its node"() {
            write();
            alike(pictureOf([ lumps ], (gltf, store) => {
                      Object.assign(gltf.meshes[0].primitives[0].attributes, {
                          JOINTS_0 :
                              store(lumps.positions.map(() => [0, 0, 0, 0]), "VEC4", Uint16Array),
                          WEIGHTS_0 : store(lumps.positions.map(() => [1, 0, 0, 0]), "VEC4")
                      });
                      gltf.nodes =
                          [ {mesh : 0, skin : 0, scale : [ 9, 1, 1 ]}, {scale : [ 1, 6, 1 ]} ];
                      gltf.scenes[0].nodes = [ 0, 1 ];
                      gltf.skins = [ {
                          joints : [ 1 ],
                          inverseBindMatrices : store(
                              [ [ 1, 0, 0, 0, 0, 0.5, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1 ] ], "MAT4")
                      } ];
                  }), pictureOf([ lumps ], gltf => gltf.nodes[0].scale = [ 1, 3, 1 ]));
        },

        "strips, fans and sparse accessors give the same square"() {
            write();
            const square = patch(flat([ 0, 1, 0 ], [ 1, 0, 0 ], [ 0, -1, 0 ]), [ 1, 1 ]);
            const expected = pictureOf([ square ]);
            for (const [mode, order] of [[ 5, [ 0, 2, 1, 3 ] ], [ 6, [ 0, 2, 3, 1 ] ]])
                alike(pictureOf([ square ],
                                (gltf, store) => Object.assign(
                                    gltf.meshes[0].primitives[0],
                                    {mode, indices : store(order, "SCALAR", Uint16Array)})),
                      expected);
            alike(pictureOf(
                      [ {...square, positions : [ [ 5, 5, 5 ], ...square.positions.slice(1) ]} ],
                      (gltf, store) => {
                          gltf.accessors[1].sparse = {
                              count : 1,
                              indices : {
                                  bufferView : store([ 0 ], "SCALAR", Uint32Array),
                                  componentType : 5125
                              },
                              values : {bufferView : store([ square.positions[0] ], "VEC3")}
                          };
                      }),
                  expected);
        },

        "a concave face is filled as its triangles are"() {
            write();
            const points = [ [ 2, 1 ], [ 1, 1 ], [ 1, 2 ], [ 0, 2 ], [ 0, 0 ], [ 2, 0 ] ];
            const draw = (...faces) => {
                fs.writeFileSync(
                    "a.obj",
                    points.map(([ x, y ]) => `v ${x} ${y} 0\nvt ${x} ${y}\n`).join("") +
                        faces.map(face => `f ${face.map(i => `${i}/${i}`).join(" ")}\n`).join(""));
                return picture("--mesh", "a.obj");
            };
            alike(draw([ 1, 2, 3, 4, 5, 6 ]),
                  draw([ 5, 6, 1 ], [ 5, 1, 2 ], [ 5, 2, 3 ], [ 5, 3, 4 ]));
        },

        "made tangents point along u, and their bitangents to the top of the image"() {
            const bitangent = "cross(mesh.normal, mesh.tangent.xyz) * mesh.tangent.w";
            for (const [cell, u] of [[ [ 0, 0, 1, 1 ], 1 ], [ [ 1, 0, -1, 1 ], -1 ]]) {
                const square = patch(flat([ 0, 1, 0 ], [ 1, 0, 0 ], [ 0, -1, 0 ]), [ 1, 1 ], cell);
                write("", `vec3(0.5 + 0.2 * mesh.tangent.x + 0.1 * (${bitangent}).y)`);
                const found = pictureOf([ square ]);
                write("", `vec3(${0.6 + 0.2 * u})`);
                alike(found, pictureOf([ square ]));
            }
        },

        "a material is drawn on the part of its name"() {
            write(`name = "Old_Paint",`);
            const other = patch(ball(3), [ 8, 4 ], undefined, "skin");
            alike(pictureOf([ other, {...lumps, material : "old paint"} ]), pictureOf([ lumps ]));
            unlike(pictureOf([ other, lumps ]), pictureOf([ lumps ]));
        },

        "the preview key does what the flags do, from the file that holds it, and flags win"() {
            write();
            fs.mkdirSync("base");
            writeGltf("base/a.gltf", [ lumps ]);
            const [onMesh, onBox] = [
                picture("--mesh", "base/a.gltf", "--scale", "1,2,1", "--distance", "9"),
                picture("--shape", "box")
            ];
            unlike(onMesh, picture("--mesh", "base/a.gltf", "--scale", "1,2,1"));
            fs.writeFileSync(
                "base/_b.lua",
                `return material { preview = { mesh = "a.gltf", scale = vec3(1, 2, 1) } }`);
            write(`base = require("base/_b"), preview = { distance = 9 },`);
            alike(picture(), onMesh);
            alike(picture("--shape", "box"), onBox);
            write(`base = require("base/_b"), preview = { shape = "box", scale = 1 },`);
            alike(picture(), onBox);
        },

        "a wrong preview key is an error at its line, and a lost mesh does not stop a build"() {
            for (const [key, message] of [[ `shape = "cube"`, "unknown shape" ],
                                          [ "scale = 0", "from 0.001" ], [ "size = 1", "no key" ],
                                          [ `mesh = "a.obj", shape = "box"`, "not both" ],
                                          [ `mesh = "no.glb"`, "does not exist" ]]) {
                write(`\npreview = { ${key} },`);
                assert.match(underglow(1, "preview", "a.lua", "-o", "a.png"),
                             new RegExp(`a.lua:2: error: .*${message}`));
            }
            assert.match(underglow(1, "report", "a.lua", "-o", "a.html"),
                         /a.lua:2: error: .*does not exist/);
            underglow(0, "build", "a.lua", "-o", "out");
        },

        "check --images and fit look at the mesh, and the cache sees it change"() {
            fs.writeFileSync("a.lua",
                             `local gloss = term { name = "gloss", role = "value", forms = {
            { "exact", function() return sin(mesh.position.y * 9) * saturate(mesh.position.x - 5) end },
            { "off", function() return 0 end } } }
            return material { budget = { low = 2, medium = 9 }, surface = { emissive = vec3(gloss {}) } }`);
            const images = [
                "check", "a.lua", "--tier", "high", "--images", "seen", "--mesh", "a.gltf",
                "--cache", "cache"
            ];
            const loss = () => +underglow(0, "fit", "a.lua", "--mesh", "a.gltf", "--cache", "cache")
                                    .match(/low.* ([\d.]+)\n/)[1];
            writeGltf("a.gltf", [ lumps ]);
            underglow(0, ...images, "--update");
            underglow(0, ...images);
            assert.equal(loss(), 0);
            writeGltf("a.gltf", [ moved(lumps, ([ x, y, z ]) => [x + 6, y, z], way => way) ]);
            assert.match(underglow(3, ...images), /looks different/);
            assert.ok(loss() > 0.1);
        },

        "a broken OBJ file is refused at its line"() {
            for (const [line, message] of [
                     [ "f 1/1 2/2 4/3", "does not have" ], [ "f 1/1 2/2 -9/3", "does not have" ],
                     [ "f 1/1 2/2 3/4", "does not have" ], [ "f 1 2", "from 3 to 1024" ],
                     [ "f 1 x 3", "from 3 to 1024" ], [ "v 1 nan 0", "not a number" ],
                     [ "v 1,5 2,5 0", "not a number" ], [ "v 1 2", "missing" ]])
                for (const end of ["\n", "\r\n"]) {
                    fs.writeFileSync("a.obj",
                                     `${TRIANGLE}${line}\nf 1/1 2/2 3/3\n`.replaceAll("\n", end));
                    assert.match(refusal("a.obj"), new RegExp(`^a.obj:7: error: .*${message}`));
                }
            for (const [text, message] of [
                     [ "", /no triangles/], [ `${TRIANGLE}f 1 2 3`, /has no UVs/],
                     [ `${TRIANGLE}f 1/1 2/1 3/1`, /has no UVs/],
                     [ Buffer.from(TRIANGLE, "utf16le"), /not text in UTF-8/],
                     [ TRIANGLE + "f 1 2 3\n".repeat(2000001), /limit of 2000000/]]) {
                fs.writeFileSync("a.obj", text);
                assert.match(refusal("a.obj"), message);
            }
            assert.match(refusal("a.fbx"), /must end in .gltf, .glb or .obj/);
            assert.ok(!fs.existsSync("maps"));
        },

        "a broken or huge glTF file is refused"() {
            const first = gltf => gltf.meshes[0].primitives[0];
            for (const
                     [change, message] of [[
                         gltf => gltf.accessors[1].count++, /accessor 1: it runs past/
                     ],
                                           [
                                               gltf => gltf.accessors[1].byteOffset = 2 ** 31 - 4,
                                               /runs past/
                                           ],
                                           [
                                               gltf => gltf.accessors[2].count--,
                                               /differ in their counts/
                                           ],
                                           [
                                               gltf => gltf.accessors[0].count = 2e9,
                                               /limit of 2000000/
                                           ],
                                           [
                                               gltf => gltf.buffers[1].uri = "../secret.bin",
                                               /outside the model's folder/
                                           ],
                                           [
                                               gltf => gltf.buffers[1].uri = "lost.bin",
                                               /'lost.bin'/
                                           ],
                                           [
                                               gltf => delete first(gltf).attributes.TEXCOORD_0,
                                               /has no UVs/
                                           ],
                                           [ gltf => first(gltf).mode = 1, /no triangles/],
                                           [
                                               gltf => gltf.nodes[0].scale = [ 1e30, 1, 1 ],
                                               /beyond/
                                           ],
                                           [
                                               gltf => gltf.nodes[0].children = [ 0 ],
                                               /breaks the rules/
                                           ],
                                           [
                                               (gltf, store) =>
                                                   first(gltf)
                                                       .indices = store([ 0, 1, 9999 ], "SCALAR", Uint32Array),
                                                      /names a vertex/
                                           ],
                                           [
                                               (gltf, store) => first(gltf).attributes.POSITION =
                                                   store(lumps.positions.map(() => [NaN, 0, 0]),
                                                         "VEC3"),
                                                      /not a number/
                                           ],
                                           [
                                               gltf => first(gltf).extensions = {
                                                   KHR_draco_mesh_compression :
                                                       {bufferView : 0, attributes : {}}
                                               },
                                               /Draco/
                                           ],
                                           [
                                               gltf => gltf.scenes[0].nodes =
                                                   (gltf.nodes = Array(4000).fill({mesh : 0}))
                                                       .map((_, i) => i),
                                               /limit of 2000000/
                                           ]]) {
                writeGltf("a.gltf", [ lumps ], change);
                assert.match(refusal("a.gltf"), message);
            }
            writeGltf("a.gltf", box([ 1, 1, 1 ]));
            assert.match(underglow(1, "bake", "mesh", "a.gltf", "-o", "maps", "--material", "pant"),
                         /did you mean 'paint'/);
        },
    });
