// `bake mesh` against formulas: node maps.js PATH/TO/underglow
const assert = require("node:assert/strict");
const fs = require("node:fs");
const {underglow, greysOf, runTests} = require("./harness.js");
const {patch, flat, ball, ring, box, writeObj, writeGltf} = require("./shapes.js");
const {PI, cos, atan, hypot, sqrt} = Math;

const SIZE = 96;

function bake(patches, ...flags) {
    writeGltf("a.gltf", patches);
    return underglow(0, "bake", "mesh", "a.gltf", "-o", "maps", "--size", `${SIZE}`, ...flags);
}

/** Every texel for which the formula gives a value is within 2% of it. */
function matches(map, formula, decode = grey => grey) {
    const errors = greysOf(`maps/${map}.png`).flatMap((grey, i) => {
        const expected = formula((i % SIZE + 0.5) / SIZE, (Math.floor(i / SIZE) + 0.5) / SIZE);
        return expected === false ? [] : Math.abs(decode(grey) / expected - 1);
    });
    assert.ok(errors.length > 50);
    console.log(`       ${map}: at worst ${(100 * Math.max(...errors)).toFixed(2)}% off`);
    assert.ok(Math.max(...errors) < 0.02);
}

/** The outermost texels have fewer neighbours to share rays with. */
const inner = (...parts) => parts.every(part => Math.abs(part - 0.5) < 0.5 - 1 / SIZE);
const curvatureFor = radius => grey => (2 * grey - 1) / radius;
const floor = patch(flat([ -2, 0, -2 ], [ 4, 0, 0 ], [ 0, 0, 4 ]), [ 1, 1 ], undefined, "floor");
const wall = height =>
    patch(flat([ -2.5, height, 500 ], [ 0, 0, -1000 ], [ 0, -height, 0 ]), [ 1, 1 ]);

