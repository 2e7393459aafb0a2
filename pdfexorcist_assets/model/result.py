"""A document after the vote, and after the verdict."""

from dataclasses import dataclass

from pdfexorcist_assets.model.document import Document, Limits
from pdfexorcist_assets.model.grid import Cell, Grid
from pdfexorcist_assets.model.page import Page
from pdfexorcist_assets.model.repair import Repair
from pdfexorcist_assets.model.table import Table
from pdfexorcist_assets.model.verdict import Check, Problem, Verdict


@dataclass(frozen=True, slots=True)
class Field:
    """A labelled value that was found. One with page scope has an entry for each page that prints it."""

    name: str
    cell: Cell
    label: str = ""  # as printed


@dataclass(frozen=True, slots=True)
class Voted:
    """All that was read. Corrections, types, mappings and checks apply to it without any engine."""

    document: Document
    grids: tuple[Grid, ...] = ()
    fields: tuple[Field, ...] = ()
    problems: tuple[Problem, ...] = ()
    engines: tuple[str, ...] = ()  # those asked on any page
    failures: tuple[tuple[str, int, str], ...] = ()  # (engine, page, error)
    long: tuple[tuple[int, int], ...] = ()  # page and index of each grid that is the head of a long sheet
    limits: Limits = Limits()  # under which the rest of such a sheet is read
    repairs: tuple[Repair, ...] = ()  # the recipe's, which are made with the corrections
    printed: tuple[Page, ...] = ()  # only the pages whose words a repair needs


@dataclass(frozen=True, slots=True)
class Result:
    voted: Voted  # with corrections applied
    tables: tuple[Table, ...]  # as printed and checked, total rows included: a Ref points into these
    output: tuple[Table, ...]  # as exported and published: reshaped, mapped, and with the fields as columns
    checks: tuple[Check, ...]
    problems: tuple[Problem, ...]  # of every stage
    verdict: Verdict
