"""The public way to Dagster's definitions. It stands outside defs/, whose import loads Dagster."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import dagster as dg


def build_definitions(
    data: Path | str | None = None, key_prefix: str | Sequence[str] | None = None
) -> "dg.Definitions":
    """The assets, checks, jobs and sensors of a data folder, for `Definitions.merge`.

    `key_prefix` goes before every asset key and every name. The defaults come from EXORCIST_DATA and
    EXORCIST_KEY_PREFIX. It sets no executor and needs no resource, so the code location keeps its own.
    """
    from pdfexorcist_assets.defs.build import definitions_of
    from pdfexorcist_assets.defs.deployment import Deployment

    return definitions_of(Deployment.of(data, key_prefix))
