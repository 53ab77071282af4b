"""Putting slides, fonts, reveal.js and MathJax together in one HTML page."""

import json
import re
from html import escape, unescape
from pathlib import Path

from bs4 import BeautifulSoup, Tag
from nbformat import NotebookNode

from coursekit import CourseError
from coursekit.slides.fonts import FONT_LICENCES, REVEAL, font_faces, packaged
from coursekit.slides.markup import prose
from coursekit.slides.outline import Include, Part, Slide
from coursekit.slides.outputs import everything, included
from coursekit.source.course import OUR_TITLE, Course
from coursekit.source.languages import Language
from coursekit.source.pictures import picture_url

STATIC = Path(__file__).parent / "static"
MATHJAX = packaged("sphinx-mathjax-offline", "sphinx-mathjax-offline/static/mathjax")
# A formula that is shared with the prose brings its sentence's comma or stop.
_SPEAKER_LABELS = (  # as reveal.js writes them
    "Upcoming", "Time", "Click to Reset", "Notes", "Layout", "Default",
    "Wide", "Tall", "Notes only",
)  # fmt: skip
_END_OF_SENTENCE = re.compile(r"(?<![\\.])(?<!\\right)[.,]\s*$")
_SET_LOGOS = """<script>{{
  const logo = "{}"; // once, for all the slides
  for (const image of document.querySelectorAll(".page > .logo")) image.src = logo;
}}</script>"""
_NUMBER = re.compile(r"[-+−]?[\d,.]+(e[-+]?\d+)? ?[%×]?|NaN|inf|[-–—]|")


def page(
    slides: list[Slide], code: list[NotebookNode], folder: Path, lang: Language, course: Course
) -> str:
    """`code` is the lesson's code cells with their outputs, and `folder` holds its pictures."""
    name = course.title(lang.code)
    name, logo = "" if name == OUR_TITLE else name, course.logo and picture_url(course.logo)
    sections = "\n".join(_section(slide, code, folder, name, bool(logo)) for slide in slides)
    title = escape(prose(_inline(slides[0].heading), folder).get_text().strip())
    styles = _read(REVEAL / "dist/reveal.css") + _read(STATIC / "theme.css")
    styles += _read(STATIC / "views.css")
    scripts = [REVEAL / "dist/reveal.js", REVEAL / "plugin/notes/notes.js", STATIC / "layout.js"]
    scripts += [STATIC / name for name in ("views.js", "pictures.js", "start.js")]
    scripts.append(MATHJAX / "tex-svg-full.js")
    labels = json.dumps({word: lang.say(word) for word in _SPEAKER_LABELS}, ensure_ascii=False)
    return f"""<!DOCTYPE html>
<html lang="{escape(lang.html_tag)}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:,">
<script type="text/plain" id="licences">{_licences()}</script>
<style class="for-notes">{font_faces(unescape(sections) + labels, lang.code, lang.font)}
{_read(STATIC / "notes.css")}</style>
<style>{styles}</style>
</head>
<body data-speaker-labels="{escape(labels)}">
<div class="reveal"><div class="slides">
{sections}
</div></div>
{_SET_LOGOS.format(logo) if logo else ""}
{"".join(f"<script>{_script(path)}</script>" for path in scripts)}
</body>
</html>
"""


def _section(
    slide: Slide, code: list[NotebookNode], folder: Path, course: str, has_logo: bool
) -> str:
    columns = [""] * (1 + max((part.column for part in slide.parts), default=0))
    try:
        for part in slide.parts:
            columns[part.column] += "".join(
                map(str, _blocks(part, code, folder, slide.answers(part)))
            )
        heading = prose(_inline(slide.heading), folder).find_all("h2")[0]
        notes = prose(slide.notes, folder)
    except CourseError as error:
        raise slide.mistake(error) from None
    kind = "title" if slide.is_title else "flows" if slide.flows else "written"
    columns[-1] += f'<p class="course">{escape(course)}</p>' if course and slide.is_title else ""
    logo = '<img class="logo" alt="">' if has_logo else ""
    body = "".join(f'<div class="column">{column}</div>' for column in columns)
    return (
        f'<section class="{kind}"><div class="page">{heading}<div class="body">{body}</div>'
        f'{logo}<footer></footer></div><aside class="notes">{notes}</aside></section>'
    )


def _inline(heading: str) -> str:
    return f"## {heading}"  # on its own, "2. Which words matter" would be a list


def _blocks(part: Part, code: list[NotebookNode], folder: Path, is_answer: bool) -> list[Tag]:
    if isinstance(part.content, str):
        html = prose(part.content, folder)
        for formula in html.select(".math.display"):
            formula.string = _END_OF_SENTENCE.sub("", formula.get_text())
    elif isinstance(part.content, Include):
        html = BeautifulSoup(included(part.content, code, folder), "html.parser")
    else:
        html = BeautifulSoup(everything(part.content, folder), "html.parser")
    for table in html.select("table.printed"):
        tidy_table(table)
    blocks = [child for child in html.children if isinstance(child, Tag)]
    classes = ["fragment", "answer"] if is_answer else ["fragment"]
    for block in blocks if part.step else []:
        block["class"] = " ".join([*block.get_attribute_list("class"), *classes])
        block["data-fragment-index"] = str(part.step)
    return blocks


def tidy_table(table: Tag) -> None:
    _merge_heading_rows(table)
    _align(table)


def _merge_heading_rows(table: Tag) -> None:
    """pandas gives the name of the index a row of its own."""
    rows = table.select("thead tr")
    if len(rows) != 2 or table.select("thead [colspan]"):
        return
    pairs = list(zip(rows[0].select("th"), rows[1].select("th"), strict=False))
    if pairs and not any(upper.get_text() and lower.get_text() for upper, lower in pairs):
        for upper, lower in pairs:
            upper.string = upper.get_text() + lower.get_text()
        rows[1].decompose()


def _align(table: Tag) -> None:
    """A column of numbers, with its heading, is set to the right."""
    rows = [row.select("th, td")[::-1] for row in table.select("tr")]  # an index may span rows
    for column in zip(*rows, strict=False):
        values = [cell.get_text().strip() for cell in column if cell.name == "td"]
        if any(values) and all(map(_NUMBER.fullmatch, values)):
            for cell in column:
                cell["class"] = "number"


def _licences() -> str:
    files = {"reveal.js": REVEAL / "LICENSE", **FONT_LICENCES}
    texts = [f"{name}\n\n{_read(path)}" for name, path in files.items()]
    return "\n\n".join(["", _read(STATIC / "notices.txt"), *texts])


def _script(path: Path) -> str:
    source = re.sub(r"//# sourceMappingURL=\S+", "", _read(path))
    return source.replace("</script", r"<\/script")


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")
