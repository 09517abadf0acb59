import hashlib
import json
import shutil
from pathlib import Path

import pytest
from click.shell_completion import ShellComplete
from click.testing import CliRunner

from tigen.api.inputs import load
from tigen.basic.dialect import Dialect
from tigen.cli.main import cli
from tigen.compiler.folders import BUNDLED
from tigen.machine.files.drives import mount
from tigen.machine.machine import Machine
from tigen.machine.setup import Setup
from tigen.machine.translation import Translation
from tigen.media.disk import Disk

PIG = "from dataclasses import replace\nfrom tigen.spec.pig import SPEC as BASE\nSPEC = replace(BASE, {})\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("hello.bas").write_text('greeting$ = "HELLO"\nPRINT greeting$\n')
    return tmp_path


def build(*arguments, status=0):
    result = CliRunner().invoke(cli, ["build", "--jobs", "1", *arguments], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def tree(root="build"):
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in Path(root).rglob("*") if path.is_file()}


def autostarted(disk, keys=""):
    program = load(f"{disk}:LOAD").program
    machine = Machine(Translation(program, Setup(Dialect.XB, disk=True)), drive=mount(Path(disk)))
    machine.keyboard.type(keys)
    machine.run()
    return "\n".join(machine.video.rows())


def test_a_game_is_the_same_program_in_every_form():
    summary = build("pig").stdout
    files = tree("build/pig")
    assert set(files) == {"manifest.json", "pig.dsk", "DSK1/LOAD", "DSK1/PIG", "DSK1/PIGX"} | {
        f"{dialect}.{kind}" for dialect in Dialect for kind in ("bas", "wav")
    }
    manifest = json.loads(files.pop("manifest.json"))
    assert manifest["files"] == {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
    for dialect, entry in manifest["programs"].items():
        forms = f"{dialect}.bas", f"{dialect}.wav", f"DSK1/{entry['file']}", f"pig.dsk:{entry['file']}"
        (program,) = {load(f"build/pig/{form}", dialect).program for form in forms}
        assert entry["size"] == program.size
        assert list(entry["line_map"]) == [str(line.number) for line in program.lines]
        assert any(place.startswith("templates/pig/") for places in entry["line_map"].values() for place in places)
        assert f"{entry['memory'][dialect]['free_with_disk']:,}" in summary
    assert list(manifest["programs"]["ti"]["memory"]) == ["ti", "xb"]
    assert "HOW MANY PLAYERS?" in autostarted("build/pig/pig.dsk")
    build("pig", "--check", "--jobs", "2")  # other processes, with other seeds for hashing


def test_a_build_is_the_same_from_any_folder(folder):
    build("hello.bas")
    build(str(folder / "hello.bas"), "--out", "d\u00e9j\u00e0 vu")
    assert tree() == tree("d\u00e9j\u00e0 vu")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_source_as_windows_saves_it(encoding):
    build("hello.bas")
    Path("hello.bas").write_bytes('greeting$ = "HELLO" \' caf\u00e9\r\nPRINT greeting$'.encode(encoding))
    build("hello.bas", "--check")


def test_check_writes_nothing_and_needs_only_the_committed_files():
    assert "stale" in build("hello.bas", "--check", status=1).stdout
    assert not Path("build").exists()
    build("hello.bas")
    shutil.rmtree("build/hello/DSK1")
    Path("build/hello/ti.wav").unlink()
    build("hello.bas", "--check")
    build("hello.bas", "--check", "--dialect", "ti")
    Path("build/hello/xb.wav").write_bytes(b"old")
    before = tree()
    assert build("hello.bas", "--check", status=1).stdout.startswith(f"stale: {Path('build/hello/xb.wav')}\nRun")
    assert tree() == before


def test_a_mistake_in_one_target_leaves_every_build_untouched():
    build("hello.bas")
    before = tree()
    Path("hello.bas").write_text("PRINT 2")
    Path("broken.bas").write_text("PRINT 1\nGOTO nowhere")
    assert "broken.bas:2" in build("hello.bas", "broken.bas", status=2).stderr
    assert tree() == before


def test_one_dialect_keeps_the_other():
    build("hello.bas", "--dialect", "ti")
    assert "HELLO" in autostarted("build/hello/hello.dsk")
    Path("hello.bas").write_text('DISPLAY AT(1, 1): "NEWER"')
    assert "kept from an earlier build" in build("hello.bas", "--dialect", "xb").stderr
    assert Disk(Path("build/hello/hello.dsk").read_bytes()).names() == ["HELLO", "HELLOX", "LOAD"]
    assert "HELLO" in Path("build/hello/ti.bas").read_text()


def test_files_of_an_earlier_build_go_and_the_users_stay():
    Path("mine.py").write_text(PIG.format('file="OLD"'))
    build("mine.py", "-O0", "--dialect", "ti")
    Path("build/pig/DSK1/SCORES").write_text("mine")
    Path("mine.py").write_text(PIG.format('file="NEW"'))
    build("mine.py", "-O0", "--dialect", "ti")
    assert set(tree("build/pig/DSK1")) == {"LOAD", "NEW", "SCORES"}


def test_o0_keeps_the_sources_names():
    build("hello.bas", "-O0")
    assert Path("build/hello/ti.bas").read_text() == '100 GREETING$="HELLO"\n110 PRINT GREETING$\n120 END\n'


def test_a_users_template_changes_the_game_even_if_it_breaks_it():
    Path("mine/pig").mkdir(parents=True)
    Path("mine/pig/main.bas.j2").write_text("PRINT {{ spec.title | quote }}")
    assert "stops or hangs" in build("pig", "--templates", "mine").stderr
    assert "PIG" in autostarted("build/pig/pig.dsk")


def test_a_template_in_the_wrong_place_gets_a_warning():
    Path("mine").mkdir()
    Path("mine/screen.j2").write_text("")
    assert str(Path("mine/library/screen.j2")) in build("hello.bas", "--templates", "mine").stderr


def test_what_does_not_fit_is_refused_with_the_amount():
    def excess(elements, status):
        Path("big.bas").write_text(f"DIM a({elements})\nINPUT i, a(i)\nPRINT a(i)")
        message = build("big.bas", "--dialect", "ti", status=status).stderr
        return int(message.partition("program is ")[2].partition(" bytes too large")[0].replace(",", ""))

    assert excess(2100, 2) - excess(2000, 2) == 800
    assert not Path("build").exists()
    assert excess(1700, 0) > 0  # a warning: it fits a console that has no disk controller


def test_a_game_must_fit_beside_a_disk_controller():
    def padded(elements, status):
        padding = f"DIM pad({elements})\nCALL GCHAR(1, 1, cell)\npad(cell) = 1\nCALL SCREEN(pad(32) + 1)\n"
        Path("mine/pig/main.bas.j2").write_text(padding + '{% include "pig/game.bas.j2" %}')
        return build("pig", "--dialect", "xb", "--templates", "mine", status=status)

    Path("mine/pig").mkdir(parents=True)
    shutil.copy(BUNDLED / "pig/main.bas.j2", "mine/pig/game.bas.j2")
    refusal = padded(1200, 2).stderr
    excess = int(refusal.partition("program is ")[2].partition(" bytes too large for")[0].replace(",", ""))
    assert "with a disk controller" in refusal
    assert "leaves only" in padded(1200 - excess // 8 - 8, 0).stderr


def test_a_menu_spares_a_file_whose_name_only_begins_like_one_of_its_games():
    Path("hell.bas").write_text('PRINT "NEW"')
    Path("mine.bas").write_text("100 REM MINE\n")
    build("hello.bas", "--disk", "ALL.dsk")
    CliRunner().invoke(cli, ["convert", "mine.bas", "ALL.dsk:HELL"])
    before = Path("ALL.dsk").read_bytes()
    assert "already has another HELL" in build("hell.bas", "--disk", "ALL.dsk", status=2).stderr
    assert Path("ALL.dsk").read_bytes() == before


def test_a_newer_manifest_is_refused():
    Path("build/hello").mkdir(parents=True)
    Path("build/hello/manifest.json").write_text('{"version": 99}')
    assert "version 99" in build("hello.bas", status=2).stderr


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["dice-factroy"], "Did you mean 'dice-factory'?"),
        (["missing.bas"], "missing.bas: error: cannot read"),
        (["binary.bas"], "not text"),
        (["hello.bas", "sub/hello.bas"], "both be built"),
        (["sub/hello.bas", "--disk", "hello.bas"], "hello.bas: error"),
        (["ti/ti.bas", "--out", "."], "overwrite this source"),
    ],
)
def test_bad_input(arguments, words):
    Path("binary.bas").write_bytes(bytes(range(256)))
    for path in Path("sub/hello.bas"), Path("ti/ti.bas"):
        path.parent.mkdir()
        path.write_text("PRINT 2")
    before = tree(".")
    assert words in build(*arguments, status=2).stderr
    assert tree(".") == before


def test_the_shell_completes_games():
    completions = ShellComplete(cli, {}, "tigen", "").get_completions(["build"], "ya")
    assert [each.value for each in completions] == ["yachtzee", "yachtzee-classic"]
