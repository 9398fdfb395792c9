"""A finished study, as its figures, its write-up and notebooks see it."""

import os
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import pandas as pd

from eigensweep.geometry.domain import Domain
from eigensweep.geometry.domains import DOMAINS, described
from eigensweep.io import study_folder
from eigensweep.studies.frames import COLUMNS, label
from eigensweep.studies.kinds import KINDS

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class StoredVariant(NamedTuple):
    """One combination of a study's parameters, with its rows of some tables."""

    choices: dict[str, Any]
    label: str
    """The swept choices in words; empty if nothing is swept."""
    tables: list[pd.DataFrame]


class StoredStudy(Mapping[str, pd.DataFrame]):
    """A study's tables, by the stems of their files. `load` makes one.

    Attributes
    ----------
    folder : Path
    config : dict
        Every key of the study, with the defaults filled in. A key that can be swept has a list.
    format_version : int
    """

    def __init__(self, folder: Path) -> None:
        self.folder, self.record = folder, study_folder.read_record(folder)
        self.config: dict[str, Any] = self.record["config"]
        self.format_version: int = self.record["format_version"]

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in self:
            raise KeyError(f"{name!r} is none of this study's tables: {', '.join(self)}")
        return study_folder.read_table(self.folder, name)

    def __contains__(self, name: object) -> bool:
        return name in list(self)

    def __iter__(self) -> Iterator[str]:
        return iter(study_folder.table_names(self.folder))

    def __len__(self) -> int:
        return len(study_folder.table_names(self.folder))

    def __repr__(self) -> str:
        return f"<{self.config['kind']} study in {self.folder}, with {', '.join(self)}>"

    def figure(self, name: str) -> "Figure":
        """Draw one of the study's figures again, to restyle or save.

        Parameters
        ----------
        name : str
            The stem of the figure's file, such as "convergence".

        Returns
        -------
        matplotlib.figure.Figure
            In the style of the stored one, with the current folder's `matplotlibrc` applied.
        """
        # By name, so that the keys of one kind's figures do not cover another's code.
        figures = import_module(f"eigensweep.studies.{self.config['kind']}.figures").FIGURES
        if name not in figures:
            raise ValueError(f"{name!r} is none of this study's figures: {', '.join(figures)}")
        from eigensweep.plots.style import house_style, legible

        with house_style():
            return legible(figures[name], self)

    @cached_property
    def settings(self) -> Any:
        """The config as its kind's model."""
        return KINDS[self.config["kind"]].model_construct(**self.config)

    def arrays(self, name: str) -> study_folder.Arrays:
        return study_folder.read_group(self.folder, name)

    def domains(self) -> list[Domain]:
        """Of each variant, in a study that samples a domain."""
        names = self.config["domain"]
        stored = names if set(names) <= set(DOMAINS) else self.arrays("domains")["definitions"]
        definitions = dict(zip(names, map(str, stored), strict=True))
        return [described(definitions[choices["domain"]]) for choices in self.settings.variants()]

    def variants(self, *names: str, merging: Collection[str] = ()) -> list[StoredVariant]:
        """The rows of these tables for each variant. The tables span all values of `merging`."""
        swept = [key for key in self.settings.swept if key not in merging]
        tables, variants = [self[name] for name in names], {}
        for choices in self.settings.variants():
            if (values := tuple(choices[key] for key in swept)) not in variants:
                parts = tables
                for key in swept:
                    parts = [_rows(part, COLUMNS.get(key, key), choices[key]) for part in parts]
                variants[values] = StoredVariant(choices, label(choices, swept), parts)
        return list(variants.values())


def _rows(table: pd.DataFrame, column: str, value: object) -> pd.DataFrame:
    return table[table[column].isna() if value is None else table[column] == value]


def load(folder: str | os.PathLike[str]) -> StoredStudy:
    """Open a study's folder, whichever release wrote it.

    Parameters
    ----------
    folder : path
        Such as "results/convergence".

    Returns
    -------
    StoredStudy
        `study["summary"]` is a table as a DataFrame, with ids as they were typed; `list(study)`
        names the tables; `study.config` has the settings; `study.figure(name)` draws a figure.
    """
    return StoredStudy(Path(folder).absolute())
