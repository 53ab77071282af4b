"""Finding work that matches the solutions. Like `likeness`, it is a prompt to look."""

from collections.abc import Iterable

from coursekit.exercises.source import Exercise, Sheet
from coursekit.grading.handins import Handin, tidy
from coursekit.grading.likeness import follows
from coursekit.grading.results import Result


def matching_solutions(result: Result, sheet: Sheet) -> list[str]:
    """The exercises whose answer is the solution, but for names and comments."""
    found = []
    for exercise in (e for e in sheet.exercises if e.name in result.marks):
        mark, is_code = result.marks[exercise.name], not exercise.settings.written
        solution = exercise.solution if is_code else _explanation(exercise)
        given = (exercise.heading.source, exercise.stub, *exercise.given)
        if follows(mark.code if is_code else mark.prose, solution, given, is_code=is_code):
            found.append(exercise.name)
    return found


def has_explanations(handins: Iterable[Handin], sheet: Sheet) -> bool:
    """Only the solution notebook has them as cells of its own."""
    explanations = {tidy(cell.source) for e in sheet.exercises for cell in e.explanation}
    cells = (cell for handin in handins for cell in handin.cells)
    return any(cell.id.startswith("given-") and cell.text in explanations for cell in cells)


def _explanation(exercise: Exercise) -> str:
    return "\n\n".join(cell.source for cell in exercise.explanation)
