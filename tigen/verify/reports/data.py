"""The reports for other programs: JSON, and JUnit XML."""

from __future__ import annotations

import re
from typing import Any
from xml.etree import ElementTree

from tigen.families.contract import RulesReached
from tigen.schema.screen import COLUMNS
from tigen.verify.failures.replay import moves_as_json
from tigen.verify.harness.session import Subject
from tigen.verify.reports.text import facts, mismatch_rows
from tigen.verify.results import Mismatch, Mutation, Run, SourceLine, Verification

_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff]")


def as_json(verification: Verification) -> dict[str, Any]:
    return {
        "ok": verification.ok,
        "seed": verification.seed,
        "mismatches": [_mismatch(mismatch) for mismatch in verification.mismatches],
        "runs": [_run(run) for run in verification.runs],
    }


def _subject(subject: Subject) -> dict[str, Any]:
    return {
        "game": subject.name,
        "dialect": subject.dialect.value,
        "basic": subject.basic.value,
        "cartridge": subject.cartridge is not None,
    }


def _line(line: SourceLine) -> dict[str, Any]:
    return {"line": line.number, "text": line.text, "template": str(line.template) if line.template else None}


def _mismatch(mismatch: Mismatch) -> dict[str, Any]:
    moves = mismatch.moves or ()
    return {
        **_subject(mismatch.subject),
        "rule": mismatch.rule,
        "message": mismatch.message,
        "occurrences": mismatch.occurrences,
        "found_in": [_subject(subject) for subject in mismatch.found_in],
        "keys": "".join(move.key for move in moves),
        "dice": [die for move in moves for die in move.dice],
        "moves": moves_as_json(moves),
        "expected": list(mismatch.expected_screen),
        "actual": list(mismatch.actual_screen),
        "cells": [{"row": cell // COLUMNS + 1, "column": cell % COLUMNS + 1} for cell in mismatch.cells],
        "lines": [_line(line) for line in mismatch.lines],
        "replay": str(mismatch.replay) if mismatch.replay else None,
    }


def _rules(reach: RulesReached) -> dict[str, Any]:
    gaps = [{"what": what, "place": str(place), "text": place.excerpt} for what, place in reach.gaps]
    return reach._asdict() | {"gaps": gaps}


def _run(run: Run) -> dict[str, Any]:
    reach = run.coverage
    return {
        **_subject(run.subject),
        "ok": run.ok,
        "moves": run.moves,
        "turns": run.turns,
        "checks": [{"name": each.name, "moves": each.moves, "rules": sorted(each.broken_rules)} for each in run.checks],
        "events": dict(run.events),
        "missed_events": list(run.missed_goals),
        "free_memory": run.free_memory,
        "rules": run.rules and _rules(run.rules),
        "coverage": {
            "statements": reach.statements,
            "statements_reached": reach.statements_reached,
            "branches": reach.branches,
            "branches_taken": reach.branches_taken,
            "gaps": [{"what": gap.what, **_line(gap.line)} for gap in reach.gaps],
        },
        "mutation": _mutation(run.mutation) if run.mutation else None,
    }


def _mutation(mutation: Mutation) -> dict[str, Any]:
    return {
        **{
            name: getattr(mutation, name)
            for name in ("possible", "tried", "killed", "cosmetic", "score", "score_of_all")
        },
        "survivors": [
            {"kind": each.kind, "cosmetic": each.cosmetic, "change": each.change, **_line(each.line)}
            for each in mutation.survivors
        ],
    }


def as_junit(verification: Verification) -> bytes:
    """A test suite for each run, with a test case for each check."""
    root = ElementTree.Element("testsuites", name="tigen verify")
    for run in verification.runs:
        suite = ElementTree.SubElement(root, "testsuite", name=str(run.subject))
        subject = run.subject
        group = f"{subject.name}.{'cartridge' if subject.cartridge else f'{subject.dialect}_in_{subject.basic}'}"
        for check in run.checks:
            case = ElementTree.SubElement(suite, "testcase", classname=group, name=check.name)
            if found := verification.mismatches_of(run, check.broken_rules):
                message = "; ".join(f"{mismatch.rule}: {mismatch.message}" for mismatch in found)
                failure = ElementTree.SubElement(case, "failure", message=message, type="mismatch")
                failure.text = "\n\n".join("\n".join(mismatch_rows(mismatch)) for mismatch in found)
        ElementTree.SubElement(suite, "system-out").text = "\n".join(map(": ".join, facts(run)))
    for element in (root, *root):
        element.set("tests", str(len(element.findall(".//testcase"))))
        element.set("failures", str(len(element.findall(".//failure"))))
        element.set("errors", "0")
    ElementTree.indent(root)
    document = _NOT_XML.sub("\N{REPLACEMENT CHARACTER}", ElementTree.tostring(root, "unicode"))
    return f'<?xml version="1.0" encoding="utf-8"?>\n{document}\n'.encode()
