/*
 * libanyget opens any URL of the classic Internet: file, ftp, gopher, news, telnet, wais, z39.50
 * and http. This file is generated from the library's source.
 *
 * Results.  A function that returns int returns ANYGET_OK, or else the exit code that the anyget
 *           command has for the failure. anyget_message then says what went wrong. A null pointer
 *           is ANYGET_USAGE. After a failure, what a function was to give back is null or 0.
 * Pointers. You own each client and each response. End them with anyget_free and anyget_close, in
 *           any order. The library copies what you pass to it, and owns every string that it gives
 *           you. Metadata lasts as long as its response, an entry's facts until the next entry,
 *           and a message until the client's next failure.
 * Text.     Strings are UTF-8, but for the names of local files. Those from a server hold no
 *           control characters.
 * Threads.  Use a client and its responses on one thread at a time. anyget_cancel alone may be
 *           called from any thread. Clients share nothing, so each thread can have its own.
 */

#ifndef ANYGET_H
#define ANYGET_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/*
 Success.
 */
#define ANYGET_OK 0

/*
 The scheme is unknown, or not allowed here.
 */
#define ANYGET_SCHEME 1

/*
 An argument or an option is wrong, or the call does not suit the response.
 */
#define ANYGET_USAGE 2

/*
 The URL can't be read.
 */
#define ANYGET_BAD_URL 3

/*
 The proxy's name is not known.
 */
#define ANYGET_PROXY_NOT_FOUND 5

/*
 The host's name is not known.
 */
#define ANYGET_HOST_NOT_FOUND 6

/*
 No connection could be made, or the server can't serve now.
 */
#define ANYGET_CONNECT 7

/*
 The reply was not understood, passed a bound, or reports the server's own failure.
 */
#define ANYGET_PROTOCOL 8

/*
 The server does not let us have it.
 */
#define ANYGET_ACCESS_DENIED 9

/*
 The content ended before it was whole.
 */
#define ANYGET_CUT_SHORT 18

/*
 The server sent an HTTP error status.
 */
#define ANYGET_HTTP_STATUS 22

/*
 A file could not be written, or binary data was asked for as text.
 */
#define ANYGET_WRITE 23

/*
 A time limit passed.
 */
#define ANYGET_TIMEOUT 28

/*
 A download can't be continued.
 */
#define ANYGET_RANGE 33

/*
 TLS could not be set up.
 */
#define ANYGET_TLS 35

/*
 A local file could not be read.
 */
#define ANYGET_READ_FILE 37

/*
 anyget_cancel was called.
 */
#define ANYGET_CANCELLED 42

/*
 There were too many redirects.
 */
#define ANYGET_TOO_MANY_REDIRECTS 47

/*
 The server closed the connection without a word.
 */
#define ANYGET_EMPTY_REPLY 52

/*
 The connection broke.
 */
#define ANYGET_BROKEN 56

/*
 The server's certificate is not trusted.
 */
#define ANYGET_CERTIFICATE 60

/*
 The content is larger than the option max-filesize allows.
 */
#define ANYGET_TOO_LARGE 63

/*
 A login is needed, or was refused.
 */
#define ANYGET_LOGIN 67

/*
 It does not exist.
 */
#define ANYGET_NOT_FOUND 78

/*
 The library has a fault of its own. Close the response.
 */
#define ANYGET_INTERNAL 101

/*
 A kind of response: the bytes of a file, page or article.
 */
#define ANYGET_STREAM 1

/*
 A kind of response: the entries of a folder, menu, newsgroup or search.
 */
#define ANYGET_LISTING 2

/*
 A kind of response: a conversation, as with a BBS.
 */
#define ANYGET_SESSION 3

/*
 Options, open connections, and the message of the latest failure.
 */
typedef struct anyget_client anyget_client;

/*
 An opened URL: a stream, a listing or a session.
 */
typedef struct anyget_response anyget_response;

/*
 Learns how many bytes of a file have arrived. `total` is -1 if it is not known.

 It runs on the thread of the call that downloads. It may call `anyget_cancel`, and no other
 function on the same client or its responses. The counts are `double`, since C89 has no integer
 that holds the size of every file.
 */
typedef void (*anyget_progress_function)(void *context, const char *name, double done, double total);

/*
 The library's version, such as "0.1.0".
 */
const char *anyget_version(void);

/*
 Makes a client.
 */
int anyget_new(anyget_client **client);

/*
 Ends a client. As with free, a null pointer does nothing.
 */
void anyget_free(anyget_client *client);

/*
 What went wrong in the latest failure of the client or one of its responses, on one line.
 It is never null.
 */
const char *anyget_message(const anyget_client *client);

