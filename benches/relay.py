"""A slow line on loopback: relay.py HOST LISTENING:TARGET... All connections share its uplink."""

import asyncio
import contextlib
import sys
import time
from functools import partial

ONE_WAY_SECONDS = 0.02
BYTES_A_SECOND = 2_500_000
# When each is due. An empty one ends the connection.
Packets = asyncio.Queue[tuple[float, bytes]]


class Line:
    free_at = 0.0

    async def deliver(self, packets: Packets, writer: asyncio.StreamWriter) -> None:
        with contextlib.suppress(OSError):
            while True:
                due, data = await packets.get()
                await asyncio.sleep(due - time.monotonic())
                if not data:
                    return writer.write_eof()
                writer.write(data)
                await writer.drain()

    async def carry(self, source: asyncio.StreamReader, to: asyncio.StreamWriter, up: bool) -> None:
        packets: Packets = asyncio.Queue()
        delivery = asyncio.create_task(self.deliver(packets, to))
        with contextlib.suppress(OSError):
            while data := await source.read(65536):
                sent = time.monotonic()
                if up:
                    sent = self.free_at = max(sent, self.free_at) + len(data) / BYTES_A_SECOND
                packets.put_nowait((sent + ONE_WAY_SECONDS, data))
        packets.put_nowait((time.monotonic() + ONE_WAY_SECONDS, b""))
        await delivery

    async def connect(
        self, host: str, port: int, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        far_reader, far_writer = await asyncio.open_connection(host, port)
        with contextlib.closing(writer), contextlib.closing(far_writer):
            up, down = self.carry(reader, far_writer, True), self.carry(far_reader, writer, False)
            await asyncio.gather(up, down)


async def main(host: str, *pairs: str) -> None:
    line = Line()
    for listening, target in (map(int, pair.split(":")) for pair in pairs):
        await asyncio.start_server(partial(line.connect, host, target), "127.0.0.1", listening)
    await asyncio.Event().wait()


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
