"""Markdown and code as HTML that refers to nothing outside itself and holds no script."""

import re
import unicodedata
from collections.abc import Callable
from html import escape
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from markdown_it.common.normalize_url import validateLink
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from coursekit import CourseError
from coursekit.source.pictures import picture_url

# As in Jupyter, a | or a line break inside a formula ends no table cell and begins no list.
_STAND_INS = {"|": "\ue000", "\n": "\ue001"}
_CODE_OR_MATHS = re.compile(
    r"(?s)(?P<ticks>`+|~{3,}).+?(?P=ticks)|\\\$|\$\$.+?\$\$|\$(?:(?!\n\n)[^$])+\$(?!\d)"
)
_WIDE = "[\u3000-\u9fff\uff00-\uffef]"
# Any other tag, such as the <s> that starts a sentence, is shown as it was typed.
_KEPT_TAG = re.compile(r"</?(a|b|br|code|em|i|img|kbd|strong|sub|sup|table|td|th|tr|u)[\s/>]")
_DROPPED_TAG = re.compile(r"<!--|</?(center|details|div|font|p|span|summary|tbody|thead)[\s/>]")
_ATTRIBUTES = {"alt", "class", "colspan", "href", "rowspan", "src", "start", "style"}


def prose(markdown: str, folder: Path, *, local_links: bool = False) -> BeautifulSoup:
    """Pictures are read from the folder. Each formula is left in a .math element for MathJax."""
    html = _MARKDOWN.render(_CODE_OR_MATHS.sub(_shield, markdown))
    html = html.translate({ord(stand_in): real for real, stand_in in _STAND_INS.items()})
    html = re.sub(f"(?<={_WIDE})\n(?={_WIDE})", "", html)  # Chinese has no spaces between words
    page = BeautifulSoup(html, "html.parser")
    for tag in page.find_all(True):
        tag.attrs = {name: value for name, value in tag.attrs.items() if name in _ATTRIBUTES}
        if not re.fullmatch(r"(text-align|--columns):[\w.]+", str(tag.get("style"))):
            del tag["style"]
    for link in page.find_all("a"):
        scheme = urlsplit(str(link.get("href"))).scheme
        if scheme not in ("https", "http") and (scheme or not local_links):
            link.unwrap()  # the notebooks are not beside the deck
    for image in page.find_all("img"):
        image["src"] = _picture(str(image.get("src")), folder)
        if image.parent and image.parent.name == "p" and len(image.parent.contents) == 1:
            image.parent.name = "figure"
    return page


def anchor_of(heading: str) -> str:
    """As GitHub names a heading, which the docs' links expect."""
    return re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")


def code_block(source: str) -> str:
    coloured = highlight(source, PythonLexer(), HtmlFormatter(nowrap=True))
    return _block("code", coloured, source)


def printed_block(text: str) -> str:
    text = re.sub(r"\x1b\[[\d;]*m", "", text)  # a terminal's colours
    return _block("printed", escape(text), text)


def _block(kind: str, html: str, text: str) -> str:
    """The theme chooses a type size from the longest line, counted in Latin letters."""
    columns = max(
        sum(5 / 3 if unicodedata.east_asian_width(c) in "WF" else 1 for c in line)
        for line in text.expandtabs().split("\n")
    )
    lines = "".join(f'<span class="line">{line}\n</span>' for line in html.strip("\n").split("\n"))
    return f'<div class="{kind}" style="--columns:{columns + 1:.0f}"><pre>{lines}</pre></div>'


def _picture(address: str, folder: Path) -> str:
    if address.startswith("data:image/"):
        return address
    if "//" in address:
        raise CourseError(
            f"a deck works offline, so save {address} beside the source and use that."
        )
    path = folder / unquote(address)
    if not (picture := picture_url(path)):
        raise CourseError(f"there is no picture {path}.")
    return picture


def _shield(match: re.Match[str]) -> str:
    unquoted = re.sub(r"\n *> ", "\n", match[0])
    return match[0] if match["ticks"] else unquoted.translate(str.maketrans(_STAND_INS))


def _maths(form: str) -> Callable[..., str]:
    return lambda _, tokens, i, *__: form.format(escape(tokens[i].content.strip()))


def _is_safe(url: str) -> bool:
    """An SVG runs no script in an img, and `prose` keeps no link to one."""
    return url.startswith("data:image/") or validateLink(url)


def _tag(html: str) -> str:
    return html if _KEPT_TAG.match(html) else "" if _DROPPED_TAG.match(html) else escape(html)


_MARKDOWN = MarkdownIt("commonmark", {"typographer": True}).disable("html_block")
_MARKDOWN.validateLink = _is_safe  # type: ignore[method-assign]
_MARKDOWN.enable(["table", "strikethrough", "smartquotes"])
_MARKDOWN.use(dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True)
_MARKDOWN.use(amsmath_plugin).disable("math_block")
_DISPLAY = '<span class="math display">{}</span>'
_MARKDOWN.add_render_rule("math_inline", _maths('<span class="math">{}</span>'))
_MARKDOWN.add_render_rule("math_inline_double", _maths(_DISPLAY))
_MARKDOWN.add_render_rule("amsmath", _maths(f"<p>{_DISPLAY}</p>"))
_MARKDOWN.add_render_rule("html_inline", lambda _, tokens, i, *__: _tag(tokens[i].content))
_MARKDOWN.add_render_rule("code_block", lambda _, tokens, i, *__: printed_block(tokens[i].content))
_MARKDOWN.add_render_rule(
    "fence",
    lambda _, tokens, i, *__: (code_block if "py" in tokens[i].info else printed_block)(
        tokens[i].content
    ),
)
