"""The avatars in testdata/synthetic are what make_avatar.py writes."""

import subprocess
import sys
from pathlib import Path

import pytest

TOOLS = Path(__file__).parent


def generated(folder, *flags):
    subprocess.run([sys.executable, TOOLS / "make_avatar.py", folder / "avatar.vrm", *flags], check=True)
    return (folder / "avatar.vrm").read_bytes()


@pytest.mark.parametrize(("file", "flags"), [("dancer.vrm", []), ("dancer_limits.vrm", ["--limits"])])
def test_the_generator_reproduces_the_committed_avatar(tmp_path, file, flags):
    assert generated(tmp_path, *flags) == (TOOLS.parent / "synthetic" / file).read_bytes()


def test_each_seed_is_another_rig(tmp_path):
    assert len({generated(tmp_path, f"--seed={seed}") for seed in range(3)}) == 3
