#!/usr/bin/env python3
"""Checks the Phoronix profile, and the archive that it installs, without the suite.

Usage: scripts/test-phoronix.py PATH_OF_QUEENS

It packs the program with scripts/release.sh, reads the profile's XML, and runs its scripts
as the suite does. It needs a C compiler, for the stand-in GPU that is made to miscount.
"""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parent.parent


def check(holds: object, fault: str) -> None:
    if not holds:
        sys.exit(f"FAILED: {fault}")


def run(*command: str | Path, folder: Path, **settings: str) -> None:
    subprocess.run(command, cwd=folder, env=os.environ | settings, check=True)


def field(element: ElementTree.Element, path: str) -> str:
    text = element.findtext(path, "")
    check(text, f"the profile has no {path}")
    return text


class Profile:
    """The profile of a release, and the folder into which the suite would install it."""

    def __init__(self, dist: Path, home: Path) -> None:
        [packed] = dist.glob("*-phoronix.tar.gz")
        run("tar", "-xzf", packed, folder=dist)
        self.dist, self.home = dist, home
        self.test, self.results, self.downloads = (
            ElementTree.parse(dist / "queens" / f"{name}.xml").getroot()
            for name in ["test-definition", "results-definition", "downloads"]
        )

    def download(self) -> None:
        archive = self.dist / field(self.downloads, "Downloads/Package/FileName")
        contents = archive.read_bytes()
        for name, value in [
            ("SHA256", hashlib.sha256(contents).hexdigest()),
            ("FileSize", len(contents)),
        ]:
            check(field(self.downloads, f"Downloads/Package/{name}") == str(value), f"wrong {name}")
        version = field(self.test, "TestInformation/AppVersion")
        check(
            archive.name.startswith(f"queens-{version}-"),
            f"{version} is not the version of {archive}",
        )
        shutil.copy(archive, self.home)

    def install(self) -> int:
        script = self.dist / "queens/install.sh"
        settings = os.environ | {"HOME": str(self.home)}
        subprocess.run(
            ["sh", script], cwd=self.home, env=settings, check=False, capture_output=True
        )
        return int((self.home / "install-exit-status").read_text())

    def measure(self, arguments: str, **settings: str) -> tuple[int, str]:
        """The status and the log of one run."""
        log, program = self.home / "log", self.home / field(self.test, "TestInformation/Executable")
        run(
            program,
            *arguments.split(),
            folder=self.home,
            HOME=str(self.home),
            LOG_FILE=str(log),
            **settings,
        )
        return int((self.home / "test-exit-status").read_text()), log.read_text()

    def scores(self, log: str) -> list[float]:
        """Each result that the log has. The suite takes the word in the template's place from the
        last line that has the hint."""
        scores = []
        for parser in self.results.iter("ResultsParser"):
            template = field(parser, "OutputTemplate").split()
            workloads = re.findall(r"\(.*\)", field(parser, "ArgumentsDescription"))[0]
            for line in [line for line in log.splitlines() if field(parser, "LineHint") in line][
                -1:
            ]:
                words = line.split()[: len(template)]
                place = template.index("#_RESULT_#")
                score, words[place] = words[place], template[place]
                check(words == template, f"the template does not fit: {line}")
                check(line.endswith(workloads), f"the profile names other workloads than: {line}")
                scores.append(float(score))
        return scores


def test(queens: Path, work: Path) -> None:
    dist, home = work / "dist", work / "home"
    home.mkdir()
    run(ROOT / "scripts/release.sh", "--program", queens, "--out", dist, folder=work)
    run("sha256sum", "--check", "--quiet", "SHA256SUMS", folder=dist)

    profile = Profile(dist, home)
    check(field(profile.test, "TestInformation/Proportion") == "HIB", "a higher score is better")
    check(
        re.fullmatch(r"\d\.\d+\.\d+", field(profile.test, "TestProfile/Version")), "wrong Version"
    )
    check(profile.install() != 0, "it installs without its archive")
    profile.download()
    check(profile.install() == 0, "it does not install")
    for pattern in ["man/man1/queens-bench.1", "zsh/*/_queens", "doc/queens/licences/rayon-*/*"]:
        check(any(file.stat().st_size for file in home.glob(f"share/{pattern}")), f"no {pattern}")

    arguments = field(profile.test, "TestSettings/Default/Arguments")
    status, log = profile.measure(f"{arguments} --quick --runs 1", RAYON_NUM_THREADS="1")
    scores = profile.scores(log)
    check(status == 0 and len(scores) == 2 and min(scores) > 0, f"no two scores in:\n{log}")

    driver = ROOT / "tests/cuda/driver.c"
    run(
        "cc",
        "-O1",
        "-fno-strict-aliasing",
        "-shared",
        "-fPIC",
        "-pthread",
        "-olibcuda.so.1",
        driver,
        folder=work,
    )
    # The fault must begin after the GPU's self-test, which is all that the 2 x 2 board launches.
    gpu = {"LD_LIBRARY_PATH": str(work)}
    count = [str(queens), "count", "2", "--device", "cuda"]
    ran = subprocess.run(count, env=gpu | {"STAND_IN_REPORT": "1"}, check=True, capture_output=True)
    faulty_gpu = gpu | {"STAND_IN_FAULTY": str(json.loads(ran.stderr)["launches"] + 1)}
    status, log = profile.measure("--device cuda --size 10", **faulty_gpu)
    check(
        status != 0 and "WRONG VALUE" in log and "solutions/s" not in log,
        f"a wrong count passed:\n{log}",
    )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        test(Path(sys.argv[1]).resolve(), Path(folder))
    print("Phoronix profile: passed")
