"""corrections.csv: append-only, versioned, and unharmed by a round trip through a spreadsheet.

A spreadsheet rewrites whatever looks like a number, a date or a formula. So no value here does:
hashes and points carry a prefix, and printed text stands in square brackets.
"""

import csv
import hashlib
import io
import json
import os
import re
import secrets
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import MAXYEAR, UTC, datetime
from pathlib import Path
from typing import cast, get_args

from filelock import FileLock, Timeout

from pdfexorcist_assets.model.correction import SAME_ACTION, Action, Anchor, Correction, CorrectionError
from pdfexorcist_assets.model.repair import REPAIR_ACTIONS

VERSION = 2  # an entry has the lowest version that can say it
COLUMNS = (
    *("version", "id", "when", "who", "action", "document", "page", "point", "sheet", "address", "field"),
    *("was", "now", "why", "undoes", "hash"),
)
SEPARATORS = ",;\t|"
LOCK_SECONDS = 30
TEXT_CHARACTERS = 30_000  # Excel cuts a cell at 32,767
ROW_ACTIONS = ("add_below", "add_above", "drop_row")
LISTING_ACTIONS = (*ROW_ACTIONS, *REPAIR_ACTIONS)  # their texts are JSON lists


@dataclass(frozen=True, slots=True)
class _CorrectionsFile:
    """The file as it was last saved, which an append must match."""

    entries: tuple[Correction, ...] = ()
    header: tuple[str, ...] = COLUMNS
    separator: str = ","
    text: str = ""


def load_corrections(path: Path) -> tuple[Correction, ...]:
    """Every entry, oldest first. A file that does not exist has none."""
    return _load(Path(path)).entries


def append_corrections(
    path: Path, make: Callable[[tuple[Correction, ...]], Sequence[Correction]]
) -> tuple[Correction, ...]:
    """Append what `make` returns for the entries so far, and give it back with ids and times.

    `make` runs under the lock, so it can refuse a change that another person has just overtaken.
    """
    try:
        with FileLock(path.with_name(f".{path.name}.lock"), timeout=LOCK_SECONDS):
            sheet = _load(path)
            new = tuple(_stamped(make(sheet.entries), sheet.entries))
            if new:
                _write(path, sheet, new)
            return new
    except Timeout as error:
        raise CorrectionError(f"{path} is being written by someone else. Try again.") from error
    except OSError as error:
        raise CorrectionError(
            f"{path} cannot be written: {error.strerror}. If it is open in a spreadsheet, close it."
        ) from error


