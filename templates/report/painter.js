// The page's one WebGL 2 context. It draws a variant, and a tile copies the picture.

const GL = window.WebGL2RenderingContext;

const SCREEN_VERTEX = `#version 300 es
void main() { gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); }`;

const COVER_HEAD = `#version 300 es
precision highp float;
uniform highp sampler2D image;
uniform int samples;
uniform bool encoded;
out vec4 color;
vec3 encode(vec3 x) {
    return mix(1.055 * pow(x, vec3(1.0 / 2.4)) - 0.055, x * 12.92, lessThan(x, vec3(0.0031308)));
}
vec3 decode(vec3 x) {
    return mix(pow((x + 0.055) / 1.055, vec3(2.4)), x / 12.92, lessThan(x, vec3(0.04045)));
}`;

const BACKDROP_FRAGMENT = `${COVER_HEAD}
void main() {
    vec3 behind = texelFetch(image, ivec2(gl_FragCoord.xy) / samples, 0).rgb;
    color = vec4(encoded ? encode(behind) : behind, 1);
}`;

const RESOLVE_FRAGMENT = `${COVER_HEAD}
void main() {
    vec3 sum = vec3(0);
    for (int i = 0; i < samples * samples; i++) {
        ivec2 at = ivec2(gl_FragCoord.xy) * samples + ivec2(i % samples, i / samples);
        vec3 drawn = clamp(texelFetch(image, at, 0).rgb, 0.0, 1.0);
        sum += encoded ? decode(drawn) : drawn;
    }
    color = vec4(encode(sum / float(samples * samples)), 1);
}`;

// The shape that an outline goes round.
const GREY_VERTEX = `#version 300 es
layout(std140) uniform grey { mat4 view_projection; mat4 model; vec4 up; };
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
out float shade;
void main() {
    gl_Position = view_projection * model * vec4(position, 1);
    shade = 0.25 + 0.2 * dot(normalize(normal * inverse(mat3(model))), up.xyz);
}`;

const GREY_FRAGMENT = `#version 300 es
in highp float shade;
out highp vec4 color;
void main() { color = vec4(vec3(shade), 1); }`;

/** @param {string} kind */
function textureTarget(kind) {
    return {
        cube : GL.TEXTURE_CUBE_MAP,
        cube_shadow : GL.TEXTURE_CUBE_MAP,
        array : GL.TEXTURE_2D_ARRAY,
        shadow_array : GL.TEXTURE_2D_ARRAY,
        "3d" : GL.TEXTURE_3D
    }[kind] ||
           GL.TEXTURE_2D;
}

/** @param {Picture["format"]} format */
function pixelLayout(format) {
    const words = {type : GL.UNSIGNED_INT, View : Uint32Array};
    const layouts = {
        srgb8 : {
            inner : GL.SRGB8_ALPHA8,
            channels : GL.RGBA,
            type : GL.UNSIGNED_BYTE,
            View : Uint8Array
        },
        unorm8 : {inner : GL.RGBA8, channels : GL.RGBA, type : GL.UNSIGNED_BYTE, View : Uint8Array},
        half : {inner : GL.RGBA16F, channels : GL.RGBA, type : GL.HALF_FLOAT, View : Uint16Array},
        r32ui : {inner : GL.R32UI, channels : GL.RED_INTEGER, ...words},
        rg32ui : {inner : GL.RG32UI, channels : GL.RG_INTEGER, ...words},
        rgba32ui : {inner : GL.RGBA32UI, channels : GL.RGBA_INTEGER, ...words},
        int : {inner : GL.RGBA32I, channels : GL.RGBA_INTEGER, type : GL.INT, View : Int32Array},
        depth : {
            inner : GL.DEPTH_COMPONENT32F,
            channels : GL.DEPTH_COMPONENT,
            type : GL.FLOAT,
            View : Float32Array
        },
    };
    return layouts[format];
}

/**
 * Everything that one draw needs, with nothing left to wait for.
 * @typedef {object} Shot
 * @property {Studio} studio
 * @property {WebGLProgram} program
 * @property {Variant["state"]} state
 * @property {WebGLTexture|null} backdrop
 * @property {{identifier: string, bytes: ArrayBuffer}[]} blocks
 * @property {{sampled: Sampled, texture: WebGLTexture|null}[]} textures
 * @property {{attribute: Attribute, buffer?: WebGLBuffer|null, components?: number, value:
 * number[]}[]} attributes
 * @property {WebGLBuffer|null} indices
 * @property {number} indexCount
 * @property {boolean} [encodes]
 * @property {Shot} [beneath] Drawn first.
 */

