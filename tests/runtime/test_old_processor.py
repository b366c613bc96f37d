"""The native code on an emulated processor of 2008, which has no AVX of any kind."""

import json
import os
import platform
import shutil
import subprocess
import sys
import tempfile

import numpy as np
import pytest
from django.conf import settings

from brain.runtime import binaries
from tests.support.machine import ROOT, require
from tests.support.making import picture

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(platform.machine() != "x86_64", reason="the programs here are not for x86"),
]

INDEX = """
CREATE EXTENSION vector
CREATE TABLE points AS SELECT id, (ARRAY[cos(id / 50.0), sin(id / 50.0)]::real[] \
|| array_fill(0::real, ARRAY[382]))::halfvec(384) AS vector FROM generate_series(1, 300) id
CREATE INDEX graph ON points USING hnsw (vector halfvec_ip_ops)
INSERT INTO points SELECT 1000, vector FROM points WHERE id = 170
DELETE FROM points WHERE id = 170
VACUUM points
SET enable_seqscan = off
PREPARE near AS SELECT id AS nearest FROM points \
ORDER BY vector <#> (SELECT vector FROM points WHERE id = 1000) LIMIT 1
EXPLAIN EXECUTE near
EXECUTE near
"""
MODELS = """
import json, pkgutil, sys
import django
django.setup()
from numpy._core._multiarray_umath import __cpu_features__ as features
from PIL import Image
from brain.search.backends import hosted
from brain.search.backends.embedding import embed, profile_completed
from brain.search.profiles import profile_asked
from brain.search.backends.reranking import rerank
from sources.readers.ocr import recognise

# The host is another process, which would run on the real processor.
hosted.call = lambda function, *arguments: pkgutil.resolve_name(function)(*arguments)
texts = ["Het dak lekt.", "De taart is klaar."]
rows, _ = recognise(Image.open(sys.argv[1]))
print(json.dumps({
    "avx": features["AVX"],
    "vectors": embed(profile_completed(profile_asked()), texts).tolist(),
    "scores": rerank("Is the roof leaking?", texts),
    "words": [word.text for row in rows for word in row],
}))
"""


@pytest.fixture
def emulator():
    require(shutil.which("qemu-x86_64"), "qemu-user is not installed")
    return [shutil.which("qemu-x86_64"), "-cpu", "Nehalem"]


def output_of(command, **options):
    result = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_a_vector_index_is_built_and_queried(emulator):
    account = binaries.postgres_account(settings.HOME)
    programs = binaries.postgres_folder(account)
    with tempfile.TemporaryDirectory() as data:
        if account:
            os.chown(data, account.pw_uid, account.pw_gid)
        options = {"cwd": data, "env": {"LC_ALL": "C"}, **binaries.run_as(account)}
        output_of([programs / "initdb", "-D", data, "--no-sync"], **options)
        single = [programs / "postgres", "--single", "-D", data, "-c", "exit_on_error=on"]
        said = output_of([*emulator, *single, "postgres"], input=INDEX, **options)
    assert "Index Scan using graph" in said
    assert 'nearest = "1000"' in said


def test_the_broker_starts(emulator):
    assert "server v=" in output_of([*emulator, binaries.valkey_server(), "--version"])


def test_the_models_embed_rerank_and_read_as_they_do_here(emulator, model, tmp_path):
    picture([("Totaal 87,47", "")], (320, 140)).save(scan := tmp_path / "scan.png")
    command = [sys.executable, "-c", MODELS, scan]
    here = json.loads(output_of(command, cwd=ROOT))
    there = json.loads(output_of([*emulator, *command], cwd=ROOT))
    assert not there["avx"]
    assert there["words"] == ["Totaal", "87,47"]
    assert there["scores"][0] > 0 > there["scores"][1]
    assert np.allclose(there["scores"], here["scores"], atol=0.5)
    assert (np.multiply(there["vectors"], here["vectors"]).sum(axis=1) > 0.99).all()
