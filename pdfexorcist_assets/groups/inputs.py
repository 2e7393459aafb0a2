"""What people have laid down for a group: its recipe, its corrections and its expectation suite."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from pdfexorcist_assets.core.locate import locating_key
from pdfexorcist_assets.model.correction import Correction, standing
from pdfexorcist_assets.model.document import Settings
from pdfexorcist_assets.model.errors import RecipeError, UsageError
from pdfexorcist_assets.model.recipe import Recipe
from pdfexorcist_assets.pipeline.versions import verdict_version
from pdfexorcist_assets.store.corrections import load_corrections
from pdfexorcist_assets.store.places import Group
from pdfexorcist_assets.store.recipes import load_recipe
from pdfexorcist_assets.store.records import Inputs

REMEMBERED_GROUPS = 64


@dataclass(frozen=True, slots=True)
class Rules:
    recipe: Recipe | None
    suite: dict[str, Any] | None
    corrections: Mapping[str, tuple[Correction, ...]]  # those that stand, by the hash of their file
    recipe_digest: str
    suite_digest: str
    code: str  # a digest of this program, the engines that the recipe asks, and the group's Python
    locating: str  # a digest of the recipe's keys that decide which cells are read

    @property
    def settings(self) -> Settings:
        return _settings(self.recipe)

    def inputs(self, sha256: str) -> Inputs:
        entries = self.corrections.get(sha256)
        corrections = digest(repr(entries).encode()) if entries else ""
        return Inputs(sha256, self.recipe_digest, corrections, self.suite_digest, self.code)


def load_rules(group: Group) -> Rules:
    """Raises an ExorcistError if one of the files cannot be used. They are parsed only when they change."""
    while True:
        with suppress(_SavedMeanwhile):
            return _parse(group, *_digests(group))


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


@lru_cache(REMEMBERED_GROUPS)
def _parse(group: Group, recipe: str, suite: str, corrections: str, python: str) -> Rules:
    by_file = defaultdict(list)
    for entry in load_corrections(group.corrections):
        by_file[entry.sha256].append(entry)
    parsed = load_recipe(group.recipe) if recipe else None
    try:
        code = verdict_version(_settings(parsed))
    except UsageError as error:
        raise RecipeError(f"{group.recipe}: {error}") from None
    rules = Rules(
        recipe=parsed,
        suite=_load_suite(group.suite) if suite else None,
        corrections={sha256: standing(entries, sha256) for sha256, entries in by_file.items()},
        recipe_digest=recipe,
        suite_digest=suite,
        code=code + python,
        locating=locating_key(parsed) if parsed else "",
    )
    if _digests(group) != (recipe, suite, corrections, python):
        raise _SavedMeanwhile
    return rules


class _SavedMeanwhile(Exception):
    """A file changed after it was hashed, and must not be remembered under its old digest."""


def _settings(recipe: Recipe | None) -> Settings:
    return recipe.settings(Settings()) if recipe else Settings()


def _digests(group: Group) -> tuple[str, ...]:
    # A recipe may name a parser or an extractor in a Python file beside it.
    python = "".join(map(_file_digest, sorted(group.folder.glob("[!.]*.py"))))
    return *map(_file_digest, (group.recipe, group.suite, group.corrections)), python


def _file_digest(path: Path) -> str:
    try:
        return digest(path.read_bytes())
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise RecipeError(f"{path} cannot be opened: {error.strerror}.") from None


def _load_suite(path: Path) -> dict[str, Any]:
    advice = "Save a Great Expectations suite as JSON, or remove the file."
    try:
        suite = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise RecipeError(f"{path} is not JSON: {error}. {advice}") from None
    if not isinstance(suite, dict) or not isinstance(suite.get("expectations"), list):
        raise RecipeError(f'{path} has no list of "expectations". {advice}')
    return suite
