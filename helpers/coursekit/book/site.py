"""Putting the editions, their decks and their shared files together as one site."""

import json
import multiprocessing
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from joblib import cpu_count

from coursekit.book import finishing
from coursekit.book.pages import Page, edition_of, edition_pages
from coursekit.book.practice import page as practice
from coursekit.book.practice.runtime import Runtime
from coursekit.book.repository import repository_links
from coursekit.build.lesson import saved_lesson
from coursekit.files import own_files, remove_own_file, replace_own_file
from coursekit.slides.deck import deck_html
from coursekit.slides.fonts import repertoire, subset
from coursekit.slides.page import MATHJAX
from coursekit.source.course import Course
from coursekit.source.editions import course_for, languages_of
from coursekit.source.languages import ORIGINAL, Language, language
from coursekit.source.paths import edition_folder, name_of
from wordspace.support.locations import DOCS, NOTEBOOKS, chinese_font

_STATIC = Path(__file__).parent / "static"
_TEMPLATES = Environment(
    loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined, trim_blocks=True
)
_MATHS_FONTS = "output/chtml/fonts/woff-v2"
Files = dict[str, bytes]


def build_site(
    lessons: list[Path],
    folder: Path,
    *,
    force: bool = False,
    runtime: Runtime | None = None,
    course: Course | None = None,
) -> Path:
    """Write the book, and return its front page. Its exercises run only with a `runtime`."""
    runtime, course = runtime or Runtime(), course or course_for(lessons[0])
    written = {code for source in lessons for code in languages_of(source)}
    codes = [code for code in course.languages if code in written] or course.languages[:1]
    languages = [language(code, course.sources) for code in codes]
    files = dict(_shared_files(course)) | practice.shared_files(runtime)
    # joblib's own pool takes a worker's caches for a leak, and replaces the worker with a warning.
    with ProcessPoolExecutor(min(cpu_count(), 8), multiprocessing.get_context("spawn")) as pool:
        jobs = []
        for lang in languages:
            jobs.append(pool.submit(_edition, lessons, lang, languages, runtime, course))
        for lang in languages:
            prefix = _prefix(lang, languages)
            jobs += [pool.submit(_deck, source, lang, prefix, course) for source in lessons]
        for job in jobs:
            files |= job.result()
    for name in _left_over(folder, files):
        remove_own_file(folder / name, force=force, root=folder)
    for name, content in files.items():
        replace_own_file(folder / name, content, force=force, root=folder)
    return folder / "index.html"


def _left_over(folder: Path, files: Files) -> list[str]:
    """What an earlier book had there and this one has not, such as a lesson's solutions."""
    ours = own_files(folder)
    # A deck or a handout may have been written at the top too. A lesson's page has its notebook.
    lessons = {Path(name).stem for name in ours if name.endswith(".ipynb")}
    pages = {f"{lesson}{suffix}" for lesson in lessons for suffix in (".html", ".ipynb")}
    return [name for name in ours if name not in files and ("/" in name or name in pages)]


def _prefix(lang: Language, editions: list[Language]) -> str:
    return "" if lang == editions[0] else f"{lang.code}/"


def _deck(source: Path, lang: Language, prefix: str, course: Course) -> Files:
    code = edition_of(source, lang)
    html = deck_html(source, code, saved_lesson(source, code), course)
    return {f"{prefix}slides/{name_of(source)}.html": html.encode()}


def _addresses(pages: list[Page], prefix: str, lang: Language, course: Course) -> dict[Path, str]:
    """By each file that a link may name: in either language, and in our course or its copy."""
    addresses: dict[Path, str] = {}
    for page in pages:
        is_manual = page.origin.suffix == ".md" and not page.lesson
        kind = "" if page.kind == "lesson" else page.kind
        names = [page.origin]
        for top in (NOTEBOOKS, course.folder) if page.lesson or is_manual else []:
            home = top.parent / DOCS.name if is_manual else top / kind
            names += [edition_folder(home, c) / page.origin.name for c in (ORIGINAL, lang.code)]
        addresses |= dict.fromkeys(names, f"{prefix}{page.name}.html")
    return addresses


def _edition(
    lessons: list[Path], lang: Language, editions: list[Language], runtime: Runtime, course: Course
) -> Files:
    pages, prefix, index = edition_pages(lessons, lang, course), _prefix(lang, editions), []
    addresses, files = _addresses(pages, prefix, lang, course), Files()
    for page in pages:
        root = "../" * addresses[page.origin].count("/")
        if page.kind == "exercises":
            files |= practice.furnish(page, pages, lang, runtime, root)
        finishing.name_headings(page)
        finishing.redirect_links(page, addresses, root)
        finishing.let_wide_things_scroll(page)
        files |= finishing.take_out_media(page, root)
        if page.kind != "solutions":
            index += [
                (f"{page.name}.html#{s.anchor}", page.title, s.heading, s.defined, s.text)
                for s in finishing.sections(page)
            ]
        if page.lesson:
            files[f"{prefix}{page.name}.ipynb"] = page.notebook or page.origin.read_bytes()
        others = [
            (other, f"{root}{_prefix(other, editions)}") for other in editions if other != lang
        ]
        html = _render(page, pages, lang, others, root, root + prefix, course)
        files[addresses[page.origin]] = html
    text = json.dumps(index, ensure_ascii=False)
    files[f"{prefix}search-index.js"] = f"window.searchIndex = {text};\n".encode()
    # For a machine that has no font of its own for this script. Others never load it.
    font = lang.font or chinese_font()
    used = {c for page in pages for c in page.body.get_text() + "".join(lang.labels.values())}
    used |= {c for other in editions for c in other.name} | set(course.title(lang.code))
    scripts = (files[name] for name in files if name.startswith("media/") and name.endswith(".js"))
    used |= set(b"".join(scripts).decode())
    files[f"{prefix}spare.woff"] = subset(font, {c for c in used & repertoire(font) if c > "\xff"})
    return files


def _render(
    page: Page,
    pages: list[Page],
    lang: Language,
    others: list[tuple[Language, str]],
    root: str,
    home: str,
    course: Course,
) -> bytes:
    """`root` leads from the page to the site's top, and `home` to its edition's."""
    lessons = [other for other in pages if other.kind == "lesson"]
    at = next((n for n, other in enumerate(lessons) if other.lesson == page.lesson), None)
    html = _TEMPLATES.get_template("page.html").render(
        page=page,
        pages=pages,
        lessons=lessons,
        parts={other.kind: other for other in pages if page.lesson and other.lesson == page.lesson},
        before=lessons[at - 1] if at else None,
        after=lessons[at + 1] if at is not None and at + 1 < len(lessons) else None,
        lang=lang,
        say=lang.say,
        others=others,
        root=root,
        home=home,
        title=course.title(lang.code),
        logo=course.logo and root + _logo_name(course.logo),
        repository=course.repository,
        outward=repository_links(page, course, lang),
    )
    return html.encode()


def _logo_name(logo: Path) -> str:
    return f"static/logo{logo.suffix.lower()}"


def _shared_files(course: Course) -> Iterator[tuple[str, bytes]]:
    if course.logo:
        yield _logo_name(course.logo), course.logo.read_bytes()
    for path in _STATIC.iterdir():
        yield f"static/{path.name}", path.read_bytes()
    for path in [MATHJAX / "tex-chtml-full.js", *(MATHJAX / _MATHS_FONTS).iterdir()]:
        yield f"static/mathjax/{path.relative_to(MATHJAX).as_posix()}", path.read_bytes()
