"""Pieces of SQL that the warehouse, its exports and PostgreSQL share."""

# File names in the order that a person would give them: report-9 comes before report-10.
NATURAL_NAME = (
    r"regexp_replace(regexp_replace(lower(_document), '(\d+)', '00000000000000000000\1', 'g'), "
    r"'0*(\d{20})', '\1', 'g')"
)


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
