"""A mistake gets one line and a status, never a traceback."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import wordspace as ws
from wordspace.support import progress
from wordspace.vectors import saving

COMMAND = [sys.executable, "-m", "wordspace"]


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("keyword docs.txt", 2, "No such command 'keyword'"),
        ("keywords docs.txt --top 0", 2, "(See wordspace keywords --help.)"),
        ("train docs.txt", 2, "Missing option '--output'"),
        ("train docs.txt -o v.txt --method lda", 2, "skipgram"),
        ("keywords absent.txt", 1, "absent.txt: "),
        ("keywords gbk.txt", 1, "--encoding gbk"),
        ("keywords gbk.txt --encoding gbk", 1, "gbk.txt is one document"),
        ("keywords docs.txt --stop-words gbk.txt", 1, "gbk.txt is not UTF-8. Save it as UTF-8."),
        ("keywords docs.txt --tf log", 1, "tf must be one of"),
        ("keywords docs.txt --pretokenized --user-words docs.txt", 1, "has no effect"),
        ("perplexity docs.txt marks.txt", 1, "marks.txt has no words to score"),
        ("perplexity docs.txt docs.txt --sentences --pretokenized", 1, "needs raw text"),
        ("train docs.txt -o v.txt", 1, "Lower --min-count or add text"),
        ("train docs.txt -o v.txt --method ppmi --epochs 3", 1, "--epochs is not a setting of"),
        ("train docs.txt -o v.txt --min-count 1 --dim 100001", 1, "at most 100,000 dimensions"),
        ("train docs.txt -o absent/v.txt", 1, "absent: No such folder"),
        ("train docs.txt -o .", 1, "Is a folder"),
        ("train docs.txt -o ./docs.txt", 1, "is also an input"),
        ("train . -o royal.txt", 1, "is also an input"),
        ("neighbours royal.txt kings", 1, "Close spellings: king"),
        ("neighbours docs.txt king", 1, "Expected word2vec"),
        ("analogy royal.txt man king tea", 1, "'tea' is not among the 4 known words"),
        ("evaluate royal.txt --set wordsim", 1, "Choose from wordsim353"),
        ("evaluate royal.txt --pairs marks.txt", 1, "marks.txt, line 1: expected two words"),
        ("plot royal.txt -o map.docx", 1, "must end in one of .png"),
        ("plot royal.txt -o map.png king", 1, "at least 2 words"),
    ],
)
def test_a_mistake_gets_one_line_and_changes_nothing(wordspace, command, status, message):
    Path("gbk.txt").write_bytes("我喝绿茶".encode("gbk"))
    Path("marks.txt").write_bytes(b"...\n")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    done = wordspace(command)
    [line] = done.err.splitlines()
    assert (done.status, done.out) == (status, "")
    assert line.startswith("wordspace: ")
    assert message in line
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_ctrl_c_while_saving_leaves_the_old_vectors(wordspace, monkeypatch):
    def interrupted(matrix, separator):
        yield b"1 2"
        raise KeyboardInterrupt

    before = Path("royal.txt").read_bytes()
    monkeypatch.setattr(saving, "_as_text", interrupted)
    done = wordspace("train docs.txt -o royal.txt --method ppmi --dim 2 --min-count 1")
    assert (done.status, done.err) == (130, "wordspace: Interrupted.\n")
    assert Path("royal.txt").read_bytes() == before
    assert {path.name for path in Path().iterdir()} == {"docs.txt", "royal.txt"}


def test_a_bug_is_one_line_too_unless_debugging(wordspace, monkeypatch):
    monkeypatch.setattr(ws.WordVectors, "most_similar", lambda *_: 1 / 0)
    [line] = wordspace("neighbours royal.txt king").err.splitlines()
    assert line.startswith("wordspace: Unexpected ZeroDivisionError")
    monkeypatch.setenv("WORDSPACE_DEBUG", "1")
    with pytest.raises(ZeroDivisionError):
        wordspace("neighbours royal.txt king")


def test_progress_stays_out_of_the_result(wordspace, monkeypatch):
    monkeypatch.setattr(progress, "_DELAY", 0)
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    done = wordspace("keywords docs.txt --json")
    assert len(done.json) == 3
    assert "Reading" in done.err


def test_help_loads_nothing_heavy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:]], capture_output=True, encoding="utf-8"
    )
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"numpy", "regex", "tqdm", "nbformat", "traitlets", "pooch"}
    assert all(name in done.stdout for name in ("lab", "keywords", "train", "plot"))


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="Windows reports a closed pipe as another error")
def test_a_pipe_gets_utf_8_and_may_close_early(tmp_path):
    ws.WordVectors([f"茶{n}" for n in range(20_000)], [[1.0]] * 20_000).save(tmp_path / "v.txt")
    with subprocess.Popen(
        [*COMMAND, "neighbours", tmp_path / "v.txt", "茶0", "--top", "20000"],
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as process:
        process.stdout.readline()
        assert process.stdout.readline().decode().split() == ["茶1", "1.000"]
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 1


@pytest.mark.parametrize("command", ["evaluate royal.txt", "plot royal.txt -o map.png"])
def test_a_question_to_vectors_loads_no_model_library(wordspace, command):
    started = [sys.executable, "-X", "importtime", "-m", "wordspace", *command.split()]
    log = subprocess.run(started, capture_output=True, encoding="utf-8", check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "numpy" in loaded
    assert not loaded & {"sklearn", "scipy.stats", "pandas", "IPython", "numba", "torch"}


@pytest.mark.skipif(os.name != "nt", reason="other systems allow the name, and the open file")
@pytest.mark.parametrize("name", ["what?.bin", "open.bin"])
def test_an_output_that_windows_refuses_stops_train_before_it_trains(wordspace, monkeypatch, name):
    monkeypatch.setattr("wordspace.cli.train._model", lambda method: pytest.fail("it trained"))
    with Path("open.bin").open("wb"):
        done = wordspace("train docs.txt -o", name)
    assert done.status == 1 and f"{name}: " in done.err
