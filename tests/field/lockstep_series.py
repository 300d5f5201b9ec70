#!/usr/bin/env python3
"""Runs the iterative programs of gpu_series.py in lockstep on two libraries, with and without a small bug.

usage: lockstep_series.py CLI LIBRARIES [SEED...]

It fails if a correct program is a mismatch, or if a bug is not found at the step that has it.
"""
import collections
import json
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import gpu_series
import numpy as np

CALLS_FOR_THE_INPUTS = 5


def setting(seed):
    random = np.random.default_rng(int(seed))
    return gpu_series.make_inputs(random), int(random.integers(gpu_series.STEPS // 3, 2 * gpu_series.STEPS // 3))


def work(name, side, program, seed, bad):
    library = gpu_series.libraries(name)[int(side)]
    data = {key: library.put(array) for key, array in setting(seed)[0].items()}
    slips = [1.02 if step == int(bad) else 1.0 for step in range(1, gpu_series.STEPS + 1)]
    Path("dumps").mkdir()
    for step, arrays in enumerate(getattr(gpu_series, program)(library.xp, library.fft, data, slips), 1):
        for key, array in arrays.items():
            np.save(f"dumps/it{step}-{key}.npy", library.get(array))


def outcome(cli, name, program, seed, bad):
    commands = [shlex.join([sys.executable, "-B", str(Path(__file__).resolve()), "--work", name, side, program, seed, str(step)])
                for side, step in (("0", 0), ("1", bad))]
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run([Path(cli).resolve(), "lockstep", "--json", "--results", "dumps", "dumps", *commands],
                              cwd=folder, capture_output=True, check=False)
    answer = json.loads(done.stdout)
    if "error" in answer or (answer["verdict"] == "mismatch") != (bad > 0):
        return "WRONG: " + answer.get("error", answer.get("message"))
    if not bad:
        return answer["verdict"]
    if answer["where"] == "result":
        return "found in its dump" if f"it{bad}-" in answer["message"] else "WRONG: " + answer["message"]
    calls_in_step = {"richardson_lucy": 4, "navier_stokes": 41, "cahn_hilliard": 15, "kuramoto_sivashinsky": 120}.get(program, 2)
    return "found" if abs((answer["call"] - CALLS_FOR_THE_INPUTS) / calls_in_step - bad) <= 1 else "WRONG: " + answer["message"]


def main(cli, name, *seeds):
    counts = collections.defaultdict(collections.Counter)
    for seed in seeds or ["1"]:
        for program in gpu_series.PROGRAMS:
            for side, bad in ("port", 0), ("bug", setting(seed)[1]):
                counts[f"{program.__name__} {side}"][outcome(cli, name, program.__name__, seed, bad)] += 1
    for case, results in counts.items():
        print(f"{case:30}" + "; ".join(f"{count} {result}" for result, count in results.most_common()))
    sys.exit(any(result.startswith("WRONG") for results in counts.values() for result in results))


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    work(*sys.argv[2:]) if sys.argv[1] == "--work" else main(*sys.argv[1:])
