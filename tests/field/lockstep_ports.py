#!/usr/bin/env python3
"""Runs two programs in lockstep with their ports to a GPU, and fails unless each planted bug is found and named.

usage: lockstep_ports.py CLI VORTEX VORTEX_CUDA

The last two are built from resources/examples/porting. The other program is in this file, and needs PyTorch.
"""
import json
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

# The argument of the port, the call at which its bug shows, and the cause.
VORTEX_BUGS = [("1", 2, "frequency-grid"), ("2", 2, "nyquist"), ("3", 4, "mask"), ("4", 4, "partly-written"),
               ("5", 5, "scale"), ("6", 4, "filter")]
TORCH_BUGS = [("unconjugated", 4, "correlation"), ("shifted", 2, "frequency-grid")]


def fit_a_wave(device, bug):
    """Gradient descent on a wave whose intensity was measured some way behind it."""
    import torch

    torch.manual_seed(3)
    wave, measured = torch.randn(192, 256, dtype=torch.complex64).to(device), torch.rand(192, 256).to(device)
    ky, kx = (torch.fft.fftfreq(n, device=device) for n in wave.shape)
    ky = torch.fft.fftshift(ky) if bug == "shifted" else ky
    propagator = torch.exp(-12j * (ky[:, None] ** 2 + kx**2))
    adjoint = propagator if bug == "unconjugated" else propagator.conj()
    for _ in range(50):
        behind = torch.fft.ifft2(torch.fft.fft2(wave) * propagator)
        wave = wave - 0.02 * torch.fft.ifft2(torch.fft.fft2((behind.abs() ** 2 - measured) * behind) * adjoint)
    torch.save(wave.cpu(), "wave.pt")


def is_answered(cli, results, original, port, call, cause):
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run([cli, "lockstep", "--json", "--results", *results, shlex.join(original), shlex.join(port)],
                              cwd=folder, capture_output=True, check=False)
    answer = json.loads(done.stdout)
    causes = [one["name"] for one in answer.get("causes", [])]
    is_right = (answer.get("verdict"), answer.get("call"), causes) == (
        ("mismatch", call, [cause]) if cause else ("rounding", None, []))
    print("" if is_right else "WRONG", port[-1], causes, answer.get("error", answer.get("message")), flush=True)
    return is_right


def main(*paths):
    cli, vortex, vortex_cuda = (str(Path(path).resolve()) for path in paths)
    fit = [sys.executable, "-B", str(Path(__file__).resolve()), "--work"]
    outcomes = [is_answered(cli, ["cpu.txt", "gpu.txt"], [vortex], [vortex_cuda, bug], call, cause)
                for bug, call, cause in [("0", None, None), *VORTEX_BUGS]]
    outcomes += [is_answered(cli, ["wave.pt"] * 2, [*fit, "cpu", "none"], [*fit, "cuda", bug], call, cause)
                 for bug, call, cause in [("none", None, None), *TORCH_BUGS]]
    sys.exit(not all(outcomes))


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    fit_a_wave(*sys.argv[2:]) if sys.argv[1] == "--work" else main(*sys.argv[1:])