def _stamped(new: Sequence[Correction], old: Sequence[Correction]) -> Iterator[Correction]:
    # Time orders the entries, whatever a sort or a merge does to the lines; so it must never run backwards.
    when = datetime.now(UTC)
    when = when.replace(microsecond=when.microsecond // 1000 * 1000)
    when = max([when, *(entry.when + SAME_ACTION for entry in old if entry.when)])
    for entry in new:
        when += SAME_ACTION
        yield replace(entry, id=f"c-{secrets.token_hex(4)}", when=when)


def _write(path: Path, sheet: _CorrectionsFile, new: Sequence[Correction]) -> None:
    ending = "\r\n" if "\r\n" in sheet.text else "\n"
    lines = [] if sheet.text.strip() else [sheet.header]
    for entry in new:
        record = _record(entry)
        try:
            if max(map(len, record.values())) > TEXT_CHARACTERS:
                raise ValueError(f"a text is longer than {TEXT_CHARACTERS:,} characters")
            "".join(record.values()).encode()
            _entry(record)
        except ValueError as error:
            raise CorrectionError(f"The correction was not saved: {error}.") from error
        lines.append(tuple(record.get(name, "") for name in sheet.header))
    text = sheet.text if sheet.text.endswith("\n") or not sheet.text else sheet.text + ending
    for line in lines:
        out = io.StringIO()
        csv.writer(out, delimiter=sheet.separator).writerow(line)
        text += out.getvalue().removesuffix("\r\n") + ending
    # Replaced whole, so that a reader or a crash never meets half a line. The mark tells Excel it is UTF-8.
    draft = path.with_name(f".{path.name}.new")
    with draft.open("w", encoding="utf-8-sig", newline="") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def _load(path: Path) -> _CorrectionsFile:
    try:
        text = path.read_bytes().decode("utf-8-sig")
    except FileNotFoundError:
        return _CorrectionsFile()
    except UnicodeDecodeError as error:
        raise CorrectionError(f"{path} is not UTF-8 text. Save it again as “CSV UTF-8”.") from error
    except OSError as error:
        raise CorrectionError(f"{path} cannot be read: {error.strerror}.") from error
    if not text.strip():
        return _CorrectionsFile()
    separator = _separator(path, text)
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True
    )
    header: tuple[str, ...] = ()
    entries: dict[str, Correction] = {}
    try:
        for line in reader:
            if _is_header(line):
                header = tuple(name.strip().lower() for name in line)
                if missing := [name for name in COLUMNS if header.count(name) != 1]:
                    raise ValueError(f"the header needs one column “{missing[0]}”")
            elif header and any(cell.strip() for cell in line):
                if any(cell.strip() for cell in line[len(header) :]):
                    raise ValueError("it has more cells than the header")
                record = dict.fromkeys(COLUMNS, "") | dict(zip(header, map(str.strip, line), strict=False))
                entry = _entry(record)
                if entries.setdefault(entry.id, entry) != entry:
                    raise ValueError(f"the id {entry.id} is that of another entry")
            elif any("sha256:" in cell for cell in line):
                raise ValueError("an entry stands above the header")
    except (ValueError, csv.Error) as error:
        raise CorrectionError(
            f"{path}, line {reader.line_num}: {error}. Mend or remove that line."
        ) from error
    return _CorrectionsFile(
        tuple(sorted(entries.values(), key=lambda e: (e.when, e.id))), header, separator, text
    )


def _is_header(line: Sequence[str]) -> bool:
    return {"action", "was", "now"} <= {name.strip().lower() for name in line}


def _separator(path: Path, text: str) -> str:
    for line in text.replace('"', "").splitlines():
        for separator in SEPARATORS:
            if _is_header(line.split(separator)):
                return separator
    raise CorrectionError(f"{path} has no header. Its first line must be: {','.join(COLUMNS)}")


def _record(entry: Correction) -> dict[str, str]:
    def texts(values: tuple[str, ...]) -> str:
        if entry.action in LISTING_ACTIONS and values:
            return json.dumps(values, ensure_ascii=False)
        return f"[{values[0]}]" if values else ""

    anchor = entry.anchor
    point = f"x={anchor.point[0]:.1f} y={anchor.point[1]:.1f}" if anchor.point else ""
    is_ordered = entry.action in ("add_below", "add_above") and len(entry.was) > 2
    return {
        "version": "2" if anchor.added or is_ordered or entry.action in REPAIR_ACTIONS else "1",
        "id": entry.id,
        "when": entry.when.isoformat(timespec="milliseconds").replace("+00:00", "Z") if entry.when else "",
        "who": _guarded(entry.who),
        "action": entry.action,
        "document": _guarded(entry.document),
        "page": str(anchor.page or ""),
        "point": f"row={anchor.added} column={anchor.col + 1}" if anchor.added else point,
        "sheet": _guarded(anchor.sheet),
        "address": anchor.address,
        "field": _guarded(anchor.field),
        "was": texts(entry.was),
        "now": texts(entry.now),
        "why": _guarded(entry.why),
        "undoes": entry.undoes,
        "hash": f"sha256:{entry.sha256}",
    }


def _guarded(text: str) -> str:
    """Plain words stay bare. With a digit, they could be taken for a date, as “March 2020” is."""
    plain = text[:1].isalpha() and text == text.strip() and text.lower() not in ("true", "false")
    return text if not text or (plain and not re.search(r"\d", text)) else f"[{text}]"


def _bare(text: str) -> str:
    return text[1:-1] if text.startswith("[") and text.endswith("]") else text


