"""The hooks themselves: whom they tell, what they hand back, and when they are put in place."""

import threading

import numpy as np
import pytest
import scipy.fft
import scipy.fftpack

from fftscope._interception import Unjudged, intercepting


def doubling(call):
    return 2 * call.output.values


@pytest.mark.parametrize("dtype", [np.float32, np.longdouble])
@pytest.mark.parametrize("length", [1, 7, 8])
@pytest.mark.parametrize("function", [np.fft.rfft, scipy.fft.dct, scipy.fft.fft, scipy.fftpack.rfft, scipy.fftpack.irfft])
def test_a_replacement_reaches_the_program_in_the_layout_of_its_library(x, function, length, dtype):
    values = x.real[:length, :3].astype(dtype)
    with intercepting(doubling):
        result = function(values, axis=0)
    expected = 2 * function(values, axis=0)
    assert result.dtype == expected.dtype
    assert np.array_equal(result.astype(complex), expected.astype(complex))


def test_both_transforms_of_a_convolution_can_be_replaced(x):
    signal = x.real[0].astype(float)
    with intercepting(doubling):
        result = scipy.fftpack.diff(signal)
    assert np.array_equal(result, 4 * scipy.fftpack.diff(signal))


def test_every_observer_sees_the_output_of_the_library(x):
    seen = []

    def keeping(call):
        seen.append(call.output.values.copy())

    with intercepting(keeping), intercepting(doubling), intercepting(keeping):
        result = np.fft.fft(x)
    assert np.array_equal(seen, 2 * [np.fft.fft(x)]) and np.array_equal(result, 2 * seen[0])


def test_an_observer_can_keep_to_its_own_thread(x):
    ours, all_calls = [], []
    with intercepting(ours.append, this_thread_only=True), intercepting(all_calls.append):
        thread = threading.Thread(target=np.fft.ifft, args=(x,))
        thread.start()
        thread.join()
        np.fft.fft(x)
    assert [call.function for call in ours] == ["numpy.fft.fft"] and len(all_calls) == 2


def test_a_failing_observer_is_told_of_an_unjudged_call_and_the_program_goes_on(x):
    seen = []

    def failing(call):
        seen.append(call)
        raise MemoryError

    with intercepting(failing):
        result = np.fft.fft(x)
    assert np.array_equal(result, np.fft.fft(x)) and seen[1:] == [Unjudged("their copies did not fit in memory")]


def test_a_library_is_hooked_when_the_program_imports_it_and_not_before(python):
    result = python(
        script="""
        import fftscope, sys
        with fftscope.record() as recording:
            assert not {"scipy", "torch"} & sys.modules.keys()
            from scipy.fftpack import rfft
            from scipy.fft import dct
            rfft(dct([1.0, 2, 4]))
        print(recording.verdict, recording.calls, type(sys.modules["scipy.fft"].__spec__.loader).__name__)
    """
    )
    assert result.stdout == "rounding 2 SourceFileLoader\n", result.stderr


def test_a_module_that_was_imported_lazily_stays_lazy(python):
    result = python(
        script="""
        import fftscope, importlib.util, sys
        spec = importlib.util.find_spec("scipy.fft")
        spec.loader = importlib.util.LazyLoader(spec.loader)
        fft = sys.modules["scipy.fft"] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(fft)
        with fftscope.record() as recording:
            assert "scipy.fft._basic" not in sys.modules
            fft.fft([1.0, 2, 4])
        print(recording.verdict, recording.calls)
    """
    )
    assert result.stdout == "rounding 1\n", result.stderr


def test_a_library_that_cannot_be_hooked_earns_no_pass(python, tmp_path):
    (tmp_path / "torch.py").write_text("")
    result = python(
        script="""
        import fftscope, numpy as np
        with fftscope.record() as recording:
            import torch
            np.fft.fft([1.0, 2, 4])
        print(recording.verdict, "torch could not be hooked" in recording.text)
    """
    )
    assert result.stdout == "inconclusive True\n", result.stderr


def test_the_calls_of_forked_children_are_counted(python):
    result = python(
        script="""
        import fftscope, multiprocessing, numpy as np
        with fftscope.record() as recording:
            np.fft.fft([1.0, 2, 4])
            with multiprocessing.get_context("fork").Pool(2) as pool:
                pool.map(np.fft.fft, np.eye(5))
        print(recording.verdict, recording.calls, recording.to_dict()["unjudged"], "child process" in recording.text)
    """
    )
    assert result.stdout == "inconclusive 6 5 True\n", result.stderr
