"""The bubblewrap command under which student code runs: it sees Python and nothing else."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import wordspace
from coursekit import CourseError
from wordspace.support.locations import DATA, NOTEBOOKS

PACKAGE = Path(wordspace.__file__).resolve().parent
_TOOLS = Path(__file__).resolve().parents[1]  # the worker is one of them
_SCRATCH_BYTES = 200_000_000
_SPARE_IDS = 2**30  # user ids from here up belong to no account
_OTHERWISE = (
    "docs/grading.md has more. To run submissions with all your own rights instead, "
    "pass --unconfined."
)
_REMEDY = (
    "Student code is confined with bubblewrap 0.8 or newer, which needs permission to make user "
    "namespaces. Install your system's package, as with `sudo apt install bubblewrap` on Debian "
    f"or Ubuntu; {_OTHERWISE}"
)
_LINUX_ON = {"win32": "WSL 2, which `wsl --install` sets up"}
_APPARMOR = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
_APPARMOR_REMEDY = """\
AppArmor keeps bubblewrap from making user namespaces, as on Ubuntu 24.04. Load its profile:
  sudo apt install bubblewrap apparmor-profiles
  sudo install -m 644 /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/
  sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict
It covers /usr/bin/bwrap, so that must be the first bwrap on your PATH."""


@dataclass(frozen=True)
class Confinement:
    enabled: bool = True
    gigabytes: float = 2
    secrets: tuple[Path, ...] = ()  # covered up, should they lie inside something visible
    downloads: dict[str, Path] = field(default_factory=dict)  # data sets, by path in their cache
    files: dict[str, Path] = field(default_factory=dict)  # the lecturer's, by relative name

    def require(self) -> None:
        """Stop, with the remedy, unless confinement works on this machine or was declined."""
        if not self.enabled:
            return
        if (system := sys.platform) != "linux":
            raise CourseError(
                "Nothing was graded: student code can be confined only on Linux.\n"
                f"Grade in {_LINUX_ON.get(system, 'a Linux virtual machine')}; {_OTHERWISE}"
            )
        if not shutil.which("bwrap"):
            raise CourseError(f"Nothing was graded: bubblewrap was not found.\n{_REMEDY}")
        trial = subprocess.run(
            self.command(["-c", "pass"]), env={}, capture_output=True, encoding="utf-8"
        )
        if trial.returncode:
            is_apparmor = _APPARMOR.exists() and _APPARMOR.read_bytes().strip() == b"1"
            remedy = _APPARMOR_REMEDY if is_apparmor else _REMEDY
            raise CourseError(f"Nothing was graded: {trial.stderr.strip()}\n{remedy}")

    def command(self, arguments: list[str], copies: Path | None = None) -> list[str]:
        """Python with these arguments, confined. Start it with an empty environment.

        `copies` is a folder with the lecturer's files, which appear in the working directory.
        """
        bwrap = Path(shutil.which("bwrap") or "bwrap").resolve()
        view = list(self._view(bwrap))
        if copies and self.files:
            view += ["--dir", str(copies.parent), "--ro-bind", str(copies), str(copies)]
            for name in self.files:
                link = Path("/tmp", name)
                view += ["--dir", str(link.parent), "--symlink", str(copies / name), str(link)]
        settings = {
            "HOME": "/tmp",
            "PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin",
            "PYTHONPATH": os.pathsep.join(map(str, [PACKAGE.parent, *_site_folders()])),
            "NUMBA_CACHE_DIR": "/tmp/numba",
            "WORDSPACE_DATA": "/downloads",
        }
        scratch = ["--size", str(_SCRATCH_BYTES), "--tmpfs"]
        command = [
            *(str(bwrap), "--unshare-all", "--unshare-user", "--disable-userns"),
            *("--die-with-parent", "--new-session", "--cap-drop", "ALL"),
            *("--proc", "/proc", "--dev", "/dev", *scratch, "/dev/shm", *scratch, "/tmp", *view),
            *("--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/tmp"),
            *(word for pair in (settings | ENVIRONMENT).items() for word in ("--setenv", *pair)),
            *(sys.executable, *arguments),
        ]
        if sys.platform != "linux" or os.geteuid():
            return command
        # The kernel exempts root from the cap on processes. So root lays out the same view and
        # then becomes a user of this process's own, who shares that cap with no one.
        user = str(_SPARE_IDS + os.getpid())
        return [
            *(str(bwrap), "--unshare-pid", "--die-with-parent", "--bind", "/proc", "/proc"),
            *("--dev", "/dev", "--dir", "/tmp", *view),
            *("--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"),
            *("/usr/bin/setpriv", "--reuid", user, "--regid", user, "--clear-groups"),
            *("--inh-caps=-all", "--ambient-caps=-all", *command),
        ]

    def _view(self, bwrap: Path) -> Iterator[str]:
        """No whole prefix: a conda base holds other environments, and a venv may be a project."""
        prefixes = dict.fromkeys(["/", "/usr", sys.base_prefix, sys.prefix])
        wanted = [Path(prefix, part) for prefix in prefixes for part in ("bin", "lib", "lib64")]
        wanted += [Path(sys.prefix, "pyvenv.cfg"), Path("/etc/ld.so.cache"), bwrap]
        wanted += [Path("/etc/alternatives"), *_site_folders(), PACKAGE, _TOOLS, DATA]
        wanted += self.downloads.values()
        shown: list[Path] = []
        for path in wanted:
            if path.exists() and not any(path.is_relative_to(other) for other in shown):
                shown.append(path)
                yield from ("--dir", str(path.parent), "--ro-bind", str(path), str(path))
        for name, path in self.downloads.items():
            link = Path("/downloads", name)
            yield from ("--dir", str(link.parent), "--symlink", str(path), str(link))
        for secret in self._secrets(shown):
            for path in shown:
                if secret.is_relative_to(path.resolve()):
                    inside = path / secret.relative_to(path.resolve())
                    yield from _cover(str(inside), secret.is_dir())

    def _secrets(self, shown: list[Path]) -> list[Path]:
        """Outermost ones only. Any installed copy of the course holds the solutions."""
        copies = ("wordspace/bundled/notebooks", "python*/*-packages/wordspace/bundled/notebooks")
        found = [copy for folder in shown for pattern in copies for copy in folder.glob(pattern)]
        paths = {path.resolve() for path in (*self.secrets, NOTEBOOKS, *found) if path.exists()}
        hidden = {p for p in paths if any(p.is_relative_to(path.resolve()) for path in shown)}
        return sorted(path for path in hidden if not hidden & set(path.parents))


# One thread each keeps memory low, and leaves the other cores to the other students.
ENVIRONMENT = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "NUMBA")} | {
    "PYTHONUTF8": "1",
    "PYTHONHASHSEED": "0",  # so that grading again gives the same result
    "MPLBACKEND": "Agg",
}


def _cover(path: str, is_folder: bool) -> list[str]:
    return ["--tmpfs", path, "--remount-ro", path] if is_folder else ["--ro-bind", os.devnull, path]


def _site_folders() -> list[Path]:
    return [Path(entry) for entry in sys.path if entry.endswith(("site-packages", "dist-packages"))]
