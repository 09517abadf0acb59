"""Running commands in a test's folder."""

from pathlib import Path

from click.testing import CliRunner

from tigen.cli.main import cli
from tigen.media.disk import Disk


def tigen(*arguments, status=0, stdin=None):
    result = CliRunner().invoke(cli, arguments, input=stdin, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def tree(root="."):
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in Path(root).rglob("*") if path.is_file()}


def names_on(disk):
    return Disk(Path(disk).read_bytes()).names()
