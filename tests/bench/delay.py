#!/usr/bin/env python3
"""Copies standard input to standard output, each byte so many milliseconds after it came.

usage: delay.py MILLISECONDS
"""

import os
import queue
import sys
import threading
import time

waiting: queue.Queue[tuple[float, bytes]] = queue.Queue()


def receive() -> None:
    while True:
        chunk = os.read(0, 1 << 20)
        waiting.put((time.monotonic() + float(sys.argv[1]) / 1e3, chunk))
        if not chunk:
            return


threading.Thread(target=receive, daemon=True).start()
while (next_chunk := waiting.get())[1]:
    time.sleep(max(0.0, next_chunk[0] - time.monotonic()))
    sys.stdout.buffer.write(next_chunk[1])
    sys.stdout.buffer.flush()