class Painter {
    /** @param {WebGL2RenderingContext} gl */
    constructor(gl) {
        this.gl = gl;
        this.targetFormat =
            gl.getExtension("EXT_color_buffer_float") ? GL.RGBA16F : GL.SRGB8_ALPHA8;
        this.backdropProgram = this.link(SCREEN_VERTEX, BACKDROP_FRAGMENT);
        this.resolveProgram = this.link(SCREEN_VERTEX, RESOLVE_FRAGMENT);
        this.greyProgram = this.link(GREY_VERTEX, GREY_FRAGMENT);
        this.framebuffer = gl.createFramebuffer();
        /** @type {WebGLTexture|null} */
        this.target = null;
        /** @type {(WebGLBuffer|null)[]} */
        this.uniforms = [];
        /** @type {Map<string, Promise<any>>} */
        this.made = new Map();
        this.era = 0;
    }

    /** Frees the programs, textures and meshes of the last material. */
    forget() {
        for (const promise of this.made.values())
            promise.then(made => made instanceof WebGLTexture  ? this.gl.deleteTexture(made)
                                 : made instanceof WebGLBuffer ? this.gl.deleteBuffer(made)
                                                               : this.gl.deleteProgram(made),
                         () => {});
        this.made.clear();
        this.era++;
    }

    /**
     * @template Made
     * @param {unknown[]} key
     * @param {() => Promise<Made>} create
     * @returns {Promise<Made>}
     */
    once(key, create) {
        const text = JSON.stringify(key);
        const made = this.made.get(text) || create();
        this.made.set(text, made);
        return made;
    }

    /**
     * @param {string} vertex
     * @param {string} fragment
     */
    link(vertex, fragment) {
        const gl = this.gl;
        const program = /** @type {WebGLProgram} */ (gl.createProgram());
        const shaders = [ vertex, fragment ].map((code, i) => {
            const shader = /** @type {WebGLShader} */ (
                gl.createShader(i ? GL.FRAGMENT_SHADER : GL.VERTEX_SHADER));
            gl.shaderSource(shader, code);
            gl.compileShader(shader);
            gl.attachShader(program, shader);
            gl.deleteShader(shader);
            return shader;
        });
        gl.linkProgram(program);
        if (gl.getProgramParameter(program, GL.LINK_STATUS))
            return program;
        const log = shaders.map(shader => gl.getShaderInfoLog(shader)).join("");
        throw new Error(`This browser refuses the shader: ${log || gl.getProgramInfoLog(program)}`);
    }

    /** @param {Record<string, Stored>} stages */
    program(stages) {
        return this.once([ stages ], async () => {
            const vertex = await readText(stages.vertex);
            const version = vertex.split(" ", 2)[1];
            if (version !== "300")
                throw new Error(`Not drawn: this variant is ESSL ${
                                    version}, and WebGL 2 runs only 300. A gather ` +
                                "needs 310 and a cube array 320. `underglow preview` can draw it.");
            return this.link(vertex, await readText(stages.fragment));
        });
    }

    /**
     * @param {Stored} blob
     * @param {number} target
     * @param {boolean} asIntegers The store holds a mesh's integers as floats.
     */
    buffer(blob, target, asIntegers) {
        return this.once([ blob, target, asIntegers ], async () => {
            const bytes = await readBytes(blob);
            const buffer = this.gl.createBuffer();
            this.gl.bindBuffer(target, buffer);
            this.gl.bufferData(target,
                               asIntegers ? Int32Array.from(new Float32Array(bytes)) : bytes,
                               GL.STATIC_DRAW);
            return buffer;
        });
    }

