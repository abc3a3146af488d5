"""A tiny BBS for the guide to call. It draws its banner in CP437, and sends a file by ZMODEM with `sz`.

Usage: python3 bbs.py PORT FILE
"""

import contextlib
import re
import select
import socketserver
import subprocess
import sys

BANNER = "╔══════════════════╗\r\n║ Gull Harbour BBS ║\r\n╚══════════════════╝\r\n"
PROMPT = "\r\n(D)ownload or (Q)uit? "

# In telnet the byte 255 starts a command, so a 255 in the data is sent twice.
IAC = b"\xff"
COMMAND = re.compile(rb"\xff(?:(\xff)|[\xfb-\xfe].)", re.DOTALL)
# WILL BINARY and DO BINARY: telnet must leave the line ends in a download alone.
USE_BINARY = b"\xff\xfb\x00\xff\xfd\x00"


class Call(socketserver.BaseRequestHandler):
    def handle(self) -> None:
        with contextlib.suppress(EOFError, ConnectionError):
            self.request.sendall(USE_BINARY)
            self.send(BANNER.encode("cp437"))
            while (choice := self.ask()) != b"q":
                if choice == b"d":
                    self.send_file()
            self.send(b"\r\nGoodbye!\r\n")

    def send(self, data: bytes) -> None:
        self.request.sendall(data.replace(IAC, IAC + IAC))

    def receive(self) -> bytes:
        data = self.request.recv(4096)
        if not data:
            raise EOFError
        return COMMAND.sub(rb"\1", data)

    def ask(self) -> bytes:
        self.send(PROMPT.encode("cp437"))
        line = b""
        while not line.endswith((b"\r", b"\n")):
            line += self.receive()
        return line.strip().lower()

    def send_file(self) -> None:
        self.send(b"\r\nSending by ZMODEM.\r\n")
        command = ["sz", "--quiet", sys.argv[2]]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as sz:
            assert sz.stdin and sz.stdout
            while True:
                readable, _, _ = select.select([sz.stdout, self.request], [], [])
                if sz.stdout not in readable:
                    sz.stdin.write(self.receive())
                elif data := sz.stdout.read(4096):
                    self.send(data)
                else:
                    return


class Board(socketserver.ThreadingTCPServer):
    allow_reuse_address = True
    daemon_threads = True


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    with Board(("127.0.0.1", int(sys.argv[1])), Call) as board:
        print(f"The BBS is at telnet://127.0.0.1:{board.server_address[1]}", flush=True)
        board.serve_forever()
