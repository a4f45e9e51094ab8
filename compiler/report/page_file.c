/* A page as text, and the script that brings an open one up to date. */
#include "compiler/report/page.h"

static void print_address(ug_buffer *out, const char *name) {
    for (; *name; name++)
        ug_buffer_print(out, "%%%02x", (unsigned char)*name);
}

ug_bytes ug_print_page(const ug_page *page, ug_blob index, const ug_news *news) {
    ug_buffer html = {.arena = page->arena};
    ug_buffer_print(&html, "%s<div id=\"store\" hidden data-index=\"[%u,%u,%u]\"",
                    (const char *)ug_page_head, index.chunk, index.offset, index.size);
    if (news) {
        ug_buffer_print(&html, " data-session=\"%llx\" data-news=\"",
                        (unsigned long long)news->session);
        print_address(&html, news->name);
    }
    ug_buffer_print(&html, "%s>\n", news ? "\"" : "");
    for (uint32_t i = 0; i < page->store.chunks.count; i++)
        ug_buffer_print(&html, "<script type=\"text/plain\">%s</script>\n",
                        page->store.chunks.items[i]);
    ug_buffer_print(&html, "</div>%s", (const char *)ug_page_tail);
    return (ug_bytes){html.data, html.size};
}

ug_bytes ug_print_news(const ug_page *page, ug_blob index, const ug_news *news) {
    ug_buffer script = {.arena = page->arena};
    ug_buffer_print(
        &script,
        "underglowNews = {session: \"%llx\", index: [%u,%u,%u], first_chunk: %u, chunks: [\n",
        (unsigned long long)news->session, index.chunk, index.offset, index.size,
        news->first_chunk);
    for (uint32_t i = news->first_chunk; i < page->store.chunks.count; i++)
        ug_buffer_print(&script, "\"%s\",\n", page->store.chunks.items[i]);
    ug_buffer_print(&script, "]};\n");
    return (ug_bytes){script.data, script.size};
}
