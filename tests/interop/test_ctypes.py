"""libanyget through ctypes. c_library.rs runs this under `anyget mock`."""

import ctypes
import os
import re
import signal
import socket
import threading
from ctypes import POINTER, byref, c_char_p, c_double, c_int, c_size_t, c_uint, c_void_p
from pathlib import Path

import pytest

USAGE, WRITE, TIMEOUT, CANCELLED, TOO_LARGE, NOT_FOUND = 2, 23, 28, 42, 63, 78
HTTP, FTP, GOPHER = (os.environ[f"ANYGET_MOCK_{name}"].encode().rstrip(b"/") for name in ("HTTP", "FTP", "GOPHER"))
PROGRESS = ctypes.CFUNCTYPE(None, c_void_p, c_char_p, c_double, c_double)
HANDLE, TEXT = c_void_p, c_char_p

# The released functions that return a code. A later release may add to them, and change none.
SIGNATURES = {
    "new": [POINTER(HANDLE)],
    "set": [HANDLE, TEXT, TEXT],
    "on_progress": [HANDLE, PROGRESS, c_void_p],
    "cancel": [HANDLE],
    "reset": [HANDLE],
    "open": [HANDLE, TEXT, POINTER(HANDLE)],
    "follow": [HANDLE, TEXT, TEXT, POINTER(HANDLE)],
    "kind": [HANDLE, POINTER(c_int)],
    "metadata": [HANDLE, TEXT, POINTER(TEXT)],
    "read": [HANDLE, c_void_p, c_size_t, POINTER(c_size_t)],
    "text": [HANDLE, c_uint],
    "next_entry": [HANDLE, POINTER(c_int)],
    "entry": [HANDLE, TEXT, POINTER(TEXT)],
    "save": [HANDLE, TEXT],
    "poll": [HANDLE, c_uint, POINTER(c_int)],
    "send": [HANDLE, c_void_p, c_size_t],
    "resize": [HANDLE, c_uint, c_uint],
    "remote_echo": [HANDLE, POINTER(c_int)],
    "cancel_download": [HANDLE],
}

library = Path(os.environ["LIBANYGET"])
lib = ctypes.CDLL(library)
for name, types in SIGNATURES.items():
    getattr(lib, f"anyget_{name}").argtypes = types
lib.anyget_free.argtypes = lib.anyget_close.argtypes = lib.anyget_message.argtypes = [HANDLE]
lib.anyget_message.restype = lib.anyget_version.restype = TEXT


def given(function, kind, *args):
    result = kind()
    assert function(*args, byref(result)) == 0
    return result.value


def opened(client, url):
    return given(lib.anyget_open, HANDLE, client, url)


def fact(response, key, function=lib.anyget_metadata):
    return given(function, TEXT, response, key)


def read_all(response):
    buffer, count, content = ctypes.create_string_buffer(1000), c_size_t(), b""
    while (code := lib.anyget_read(response, buffer, len(buffer), byref(count))) == 0 and count:
        content += buffer.raw[: count.value]
    return code or content


def entries(response, *keys):
    found = []
    while given(lib.anyget_next_entry, c_int, response):
        found.append(tuple(fact(response, key, lib.anyget_entry) for key in keys))
    return found


@pytest.fixture
def client():
    client = given(lib.anyget_new, HANDLE)
    yield client
    lib.anyget_free(client)


@pytest.fixture
def silent():
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield server, b"127.0.0.1:%d" % server.getsockname()[1]


def test_the_header_has_these_functions_and_no_others():
    header = (library.parent.parent / "include/anyget.h").read_text()
    declared = set(re.findall(r"^\w.*[ *]anyget_(\w+)\(", header, re.MULTILINE))
    assert declared == {*SIGNATURES, "free", "close", "message", "version"}
    assert re.fullmatch(rb"\d+\.\d+\.\d+", lib.anyget_version())


def test_each_null_pointer_is_an_error(client, silent):
    session = opened(client, b"telnet://" + silent[1])
    keep = PROGRESS(lambda *_: None)
    for name, types in SIGNATURES.items():
        handle = client if name in ("set", "on_progress", "cancel", "reset", "open") else session
        valid = [handle if index == 0 and name != "new" else example(kind, keep) for index, kind in enumerate(types)]
        for index, kind in enumerate(types):
            if kind in (c_uint, c_size_t) or (name, index) == ("on_progress", 2):
                continue
            args = [*valid[:index], PROGRESS() if kind is PROGRESS else None, *valid[index + 1 :]]
            assert lib.anyget_set(client, b"retry", b"x") == USAGE
            assert getattr(lib, f"anyget_{name}")(*args) == USAGE, (name, index)
            assert index == 0 or b"is null" in lib.anyget_message(client), (name, index)
    assert b"null" in lib.anyget_message(None)
    lib.anyget_free(None)
    lib.anyget_close(None)
    lib.anyget_close(session)


