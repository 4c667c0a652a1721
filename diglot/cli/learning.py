"""Commands that evaluate, train, choose and reapply the models."""

from dataclasses import asdict
from pathlib import Path

import click

from diglot.api import Diglot
from diglot.cli import options
from diglot.cli.console import counted, note, one_line, progress_bar, write_json
from diglot.cli.group import main
from diglot_core.model.pairs import Langs

_partial_option = click.option(
    "--partial", is_flag=True, help="The gold labels only some words; score only links among them."
)


@main.command()
@click.argument("gold", type=options.PATH)
@options.langs
@_partial_option
@click.option("--json", "as_json", is_flag=True)
@options.model
def evaluate(diglot: Diglot, gold: Path, langs: Langs | None, partial: bool, as_json: bool) -> None:
    """Score the aligner against GOLD: lines of `tokens ||| tokens ||| 0-0 1p2`, in per cent."""
    from indexer.words.gold import read_gold

    pairs = read_gold(gold)

    from indexer.words import evaluation
    from indexer.words.tokenised import link_tokenised

    aligner = diglot.pipeline.aligner
    links = link_tokenised(pairs, aligner, langs, progress_bar)
    figures = asdict(evaluation.evaluate(pairs, links, partial=partial))
    report = {name: round(figure, 1) for name, figure in figures.items()}
    report |= {"pairs": len(pairs), "model": aligner.signature}
    if as_json:
        write_json(report)
    else:
        click.echo("\n".join(f"{name:<16}{value}" for name, value in report.items()))


@main.command()
@click.argument("gold", nargs=-1, type=options.PATH)
@click.option(
    "--held-out", type=options.PATH, help="Gold pairs to judge by.  [default: a fifth of GOLD]"
)
@_partial_option
@click.option(
    "--self-train",
    type=click.IntRange(0),
    default=2000,
    show_default=True,
    metavar="PAIRS",
    help="How many of the corpus's own pairs to learn from first.",
)
@click.option("--loose-possible", is_flag=True, help="GOLD's possible links count for little.")
@click.option("--fresh", is_flag=True, help="Start from the bare encoder.")
@click.option("--keep-encoder", is_flag=True, help="Train the classifier alone, which is quick.")
@click.option(
    "--output", type=options.PATH, help="[default: model.safetensors in the corpus's folder]"
)
@options.force
@options.model
def train(
    diglot: Diglot,
    gold: tuple[Path, ...],
    held_out: Path | None,
    partial: bool,
    self_train: int,
    loose_possible: bool,
    fresh: bool,
    keep_encoder: bool,
    output: Path | None,
    force: bool,
) -> None:
    """Adapt the aligner to the corpus and to GOLD pairs. The result is kept only if better."""
    from diglot_core.store.outputs import Output
    from indexer.words.gold import read_gold

    if not gold and not held_out:
        raise click.UsageError("Give GOLD pairs or --held-out: without them nothing shows a gain.")
    pairs = [pair for path in gold for pair in read_gold(path)]
    corpus, file = diglot.corpus, None
    if output and output.resolve() != diglot.trained_model.resolve():
        output.parent.mkdir(parents=True, exist_ok=True)
        file = Output(corpus.settings, corpus.store.database, output, "a model", force=force)
    elif not force:
        _check_starts_from_own_model(diglot)
    old = corpus.trained_model.content()

    from indexer.training import word_links

    pairs, held = (pairs, read_gold(held_out)) if held_out else word_links.hold_out(pairs)
    own = word_links.sample_corpus(corpus, self_train)
    lessons = word_links.TrainingData(pairs, held, own, partial, loose_possible, keep_encoder)
    destination = output or diglot.trained_model
    verdict = word_links.train(diglot.model, lessons, destination, progress_bar, fresh=fresh)
    if verdict.resumed:
        note("Went on from the work of an interrupted run.")
    click.echo(
        f"AER on {counted(len(held), 'held-out pair')}: "
        f"{verdict.before.aer:.1f}% before, {verdict.after.aer:.1f}% after."
    )
    if not verdict.is_better:
        click.echo("The new model is no better, so it was not kept.")
        return
    where = f"as {destination}"
    if file:
        file.mark()
    elif diglot.settings.database_url:
        _say_where_kept(diglot.adopt_model(destination))
        where = "in the database, for every indexer"
    elif old:
        _say_where_kept(corpus.trained_model.set_aside(old))
    how = f"diglot realign --model {output}" if file else "diglot realign"
    click.echo(f"Kept the new model {where}. `{how}` applies it to the corpus.")


def _check_starts_from_own_model(diglot: Diglot) -> None:
    """Refuses to replace the corpus's own model with one that was never compared with it."""
    own = diglot.corpus.trained_model.path()
    if own and own.resolve() != Path(diglot.model or own).resolve():
        raise click.ClickException(
            f"A model that beats {diglot.model} may be worse than the corpus's own, which it would "
            "replace. Write it to another file with --output, or add --force."
        )


def _say_where_kept(previous: Path | None) -> None:
    if previous:
        note(f"The corpus's earlier model is kept. `diglot model {previous}` brings it back.")


@main.command("model")
@click.argument("file", type=options.PATH, required=False)
@click.option("--shipped", is_flag=True, help="Go back to the model that Diglot ships.")
def choose_model(diglot: Diglot, file: Path | None, shipped: bool) -> None:
    """Say which model the corpus's indexers use, or make it FILE from `train --output`."""
    if file and shipped:
        raise click.UsageError("Give either FILE or --shipped.")
    if file or shipped:
        _say_where_kept(diglot.adopt_model(file))
    path = diglot.corpus.trained_model.path()
    click.echo(f"The corpus uses {f'its own model, {path}' if path else 'the shipped model'}.")


@main.command()
@options.model
@options.placement
def realign(diglot: Diglot) -> None:
    """Link again, with the current model, every document that another model linked."""
    document = None
    for document in diglot.realign():
        title = one_line(document.metadata.title)
        click.echo(f"Realigned “{title}”: {counted(document.pairs, 'pair')}.")
    if document is None:
        click.echo("The current model linked every document already.")


@main.command("train-judge")
@click.option("--shipped", is_flag=True, help="Go back to the judge that Diglot ships.")
def train_judge(diglot: Diglot, shipped: bool) -> None:
    """Teach the judge of translations from editors' verdicts. It is kept only if better."""
    from diglot_core.dictionary import retraining

    if shipped:
        retraining.use_shipped_judge(diglot.corpus)
        click.echo("The corpus uses the shipped judge.")
        return
    diglot.corpus.index.catch_up(progress_bar)
    result = retraining.retrain_judge(diglot.corpus)
    click.echo(
        f"Agreement with {counted(result.verdicts, 'held-out verdict')}: "
        f"{result.before:.1%} with the shipped judge, {result.after:.1%} after training."
    )
    if result.is_kept:
        click.echo("Kept the new judge. Entries follow it at once.")
    else:
        click.echo("The new judge is no better, so nothing was changed.")
