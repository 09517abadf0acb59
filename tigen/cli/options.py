"""Options that several commands share."""

import click

from tigen.basic.dialect import Dialect

dialect_option = click.option(
    "--dialect",
    type=click.Choice([dialect.value for dialect in Dialect], case_sensitive=False),
    callback=lambda ctx, param, value: None if value is None else Dialect(value),
    help="ti for TI BASIC, xb for Extended BASIC.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object, for scripts.")
