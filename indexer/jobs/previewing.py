"""The short job: reads an upload, and records what was understood."""

from contextlib import suppress

from diglot_core.model.errors import InputError
from diglot_core.model.uploads import DocumentPreview, UploadPreview, UploadState
from indexer.jobs.job import RunningJob
from indexer.jobs.upload_sources import known_as, omissions, sources_of
from indexer.pipeline import Pipeline
from indexer.pipeline.preview import first_pairs
from indexer.pipeline.reading import CheckedSource, read
from indexer.sources import Skipped, Source

_SHOWN, _SHOWN_WITH_PAIRS = 20, 3
_SHOWN_CHARACTERS = 400


def preview(job: RunningJob, pipeline: Pipeline) -> None:
    store, upload = pipeline.corpus.store, job.upload
    shown: list[tuple[Source, CheckedSource, str]] = []
    skipped, documents, known, units = list[Skipped](), 0, 0, 0
    for source in sources_of(store, upload):
        if isinstance(source, Skipped):
            skipped.append(source)
            continue
        checked = read(source)
        same = known_as(store, upload, source, checked)
        documents, known = documents + 1, known + bool(same)
        units += checked.units_before(checked.size)
        if len(shown) < _SHOWN:
            shown.append((source, checked, same.metadata.title if same else ""))
    if upload.replaces and documents > 1:
        raise InputError(
            "These files hold %(number)s documents, and only one can replace another.",
            number=documents,
        )
    first = []
    for number, (source, checked, same_title) in enumerate(shown):
        pairs = []
        # Among several documents, one that is refused is left out later, and the rest go on.
        with suppress(*([InputError] if documents > 1 else [])):
            if number < _SHOWN_WITH_PAIRS and not same_title:
                pairs = first_pairs(checked, lambda: pipeline.aligner)
        first.append(
            DocumentPreview(
                *(source.metadata, source.langs, source.format, source.columns, checked.size),
                is_paired=checked.unit == "pairs",
                first_pairs=[(_cut(left), _cut(right)) for left, right in pairs],
                skipped=omissions(checked.skipped),
                known_as=same_title,
            )
        )
    found = UploadPreview(first, documents, known, units)
    job.save(state=UploadState.PREVIEWED, preview=found, skipped=omissions(skipped), progress=None)


def _cut(text: str) -> str:
    return text[:_SHOWN_CHARACTERS] + "…" * (len(text) > _SHOWN_CHARACTERS)
