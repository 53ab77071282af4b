"""With the language set to Chinese, what a learner meets is Chinese."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import typer

import wordspace as ws
from coursekit.cli.app import app
from wordspace.language import catalogue


@pytest.fixture(autouse=True)
def chinese():
    ws.use_language("zh")
    yield
    ws.use_language("en")


def test_all_the_help_is_translated_and_none_is_cut_short(wordspace):
    top = typer.main.get_command(app)
    for name, command in {"": top, **top.commands}.items():
        shown = "".join(wordspace(f"{name} --help").out.split())
        for part in (command, *command.params):
            if english := getattr(part, "help", None):
                assert "".join(catalogue("zh")[english].split()) in shown
        assert shown.startswith("用法：") and "Options" not in shown


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("keywords 没有.txt", "找不到该文件"),
        ("neighbours 没有.bin 茶", "找不到该文件"),
        ("keywords gbk.txt", "不是 UTF-8 编码。 请另存为"),
        ("neighbours royal.txt 女皇", "不在词表的 4 个词中"),
    ],
)
def test_a_learners_errors(wordspace, command, message):
    Path("gbk.txt").write_text("绿茶", "gbk")
    assert message in wordspace(command).err


def test_a_printed_score():
    assert repr(ws.evaluate.retrieval([[0, 1]], [1], top=2)).startswith("MRR 0.500，召回率 1.000")


def test_the_environment_chooses_the_language():
    command = [sys.executable, "-m", "wordspace", "--help"]
    shown = subprocess.check_output(command, env=os.environ | {"WORDSPACE_LANG": "zh"})
    assert shown.decode().startswith("用法：")
