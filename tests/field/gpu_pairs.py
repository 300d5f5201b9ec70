#!/usr/bin/env python3
"""Runs correct programs on a CPU and on a GPU, and asks fftscope-cli about each pair of results.

usage: gpu_pairs.py write FOLDER [SEED]    needs a GPU, PyTorch, CuPy and SciPy
       gpu_pairs.py judge FOLDER CLI       needs none of them; fails if any verdict is a mismatch or an error
"""
import collections
import json
import subprocess
import sys
from pathlib import Path

import numpy as np


def make_inputs(random):
    height, width = random.choice([48, 60, 64]), random.choice([70, 81, 96])
    y, x = np.indices((height, width))
    blobs = sum(random.uniform(30, 200) * np.exp(-((y - cy) ** 2 + (x - cx) ** 2) / random.uniform(8, 90))
                for cy, cx in random.uniform(0, 1, (9, 2)) * (height, width))
    time = np.arange(8000) / 16000
    voice = sum(np.sin(2 * np.pi * h * (random.uniform(110, 140) * time + 15 * time**2)) / h**2 for h in range(1, 19))

    def noise(*shape):
        return random.standard_normal(shape) + 1j * random.standard_normal(shape)

    inputs = {
        "image": 90 + blobs + 3 * random.standard_normal(blobs.shape),
        "smooth": blobs,
        "field": noise(height, width),
        "coils": noise(4, 33, 40),
        "volume": noise(10, 15, 18).real,
        "tensor": noise(3, 4, 10, 12).real,
        "sound": 0.2 * voice + 1e-4 * random.standard_normal(8000),
        "tone": np.sin(2 * np.pi * 50 * np.arange(1024) / 1024),
        "prime": 5 + noise(4099).real,
        "rows": noise(16, 256),
        "packet": np.exp(-np.linspace(-10, 10, 1024) ** 2 / 4 + 2j * np.linspace(-10, 10, 1024)),
        "square": noise(64, 64).real,
    }
    inputs["half_spectrum"] = np.fft.rfft2(inputs["image"][:, :63])
    inputs = {name: v.astype(np.complex64 if np.iscomplexobj(v) else np.float32) for name, v in inputs.items()}
    inputs["double"] = noise(40, 54)
    return inputs


