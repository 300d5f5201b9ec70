import inspect
import itertools
import pickle
import warnings
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from functools import partial

import numpy as np
import pytest
import scipy.fft
import scipy.fftpack
import scipy.signal
from numpy.fft import fft2

import fftscope

FOURIER = ["fft", "ifft", "rfft", "irfft", "hfft", "ihfft"]


def operand(name, x):
    return x.real if name.startswith(("rfft", "ihfft")) else x


def tally(recording):
    return recording.verdict, recording.calls, recording.to_dict()["unjudged"]


class NumPyBackend:
    __ua_domain__ = "numpy.scipy.fft"

    def __init__(self):
        self.methods = []

    def __ua_function__(self, method, args, kwargs):
        if not hasattr(np.fft, method.__name__):
            return NotImplemented
        self.methods.append(method)
        return getattr(np.fft, method.__name__)(*args, **kwargs)


class FaultyBackend:
    """Loses one bin of each inverse transform."""

    __ua_domain__ = "numpy.scipy.fft"

    def __ua_function__(self, method, args, kwargs):
        with scipy.fft.skip_backend(self):
            result = method(*args, **kwargs)
        if method.__name__ == "ifft2":
            result[3, 5] = 0
        return result


@pytest.mark.parametrize("module", [np.fft, scipy.fft])
@pytest.mark.parametrize("norm", [None, "ortho", "forward"])
def test_every_fourier_transform_is_judged_and_unchanged(module, norm, x):
    x = x.reshape(6, 8, 64)[:, :7]
    options = {
        "": [{}, {"n": 9, "axis": 0}, {"n": 33}],
        "2": [{}, {"s": (9, 11), "axes": (2, 0)}],
        "n": [{}, {"s": (5, -1), "axes": (0, 1)}],
    }
    works = [
        (getattr(module, name + suffix), operand(name, x), kwargs)
        for name, suffix in itertools.product(FOURIER, options)
        for kwargs in options[suffix]
        if hasattr(module, name + suffix) and not (module is np.fft and -1 in kwargs.get("s", ()))
    ]
    with fftscope.record() as recording:
        results = [function(values, norm=norm, **kwargs) for function, values, kwargs in works]
    assert (recording.verdict, recording.calls, recording.to_dict()["unjudged"]) == ("rounding", len(works), 0)
    for result, (function, values, kwargs) in zip(results, works, strict=True):
        assert result.tobytes() == function(values, norm=norm, **kwargs).tobytes()


def test_every_dct_and_dst_is_judged(x):
    names = ["dct", "idct", "dst", "idst", "dctn", "idstn"]
    cases = list(itertools.product(names, range(1, 5), ["backward", "ortho", "forward"], [x[:9, :12].real, x[:4, :5]]))
    with fftscope.record() as recording:
        for name, kind, norm, values in cases:
            getattr(scipy.fft, name)(values.copy(), kind, norm=norm, overwrite_x=True)
    assert (recording.verdict, recording.calls, recording.to_dict()["unjudged"]) == ("rounding", len(cases), 0)


def test_a_wrong_call_is_found_with_its_line(x, tmp_path, python):
    with scipy.fft.set_backend(FaultyBackend()), fftscope.record() as recording:
        scipy.fft.ifft2(scipy.fft.fft2(fft2(x)))
    line = test_a_wrong_call_is_found_with_its_line.__code__.co_firstlineno + 2
    assert (recording.verdict, recording.calls, recording.call, recording.causes) == ("mismatch", 3, 3, ["isolated"])
    assert recording.caller.startswith(f"test_record.py:{line},")
    recording.save(tmp_path / "r.h5")
    assert python("-m", "fftscope", "compare", "r.h5").stdout.rstrip() == recording.text
    assert python("-m", "fftscope", "replay", "r.h5", "--call", 2, "--engines", "fftw").returncode == 0


def test_blocks_nest_and_see_every_thread(x):
    with ThreadPoolExecutor(4) as pool, fftscope.record() as outer:
        with fftscope.record() as inner:
            scipy.signal.fftconvolve(x, x)
            fft2(x)
            np.fft.fft([1, 2, 3])
        list(pool.map(lambda function: function(x), 10 * [fft2, scipy.fft.fft2, scipy.fftpack.fft2]))
        with pytest.raises(ValueError):
            np.fft.fft(x, n=-3)
    fft2(x)
    assert (tally(inner), tally(outer)) == (("rounding", 5, 0), ("rounding", 35, 0))


