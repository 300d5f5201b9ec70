"""A wave packet's split-step solver, and a port of it that transforms one axis at a time, as a stand-in for a GPU.

usage: solver.py FOLDER [--port] [--float64] [--bug]
"""
import sys
from pathlib import Path

import numpy as np
from scipy import fft

folder, options = Path(sys.argv[1]), sys.argv[2:]
number = np.complex128 if "--float64" in options else np.complex64
axes = (1, 0) if "--port" in options else (0, 1)

y, x = np.meshgrid(*[np.linspace(-10, 10, 72, endpoint=False)] * 2, indexing="ij")
ky, kx = np.meshgrid(*[2 * np.pi * fft.fftfreq(72, 20 / 72)] * 2, indexing="ij")
# Every run starts from the same rounded values, so that only its arithmetic differs.
psi = np.exp(-(x**2 + y**2) / 4 + 2j * x).astype(np.complex64).astype(number)
kinetic = np.exp(-0.005j * (kx**2 + ky**2)).astype(np.complex64).astype(number)

folder.mkdir(exist_ok=True)
for step in range(1, 101):
    psi = fft.ifftn(kinetic * fft.fftn(psi, axes=axes), axes=axes)
    if step != 64 or "--bug" not in options:
        psi = psi * np.exp(-0.01j * abs(psi) ** 2)
    np.save(folder / f"psi-{step}.npy", psi)
