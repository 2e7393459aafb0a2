"""Drafts the short recipe that fits several editions of a report."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pydantic import ValidationError

from pdfexorcist_assets.core.check.arithmetic.scope import decimals_of
from pdfexorcist_assets.core.locate.follow import is_title
from pdfexorcist_assets.core.text.dated import undated
from pdfexorcist_assets.core.text.labels import mentions_total
from pdfexorcist_assets.core.text.wording import any_of, fold, quoted
from pdfexorcist_assets.drafting.attempt import Attempt, Attempts
from pdfexorcist_assets.drafting.changing import DraftField, amount_fields, head_fields
from pdfexorcist_assets.drafting.columns import drafted_columns, has_items
from pdfexorcist_assets.drafting.placing import placed, shared_titles
from pdfexorcist_assets.drafting.recipe import Drafted, draft_recipe, head_lines
from pdfexorcist_assets.drafting.row_sums import with_row_sums
from pdfexorcist_assets.drafting.samples import Edition, Sample, paired, samples
from pdfexorcist_assets.drafting.section import Keys, TableSection, table_name
from pdfexorcist_assets.drafting.sums import with_totals
from pdfexorcist_assets.drafting.toml_text import comment, identifier, key, value
from pdfexorcist_assets.model.document import Settings
from pdfexorcist_assets.model.recipe import RESERVED_TABLES
from pdfexorcist_assets.pipeline.judge import judge

MAX_TABLES = 6
MINOR_SHARE = 0.25  # of the main table's cells, below which a table is only mentioned
MAX_MENTIONED = 4
LARGER = 1.1  # how many times more cells a table must have by line, for that reading to be tried first


@dataclass(frozen=True, slots=True)
class DraftTable:
    section: TableSection
    attempts: Sequence[Attempt]
    decisions: Sequence[str]
    found: bool

    @property
    def passes(self) -> bool:
        return self.found and all(attempt.passes for attempt in self.attempts)


def draft_editions(editions: Sequence[Edition], settings: Settings | None = None) -> Drafted:
    """One edition of plain tables has nothing to compare, so each table is drafted as it was found."""
    first = editions[0]
    sources = () if any(edition.voted.long for edition in editions) else _sources(editions)
    tried = []
    for tables in sources:
        if len(editions) == 1 and not _is_structured(tables[0][0]):
            continue
        if main := _drafted(tables[0], tables[1:], RESERVED_TABLES):
            tried.append((main, tables))
            if main.found:
                break
    main, tables = max(tried, key=lambda pair: pair[0].found, default=(None, []))
    if main is None or (len(editions) == 1 and not main.found):
        return draft_recipe(judge(first.voted), first.pages, settings)
    drafts, mentioned = [main], []
    for table in tables[1:]:
        taken = (*RESERVED_TABLES, *(draft.section.name for draft in drafts))
        major = len(table) == len(editions) and table[0].size >= MINOR_SHARE * tables[0][0].size
        others = [other for other in tables if other is not table]
        draft = (
            _drafted(table, others, taken)
            if major and _is_promising(table) and len(drafts) < MAX_TABLES
            else None
        )
        if draft and draft.passes and (draft.section.sums or {"after", "sheet"} & draft.section.where.keys()):
            drafts.append(draft)
        elif not _is_skipped(table[0], main.section):
            mentioned.append(table[0])
    head = head_lines([edition.voted.document for edition in editions], settings)
    return _written(head, _fields(editions, tables[0], drafts), drafts, mentioned)


def _sources(editions: Sequence[Edition]) -> Iterator[list[list[Sample]]]:
    """The tables as detected and as they read line by line. Those come first for headings and items."""
    starts = [edition.start() for edition in editions]
    by_line = paired([samples(edition, by_line=True) for edition in starts])
    if by_line and _repeats(by_line[0][0]):
        editions = starts
    elif any(start.whole for start in starts):
        by_line = paired([samples(edition, by_line=True) for edition in editions])
    if by_line and any(s.has_blocks or s.has_sections or has_items(s) for s in by_line[0]):
        yield by_line
        by_line = []
    detected = paired([samples(edition, by_line=False) for edition in editions])
    fuller = by_line and detected and _rank(by_line[0]) > _rank(detected[0], LARGER)
    yield from filter(None, (by_line, detected) if fuller else (detected, by_line))


def _rank(table: Sequence[Sample], factor: float = 1) -> tuple[int, float]:
    return len(table), factor * sum(sample.size for sample in table)


def _repeats(sample: Sample) -> bool:
    """Its first pages are each complete in themselves, so they show all that the rest would."""
    return len(sample.blocks) >= len(sample.edition.pages) and bool(
        sample.has_blocks or sample.running_head()
    )


def _is_promising(table: Sequence[Sample]) -> bool:
    """A further table is tried if it has totals or a name, and the same headers in every edition."""
    headers = {tuple(fold(undated(header)) for header in sample.headers[1:]) for sample in table}
    totalled = all(any(mentions_total(row[0]) for row in sample.rows) for sample in table)
    named = bool(table[0].blocks[0].grid.sheet) or any(map(is_title, shared_titles(table)))
    return (totalled or named) and len(headers) == 1 and all(table[0].headers[1:])


def _is_skipped(sample: Sample, section: TableSection) -> bool:
    skipped = section.where.get("skip")
    return isinstance(skipped, list) and any_of(skipped)(sample.blocks[0].name)


def _is_structured(sample: Sample) -> bool:
    return sample.has_blocks or has_items(sample) or bool(sample.running_head())


def _drafted(
    table: Sequence[Sample], others: Sequence[Sequence[Sample]], taken: Sequence[str]
) -> DraftTable | None:
    """None where the table has no header that a recipe could name."""
    title = "" if table[0].has_blocks else next(iter(shared_titles(table)), "")
    attempts = Attempts(table)
    try:
        section = drafted_columns(table_name(title, taken, "results"), table)
        section, found = placed(section, attempts, [sample for other in others for sample in other])
    except ValidationError:
        return None
    if not all(attempt.data for attempt in attempts.of(section)):
        return DraftTable(section, attempts.of(section), (), False)
    skipped = section.where.get("skip")
    section, decisions = with_totals(section, attempts)
    # A column may stand blank in the later pages of a long table alone.
    whole = [replace(s, edition=s.edition.whole) for s in table if s.edition.whole and not s.has_blocks]
    section = _narrowed(section, [*attempts.of(section), *Attempts(whole).of(section)])
    section = with_row_sums(section, attempts.of(section))
    for name, keys in section.columns.items():
        if isinstance(labels := keys.get("label"), list) and len(labels) > 1:
            decisions.append(f"{' and '.join(map(quoted, labels))} are taken for one column, {name}")
    if absent := [name for name, keys in section.columns.items() if keys.get("may_be_absent")]:
        decisions.append(
            f"Not every edition prints {', '.join(absent)}. If one was renamed, list both labels"
        )
    if skipped:
        decisions.append(f"The blocks under {value(skipped)} are unlike the others, and are skipped")
    return DraftTable(section, attempts.of(section), decisions, found)


def _narrowed(section: TableSection, attempts: Sequence[Attempt]) -> TableSection:
    """Each column allows blanks and decimals only if its rows have some."""
    rows = [row for attempt in attempts for row in attempt.data]
    columns: dict[str, Keys] = {}
    for col, (name, keys) in enumerate(section.columns.items()):
        blank = any(
            row.values[col] is None and col not in row.unparsed and (row.cells[col] or "source" in keys)
            for row in rows
        )
        kind = str(keys.get("type", "text")).rstrip("?")
        whole = all(decimals_of(row.values[col]) == 0 for row in rows) and any(
            row.values[col] for row in rows
        )
        kind = ("int" if kind == "number" and whole and "unit" not in keys else kind) + "?" * blank
        columns[name] = {**keys, "type": kind}
        if kind == "text" and len(columns[name]) > 1:
            del columns[name]["type"]
    return replace(section, columns=columns)


def _key(draft: DraftTable) -> list[str]:
    """The columns of words, from the left, that tell each row of an edition from the others."""
    if "row_start" in draft.section.where:
        return []  # an item may well be ordered twice
    turned = draft.section.where.get("unpivot")
    names = list(draft.section.columns)
    columns = draft.attempts[0].table.columns
    cols = [col for col, column in enumerate(columns) if column.type in ("text", "date")]
    cols += [names.index(turned["header"])] if isinstance(turned, dict) else []
    for count in range(1, len(cols) + 1):
        keys = (
            [tuple(row.values[col] for col in cols[:count]) for row in attempt.data]
            for attempt in draft.attempts
        )
        if all(len(set(own)) == len(own) for own in keys):
            return [names[col] for col in cols[:count]]
    return []


def _fields(
    editions: Sequence[Edition], table: Sequence[Sample], drafts: Sequence[DraftTable]
) -> list[DraftField]:
    main, fields = drafts[0], head_fields(editions)
    if main.found and not main.section.sums.get("totals") and table[0].edition.pages:
        fields += amount_fields([sample.edition for sample in table], main.section, main.attempts)
    taken = [name for draft in drafts for name in draft.section.columns]
    for index, field in enumerate(fields):
        fields[index] = replace(field, name=identifier(field.name, taken, "field"))
        taken.append(fields[index].name)
    return fields


def _written(
    head: Sequence[str],
    fields: Sequence[DraftField],
    drafts: Sequence[DraftTable],
    mentioned: Sequence[Sample],
) -> Drafted:
    """Fields that neither change nor check anything are offered as comments."""
    lines, used = list(head), [field for field in fields if field.is_used]
    if comma := any("decimal" in keys for keys in drafts[0].section.columns.values()):
        lines.append('decimal = ","')
    if fields:
        lines += ["", "[fields]", *map(_field_line, fields)]
    checks = tuple(f"{field.check} = {field.name}" for field in used if field.check)
    decisions = [
        f"{f.name} is read day first: change its format if that is wrong" for f in used if "format" in f.keys
    ]
    for draft in drafts:
        section, own = draft.section, _key(draft)
        columns = {name: _plain(keys) if comma else keys for name, keys in section.columns.items()}
        sums = {**section.sums, **({"key": [*(f.name for f in used if not f.check), *own]} if own else {})}
        lines += [
            "",
            *replace(section, columns=columns, sums=sums, checks=section.checks + checks).lines(
                explained=False
            ),
        ]
        if not section.sums.get("totals") and not checks:
            decisions.append(f"{section.name}: no total adds up its rows, so nothing would show a lost row")
        decisions += [f"{section.name}: {decision}" for decision in draft.decisions]
        checks = ()
    for sample in [sample for sample in mentioned if len(sample.headers) > 2][:MAX_MENTIONED]:
        header = quoted(" | ".join(filter(None, sample.headers)), 60)
        decisions.append(
            f"Page {sample.blocks[0].grid.page} has a further table, which is left out: {header}"
        )
    return Drafted("\n".join(lines) + "\n", decisions=tuple(decisions))


def _plain(keys: Keys) -> Keys:
    return {name: given for name, given in keys.items() if name != "decimal"}


def _field_line(field: DraftField) -> str:
    line = f"{key(field.name)} = {value(_plain(field.keys))}  {comment(str(field.values[0]))}"
    return line if field.is_used else f"# {line}"
