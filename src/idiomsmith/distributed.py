"""A verb over a column of a Ray Data dataset. It needs the `ray` extra."""

from pathlib import Path
from typing import Any

from idiomsmith.api import Idiomsmith, Paths, as_paths
from idiomsmith.editor import Editor
from idiomsmith.errors import InputError
from idiomsmith.lanes import in_lanes
from idiomsmith.lanes import threads as engine_threads
from idiomsmith.models.protocols import Networks
from idiomsmith.results import Findings, Revision, Rewrite
from idiomsmith.settings import Settings
from idiomsmith.tables.lines import LONGEST_LINE, OVERLONG
from idiomsmith.tables.records import json_line
from idiomsmith.tables.rows import ITEM_SYNTAX

try:
    import pyarrow
    from ray.data import ActorPoolStrategy, Dataset
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f'{__name__} needs the `ray` extra (missing: {error.name}); in a clone, run: pip install ".[ray]"'
    ) from error

Outcome = tuple[str | None, str | None]  # a row's result, and why it has none


class VerbMapper:
    """A callable for `Dataset.map_batches`. Ray makes one in each worker, which so loads each model once.

    It adds the columns `into` and `{into}_error`, and drops no row. `options` are those of the verb.
    """

    def __init__(
        self,
        verb: str,
        column: str = "text",
        *,
        into: str | None = None,
        json: bool = False,
        model: Paths = None,
        lexicon: Paths = None,
        config: str | Path | None = None,
        networks: Networks | None = None,
        **options: Any,
    ) -> None:
        self._column, self._json = column, json
        self._added = (into := into or f"{column}_{verb}", f"{into}_error")
        settings = Settings.read(Path(config)) if config else Settings()
        smith = Idiomsmith(model, [*settings.lexicons, *as_paths(lexicon)], networks=networks)
        self._editor = Editor(settings, smith)
        self._options = self._editor.options(verb, **{"syntax": ITEM_SYNTAX} | options)
        engine_threads()  # a bad limit must stop the job, and not pass for a fault of every row

    def __call__(self, batch: pyarrow.Table) -> pyarrow.Table:
        if not isinstance(batch, pyarrow.Table):
            raise InputError(f'the batch is a {type(batch).__name__}; give map_batches batch_format="pyarrow"')
        if self._column not in batch.column_names:
            raise InputError(f"there is no column {self._column!r}; choose from {', '.join(batch.column_names)}")
        if taken := [name for name in self._added if name in batch.column_names]:
            raise InputError(f"there is a column {taken[0]!r} already; name another with into=")
        outcomes = list(in_lanes(self._outcome, [_value(cell) for cell in batch[self._column]], lambda: True))
        for at, name in enumerate(self._added):  # typed, or a batch of only nulls would get another schema
            batch = batch.append_column(name, pyarrow.array([row[at] for row in outcomes], pyarrow.string()))
        return batch

    def _outcome(self, value: str | InputError | None) -> Outcome:
        if not isinstance(value, str):
            return None, None if value is None else str(value)
        try:
            answer = self._editor.run(self._options, value)
        except InputError as error:
            return None, str(error)
        return self._cell(answer.rewrite if isinstance(answer, Revision) else answer), None

    def _cell(self, result: Findings | Rewrite) -> str:
        return result.output if isinstance(result, Rewrite) and not self._json else json_line(result.to_dict())


def _value(cell: pyarrow.Scalar) -> str | InputError | None:
    try:
        value = cell.as_py()
        if isinstance(value, bytes):  # Arrow's CSV reader gives a whole column as bytes if one cell is not UTF-8
            value = value.decode()
    except UnicodeDecodeError:
        return InputError("the text is not UTF-8; convert it first")
    if value is not None and not isinstance(value, str):
        return InputError(f"the text is of type {cell.type}; read the column as strings")
    return InputError(f"the text {OVERLONG}; split it") if value and len(value) > LONGEST_LINE else value


def map_verb(
    dataset: Dataset,
    verb: str,
    column: str = "text",
    *,
    workers: int | None = None,
    threads: int = 1,
    batch_size: int = 256,
    **settings: Any,
) -> Dataset:
    """`dataset` with a verb's results, from workers of `threads` cores each. `settings` go to `VerbMapper`.

    With no number of `workers`, Ray adds them as long as there are free cores.
    """
    for name, value in (
        ("workers", 1 if workers is None else workers),
        ("threads", threads),
        ("batch_size", batch_size),
    ):
        if not (isinstance(value, int) and value > 0):
            raise InputError(f"{name} is {value!r}; use a whole number from 1 up")
    VerbMapper(verb, column, **settings)  # refuses a mistake here, before any worker starts
    return dataset.map_batches(
        VerbMapper,
        fn_constructor_args=(verb, column),
        fn_constructor_kwargs=settings,
        batch_format="pyarrow",
        batch_size=batch_size,
        compute=ActorPoolStrategy(size=workers),
        num_cpus=threads,
        runtime_env={"env_vars": {"IDIOMSMITH_THREADS": str(threads)}},  # the engine would take every core
    )
