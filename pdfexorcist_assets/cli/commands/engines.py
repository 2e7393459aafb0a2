"""`exorcist engines`: what is installed, and how to get the rest."""

import click

from pdfexorcist_assets.cli.listing import echo_rows
from pdfexorcist_assets.core.words.tally import OCR_QUORUM, TEXT_QUORUM
from pdfexorcist_assets.engines import registry


@click.command("engines")
def command() -> None:
    """List the engines, and say how to get those that are missing."""
    engines = registry.all_engines().values()
    rows = [("ENGINE", "READS", "FAMILY", "ASKED", "STATE")]
    for engine in engines:
        state = registry.version(engine) or "ready" if engine.installed else f"missing: {engine.remedy}"
        if registry.too_old(engine):
            state = f"too old: {state}. Install version {engine.oldest} or later"
        reads = {"text": "text layer"}.get(engine.kind, "pixels")
        rows.append(
            (engine.name, reads, engine.family, "by default" if engine.default else "if named", state)
        )
    echo_rows(rows)
    for kind, quorum, subject in (("text", TEXT_QUORUM, "Text"), ("ocr", OCR_QUORUM, "A scan")):
        ready = {
            e.family
            for e in engines
            if e.kind == kind and e.default and e.installed and not registry.too_old(e)
        }
        if len(ready) < quorum:
            click.echo(
                f"\n{subject} needs {quorum} engines to agree and has {len(ready)}, so it stays unresolved."
            )
        elif kind == "text" and len(ready) == quorum:
            click.echo(f"\n{subject} is verified only where all {quorum} of its engines agree.")
