"""Sees the transforms of NumPy, SciPy and PyTorch, whose FFTs are linked in statically.

`fftscope-cli record` loads this folder by itself into the user's Python (see preloaded.py). So it imports nothing from the
package around it, runs on Python 3.9, and imports NumPy only in the modules that the hooks load when a library has appeared.
"""

from .call import Call, HostArray, Observer, Unjudged
from .scope import intercepting

__all__ = ["Call", "HostArray", "Observer", "Unjudged", "intercepting"]
