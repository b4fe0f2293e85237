"""Start the real command on loopback."""

import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

COMMAND = [Path(sys.executable).with_name("leastwise")]


@contextmanager
def running_server(*flags, command=COMMAND, **options):
    """Gives the process and its address, without a final slash."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([*command, "--port", "0", *flags], **pipes, **options) as process:
        try:
            printed = (re.search(r"http://\S+(?=/$)", line) for line in process.stdout)
            yield process, next(filter(None, printed))[0]
        finally:
            process.terminate()
