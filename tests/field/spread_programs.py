#!/usr/bin/env python3
"""Measures the spread of the programs in gpu_series.py on pyFFTW, and holds another library's last results to it.

usage: spread_programs.py save LIBRARY FILE.npz    where LIBRARY runs: torch, cupy, or fftw for SciPy
       spread_programs.py check CLI FILE.npz       where pyFFTW is linked to a shared FFTW, as Debian's is

It fails if a correct result is called a mismatch.
"""
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from gpu_series import PROGRAMS, STEPS, libraries, make_inputs


def last_result(program, library, inputs, bad=0):
    slips = [1.02 if step == bad else 1.0 for step in range(1, STEPS + 1)]
    *_, arrays = program(library.xp, library.fft, {name: library.put(array) for name, array in inputs.items()}, slips)
    return library.get(next(iter(arrays.values())))


def save(name, path):
    library, inputs = libraries(name)[name != "fftw"], make_inputs(np.random.default_rng(1))
    np.savez(path, **inputs, **{f"{program.__name__}-{side}": last_result(program, library, inputs, bad)
                                for program in PROGRAMS for side, bad in (("port", 0), ("bug", 3 * STEPS // 4))})


def work(name, path):
    program = next(program for program in PROGRAMS if program.__name__ == name)
    inputs = {key: array for key, array in np.load(path).items() if "-" not in key}
    np.save("cpu.npy", last_result(program, libraries("fftw")[1], inputs))


def check(cli, path):
    path, has_false_alarm = Path(path).resolve(), False
    with tempfile.TemporaryDirectory() as folder:
        def ask(*words):
            return json.loads(subprocess.run([Path(cli).resolve(), words[0], "--json", *words[1:]], cwd=folder,
                                             capture_output=True, check=False).stdout)

        for name in (program.__name__ for program in PROGRAMS):
            spread = ask("spread", "--result", "cpu.npy", "--capture", "s.h5", "--", sys.executable,
                         Path(__file__).resolve(), "work", name, path)["results"][0]["relative_l2"]
            port, bug = (ask("compare", "cpu.npy", f"{path}::{name}-{side}", "--spread", "s.h5") for side in ("port", "bug"))
            print(f"{name:22} spread {spread:.1e}; port {port['relative_l2']:.1e}, {port['verdict']};"
                  f" bug {bug['relative_l2']:.1e}, {bug['verdict']}", flush=True)
            has_false_alarm = has_false_alarm or port["verdict"] == "mismatch"
    sys.exit(has_false_alarm)


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    {step.__name__: step for step in (save, work, check)}[sys.argv[1]](*sys.argv[2:])
