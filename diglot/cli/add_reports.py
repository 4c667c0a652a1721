"""What `add` prints about each document."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

import click

from diglot.cli.console import counted, note, one_line
from diglot_core.model.pairs import Metadata

if TYPE_CHECKING:
    from indexer.checking import Findings
    from indexer.pipeline import Report
    from indexer.pipeline.preview import Preview
    from indexer.sources import Skipped

_SHOWN_CHARACTERS = 200


def summarise(report: "Report | Skipped") -> None:
    from indexer.pipeline import Outcome
    from indexer.sources import Skipped

    if isinstance(report, Skipped):
        _say(f"Skipped {report.place}: {report.reason}.")
        return
    document = report.document
    name = f"{_name(document.metadata)} ({document.id})"
    if report.outcome is Outcome.DESCRIBED:
        _say(f"Changed the details of {name}. Its text is as it was.")
        return
    if report.outcome not in (Outcome.ADDED, Outcome.REPLACED):
        pairs = counted(document.pairs, "pair")
        _say(f"0 pairs added, {pairs} skipped: this text is already in the corpus as {name}.")
        if report.outcome is Outcome.PAIRED_OTHERWISE:
            _say("  It was added with other options. To pair or link it anew, add --replace.")
        if report.outcome is Outcome.DESCRIBED_OTHERWISE:
            _say("  It has other details than you gave. To change them, add --replace.")
        return
    if report.resumed:
        note("Went on from the work of an interrupted run.")
    verb = "Replaced" if report.outcome is Outcome.REPLACED else "Added"
    _say(
        f"{verb} {name}: {counted(document.pairs, 'pair')} added, {len(report.skipped):,} skipped."
    )
    if document.unpaired:
        _say(f"  {counted(document.unpaired, 'sentence')} with no partner: kept, but not searched.")
    _list_findings(report.findings)
    _list_skipped(report.skipped)


def show_preview(preview: "Preview | Skipped") -> None:
    from indexer.sources import Skipped

    if isinstance(preview, Skipped):
        summarise(preview)
        return
    source = preview.source
    _say(_name(source.metadata))
    _say(f"  Format: {source.format}")
    _say(f"  Languages: {', '.join(source.langs)}")
    if all(source.columns):
        sides = zip(source.langs, source.columns, strict=True)
        _say(f"  Columns or files: {'; '.join(f'{tag} from {name}' for tag, name in sides)}")
    _say(f"  Size: {preview.size}")
    for number, texts in enumerate(preview.first_pairs, 1):
        for start, text in zip((f"  {number}. ", "     "), texts, strict=True):
            _say(start + text[:_SHOWN_CHARACTERS] + "…" * (len(text) > _SHOWN_CHARACTERS))
    _list_skipped(preview.skipped)


def _name(metadata: Metadata) -> str:
    return f"“{metadata.title}”" + (f", tr. {metadata.translator}" if metadata.translator else "")


def _list_findings(findings: "Findings") -> None:
    for place, rows in findings.slips.items():
        if rows:
            slip = counted(abs(rows), "row")
            _say(f"  {place}: from here one side has slipped by {slip}, so it was paired again.")
        else:
            _say(f"  {place}: from here the sides are in step again.")
    if findings.moved and not findings.slips:
        _say("  Cells that stood in each other's rows were paired again:")
        _list_places(dict.fromkeys(findings.moved))
    if findings.mismatched:
        _say(
            f"  {counted(len(findings.mismatched), 'pair')} mismatched: kept out of the "
            "dictionary, and listed for editors at /edit/ to correct or confirm:"
        )
        _list_places(findings.mismatched)


def _list_skipped(skipped: Sequence["Skipped"]) -> None:
    places = defaultdict(list)
    for each in skipped:
        places[each.reason].append(each.place)
    for reason, where in places.items():
        _say(f"  {len(where):,} skipped, as {reason}:")
        for place in where:
            _say(f"    {place}")


def _list_places(places: Iterable[str]) -> None:
    """Prints "a.tsv, line 3" and "a.tsv, line 8" as "a.tsv, line 3, 8"."""
    for start, group in groupby(places, lambda place: place.rpartition(" ")[0]):
        _say(f"    {start} {', '.join(place.rpartition(' ')[2] for place in group)}")


def _say(line: str) -> None:
    click.echo(one_line(line))
