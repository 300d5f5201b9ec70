#!/usr/bin/env python3
"""Times fftscope beside the scripts that it replaces, in one run, and prints the ratios.

usage: peers.py BIN_FOLDER cpu|verdict|memory|inference|series|python|record|remote|readers|gpu|window|viewer [SIDE...]

cpu needs NumPy, SciPy and OpenCV; verdict and inference need SciPy;
readers needs pydicom, nibabel, astropy and mrcfile; gpu needs CuPy and PyTorch; window needs Xvfb and BART's `bart view`;
python needs the package and PyTorch; viewer needs Xvfb; remote needs Xvfb, and `ssh localhost` to log in with a key.
"""
import json
import os
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np

BIN = Path(sys.argv[1]).resolve()
HERE = Path(__file__).resolve().parent
KERNEL = 63
CORES = len(os.sched_getaffinity(0))

NORMS = """import numpy as np
a, b = np.load('a.npy'), np.load('b.npy')
d = b - a
print(np.linalg.norm(d) / np.linalg.norm(a), np.abs(d).max())"""

BOTH_PRECISIONS = """import numpy as np, scipy.fft, scipy.signal
x, k = np.load('x.npy'), np.load('k.npy')
with scipy.fft.set_workers(-1):
    single = scipy.signal.fftconvolve(x, k, 'same')
    double = scipy.signal.fftconvolve(x.astype(float), k.astype(float), 'same')
d = single - double
print(np.linalg.norm(d) / np.linalg.norm(double), np.abs(d).max())"""

AGAINST_FLOAT64 = """import numpy as np, scipy.fft
exact = scipy.fft.fft2(np.load('x.npy').astype(complex), workers=-1, overwrite_x=True)
for name in 'a.npy', 'b.npy':
    d = np.load(name) - exact
    print(np.linalg.norm(d) / np.linalg.norm(exact), np.abs(d).max())"""

GPU_AGAINST_CPU = """import numpy as np, scipy.fft, scipy.signal, cupy as cp, cupyx.scipy.signal
x, k = np.load('x.npy'), np.load('k.npy')
gpu = cupyx.scipy.signal.fftconvolve(cp.asarray(x), cp.asarray(k), 'same').get()
with scipy.fft.set_workers(-1):
    cpu = scipy.signal.fftconvolve(x, k, 'same')
    exact = scipy.signal.fftconvolve(x.astype(float), k.astype(float), 'same')
for result in cpu, gpu:
    d = result - exact
    print(np.linalg.norm(d) / np.linalg.norm(exact), np.abs(d).max())"""

LOOP = """import numpy as np, os
for step in range(len(os.listdir('cpu'))):
    a, b = np.load(f'cpu/{step}.npy'), np.load(f'port/{step}.npy')
    print(np.linalg.norm(b - a) / np.linalg.norm(a))"""


def median_ms(work: Callable[[], object], runs: int = 5) -> float:
    work()
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(1e3 * (time.perf_counter() - start))
    return statistics.median(times)


def call(*command: object) -> str:
    return subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True).stdout


def ours(engine: str, mode: str) -> dict:
    options = ["--kernel", "k.npy", "--mode", mode, "--engines", engine, "--runs", 15, "--json"]
    return json.loads(call(BIN / "fftscope-cli", "bench", "x.npy", *options))["engines"][0]


def report(side: int, work: str, our_ms: float, **peers_ms: float) -> None:
    ratios = "; ".join(f"{name} {ms:.3g} ms, {ms / our_ms:.2f}x" for name, ms in peers_ms.items())
    print(f"{side}  {work}: ours {our_ms:.3g} ms; {ratios}", flush=True)


def peak_bytes(*command: object) -> int:
    call("/usr/bin/time", "-f", "%M", "-o", "peak", *command)
    return 1024 * int(Path("peak").read_text())


