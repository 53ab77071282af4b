"""What holds for every lesson's exercises. Choose one lesson with -k 02."""

import ast
import itertools
import random
import re
import shutil
from functools import cache

import nbformat
import pytest

from coursekit.build.kernel import execute
from coursekit.build.saving import STAMP
from coursekit.exercises.build import KINDS, linked_notebook
from coursekit.exercises.reference import Reference
from coursekit.exercises.source import exercises_of, read_sheet
from coursekit.grading.confinement import Confinement
from coursekit.grading.marking import mark
from coursekit.grading.work import Work
from coursekit.source.editions import edition_cells
from coursekit.source.paths import all_sources, name_of, notebook_path
from wordspace.course.exercises.learner import unpack
from wordspace.course.exercises.verdicts import Key, figure, judge
from wordspace.language import LANGUAGES

each_lesson = pytest.mark.parametrize(
    "source", [pytest.param(exercises_of(s), id=name_of(s)[:2]) for s in all_sources()[1:]]
)
FREE_HELPERS = {"tokenize", "tr", "datasets", "display"}
DRAWS = {"en": 40, "zh": 8}  # the editions share their values
sheet_of = cache(read_sheet)


def saved(source, kind="exercises", lang="en"):
    return nbformat.read(notebook_path(source, lang, kind), as_version=4)


def packed_checks(notebook):
    [setup] = [cell for cell in notebook.cells if cell.id == "setup"]
    return unpack(setup.source.split('"""')[1])


def saved_keys(source, lang):
    return {
        name: Key(**task["key"])
        for name, task in packed_checks(saved(source, lang=lang))["tasks"].items()
    }


@each_lesson
def test_there_are_six_exercises_with_hints_reasons_and_hidden_checks(source):
    exercises = sheet_of(source).exercises
    assert len(exercises) >= 6
    for exercise in exercises:
        assert exercise.explanation, exercise.name
        assert exercise.settings.hints or exercise.settings.kind != "code", exercise.name
        assert exercise.hidden or not exercise.functions or exercise.settings.helpers, exercise.name


@each_lesson
def test_a_task_is_built_from_a_blank_cell_for_partial_credit_and_no_shortcut(source):
    settings = [exercise.settings for exercise in sheet_of(source).exercises]
    assert any(len(each.part_points) >= 2 and each.forbid for each in settings)


@each_lesson
def test_no_solution_leaves_its_task_to_the_library(source):
    code = [cell.source for cell in edition_cells(source) if cell.cell_type == "code"]
    imported = {
        alias.asname or alias.name
        for node in ast.walk(ast.parse("\n".join(code)))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("wordspace")
        for alias in node.names
        if not FREE_HELPERS & {alias.name, *node.module.split(".")}
    }
    exercises = sheet_of(source).exercises
    projects = [exercise for exercise in exercises if exercise.settings.helpers]
    assert projects == (exercises[-1:] if name_of(source).startswith("08") else [])
    for exercise in exercises[: len(exercises) - len(projects)]:
        names = {n.id for n in ast.walk(ast.parse(exercise.solution)) if isinstance(n, ast.Name)}
        helpers = set(re.findall(r"\b(?:ws|wordspace)\.(\w+)", exercise.solution))
        assert (helpers - FREE_HELPERS) | (names & imported) == set(), exercise.name


@each_lesson
def test_the_notebooks_are_built_from_todays_source(source):
    """The keys come from running code, so the test of the answers holds them fresh."""
    for kind in KINDS:
        for lang in LANGUAGES:
            old = saved(source, kind, lang)
            new = linked_notebook(sheet_of(source, lang), saved_keys(source, lang), kind)
            assert packed_checks(old) == packed_checks(new), "run `wordspace build`"
            nbformat.validate(old)
            lesson = re.search(r"\]\((.+?)\)", old.cells[0].source)[1]
            lesson = (notebook_path(source, lang, kind).parent / lesson).resolve()
            assert lesson == notebook_path(source.with_name("lesson.md"), lang)
            for notebook in (old, new):  # zlib's bytes differ between its builds
                notebook.cells = [cell for cell in notebook.cells if cell.id != "setup"]
            del old.metadata[STAMP]
            assert old == new, "run `wordspace build`"


@pytest.mark.slow
@each_lesson
@pytest.mark.parametrize("lang", LANGUAGES)
def test_solutions_earn_full_marks_and_wrong_answers_their_messages(source, lang):
    reference, visible, faults = Reference(sheet_of(source, lang)), saved_keys(source, lang), []
    checked = [e for e in reference.sheet.exercises if not e.settings.written]
    for exercise in checked:
        messages = exercise.settings.messages
        # A check with no key is the same in grading, below, and a project is slow to run twice.
        if visible[exercise.name] != Key():
            trace = reference.traces(exercise, exercise.solution)[0]
            assert judge(trace, visible[exercise.name], messages).passed, exercise.name
        seen_at_once = 0
        for name, answer in exercise.settings.wrong_answers.items():
            at_once, graded = reference.verdicts(exercise, answer)
            seen_at_once += not at_once.passed
            if graded.passed or graded.mistake != name:
                faults.append((exercise.name, name, graded))
        assert seen_at_once >= (2 if exercise.functions else 1), exercise.name
    assert faults == []

    solved = Work(lang, {e.name: [e.solution] for e in checked}, set())
    result = mark("", solved, reference, Confinement(enabled=bool(shutil.which("bwrap"))))
    verdicts = {exercise.name: result.marks[exercise.name].verdict for exercise in checked}
    assert {name: verdict for name, verdict in verdicts.items() if not verdict.passed} == {}
    assert result.status == "ok"


@pytest.mark.slow
@each_lesson
@pytest.mark.parametrize("lang", LANGUAGES)
def test_with_any_students_values_solutions_pass_and_mistakes_are_told_apart(source, lang):
    varying = [e for e in sheet_of(source, lang).exercises if e.settings.vary]
    if not varying:
        pytest.skip("nothing in this sheet varies")
    draws = [{} for _ in range(DRAWS[lang])]
    for exercise in varying:
        vary = exercise.settings.vary
        combinations = list(itertools.product(*vary.values()))
        random.Random(0).shuffle(combinations)
        for draw, values in zip(draws, combinations, strict=False):
            draw[exercise.name] = dict(zip(vary, values, strict=True))
    base, faults = Reference(sheet_of(source, lang)), []
    for draw in filter(None, draws):
        reference = base.varied(draw)
        for exercise in (e for e in reference.sheet.exercises if e.name in draw):
            answers = {"": exercise.solution} | exercise.settings.wrong_answers
            for name, answer in answers.items() if not exercise.settings.written else ():
                _, graded = reference.verdicts(exercise, answer)
                if graded.passed == bool(name) or graded.mistake != name:
                    faults.append((exercise.name, exercise.values, name, graded.mistake))
    assert faults == []


@pytest.mark.slow
@each_lesson
def test_the_untouched_notebook_runs_to_its_end_and_earns_nothing(source, tmp_path):
    notebook = saved(source, lang="zh")
    execute(notebook, tmp_path, source.name)
    outputs = {cell.id: cell.outputs for cell in notebook.cells if cell.cell_type == "code"}
    assert [o.text for each in outputs.values() for o in each if o.get("name") == "stderr"] == []
    for exercise in (e for e in sheet_of(source).exercises if not e.settings.written):
        assert outputs[f"check-{exercise.name}"][-1].data["text/plain"] == "○ 未作答。"
    total = outputs["total"][0].data["text/plain"]
    assert total.startswith(f"得分：0（满分 {figure(sheet_of(source).points)}）")
