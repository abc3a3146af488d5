"""A relay that makes a server on loopback seem far away. It delays bytes but does not throttle them."""

import asyncio
import contextlib
import re
import socket
import threading

LOOPBACK = "127.0.0.1"
EPSV = re.compile(rb"^(229 .*\|\|\|)(\d+)")
PASV = re.compile(rb"^(227 .*\(\d+,\d+,\d+,\d+,)(\d+),(\d+)")


def start(port, round_trip, ftp):
    """Relays to `port` until the process ends, and returns the port to call instead."""
    loop = asyncio.new_event_loop()
    own_port = loop.run_until_complete(listen(port, round_trip, ftp))
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return own_port


async def listen(port, round_trip, ftp=False, once=False):
    async def carry(from_client, to_client):
        if once:
            server.close()
        # The client's connect() has returned at once. On a real line it takes a round trip,
        # and the server learns of the connection half of one later.
        await asyncio.sleep(round_trip * 1.5)
        with contextlib.closing(to_client), contextlib.suppress(OSError):
            from_server, to_server = await asyncio.open_connection(LOOPBACK, port)
            with contextlib.closing(to_server):
                await asyncio.gather(
                    delay(lambda: from_client.read(1 << 16), to_server, round_trip / 2),
                    delay(lambda: reply(from_server), to_client, round_trip / 2),
                )

    async def reply(from_server):
        if not ftp:
            return await from_server.read(1 << 16)
        # Data connections go through relays of their own.
        line = await from_server.readline()
        if match := EPSV.match(line):
            data_port = await listen(int(match[2]), round_trip, once=True)
            return match[1] + b"%d" % data_port + line[match.end() :]
        if match := PASV.match(line):
            data_port = await listen(int(match[2]) * 256 + int(match[3]), round_trip, once=True)
            return match[1] + b"%d,%d" % divmod(data_port, 256) + line[match.end() :]
        return line

    server = await asyncio.start_server(carry, LOOPBACK, 0, family=socket.AF_INET)
    return server.sockets[0].getsockname()[1]


async def delay(read, writer, seconds):
    """Writes whatever `read` gives, and its end, `seconds` after it came."""
    clock = asyncio.get_running_loop().time
    in_flight = asyncio.Queue()

    async def receive():
        with contextlib.suppress(OSError):
            while data := await read():
                in_flight.put_nowait((clock() + seconds, data))
        in_flight.put_nowait((clock() + seconds, b""))

    async def deliver():
        while True:
            due, data = await in_flight.get()
            await asyncio.sleep(due - clock())
            if not data:
                return writer.write_eof()
            writer.write(data)

    await asyncio.gather(receive(), deliver())
