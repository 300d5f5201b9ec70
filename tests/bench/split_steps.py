"""A split-step solver for the benchmarks to run.

usage: split_steps.py SIDE numpy|scipy|cupy complex64|complex128
"""

import importlib
import sys

import numpy as np

side, library, number = int(sys.argv[1]), sys.argv[2], sys.argv[3]
xp = importlib.import_module("cupy" if library == "cupy" else "numpy")
fft = importlib.import_module(f"{library}.fft")

x = np.linspace(-10, 10, side, endpoint=False)
k = 2 * np.pi * np.fft.fftfreq(side, 20 / side)
psi = xp.asarray(np.exp(-(x[:, None] ** 2 + x**2) / 4 + 2j * x).astype(number))
kinetic = xp.asarray(np.exp(-0.005j * (k[:, None] ** 2 + k**2)).astype(number))
for _ in range(300):
    psi = fft.ifft2(kinetic * fft.fft2(psi)).astype(number, copy=False)
    psi *= 1 - 0.01j * abs(psi) ** 2
print(abs(psi).max())