    /**
     * @param {Picture} picture
     * @param {Pick<Sampled, "kind"|"wrap"|"filter">} sampled
     */
    texture(picture, {kind, wrap, filter}) {
        return this.once([ picture, kind, wrap, filter ], async () => {
            const levels = await Promise.all(picture.mips.map(mip => readBytes(mip.pixels)));
            const gl = this.gl;
            const target = textureTarget(kind);
            const texture = gl.createTexture();
            const {inner, channels, type, View} = pixelLayout(picture.format);
            gl.bindTexture(target, texture);
            picture.mips.forEach(({width, height, depth}, level) => {
                const pixels = new View(levels[level]);
                const first =
                    target === GL.TEXTURE_CUBE_MAP ? GL.TEXTURE_CUBE_MAP_POSITIVE_X : target;
                if (target === GL.TEXTURE_2D_ARRAY || target === GL.TEXTURE_3D)
                    gl.texImage3D(target, level, inner, width, height, depth, 0, channels, type,
                                  pixels);
                else
                    for (let face = 0; face < depth; face++)
                        gl.texImage2D(first + face, level, inner, width, height, 0, channels, type,
                                      pixels, face * pixels.length / depth);
            });
            // WebGL filters depths only when it compares them.
            const compares = kind.includes("shadow");
            const sharp = filter === "nearest" || (picture.format === "depth" && !compares);
            const edge = {repeat : GL.REPEAT, mirror : GL.MIRRORED_REPEAT}[wrap] ||
                         GL.CLAMP_TO_EDGE;
            gl.texParameteri(target, GL.TEXTURE_MAX_LEVEL, levels.length - 1);
            gl.texParameteri(target, GL.TEXTURE_MAG_FILTER, sharp ? GL.NEAREST : GL.LINEAR);
            gl.texParameteri(target, GL.TEXTURE_MIN_FILTER,
                             sharp ? GL.NEAREST_MIPMAP_NEAREST : GL.LINEAR_MIPMAP_LINEAR);
            for (const axis of [GL.TEXTURE_WRAP_S, GL.TEXTURE_WRAP_T, GL.TEXTURE_WRAP_R])
                gl.texParameteri(target, axis, edge);
            if (compares)
                gl.texParameteri(target, GL.TEXTURE_COMPARE_MODE, GL.COMPARE_REF_TO_TEXTURE);
            return texture;
        });
    }

    /** @param {Studio} studio */
    makeTarget({size, samples}) {
        const gl = this.gl;
        gl.canvas.width = gl.canvas.height = size;
        this.target = gl.createTexture();
        gl.bindTexture(GL.TEXTURE_2D, this.target);
        gl.texStorage2D(GL.TEXTURE_2D, 1, this.targetFormat, size * samples, size * samples);
        gl.framebufferTexture2D(GL.FRAMEBUFFER, GL.COLOR_ATTACHMENT0, GL.TEXTURE_2D, this.target,
                                0);
        const depth = gl.createRenderbuffer();
        gl.bindRenderbuffer(GL.RENDERBUFFER, depth);
        gl.renderbufferStorage(GL.RENDERBUFFER, GL.DEPTH_COMPONENT24, size * samples,
                               size * samples);
        gl.framebufferRenderbuffer(GL.FRAMEBUFFER, GL.DEPTH_ATTACHMENT, GL.RENDERBUFFER, depth);
    }

    /**
     * @param {WebGLProgram} program
     * @param {WebGLTexture|null} image
     * @param {Shot} shot
     */
    cover(program, image, shot) {
        const gl = this.gl;
        [GL.BLEND, GL.CULL_FACE, GL.DEPTH_TEST].forEach(feature => gl.disable(feature));
        gl.useProgram(program);
        gl.uniform1i(gl.getUniformLocation(program, "samples"), shot.studio.samples);
        gl.uniform1i(gl.getUniformLocation(program, "encoded"), shot.encodes ? 1 : 0);
        gl.activeTexture(GL.TEXTURE0);
        gl.bindTexture(GL.TEXTURE_2D, image);
        gl.drawArrays(GL.TRIANGLES, 0, 3);
    }

    /** @param {Shot} shot */
    applyState({studio, state}) {
        const gl = this.gl;
        const {blend, cull, depth_test, depth_write, depth_bias} = state;
        // The target has one sample a pixel, so a blend stands in for coverage.
        if (blend !== "opaque" || state.alpha_to_coverage)
            gl.enable(GL.BLEND);
        if (blend.startsWith("multiply"))
            gl.blendFunc(GL.DST_COLOR, blend === "multiply" ? GL.ZERO : GL.SRC_COLOR);
        else
            gl.blendFunc(blend === "premultiplied" ? GL.ONE : GL.SRC_ALPHA,
                         blend === "additive" ? GL.ONE : GL.ONE_MINUS_SRC_ALPHA);
        gl.enable(GL.POLYGON_OFFSET_FILL);
        gl.polygonOffset(depth_bias?.slope ?? 0, depth_bias?.constant ?? 0);
        if (cull !== "none")
            gl.enable(GL.CULL_FACE);
        gl.cullFace(cull === "front" ? GL.FRONT : GL.BACK);
        gl.enable(GL.DEPTH_TEST);
        gl.depthFunc(!depth_test ? GL.ALWAYS : studio.reversed_z ? GL.GEQUAL : GL.LEQUAL);
        gl.depthMask(depth_write);
    }