def example(kind, function):
    known = {TEXT: b"x", c_void_p: ctypes.create_string_buffer(1), c_uint: 1, c_size_t: 1, PROGRESS: function}
    return known[kind] if kind in known else byref(kind._type_())


def test_metadata_and_entries(client):
    file = opened(client, FTP + b"/big.bin")
    assert [fact(file, key) for key in (b"size", b"url", b"nonsense")] == [b"3000000", FTP + b"/big.bin", None]
    assert lib.anyget_next_entry(file, byref(c_int())) == USAGE
    folder = opened(client, GOPHER + b"/")
    assert lib.anyget_entry(folder, b"name", byref(TEXT())) == USAGE
    assert read_all(folder) == lib.anyget_text(folder, 80) == USAGE
    assert entries(folder, b"kind", b"name", b"attributes.gopher_type") == [
        (b"file", b"big.bin", b"9"),
        (b"file", b"tides.html", b"h"),
    ]


def test_text_starts_at_the_anchor_and_has_links(client):
    assert lib.anyget_set(client, b"links", b"1") == 0
    page = opened(client, HTTP + b"/tides.html#high")
    assert lib.anyget_text(page, 0) == USAGE
    assert lib.anyget_text(page, 40) == 0
    assert (read_all(page), fact(page, b"anchor"), fact(page, b"title")) == (b"High moon[1]\n", b"found", b"Tides")
    assert entries(page, b"attributes.number", b"name", b"url") == [(b"1", b"moon", HTTP + b"/moon.txt")]
    assert lib.anyget_follow(page, b"moon.txt", b"", byref(HANDLE())) == 22
    assert lib.anyget_text(page, 40) == lib.anyget_save(page, b"/dev/null") == USAGE

    page = opened(client, HTTP + b"/tides.html#absent")
    assert lib.anyget_text(page, 40) == 0
    assert (read_all(page)[:3], fact(page, b"anchor")) == (b"Low", b"missing")
    assert lib.anyget_text(opened(client, FTP + b"/big.bin"), 40) == WRITE


def test_options_are_checked_and_honoured(client, silent):
    for name, value in [(b"colour", b"1"), (b"max-time", b"soon"), (b"links", b"yes"), (b"charset", b"\xff")]:
        assert lib.anyget_set(client, name, value) == USAGE
    assert lib.anyget_set(client, b"cacert", b"/nonexistent") == 37
    response = HANDLE(1)

    def code_with(name, value, url):
        assert lib.anyget_set(client, name, value) == 0
        code = lib.anyget_open(client, url, byref(response))
        assert lib.anyget_set(client, name, b"") == 0
        return code

    assert code_with(b"max-time", b"0.1", b"ftp://" + silent[1]) == TIMEOUT
    assert response.value is None
    assert code_with(b"idle-timeout", b"0.1", b"ftp://" + silent[1]) == TIMEOUT
    assert code_with(b"max-filesize", b"1000", HTTP + b"/big.bin") == TOO_LARGE
    assert code_with(b"ssl-reqd", b"1", HTTP + b"/big.bin") == 35
    assert code_with(b"password", b"secret", FTP + b"/") == USAGE
    assert code_with(b"limit", b"1", FTP + b"/") == 0
    assert entries(response, b"name") == [(b"big.bin",)]
    assert code_with(b"news-server", os.environ["NNTPSERVER"].encode(), b"news:no.such.group") == NOT_FOUND


def test_the_login_the_name_and_the_proxy_reach_the_wire(client, silent):
    server, address = silent
    options = {b"user": b"ann", b"password": b"pw", b"user-agent": b"Retro/1", b"proxy": address, b"max-time": b"0.5"}
    for name, value in options.items():
        assert lib.anyget_set(client, name, value) == 0
    assert lib.anyget_open(client, b"http://www.example/", byref(HANDLE())) == TIMEOUT
    head = server.accept()[0].recv(1000)
    assert head.startswith(b"GET http://www.example/ ")
    assert b"User-Agent: Retro/1\r\n" in head and b"Basic YW5uOnB3\r\n" in head


