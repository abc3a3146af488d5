/* A line-mode browser for menus, folders, newsgroups and web pages.
 *
 *     ./browse gopher://gopher.example/
 *
 * Type a link's number to follow it, and words after the number to search. "s NUMBER" saves the
 * link in the current folder, "b" goes back, and "q" quits.
 */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <anyget.h>

#define COLUMNS 72
#define MAX_LINKS 5000

/* A page keeps its response, which knows where its links may lead and with which login. */
struct page {
    anyget_response *response;
    char *links[MAX_LINKS + 1];
    struct page *previous;
};

static void show_progress(void *context, const char *path, double done, double total)
{
    (void)context;
    if (total > 0)
        fprintf(stderr, "\r%s: %.0f%%", path, 100 * done / total);
    else
        fprintf(stderr, "\r%s: %.0f bytes", path, done);
}

static int print_text(anyget_response *response)
{
    char buffer[4096];
    size_t count;
    int code = anyget_text(response, COLUMNS);

    while (code == ANYGET_OK) {
        code = anyget_read(response, buffer, sizeof buffer, &count);
        if (count == 0)
            break;
        fwrite(buffer, 1, count, stdout);
    }
    return code;
}

/* An entry's strings end with the next entry, so a link is copied. */
static void keep_link(struct page *page, long number, const char *url)
{
    if (number >= 1 && number <= MAX_LINKS && (page->links[number] = malloc(strlen(url) + 1)))
        strcpy(page->links[number], url);
}

/* A listing's entries are printed with numbers. A page's text has the numbers of its links. */
static int take_links(struct page *page, int kind)
{
    const char *name, *url, *number;
    long count = 0;
    int found, code;

    while ((code = anyget_next_entry(page->response, &found)) == ANYGET_OK && found) {
        anyget_entry(page->response, "name", &name);
        anyget_entry(page->response, "url", &url);
        anyget_entry(page->response, "attributes.number", &number);
        if (kind != ANYGET_LISTING) {
            keep_link(page, atol(number), url);
        } else if (url) {
            keep_link(page, ++count, url);
            printf("[%ld] %s\n", count, name);
        } else {
            printf("    %s\n", name);
        }
    }
    return code;
}

static void go_back(struct page **top)
{
    struct page *page = *top;
    int number;

    *top = page->previous;
    for (number = 1; number <= MAX_LINKS; number++)
        free(page->links[number]);
    anyget_close(page->response);
    free(page);
}

/* Shows the response as the new top page, which then owns it. */
static int show(struct page **top, anyget_response *response)
{
    struct page *page = calloc(1, sizeof *page);
    int kind, code = ANYGET_OK;

    if (!page) {
        perror("browse");
        exit(EXIT_FAILURE);
    }
    page->response = response;
    page->previous = *top;
    *top = page;

    anyget_kind(response, &kind);
    if (kind == ANYGET_SESSION) {
        puts("This is a session. The example `call` opens those.");
        go_back(top);
        return ANYGET_OK;
    }
    if (kind == ANYGET_STREAM)
        code = print_text(response);
    if (code == ANYGET_OK)
        code = take_links(page, kind);
    if (code != ANYGET_OK)
        go_back(top);
    return code;
}

static int save(anyget_response *response)
{
    const char *path;
    int code = anyget_save(response, ".");

    anyget_metadata(response, "path", &path);
    fputc('\n', stderr);
    if (path)
        printf("Saved as %s\n", path);
    anyget_close(response);
    return code;
}

static int obey(struct page **top, char *line)
{
    anyget_response *response;
    const char *url;
    char *words;
    int is_saving = line[0] == 's', code;
    long number = strtol(line + is_saving, &words, 10);

    if (line[0] == 'b' && (*top)->previous) {
        go_back(top);
        anyget_metadata((*top)->response, "url", &url);
        printf("Back at %s\n", url);
        return ANYGET_OK;
    }
    if (number < 1 || number > MAX_LINKS || !(*top)->links[number]) {
        puts("Type NUMBER, NUMBER WORDS, s NUMBER, b or q.");
        return ANYGET_OK;
    }
    words += strspn(words, " ");
    words[strcspn(words, "\r\n")] = '\0';
    code = anyget_follow((*top)->response, (*top)->links[number], words, &response);
    if (code != ANYGET_OK)
        return code;
    return is_saving ? save(response) : show(top, response);
}

int main(int argc, char **argv)
{
    anyget_client *client;
    anyget_response *response;
    struct page *top = NULL;
    char line[256];
    int code;

    if (argc != 2 || anyget_new(&client) != ANYGET_OK) {
        fputs("usage: browse URL\n", stderr);
        return ANYGET_USAGE;
    }
    anyget_set(client, "links", "1");
    anyget_set(client, "limit", "5000");
    anyget_set(client, "no-clobber", "1");
    anyget_on_progress(client, show_progress, NULL);

    code = anyget_open(client, argv[1], &response);
    if (code == ANYGET_OK)
        code = show(&top, response);
    for (;;) {
        if (code != ANYGET_OK)
            fprintf(stderr, "browse: %s\n", anyget_message(client));
        fflush(stdout);
        if (!top || !fgets(line, sizeof line, stdin) || line[0] == 'q')
            break;
        code = obey(&top, line);
    }
    while (top)
        go_back(&top);
    anyget_free(client);
    return code;
}
