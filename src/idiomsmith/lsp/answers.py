"""A checked document in the protocol's terms: diagnostics, a hover and code actions."""

from collections.abc import Iterable

from lsprotocol import types

from idiomsmith.linting.ignoring import ignoring
from idiomsmith.linting.page import Fix, Spot
from idiomsmith.lsp.positions import Positions
from idiomsmith.lsp.workspace import Checked
from idiomsmith.results import Edit
from idiomsmith.text.controls import visible

NAME, ALLOW = "idiomsmith", "idiomsmith.allow"


class Answers:
    """`is_versioned` says that the editor can refuse an edit that was made for another version."""

    def __init__(self, uri: str, checked: Checked, encoding: str, is_versioned: bool) -> None:
        self.checked, self._uri, self._is_versioned = checked, uri, is_versioned
        self._positions = Positions(checked.page.document, encoding)
        self.diagnostics = {spot: self._diagnostic(spot) for spot in checked.spots}

    def within(self, asked: types.Range) -> list[Spot]:
        """The spots that a range touches."""
        return [
            spot for spot, it in self.diagnostics.items() if it.range.start <= asked.end and asked.start <= it.range.end
        ]

    def hover(self, position: types.Position) -> types.Hover | None:
        """The meaning of the idiom there, as plain text so that nothing in a lexicon becomes markup."""
        for spot in self.within(types.Range(position, position)):
            idiom = spot.finding.idiom
            register = "" if idiom.register == "neutral" else f" ({idiom.register})"
            lines = [f"{spot.name}{register}: {idiom.definition}"]
            lines += [f"In plain words: {', '.join(idiom.substitutes)}"] if idiom.substitutes else []
            lines += [f"Example: {idiom.example}"] if idiom.example else []
            content = types.MarkupContent(types.MarkupKind.PlainText, "\n\n".join(map(visible, lines)))
            return types.Hover(content, self.diagnostics[spot].range)
        return None

    def actions(self, spot: Spot, fixes: Iterable[Fix]) -> list[types.CodeAction]:
        """Each rewrite, then ignoring the place, where its format has comments, and allowing the idiom."""
        actions = [self._action(spot, f'Replace with "{fix.prose.new}"', fix.edits) for fix in fixes]
        if actions:
            actions[0].is_preferred = True
        if silence := ignoring(self.checked.page.document, spot):
            actions.append(self._action(spot, f"Ignore idioms in this {silence.extent}", silence.edits))
        allow = self._action(spot, f'Allow "{spot.name}" in this project', ())
        allow.command = types.Command(title=allow.title, command=ALLOW, arguments=[self._uri, spot.name])
        return [*actions, allow]

    def _diagnostic(self, spot: Spot) -> types.Diagnostic:
        place = self._positions.range(spot.finding.idiom.start, spot.finding.idiom.end)
        return types.Diagnostic(place, visible(spot.message), types.DiagnosticSeverity.Information, source=NAME)

    def _action(self, spot: Spot, title: str, edits: Iterable[Edit]) -> types.CodeAction:
        action = types.CodeAction(visible(title), types.CodeActionKind.QuickFix, [self.diagnostics[spot]])
        changes = [types.TextEdit(self._positions.range(edit.start, edit.end), edit.new) for edit in edits]
        if changes and self._is_versioned:
            document = types.OptionalVersionedTextDocumentIdentifier(self._uri, self.checked.buffer.version)
            action.edit = types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(document, changes)])
        elif changes:
            action.edit = types.WorkspaceEdit(changes={self._uri: changes})
        return action


def failure(error: Exception) -> types.Diagnostic:
    """Why a document could not be checked, at its top. It goes when its cause does."""
    top = types.Range(types.Position(0, 0), types.Position(0, 0))
    return types.Diagnostic(top, visible(f"Not checked: {error}"), types.DiagnosticSeverity.Warning, source=NAME)
