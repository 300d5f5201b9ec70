"""A pytest plugin that runs each test of another project under fftscope.record, and fails if any call raises an alarm.

usage: PYTHONPATH=tests/field pytest -p record_suite --pyargs scipy.fft scipy.fftpack
"""

from collections import Counter
from collections.abc import Generator

import pytest

import fftscope

counts: Counter[str] = Counter()
alarms: list[str] = []


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, object, None]:
    with fftscope.record(budget=0) as recording:
        yield
    summary = recording.to_dict()
    counts.update(tests=1, calls=summary["calls"], unjudged=summary["unjudged"])
    if summary["calls"] > summary["unjudged"]:
        counts[f"{recording.verdict} tests"] += 1
        if not recording.passed:
            alarms.append(f"{item.nodeid}: {recording.message}")


def pytest_sessionfinish(session: pytest.Session) -> None:
    print("", *alarms, dict(counts), sep="\n")
    if counts["mismatch tests"] or not counts["rounding tests"]:
        session.exitstatus = 1
