"""Filling a PowerPoint text box or table cell with the paragraphs that boxes.js measured."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any

from lxml import etree
from pptx.dml.color import RGBColor
from pptx.enum.text import PP_ALIGN
from pptx.oxml.ns import qn
from pptx.util import Emu

from coursekit.slides.equations import MATHS, set_type

OFFICE_2010 = "http://schemas.microsoft.com/office/drawing/2010/main"
_ALIGNMENTS = {"center": PP_ALIGN.CENTER, "right": PP_ALIGN.RIGHT}


def pixels(length: float) -> Emu:
    return Emu(round(length * 9525))


def fill_text(frame: Any, paragraphs: list[dict[str, Any]], equations: Mapping[str, Any]) -> None:
    """A formula that is not among the equations stands as its LaTeX."""
    for n, measured in enumerate(paragraphs):
        paragraph = frame.add_paragraph() if n else frame.paragraphs[0]
        paragraph.alignment = _ALIGNMENTS.get(measured["align"], PP_ALIGN.LEFT)
        paragraph.space_before = pixels(measured["above"])
        if measured["depth"]:
            _indent(paragraph._p.get_or_add_pPr(), measured)
        for run in measured["runs"]:
            if run.get("maths") and run["text"] in equations:
                _add_equation(paragraph._p, run, equations[run["text"]])
            elif run["text"] == "\n":
                paragraph.add_line_break()
            else:
                _add_run(paragraph, run)


def _indent(properties: Any, measured: dict[str, Any]) -> None:
    step = pixels(1.15 * measured["size"])
    properties.set("marL", str(step * measured["depth"]))
    if measured["marker"]:
        properties.set("indent", str(-step))
    if measured["marker"] == "ul":
        etree.SubElement(properties, qn("a:buChar"), char="•")
    elif measured["marker"] == "ol":
        etree.SubElement(properties, qn("a:buAutoNum"), type="arabicPeriod")


def _add_run(paragraph: Any, measured: dict[str, Any]) -> None:
    run = paragraph.add_run()
    run.text = measured["text"]
    run.font.size = pixels(measured["size"])
    run.font.bold, run.font.italic = measured["bold"], measured["italic"]
    run.font.color.rgb = RGBColor.from_string(measured["colour"])
    if measured["mono"]:
        run.font.name = "Courier New"
    if measured["raised"]:
        run.font._element.set("baseline", str(30_000 * measured["raised"]))
    if measured["link"]:
        run.hyperlink.address = measured["link"]


def _add_equation(paragraph: Any, measured: dict[str, Any], equation: Any) -> None:
    holder = etree.SubElement(paragraph, f"{{{OFFICE_2010}}}m")
    if measured["display"]:
        holder = etree.SubElement(holder, f"{MATHS}oMathPara")
    holder.append(equation := deepcopy(equation))
    set_type(equation, pixels(measured["size"]).centipoints, measured["colour"])
