#!/usr/bin/env python3
"""Times fftscope beside the scripts that it replaces, in one run, and prints the ratios.

usage: peers.py BIN_FOLDER SUITE [SIDE...]

docs/performance.md lists the suites, and what each needs.
"""

import os
import sys
import tempfile

from cpu_suites import cpu, inference, memory, series, verdict
from gpu_suites import gpu, opencl
from interface_suites import lockstep, python, record, remote
from reader_suites import readers
from step_suites import gpu_steps, steps
from window_suites import viewer, window

ON_THE_CPU = (cpu, verdict, memory, inference, series, steps, python, record, lockstep, remote, readers, window, viewer)
SUITES = {suite.__name__: suite for suite in (*ON_THE_CPU, gpu, gpu_steps, opencl)}

with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    os.environ["XDG_CONFIG_HOME"] = folder
    for side in map(int, sys.argv[3:] or (1024, 4096, 8192)):
        SUITES[sys.argv[2]](side)
