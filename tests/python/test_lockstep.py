import json
import subprocess
import sys

import numpy as np
import pytest
import scipy.fft as fft

import fftscope
from fftscope._library import NATIVE

ROWS, COLUMNS = 24, 32
KY, KX = np.meshgrid(np.fft.fftfreq(ROWS, 1 / ROWS), np.fft.fftfreq(COLUMNS, 1 / COLUMNS), indexing="ij")
K2 = (KX**2 + KY**2).astype("f")
DAMPING = np.exp(-0.003 * K2)
FIELDS = np.random.default_rng(1).standard_normal((3, ROWS, COLUMNS)).astype("f")


def smoothed(fields, by=DAMPING):
    return np.stack([fft.ifft2(fft.fft2(field + 0j) * by).real for field in fields]).astype(fields.dtype)


def chaos(smooth=smoothed, dtype="f", before=lambda: None, steps=60):
    """A coupled map, in which any difference grows to the size of the fields."""

    def run():
        before()
        fields = FIELDS.astype(dtype)
        for _ in range(steps):
            fields = np.sin(3 * smooth(fields))
        return fields

    return run


def in_another_order(fields):
    spectra = [fft.rfft2(field) for field in fields[::-1]]
    return np.stack([fft.irfft2(spectrum * DAMPING[:, : COLUMNS // 2 + 1]) for spectrum in spectra])[::-1]


def centred(fields):
    signs = (1 - 2 * (np.indices((ROWS, COLUMNS)).sum(0) % 2)).astype("f")
    return fft.ifft2(fft.fftshift(fft.fft2(fields) * DAMPING, (1, 2))).real * signs


PORTS = {
    "batched": lambda fields: fft.ifft2(fft.fft2(fields) * DAMPING).real,
    "real": lambda fields: fft.irfft2(fft.rfft2(fields) * DAMPING[:, : COLUMNS // 2 + 1]),
    "transposed": lambda fields: fft.irfft2(fft.rfft2(fields.swapaxes(1, 2)) * DAMPING.T[:, : ROWS // 2 + 1]).swapaxes(1, 2),
    "orthonormal": lambda fields: fft.ifft2(fft.fft2(fields, norm="ortho") * DAMPING, norm="ortho").real,
    "scaled early": lambda fields: fft.ifft2(fft.fft2(fields) * (DAMPING / K2.size), norm="forward").real,
    "in another order": in_another_order,
}


@pytest.mark.parametrize("port", PORTS)
def test_a_rearranged_port_of_a_chaotic_program_passes_on_either_side(port):
    assert not fftscope.compare(chaos(dtype="d")(), chaos(PORTS[port])())
    for sides in (chaos(dtype="d"), chaos(PORTS[port])), (chaos(PORTS[port]), chaos()):
        answer = fftscope.lockstep(*sides)
        assert answer.verdict == "rounding", answer


@pytest.mark.parametrize("values", [np.zeros_like(FIELDS), FIELDS, FIELDS[::-1] * 3])
def test_a_warm_up_is_named_and_passes(values):
    warmed = chaos(before=lambda: smoothed(values))
    for sides in (chaos(), warmed), (warmed, chaos()):
        answer = fftscope.lockstep(*sides)
        assert answer.verdict == "rounding", answer
        assert "found no partner" in answer.text


def test_another_arrangement_of_a_step_passes_only_by_its_results():
    assert fftscope.lockstep(chaos(), chaos(centred)).verdict == "rounding"
    unsettled = fftscope.lockstep(lambda: chaos()() is None or None, lambda: chaos(centred)() is None or None)
    assert unsettled.verdict == "inconclusive"
    assert "arrange" in unsettled.message


def test_a_chaotic_port_whose_inputs_never_agree_is_not_blamed_for_its_results():
    def mirrored():
        fields = FIELDS[:, ::-1]
        for _ in range(60):
            fields = np.sin(3 * smoothed(fields))
        return fields[:, ::-1]

    assert fftscope.lockstep(chaos(dtype="d"), mirrored).verdict == "inconclusive"


DERIVATIVE = (1j * KY * (KY != -ROWS // 2)).astype("F")
BUGS = {
    "scale": (DAMPING, DAMPING * np.float32(2 * np.pi)),
    "zero-frequency": (DAMPING, DAMPING * (K2 > 0)),
    "nyquist": (DERIVATIVE, (1j * KY).astype("F")),
    "mask": (DAMPING, DAMPING * (K2 < 100)),
    "frequency-grid": (DAMPING, np.exp(-0.003 * (KX**2 + (KY % ROWS) ** 2)).astype("f")),
    "correlation": (np.exp(0.02j * K2).astype("F"), np.exp(-0.02j * K2).astype("F")),
    "filter": (DAMPING, DAMPING ** np.float32(1.02)),
    "partly-written": (DAMPING, np.where(np.arange(ROWS)[:, None] < ROWS - 3, DAMPING, 1)),
}


@pytest.mark.parametrize("cause", BUGS)
def test_a_wrong_multiplier_is_named_between_its_two_calls(cause):
    def filtered(fields, by):
        values = fft.ifft2(fft.fft2(fields[:1] + 0j) * by)
        return values.real + values.imag

    a, b = (chaos(lambda fields, by=by: filtered(fields, by)) for by in BUGS[cause])
    answer = fftscope.lockstep(a, b)
    assert (answer.verdict, answer.call, answer.where, answer.causes) == ("mismatch", 2, "program", [cause]), answer
    assert answer.callers["b"][1].startswith("test_lockstep.py:")


@pytest.mark.parametrize("early", [1, 1 / (ROWS * COLUMNS)])
def test_wavenumbers_that_are_never_negative_are_named_in_a_half_spectrum(early):
    def derivative(ky, early=1):
        by = (1j * early * ky * (abs(KY) < ROWS // 2) * (abs(KX) < COLUMNS // 2))[:, : COLUMNS // 2 + 1].astype("F")
        return chaos(lambda fields: fft.irfft2(fft.rfft2(fields) * by) / np.float32(early), steps=2)

    assert fftscope.lockstep(derivative(KY, early), derivative(KY % ROWS)).causes == ["frequency-grid"]


def test_a_bug_in_one_of_several_independent_calls_is_no_rearrangement():
    def buggy(fields):
        return smoothed(fields + np.float32([0, 1, 0])[:, None, None] * fields**2)

    answer = fftscope.lockstep(chaos(steps=3), chaos(buggy, steps=3))
    assert (answer.verdict, answer.call) == ("mismatch", 3), answer
    # In a long run, rounding alone would change the result of that field as much.
    answer = fftscope.lockstep(chaos(), chaos(buggy))
    assert answer.verdict == "inconclusive"
    assert "and call 3 " in answer.message


def test_a_value_that_rounding_puts_on_either_side_of_a_threshold_is_no_mismatch():
    first = smoothed(FIELDS)
    edge = np.sort(abs(first), axis=None)[first.size // 4]

    def thresholded(at):
        return chaos(lambda fields: (values := smoothed(fields)) * (abs(values) > at), steps=3)

    answer = fftscope.lockstep(thresholded(edge * np.float32(1 - 2e-7)), thresholded(edge * np.float32(1 + 2e-7)))
    assert answer.verdict == "inconclusive", answer
    assert "threshold" in answer.message


def test_a_bug_in_a_state_that_no_transform_sees_shows_in_the_result_of_programs_that_have_parted():
    def solver(dtype, gain):
        def run():
            hidden, steady = FIELDS[0].astype(dtype), FIELDS[1].astype(dtype)
            for _ in range(60):
                hidden = np.sin(3 * hidden + 0.1 * smoothed(hidden[None])[0])
            return gain * steady + np.float32(gain - 1) * steady**2

        return run

    assert fftscope.lockstep(solver("d", 1), solver("f", 1)).verdict == "inconclusive"
    answer = fftscope.lockstep(solver("d", 1), solver("f", 1.01))
    assert (answer.verdict, answer.where) == ("mismatch", "result"), answer


@pytest.mark.parametrize("smooth", [smoothed, PORTS["batched"]])
def test_a_weak_field_beside_a_strong_one_is_judged_on_its_own_scale(smooth):
    def decay(rate):
        def run():
            fields = (FIELDS[:2] + 3) * np.float32([1e5, 1e-4])[:, None, None]
            for _ in range(5):
                fields = smooth(fields) * np.float32([1, rate])[:, None, None]
            return fields

        return run

    assert fftscope.lockstep(decay(0.99), decay(0.99))
    assert not fftscope.lockstep(decay(0.99), decay(0.98))


def test_weak_values_of_a_result_cannot_hide_beside_a_large_one():
    def summary(dtype, gain):
        return lambda: np.array([101325, 1e-3 * gain * chaos(dtype=dtype, steps=2)().std()], dtype)

    assert fftscope.lockstep(summary("d", 1), summary("f", 1))
    assert fftscope.lockstep(summary("d", 1), summary("f", 2)).verdict == "inconclusive"


def test_a_rounded_large_phase_is_no_mismatch():
    def delayed(real):
        phase = real(3000.3) * np.fft.fftfreq(FIELDS.size).astype(real) * real(2 * np.pi)
        return lambda: fft.ifft(fft.fft(FIELDS.ravel().astype(real)) * np.exp(1j * phase))

    answer = fftscope.lockstep(delayed(np.float64), delayed(np.float32))
    assert answer.verdict == "inconclusive", answer
    assert "large phase" in answer.message


def test_the_last_stretch_is_judged():
    answer = fftscope.lockstep(chaos(), lambda: chaos()() * np.float32(1.01))
    assert (answer.verdict, answer.call, answer.where, answer.causes) == ("mismatch", None, "result", ["scale"])


def test_each_function_has_the_global_generator_to_itself():
    def noisy():
        return chaos(lambda fields: smoothed(fields) + np.random.rand(ROWS, COLUMNS).astype("f"), steps=5)()

    assert fftscope.lockstep(noisy, noisy).agreed == 30


def test_a_failure_is_raised_and_a_capture_opens(tmp_path):
    with pytest.raises(ZeroDivisionError):
        fftscope.lockstep(chaos(), lambda: 1 / 0)
    answer = fftscope.lockstep(chaos(), chaos(), calls=7)
    assert answer.agreed == 7
    answer.save(tmp_path / "l.h5")
    assert fftscope.compare(tmp_path / "l.h5").message == answer.message


def test_the_command_line_records_a_script_that_imports_nothing_of_ours(tmp_path):
    (tmp_path / "x.py").write_text(
        "import threading, numpy as np, scipy.fftpack\n"
        "np.fft.fft2(np.ones((4, 6)))\n"
        "scipy.fftpack.rfft(np.arange(8.0))\n"
        "def work(): np.fft.fft([np.nan, 1])\n"
        "threading.Thread(target=work).start()\n"
    )
    command = [NATIVE / "bin" / "fftscope-cli", "record", "--json", "--", sys.executable, "-I", "x.py"]
    answer = json.loads(subprocess.run(command, cwd=tmp_path, capture_output=True, check=False).stdout)
    assert (answer["calls"], answer["call"], answer["caller"]) == (3, 3, "x.py:4, in work")
