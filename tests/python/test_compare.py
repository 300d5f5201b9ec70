import array
import gc
import json
import pickle

import numpy as np
import pytest
import scipy.fft
import scipy.signal

import fftscope


def exact(x, **options):
    return np.fft.fft2(x.astype(np.complex128), **options)


def test_rounding_passes_and_its_conventions_are_inferred(x):
    answer = fftscope.compare(scipy.fft.fft2(x, norm="ortho"), exact(x, norm="ortho").astype(np.complex64), input=x)
    assert answer
    assert (answer.verdict, answer.passed, answer.causes, answer.at_fault) == ("rounding", True, [], None)
    assert "--norm ortho" in answer.assumed


def test_a_bug_is_named_with_its_side(x):
    good = scipy.fft.fft2(x)
    bad = good.copy()
    bad[7, 9] = 0
    with pytest.raises(AssertionError, match=r"only at \[7, 9\]") as failure:
        fftscope.assert_rounding(good, bad, input=x)
    assert (failure.value.answer.causes, failure.value.answer.at_fault) == (["isolated"], "b")
    assert str(pickle.loads(pickle.dumps(failure.value))) == str(failure.value)
    assert fftscope.compare(bad, good, reference=exact(x)).at_fault == "a"


def test_options_are_keywords(x):
    result = scipy.fft.fft(x, 80, axis=0, norm="forward")
    assert fftscope.compare(result, input=x, op="fft", axes=np.int64(0), size=[80], norm="forward", centered=False)
    assert fftscope.compare(result, input=x, op="fft", axes=0, size=80, norm="ortho").causes == ["scale"]
    assert fftscope.compare(x, 2 * x, accept=["scale"], keep=None)
    assert fftscope.compare(x, 2 * x, fit="scale").to_dict()["metrics"]["nrmse"] < 1e-6


def test_a_kernel_is_an_array_or_a_name(x):
    image, kernel = x.real, x.imag[:5, :7]
    assert "--mode same" in fftscope.compare(scipy.signal.fftconvolve(image, kernel, "same"), input=image, kernel=kernel).assumed
    assert fftscope.compare(image, input=image, kernel="delta")


def test_the_json_is_that_of_the_command_line(x, python, tmp_path):
    for name, values in {"a": scipy.fft.fft2(x), "b": scipy.fft.fft2(x).conj(), "x": x}.items():
        np.save(tmp_path / name, values)
    printed = json.loads(
        python("-m", "fftscope", "compare", tmp_path / "a.npy", tmp_path / "b.npy", "--input", "x.npy", "--json").stdout
    )
    assert printed["verdict"] == "mismatch"
    assert fftscope.compare(tmp_path / "a.npy", tmp_path / "b.npy", input=x).to_dict() == printed


LAYOUTS = [
    np.asfortranarray,
    lambda v: v[::-1, :, ::-1],
    lambda v: v.transpose(1, 2, 0),
    lambda v: v[1::2, :1, ::3].transpose(2, 1, 0),
    lambda v: np.broadcast_to(v[:, :1], v.shape),
    lambda v: v.astype(v.dtype.newbyteorder()),
    lambda v: np.frombuffer(b"\0" + v.tobytes(), v.dtype, offset=1),
    lambda v: v[1, 2, 3],
]


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64", "complex64", "complex128", "int16", "uint8", "int64", "bool"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_type_and_layout_is_read_as_numpy_reads_it(dtype, layout, tmp_path):
    values = layout(np.random.default_rng(1).integers(0, 100, (4, 5, 6)).astype(dtype))
    fftscope.compare(values, values).save(tmp_path / "c.h5")
    assert np.array_equal(fftscope.load(f"{tmp_path}/c.h5::runs/1/output"), np.atleast_1d(values))


def test_buffers_lists_and_dlpack_are_taken(x):
    class OnlyDlpack:
        __dlpack__, __dlpack_device__ = x.T.__dlpack__, x.T.__dlpack_device__

    class OnDevice(OnlyDlpack):
        def __array__(self, *args, **kwargs):
            raise TypeError("Implicit conversion is not allowed.")

        def __dlpack_device__(self):
            return 14, 0

        def __dlpack__(self, dl_device):
            return x.T.__dlpack__()

    assert fftscope.compare(OnDevice(), x.T.copy()).verdict == "identical"
    assert fftscope.compare(array.array("d", [1, 2, 3]), [1.0, 2.0, 3.0]).verdict == "identical"
    assert fftscope.compare(OnlyDlpack(), x.T.copy()).verdict == "identical"


def test_float16_has_its_own_limits(x):
    half = scipy.fft.dct(x.real, norm="ortho").astype(np.float16)
    assert fftscope.compare(half, np.nextafter(half, np.float16(0)))
    assert fftscope.compare(half, half * np.float16(1.1)).verdict == "mismatch"


