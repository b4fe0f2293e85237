"""The old address of these types."""

from ..evidence import Omitted as Omitted
from ..evidence import Ranked as Ranked
