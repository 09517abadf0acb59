"""Options that several commands share."""

from pathlib import Path

import click

from tigen.basic.dialect import Dialect

dialect_option = click.option(
    "--dialect",
    type=click.Choice([dialect.value for dialect in Dialect], case_sensitive=False),
    callback=lambda ctx, param, value: None if value is None else Dialect(value),
    help="ti for TI BASIC, xb for Extended BASIC.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object, for scripts.")
templates_option = click.option(
    "--templates",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder of templates that replace the bundled ones of the same name.",
)
