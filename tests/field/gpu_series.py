#!/usr/bin/env python3
"""Runs iterative programs on two libraries, with and without a small bug, and asks fftscope-cli about their dumps.

usage: gpu_series.py CLI LIBRARIES [SEED...]

LIBRARIES is torch (CPU against CUDA), cupy (SciPy against CuPy), or fftw (SciPy against pyFFTW, with no GPU).
It fails if a correct program is called a mismatch, or a bug is placed at another step than its own.
"""
import collections
import importlib
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

Library = collections.namedtuple("Library", "xp fft put get")
STEPS = 120


def libraries(name):
    if name == "torch":
        torch = importlib.import_module("torch")
        return [Library(torch, torch.fft, lambda a, on=on: torch.from_numpy(a).to(on), lambda a: a.cpu().numpy())
                for on in ("cpu", "cuda")]
    scipy = Library(np, importlib.import_module("scipy.fft"), np.array, np.array)
    if name == "cupy":
        cupy = importlib.import_module("cupy")
        return [scipy, Library(cupy, cupy.fft, cupy.array, cupy.asnumpy)]
    return [scipy, scipy._replace(fft=importlib.import_module("pyfftw.interfaces.scipy_fft"))]


def make_inputs(random):
    n = random.choice([64, 72, 96, 128])
    y, x = np.indices((n, n))
    ky, kx = np.meshgrid(np.fft.fftfreq(n, 1 / n), np.fft.fftfreq(n, 1 / n), indexing="ij")
    k2 = kx**2 + ky**2
    blobs = sum(random.uniform(0.3, 2) * np.exp(-((y - cy) ** 2 + (x - cx) ** 2) / random.uniform(4, 50))
                for cy, cx in random.uniform(0.35, 0.65, (12, 2)) * n)
    transfer = np.exp(-k2 * (8 / n) ** 2)
    eddies = np.fft.ifft2(np.fft.fft2(random.standard_normal((n, n))) * np.exp(-k2 / 40)).real
    support = (abs(y - n / 2) < n / 4) & (abs(x - n / 2) < n / 4)
    arrays = {
        "kx": kx, "ky": ky, "k2": k2, "transfer": transfer, "blobs": blobs, "eddies": eddies / eddies.std(),
        "blurred": np.fft.ifft2(np.fft.fft2(blobs) * transfer).real + 0.1 + 0.005 * random.standard_normal((n, n)),
        "support": support * 1.0, "moduli": abs(np.fft.fft2(blobs * support)), "noise": random.uniform(0, 1, (n, n)),
        "sampled": 1.0 * ((random.uniform(size=(n, n)) < 0.35) | (k2 < 30)), "dealias": 1.0 * (k2 < (n / 3) ** 2),
    }
    return {name: array.astype(np.float32) for name, array in arrays.items()}


# Each program yields its arrays at every step. `slip` is 1, except in the one step that has the bug.
def split_step(xp, fft, d, slips):
    psi = d["blobs"] * xp.exp(1j * d["eddies"])
    for slip in slips:
        kinetic = xp.exp(-0.002j * slip * d["k2"])
        psi = fft.ifft2(kinetic * fft.fft2(psi * xp.exp(-0.02j * abs(psi) ** 2)))
        yield {"psi": psi}


def richardson_lucy(xp, fft, d, slips):
    guess = xp.ones_like(d["blurred"])
    for slip in slips:
        ratio = d["blurred"] / fft.ifft2(fft.fft2(guess) * d["transfer"] ** slip).real
        guess = guess * fft.ifft2(fft.fft2(ratio) * d["transfer"]).real
        yield {"ratio": ratio, "guess": guess}


def navier_stokes(xp, fft, d, slips):
    def tendency(w):
        stream = w / xp.where(d["k2"] > 0, d["k2"], 1)
        u, v, wx, wy = (fft.ifft2(1j * k * f).real
                        for k, f in [(d["ky"], stream), (-d["kx"], stream), (d["kx"], w), (d["ky"], w)])
        return -fft.fft2(u * wx + v * wy) * d["dealias"] - 1e-3 * d["k2"] * w

    w = fft.fft2(3 * d["eddies"])
    for slip in slips:
        for _ in range(4):
            w = w + 0.004 * slip * tendency(w + 0.002 * tendency(w))
        yield {"vorticity": fft.ifft2(w).real}


def with_moduli(xp, fft, d, image, slip):
    return fft.ifft2(d["moduli"] ** slip * xp.exp(1j * xp.angle(fft.fft2(image)))).real


def error_reduction(xp, fft, d, slips):
    image = d["noise"] * d["support"]
    for slip in slips:
        image = xp.clip(with_moduli(xp, fft, d, image, slip), 0, None) * d["support"]
        yield {"image": image}


