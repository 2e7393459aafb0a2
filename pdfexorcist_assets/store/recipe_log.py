"""The changes that the review pages made to a group's recipe, so that each can be undone."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from difflib import SequenceMatcher

from pdfexorcist_assets.model.errors import RecipeError
from pdfexorcist_assets.store import codec
from pdfexorcist_assets.store.locks import lock
from pdfexorcist_assets.store.places import Group
from pdfexorcist_assets.store.recipe_edits import rewriting

KEPT_CHANGES = 100


@dataclass(frozen=True, slots=True)
class RecipeChange:
    id: str
    what: str
    when: datetime
    hunks: tuple[tuple[str, str], ...]  # lines before, and after


def recipe_changes(group: Group) -> tuple[RecipeChange, ...]:
    """Those that stand, the oldest first."""
    return codec.load(group.work / "recipe-changes", tuple[RecipeChange, ...]) or ()


@contextmanager
def logged(group: Group, what: str) -> Iterator[str]:
    """Yields the id under which the block's change to the recipe is kept."""
    with lock(group.work / "recipe-changes.lock"):
        before, name = _lines(group), f"r-{secrets.token_hex(4)}"
        yield name
        if hunks := tuple(_hunks(before, _lines(group))):
            changes = (*recipe_changes(group), RecipeChange(name, what, datetime.now(UTC), hunks))
            codec.save(group.work / "recipe-changes", changes[-KEPT_CHANGES:])


def undo_change(group: Group, name: str) -> RecipeChange:
    """Puts back only its own lines, so that later changes elsewhere stay."""
    with lock(group.work / "recipe-changes.lock"):
        changes = recipe_changes(group)
        change = next((change for change in changes if change.id == name), None)
        if change is None:
            raise RecipeError("That change to the recipe has been undone already.")
        with rewriting(group.recipe) as recipe:
            text = f"\n{recipe.text.removesuffix(chr(10))}\n"
            for before, after in change.hunks:
                if text.count(f"\n{after}") != 1:
                    advice = "Undo the later change first, or edit recipe.toml."
                    raise RecipeError(f"Those lines of the recipe have changed again since. {advice}")
                text = text.replace(f"\n{after}", f"\n{before}")
            recipe.text = text[1:]
        codec.save(group.work / "recipe-changes", tuple(other for other in changes if other is not change))
        return change


def _lines(group: Group) -> list[str]:
    text = group.recipe.read_text("utf-8-sig") if group.recipe.is_file() else ""
    return [f"{line}\n" for line in text.removesuffix("\n").split("\n")] if text else []


def _hunks(before: list[str], after: list[str]) -> Iterator[tuple[str, str]]:
    """Each with as many lines around it as tell it from the rest."""
    whole = "\n" + "".join(after)
    changed = [
        step for step in SequenceMatcher(None, before, after, False).get_opcodes() if step[0] != "equal"
    ]
    hunks = [("".join(before[a:b]), "".join(after[c:d])) for _, a, b, c, d in changed]
    if all(new and whole.count(f"\n{new}") == 1 for _, new in hunks):
        yield from hunks
        return
    (_, start, _, _, _), (_, _, old_end, _, new_end) = changed[0], changed[-1]
    while start and whole.count("\n" + "".join(after[start:new_end])) != 1:
        start -= 1
    yield "".join(before[start:old_end]), "".join(after[start:new_end])
