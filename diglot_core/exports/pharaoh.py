"""Lines of "tokens ||| tokens ||| links", as word aligners take and give them."""

from collections.abc import Iterable, Iterator

from diglot_core.model.pairs import Document, Langs, Pair, Side, Tier

SEPARATOR = "|||"
ESCAPED_SEPARATOR = "&#124;" * 3
"""As Moses writes it."""


def write_pharaoh(langs: Langs, pairs: Iterable[tuple[Document, Pair]]) -> Iterator[str]:
    for _, pair in pairs:
        if pair.is_paired:
            links = " ".join(
                f"{link.left}{'-' if link.tier is Tier.SURE else 'p'}{link.right}"
                for link in sorted(pair.links, key=lambda link: (link.left, link.right))
            )
            yield f" {SEPARATOR} ".join([*map(_tokens, pair.sides), links]) + "\n"


def _tokens(side: Side) -> str:
    # A line break inside a Chinese word would shift the numbers of all the tokens after it.
    forms = ("".join(side.form(token).split()) or "_" for token in side.tokens)
    return " ".join(forms).replace(SEPARATOR, ESCAPED_SEPARATOR)
