#!/usr/bin/python3
"""Runs the console blocks of a manual page, and checks that each command prints what the page shows.

usage: run_page.py PAGE FOLDER_OF_ITS_FILES BIN_FOLDER

A figure with a point or an exponent may differ, since it depends on the FFT library, and "..." stands for any text.
"""
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

page, files, programs = sys.argv[1:]
blocks = "".join(re.findall(r"```console\n(.*?)```", Path(page).read_text(), re.S))
commands = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", blocks, re.M)
assert commands, f"{page} has no command"


def without_figures(text):
    return " ".join(re.sub(r"\b\d+(\.\d+(e-?\d+)?|e-?\d+)\b", "N", text).split())


with tempfile.TemporaryDirectory() as folder:
    shutil.copytree(files, folder, dirs_exist_ok=True)
    path = os.pathsep.join([programs, str(Path(sys.executable).parent), os.environ["PATH"]])
    for command, shown in commands:
        result = subprocess.run(command, shell=True, cwd=folder, env={**os.environ, "PATH": path}, text=True,
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
        pattern = ".*".join(re.escape(part.strip()) for part in without_figures(shown).split("..."))
        assert re.fullmatch(pattern, without_figures(result.stdout)), f"$ {command}\n{result.stdout}"
