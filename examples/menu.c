/* Prints the name and the URL of each entry of a menu, a folder or a newsgroup. */

#include <stdio.h>

#include <anyget.h>

int main(int argc, char **argv)
{
    anyget_client *client;
    anyget_response *listing = NULL;
    const char *name, *url;
    int found, code;

    if (argc != 2) {
        fputs("usage: menu URL\n", stderr);
        return ANYGET_USAGE;
    }
    code = anyget_new(&client);
    if (!code) code = anyget_open(client, argv[1], &listing);
    while (!code && !(code = anyget_next_entry(listing, &found)) && found) {
        code = anyget_entry(listing, "name", &name);
        if (!code) code = anyget_entry(listing, "url", &url);
        if (!code) printf("%-14s %s\n", name, url ? url : "");
    }
    if (code) fprintf(stderr, "menu: %s\n", anyget_message(client));
    anyget_close(listing);
    anyget_free(client);
    return code;
}
