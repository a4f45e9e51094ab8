// Reads the blobs of compiler/report/store.h.

const CHUNKS_KEPT = 48;

/** @type {Map<number, Promise<ArrayBuffer>>} */
const inflatedChunks = new Map();

/** @param {number} chunk */
function inflate(chunk) {
    const text = atob(byId("store").children[chunk].textContent || "");
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++)
        bytes[i] = text.charCodeAt(i);
    const inflater = new (Reflect.get(window, "DecompressionStream"))("deflate");
    return new Response(new Response(bytes).body?.pipeThrough(inflater)).arrayBuffer();
}

/**
 * A copy, which the caller may change.
 * @param {Stored} blob
 */
async function readBytes([ chunk, offset, size ]) {
    const inflated = inflatedChunks.get(chunk) || inflate(chunk);
    inflatedChunks.delete(chunk);
    inflatedChunks.set(chunk, inflated);
    if (inflatedChunks.size > CHUNKS_KEPT)
        inflatedChunks.delete(inflatedChunks.keys().next().value);
    return (await inflated).slice(offset, offset + size);
}

/** @param {Stored} blob */
async function readText(blob) {
    return new TextDecoder().decode(await readBytes(blob));
}

/** @param {Stored} blob */
async function readJson(blob) {
    return JSON.parse(await readText(blob));
}
