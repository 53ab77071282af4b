"""A deck as a PowerPoint file, and as a handout without its answers."""

import shutil
import subprocess

import pytest
from lxml import etree
from pptx import Presentation

from coursekit import CourseError
from coursekit.slides.browser import print_handout
from coursekit.slides.equations import MATHS, office_equations
from coursekit.slides.powerpoint import write_powerpoint

pytestmark = pytest.mark.slow
SLIDES = r"""# 绿茶
A subtitle

## Is <b>tea</b> & coffee alike?
- One **strong** point
- Another

. . .

Oolong is the answer.
???
Wait for $x^2$ hands.

## A formula, and a figure
The share is $\frac{c}{N}$ here.

. . .

Mocha follows.
|||
{{figure tea}}

## A table and code
{{output tea 2}}
{{code tea}}
"""


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"needs {program}")


@needs("pandoc")
def test_powerpoint_gets_real_text_tables_equations_notes_and_steps(browser, deck):
    path = write_powerpoint(browser, deck(SLIDES))
    slides = title, question, formula, table = [*Presentation(path).slides]
    assert [slide.shapes.title.text for slide in slides[:2]] == ["绿茶", "Is tea & coffee alike?"]
    assert title.shapes[1].text == "A subtitle"

    _, points, answer = question.shapes
    assert points.text == "One strong point\nAnother"
    assert len(points.element.xpath(".//a:buChar")) == 2
    assert [run.font.bold for run in points.text_frame.paragraphs[0].runs] == [False, True, False]
    assert question.element.xpath(".//p:spTgt/@spid") == [str(answer.shape_id)]
    assert question.notes_slide.notes_text_frame.text == "Wait for $x^2$ hands."

    [fraction] = formula.element.iter(f"{MATHS}f")
    assert [text.text for text in fraction.iter(f"{MATHS}t")] == ["c", "N"]
    assert b"The share is " in etree.tostring(formula.element)
    [figure] = [shape for shape in formula.shapes if hasattr(shape, "image")]
    assert figure.image.size == (700, 400)
    assert figure.width / figure.height == pytest.approx(7 / 4, abs=0.01)

    _, printed, code = table.shapes
    assert [cell.text for cell in printed.table.iter_cells()] == ["价格", "$a$ <b>"]
    assert code.text == "first = 1\nif first:\n    second = 2"


@needs("pandoc")
def test_an_edited_powerpoint_file_is_kept(browser, deck):
    path = write_powerpoint(browser, html := deck("## One\nA"))
    path.write_bytes(b"mine")
    with pytest.raises(CourseError, match="--force"):
        write_powerpoint(browser, html)
    assert path.read_bytes() == b"mine"


@needs("pandoc")
def test_a_formula_that_pandoc_cannot_read_does_not_shift_the_others():
    found = office_equations(["a", r"b \nonsense{", "c"])
    assert {tex: "".join(each.itertext()) for tex, each in found.items()} == {"a": "a", "c": "c"}


@needs("pdftotext")
@pytest.mark.parametrize("answers", [True, False])
def test_a_handout_can_leave_out_the_answers_and_no_other_step(browser, deck, answers):
    handout = print_handout(browser, deck(SLIDES), answers=answers)
    text = subprocess.check_output(["pdftotext", handout, "-"], encoding="utf-8")
    assert "Another" in text and "Mocha" in text
    assert ("Oolong" in text) == answers
