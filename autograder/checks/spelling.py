"""People's names, as they type them."""

import re
import unicodedata


def normalise(name: str) -> str:
    """A typed name, without what varies from one typing to the next.

    >>> normalise(" Sämple,  STUDENT ") == normalise("student sample")
    True
    """
    letters = unicodedata.normalize("NFKD", name.casefold())
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return " ".join(sorted(re.findall(r"\w+", plain)))
