import json
import os
import re
import socket
import subprocess
import sys
import time
from http.client import HTTPConnection

import nbformat
import psutil
import pytest
from nbformat.sign import NotebookNotary

from coursekit import CourseError
from coursekit.lab import copying
from coursekit.lab.copying import RECORD
from coursekit.lab.handout import Handout, handout_of, notebook_names
from coursekit.source.course import find_course


def copy_course(folder, course):
    files = {path.relative_to(course): path.read_bytes() for path in sorted(course.glob("*.ipynb"))}
    return copying.copy_course(folder, Handout(files, [], course, is_built_in=True))


def notebook(text):
    cell = nbformat.v4.new_code_cell(f"{text}\n{text}", id="only")
    return nbformat.writes(nbformat.v4.new_notebook(cells=[cell])).encode()


FIRST, SECOND, NOTES = map(notebook, ["first", "second", "my notes"])


@pytest.fixture(autouse=True)
def _own_signatures(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))


@pytest.fixture
def course(tmp_path):
    folder = tmp_path / "course"
    folder.mkdir()
    publish(folder, FIRST)
    return folder


def publish(course, content):
    for name in ("01.ipynb", "02.ipynb", "03.ipynb"):
        (course / name).write_bytes(content)


def contents(folder):
    return [path.read_bytes() for path in sorted(folder.glob("*.ipynb"))]


def test_only_untouched_and_missing_lessons_are_replaced(course, tmp_path):
    mine = tmp_path / "我的 course"
    assert copy_course(mine, course) == []
    (mine / "01.ipynb").write_bytes(NOTES)
    assert copy_course(mine, course) == []
    (mine / "03.ipynb").unlink()
    publish(course, SECOND)
    for _ in range(2):
        assert copy_course(mine, course) == [mine / "01.ipynb"]
        assert contents(mine) == [NOTES, SECOND, SECOND]


def test_without_its_record_a_copy_is_taken_as_edited(course, tmp_path):
    copy_course(tmp_path / "mine", course)
    (tmp_path / "mine" / RECORD).unlink()
    publish(course, SECOND)
    copy_course(tmp_path / "mine", course)
    assert contents(tmp_path / "mine") == [FIRST] * 3


@pytest.mark.parametrize("damage", [b"", b'{"01.ip', b"null", b"\xff"])
def test_a_damaged_record_is_named_and_costs_no_work(course, tmp_path, damage):
    copy_course(mine := tmp_path / "mine", course)
    (mine / "01.ipynb").write_bytes(NOTES)
    (mine / RECORD).write_bytes(damage)
    with pytest.warns(UserWarning, match=re.escape(str(mine / RECORD))):
        copy_course(mine, course)
    publish(course, SECOND)
    copy_course(mine, course)
    assert contents(mine) == [NOTES, SECOND, SECOND]


def test_a_learner_gets_each_built_notebook_as_it_is_and_no_source():
    course = find_course()
    names = (path.relative_to(course.folder) for path in course.folder.rglob("*.ipynb"))
    built = [name for name in names if not any(part.startswith(".") for part in name.parts)]
    assert handout_of(course).files == {name: (course.folder / name).read_bytes() for name in built}


def test_what_is_no_longer_handed_out_goes_unless_it_was_changed(course, tmp_path):
    copy_course(mine := tmp_path / "mine", course)
    (mine / "01.ipynb").write_bytes(NOTES)
    for name in ("01.ipynb", "02.ipynb"):
        (course / name).unlink()
    with pytest.warns(UserWarning, match=r"01\.ipynb, which the course no longer"):
        copy_course(mine, course)
    assert contents(mine) == [NOTES, FIRST]


def test_only_the_courses_own_text_is_trusted(course, tmp_path):
    (mine := tmp_path / "mine").mkdir()
    (mine / "01.ipynb").write_bytes(NOTES)
    copy_course(mine, course)
    notebooks = [nbformat.read(path, as_version=4) for path in sorted(mine.glob("*.ipynb"))]
    assert list(map(NotebookNotary().check_signature, notebooks)) == [False, True, True]


def test_the_originals_are_not_a_copy(course):
    with pytest.raises(CourseError, match="originals"):
        copy_course(course, course)


@pytest.mark.slow
def test_the_server_is_on_loopback_with_a_token_whatever_the_configuration(tmp_path):
    careless = {"ServerApp": {"ip": "127.0.0.2"}, "IdentityProvider": {"token": ""}}
    (tmp_path / "jupyter_server_config.json").write_text(json.dumps(careless), encoding="utf-8")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    folders = dict.fromkeys(["JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR"], str(tmp_path))
    command = [sys.executable, "-m", "wordspace", "lab", "--no-browser", f"--port={port}"]

    def get(path):
        connection = HTTPConnection("127.0.0.1", port, timeout=60)
        connection.request("GET", path)
        return connection.getresponse()

    with psutil.Popen(
        command,
        cwd=tmp_path,
        env=os.environ | folders,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    ) as server:
        try:
            log = ""
            for line in server.stdout:
                log += line
                if "to stop this server" in line:
                    break
            address = rf"http://127\.0\.0\.1:{port}/lab/tree/01_onehot_bow\.ipynb\?token=(\w{{48}})"
            [token] = re.findall(address, log)
            for _ in range(600):  # Jupyter announces itself just before it listens
                if listening := [c.laddr for c in server.net_connections() if c.status == "LISTEN"]:
                    break
                time.sleep(0.1)
            assert get("/api/contents").status == 403
            listing = json.load(get(f"/api/contents?token={token}"))["content"]
            lessons = [entry for entry in listing if entry["type"] == "notebook"]
            assert len(lessons) == len(contents(tmp_path / "my-course")) >= 8
            folders = {entry["name"] for entry in listing if entry["type"] == "directory"}
            assert folders == {
                name.parts[0] for name in notebook_names(find_course()) if name.parts[1:]
            }
            [font] = re.findall(r'url\("(.+)"\)', get("/custom/custom.css").read().decode())
            assert get(f"/custom/{font}").read()[:4] == b"OTTO"
            assert listening == [("127.0.0.1", port)]
            assert token not in " ".join(server.cmdline())
        finally:
            server.terminate()