def torch_programs():
    import torch
    from torch import fft

    def window(n, like):
        return torch.hann_window(n, device=like.device)

    def frequencies(x):
        return torch.meshgrid(*[fft.fftfreq(n, device=x.device) for n in x.shape], indexing="ij")

    def blur(x, sigma=2.0):
        return torch.exp(-2 * (torch.pi * sigma) ** 2 * sum(k**2 for k in frequencies(x)))

    def filtered(x, transfer):
        return fft.ifft2(fft.fft2(x) * transfer).real

    def stft(x):
        return torch.stft(x, 400, 160, window=window(400, x), return_complex=True)

    def log_mel(x):
        import torchaudio

        level = torchaudio.transforms.MelSpectrogram(n_fft=400, n_mels=40).to(x.device)(x).clamp(min=1e-10).log10()
        return (torch.maximum(level, level.max() - 8) + 4) / 4

    def phase_correlation(x):
        cross = fft.fft2(x) * fft.fft2(torch.roll(x, (3, 5), (0, 1)) * 0.9).conj()
        return fft.ifft2(cross / cross.abs().clamp(min=1e-30)).real

    def richardson_lucy(x):
        guess = torch.full_like(x, float(x.mean()))
        for _ in range(50):
            guess = guess * filtered(x / filtered(guess, blur(x)), blur(x))
        return guess

    def split_step(psi):
        kinetic = torch.exp(-0.0025j * (2 * torch.pi * fft.fftfreq(len(psi), 20 / len(psi), device=psi.device)) ** 2)
        for _ in range(500):
            psi = fft.ifft(fft.fft(psi * torch.exp(-0.005j * psi.abs() ** 2)) * kinetic)
        return psi

    def navier_stokes(x):
        ky, kx = (k * len(x) for k in frequencies(x))
        k2, vorticity = kx**2 + ky**2, fft.fft2(x) * blur(x, 1.5) * 10
        for _ in range(300):
            stream = vorticity / k2.clamp(min=1)
            u, v, wx, wy = (fft.ifft2(1j * f).real for f in (ky * stream, -kx * stream, kx * vorticity, ky * vorticity))
            vorticity = (vorticity - 0.005 * fft.fft2(u * wx + v * wy) * (k2 < 400)) / (1 + 0.005 * 2e-3 * k2)
        return fft.ifft2(vorticity).real

    def error_reduction(x):
        measured, guess = fft.fft2(x, (2 * x.shape[0], 2 * x.shape[1])).abs(), x.flip(0) * 0.5 + 10
        for _ in range(100):
            spectrum = torch.polar(measured, fft.fft2(guess, measured.shape).angle())
            guess = fft.ifft2(spectrum).real[:x.shape[0], :x.shape[1]].clamp(min=0)
        return guess

    def griffin_lim(x):
        target, guess = stft(x).abs(), x.flip(0)
        for _ in range(20):
            guess = torch.istft(torch.polar(target, stft(guess).angle()), 400, 160, window=window(400, x), length=len(x))
        return guess

    def round_trips(x):
        for _ in range(60):
            x = fft.ifft2(fft.fft2(x))
        return x

    def centred_inverse(k):
        return fft.fftshift(fft.ifft2(fft.ifftshift(k, (-2, -1)), norm="ortho"), (-2, -1))

    def in_half(x):
        return fft.fft(x.to(torch.complex32) if x.is_cuda else x).to(torch.complex64)

    programs = {
        "fft2-ortho": ("image", lambda x: fft.fft2(x, norm="ortho")),
        "rfft2-forward": ("image", lambda x: fft.rfft2(x, norm="forward")),
        "ifft2": ("field", fft.ifft2),
        "columns": ("image", lambda x: fft.rfft(x, dim=0)),
        "fftn": ("volume", fft.fftn),
        "fftn-of-four-axes": ("tensor", fft.fftn),
        "rfftn-outer-axes": ("volume", lambda x: fft.rfftn(x, dim=(2, 0))),
        "padded": ("image", lambda x: fft.rfft2(x, (128, 128))),
        "cut": ("sound", lambda x: fft.rfft(x, 4096)),
        "prime": ("prime", fft.fft),
        "irfft2-odd": ("half_spectrum", lambda x: fft.irfft2(x, (len(x), 63))),
        "ihfft": ("sound", fft.ihfft),
        "shifted": ("image", lambda x: fft.fftshift(fft.fft2(x))),
        "centred-coils": ("coils", centred_inverse),
        "as-real": ("field", lambda x: torch.view_as_real(fft.fft2(x))),
        "magnitude": ("image", lambda x: fft.fftshift(fft.fft2(x)).abs()),
        "power": ("sound", lambda x: fft.rfft(x).abs() ** 2),
        "phase": ("image", lambda x: fft.fft2(x).angle()),
        "phase-of-smooth": ("smooth", lambda x: fft.fft2(x).angle()),
        "real-part": ("field", lambda x: fft.ifft2(x).real),
        "double": ("double", lambda x: fft.fft2(x, norm="ortho")),
        "half": ("rows", in_half, "--precision", "f16"),
        "round-trip": ("image", lambda x: fft.irfft2(fft.rfft2(x), x.shape)),
        "round-trips": ("field", round_trips),
        "stft": ("sound", stft),
        "stft-decibels": ("sound", lambda x: 20 * stft(x).abs().log10()),
        "log-mel": ("sound", log_mel),
        "log-of-tone": ("tone", lambda x: fft.rfft(x).abs().log()),
        "log-without-mean": ("image", lambda x: fft.fft2(x - x.mean()).abs().log()),
        "cepstrum": ("sound", lambda x: fft.irfft(fft.rfft(x * window(len(x), x)).abs().log())),
        "low-pass": ("image", lambda x: filtered(x, sum(k**2 for k in frequencies(x)) < 0.04)),
        "masked-spectrum": ("image", lambda x: fft.fft2(x) * (frequencies(x)[0].abs() < 0.2)),
        "wiener": ("image", lambda x: filtered(x, blur(x) / (blur(x) ** 2 + 1e-5))),
        "spectral-ratio": ("image", lambda x: fft.rfft2(x) / fft.rfft2(x.flip(1) ** 2)),
        "whitened": ("image", lambda x: torch.sgn(fft.fft2(x - x.mean()))),
        "phase-correlation": ("image", phase_correlation),
        "phase-correlation-of-smooth": ("smooth", phase_correlation),
        "root-sum-of-squares": ("coils", lambda k: centred_inverse(k).abs().square().sum(0).sqrt()),
        "richardson-lucy": ("image", richardson_lucy),
        "split-step": ("packet", split_step),
        "navier-stokes": ("square", navier_stokes),
        "error-reduction": ("image", error_reduction),
        "griffin-lim": ("sound", griffin_lim),
    }

    def on(device, work):
        return lambda x: work(torch.from_numpy(x).to(device)).resolve_conj().cpu().numpy()

    return {f"torch-{name}": (source, on("cpu", work), on("cuda", work), options)
            for name, (source, work, *options) in programs.items()}