def hybrid_input_output(xp, fft, d, slips):
    image = d["noise"] * d["support"]
    for slip in slips:
        fitted = with_moduli(xp, fft, d, image, slip)
        image = xp.where((d["support"] > 0) & (fitted >= 0), fitted, image - 0.9 * fitted)
        yield {"image": image}


def hard_thresholding(xp, fft, d, slips):
    measured = fft.fft2(d["blobs"]) * d["sampled"]
    image = xp.zeros_like(d["blobs"])
    for step, slip in enumerate(slips):
        image = fft.ifft2(slip * measured + fft.fft2(image) * (1 - d["sampled"])).real
        image = image * (abs(image) > 0.5 * 0.95**step)
        yield {"image": image}


def conjugate_gradients(xp, fft, d, slips):
    solution = xp.zeros_like(d["blurred"])
    residual = direction = d["blurred"]
    for slip in slips:
        applied = fft.ifft2(fft.fft2(direction) * d["transfer"]).real + 1e-4 * (1 + d["noise"]) * direction
        squares = (residual**2).sum()
        length = squares / (direction * applied).sum()
        solution, residual = slip * solution + length * direction, residual - length * applied
        direction = residual + (residual**2).sum() / squares * direction
        yield {"solution": solution, "residual": residual}


def cahn_hilliard(xp, fft, d, slips):
    mixture, k2 = 0.1 * (d["noise"] - 0.5), d["k2"] / 200
    for slip in slips:
        for _ in range(5):
            force = fft.fft2(mixture**3 - slip * mixture)
            mixture = fft.ifft2((fft.fft2(mixture) * (1 + k2) - 0.5 * k2 * force) / (1 + k2 + 0.5 * k2**2)).real
        yield {"mixture": mixture}


def kuramoto_sivashinsky(xp, fft, d, slips):
    u, k = d["eddies"][0], d["kx"][0] / 6
    for slip in slips:
        for _ in range(40):
            u = fft.ifft((fft.fft(u) - 0.05j * slip * k * d["dealias"][0] * fft.fft(u * u)) / (1 + 0.1 * (k**4 - k**2)))
            u = u.real
        yield {"u": u}


PROGRAMS = [split_step, richardson_lucy, navier_stokes, error_reduction, hybrid_input_output, hard_thresholding,
            conjugate_gradients, cahn_hilliard, kuramoto_sivashinsky]


def dump(program, library, inputs, folder, bad=0, dtype=np.float32):
    folder.mkdir()
    data = {name: library.put(array.astype(dtype)) for name, array in inputs.items()}
    slips = [1.02 if step == bad else 1.0 for step in range(1, STEPS + 1)]
    for step, arrays in enumerate(program(library.xp, library.fft, data, slips), 1):
        for name, array in arrays.items():
            np.save(folder / f"it{step}-{name}.npy", library.get(array))


def outcome(cli, folder, arguments, bad):
    command = [Path(cli).resolve(), "compare", "--json", *arguments]
    answer = json.loads(subprocess.run(command, cwd=folder, capture_output=True, check=False).stdout)
    if "error" in answer:
        return "WRONG: " + answer["error"]
    at_its_step = (answer["first_mismatch"] or answer["first_jump"] or "").startswith(f"it{bad}-")
    if bad and answer["verdict"] in ("identical", "rounding"):
        return "WRONG: the bug passes"
    if answer["verdict"] != "mismatch":
        return f"{answer['verdict']}, " + ("jump at the bug" if at_its_step else answer["growth"])
    return "found" if at_its_step and answer["at_fault"] != "a" else "WRONG: " + answer["message"]


def main(cli, name, *seeds):
    cpu, other = libraries(name)
    counts = collections.defaultdict(collections.Counter)
    for seed in seeds or ["1"]:
        random = np.random.default_rng(int(seed))
        inputs, bad = make_inputs(random), random.integers(STEPS // 3, 2 * STEPS // 3)
        for program in PROGRAMS:
            with tempfile.TemporaryDirectory() as path:
                folder = Path(path)
                dump(program, cpu, inputs, folder / "cpu")
                dump(program, cpu, inputs, folder / "exact", dtype=np.float64)
                dump(program, other, inputs, folder / "port")
                dump(program, other, inputs, folder / "bug", bad)
                for side in "port", "bug":
                    for more in [], ["--reference", "exact"]:
                        result = outcome(cli, folder, ["cpu", side, *more], bad if side == "bug" else 0)
                        counts[" ".join([program.__name__, side, *more[:1]])][result] += 1
    for case, results in counts.items():
        print(f"{case:42}" + "; ".join(f"{count} {result}" for result, count in results.most_common()))
    sys.exit(any(result.startswith("WRONG") for results in counts.values() for result in results))


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
