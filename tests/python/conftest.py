import os
import subprocess
import sys
import textwrap

import numpy as np
import pytest


@pytest.fixture
def x():
    return np.random.default_rng(1).standard_normal((48, 128), np.float32).view(np.complex64)


@pytest.fixture
def python(tmp_path):
    """Runs another interpreter in the test's folder, with arguments or else with a script."""

    def run(*arguments, script=None, **environment):
        words = [sys.executable, "-B", *(["-c", textwrap.dedent(script)] if script else map(str, arguments))]
        return subprocess.run(words, cwd=tmp_path, env={**os.environ, **environment}, capture_output=True, text=True, timeout=120)

    return run
