"""Tells whether two FFT results differ by rounding or by a bug, and names the bug.

    import fftscope
    fftscope.assert_rounding(cpu, gpu, input=x)

Every verdict comes from the C++ library that the command line and the window use too.
"""

from ._answer import Answer, NotRounding
from ._compare import assert_rounding, compare, load
from ._library import library as _library
from ._lockstep import LockstepAnswer, lockstep
from ._record import Recording, record
from ._show import show
from ._spread import Spread, spread

__all__ = [
    "Answer",
    "LockstepAnswer",
    "NotRounding",
    "Recording",
    "Spread",
    "assert_rounding",
    "compare",
    "load",
    "lockstep",
    "record",
    "show",
    "spread",
]


def __getattr__(name: str) -> str:
    # The library is not loaded until it is needed.
    if name == "__version__":
        return str(_library().fftscope_version().decode())
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