def make_operands(side: int) -> tuple[np.ndarray, np.ndarray]:
    random = np.random.default_rng(1)
    x = random.standard_normal((side, side), dtype=np.float32)
    k = random.standard_normal((KERNEL, KERNEL), dtype=np.float32)
    np.save("x.npy", x)
    np.save("k.npy", k)
    return x, k


def cpu(side: int) -> None:
    import cv2
    import scipy.fft
    import scipy.signal

    x, k = make_operands(side)
    with scipy.fft.set_workers(CORES):
        report(side, "convolution, same", 1e3 * ours("fftw", "same")["total"],
               SciPy=median_ms(lambda: scipy.signal.fftconvolve(x, k, "same")),
               OpenCV=median_ms(lambda: cv2.filter2D(x, -1, k, borderType=cv2.BORDER_CONSTANT)))

    a = (x + 1j * x[::-1]).astype(np.complex64)
    b = a + np.float32(1e-7) * a[::-1, ::-1]
    np.save("a.npy", a)
    np.save("b.npy", b)

    def metrics() -> object:
        error = np.abs(b - a)
        return np.linalg.norm(error), np.linalg.norm(a), error.max(), np.histogram(error, 64)

    timed = json.loads(call(BIN / "core-bench", f"--benchmark_filter=metrics/{side}/", "--benchmark_format=json"))
    report(side, "metrics", timed["benchmarks"][0]["real_time"], NumPy=median_ms(metrics))

    compare = (BIN / "fftscope-cli", "compare", "a.npy", "b.npy")
    run = (BIN / "fftscope-cli", "run", "x.npy", "--kernel", "k.npy", "--mode", "same", "--engines", "fftw,reference")
    report(side, "compare", median_ms(lambda: call(*compare)), NumPy=median_ms(lambda: call(sys.executable, "-c", NORMS)))
    report(side, "run", median_ms(lambda: call(*run), 3),
           SciPy=median_ms(lambda: call(sys.executable, "-c", BOTH_PRECISIONS), 3))
    print(f"{side}  memory: compare {peak_bytes(*compare) / (2 * a.nbytes):.2f}x its files;"
          f" run {peak_bytes(*run) / x.nbytes:.1f}x its input", flush=True)


def verdict(side: int) -> None:
    """A correct pair with its input, and a pair that has nothing in common, for which every cause is tried."""
    import scipy.fft

    x, _ = make_operands(side)
    z = (x + 1j * x[::-1]).astype(np.complex64)
    for name, values in ("x", z), ("a", scipy.fft.fft2(z)), ("b", scipy.fft.fft2(z, axes=(1, 0))), ("other", side * z[::-1].T):
        np.save(name, np.ascontiguousarray(values))
    report(side, "compare --input", median_ms(partial(call, BIN / "fftscope-cli", "compare", "a.npy", "b.npy", "--input", "x.npy"), 3),
           SciPy=median_ms(partial(call, sys.executable, "-c", AGAINST_FLOAT64), 3))
    unrelated = ("sh", "-c", '"$0" compare a.npy other.npy; test $? = 1', BIN / "fftscope-cli")
    print(f"{side}  unrelated: {median_ms(partial(call, *unrelated), 3):.0f} ms, {peak_bytes(*unrelated) / (2 * z.nbytes):.2f}x its files")