def test_fftpack_is_judged_and_unchanged(x):
    real, cube = x.real[:9, :12], x.reshape(6, 8, 64)
    works = [
        *(partial(getattr(scipy.fftpack, name), cube, 7, 1) for name in ("fft", "ifft")),
        *(partial(getattr(scipy.fftpack, name), cube, shape=(5, 9), axes=(2, 0)) for name in ("fft2", "ifft2", "fftn", "ifftn")),
        *(
            partial(getattr(scipy.fftpack, name), values, n, axis)
            for name, values, n, axis in itertools.product(
                ("rfft", "irfft"), (real, (100 * real).astype(int), real.astype("g")), (None, 1, 2, 5, 6, 15, 16), (0, -1)
            )
        ),
        *(
            partial(getattr(scipy.fftpack, name), real, kind, norm=norm)
            for name, kind, norm in itertools.product(
                ("dct", "idct", "dst", "idst", "dctn", "idctn", "dstn", "idstn"), range(1, 5), (None, "ortho")
            )
        ),
    ]
    with fftscope.record() as recording:
        results = [work() for work in works]
    assert tally(recording) == ("rounding", len(works), 0)
    assert all(np.array_equal(result, work()) for result, work in zip(results, works, strict=True))


def test_a_convolution_of_fftpack_is_its_two_transforms(x):
    signal = x.real[0].astype(float)
    with fftscope.record() as recording:
        results = scipy.fftpack.diff(signal), scipy.fftpack.hilbert(signal[1:]), scipy.fftpack.shift(signal, 0.3)
    assert tally(recording) == ("rounding", 6, 0)
    assert np.array_equal(results[0], scipy.fftpack.diff(signal))


def test_a_backend_is_seen_however_and_whenever_it_was_set(x):
    backend = NumPyBackend()
    with scipy.fft.set_backend(backend, only=True), fftscope.record() as recording:
        scipy.fft.fft2(x)
        with scipy.fft.set_backend("scipy", only=True):
            scipy.fft.fft(x=x)
    try:
        with fftscope.record() as later:
            scipy.fft.set_global_backend(backend, only=True)
            scipy.fft.ifft2(x)
            with pytest.raises(NotImplementedError):
                scipy.fft.dct(x)
    finally:
        scipy.fft.set_global_backend("scipy", try_last=True)
    assert (tally(recording), tally(later)) == (("rounding", 2, 0), ("rounding", 1, 0))
    assert backend.methods == [scipy.fft.fft2, scipy.fft.ifft2]


def test_the_functions_look_the_same_during_a_recording_and_after(x):
    def looks():
        functions = np.fft.fft, np.fft.irfftn, scipy.fft.rfft, scipy.fftpack.dct
        return [(f, inspect.signature(f), inspect.getsource(f), f.__doc__, pickle.dumps(f)) for f in functions]

    before, domain = looks(), scipy.fft.fft.domain
    with fftscope.record():
        assert looks() == before
    assert (looks(), scipy.fft.fft.domain) == (before, domain)


def test_a_function_that_another_package_put_into_numpy_is_seen(x, monkeypatch):
    monkeypatch.setattr(np.fft, "fft", lambda a, n=None, axis=-1, norm=None: x)
    with fftscope.record() as recording:
        np.fft.fft(x)
    assert tally(recording) == ("mismatch", 1, 0)


@pytest.mark.skipif(np.finfo(np.longdouble).maxexp <= 1024, reason="Long double has the range of float64 here.")
@pytest.mark.parametrize("exponent", [-2000, 2000])
def test_long_double_is_judged_within_the_range_of_float64(x, exponent):
    values = x.astype(np.clongdouble) / 3
    extreme = values * np.ldexp(np.longdouble(1), exponent)
    with fftscope.record() as recording, np.errstate(all="raise"), warnings.catch_warnings():
        warnings.simplefilter("error")
        scipy.fft.fft2(values)
        assert tally(recording) == ("rounding", 1, 0)
        scipy.fft.fft2(extreme)
    assert tally(recording) == ("inconclusive", 2, 1) and "beyond the range of float64" in recording.text


def test_what_cannot_be_judged_is_counted_and_goes_on(x):
    class Deferring:
        __ua_domain__ = "numpy.scipy.fft"

        def __ua_function__(self, method, args, kwargs):
            return self

        def __array__(self):
            pytest.fail("The recorder started the deferred work.")

    with fftscope.record() as recording:
        np.fft.fftn(x, axes=(0, 0))
        scipy.fft.fft([Fraction(1, 3), Fraction(2)])
        with scipy.fft.set_backend(Deferring()):
            assert isinstance(scipy.fft.fft(x), Deferring)
    assert tally(recording) == ("inconclusive", 3, 3)