def _entry(record: dict[str, str]) -> Correction:
    if _whole(record["version"]) not in range(1, VERSION + 1):
        raise ValueError(
            f"its version is “{record['version']}”, and this release reads up to {VERSION}: upgrade"
        )
    action = record["action"].lower()
    if action not in get_args(Action):
        raise ValueError(f"the action “{record['action']}” is none of {', '.join(get_args(Action))}")
    if not (sha256 := re.fullmatch(r"(?:sha256:)?([0-9a-f]{64})", record["hash"].lower())):
        raise ValueError("the hash is not “sha256:” and 64 hexadecimal digits")
    try:
        when = datetime.fromisoformat(record["when"].upper())
    except ValueError:
        raise ValueError(f"the time “{record['when']}” is not written like 2026-03-31T14:05:00Z") from None
    if when.year == MAXYEAR:
        raise ValueError(f"the time “{record['when']}” leaves no later one for the next entry")
    unnamed = "c-" + hashlib.sha256(ascii([record[name] for name in COLUMNS]).encode()).hexdigest()[:8]
    entry = Correction(
        action=cast(Action, action),
        sha256=sha256[1],
        anchor=_anchor(record),
        was=_texts(record, "was", action),
        now=_texts(record, "now", action),
        why=_bare(record["why"]),
        who=_bare(record["who"]),
        document=_bare(record["document"]),
        undoes=record["undoes"].lower(),
        id=record["id"].lower() or unnamed,
        when=when if when.tzinfo else when.replace(tzinfo=UTC),
    )
    _complete(entry)
    return entry


def _whole(text: str) -> int | None:
    match = re.fullmatch(r"([0-9]{1,9})(?:[.,]0*)?", text)
    return int(match[1]) if match else None


def _anchor(record: dict[str, str]) -> Anchor:
    page = _whole(record["page"])
    if record["page"] and not page:
        raise ValueError(f"the page “{record['page']}” is not a page number")
    number = r"(-?[0-9]{1,9}(?:\.[0-9]+)?)"
    point = re.fullmatch(rf"x={number}\s+y={number}", record["point"].lower())
    added = re.fullmatch(r"row=(\S+)\s+column=([1-9][0-9]{0,8})", record["point"].lower())
    if record["point"] and not ((point or added) and page):
        raise ValueError(f"the point “{record['point']}” needs a page, and the form x=120.5 y=300")
    if record["address"] and not re.fullmatch(r"[A-Za-z]+[0-9]+", record["address"]):
        raise ValueError(f"the address “{record['address']}” is not one like B7")
    return Anchor(
        page=page,
        point=(float(point[1]), float(point[2])) if point else None,
        sheet=_bare(record["sheet"]),
        address=record["address"].upper(),
        field=_bare(record["field"]),
        added=added[1] if added else "",
        col=int(added[2]) - 1 if added else 0,
    )


def _texts(record: dict[str, str], column: str, action: str) -> tuple[str, ...]:
    text = record[column]
    if not text:
        return ()
    if action not in LISTING_ACTIONS:
        return (_bare(text),)
    try:
        texts = json.loads(text)
    except (ValueError, RecursionError):
        texts = None
    if not isinstance(texts, list) or not all(isinstance(item, str) for item in texts):
        raise ValueError(f'“{column}” must list the cells, like ["Ohio", "1,204"]')
    return tuple(texts)


def _complete(entry: Correction) -> None:
    placed = entry.anchor.point or entry.anchor.address or entry.anchor.added
    if entry.action == "undo" and not entry.undoes:
        raise ValueError("an undo needs the id of the entry that it undoes")
    if entry.action == "approve" and not (entry.why.strip() and entry.was):
        raise ValueError("an approval needs a reason, and the table's fingerprint in “was”")
    if entry.action == "set" and not (entry.was and entry.now):
        raise ValueError("“was” and “now” are both needed; a blank is written []")
    if entry.action == "set" and not (placed or entry.anchor.field):
        raise ValueError("it needs a page and a point, an address, or a field")
    if entry.action in ROW_ACTIONS and not (placed and entry.was):
        raise ValueError("it needs “was”, with a page and a point or an address")
    if entry.action in ("add_below", "add_above") and not (len(entry.was) >= 2 and entry.now):
        raise ValueError("an added row needs its two neighbours in “was” and its cells in “now”")
    if entry.repair and not (placed and len(entry.was) == 3):
        raise ValueError("a repair needs a place, and three texts in “was”")
