"""A deck as a PowerPoint file, in which each thing stands where the browser put it.

pandoc's own slides give a figure or a table a slide to itself, so it converts the equations alone.
"""

import base64
import io
from collections import defaultdict
from collections.abc import Iterator, Mapping
from copy import deepcopy
from pathlib import Path
from typing import Any

from lxml import etree
from PIL import Image
from playwright.sync_api import Browser, Page
from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE

from coursekit.files import replace_own_file
from coursekit.slides.browser import show
from coursekit.slides.equations import office_equations
from coursekit.slides.page import STATIC
from coursekit.slides.pptx_steps import timing
from coursekit.slides.pptx_text import OFFICE_2010, fill_text, pixels

_SIZE = (1280, 720)
_TITLE_ONLY = 5  # among python-pptx's layouts
_CHOICES = "http://schemas.openxmlformats.org/markup-compatibility/2006"
Box = dict[str, Any]  # as boxes.js describes it


def write_powerpoint(browser: Browser, deck: Path, *, force: bool = False) -> Path:
    """A .pptx beside the deck."""
    presentation = _widescreen()
    viewport: Any = dict(zip(("width", "height"), _SIZE, strict=True))
    with browser.new_page(viewport=viewport, device_scale_factor=2) as page:
        show(page, deck, "?print-pdf")
        slides = page.evaluate((STATIC / "boxes.js").read_text(encoding="utf-8"))
        boxes = (box for slide in slides for box in slide["boxes"])
        equations = office_equations(tex for box in boxes for tex in _formulas(box))
        for slide in slides:
            _add_slide(presentation, slide, page, equations)
        presentation.core_properties.title = page.title()
    presentation.save(content := io.BytesIO())
    replace_own_file(deck.with_suffix(".pptx"), content.getvalue(), force=force)
    return deck.with_suffix(".pptx")


def _widescreen() -> Any:
    presentation = Presentation()
    stretch = pixels(_SIZE[0]) / (presentation.slide_width or 1)
    presentation.slide_width, presentation.slide_height = map(pixels, _SIZE)
    for template in (presentation.slide_master, *presentation.slide_layouts):
        for place in template.element.xpath(".//p:sp//a:xfrm"):
            place.x, place.cx = round(place.x * stretch), round(place.cx * stretch)
    properties = presentation.core_properties  # those of python-pptx's template name its author
    properties.author = properties.last_modified_by = properties.comments = ""
    return presentation


def _add_slide(presentation: Any, measured: Box, page: Page, equations: Mapping[str, Any]) -> None:
    slide = presentation.slides.add_slide(presentation.slide_layouts[_TITLE_ONLY])
    _paint(slide.background.fill, measured["fill"])
    slide.notes_slide.notes_text_frame.text = measured["notes"]
    steps, with_maths = defaultdict(list), []
    for box in measured["boxes"]:
        if box["kind"] == "picture":
            shape = _add_picture(slide, box, page)
        elif box["kind"] == "table":
            shape = _add_table(slide, box, equations)
        else:
            shape = _add_text(slide, box, equations)
        if any(_formulas(box)):
            with_maths.append((shape, box))
        if box["step"] >= 0:
            steps[box["step"]].append(shape.shape_id)
    for shape, box in with_maths:
        _offer_both(shape, _add_picture(slide, box, page))
    if steps:
        slide.element.append(timing(steps[step] for step in sorted(steps)))


def _add_text(slide: Any, box: Box, equations: Mapping[str, Any]) -> Any:
    shape = slide.shapes.title if box["kind"] == "title" else slide.shapes.add_textbox(0, 0, 0, 0)
    shape.left, shape.top, shape.width, shape.height = map(pixels, box["place"])
    _paint(shape.fill, box["fill"])
    frame = shape.text_frame
    frame.word_wrap, frame.auto_size = True, MSO_AUTO_SIZE.NONE
    frame.vertical_anchor, frame.margin_right = MSO_ANCHOR.MIDDLE, 0
    frame.margin_left, frame.margin_top = map(pixels, box["padding"])
    frame.margin_bottom = frame.margin_top
    fill_text(frame, box["paragraphs"], equations)
    return shape


