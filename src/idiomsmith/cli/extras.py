"""Commands that need an optional extra."""

from importlib.util import find_spec

from idiomsmith.errors import IdiomsmithError


def require(extra: str, *modules: str) -> None:
    if missing := [module for module in modules if find_spec(module) is None]:
        raise IdiomsmithError(
            f"this command needs the `{extra}` extra (missing: {', '.join(missing)}); "
            f'in a clone, run: pip install ".[{extra}]"'
        )
