// Models whose maps have formulas. `node shapes.js FILE` writes the benchmark's as OBJ.
const fs = require("node:fs");
const {PI, sin, cos, hypot} = Math;

const add = (a, b, scale = 1) => a.map((part, i) => part + b[i] * scale);
const cross =
    (a, b) => [0, 1, 2].map(i => a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]);
const unit = a => a.map(part => part / hypot(...a));

/** Seen from outside, a runs to the right and b down. It fills `cell`: left, top, width, height. */
function patch(at, [ columns, rows ], cell = [ 0, 0, 1, 1 ], material = "paint") {
    const made = {positions : [], normals : [], uvs : [], indices : [], material};
    for (let row = 0; row <= rows; row++)
        for (let column = 0; column <= columns; column++) {
            const [a, b, step] = [ column / columns, row / rows, 1e-6 ];
            const off = Math.min(Math.max(b, step), 1 - step);
            const here = made.positions.push(at(a, b)) - 1;
            made.normals.push(unit(cross(add(at(a, b + step), at(a, b - step), -1),
                                         add(at(a + step, off), at(a - step, off), -1))));
            made.uvs.push([ cell[0] + a * cell[2], cell[1] + b * cell[3] ]);
            const above = here - columns - 1;
            if (row && column)
                made.indices.push([ above - 1, here - 1, here ], [ above - 1, here, above ]);
        }
    return made;
}

const flat = (corner, right, down) => (a, b) => add(add(corner, right, a), down, b);
const ball = (radius, centre = [ 0, 0, 0 ]) => (a, b) => add(
    centre, [ sin(b * PI) * sin(2 * PI * a), cos(b * PI), sin(b * PI) * cos(2 * PI * a) ], radius);
const ring = (major, minor) => (a, b) => {
    const reach = major + minor * cos(2 * PI * b);
    return [ reach * sin(2 * PI * a), -minor * sin(2 * PI * b), reach * cos(2 * PI * a) ];
};

/** Its six sides fill a grid of 3 by 2, from the one that faces +Z. */
function box([ x, y, z ]) {
    return [
        [ [ 0, y, z ], [ x, 0, 0 ], [ 0, -y, 0 ] ], [ [ x, y, 0 ], [ -x, 0, 0 ], [ 0, -y, 0 ] ],
        [ [ x, y, z ], [ 0, 0, -z ], [ 0, -y, 0 ] ], [ [ 0, y, 0 ], [ 0, 0, z ], [ 0, -y, 0 ] ],
        [ [ 0, y, 0 ], [ x, 0, 0 ], [ 0, 0, z ] ], [ [ 0, 0, z ], [ x, 0, 0 ], [ 0, 0, -z ] ]
    ].map((side, i) =>
              patch(flat(...side), [ 1, 1 ], [ i % 3 / 3, Math.floor(i / 3) / 2, 1 / 3, 1 / 2 ]));
}

function writeObj(path, patches, {normals = true} = {}) {
    let first = 1;
    fs.writeFileSync(
        path, patches
                  .flatMap(one => {
                      const corner = i =>
                          `${first + i}/${first + i}${normals ? `/${first + i}` : ""}`;
                      const lines = [
                          `usemtl ${one.material}`, ...one.positions.map(at => `v ${at.join(" ")}`),
                          ...one.uvs.map(([ u, v ]) => `vt ${u} ${1 - v}`),
                          ...one.normals.map(way => `vn ${way.join(" ")}`),
                          ...one.indices.map(corners => `f ${corners.map(corner).join(" ")}`)
                      ];
                      first += one.positions.length;
                      return lines;
                  })
                  .join("\n"));
}

/** `change` gets the JSON, and a function that stores numbers and gives their accessor. */
function writeGltf(path, patches, change = () => {}) {
    const gltf = {asset : {version : "2.0"}, accessors : [], bufferViews : [], buffers : []};
    const store = (items, type, Numbers = Float32Array) => {
        const bytes = Buffer.from(Numbers.from(items.flat()).buffer);
        const byteLength = bytes.length;
        const buffer =
            gltf.buffers.push({byteLength, uri : `data:;base64,${bytes.toString("base64")}`}) - 1;
        const bufferView = gltf.bufferViews.push({buffer, byteLength}) - 1;
        const componentType = {Float32Array : 5126,
                               Uint32Array : 5125,
                               Uint16Array : 5123}[Numbers.name];
        return gltf.accessors.push({bufferView, componentType, type, count : items.length}) - 1;
    };
    const primitives = patches.map((one, material) => ({
                                       material,
                                       indices : store(one.indices.flat(), "SCALAR", Uint32Array),
                                       attributes : {
                                           POSITION : store(one.positions, "VEC3"),
                                           NORMAL : store(one.normals, "VEC3"),
                                           TEXCOORD_0 : store(one.uvs, "VEC2")
                                       }
                                   }));
    Object.assign(gltf, {
        materials : patches.map(one => ({name : one.material})),
        meshes : [ {primitives} ],
        nodes : [ {mesh : 0} ],
        scenes : [ {nodes : [ 0 ]} ]
    });
    change(gltf, store);
    fs.writeFileSync(path, JSON.stringify(gltf));
}

// 50,000 triangles that fill the uv square: a ring with lumps, which hide much of the sky.
if (require.main === module) {
    const lumpy = (a, b) => ring(1, 0.5 + 0.2 * sin(24 * PI * a) * sin(10 * PI * b))(a, b);
    writeObj(process.argv[2], [ patch(lumpy, [ 250, 100 ]) ]);
}

module.exports = {
    patch,
    flat,
    ball,
    ring,
    box,
    writeObj,
    writeGltf
};