@pytest.mark.parametrize(
    ("error", "words", "call"),
    [
        (TypeError, "of type NoneType", lambda x: fftscope.compare(x, None)),
        (TypeError, "of type dict", lambda x: fftscope.compare({}, x)),
        (TypeError, "b must be an array of numbers", lambda x: fftscope.compare(x, ["a"])),
        (TypeError, "float128", lambda x: fftscope.compare(x, x, reference=x.real.astype(np.longdouble))),
        (TypeError, "masked", lambda x: fftscope.compare(x, np.ma.masked_less(x.real, 0))),
        (TypeError, "'rtol' is not an option", lambda x: fftscope.compare(x, x, rtol=1e-5)),
        (TypeError, "no tolerance", lambda x: fftscope.assert_rounding(x, x, 1e-5)),
        (TypeError, "keywords are input, ", lambda x: fftscope.compare(x, x, inputs=x)),
        (TypeError, "axes must be", lambda x: fftscope.compare(x, x, axes=1.5)),
        (TypeError, "spread must be", lambda x: fftscope.compare(x, x, spread=3)),
        (ValueError, "b is not a rectangular", lambda x: fftscope.compare(x, [[1, 2], [3]])),
        (ValueError, "sideways", lambda x: fftscope.compare(x, x, norm="sideways")),
        (ValueError, "null character", lambda x: fftscope.compare(x, x, norm="ortho\0")),
        (ValueError, "Axis 5|axis 5", lambda x: fftscope.compare(x, x, axes=5)),
        (ValueError, "two results", lambda x: fftscope.compare(x)),
        (ValueError, "two results", lambda x: fftscope.compare()),
        (ValueError, "no elements", lambda x: fftscope.compare(x, x, input=[])),
        (ValueError, "nothing.npy", lambda x: fftscope.load("nothing.npy")),
        (MemoryError, "memory", lambda x: fftscope.compare(x, np.broadcast_to(x[0, 0], (2**18, 2**18)))),
    ],
)
def test_bad_arguments_name_their_cause(x, error, words, call):
    with pytest.raises(error, match=words):
        call(x)


def test_nothing_to_compare_does_not_pass():
    assert fftscope.compare(np.zeros((0, 3)), np.zeros((0, 3))).verdict == "inconclusive"


def test_an_answer_outlives_its_arrays_and_shows_pictures(x):
    answer = fftscope.compare(np.tile(x, (9, 9)), np.tile(2 * x, (9, 9)))
    gc.collect()
    html = answer._repr_html_()
    assert "Mismatch" in html and "data:image/png;base64," in html and "<html" not in html
    assert repr(answer).startswith("Mismatch")


def test_a_capture_gives_the_same_verdict_again(x, tmp_path):
    good = scipy.fft.fft2(x)
    fftscope.compare(good, good.conj(), reference=exact(x)).save(tmp_path / "reference.h5")
    assert fftscope.compare(tmp_path / "reference.h5").at_fault == "b"
    fftscope.compare(good, 2 * good, accept="scale").save(tmp_path / "accepted.h5")
    again = fftscope.compare(tmp_path / "accepted.h5")
    assert again.passed
    with pytest.raises(ValueError, match=r"accepted\.h5"):
        again.save(tmp_path / "accepted.h5")


def test_folders_are_a_series(x, tmp_path):
    for side in "cpu", "gpu":
        (tmp_path / side).mkdir()
        for step in range(6):
            np.save(tmp_path / side / str(step), x * (2 if side == "gpu" and step >= 4 else 1))
    assert fftscope.compare(tmp_path / "cpu", tmp_path / "gpu").to_dict()["first_mismatch"] == "4.npy"


@pytest.mark.parametrize("seed", range(12))
def test_the_answer_is_that_of_the_command_line(seed, x, tmp_path, python):
    random = np.random.default_rng(seed)
    a, b = scipy.fft.fft2(x), exact(x).astype(np.complex64)
    changes = [b, b.conj(), b * np.float32(1.002), b[:-1], b + random.standard_normal(b.shape, np.float32), np.roll(b, 3)]
    arrays = {"a": a, "b": changes[seed % 6]} | ({"input": x} if seed >= 6 else {})
    for name, values in arrays.items():
        np.save(tmp_path / name, values)
    options = ["--input", "input.npy"] if "input" in arrays else []
    printed = json.loads(python("-m", "fftscope", "compare", "a.npy", "b.npy", *options, "--json").stdout)
    answer = fftscope.compare(a, arrays["b"], input=arrays.get("input")).to_dict()
    assert answer | {"engines": [], "stages": []} == printed | {"engines": [], "stages": []}


def test_an_approximate_method_states_its_tolerance(x):
    approximate = exact(x) + 1e-3 * np.random.default_rng(2).standard_normal(x.shape)
    assert fftscope.compare(approximate, input=x, tolerance=1e-4).to_dict()["limits_from"] == "tolerance"
    assert fftscope.compare(approximate, input=x, tolerance=1e-4)
    assert not fftscope.compare(approximate, input=x, tolerance=1e-6)
