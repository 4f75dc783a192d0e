"""Character references in text that is otherwise plain."""

import html
import re
from html.entities import html5

# The semicolon is required, or "R&D&copy" and the query of a URL would be changed.
ENTITY = re.compile(r"&(?:amp;)?(#\d{1,7};|#[xX][\da-fA-F]{1,6};|[a-zA-Z]\w{1,31};)")


def unescape(text: str) -> str:
    """Replace references such as `&amp;` and `&#8217;`, also where they were escaped twice."""
    return ENTITY.sub(_character, text) if "&" in text else text


def _character(entity: re.Match[str]) -> str:
    if entity[1].startswith("#"):
        return html.unescape("&" + entity[1])
    return html5.get(entity[1]) or entity[0].replace("&amp;", "&")
