// What the reader has chosen. It outlasts Back, a reload and a save, for as long as the tab is
// open.

const MEMORY_KEY = `underglow ${location.pathname}`;

/** @type {Map<string, any>} */
const memory = new Map(withStorage(storage => JSON.parse(storage.getItem(MEMORY_KEY) || "[]")));

/**
 * A browser may refuse its storage. Then all but a reload is still remembered.
 * @template Result
 * @param {(storage: Storage) => Result} action
 */
function withStorage(action) {
    try {
        return action(sessionStorage);
    } catch {
        return undefined;
    }
}

/**
 * The object of that name, which is `fresh` at first. The caller changes it in place.
 * @template Kept
 * @param {string} name
 * @param {Kept} fresh
 * @returns {Kept}
 */
function remembered(name, fresh) {
    memory.set(name, Object.assign(memory.get(name) ?? {}, {...fresh, ...memory.get(name)}));
    return memory.get(name);
}

addEventListener("pagehide", () => withStorage(storage => storage.setItem(
                                                   MEMORY_KEY, JSON.stringify([...memory ]))));
