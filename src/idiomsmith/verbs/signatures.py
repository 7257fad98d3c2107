"""Functions and methods whose keywords are the fields of a verb's options class, for type checkers and `help` alike."""

from collections.abc import Callable
from inspect import Parameter, Signature, signature
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, Protocol, TypeVar, cast

from idiomsmith.verbs.options import Options

if TYPE_CHECKING:
    from idiomsmith.api import Idiomsmith

Keywords = ParamSpec("Keywords")
Result = TypeVar("Result", covariant=True)


class Verb(Protocol[Keywords, Result]):
    """A verb as a caller sees it."""

    def __call__(self, text: str, *args: Keywords.args, **kwargs: Keywords.kwargs) -> Result: ...


def function(kind: Callable[Keywords, Options], result: type[Result]) -> Verb[Keywords, Result]:
    """The verb over the shipped models and lexicon."""

    def call(text: str, **options: Any) -> Any:
        from idiomsmith.api import default

        return default().run(cast(Any, kind)(**options), text)

    return _described(call, kind, result, "idiomsmith", "")


def method(
    kind: Callable[Keywords, Options], result: type[Result]
) -> Callable[Concatenate["Idiomsmith", str, Keywords], Result]:
    """The verb as a method of `Idiomsmith`."""

    def call(self: "Idiomsmith", text: str, **options: Any) -> Any:
        return self.run(cast(Any, kind)(**options), text)

    return _described(call, kind, result, "idiomsmith.api", "Idiomsmith.")


def _described(call: Any, kind: Any, result: type, module: str, owner: str) -> Any:
    leading = [it for it in signature(call).parameters.values() if it.kind is not Parameter.VAR_KEYWORD]
    parameters = [*leading, *signature(kind).parameters.values()]
    call.__signature__ = Signature(parameters, return_annotation=result)
    call.__annotations__ = {it.name: it.annotation for it in parameters if it.name != "self"} | {"return": result}
    call.__module__, call.__name__, call.__qualname__, call.__doc__ = module, kind.verb, owner + kind.verb, kind.__doc__
    return call
