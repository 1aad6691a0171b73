"""The commands for statistics, guessed series and Wilf classes."""

import json
import re
from itertools import combinations
from math import comb, factorial
from typing import Any

import click

import permclass as pc
from permclass.cli.options import class_of, json_option, level_options

__all__ = ["distribution", "guess", "wilf"]

_MOST_BASES = 10**6


@click.command()
@level_options
@click.option(
    "-s", "--statistic", "statistics", multiple=True, required=True, help="A name or a pattern; may be repeated."
)
def distribution(avoiders: pc.PermClass, size: int, statistics: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Print how many members of size -n have each value of some statistics."""
    counts = avoiders.distribution(statistics, size, **options)
    if as_json:
        click.echo(
            json.dumps({"statistics": statistics, "counts": [[*values, count] for values, count in counts.items()]})
        )
        return
    for row in [(*statistics, "count"), *((*values, count) for values, count in counts.items())]:
        click.echo("\t".join(map(str, row)))


@click.command(context_settings={"ignore_unknown_options": True})  # terms may be negative
@click.argument("texts", metavar="TERM...|PATTERN...", nargs=-1, required=True)
@click.option("-n", "--size", type=int, help="Guess from the counts of the class of the patterns, up to this size.")
@json_option
def guess(texts: tuple[str, ...], size: int | None, as_json: bool) -> None:
    """Guess a formula from terms a(0), a(1), ...; exit with status 1 if there is none."""
    words = " ".join(texts).strip("[] ").replace(",", " ").split()
    if size is None and not all(re.fullmatch(r"-?[0-9]+", word) for word in words):
        raise click.UsageError("terms are integers; to guess from a class, give -n")
    found = pc.guess(list(map(int, words)) if size is None else class_of(texts).counts(size))
    if as_json:
        click.echo(
            json.dumps(
                found
                and {
                    "kind": found.kind,
                    "expression": str(found.expression),
                    "start": found.start,
                    "tested": found.tested,
                }
            )
        )
    else:
        click.echo(found or "no form fits the terms and predicts the spare ones; more terms may help")
    if not found:
        raise click.exceptions.Exit(1)


@click.command()
@click.argument("bases", metavar="[BASIS]...", nargs=-1)
@click.option("-n", "--size", type=int, required=True, help="Compare counts up to this size.")
@click.option("--length", type=click.IntRange(1, 9), help="Take all bases of classical patterns of this size.")
@click.option("--patterns", type=click.IntRange(1), default=1, help="With --length, how many patterns a basis has.")
@click.option("--workers", type=int, default=1, help="The number of threads.")
@json_option
def wilf(bases: tuple[str, ...], size: int, length: int | None, patterns: int, workers: int, as_json: bool) -> None:
    """Group bases, such as 1234,1324, by their counts."""
    if bool(bases) == bool(length) or comb(factorial(length or 1), patterns) > _MOST_BASES:
        raise click.UsageError(f"give either some bases or --length, for at most {_MOST_BASES:,} bases")
    listed: Any = combinations(pc.Av().members(length), patterns) if length else [class_of([text]) for text in bases]
    found = pc.wilf_classes(listed, size, workers=workers)
    if as_json:
        groups = [
            {"counts": counts, "bases": [list(map(str, c.basis)) for c in group]}
            for counts, group in zip(found.counts, found, strict=True)
        ]
        click.echo(json.dumps({"size": size, "symmetry_classes": found.symmetry_classes, "groups": groups}))
        return
    click.echo(repr(found)[1:-1])
    for counts, group in zip(found.counts, found, strict=True):
        click.echo(f"{counts[-1]}: {'; '.join(','.join(map(str, avoiders.basis)) for avoiders in group)}")
