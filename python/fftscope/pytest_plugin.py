"""pytest --fftscope-captures=FOLDER saves a capture of each assert_rounding that fails."""

import re
import zlib
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

from ._answer import NotRounding


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption(
        "--fftscope-captures", metavar="FOLDER", type=Path, help="Save a capture of each failed fftscope.assert_rounding."
    )


def _save(failure: NotRounding, folder: Path, test: str) -> str:
    # The checksum tells apart the tests whose names differ only in what was left out.
    path = folder / "{}-{:08x}.h5".format(re.sub(r"[^\w.-]+", "_", test)[-50:], zlib.crc32(test.encode()))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        failure.answer.save(path)
    except (OSError, ValueError, MemoryError) as error:
        return f"No capture was saved. {error}"
    return f"The capture {path} opens in fftscope."


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item: pytest.Item, call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
    report = (yield).get_result()
    folder = item.config.getoption("fftscope_captures")
    if folder and report.failed and call.excinfo and isinstance(call.excinfo.value, NotRounding):
        report.sections.append(("fftscope", _save(call.excinfo.value, item.config.invocation_params.dir / folder, item.nodeid)))
