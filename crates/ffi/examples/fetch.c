/* Prints the stream, or the names of the listing, of a URL. It exits with anyget's code.
 *
 *     cc -std=c89 fetch.c $(pkg-config --cflags --libs anyget) -o fetch
 *     ./fetch gopher://gopher.example/
 */

#include <stdio.h>

#include <anyget.h>

static int print_stream(anyget_response *response)
{
    char buffer[16384];
    size_t count;
    int code;

    while ((code = anyget_read(response, buffer, sizeof buffer, &count)) == ANYGET_OK && count > 0) {
        if (fwrite(buffer, 1, count, stdout) < count)
            break;
    }
    return code;
}

static int print_names(anyget_response *response)
{
    const char *name;
    int found, code;

    while ((code = anyget_next_entry(response, &found)) == ANYGET_OK && found) {
        code = anyget_entry(response, "name", &name);
        if (code != ANYGET_OK || puts(name) == EOF)
            break;
    }
    return code;
}

int main(int argc, char **argv)
{
    anyget_client *client;
    anyget_response *response = NULL;
    int kind = 0, code;

    if (argc != 2) {
        fputs("usage: fetch URL\n", stderr);
        return ANYGET_USAGE;
    }
    code = anyget_new(&client);
    if (code == ANYGET_OK)
        code = anyget_open(client, argv[1], &response);
    if (code == ANYGET_OK)
        code = anyget_kind(response, &kind);
    if (code == ANYGET_OK)
        code = kind == ANYGET_LISTING ? print_names(response) : print_stream(response);

    if (code != ANYGET_OK) {
        fprintf(stderr, "fetch: %s\n", anyget_message(client));
    } else if (fflush(stdout) == EOF || ferror(stdout)) {
        perror("fetch: can't write the output");
        code = ANYGET_WRITE;
    }
    anyget_close(response);
    anyget_free(client);
    return code;
}
