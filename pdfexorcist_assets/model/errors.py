"""Errors that a user can act on. Each message names the file, the place and the next step."""


class ExorcistError(Exception):
    """Shown as one message, with no traceback."""


class UsageError(ExorcistError, ValueError):
    """An argument or a setting is wrong, whatever the document."""


class RecipeError(ExorcistError):
    """A recipe cannot be used."""


class UnreadableError(ExorcistError):
    """A document cannot be read at all, or is past a limit."""