def cupy_programs():
    import cupy
    import cupyx.scipy.fft
    import cupyx.scipy.signal
    import scipy.fft
    import scipy.signal

    programs = {
        "fft-of-rows": ("rows", lambda xp, fft, signal, x: fft.fft(x)),
        "unscaled-inverse": ("coils", lambda xp, fft, signal, x: fft.ifftn(x, norm="forward")),
        "fortran-order": ("volume", lambda xp, fft, signal, x: fft.rfftn(xp.asfortranarray(x), axes=(1, 0))),
        "dct": ("image", lambda xp, fft, signal, x: fft.dctn(x, norm="ortho")),
        "idct": ("image", lambda xp, fft, signal, x: fft.idct(x, axis=0)),
        "dst": ("sound", lambda xp, fft, signal, x: fft.dst(x)),
        "dst-ortho": ("volume", lambda xp, fft, signal, x: fft.dst(x, 3, axis=1, norm="ortho")),
        "fftconvolve": ("image", lambda xp, fft, signal, x: signal.fftconvolve(x, x[:7, :9] - x[:7, :9].mean(), "same")),
        "autocorrelation": ("sound", lambda xp, fft, signal, x: fft.irfft(abs(fft.rfft(x, 16384)) ** 2)),
        "envelope": ("sound", lambda xp, fft, signal, x: abs(signal.hilbert(x))),
        "unwrapped-phase": ("sound", lambda xp, fft, signal, x: xp.unwrap(xp.angle(signal.hilbert(x)))),
        "resample": ("sound", lambda xp, fft, signal, x: signal.resample(x, 5000)),
        "welch": ("sound", lambda xp, fft, signal, x: signal.welch(x, nperseg=256)[1]),
        "coherence": ("sound", lambda xp, fft, signal, x: signal.coherence(x, xp.roll(x, 9) ** 3, nperseg=256)[1]),
        "decibels-of-smooth": ("smooth", lambda xp, fft, signal, x: 20 * xp.log10(abs(fft.fft2(x)))),
    }

    def on_cpu(work):
        return lambda x: work(np, scipy.fft, scipy.signal, x)

    def on_gpu(work):
        return lambda x: work(cupy, cupyx.scipy.fft, cupyx.scipy.signal, cupy.asarray(x)).get()

    return {f"cupy-{name}": (source, on_cpu(work), on_gpu(work), []) for name, (source, work) in programs.items()}


def write(folder, seed="1"):
    inputs = make_inputs(np.random.default_rng(int(seed)))
    for name, (source, on_cpu, on_gpu, options) in (torch_programs() | cupy_programs()).items():
        case, x = Path(folder) / name, inputs[source]
        case.mkdir(parents=True, exist_ok=True)
        for part, values in ("input", x), ("cpu", on_cpu(x)), ("gpu", on_gpu(x)):
            np.save(case / part, values)
        (case / "options").write_text(" ".join(options))


def judge(folder, cli):
    counts = collections.Counter()
    for case in sorted(Path(folder).iterdir()):
        line = f"{case.name:36}"
        for label, given in ("alone", []), ("with the input", ["--input", "input.npy"]):
            command = [Path(cli).resolve(), "compare", "cpu.npy", "gpu.npy", "--json", *given]
            command += (case / "options").read_text().split()
            answer = json.loads(subprocess.run(command, cwd=case, capture_output=True, check=False).stdout)
            verdict = "error" if "error" in answer else answer["verdict"]
            counts[label, verdict] += 1
            line += f"{' '.join([verdict, *(cause['name'] for cause in answer.get('causes', []))]):24}"
        print(line + " ".join(answer.get("assumed", [])))
    for (label, verdict), count in sorted(counts.items()):
        print(f"{label}: {count} {verdict}")
    if not counts:
        sys.exit(f"{folder} holds no cases.")
    sys.exit(any(verdict in ("mismatch", "error") for _, verdict in counts))


if __name__ == "__main__":
    if len(sys.argv) < 3 or sys.argv[1] not in ("write", "judge"):
        sys.exit(__doc__)
    {"write": write, "judge": judge}[sys.argv[1]](*sys.argv[2:])
