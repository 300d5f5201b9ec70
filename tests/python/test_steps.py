"""Each step against the NumPy or SciPy script that a user would write."""

import json
import shutil
import subprocess

import numpy as np
import pytest
import scipy.signal as signal

from fftscope._library import NATIVE

RANDOM = np.random.default_rng(1)
PICTURE = RANDOM.random((30, 24)) + 0.1
KERNEL = RANDOM.random((4, 5))
KY, KX = np.meshgrid(np.fft.fftfreq(30), np.fft.fftfreq(24), indexing="ij")
K = np.hypot(KX, KY)


@pytest.fixture
def cli(tmp_path):
    def run(source, *steps, options=(), output="out.npy"):
        words = [NATIVE / "bin" / "fftscope-cli", "run", source, "--json", "--output", output, *options]
        words += [word for step in steps for word in ("--step", step)]
        return json.loads(subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, timeout=120).stdout)

    return run


@pytest.fixture
def result_of(cli, tmp_path):
    def run(data, *steps, options=(), **files):
        for name, values in {"data": data, "kernel": KERNEL, **files}.items():
            np.save(tmp_path / f"{name}.npy", values)
        answer = cli("data.npy", *steps, options=options)
        assert answer.get("verdict") in ("identical", "rounding"), answer
        return np.load(tmp_path / "out.npy")

    return run


def assert_near(found, expected, limit=1e-12):
    assert (found.shape, np.iscomplexobj(found)) == (expected.shape, np.iscomplexobj(expected))
    assert np.abs(found - expected).max() <= limit * np.abs(expected).max()


