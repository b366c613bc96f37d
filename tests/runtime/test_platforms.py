"""Where the README says that the brain installs, and what `bin/install` does elsewhere."""

import os
import re
import shutil
import subprocess
import sys
import tomllib

import pytest

from tests.support.machine import ROOT, uv

README = (ROOT / "README.md").read_text(encoding="utf-8")
PLATFORMS = re.findall(r"^\| (Linux|macOS)\b(.+?) \| (.+?) \|", README, re.MULTILINE)
OLDEST, NEWEST = map(int, re.search(r"Python 3\.(\d+) to 3\.(\d+)", README).groups())
PROCESSORS = {"x86-64": "x86_64", "ARM64": "aarch64", "Apple silicon": "aarch64"}
PURE_PYTHON = "compressed-rtf"  # it comes as source, and needs no compiler


def resolve(system, release, processor, minor, folder):
    number = re.search(r"\d[\d.]*", release)[0]
    target = "apple-darwin" if system == "macOS" else f"manylinux_{number.replace('.', '_')}"
    command = [uv(), "pip", "install", "--dry-run", "--quiet", "--target", folder]
    command += ["--python", sys.executable, "--python-version", f"3.{minor}"]
    command += ["--python-platform", f"{PROCESSORS[processor]}-{target}"]
    command += ["--only-binary", ":all:", "--no-binary", PURE_PYTHON]
    return subprocess.run(
        [*command, "--requirements", ROOT / "requirements.txt"],
        env={**os.environ, "MACOSX_DEPLOYMENT_TARGET": f"{number}.0"},
        capture_output=True,
        text=True,
        check=False,
    )


@pytest.mark.slow
@pytest.mark.parametrize("minor", range(OLDEST, NEWEST + 1))
def test_every_pin_has_a_wheel_wherever_the_readme_says(minor, tmp_path):
    assert PLATFORMS
    for row in PLATFORMS:
        result = resolve(*row, minor, tmp_path)
        assert result.returncode == 0, (row, result.stderr)


@pytest.mark.slow
def test_that_check_fails_for_an_intel_mac(tmp_path):
    assert "wheel" in resolve("macOS", "15", "x86-64", NEWEST, tmp_path).stderr


def test_the_package_and_the_installer_take_the_readmes_pythons():
    allowed = f">=3.{OLDEST},<3.{NEWEST + 1}"
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert project["requires-python"] == allowed
    assert allowed in (ROOT / "bin" / "install").read_text()


@pytest.fixture
def install(tmp_path):
    """Runs a copy of the installer among pretended programs. Returns what it asked uv, and said."""
    (tmp_path / "bin").mkdir()
    (tmp_path / "path").mkdir()
    for name in ("bin/install", "pyproject.toml", "requirements.txt"):
        shutil.copy(ROOT / name, tmp_path / name)
    for name in ("dirname", "cat", "cksum", "cut", "mkdir"):
        (tmp_path / "path" / name).symlink_to(shutil.which(name))

    def run(**programs):
        programs["uv"] = 'echo "$@" >>asked; mkdir -p .venv'
        for name, script in programs.items():
            (tmp_path / "path" / name).write_text(f"#!/bin/sh\n{script}\n")
            (tmp_path / "path" / name).chmod(0o755)
        (tmp_path / "asked").write_text("")
        result = subprocess.run(
            [tmp_path / "bin" / "install"],
            env={"PATH": str(tmp_path / "path")},
            capture_output=True,
            text=True,
            check=False,
        )
        return (tmp_path / "asked").read_text(), result

    return run


def machine(system, processor, libc="glibc 2.28", bits=64, macos="15.0"):
    return {
        "uname": f'[ "$1" = -s ] && echo {system} || echo {processor}',
        "getconf": f'[ "$1" = LONG_BIT ] && echo {bits} || {f"echo {libc}" if libc else "false"}',
        "sw_vers": f"echo {macos}",
    }


@pytest.mark.parametrize(
    ("programs", "named"),
    [
        (machine("Darwin", "x86_64"), "Intel Mac"),
        (machine("Darwin", "arm64", macos="14.7.1"), "macOS 14.7.1"),
        (machine("Linux", "x86_64", libc=""), "without glibc"),
        (machine("Linux", "x86_64", libc="glibc 2.17"), "glibc 2.17"),
        (machine("Linux", "aarch64", bits=32), "32-bit"),
        (machine("Linux", "armv7l"), "armv7l"),
        (machine("MINGW64_NT-10.0", "x86_64"), "MINGW64"),
    ],
)
def test_another_platform_gets_one_sentence_and_no_download(install, programs, named):
    asked, result = install(**programs)
    [sentence] = result.stderr.splitlines()
    assert (result.returncode, asked, named in sentence) == (1, "", True)


@pytest.mark.parametrize(
    "programs", [machine("Darwin", "arm64", macos="26.1"), machine("Linux", "aarch64")]
)
def test_without_a_python_that_fits_uv_is_asked_for_one(install, programs):
    asked, result = install(**programs)
    assert (result.returncode, "--python cpython>=3.11,<3.15" in asked) == (0, True)


def test_a_python_that_is_too_new_is_passed_over(install):
    too_new = "import sys; sys.version_info = (3, 15, 0); del sys.argv[1]; exec(sys.stdin.read())"
    pythons = {
        "python3": f'[ "$1" = -c ] && echo too-new || exec {sys.executable} -c "{too_new}" "$@"',
        "python3.12": f'exec {sys.executable} "$@"',
    }
    asked, _ = install(**machine("Linux", os.uname().machine), **pythons)
    assert f"--python {sys.executable} .venv" in asked