/*
 Sets an option for later calls. An empty value gives it its default back.

   user, password    The login for the URLs of anyget_open
   netrc-file        A file with the logins of hosts
   charset           What the server's text is in, such as cp437 or petscii
   limit             The most entries of a listing
   links             1: anyget_text puts a number in brackets after each link of a page
   resume            1: anyget_save continues a download that stopped
   no-clobber        1: anyget_save numbers a name rather than replace a file
   retry             How many more tries a failure that may pass gets
   max-filesize      The most bytes of a response
   connect-timeout   Seconds for a connection to be made; 0 is no limit
   idle-timeout      Seconds for which a server may be silent
   max-time          Seconds from opening a URL to the end of its content
   proxy             The URL of an HTTP or SOCKS5 proxy
   ssl-reqd          1: fail rather than go on without TLS
   cacert            A PEM file of the authorities to trust, in place of the system's
   insecure          1: trust any certificate
   user-agent        HTTP's User-Agent
   news-server       The server for a news: URL that has no host
   term              The terminal type that telnet offers, such as ANSI
   binary            1: telnet asks for BINARY, so that line ends are not converted
   zmodem            The folder into which sessions receive ZMODEM downloads
 */
int anyget_set(anyget_client *client, const char *name, const char *value);

/*
 Names the function that learns how downloads go. It gets `context`, which may be anything.
 */
int anyget_on_progress(anyget_client *client, anyget_progress_function function, void *context);

/*
 Makes the call that is waiting, and every later one that would use the network, return
 ANYGET_CANCELLED. Call it from any thread, but not from a signal handler.
 */
int anyget_cancel(anyget_client *client);

/*
 Lets a cancelled client open URLs again. The responses that were open stay cancelled.
 */
int anyget_reset(anyget_client *client);

/*
 Opens a URL that the person or the program chose, and follows redirects. The scheme may be
 left out, and a path that starts with /, ./ or ../ is a local file.
 */
int anyget_open(anyget_client *client, const char *url, anyget_response **response);

/*
 Opens a link of a listing or a page. A server chose it, so it can't open a local file, and the
 login goes only to the page's own server. `words` are what to search for, or else "".
 */
int anyget_follow(anyget_response *page,
                  const char *url,
                  const char *words,
                  anyget_response **response);

/*
 Ends a response, and with it the transfer or the session. A null pointer does nothing.
 */
void anyget_close(anyget_response *response);

/*
 Gives ANYGET_STREAM, ANYGET_LISTING or ANYGET_SESSION.
 */
int anyget_kind(anyget_response *response, int *kind);

/*
 Gives a fact about the response, or null if it is not known.

   url, name, media_type, charset, size, modified
                     What the server tells. The date is in ISO 8601.
   attributes.NAME   A protocol's own fact, such as attributes.subject, or an HTTP header
   title, anchor     After anyget_text. The anchor is "found", "missing" or "none".
   path              After anyget_save, where the file is
 */
int anyget_metadata(anyget_response *response, const char *key, const char **value);

/*
 Waits for the next bytes of a stream or a session. `count` is 0 only at the end.
 */
int anyget_read(anyget_response *response, void *buffer, size_t size, size_t *count);

/*
 Makes anyget_read give UTF-8 text. Call it before the first read.

 A stream becomes something to read, from the URL's anchor on. HTML is laid out in `columns`,
 and its links become the response's entries. Binary data is ANYGET_WRITE.

 A session is converted from the option charset, and what is sent is converted to it. The screen
 codes of PETSCII and ATASCII become ANSI sequences.
 */
int anyget_text(anyget_response *response, unsigned int columns);

/*
 Moves to the next entry of a listing, or the next link of a page. `found` is 0 at the end.

 A session's entries are the downloads that have ended so far. Each is a file with a path, or an
 error whose name is the message.
 */
int anyget_next_entry(anyget_response *response, int *found);

/*
 Gives a fact about that entry, or null if it is not known.

   kind              file, directory, link, info, error, search, session, group, article or hit
   name              Every entry has one
   url, media_type, size, modified, path
   attributes.NAME   A protocol's own fact, such as attributes.author. A page's link has
                     attributes.number.
 */
int anyget_entry(anyget_response *response, const char *key, const char **value);

/*
 Saves a stream or a listing that has not been read. If `destination` is a folder, the file gets
 a safe name from the URL. The file takes its name only when it is whole.
 */
int anyget_save(anyget_response *response, const char *destination);

/*
 Waits up to `milliseconds`, which may be 0, for a session's output or its end. `ready` says
 whether anyget_read would return at once.
 */
int anyget_poll(anyget_response *session, unsigned int milliseconds, int *ready);

/*
 Sends input to a session, as if it were typed.
 */
int anyget_send(anyget_response *session, const void *data, size_t size);

/*
 Tells a session's server the size of the window.
 */
int anyget_resize(anyget_response *session, unsigned int columns, unsigned int rows);

/*
 Says whether a session's server echoes what is sent. While it does, show no key yourself.
 */
int anyget_remote_echo(anyget_response *session, int *is_on);

/*
 Calls off the ZMODEM download that is under way, if one is. The session goes on.
 */
int anyget_cancel_download(anyget_response *session);

#ifdef __cplusplus
}
#endif

#endif
