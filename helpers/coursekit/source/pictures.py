"""An author's pictures go inside the notebook, so that it shows them wherever it is copied."""

import base64
import mimetypes
import re
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import unquote, urlsplit

from nbformat import NotebookNode

from coursekit.source.editions import place_in

_CODE_OR_PICTURE = re.compile(
    r"""(?xs) ```toml (?P<settings>.+?\n) ```
    | (?P<ticks>`+|~{3,}) .+? (?P=ticks) | <!--.*?-->
    | (?P<lead> !\[(?:[^][]|\[[^][]*\])*\]\([ ]*
              | (?<![^\n])[ ]*\[[^]\n]+\]:[ ]*(?=\S+\.(?i:png|jpe?g|gif|svg|webp)\b) )
      (?P<address> <[^>\n]+> | (?:[^\s()]|\([^\s()]*\))+ )
    | (?P<tag> <img\s[^>]*?\bsrc=\\?(?P<quote>["']?) )
      (?P<src> (?:(?<=["'])[^"'\\]+|[^\s"'>]+) )"""
)


def embed_pictures(
    cells: Iterable[NotebookNode], source: Path, lang: str, *, required: bool = True
) -> None:
    """Each is read from the source's folder. One on the web stays a link."""

    def embed(match: re.Match[str]) -> str:
        if match["settings"]:  # a hint or an option may have one
            return f"```toml{_CODE_OR_PICTURE.sub(embed, match['settings'])}```"
        address = (match["address"] or match["src"] or "").strip("<>")
        if not address or len(urlsplit(address).scheme) > 1:  # one letter is a Windows drive
            return match[0]
        path = source.parent / unquote(address)
        if not (picture := picture_url(path)):
            if not required:
                return match[0]
            raise place_in(source, lang, address).mistake(
                f"there is no picture {path}. Put it there, or correct its name."
            )
        return f"{match['lead'] or match['tag']}{picture}"

    for cell in cells:
        if cell.cell_type == "markdown":
            cell.source = _CODE_OR_PICTURE.sub(embed, cell.source)


def picture_url(path: Path) -> str | None:
    """None if that is not a picture's file."""
    kind = mimetypes.guess_type(path)[0] or ""
    is_picture = path.is_file() and kind.startswith("image/")
    return data_url(kind, path.read_bytes()) if is_picture else None


def data_url(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"
