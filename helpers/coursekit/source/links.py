"""The row of links that joins a course's notebooks."""

import posixpath
from pathlib import Path

from coursekit.source.editions import course_for, language_of, published_languages
from coursekit.source.folder import APPENDIX, EXERCISES, LESSON
from coursekit.source.paths import course_of, lessons_of, name_of, notebook_path


def link_line(source: Path, lang: str, kind: str = "") -> str:
    """To the lessons before and after, this lesson's other notebooks and its other editions."""
    course, lesson = course_for(source), source.with_name(LESSON)
    lessons = lessons_of(course) if name_of(lesson) in course.lessons else course_of(source)
    say, at = language_of(source, lang).say, lessons.index(lesson)
    before, after = (lessons[:at], lessons[at + 1 :]) if source == lesson else ([lesson], [])

    def title(other: Path) -> str:
        return say("Lesson {}", int(name_of(other)[:2]))

    targets = {f"← {title(other)}": notebook_path(other, lang) for other in before[-1:]}
    is_withheld = kind == "exercises" and not course.shows_solutions(name_of(lesson))
    if source.name != APPENDIX and source.with_name(EXERCISES).is_file() and not is_withheld:
        label = "Solutions" if kind == "exercises" else "Exercises"
        targets[say(label)] = notebook_path(lesson, lang, label.lower())
    if source == lesson and source.with_name(APPENDIX).is_file():
        targets[say("Appendix")] = notebook_path(source.with_name(APPENDIX), lang)
    for other in (other for other in published_languages(source) if other != lang):
        targets[language_of(source, other).name] = notebook_path(source, other, kind)
    targets |= {f"{title(other)} →": notebook_path(other, lang) for other in after[:1]}
    here = notebook_path(source, lang, kind).parent.as_posix()
    return " · ".join(
        f"[{label}]({posixpath.relpath(target.as_posix(), here)})"
        for label, target in targets.items()
    )
