"""Arguments that several commands share."""

import re
from collections.abc import Iterable

import click

from permclass import Av, PermClass
from permclass.classes.named import NAMED, class_named

__all__ = ["class_of", "json_option"]

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def class_of(texts: Iterable[str]) -> PermClass:
    def one(text: str) -> PermClass:
        if not re.fullmatch(r"[\w\s-]*[a-zA-Z]{3}[\w\s-]*|clumped\(.*", text):
            return Av(text)
        if named := class_named(text):
            return named
        raise click.BadParameter(f"no family is named {text!r}; try {', '.join(NAMED)} or 3-clumped")

    return PermClass.intersection(*map(one, texts))
