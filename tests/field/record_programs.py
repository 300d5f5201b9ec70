#!/usr/bin/env python3
"""Records real programs, which are correct, and fails on a false alarm or if no call is seen.

usage: record_programs.py CLI NAME...

A NAME is bart, octave or pyfftw, or with a GPU torch, cupy or jax.
"""
import importlib
import itertools
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

BART = """bart phantom -k -s 4 -x 96 k && bart fft -i 3 k coils && bart fft -u 1 coils hybrid && bart ecalib -m 1 k maps &&
bart pics -S -l1 -r 0.01 -i 10 k maps image && bart traj -r -x 48 -y 31 spokes && bart phantom -k -t spokes radial &&
bart nufft -i spokes radial gridded && bart nlinv -i 4 k joint"""

# Octave 7 corrupts its own heap if it measures a plan along one axis of an array.
OCTAVE = """for n = [1 2 17 96 131], for cast = {@double, @single}
  x = cast{1}(randn(n, 12, 3)); z = x + 1i * flip(x);
  fftw('planner', 'estimate');
  for v = {x, z}, ifft(fft(v{1})); fft(v{1}, 20, 2); fft(v{1}, [], 3); ifft2(fft2(v{1})); end
  fftconv(x(:), x(1:5)(:)); fftfilt([1 2 3], x(:, 1, 1)(:, [1 1]));
  fftw('planner', 'measure');
  for v = {x, z}, ifft2(fft2(v{1})); ifftn(fftn(v{1})); end
end, end"""

SHAPES = [(8,), (131,), (4099,), (5, 1000), (64, 64), (96, 70), (33, 17), (3, 20, 1), (6, 9, 15), (2, 3, 16, 10)]


def transforms(fft, x, is_complex, axis, axes):
    """`axis` and `axes` are what the library calls those keywords."""
    for along, norm in itertools.product(range(x.ndim), ("backward", "ortho")):
        options = {axis: along, "norm": norm}
        fft.ifft(fft.fft(x, **options), **options)
        fft.fft(x, n=x.shape[along] + 3, **options)
        if not is_complex:
            fft.irfft(fft.rfft(x, **options), n=x.shape[along], **options)
    for some in [*itertools.permutations(range(x.ndim), 2), tuple(range(x.ndim))]:
        fft.ifftn(fft.fftn(x, **{axes: some}), **{axes: some})
        if not is_complex:
            fft.irfftn(fft.rfftn(x, **{axes: some}), s=[x.shape[i] for i in some], **{axes: some})


def varied(fft, put, axis="axis", axes="axes", shapes=SHAPES):
    random = np.random.default_rng(1)
    for shape, dtype in itertools.product(shapes, (np.float32, np.float64, np.complex64, np.complex128)):
        is_complex = np.dtype(dtype).kind == "c"
        wide = (*shape[:-1], 2 * shape[-1])
        x = put((random.standard_normal(wide) + 3 + (1j * random.standard_normal(wide) if is_complex else 0)).astype(dtype))
        for view in x[..., ::2], x[..., ::2] * 1, x[..., 1:shape[-1] + 1].swapaxes(0, -1):
            transforms(fft, view, is_complex, axis, axes)


def pyfftw():
    library = importlib.import_module("pyfftw")
    fft = importlib.import_module("pyfftw.interfaces.scipy_fft")
    varied(fft, np.array)
    x = np.random.default_rng(1).standard_normal((24, 18))
    for kind in 1, 2, 3, 4:
        fft.dctn(x, kind), fft.idst(x, kind, axis=0)
    for effort in "FFTW_ESTIMATE", "FFTW_MEASURE":
        forward = library.builders.rfft2(x, planner_effort=effort, threads=2)
        inverse = library.builders.irfft2(forward(), planner_effort=effort)
        for _ in range(3):
            inverse(forward(x))


def torch():
    library = importlib.import_module("torch")
    varied(library.fft, lambda a: library.from_numpy(a).cuda(), "dim", "dim")
    x = library.randn(4, 64, 128, device="cuda", requires_grad=True)
    library.fft.irfft2(library.fft.rfft2(x.detach().half() / 8, norm="ortho"), norm="ortho")
    library.fft.irfft2(library.fft.rfft2(x) ** 2).square().sum().backward()
    with library.cuda.stream(library.cuda.Stream()):
        window = library.hann_window(400, device="cuda")
        sound = library.randn(2, 16000, device="cuda")
        library.istft(library.stft(sound, 400, window=window, return_complex=True), 400, window=window)


def cupy():
    library = importlib.import_module("cupy")
    varied(library.fft, library.array)
    x = library.random.rand(70, 90, dtype="float32")
    with library.cuda.Stream(non_blocking=True):
        importlib.import_module("cupyx.scipy.signal").fftconvolve(x, x[:9, :7])
        importlib.import_module("cupyx.scipy.fft").dctn(x)
        importlib.import_module("cupyx.scipy.fft").fft2(x + 0j, overwrite_x=True)


def jax():
    library = importlib.import_module("jax.numpy")
    varied(library.fft, library.array, shapes=[(131,), (12, 10)])


def main(cli, *names):
    commands = {"bart": ["sh", "-c", BART], "octave": ["octave-cli", "--norc", "--no-history", "--eval", OCTAVE]}
    is_right = True
    for name in names:
        program = commands.get(name, [sys.executable, Path(__file__).resolve(), "--work", name])
        with tempfile.TemporaryDirectory() as folder:
            done = subprocess.run([Path(cli).resolve(), "record", "--json", "--", *program], cwd=folder,
                                  capture_output=True, check=False, text=True)
        answer = json.loads(done.stdout)
        print(f"{name}: {answer['message']}", *answer["notes"], done.stderr[-2000:] if done.returncode else "", flush=True)
        is_right = is_right and done.returncode == 0
    sys.exit(not is_right)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    if sys.argv[1] == "--work":
        {work.__name__: work for work in (pyfftw, torch, cupy, jax)}[sys.argv[2]]()
    else:
        main(*sys.argv[1:])
