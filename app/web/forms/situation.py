"""What is known of the data and the model when the form's controls are chosen."""

from collections.abc import Collection
from dataclasses import dataclass

from ...analysis.inputs import FieldSpec
from ...analysis.run import Result
from ...models.declaration import Calculator
from ...reading import Dataset, Table
from ..serving.submission import Fields


@dataclass(frozen=True)
class Situation:
    calculator: Calculator
    fields: Fields
    uses_table: bool
    predictors: int
    parameters: dict[str, str]
    """The symbol of each parameter, by its name."""
    table: Table | None = None
    """None for lists, and for a table that could not be opened."""
    result: Result | None = None
    """None if the data could not be fitted."""
    faulty: Collection[str] = ()
    """The names of the fields that were refused."""

    @property
    def dataset(self) -> Dataset | None:
        """Return the data that were fitted, if any were."""
        return self.result.data.dataset if self.result else None

    def is_set(self, spec: FieldSpec) -> bool:
        """Return whether the field was sent with a value other than its default."""
        sent = self.fields.getlist(spec.name)
        return any(sent) and sent != [str(spec.default)]
