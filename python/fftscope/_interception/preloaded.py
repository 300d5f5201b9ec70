"""The script that the library which fftscope-cli record preloads runs in a Python program, to have its transforms reported.

It runs in the middle of the import of NumPy or PyTorch, so it must import neither. It loads this folder under a name of its own,
because the program may import another fftscope, or have none.
"""

import importlib
import importlib.util
import os
import sys

# scope.py looks for this name.
_NAME = "_fftscope_interception_1"


def _begin_reporting() -> None:
    spec = importlib.util.spec_from_file_location(_NAME, os.path.join(os.path.dirname(__file__), "__init__.py"))
    if spec is None or spec.loader is None:
        raise ImportError(f"The folder of {__file__} is not a package.")
    sys.modules[_NAME] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[_NAME])
    recorder = importlib.import_module(f"{_NAME}.native_recorder")
    watch = importlib.import_module(f"{_NAME}.watch")
    watch.begin(watch.Watch(recorder.report, native_calls=recorder.native_calls))


if _NAME not in sys.modules:
    _begin_reporting()