def test_masked_arrays_are_judged_and_empty_ones_are_no_calls(x):
    with fftscope.record() as recording:
        np.fft.fft(np.ma.masked_less(x.real, 0))
        scipy.fft.fft(x[:0])
        scipy.fft.fftn(x, axes=())
    assert tally(recording) == ("rounding", 1, 0)


def test_no_calls_do_not_pass():
    with fftscope.record() as recording:
        pass
    assert recording.verdict == "inconclusive"


def test_a_spectrum_that_is_not_hermitian_gets_a_note_and_nan_a_mismatch(x):
    with fftscope.record() as recording:
        np.fft.irfft2(x)
        assert recording.passed and "is not Hermitian" in recording.text
        np.fft.fft([1, np.nan])
    assert (recording.call, recording.causes) == (2, ["non-finite"])


def diffuse(x, inverse, steps=8, wrong_step=None):
    damping = np.linspace(1, 0.9, x.shape[1], dtype=np.float32)
    for step in range(steps):
        x = inverse(scipy.fft.fft2(x) * (damping[::-1] if step == wrong_step else damping))
    return x


@pytest.mark.parametrize(
    "unscaled_inverse",
    [lambda y: scipy.fft.ifft2(y, norm="forward") / y.size, lambda y: scipy.fft.ifft2(y / y.size, norm="forward")],
)
def test_a_prototype_lines_up_with_a_port_that_scales_by_itself(x, unscaled_inverse):
    with fftscope.record() as prototype:
        diffuse(x.astype(np.complex128), np.fft.ifft2)
    with fftscope.record() as port:
        diffuse(x, unscaled_inverse)
    with fftscope.record() as faulty:
        diffuse(x, unscaled_inverse, wrong_step=5)
    assert fftscope.compare(prototype, port).verdict == "rounding"
    parting = fftscope.compare(prototype, faulty).to_dict()
    assert (parting["verdict"], parting["call"], parting["where"]) == ("mismatch", 12, "program")


def test_a_spread_passes_another_library_and_catches_a_bug(x, tmp_path):
    spread = fftscope.spread(diffuse, x, scipy.fft.ifft2, steps=300)
    ours = diffuse(x, scipy.fft.ifft2, 300)
    other = diffuse(x, lambda y: np.fft.ifft2(y.astype(np.complex128)).astype(np.complex64), 300)
    assert spread.usable and "statistical" in fftscope.compare(ours, other, spread=spread).text
    spread.save(tmp_path / "spread.h5")
    assert fftscope.compare(ours, other, spread=tmp_path / "spread.h5").verdict == "rounding"
    assert fftscope.compare(ours, diffuse(x, scipy.fft.ifft2, 300, wrong_step=150), spread=spread).verdict == "mismatch"


def test_a_spread_disturbs_the_threads_of_its_function_and_no_others(x):
    def through(pool):
        return pool.submit(scipy.fft.fft2, x).result()

    def with_its_own_thread():
        theirs.append(through(bystander))
        with ThreadPoolExecutor(1) as pool:
            ours.append(through(pool))
        return ours[-1]

    ours, theirs = [], []
    with ThreadPoolExecutor(1) as bystander:
        exact = through(bystander)
        spread = fftscope.spread(with_its_own_thread, runs=2)
    assert [np.array_equal(result, exact) for result in ours] == [True, False, False, True]
    assert all(np.array_equal(result, exact) for result in theirs)
    assert "1 transform could not be disturbed" in spread.text


def test_a_spread_needs_transforms_and_a_function_that_repeats_itself(x):
    with pytest.raises(ValueError, match="made no float32 or float64 transform"):
        fftscope.spread(np.abs, x)
    random = np.random.default_rng(1)
    assert not fftscope.spread(lambda: np.fft.fft(random.random(64))).usable


def test_a_bug_from_the_first_step_on_is_a_jump_and_no_amplified_rounding(x):
    def iterate(slip):
        values = x
        with fftscope.record() as recording:
            for _ in range(20):
                spectrum = scipy.fft.fft2(values)
                values = scipy.fft.ifft2(spectrum + slip * np.roll(spectrum, 1) / (1 + np.abs(spectrum)))
        return recording

    answer = fftscope.compare(iterate(0), iterate(0.1))
    assert (answer.passed, answer.to_dict()["growth"], answer.to_dict()["call"]) == (False, "jump", 2)
    assert "amplifies" not in answer.text and "--input" not in answer.text
