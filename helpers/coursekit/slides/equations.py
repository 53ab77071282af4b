"""LaTeX as the equations that Office edits, by way of pandoc."""

import io
import json
import shutil
import subprocess
from collections.abc import Iterable
from typing import Any
from zipfile import ZipFile

from lxml import etree
from pptx.oxml.ns import qn

from coursekit import CourseError

MATHS = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_PARAGRAPH = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}p"


def find_pandoc() -> str:
    if not (pandoc := shutil.which("pandoc")):
        raise CourseError(
            "--pptx needs pandoc for the equations. Install it (on Windows: winget install "
            "JohnMacFarlane.Pandoc), and open a new terminal."
        )
    return pandoc


def office_equations(formulas: Iterable[str]) -> dict[str, Any]:
    """Each formula's `oMath` element. One that pandoc cannot read is left out."""
    if not (distinct := sorted(set(formulas))):
        return {}
    document = json.loads(_pandoc("markdown", "json", b""))  # it names pandoc's own version
    document["blocks"] = [
        {"t": "Para", "c": [{"t": "Math", "c": [{"t": "DisplayMath"}, tex]}]} for tex in distinct
    ]
    with ZipFile(io.BytesIO(_pandoc("json", "docx", json.dumps(document).encode()))) as file:
        paragraphs = etree.fromstring(file.read("word/document.xml")).iter(_PARAGRAPH)
    found = [paragraph.find(f".//{MATHS}oMath") for paragraph in paragraphs]
    return {tex: each for tex, each in zip(distinct, found, strict=True) if each is not None}


def set_type(equation: Any, size: int, colour: str) -> None:
    """`size` is in hundredths of a point."""
    for text in equation.iter(f"{MATHS}t"):
        look = etree.Element(qn("a:rPr"), sz=str(size))
        etree.SubElement(etree.SubElement(look, qn("a:solidFill")), qn("a:srgbClr"), val=colour)
        etree.SubElement(look, qn("a:latin"), typeface="Cambria Math")
        text.addprevious(look)


def _pandoc(source: str, target: str, content: bytes) -> bytes:
    command = [find_pandoc(), "--from", source, "--to", target, "--output", "-"]
    done = subprocess.run(command, input=content, capture_output=True, check=False)
    if done.returncode:
        raise CourseError(f"pandoc failed: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout
