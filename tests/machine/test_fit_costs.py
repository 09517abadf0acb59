import runpy
from pathlib import Path

import numpy as np

from tigen.machine.clock import costs
from tools import fit_costs


def test_a_run_is_counted_entry_by_entry():
    program = ["1 FOR I=1 TO 7", "2 CALL HCHAR(1,1,65,I)", "3 NEXT I"]
    row = {"dialect": "ti", "ram32k": False, "disk": False, "program": program, "seconds": 1}
    seen = fit_costs.observe(row, np.array([figures[0] for figures in costs.TABLE.values()], dtype=float))
    counts = dict(zip(costs.TABLE, seen.counts, strict=True))
    assert (counts["for_"], counts["next"], counts["hchar_cell"], seen.fixed) == (1, 7, 28, 0)


def test_no_entry_is_fitted_below_zero():
    found = fit_costs.nonnegative_least_squares(np.array([[1.0, 0], [1, 1]]), np.array([3.0, 1]))
    assert np.allclose(found, [2, 0])


def test_every_figure_of_the_table_is_rewritten(tmp_path, monkeypatch):
    copy = tmp_path / "costs.py"
    copy.write_bytes(Path(costs.__file__).read_bytes())
    monkeypatch.setattr(costs, "__file__", str(copy))
    fit_costs.rewrite([np.full(len(costs.TABLE), figure) for figure in (1, 2, 3)])
    assert runpy.run_path(str(copy))["TABLE"] == dict.fromkeys(costs.TABLE, (1, 2, 3))
