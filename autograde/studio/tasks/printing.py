"""The print settings that a form chooses."""

from autograde.printing.print_runs import PrintOptions
from autograde.record import Record


class PageSettings(Record, frozen=True):
    """Print settings as plain data. One that is None follows the blueprint."""

    paper: str | None = None
    large_print: bool | None = None
    duplex: bool | None = None

    @property
    def options(self) -> PrintOptions:
        return PrintOptions(paper=self.paper, large_print=self.large_print, duplex=self.duplex)
