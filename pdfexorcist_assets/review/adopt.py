"""Move an upload into a group: a new one, with a recipe drafted from its areas, or one that exists."""

import re
import shutil
from collections.abc import Callable
from pathlib import Path

from pdfexorcist_assets.model.errors import ExorcistError, UsageError
from pdfexorcist_assets.review.uploads import Upload, discard
from pdfexorcist_assets.store.atomic import replacing
from pdfexorcist_assets.store.inbox import hash_file
from pdfexorcist_assets.store.locks import lock
from pdfexorcist_assets.store.places import Group

NAME_CHARACTERS = 50


class NameTakenError(ExorcistError):
    """Something of that name is there already."""


def new_group(data: Path, typed_name: str, upload: Upload, recipe: Callable[[], str]) -> Group:
    name = re.sub(r"[\W_]+", "-", typed_name.lower()).strip("-")[:NAME_CHARACTERS].strip("-")
    if not name:
        raise UsageError("Give the group a name with a letter or a digit in it.")
    group = Group(data.absolute(), name)
    taken = NameTakenError(f"There is a group named {name} already. Choose another name.")
    if group.folder.exists():
        raise taken
    text = recipe()
    # Built aside and moved whole, so that the document is never processed without its recipe.
    draft = Group(group.data, f".{upload.id}")
    try:
        draft.inbox.mkdir(parents=True)
        draft.recipe.write_text(text, encoding="utf-8")
        shutil.copyfile(upload.document.path, draft.inbox / upload.document.name)
        if upload.corrections.exists():
            shutil.copyfile(upload.corrections, draft.corrections)
        draft.folder.rename(group.folder)
    except OSError:
        shutil.rmtree(draft.folder, ignore_errors=True)
        if group.folder.exists():
            raise taken from None
        raise
    discard(upload)
    return group


def into_inbox(group: Group, upload: Upload, replace: bool) -> None:
    target = group.inbox / upload.document.name
    try:
        with lock(group.work / "inbox.lock"):
            if target.is_file() and hash_file(target) == upload.document.sha256:
                return
            if target.exists() and not replace:
                raise NameTakenError(f"{group.name} has a different file named {target.name} already.")
            with replacing(target) as partial:
                shutil.copyfile(upload.document.path, partial)
    finally:
        discard(upload)
