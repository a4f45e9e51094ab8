// Follows `report --watch`. A page on the disk may read no file, but it may run a script beside it.

const POLL_INTERVAL = 150; // Milliseconds.

/**
 * @param {string} address
 * @returns {Promise<News|undefined>} Nothing once the watch has ended.
 */
function readNews(address) {
    return new Promise(resolve => {
        const script = make("script", {src : `${address}?${Date.now()}`});
        Reflect.set(window, "underglowNews", undefined);
        script.onload = script.onerror = () => {
            script.remove();
            resolve(Reflect.get(window, "underglowNews"));
        };
        document.head.append(script);
    });
}

/** @param {(index: Stored) => Promise<void>} show */
async function follow(show) {
    const store = byId("store");
    const badge = byId("following");
    while (store.dataset.news) {
        const news = await readNews(store.dataset.news);
        const state = news ? "following saves" : "the watch has ended";
        badge.hidden = false;
        badge.className = `badge ${news ? "helped" : "dim"}`;
        if (badge.textContent !== state)
            badge.textContent = state;
        // The page on the disk is written first, and has all that this one has missed.
        if (news &&
            (news.session !== store.dataset.session || news.first_chunk > store.children.length))
            return location.reload();
        if (news && news.first_chunk + news.chunks.length >= store.children.length &&
            JSON.stringify(news.index) !== store.dataset.index) {
            const fresh = news.chunks.slice(store.children.length - news.first_chunk);
            store.append(...fresh.map(chunk => make("script", {type : "text/plain"}, chunk)));
            store.dataset.index = JSON.stringify(news.index);
            await show(news.index);
        }
        await new Promise(resolve => setTimeout(resolve, POLL_INTERVAL));
    }
}
