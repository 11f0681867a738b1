"""The plot window. It shows each PNG whose path comes on standard input, and closes when that ends."""

from __future__ import annotations

import os
import queue
import sys
import threading
import tkinter

_POLL_MILLISECONDS = 50


def main() -> None:
    root = tkinter.Tk(className="rlite")
    root.title("rlite")
    picture = tkinter.PhotoImage()
    tkinter.Label(root, image=picture).pack()
    paths: queue.SimpleQueue[str] = queue.SimpleQueue()

    def read_paths() -> None:
        for line in sys.stdin.buffer:
            paths.put(os.fsdecode(line.rstrip(b"\n")))
        os._exit(0)

    def refresh() -> None:
        while not paths.empty():
            print("shown", flush=True)
            picture.configure(file=paths.get())
        root.after(_POLL_MILLISECONDS, refresh)

    threading.Thread(target=read_paths, daemon=True).start()
    refresh()
    root.mainloop()
    os._exit(0)


if __name__ == "__main__":
    main()
