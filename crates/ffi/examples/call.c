/* Calls a BBS. It has one thread and a loop of its own, as an emulator does, so it polls.
 *
 *     ./call telnet://bbs.example charset cp437 term ANSI zmodem downloads
 *
 * The arguments after the URL are options of anyget_set. Ctrl-] leaves. It needs POSIX.
 */

#define _POSIX_C_SOURCE 200112L

#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

#include <anyget.h>

#define FRAME_MILLISECONDS 20
#define LEAVE_KEY 0x1d

struct call {
    anyget_response *session;
    struct termios usual_modes;
    int is_terminal, is_raw, has_keys, is_over;
};

/* While the board echoes, each key goes out as it is pressed. */
static void set_raw(struct call *call, int is_raw)
{
    struct termios modes = call->usual_modes;

    if (!call->is_terminal || call->is_raw == is_raw)
        return;
    if (is_raw) {
        modes.c_lflag &= ~(tcflag_t)(ICANON | ECHO | ISIG);
        modes.c_iflag &= ~(tcflag_t)(ICRNL | IXON);
    }
    tcsetattr(STDIN_FILENO, TCSANOW, &modes);
    call->is_raw = is_raw;
}

static void tell_downloads(anyget_response *session)
{
    const char *name, *path;
    int found;

    while (anyget_next_entry(session, &found) == ANYGET_OK && found) {
        anyget_entry(session, "name", &name);
        anyget_entry(session, "path", &path);
        fprintf(stderr, "call: %s%s\r\n", path ? "saved " : "", path ? path : name);
    }
}

static int show_output(struct call *call)
{
    char buffer[4096];
    size_t count;
    int is_ready, echoes;
    int code = anyget_poll(call->session, FRAME_MILLISECONDS, &is_ready);

    anyget_remote_echo(call->session, &echoes);
    set_raw(call, echoes);
    tell_downloads(call->session);
    if (!is_ready)
        return code;
    code = anyget_read(call->session, buffer, sizeof buffer, &count);
    call->is_over = count == 0;
    fwrite(buffer, 1, count, stdout);
    fflush(stdout);
    return code;
}

static int send_keys(struct call *call)
{
    struct pollfd keyboard = { STDIN_FILENO, POLLIN, 0 };
    char keys[256];
    ssize_t count;

    if (!call->has_keys || poll(&keyboard, 1, 0) < 1)
        return ANYGET_OK;
    count = read(STDIN_FILENO, keys, sizeof keys);
    call->has_keys = count > 0;
    if (count < 1)
        return ANYGET_OK;
    call->is_over = memchr(keys, LEAVE_KEY, (size_t)count) != NULL;
    return call->is_over ? ANYGET_OK : anyget_send(call->session, keys, (size_t)count);
}

int main(int argc, char **argv)
{
    anyget_client *client;
    struct call call = { 0 };
    int index, code = ANYGET_OK;

    if (argc % 2 != 0 || anyget_new(&client) != ANYGET_OK) {
        fputs("usage: call URL [OPTION VALUE]...\n", stderr);
        return ANYGET_USAGE;
    }
    call.is_terminal = tcgetattr(STDIN_FILENO, &call.usual_modes) == 0;
    call.has_keys = 1;

    for (index = 2; index < argc && code == ANYGET_OK; index += 2)
        code = anyget_set(client, argv[index], argv[index + 1]);
    if (code == ANYGET_OK)
        code = anyget_open(client, argv[1], &call.session);
    if (code == ANYGET_OK)
        code = anyget_resize(call.session, 80, 25);
    if (code == ANYGET_OK)
        code = anyget_text(call.session, 80);
    while (code == ANYGET_OK && !call.is_over) {
        code = show_output(&call);
        if (code == ANYGET_OK && !call.is_over)
            code = send_keys(&call);
    }

    set_raw(&call, 0);
    if (code != ANYGET_OK)
        fprintf(stderr, "call: %s\n", anyget_message(client));
    anyget_close(call.session);
    anyget_free(client);
    return code;
}