def memory(side: int) -> None:
    """Under a low limit, each command says what it needs. That, and what it holds by then, is set against its real peak."""
    x, _ = make_operands(side)
    np.save("z.npy", x.view(np.complex64))
    np.save("spectrum.npy", np.fft.fft2(x.view(np.complex64)).astype(np.complex64))
    np.savetxt("rows.txt", x[: side // 2], "%.8g")
    np.savetxt("column.txt", x[: side // 4].ravel(), "%.8g")
    np.save("batch.npy", x.reshape(-1, 16))
    np.save("prime.npy", x.ravel()[:2000003])
    idle = peak_bytes(BIN / "fftscope-cli", "run", "pattern:noise::shape=8")
    for words in ("run x.npy --kernel k.npy --mode same", "run x.npy --op fft", "run z.npy --op fft", "run x.npy --op roundtrip",
                  "run x.npy --engines fftw,opencv", "run x.npy --stage product", "run batch.npy --axes 1 --kernel box:3",
                  "run batch.npy --axes 1 --op fft", "run prime.npy --op fft", "compare spectrum.npy --input z.npy --op fft",
                  "info rows.txt", "info column.txt"):
        command = (BIN / "fftscope-cli", *words.split())
        held = idle + sum(Path(word).stat().st_size for word in words.split() if Path(word).exists())
        room = (600 if "opencv" in words else 140) << 20  # Libraries and stacks take address space too.
        limited = ["sh", "-c", f'ulimit -v {(held + room) // 1024}; OMP_NUM_THREADS=1 exec "$@"', "sh", *map(str, command)]
        said = re.search(r"(?:Running|Reading) \S+ needs ([\d.]+) ([MG])iB", subprocess.run(limited, capture_output=True, text=True).stderr)
        assert said, words
        print(f"{side}  {words}: {(held + float(said[1]) * 2 ** (20 if said[2] == 'M' else 30)) / peak_bytes(*command):.2f}x its peak")


def inference(side: int) -> None:
    """The peer of `compare --input` with nothing stated is the same command with everything stated."""
    import scipy.fft

    x, _ = make_operands(side)
    z = (x + 1j * x[::-1]).astype(np.complex64)
    np.save("x.npy", z)
    works: dict[str, Callable[[np.ndarray], np.ndarray]] = {
        "--op fft --axes 0,1 --norm backward": scipy.fft.fft2,
        "--op fft --axes 0 --norm ortho": lambda v: scipy.fft.fft(v, axis=0, norm="ortho"),
        "--op ifft --axes 0,1 --norm ortho --centered":
            lambda v: scipy.fft.fftshift(scipy.fft.ifft2(scipy.fft.ifftshift(v), norm="ortho")),
    }
    inferring = (BIN / "fftscope-cli", "compare", "a.npy", "b.npy", "--input", "x.npy")
    for options, work in works.items():
        np.save("a.npy", work(z))
        np.save("b.npy", work(z.astype(np.complex128)).astype(np.complex64))
        stating = (*inferring, *options.split(), "--keep", "complex")
        report(side, options, median_ms(partial(call, *inferring)), stated=median_ms(partial(call, *stating)))
        print(f"{side}  memory: {peak_bytes(*inferring) / peak_bytes(*stating):.3f}x that when stated", flush=True)


def series(side: int) -> None:
    """The port's rounding grows steadily. The bug is one that no cause explains, which takes longest to diagnose."""
    random = np.random.default_rng(1)
    steps = 200 if side > 64 else 20000
    values, error, bug = random.standard_normal((3, side, 2 * side), np.float32).view(np.complex64)
    for folder in "cpu", "port", "bug":
        Path(folder).mkdir(exist_ok=True)
    for step in range(steps):
        port = values + np.float32(1e-7 * (step + 1)) * error
        for folder, dump in ("cpu", values), ("port", port), ("bug", port + bug * (step >= steps // 2)):
            np.save(f"{folder}/{step}.npy", dump)
    passing = (BIN / "fftscope-cli", "compare", "cpu", "port")

    def failing() -> None:
        assert subprocess.run([*passing[:-1], "bug"], capture_output=True, check=False).returncode == 1

    report(side, f"{steps} pairs", median_ms(lambda: call(*passing)), NumPy=median_ms(lambda: call(sys.executable, "-c", LOOP)),
           failing=median_ms(failing))
    print(f"{side}  memory: {peak_bytes(*passing) / 2**20:.0f} MiB, for pairs of {2 * values.nbytes / 2**20:.2g} MiB", flush=True)


def python(side: int) -> None:
    import torch

    import fftscope

    x, _ = make_operands(side)
    a = (x + 1j * x[::-1]).astype(np.complex64)
    b = a + np.float32(1e-7) * a[::-1, ::-1]
    report(side, "assert_rounding", median_ms(lambda: fftscope.assert_rounding(a, b)),
           NumPy=median_ms(lambda: np.testing.assert_allclose(a, b, atol=1e-5)),
           PyTorch=median_ms(lambda: torch.testing.assert_close(torch.from_numpy(a), torch.from_numpy(b))))
    few = a[0, :64]
    print(f"64 values: {median_ms(lambda: fftscope.assert_rounding(few, b[0, :64]), 501):.2f} ms;"
          f" with the input {median_ms(partial(fftscope.assert_rounding, np.fft.fft(few), input=few), 501):.2f} ms")
    timed = "import numpy, time; start = time.perf_counter(); import fftscope; print(time.perf_counter() - start)"
    print(f"import: {1e3 * statistics.median(float(call(sys.executable, '-c', timed)) for _ in range(5)):.0f} ms beyond NumPy")


def record(side: int) -> None:
    """The programs do nothing but complex float32 transforms of 1024x1024. The peer is the same program, unrecorded."""
    recorder = (BIN / "fftscope-cli", "record")
    works = [("fftw-client", "squares", 100, 1), ("fftw-client", "measured-squares", 500, 1)]
    if json.loads(call(BIN / "fftscope-cli", "devices", "--json"))["gpus"]:
        works += [("cufft-client", "squares", 300, 1), ("cufft-client", "squares", 200000, 1000)]
    for client, work, calls, sample in works:
        program = (BIN / client, work, calls)
        report(side, f"{client} {work}, {calls} calls, --sample {sample}",
               median_ms(partial(call, *recorder, "--sample", sample, "--", *program), 3), alone=median_ms(partial(call, *program), 3))
    for calls, options in (10**4, ()), (10**6, ()), (10**6, ("--capture", "r.h5")):
        print(f"{calls} calls {' '.join(options)}: {peak_bytes(*recorder, *options, '--', BIN / 'fftw-client', 'many', calls) / 2**20:.0f} MiB")


def remote(side: int) -> None:
    """The peer is the same run here, plus ssh alone carrying the bytes that the remote run sent and received.

    FFTW beside FFTW has the same bits, so only hashes come back. Beside the reference, every stage does.
    """
    make_operands(side)
    serve = f"ssh localhost {shlex.quote(str(BIN / 'fftscope-cli'))} serve"
    run = (BIN / "fftscope-cli", "run", "x.npy", "--kernel", "k.npy", "--mode", "same", "--engines")
    for other in "fftw", "reference":
        far = (*run, f"{other},far/fftw", "--machine")
        call(*far, f"far=tee sent | {serve} | tee received")
        carry = f"ssh localhost 'cat >/dev/null; cat {Path.cwd()}/received' <sent >/dev/null"
        megabytes = (Path("sent").stat().st_size + Path("received").stat().st_size) / 1e6
        here, ssh = median_ms(partial(call, *run, f"{other},fftw"), 3), median_ms(partial(call, "sh", "-c", carry), 3)
        report(side, f"beside {other}, {megabytes:.0f} MB", median_ms(partial(call, *far, f"far={serve}"), 3),
               local=here, local_and_ssh=here + ssh)
    Path("fftscope").mkdir(exist_ok=True)
    with x_server():
        for round_trip_ms in 50, 100:
            delay = shlex.join([sys.executable, str(HERE / "delay.py"), str(round_trip_ms / 2)])
            Path("fftscope/machines").write_text(f"far={delay} | {serve} | {delay}\n")
            print(f"512  slider, {round_trip_ms} ms there and back:", call(BIN / "ui-bench", "slider", 512, "reference", "far/fftw"))


def write_dicom_series(volume: np.ndarray) -> None:
    import pydicom

    Path("series").mkdir()
    for z, pixels in enumerate(volume):
        image = pydicom.Dataset()
        image.file_meta = pydicom.dataset.FileMetaDataset()
        image.file_meta.TransferSyntaxUID = pydicom.uid.ExplicitVRLittleEndian
        image.is_little_endian, image.is_implicit_VR = True, False
        image.update({"SOPClassUID": pydicom.uid.CTImageStorage, "SOPInstanceUID": f"1.2.{z + 1}", "SeriesInstanceUID": "1.2",
                      "Rows": len(pixels), "Columns": len(pixels), "SamplesPerPixel": 1, "PixelRepresentation": 1,
                      "PhotometricInterpretation": "MONOCHROME2", "BitsAllocated": 16, "BitsStored": 16, "HighBit": 15,
                      "ImageOrientationPatient": [1, 0, 0, 0, 1, 0], "ImagePositionPatient": [0, 0, z],
                      "RescaleSlope": 1, "RescaleIntercept": -1024, "PixelData": pixels.tobytes()})
        image.save_as(f"series/{z}.dcm", write_like_original=False)


def readers(side: int) -> None:
    """Each reads an int16 volume of 256 slices into float32. No program's start is counted."""
    import mrcfile
    import nibabel
    import pydicom
    from astropy.io import fits

    volume = np.random.default_rng(1).integers(0, 2000, (256, side, side), dtype=np.int16)
    write_dicom_series(volume)
    for name in "v.nii", "v.nii.gz":
        nibabel.save(nibabel.Nifti1Image(volume.T, np.eye(4)), name)
    fits.writeto("v.fits", volume)
    mrcfile.write("v.mrc", volume)

    def read_series() -> np.ndarray:
        images = sorted(map(pydicom.dcmread, Path("series").iterdir()), key=lambda image: image.ImagePositionPatient[2])
        return np.stack([image.pixel_array + np.float32(image.RescaleIntercept) for image in images])

    peers: dict[str, tuple[str, Callable[[], object]]] = {
        "series": ("pydicom", read_series),
        "v.nii": ("nibabel", lambda: nibabel.load("v.nii").get_fdata(dtype=np.float32)),
        "v.nii.gz": ("nibabel", lambda: nibabel.load("v.nii.gz").get_fdata(dtype=np.float32)),
        "v.fits": ("astropy", lambda: fits.getdata("v.fits").astype(np.float32)),
        "v.mrc": ("mrcfile", lambda: mrcfile.read("v.mrc").astype(np.float32)),
    }
    for source, (peer, read) in peers.items():
        report(side, source, float(call(BIN / "read-bench", source)), **{peer: median_ms(read)})
        peak = peak_bytes(BIN / "fftscope-cli", "info", source)
        print(f"{side}  memory: {peak / (4 * volume.size):.2f}x the array", flush=True)


def gpu(side: int) -> None:
    import cupy as cp
    import cupyx.scipy.fft
    import cupyx.scipy.signal
    import torch

    def synced_ms(work: Callable[[], object]) -> float:
        return median_ms(lambda: (work(), cp.cuda.runtime.deviceSynchronize()), 31)

    x, k = make_operands(side)
    circular, same = ours("cuda:0", "circular"), ours("cuda:0", "same")
    dx, dk = cp.asarray(x), cp.asarray(k)
    transfer = cp.fft.rfft2(dk, x.shape)
    tx, torch_transfer = torch.as_tensor(dx), torch.as_tensor(transfer)
    spectrum, result = cp.empty_like(transfer), cp.empty_like(dx)
    forward = cupyx.scipy.fft.get_fft_plan(dx, value_type="R2C")
    inverse = cupyx.scipy.fft.get_fft_plan(spectrum, shape=x.shape, value_type="C2R")
    report(side, "circular, on the device", 1e3 * circular["timings"]["execute"],
           cuFFT=synced_ms(lambda: (forward.fft(dx, spectrum, -1), inverse.fft(spectrum, result, 1))),
           PyTorch=synced_ms(lambda: torch.fft.irfft2(torch.fft.rfft2(tx) * torch_transfer, x.shape)),
           CuPy=synced_ms(lambda: cp.fft.irfft2(cp.fft.rfft2(dx) * transfer, x.shape)))
    convolve = cupyx.scipy.signal.fftconvolve
    report(side, "same, on the device", 1e3 * same["timings"]["execute"], CuPy=synced_ms(lambda: convolve(dx, dk, "same")))
    report(side, "same, host to host", 1e3 * same["total"], CuPy=synced_ms(lambda: convolve(cp.asarray(x), dk, "same").get()))
    run = (BIN / "fftscope-cli", "run", "x.npy", "--kernel", "k.npy", "--mode", "same")
    report(side, "run, whole process", median_ms(partial(call, *run), 3), CuPy=median_ms(partial(call, sys.executable, "-c", GPU_AGAINST_CPU), 3))
    if side == 4096:
        print("2048  slider:", call(BIN / "ui-bench", "slider", 2048, "fftw", "cuda:0"), flush=True)


def first_picture_ms(*command: object) -> float:
    """From launch until some row of the screen holds 100 neighbours that nearly all differ, as only noise does."""
    screen = np.memmap("Xvfb_screen0", np.uint32, "r")[-1366 * 768:].reshape(768, 1366)[::16, :1300]

    def shows_noise() -> bool:
        return bool(((screen != np.roll(screen, 1, 1)).reshape(-1, 100).sum(1) > 90).any())

    while shows_noise():
        time.sleep(0.05)
    start = time.perf_counter()
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as program:
        while not shows_noise() and program.poll() is None:
            time.sleep(0.01)
        elapsed = 1e3 * (time.perf_counter() - start)
        assert program.poll() is None, f"{command[0]} ended without a picture"
        program.kill()
    return elapsed


@contextmanager
def x_server() -> Iterator[None]:
    arguments = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1366x768x24", "-fbdir", "."]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as server:
        os.environ["DISPLAY"] = ":" + server.stdout.readline().strip()
        try:
            yield
        finally:
            server.terminate()


def window(side: int) -> None:
    x, _ = make_operands(side)
    (x + 1j * x[::-1]).astype(np.complex64).tofile("a.cfl")
    Path("a.hdr").write_text(f"# Dimensions\n{side} {side}\n")
    with x_server():
        report(side, "first picture", statistics.median(first_picture_ms(BIN / "fftscope", "a.cfl") for _ in range(5)),
               BART=statistics.median(first_picture_ms("bart", "view", "a") for _ in range(5)))
        print(f"{side}  frames:", call(BIN / "ui-bench", "frames", side), flush=True)
        if side == 4096:
            print("512  slider:", call(BIN / "ui-bench", "slider", 512), flush=True)


def viewer(side: int) -> None:
    """The slices are the last axis, so that one of them touches every part of the array."""
    coil = np.random.default_rng(1).standard_normal((side, side, 128), np.float32).view(np.complex64)
    np.save("scan.npy", np.broadcast_to(coil, (32, *coil.shape)))
    with x_server():
        print(f"{side}  memory: {peak_bytes(BIN / 'ui-bench', 'view', 'scan.npy') / (32 * coil.nbytes):.2f}x the array")
        print(f"{side}  viewer:", call(BIN / "ui-bench", "view", "scan.npy"), flush=True)
    print(f"{side}  numpy.load: {median_ms(lambda: np.load('scan.npy')):.0f} ms")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["XDG_CONFIG_HOME"] = folder
        for side in map(int, sys.argv[3:] or (1024, 4096, 8192)):
            {suite.__name__: suite for suite in (cpu, verdict, memory, inference, series, python, record, remote, readers, gpu, window, viewer)}[sys.argv[2]](side)


if __name__ == "__main__":
    main()