def _add_table(slide: Any, box: Box, equations: Mapping[str, Any]) -> Any:
    def edges(axis: int) -> list[int]:
        starts = {round(cell["place"][axis]) for cell in box["cells"]}
        return [*sorted(starts), round(box["place"][axis + 2])]

    xs, ys = edges(0), edges(1)
    shape = slide.shapes.add_table(len(ys) - 1, len(xs) - 1, *map(pixels, box["place"]))
    stretch = min(1.2, box["room"] / xs[-1])  # for a wider font than the deck's
    shape.left -= pixels((stretch - 1) * xs[-1] / 2)
    table = shape.table
    table.first_row = table.horz_banding = False
    for n, column in enumerate(table.columns):
        column.width = pixels(stretch * (xs[n + 1] - xs[n]))
    for n, row in enumerate(table.rows):
        row.height = pixels(ys[n + 1] - ys[n])
    for measured in box["cells"]:
        left, top, width, height = measured["place"]
        rows = [n for n, y in enumerate(ys) if round(top) <= y < top + height - 3]
        columns = [n for n, x in enumerate(xs) if round(left) <= x < left + width - 3]
        cell = table.cell(rows[0], columns[0])
        if len(rows) * len(columns) > 1:
            cell.merge(table.cell(rows[-1], columns[-1]))
        _paint(cell.fill, measured["fill"] or "ffffff")
        cell.vertical_anchor = MSO_ANCHOR.MIDDLE
        cell.margin_left = cell.margin_right = pixels(6)
        fill_text(cell.text_frame, measured["paragraphs"], equations)
    return shape


def _add_picture(slide: Any, box: Box, page: Page) -> Any:
    """A PNG or JPEG goes in as it is, and anything else as the browser drew it."""
    kind, _, encoded = box["file"].partition(";base64,")
    if kind in ("data:image/png", "data:image/jpeg"):
        content = base64.b64decode(encoded)
    else:
        content = page.locator(f"[data-box='{box['id']}']").screenshot()
    left, top, width, height = box["place"]
    across, down = Image.open(io.BytesIO(content)).size
    scale = min(width / across, height / down)
    across, down = round(across * scale), round(down * scale)
    place = (left + (width - across) / 2, top + (height - down) / 2, across, down)
    picture = slide.shapes.add_picture(io.BytesIO(content), *map(pixels, place))
    picture._element.nvPicPr.cNvPr.set("descr", box["alt"])
    return picture


def _offer_both(shape: Any, picture: Any) -> None:
    """As PowerPoint saves an equation: with a picture, for programs that cannot edit it."""
    picture._element.nvPicPr.cNvPr.set("id", str(shape.shape_id))
    both = etree.Element(f"{{{_CHOICES}}}AlternateContent", nsmap={"mc": _CHOICES})
    # Under the usual prefix, a14, LibreOffice takes this branch and drops equations inside text.
    choice = etree.SubElement(
        both, f"{{{_CHOICES}}}Choice", Requires="office", nsmap={"office": OFFICE_2010}
    )
    choice.append(deepcopy(shape._element))
    etree.SubElement(both, f"{{{_CHOICES}}}Fallback").append(picture._element)
    shape._element.getparent().replace(shape._element, both)


def _paint(fill: Any, colour: str | None) -> None:
    if colour:
        fill.solid()
        fill.fore_color.rgb = RGBColor.from_string(colour)


def _formulas(box: Box) -> Iterator[str]:
    for holder in (box, *box["cells"]):
        for paragraph in holder["paragraphs"]:
            yield from (run["text"] for run in paragraph["runs"] if run.get("maths"))
