"""How the package behaves in a process of its own."""

import importlib.util
import re
import time
from pathlib import Path

import numpy as np
import pytest

import fftscope

NEIGHBOURS = {
    "h5py": "h5py.File('theirs.h5', 'w').create_dataset('x', data=x)",
    "pyfftw": "pyfftw.builders.fft2(x, threads=2, planner_effort='FFTW_ESTIMATE')()",
    "cv2": "cv2.imdecode(cv2.imencode('.tif', cv2.dft(x))[1], -1)",
    "torch": "torch.fft.fft2(torch.from_numpy(x)).abs().sum()",
}


@pytest.mark.parametrize("ours_first", [True, False])
@pytest.mark.parametrize("name", NEIGHBOURS)
def test_other_libraries_work_beside_it(python, name, ours_first):
    if importlib.util.find_spec(name) is None:
        pytest.skip(f"{name} is not installed.")
    ours = "import fftscope; fftscope.compare(np.fft.fft2(x), input=x).save('c.h5'); assert fftscope.compare('c.h5')"
    theirs = f"import {name}; {NEIGHBOURS[name]}"
    start = "import numpy as np; x = np.random.default_rng(1).random((512, 512))"
    result = python(script="\n".join([start, *2 * ([ours, theirs] if ours_first else [theirs, ours])]))
    assert result.returncode == 0, result.stderr


def test_importing_loads_no_library(python):
    assert python(script="import fftscope; print('libfftscope' in open('/proc/self/maps').read())").stdout == "False\n"


def test_contiguous_arrays_are_not_copied(python):
    result = python(
        script="""
        import fftscope, numpy as np
        def peak():
            return next(int(line.split()[1]) for line in open('/proc/self/status') if line.startswith('VmHWM')) * 1024
        fftscope.compare([1.0], [1.0])
        a = np.random.default_rng(1).standard_normal((4096, 4096), np.float32)
        b = a * np.float32(1 + 2e-7)
        before = peak()
        assert fftscope.compare(a, b)
        print((peak() - before) / a.nbytes)
    """
    )
    assert float(result.stdout) < 0.5


def test_ctrl_c_interrupts_and_other_threads_run_meanwhile(python, tmp_path):
    # Reading a named pipe waits for a writer, which here is the thread that first sends the signal.
    result = python(
        script="""
        import fftscope, os, signal, threading
        os.mkfifo('pipe')
        interrupted = threading.Event()
        def write():
            with open('pipe', 'w') as pipe:
                os.kill(os.getpid(), signal.SIGINT)
                interrupted.wait()
                pipe.write('1 2 3')
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Thread(target=write).start()
        try:
            fftscope.compare([1, 2, 3], 'pipe')
        except KeyboardInterrupt:
            interrupted.set()
        print(fftscope.compare([1, 2], [1, 2]).verdict)
    """
    )
    assert (result.returncode, result.stdout) == (0, "identical\n"), result.stderr


def test_a_damaged_file_does_not_end_python(tmp_path):
    (tmp_path / "scan.dcm").write_bytes(bytes(128) + b"DICM\2\0\0\0SQ\4\0\xc8\0\0\0" + bytes(300))
    with pytest.raises(ValueError, match=r"scan\.dcm"):
        fftscope.load(tmp_path / "scan.dcm")


def test_forked_children_read_beside_their_parent(python):
    result = python(
        script="""
        import fftscope, multiprocessing
        def read(size):
            return {fftscope.load(f'{size}.h5::runs/0/output').size for _ in range(20)}
        for size in (3, 5):
            fftscope.compare([1.0] * size, [1.0] * size).save(f'{size}.h5')
        read(3)
        with multiprocessing.get_context('fork').Pool(2) as pool:
            print(pool.map(read, [3, 5]), read(5))
    """
    )
    assert result.stdout == "[{3}, {5}] {5}\n", result.stderr


def test_a_forked_child_can_compare(python):
    result = python(
        script="""
        import fftscope, multiprocessing, numpy as np
        def judge(seed):
            x = np.random.default_rng(seed).random((1024, 512))
            return fftscope.compare(np.fft.rfft2(x), input=x).passed
        with fftscope.record():
            judge(0)
            with multiprocessing.get_context('fork').Pool(2) as pool:
                print(pool.map(judge, [1, 2]))
    """
    )
    assert result.stdout == "[True, True]\n", result.stderr


def test_pytest_prints_the_diagnosis_and_saves_a_capture(python, tmp_path):
    (tmp_path / "test_port.py").write_text("""
import fftscope, numpy as np
def test_port():
    x = np.random.default_rng(1).random(64)
    fftscope.assert_rounding(np.fft.fft(x), np.fft.fft(x) / 64)
""")
    result = python(
        "-m", "pytest", "-p", "fftscope.pytest_plugin", "--fftscope-captures=failures", PYTEST_DISABLE_PLUGIN_AUTOLOAD="1"
    )
    [capture] = (tmp_path / "failures").iterdir()
    assert "scale:" in result.stdout and capture.name in result.stdout
    assert fftscope.compare(capture).causes == ["scale"]


def test_show_returns_while_the_window_is_open(x, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{tmp_path}:/usr/bin:/bin")
    monkeypatch.setenv("DISPLAY", ":0")
    window = tmp_path / "fftscope"
    window.write_text(
        f"#!/bin/sh\ncd '{tmp_path}'\nprintf '%s\\n' \"$@\" >part; mv part words\nuntil [ -e close ]; do sleep 0.05; done\n"
    )
    window.chmod(0o755)
    fftscope.show(x.T, x.real.astype(np.float16), centered=True, norm="ortho")
    try:
        deadline = time.monotonic() + 60
        while not (tmp_path / "words").exists():
            assert time.monotonic() < deadline, "The window was never started."
            time.sleep(0.01)
        *options, a, b = (tmp_path / "words").read_text().splitlines()
        assert options == ["--centered", "--norm=ortho", "--"]
        assert np.array_equal(fftscope.load(a), x.T) and np.array_equal(fftscope.load(b), x.real.astype(np.float16))
    finally:
        (tmp_path / "close").touch()
    monkeypatch.setenv("PATH", str(tmp_path / "nowhere"))
    with pytest.raises(RuntimeError, match="not installed"):
        fftscope.show(x)


def test_the_manual_runs(python):
    page = Path(__file__).parents[2] / "docs" / "python.md"
    result = python(script="\n".join(re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL)) + "print(spread.usable)")
    assert result.stdout == "True\n", result.stderr
