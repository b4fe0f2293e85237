"""Public data sets kept beside the checkout. Without them a test skips, and in CI it fails."""

import os
from pathlib import Path

import pytest

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
if os.environ.get("CI") and not SHARED_DATA.is_dir():
    raise FileNotFoundError(f"CI needs the public data sets in {SHARED_DATA}")
needs_shared_data = pytest.mark.skipif(
    not SHARED_DATA.is_dir(), reason="the public data sets in ../shared/data are absent"
)
