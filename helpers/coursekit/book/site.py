"""Putting the editions, their decks and their shared files together as one site."""

import json
import multiprocessing
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from joblib import cpu_count

from coursekit.book import finishing
from coursekit.book.pages import Page, edition_of, edition_pages, saved_lesson
from coursekit.book.practice import page as practice
from coursekit.book.practice.runtime import Runtime
from coursekit.files import own_files, remove_own_file, replace_own_file
from coursekit.slides.deck import deck_html
from coursekit.slides.fonts import repertoire, subset
from coursekit.slides.page import MATHJAX
from coursekit.source.editions import language_of, languages_of
from coursekit.source.languages import ORIGINAL, Language
from coursekit.source.paths import name_of, notebook_path, with_appendices
from wordspace.support.locations import DOCS, chinese_font

_STATIC = Path(__file__).parent / "static"
_TEMPLATES = Environment(
    loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined, trim_blocks=True
)
_MATHS_FONTS = "output/chtml/fonts/woff-v2"
Files = dict[str, bytes]


def build_site(
    lessons: list[Path], folder: Path, *, force: bool = False, runtime: Runtime | None = None
) -> Path:
    """Write the book, and return its front page. Its exercises run only with a `runtime`."""
    runtime = runtime or Runtime()
    editions = {code: language_of(s, code) for s in lessons for code in languages_of(s)}
    languages = [*editions.values()]
    files = dict(_shared_files()) | practice.shared_files(runtime)
    # joblib's own pool takes a worker's caches for a leak, and replaces the worker with a warning.
    with ProcessPoolExecutor(min(cpu_count(), 8), multiprocessing.get_context("spawn")) as pool:
        jobs = [pool.submit(_edition, lessons, lang, languages, runtime) for lang in languages]
        jobs += [pool.submit(_deck, source, lang) for lang in languages for source in lessons]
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


def _prefix(lang: Language) -> str:
    return "" if lang.code == ORIGINAL else f"{lang.code}/"


def _deck(source: Path, lang: Language) -> Files:
    code = edition_of(source, lang)
    html = deck_html(source, code, saved_lesson(source, code))
    return {f"{_prefix(lang)}slides/{name_of(source)}.html": html.encode()}


def _edition(
    lessons: list[Path], lang: Language, editions: list[Language], runtime: Runtime
) -> Files:
    pages, prefix, index = edition_pages(lessons, lang), _prefix(lang), []
    files: Files = {}
    addresses = {page.origin: f"{prefix}{page.name}.html" for page in pages}
    for source in with_appendices(lessons):  # the glossary links to the English notebooks
        addresses[notebook_path(source)] = addresses[
            notebook_path(source, edition_of(source, lang))
        ]
    addresses |= {DOCS / p.origin.name: addresses[p.origin] for p in pages if p.headings}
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
        others = [(other, f"{root}{_prefix(other)}") for other in editions if other != lang]
        files[addresses[page.origin]] = _render(page, pages, lang, others, root, root + prefix)
    text = json.dumps(index, ensure_ascii=False)
    files[f"{prefix}search-index.js"] = f"window.searchIndex = {text};\n".encode()
    # For a machine that has no font of its own for this script. Others never load it.
    font = lang.font or chinese_font()
    used = {c for page in pages for c in page.body.get_text() + "".join(lang.labels.values())}
    used |= {c for other in editions for c in other.name}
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
    )
    return html.encode()


def _shared_files() -> Iterator[tuple[str, bytes]]:
    for path in _STATIC.iterdir():
        yield f"static/{path.name}", path.read_bytes()
    for path in [MATHJAX / "tex-chtml-full.js", *(MATHJAX / _MATHS_FONTS).iterdir()]:
        yield f"static/mathjax/{path.relative_to(MATHJAX).as_posix()}", path.read_bytes()
