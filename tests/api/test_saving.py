import pytest

import tigen

LISTING = "MY GAME\n100 REM KEEP ME\n110 PRINT 1\n"


@pytest.mark.parametrize("command", [tigen.convert, tigen.optimise])
def test_the_input_is_overwritten_only_on_request(command, tmp_path):
    (path := tmp_path / "game.bas").write_text(LISTING)
    with pytest.raises(tigen.TigenError, match="overwrite the input"):
        command(path, path)
    assert path.read_text() == LISTING
    command(path, path, replace=True)
    assert "MY GAME" not in path.read_text()
