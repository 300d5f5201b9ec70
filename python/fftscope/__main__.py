"""Starts the fftscope-cli that is in this package."""

import os
import signal
import sys

from ._library import NATIVE


def main() -> None:
    # Python ignores these, and a recorded program would inherit that.
    for number in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(number, signal.SIG_DFL)
    os.execv(NATIVE / "bin" / "fftscope-cli", ["fftscope-cli", *sys.argv[1:]])


if __name__ == "__main__":
    main()
