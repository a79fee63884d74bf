"""What may stand between a browser and the dashboard: a slow link, or a proxy that serves it under a prefix."""

import asyncio
import re
import threading
from contextlib import contextmanager, suppress
from socket import create_server
from urllib.parse import urlsplit


async def _pass_on(reader, writer, delay, rewrite=bytes):
    loop = asyncio.get_running_loop()
    with suppress(OSError):
        while data := await reader.read(2**20):
            loop.call_later(delay, writer.write, rewrite(data))
    await asyncio.sleep(delay)
    writer.close()


@contextmanager
def relayed(server, *, delay=0.0, prefix="", host="127.0.0.1"):
    """The server as it is reached through a relay. `delay` is in seconds, each way."""

    def strip_prefix(data):
        def path(match):
            inside = match[2].startswith(prefix.encode())
            return match[1] + (match[2][len(prefix) :] if inside else b"/static/outside-the-prefix.js")

        return re.sub(rb"\A(GET |POST |PUT )(/\S*)", path, data)

    async def connect(reader, writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", urlsplit(server.url).port)
        await asyncio.gather(_pass_on(reader, far_writer, delay, strip_prefix), _pass_on(far_reader, writer, delay))

    async def serve():
        async with await asyncio.start_server(connect, sock=socket):
            await asyncio.to_thread(done.wait)

    with create_server(("127.0.0.1", 0)) as socket:
        port, done = socket.getsockname()[1], threading.Event()
        (thread := threading.Thread(target=asyncio.run, args=[serve()], daemon=True)).start()
        try:
            yield server._replace(url=f"http://{host}:{port}{prefix}")
        finally:
            done.set()
            thread.join(5)