def test_another_thread_cancels_until_a_reset(client, silent):
    server, address = silent
    earlier, accepted = opened(client, HTTP + b"/big.bin"), []
    stopper = threading.Thread(target=lambda: accepted.extend([server.accept(), lib.anyget_cancel(client)]))
    stopper.start()
    assert lib.anyget_open(client, b"ftp://" + address, byref(HANDLE())) == CANCELLED
    stopper.join()
    assert lib.anyget_open(client, HTTP + b"/tides.html", byref(HANDLE())) == CANCELLED
    assert lib.anyget_reset(client) == 0
    assert read_all(opened(client, HTTP + b"/tides.html")).startswith(b"<title>")
    assert read_all(earlier) == read_all(earlier) == CANCELLED


def test_a_save_tells_its_progress_and_is_cancelled_and_resumed(client, tmp_path):
    told, codes = [], []

    @PROGRESS
    def progress(context, path, done, total):
        told.append((context, Path(os.fsdecode(path)).name, done, total))
        if done > 0 and not codes:
            codes.extend([lib.anyget_kind(first, byref(c_int())), lib.anyget_cancel(client)])

    assert lib.anyget_on_progress(client, progress, 7) == lib.anyget_set(client, b"resume", b"1") == 0
    first = opened(client, HTTP + b"/big.bin")
    assert lib.anyget_save(first, bytes(tmp_path)) == CANCELLED
    assert codes == [USAGE, 0] and not (tmp_path / "big.bin").exists()

    told.clear()
    assert lib.anyget_reset(client) == 0
    second = opened(client, HTTP + b"/big.bin")
    assert lib.anyget_save(second, bytes(tmp_path)) == 0
    assert told[0][2] > 0 and told[-1] == (7, "big.bin", 3e6, 3e6)
    assert Path(os.fsdecode(fact(second, b"path"))).read_bytes() == bytes(range(250)) * 12_000

    assert lib.anyget_set(client, b"no-clobber", b"1") == 0
    third = opened(client, HTTP + b"/big.bin")
    assert lib.anyget_save(third, bytes(tmp_path)) == 0
    assert fact(third, b"path").endswith(b"big.bin.1")


def test_a_session_asks_for_binary(client, silent):
    assert lib.anyget_set(client, b"binary", b"1") == 0
    session = opened(client, b"telnet://" + silent[1])
    assert given(lib.anyget_poll, c_int, session, 10) == given(lib.anyget_remote_echo, c_int, session) == 0
    assert silent[0].accept()[0].recv(6) == b"\xff\xfb\x00\xff\xfd\x00"


def test_a_download_in_a_session_is_called_off(client, tmp_path):
    with (tmp_path / "large").open("wb") as file:
        file.truncate(1 << 30)
    started = []
    progress = PROGRESS(lambda _context, name, _done, total: started.append((name, total)))
    assert lib.anyget_on_progress(client, progress, None) == 0
    assert lib.anyget_set(client, b"zmodem", bytes(tmp_path / "in")) == lib.anyget_set(client, b"max-time", b"120") == 0
    session = opened(client, os.environ["ANYGET_TELNETD"].encode())
    command = b"sz %s\n" % bytes(tmp_path / "large")
    assert lib.anyget_send(session, command, len(command)) == 0
    while not given(lib.anyget_next_entry, c_int, session):
        if given(lib.anyget_poll, c_int, session, 10):
            assert given(lib.anyget_read, c_size_t, session, ctypes.create_string_buffer(99), 99) > 0
        assert not started or lib.anyget_cancel_download(session) == 0
    assert started[0] == (b"large", 1 << 30)
    assert fact(session, b"kind", lib.anyget_entry) == b"error"
    assert list((tmp_path / "in").iterdir()) == []


def test_a_response_outlives_its_client():
    client = given(lib.anyget_new, HANDLE)
    response = opened(client, FTP + b"/big.bin")
    lib.anyget_free(client)
    assert len(read_all(response)) == 3_000_000
    lib.anyget_close(response)


def test_a_closed_pipe_is_an_error_and_no_signal(client, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=lambda: pipe.open("rb").close()).start()
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    assert lib.anyget_save(opened(client, HTTP + b"/big.bin"), bytes(pipe)) == WRITE
    assert signal.SIGPIPE not in signal.pthread_sigmask(signal.SIG_BLOCK, [])
