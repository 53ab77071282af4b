"""Making a page's body part of a site: its anchors, links, files and searchable text."""

import base64
import hashlib
import json
import mimetypes
import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from io import BytesIO
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from bs4 import Tag
from PIL import Image

from coursekit.book.pages import Page
from coursekit.slides.markup import anchor_of
from coursekit.slides.page import tidy_table


def name_headings(page: Page) -> None:
    """A place has one name in every language: its number, or its English heading."""
    seen: Counter[str] = Counter()
    section, english = "top", iter(page.headings)
    for heading in page.body.select("h1, h2, h3" + ", tbody tr" * (page.name == "glossary")):
        text = next(english, None) or _title(heading)
        name = anchor_of(text)
        if page.kind == "front" or page.lesson:
            number = re.match(r"\d+(\.\d+)*", text) if heading.name == "h2" else None
            name = section = f"s{number[0]}" if number else section
        heading["id"] = f"{name}-{seen[name]}" if seen[name] else name
        seen[name] += 1


def _title(heading: Tag) -> str:
    """A row of the glossary is called by its first cell."""
    return (heading.td or heading).get_text().strip()


def redirect_links(page: Page, addresses: Mapping[Path, str], root: str) -> None:
    """A link to a file becomes one to its page. One to a file that has no page becomes text."""
    for link in page.body.select("a[href]"):
        target = urlsplit(str(link["href"]))
        if target.scheme or not target.path:
            continue
        path = Path(os.path.normpath(page.origin.parent / unquote(target.path)))
        if path in addresses:
            anchor = f"#{target.fragment}" if target.fragment and path.suffix == ".md" else ""
            if path.suffix == ".ipynb" and re.fullmatch(r"\d+\.\d+", link.get_text()):
                anchor = f"#s{link.get_text()}"  # it names a section
            link["href"] = f"{root}{addresses[path]}{anchor}"
        else:
            link.unwrap()


def take_out_media(page: Page, root: str) -> Iterator[tuple[str, bytes]]:
    """Pictures and explorables become files, which load when the reader comes near them."""
    for image in page.body.select("img"):
        kind, _, data = str(image["src"]).removeprefix("data:").partition(";base64,")
        content = base64.b64decode(data)
        name = f"media/{_digest(content)}{mimetypes.guess_extension(kind)}"
        image.attrs |= {"src": root + name, "loading": "lazy"}
        if "svg" not in kind:  # with its size known, the page does not jump as it loads
            width, height = Image.open(BytesIO(content)).size
            shown = int(float(str(image.attrs.pop("data-width", "") or width)))
            image.attrs |= {"width": str(shown), "height": str(round(height * shown / width))}
        image.wrap(page.body.new_tag("a", attrs={"href": root + name, "class": "enlarge"}))
        yield name, content
    for holder in page.body.select(".explorable"):
        # A script is the one thing that a page on disk may load later.
        html = json.dumps(holder.attrs.pop("data-html"), ensure_ascii=False)
        content = f"document.currentScript.parentNode.innerHTML = {html};\n".encode()
        name = f"media/{_digest(content)}.js"
        holder["data-script"] = root + name
        yield name, content


def let_wide_things_scroll(page: Page) -> None:
    for table in page.body.select("table"):
        if "printed" in table.get_attribute_list("class"):
            tidy_table(table)
        table.wrap(page.body.new_tag("div", attrs={"class": "table"}))
    for cell in page.body.select("th:empty"):
        cell.name = "td"


class Section(NamedTuple):
    anchor: str
    heading: str
    defined: list[str]  # the terms that stand in bold
    words: list[str]

    @property
    def text(self) -> str:
        return " ".join("".join(self.words).split())


def sections(page: Page) -> list[Section]:
    """What search finds. A myth's answer stays out of it."""
    found = [Section("", page.title, [], [])]
    for node in page.body.descendants:
        if not isinstance(node, Tag):
            if not any(map(_is_unsearched, node.parents)):
                found[-1].words.append(str(node))
        elif node.name in ("h1", "h2", "h3"):
            found.append(Section(str(node["id"]), _title(node), [], []))
        elif node.name == "tr" and node.has_attr("id"):
            names = [cell.get_text() for cell in node.find_all("td")[:2]]
            found.append(Section(str(node["id"]), " · ".join(names), names, []))
        elif node.name == "strong" and not any(map(_is_unsearched, node.parents)):
            found[-1].defined.append(node.get_text())
        elif node.name in ("p", "li", "td", "th", "pre"):
            found[-1].words.append(" ")
    return [section for section in found if section.text]


def _is_unsearched(tag: Tag) -> bool:
    kinds = {"answer", "math", "printed", "drawing", "hint", "names"}
    return tag.name in ("h1", "h2", "h3") or bool(kinds & set(tag.get_attribute_list("class")))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
