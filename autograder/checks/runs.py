"""A text as overlapping runs of tokens, by which one is found to be like another."""

import builtins
import keyword
import re
from collections.abc import Iterator

RUN = 8  # tokens
MAX_CHARACTERS = 100_000
CODE = re.compile(r'""".*?"""|\'\'\'.*?\'\'\'|#[^\n]*|(\.?[^\W\d]\w*|\d[\w.]*|\S)', re.DOTALL)
PROSE = re.compile(r"([^\s!-/:-@\[-`{-~]+)")
KEPT = {*keyword.kwlist, *vars(builtins)}


def tokens(text: str, is_code: bool) -> list[re.Match[str]]:
    found = (CODE if is_code else PROSE).finditer(text[:MAX_CHARACTERS])
    return [token for token in found if token[1]]


def runs(text: str, is_code: bool) -> Iterator[int]:
    """The run that starts at each token. In code, comments are dropped and names are alike."""
    found = filter(None, (CODE if is_code else PROSE).findall(text[:MAX_CHARACTERS]))
    if is_code:
        words = ["_" if word.isidentifier() and word not in KEPT else word for word in found]
    else:
        words = list(map(str.casefold, found))
    return map(hash, zip(*(words[skip:] for skip in range(RUN)), strict=False))
