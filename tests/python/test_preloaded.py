"""The hooks as fftscope-cli record loads them, against a mock of the library that it preloads."""

import importlib.util
import json
import shutil
import subprocess
import textwrap
from pathlib import Path

import numpy as np
import pytest
import scipy

import fftscope

# The real library runs the script at the same point of the import, when Python looks up the extension's first function.
PRELUDE = """
import ctypes, runpy, sys
def load_hooks(event, arguments, pending=[True]):
    if event == "import" and arguments[1] and arguments[0].endswith(("._multiarray_umath", "torch._C")) and pending:
        pending.clear()
        modules, path = set(sys.modules), list(sys.path)
        runpy.run_path({script!r})
        assert not {{name.split(".")[0] for name in sys.modules.keys() - modules}} & {{"numpy", "scipy", "torch", "fftscope"}}
        assert sys.path == path
sys.addaudithook(load_hooks)
replaces = ctypes.c_int.in_dll(ctypes.CDLL(None), "mock_replaces")
native_calls = ctypes.c_int64.in_dll(ctypes.CDLL(None), "mock_native_calls")
"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A folder with the mock, and with the hooks away from their package."""
    if shutil.which("cc") is None:
        pytest.skip("There is no C compiler.")
    folder = tmp_path_factory.mktemp("installed")
    subprocess.run(["cc", "-shared", "-fPIC", "-o", folder / "mock.so", Path(__file__).with_name("mock_recorder.c")], check=True)
    shutil.copytree(Path(fftscope.__file__).with_name("_interception"), folder / "hooks")
    return folder


@pytest.fixture
def reports_of(python, installed):
    """Runs a script, and returns the description, the input and the output of each report."""

    def run(script):
        prelude = PRELUDE.format(script=str(installed / "hooks" / "preloaded.py"))
        result = python(script=prelude + textwrap.dedent(script), LD_PRELOAD=str(installed / "mock.so"))
        assert (result.returncode, result.stderr) == (0, "")
        reports = map(json.loads, result.stdout.splitlines())
        return [(description, bytes.fromhex(input), bytes.fromhex(output)) for description, input, output in reports]

    return run


def functions_of(reports):
    return [description["function"] for description, _, _ in reports]


def test_a_report_has_the_input_as_it_was_in_row_major_order(reports_of):
    [(description, input, output)] = reports_of("""
        import numpy as np, scipy.fft
        scipy.fft.fft(np.arange(6).reshape(2, 3).astype(">c8").T, axis=-2, overwrite_x=True)
        assert "fftscope" not in sys.modules and "libfftscope" not in open("/proc/self/maps").read()
    """)
    assert description == {
        "library": f"SciPy {scipy.__version__}",
        "function": "scipy.fft.fft",
        "options": {"op": "fft", "transform": "c2c", "axes": "0", "size": "3", "norm": "backward"},
        "input": {"type": "complex64", "shape": [3, 2]},
        "output": {"type": "complex64", "shape": [3, 2]},
    }
    values = np.arange(6, dtype=np.complex64).reshape(2, 3).T
    assert input == values.tobytes()
    fftscope.assert_rounding(np.frombuffer(output, np.complex64).reshape(3, 2), input=values, **description["options"])


def test_each_call_is_reported_once_from_threads_and_forked_children_too(reports_of):
    reports = reports_of("""
        from numpy.fft import fft2
        import multiprocessing, threading, scipy.fftpack
        for worker in threading.Thread, multiprocessing.get_context("fork").Process:
            started = worker(target=fft2, args=([[1, 2], [3, 4]],))
            started.start()
            started.join()
        scipy.fftpack.ifft2([[1, 2], [3, 4]])
    """)
    assert functions_of(reports) == ["numpy.fft.fft2", "numpy.fft.fft2", "scipy.fftpack.ifft2"]


def test_a_call_that_the_native_recorder_has_is_not_reported(reports_of):
    reports = reports_of("""
        import numpy as np, scipy.fft
        class Native:
            __ua_domain__ = "numpy.scipy.fft"
            def __ua_function__(self, method, args, kwargs):
                native_calls.value += 1
                return np.fft.fft(*args)
        with scipy.fft.set_backend(Native()):
            scipy.fft.fft([1, 2])
        scipy.fft.ifft([1, 2])
    """)
    assert functions_of(reports) == ["scipy.fft.ifft"]


def test_what_cannot_be_judged_is_reported_with_a_reason(reports_of):
    reports = reports_of("import fractions, scipy.fft; scipy.fft.fft([fractions.Fraction(1, 3)])")
    assert reports == [({"unjudged": "their arrays hold no plain numbers that can be read"}, b"", b"")]


def test_the_program_gets_the_replacement_and_its_own_recording_the_true_output(reports_of):
    reports = reports_of("""
        import fftscope, numpy as np, scipy.fft
        replaces.value = 1
        with fftscope.record() as recording:
            assert not np.fft.fft([1, 2, 4]).any() and not scipy.fft.dct([1, np.pi, 4]).any()
        assert (recording.verdict, recording.calls) == ("rounding", 2)
        assert not np.fft.ifft([1, 2, 4]).any()
    """)
    assert functions_of(reports) == ["numpy.fft.fft", "scipy.fft.dct", "numpy.fft.ifft"]


@pytest.mark.skipif(importlib.util.find_spec("torch") is None, reason="PyTorch is not installed.")
@pytest.mark.parametrize("modules", ["torch, numpy", "numpy, torch"])
def test_pytorch_is_reported_whichever_library_is_imported_first(reports_of, modules):
    reports = reports_of(f"""
        import {modules}
        replaces.value = 1
        assert not torch.fft.rfft(torch.ones(4)).abs().any()
        import fftscope
        with fftscope.record() as recording:
            torch.fft.fft(torch.full([4], torch.nan, dtype=torch.complex64))
        assert recording.calls == 1 and recording.caller.startswith("<string>:"), recording.caller
        numpy.fft.fft([1, 2])
    """)
    assert functions_of(reports) == ["torch._fft_r2c", "torch._fft_c2c", "numpy.fft.fft"]
