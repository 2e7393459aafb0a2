"""`exorcist schema`: the JSON Schema of a recipe's records."""

import json
from pathlib import Path

import click


@click.command("schema")
@click.argument("recipe", type=Path)
def command(recipe: Path) -> None:
    """Print the JSON Schema of the records that RECIPE (a recipe.toml, or its folder) gives."""
    from pdfexorcist_assets.export.record import record_schema
    from pdfexorcist_assets.store.recipes import load_recipe

    loaded = load_recipe(recipe / "recipe.toml" if recipe.is_dir() else recipe)
    click.echo(json.dumps(record_schema(loaded), indent=2))
