"""A slide's steps as PowerPoint's "Appear" animation, which python-pptx does not write."""

from collections.abc import Iterable
from itertools import count
from typing import Any

from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls


def timing(steps: Iterable[list[int]]) -> Any:
    """Each step lists the ids of the shapes that one click shows."""
    ids = count(3)

    def node(children: str, delay: str = "0", attributes: str = "") -> str:
        return (
            f'<p:par><p:cTn id="{next(ids)}" fill="hold" {attributes}>'
            f'<p:stCondLst><p:cond delay="{delay}"/></p:stCondLst>'
            f"<p:childTnLst>{children}</p:childTnLst></p:cTn></p:par>"
        )

    def appear(shape: int, when: str) -> str:
        show = (
            f'<p:set><p:cBhvr><p:cTn id="{next(ids)}" dur="1" fill="hold">'
            '<p:stCondLst><p:cond delay="0"/></p:stCondLst></p:cTn>'
            f'<p:tgtEl><p:spTgt spid="{shape}"/></p:tgtEl>'
            "<p:attrNameLst><p:attrName>style.visibility</p:attrName></p:attrNameLst>"
            '</p:cBhvr><p:to><p:strVal val="visible"/></p:to></p:set>'
        )
        return node(show, attributes=f'presetID="1" presetClass="entr" nodeType="{when}Effect"')

    clicks = "".join(
        node(node(appear(first, "click") + "".join(appear(s, "with") for s in rest)), "indefinite")
        for first, *rest in steps
    )
    keys = "".join(
        f'<p:{way}CondLst><p:cond evt="on{way.title()}" delay="0">'
        f"<p:tgtEl><p:sldTgt/></p:tgtEl></p:cond></p:{way}CondLst>"
        for way in ("prev", "next")
    )
    return parse_xml(
        f"<p:timing {nsdecls('p')}><p:tnLst><p:par>"
        '<p:cTn id="1" dur="indefinite" restart="never" nodeType="tmRoot"><p:childTnLst>'
        '<p:seq concurrent="1" nextAc="seek"><p:cTn id="2" dur="indefinite" nodeType="mainSeq">'
        f"<p:childTnLst>{clicks}</p:childTnLst></p:cTn>{keys}</p:seq>"
        "</p:childTnLst></p:cTn></p:par></p:tnLst></p:timing>"
    )
