"""What a release's commands and functions look like from outside.

Run by that release's Python, in an empty folder, this writes the samples that `test_commands.py` holds tigen to:

    python record_commands.py FOLDER_FOR_THE_SAMPLES
"""

import dataclasses
import hashlib
import inspect
import json
import shlex
import sys
import zipfile
from pathlib import Path

import click
from click.testing import CliRunner

import tigen
from tigen.cli.main import cli

INPUTS = {
    "a.bas": 'MY GAME\n100 REM DICE\n110 INPUT "NAME? ":N$\n120 FOR I=1 TO 3\n130 PRINT N$;I\n140 NEXT I\n',
    "bad.bas": "100 GOTO 5\n",
    "saves.bas": '100 OPEN #1:"DSK1.SCORES",OUTPUT\n110 PRINT #1:42\n120 CLOSE #1\n',
    "notes.txt": "READ ME\n",
    "hi.bas": 'greeting$ = "HELLO"\nPRINT greeting$\n',
}
# In order, in one folder. Those in the first list must print and write the very same.
EXACT = [
    "convert a.bas DSK1/A",
    "convert a.bas DSK1/A",
    "convert a.bas DSK1/ --name B --protect",
    "convert DSK1/B a.v9t9 --unprotect",
    "convert a.bas a.prg --dialect xb",
    "convert a.bas a.mrg",
    "convert a.bas LISTING --type dv80",
    "convert a.bas any.thing --to program",
    "convert a.bas a.wav",
    "convert a.wav back.bas",
    "convert a.bas one.dsk --geometry dssd",
    "convert a.bas one.dsk:A --replace",
    "list one.dsk",
    "convert one.dsk only.bas",
    "disk new all.dsk --name ALL",
    "disk add all.dsk a.bas DSK1/B saves.bas",
    "disk add all.dsk notes.txt --raw DV80 --name README",
    "disk ls all.dsk",
    "disk ls all.dsk --json",
    "disk get all.dsk README --to raw --out got",
    "convert all.dsk copy.dsk",
    "disk rm all.dsk B --force",
    "disk check all.dsk",
    "list all.dsk:A --dialect xb",
    r"run all.dsk:A --keys 'ANN\n'",
    "run all.dsk:SAVES --dsk1 all.dsk",
    "convert a.bas all.dsk",
    "list missing.bas",
]
# These hold figures that a better clock or optimiser may change, so only the status and the JSON's fields count.
ALIKE = [
    "check a.bas --json --strict",
    "check bad.bas --json",
    "run saves.bas --json --ram32k --disk --typed --polls 3 --limit 9 --screenshot a.png --gif a.gif --scale 2",
    "run bad.bas --json --screenshot a.png --gif a.gif",
    r"optimise a.bas quick.bas --keys 'ANN\n' --json",
    "optimise a.bas quick.bas",
    "profile a.bas --json",
    "profile pig --turns 3 -O0 --json",
    "simulate pig --games 3 --jobs 1 --json",
    "verify pig --dialect xb --jobs 1 --json --junit r.xml",
    "new mine --like pig",
    "build hi.bas --disk MENU.dsk --out games",
    "build hi.bas --disk MENU.dsk --out games --check",
]


def options(command, name="tigen"):
    """Each command's flags, with their choices."""
    flags = {
        flag: sorted(getattr(each.type, "choices", ()))
        for each in command.params
        if isinstance(each, click.Option)
        for flag in (*each.opts, *each.secondary_opts)
    }
    found = {name: flags}
    for word in command.list_commands(None) if isinstance(command, click.Group) else ():
        found |= options(command.get_command(None, word), f"{name} {word}")
    return found


def api():
    """Each public function's parameters, and each public class's attributes."""
    found = {}
    for name in tigen.__all__:
        thing = getattr(tigen, name)
        if inspect.isclass(thing):
            fields = [each.name for each in dataclasses.fields(thing)] if dataclasses.is_dataclass(thing) else []
            found[name] = sorted({each for each in (*vars(thing), *fields) if not each.startswith("_")})
        else:
            parameters = inspect.signature(thing).parameters.values()
            found[name] = [[each.name, each.kind.name, _default(each)] for each in parameters]
    return found


def _default(parameter):
    if parameter.default is parameter.empty:
        return "required"
    return "a function" if callable(parameter.default) else repr(parameter.default)


def fields(value, path=""):
    """The paths of all that a JSON value holds, but for the objects whose keys are a game's or a program's own."""
    if isinstance(value, list):
        return {each for item in value for each in fields(item, f"{path}[]")}
    if isinstance(value, dict) and not path.endswith(("reached", "events", "names", "line_map")):
        return {each for key, item in value.items() for each in (f"{path}.{key}", *fields(item, f"{path}.{key}"))}
    return set()


def transcript():
    """What each command does, when they are run in order in the current folder."""
    for name, text in INPUTS.items():
        Path(name).write_bytes(text.encode())
    before, results = _hashes(), {}
    for number, command in enumerate([*EXACT, *ALIKE]):
        result, after = CliRunner().invoke(cli, shlex.split(command), catch_exceptions=False), _hashes()
        written = {name: digest for name, digest in after.items() if before.get(name) != digest}
        if command in EXACT:
            seen = {"output": result.stdout.replace("\\", "/"), "written": written}
        else:
            seen = {"fields": sorted(fields(json.loads(result.stdout))) if "--json" in command else []}
            seen["files"] = sorted(written)
        results[f"{number} {command}"], before = {"status": result.exit_code, **seen}, after
    return results


def _hashes():
    files = (path for path in Path().rglob("*") if path.is_file() and not path.parts[0].startswith("."))
    return {path.as_posix(): hashlib.sha256(path.read_bytes()).hexdigest()[:16] for path in files}


if __name__ == "__main__":
    samples = Path(sys.argv[1])
    for sample, value in ("options", options(cli)), ("api", api()), ("transcript", transcript()):
        rows = ",\n".join(f"{json.dumps(key)}: {json.dumps(item)}" for key, item in value.items())
        (samples / f"{sample}.json").write_text(f"{{\n{rows}\n}}\n")
    tigen.convert("a.bas", "DSK1/", name="A/B?")
    with zipfile.ZipFile(samples / "stored.zip", "w", zipfile.ZIP_DEFLATED) as stored:
        for path in sorted([Path("hi.bas"), Path("MENU.dsk"), *Path("games").rglob("*"), *Path("DSK1").glob("A~*")]):
            stored.write(path)