runTests({
    "beside a long wall, the open share is (1 + cos of the wall's elevation) / 2"() {
        for (const height of [1, 200]) {
            bake([ floor, wall(height) ], "--material", "floor");
            matches("occlusion",
                    (u, v) => inner(u, v) && (1 + cos(atan(height / (0.5 + 4 * u)))) / 2);
        }
    },

    "inside a corner of three planes, a quarter of the sky is open"() {
        const far = 2000;
        bake(
            [
                floor, patch(flat([ -2, far, far ], [ 0, 0, -far - 2 ], [ 0, -far, 0 ]), [ 1, 1 ]),
                patch(flat([ -2, far, -2 ], [ far, 0, 0 ], [ 0, -far, 0 ]), [ 1, 1 ])
            ],
            "--material", "floor");
        matches("occlusion", (u, v) => inner(u, v) && 0.25);
    },

    "under a sphere, the hidden share is (radius / distance)^2 cos"() {
        bake([ floor, patch(ball(1, [ 0, 1.5, 0 ]), [ 128, 64 ]) ], "--material", "floor");
        matches("occlusion",
                (u, v) => inner(u, v) && 1 - 1.5 / hypot(4 * u - 2, 1.5, 4 * v - 2) ** 3);
    },

    "within --distance of a wall, the hidden share is a segment of the unit disc"() {
        bake([ floor, wall(200) ], "--material", "floor", "--distance", "3");
        matches("occlusion", (u, v) => {
            const d = Math.min((0.5 + 4 * u) / 3, 1);
            return inner(u, v) && 1 - (Math.acos(d) - d * sqrt(1 - d * d)) / PI;
        });
    },

    "a convex shape hides nothing from itself, however coarse or far from the origin"() {
        for (const centre of [[ 0, 0, 0 ], [ 5000, 0, 0 ]]) {
            bake([ patch(ball(1, centre), [ 12, 6 ]) ]);
            matches("occlusion", () => 1);
        }
    },

    "a sphere's curvature is 1 / radius, with its normals or without, and its inside's is negative"() {
        for (const radius of [0.02, 1, 300])
            for (const normals of [true, false]) {
                writeObj("a.obj", [ patch(ball(radius), [ 48, 24 ]) ], {normals});
                underglow(0, "bake", "mesh", "a.obj", "-o", "maps", "--size", `${SIZE}`, "--rays",
                          "1");
                matches("curvature", () => 1 / radius, curvatureFor(radius / 10));
                matches("thickness", () => 1);
            }
        bake([ patch((a, b) => ball(2)(1 - a, b), [ 48, 24 ]) ], "--radius", "1");
        matches("curvature", () => -0.5, curvatureFor(1));
    },

    "a torus's curvature is (R + 2r cos) / (2r (R + r cos))"() {
        bake([ patch(ring(1, 0.3), [ 96, 48 ]) ], "--radius", "0.2", "--rays", "1");
        matches("curvature",
                (u, v) => (1 + 0.6 * cos(2 * PI * v)) / (0.6 * (1 + 0.3 * cos(2 * PI * v))),
                curvatureFor(0.2));
    },

    "a hard edge spreads its bend over w, half of --radius, and flat sides have none"() {
        bake(box([ 1, 1, 1 ]), "--radius", "0.5", "--rays", "1");
        const row = greysOf("maps/curvature.png")
                        .slice(SIZE * SIZE / 4)
                        .slice(0, SIZE / 3)
                        .map(curvatureFor(0.5));
        assert.ok(Math.abs(row[SIZE / 6]) < 1e-4);
        // White cuts the peak, so only where the kernel is lower: (2 / 3w) (1 - (d / w)^2)^1.5.
        matches("curvature",
                (u, v) => u > 0.04 && u < 0.078 && Math.abs(v - 0.25) < 0.12 &&
                          2 / 0.75 * (1 - (3 * u / 0.25) ** 2) ** 1.5,
                curvatureFor(0.5));
        assert.ok(row.every((value, i) => Math.abs(value - row.at(-1 - i)) < 1e-3));
    },

    "a slab's thickness is its depth, and a sheet has none"() {
        for (const depth of [0.01, 0.3]) {
            assert.match(bake(box([ 4, 4, depth ]), "--thickest", "0.5", "--rays", "1"),
                         /white is 0.5 thick/);
            matches("thickness",
                    (u, v) => u < 2 / 3 && v < 0.5 && Math.abs(u * 3 % 1 - 0.5) < 0.45 &&
                              Math.abs(v - 0.25) < 0.22 && depth,
                    grey => grey * 0.5);
        }
        bake([ floor ]);
        assert.equal(Math.max(...greysOf("maps/thickness.png")), 0);
    },

    "the space round each island has its values, wherever its uvs repeat"() {
        bake(
            [
                patch(ball(1), [ 32, 16 ], [ 0.1, 1.3, 0.2, 0.2 ]),
                patch(ball(2, [ 9, 0, 0 ]), [ 32, 16 ], [ -0.3, 0.3, 0.2, 0.2 ])
            ],
            "--radius", "0.5", "--rays", "1");
        matches("curvature", u => Math.abs(u - 0.5) > 0.02 && (u < 0.5 ? 1 : 0.5),
                curvatureFor(0.5));
    },

    "the maps do not depend on the threads or the format"() {
        const shape = box([ 1, 2, 0.5 ])
                          .concat(patch(flat([ -1, -1, -1 ], [ 4, 0, 0 ], [ 0, 0, 4 ]), [ 1, 1 ],
                                        undefined, "floor"));
        bake(shape, "--material", "paint");
        writeObj("a.OBJ", shape);
        underglow(0, "bake", "mesh", "a.OBJ", "-o", "again", "--size", `${SIZE}`, "--material",
                  "paint", "-j1");
        for (const map of ["occlusion", "curvature", "thickness"]) {
            const [a, b] = [ "maps", "again" ].map(folder => greysOf(`${folder}/${map}.png`));
            assert.ok(a.every((grey, i) => Math.abs(grey - b[i]) < 2e-3), map);
        }
        underglow(0, "bake", "mesh", "a.gltf", "-o", "again", "--size", `${SIZE}`, "--material",
                  "paint", "-j1");
        assert.deepEqual(fs.readFileSync("again/occlusion.png"),
                         fs.readFileSync("maps/occlusion.png"));
    },

    "uvs that overlap draw a warning, and endless ones an error"() {
        assert.match(bake([ floor, wall(1) ], "--rays", "1"),
                     /warning: 50% of its UVs overlap.*--material/);
        writeGltf("a.gltf", [ patch(ball(1), [ 8, 4 ], [ 0, 0, 1e6, 1e6 ]) ]);
        assert.match(underglow(1, "bake", "mesh", "a.gltf", "-o", "none"),
                     /cover the image more than 256 times/);
        assert.ok(!fs.existsSync("none"));
    },
});