    /** @param {Shot} shot */
    bindResources({program, blocks, textures}) {
        const gl = this.gl;
        blocks
            .map(block => ({...block, index : gl.getUniformBlockIndex(program, block.identifier)}))
            .filter(block => block.index !== GL.INVALID_INDEX)
            .forEach(({index, bytes}, slot) => {
                this.uniforms[slot] = this.uniforms[slot] || gl.createBuffer();
                gl.uniformBlockBinding(program, index, slot);
                gl.bindBufferBase(GL.UNIFORM_BUFFER, slot, this.uniforms[slot]);
                gl.bufferData(GL.UNIFORM_BUFFER, bytes, GL.STREAM_DRAW);
            });
        textures.forEach(({sampled, texture}, unit) => {
            gl.activeTexture(GL.TEXTURE0 + unit);
            gl.bindTexture(textureTarget(sampled.kind), texture);
            gl.uniform1i(gl.getUniformLocation(program, sampled.identifier), unit);
        });
    }

    /** @param {Shot} shot */
    bindAttributes({attributes}) {
        const gl = this.gl;
        for (const {attribute : {location, type, per_instance},
                    buffer,
                    components,
                    value} of attributes) {
            const isUnsigned = type.startsWith("u");
            if (buffer && components) {
                gl.enableVertexAttribArray(location);
                gl.bindBuffer(GL.ARRAY_BUFFER, buffer);
                gl.vertexAttribDivisor(location, Number(per_instance));
                if (isWhole(type))
                    gl.vertexAttribIPointer(location, components,
                                            isUnsigned ? GL.UNSIGNED_INT : GL.INT, 0, 0);
                else
                    gl.vertexAttribPointer(location, components, GL.FLOAT, false, 0, 0);
            } else if (isUnsigned) {
                gl.vertexAttribI4uiv(location, value);
            } else if (isWhole(type)) {
                gl.vertexAttribI4iv(location, value);
            } else {
                gl.vertexAttrib4fv(location, value);
            }
        }
    }

    /** @param {Shot} shot */
    drawMesh(shot) {
        const gl = this.gl;
        const vertices = gl.createVertexArray();
        gl.bindVertexArray(vertices);
        gl.useProgram(shot.program);
        this.applyState(shot);
        this.bindResources(shot);
        this.bindAttributes(shot);
        gl.bindBuffer(GL.ELEMENT_ARRAY_BUFFER, shot.indices);
        gl.drawElementsInstanced(GL.TRIANGLES, shot.indexCount, GL.UNSIGNED_INT, 0, 1);
        gl.deleteVertexArray(vertices);
    }

    /**
     * @param {Shot} shot
     * @param {HTMLCanvasElement} tile
     */
    paint(shot, tile) {
        const gl = this.gl;
        const {size, samples} = shot.studio;
        if (gl.isContextLost())
            throw new Error("The browser has taken WebGL away. Reload the page.");
        gl.bindFramebuffer(GL.FRAMEBUFFER, this.framebuffer);
        if (!this.target)
            this.makeTarget(shot.studio);
        gl.viewport(0, 0, size * samples, size * samples);
        gl.depthMask(true);
        gl.clearDepth(shot.studio.reversed_z ? 0 : 1);
        gl.clear(GL.DEPTH_BUFFER_BIT);
        this.cover(this.backdropProgram, shot.backdrop, shot);

        if (shot.beneath)
            this.drawMesh(shot.beneath);
        this.drawMesh(shot);
        gl.bindFramebuffer(GL.FRAMEBUFFER, null);
        gl.viewport(0, 0, size, size);
        this.cover(this.resolveProgram, this.target, shot);
        tile.width = tile.height = size;
        tile.getContext("2d")?.drawImage(/** @type {HTMLCanvasElement} */ (gl.canvas), 0, 0);
    }
}

/** @type {Painter|undefined} */
let thePainter;

/** Made on first use, so that the table needs no WebGL. */
function getPainter() {
    if (thePainter)
        return thePainter;
    const gl =
        make("canvas").getContext("webgl2", {alpha : false, antialias : false, depth : false});
    if (!gl)
        throw new Error("This browser has no WebGL 2.");
    return thePainter = new Painter(gl);
}
