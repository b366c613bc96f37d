"""`brain read`: what the readers find in a file, without a database."""

import argparse
import sys
from pathlib import Path

from areas.text import one_line
from sources import readers
from sources.readers.contract import MAX_BYTES, File, Unreadable


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="brain read", description="Print all text found in a file. Nothing is stored."
    )
    parser.add_argument("file", type=Path)
    parser.add_argument("--password", default="", help="for a PDF that needs one to open")
    options = parser.parse_args(arguments)
    try:
        with options.file.open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
        _print(File(one_line(options.file.name), data, options.password))
    except BrokenPipeError:
        sys.stderr.close()
    except OSError as error:
        sys.exit(f"brain: {options.file}: {error.strerror}")
    except Unreadable as error:
        sys.exit(f"brain: {options.file}: {error}")


def _print(file: File, depth: int = 0) -> None:
    document = readers.read(file, depth)
    print(document.text)
    for warning in document.warnings:
        print(f"{file.name}: {warning}", file=sys.stderr)
    for attachment in document.attachments:
        print(f"\n--- Attachment: {attachment.name} ---\n")
        try:
            _print(File(attachment.name, attachment.data, file.password), depth + 1)
        except Unreadable as error:
            print(f"{attachment.name}: {error}", file=sys.stderr)
