"""Run R code. Without Rscript a test skips, and in CI it fails."""

import os
import shutil
import subprocess

import pytest


def run_r(code, folder, *arguments):
    """What the code prints."""
    if not (rscript := shutil.which("Rscript")):
        assert not os.environ.get("CI"), "CI needs Rscript"
        pytest.skip("Rscript is not installed")
    (script := folder / "main.R").write_text(code, "utf-8")
    run = subprocess.run([rscript, script, *arguments], capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stderr
    return run.stdout
