import re
from io import StringIO

import pytest
import yaml
from django.core.management import CommandError, call_command

from brain.notes.services import note_edit
from sources.models import Source
from sources.purging import source_purge
from tests.support.furnished import PAPER, furnish
from tests.support.making import SAID, read_source

ODD = '../a: "b" [[c]] #d\\'


def run(*arguments):
    call_command(*map(str, arguments), stdout=(out := StringIO()), stderr=out)
    return out.getvalue()


def test_an_export_has_everything_and_each_link_leads_somewhere(owner, settings, tmp_path):
    things = furnish(owner, settings)
    note_edit(owner, things.note, title=ODD)
    read_source(owner, "```\n![x](https://else.example/x.png)", title=ODD, filename="../../x")
    source_purge(owner, things.fresh)
    run("export", vault := tmp_path / "vault")
    texts = {path: path.read_text() for path in vault.glob("*/[nsj]*/*.md")}
    fronts = {path.name: yaml.safe_load(text.split("---\n")[1]) for path, text in texts.items()}
    assert (fronts["bathroom.md"]["title"], fronts["bathroom.md"]["role"]) == (ODD, "project")
    links = {link for text in texts.values() for link in re.findall(r"\[\[(house/[^|\]]+)", text)}
    assert len(links) > 5
    assert [x for x in links if not ((vault / x).exists() or (vault / f"{x}.md").exists())] == []
    note = texts[vault / "house/notes/bathroom.md"]
    number = re.search(r"- Zebra starts\. \[\^(\d+)\]", note)[1]
    assert re.search(rf"\[\^{number}\]: \[\[house/sources/Zebra .*“{SAID}”", note)
    assert "zebra start: 17 Mar 2026" in note
    assert "Zebra waits" not in note
    assert next(vault.glob("house/originals/*zebra.pdf")).read_bytes() == PAPER
    assert "Zebra BV" in (vault / "house/ledger.csv").read_text()
    assert "A zebra thought" in next(vault.glob("house/journal/*")).read_text()
    assert any("````text\n```\n![x]" in text for text in texts.values())
    assert [path.name for path in tmp_path.iterdir()] == ["vault"]
    with pytest.raises(CommandError, match="not empty"):
        run("export", vault)


def test_a_vault_comes_in_as_sources_once(owner, tmp_path):
    for name, text in {
        "Ideas/Roof.md": '---\r\ntitle: "The roof"\r\ndate: 2025-03-04T10:00\r\n---\r\nIt leaks.',
        "Daily/2025-01-02.md": "Called [[Roof]].",
        "Old.md": '--- \rtitle:\tA pipe of 2" \rdate: 2025-03-05 \r--- \rIt drips.',
        "Untitled.md": "\n",
        ".obsidian/app.json": "{}",
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, newline="")
    (tmp_path / "paper.pdf").write_bytes(PAPER)
    with pytest.raises(CommandError, match="--area"):
        run("import", "markdown", tmp_path)
    assert "4 added" in run("import", "markdown", tmp_path, "--area", "house")
    assert "0 added as sources, 4 already" in run("import", "markdown", tmp_path, "--area", "house")
    assert {(each.filename, each.title, str(each.date)) for each in Source.objects.all()} == {
        ("Ideas/Roof.md", "The roof", "2025-03-04"),
        ("Daily/2025-01-02.md", "2025-01-02", "2025-01-02"),
        ("Old.md", 'A pipe of 2"', "2025-03-05"),
        ("paper.pdf", "", "None"),
    }