def spectrum_of(kernel, shape=PICTURE.shape):
    padded = np.zeros(shape, kernel.dtype)
    padded[: kernel.shape[0], : kernel.shape[1]] = kernel
    return np.fft.fft2(np.roll(padded, [-(length // 2) for length in kernel.shape], (0, 1)))


def times(multiplier, data=PICTURE):
    return np.fft.ifft2(np.fft.fft2(data) * multiplier)


H = spectrum_of(KERNEL)


@pytest.mark.parametrize(("dtype", "limit"), [("f4", 3e-6), ("f8", 1e-12)])
@pytest.mark.parametrize(
    ("step", "multiplier"),
    [("convolve kernel.npy", H), ("correlate kernel.npy", H.conj()), ("wiener kernel.npy 0.3", H.conj() / (abs(H) ** 2 + 0.3))],
)
def test_a_kernel_multiplies_the_spectrum_in_either_domain(result_of, step, multiplier, dtype, limit):
    for steps in ([step], ["fft", step, "ifft"]):
        assert_near(result_of(PICTURE.astype(dtype), *steps), times(multiplier).real, limit)


@pytest.mark.parametrize("mode", ["same", "full", "valid"])
def test_linear_correlation_is_scipys(result_of, mode):
    kernel = KERNEL + 1j * KERNEL[::-1] ** 2
    found = result_of(PICTURE, "correlate kernel.npy", options=["--mode", mode], kernel=kernel)
    assert_near(found, signal.correlate(PICTURE, kernel, mode))


def test_correlation_from_the_corner_conjugates_that_spectrum(result_of):
    found = result_of(PICTURE, "correlate kernel.npy", options=["--kernel-origin", "corner"])
    assert_near(found, times(np.fft.fft2(KERNEL, PICTURE.shape).conj()).real)


@pytest.mark.parametrize("mode", ["circular", "same"])
def test_richardson_lucy_is_the_textbook_iteration(result_of, mode):
    def blurred(data, is_mirrored):
        if mode == "circular":
            return times(H.conj() if is_mirrored else H, data).real
        return (signal.correlate if is_mirrored else signal.convolve)(data, KERNEL, "same")

    estimate = PICTURE
    for _ in range(7):
        estimate = estimate * blurred(PICTURE / blurred(estimate, False), True)
    assert_near(result_of(PICTURE, "richardson-lucy kernel.npy 7", options=["--mode", mode]), estimate)


def test_richardson_lucy_takes_the_rounded_spectrum_of_a_real_kernel(result_of):
    given = result_of(PICTURE, "richardson-lucy kernel.npy 2", options=["--kernel-domain", "frequency"], kernel=H + 1e-16j)
    assert_near(given, result_of(PICTURE, "richardson-lucy kernel.npy 2"))


def test_a_bart_pair_can_be_written_again(cli):
    assert [cli("pattern:noise::shape=8x8", "hann", output="w.cfl")["verdict"] for _ in range(2)] == ["rounding"] * 2


def test_richardson_lucy_stays_calm_where_noise_goes_below_zero(result_of):
    picture = np.random.default_rng(3).normal(0, 0.02, (48, 48))
    picture[16:32, 16:32] += 1
    restored = result_of(picture, "richardson-lucy gaussian:2 10")
    # The iteration keeps intensities from going negative, and keeps their sum.
    assert restored.min() >= 0 and np.isclose(restored.sum(), np.maximum(picture, 0).sum())
    assert_near(restored, result_of(np.maximum(picture, 0), "richardson-lucy gaussian:2 10"))


def test_a_quotient_by_zero_is_zero(result_of):
    assert not result_of(np.zeros((8, 8)), "richardson-lucy gaussian:1 3").any()


@pytest.mark.parametrize(
    ("formula", "multiplier", "stays_real"),
    [
        ("2*pi*i*kx", 2j * np.pi * KX, True),
        ("-4*pi**2*K^2", -4 * np.pi**2 * K**2, True),
        ("exp(-2*pi*i*(1.5*kx - 0.25*ky))", np.exp(-2j * np.pi * (1.5 * KX - 0.25 * KY)), True),
        ("k == 0 ? 0 : 1/k^2", np.where(K == 0, 0, 1 / np.maximum(K, 1e-9) ** 2), True),
        ("(k < 0.21 && abs(ky) > 0.05) * sinc(kx)", (K < 0.21) * (abs(KY) > 0.05) * np.sinc(KX), True),
        ("1 + sign(kx)", 1 + np.sign(KX), False),
        ("exp(i*20*sqrt(0.1 - k^2))", np.exp(20j * np.sqrt(0.1 - K**2 + 0j)), False),
    ],
)
def test_a_formula_is_numpys(result_of, formula, multiplier, stays_real):
    expected = times(multiplier)
    assert_near(result_of(PICTURE, "filter " + formula), expected.real if stays_real else expected)
    assert_near(result_of(PICTURE * 1j, "filter " + formula), expected * 1j)


def test_transforms_follow_the_stated_conventions(result_of):
    assert_near(result_of(PICTURE, "fft"), np.fft.rfft2(PICTURE))
    centred = np.fft.fftshift(np.fft.fft2(np.fft.ifftshift(PICTURE[1:]), norm="ortho"))
    slope = np.fft.fftshift(np.fft.fftfreq(29))[:, None]
    assert_near(result_of(PICTURE[1:], "fft", "filter ky", options=["--centered", "--norm", "ortho"]), centred * slope)


@pytest.mark.parametrize("edit", [{"kind": "noise", "amount": 0.1}, {"kind": "lowpass", "amount": 0.2}])
def test_an_edit_is_the_same_as_a_step(result_of, edit):
    experiment = json.dumps({"op": "roundtrip", "edits": [edit]})
    expected = result_of(PICTURE, options=["--experiment", experiment])
    step = f"{edit['kind']} {edit['amount']}"
    for steps in ([step], ["fft", step, "ifft"]):
        assert_near(result_of(PICTURE, *steps), expected)


def nudft(trajectory, shape):
    """The matrix from pixels to samples."""
    pixels = np.stack(np.meshgrid(*[(np.arange(n) - n // 2) / n for n in shape], indexing="ij")[::-1]).reshape(len(shape), -1)
    return np.exp(-2j * np.pi * trajectory[..., : len(shape)].reshape(-1, len(shape)) @ pixels)


@pytest.mark.parametrize(("dtype", "limit"), [("c8", 5e-5), ("c16", 1e-10)])
@pytest.mark.parametrize("shape", [(12, 17), (9, 6, 10)])
def test_the_non_uniform_fft_is_the_direct_sum(result_of, shape, dtype, limit):
    frames, coils = 2, 3
    random = np.random.default_rng(2)
    trajectory = np.zeros((frames, 5, 40, 3))
    trajectory[..., : len(shape)] = random.uniform(-0.5, 0.5, (frames, 5, 40, len(shape))) * shape[::-1]
    matrices = np.stack([nudft(own, shape) for own in trajectory])
    pictures = (random.standard_normal((frames, coils, *shape, 2)) @ [1, 1j]).astype(dtype)
    samples = np.einsum("fsp,fcp->fcs", matrices, pictures.reshape(frames, coils, -1)).reshape(frames, coils, 5, 40)
    assert_near(result_of(pictures, "nufft traj.npy", traj=trajectory), samples, limit)
    adjoint = np.einsum("fsp,fcs->fcp", matrices.conj(), samples.reshape(frames, coils, -1)).reshape(pictures.shape)
    step = "nufft-adjoint traj.npy " + "x".join(map(str, shape))
    assert_near(result_of(samples.astype(dtype), step, traj=trajectory), adjoint, limit)


def test_gridding_gives_the_picture_back_at_its_own_scale(result_of):
    y, x = np.mgrid[-32:32, -32:32]
    picture = np.exp(-((x - 6) ** 2 + 2 * (y + 4) ** 2) / 90)
    assert_near(result_of(picture, "nufft radial:110", "gridding"), picture + 0j, 0.03)


@pytest.mark.skipif(not shutil.which("bart"), reason="BART is not installed")
@pytest.mark.parametrize(("spokes", "shape"), [("-r -x 128 -y 51", "64x64"), ("-r -3 -G -x 48 -y 200", "24x24x24")])
def test_the_adjoint_is_barts_up_to_its_scale(cli, tmp_path, spokes, shape):
    volume = "-3" if shape.count("x") == 2 else ""
    script = f"bart traj {spokes} wide && bart scale 0.5 wide traj && bart phantom {volume} -k -s 4 -t traj kspace"
    sizes = ":".join((shape.split("x") + ["1"])[:3])
    subprocess.run(f"{script} && bart nufft -a -d {sizes} traj kspace theirs", shell=True, cwd=tmp_path, check=True)
    assert cli("kspace.cfl", f"nufft-adjoint traj.cfl {shape}", output="ours.cfl")["verdict"] == "rounding"
    ours, theirs = (np.fromfile(tmp_path / name, np.complex64) for name in ("ours.cfl", "theirs.cfl"))
    scale = np.vdot(ours, theirs).real / np.vdot(ours, ours).real
    assert np.linalg.norm(scale * ours - theirs) < 1e-3 * np.linalg.norm(theirs)
