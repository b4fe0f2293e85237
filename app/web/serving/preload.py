"""Imported for its effects, by the process from which workers are forked, or by a spawned one.

What is loaded here is shared by all of them. Nothing may calculate yet: polars would start its
threads, which a fork does not copy, and each worker would wait for them for ever.
"""

import gc
import importlib
import pkgutil
import signal

# A service manager signals every process, but only the server knows when the work is done.
signal.signal(signal.SIGTERM, signal.SIG_IGN)
signal.signal(signal.SIGINT, signal.SIG_IGN)

_package = importlib.import_module("leastwise")
for _module in pkgutil.walk_packages(_package.__path__, "leastwise."):
    if not _module.name.startswith(f"{__package__}."):
        importlib.import_module(_module.name)
importlib.import_module(f"{__package__}.working")
importlib.import_module("leastwise.web.rendering").compile_templates()

# The collector would otherwise touch, and so copy, every shared object in every worker.
gc.freeze()
