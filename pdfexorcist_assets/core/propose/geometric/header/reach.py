"""Which columns each name of a header stands over.

The lines are read from the lowest up. On each, every name takes a range of the groups below it, and the
ranges with the least cost together are chosen. A cost is roughly the log of the odds against.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pdfexorcist_assets.core.propose.draft import Columns, ruled_span
from pdfexorcist_assets.core.propose.ruling import Ruling
from pdfexorcist_assets.core.propose.runs import Line, Run
from pdfexorcist_assets.core.text import shapes

OVERLAP_EM = 0.3  # by which a name may reach over a group that is not its own
FLUSH_EM = 0.2
EXACT_EM = 0.06
NEXT_LINE_EM = 0.7  # the least from a name to the names that it stands over
LEADING_EM = 1.55  # the most between two lines of one name
UNDERLINE_EM = 2.0  # from the middle of a name to the rule that shows its reach
PADDING_EM = 0.7  # of two neighbouring cells together
WIDEST_GROUPS = 40
OVERLAP_SHARE = 1 / 3  # the most of a name's width that may do so
MOST_UNDERLINED_COST = 3.0
MOST_APART_SIGNS = 1.5  # that count towards SET_APART
RULED_OFF_SHARE = 0.5  # of a name's width
MOST_SPANNING_COST = 5.0

DRAWN, UNDERLINED, BOXED = -6.0, -3.5, -1.0
FAR = 6.0  # a choice that costs so much more than the best is no rival to it
LEFT_OUT = 0.8  # a spanning name that leaves all the names around it without one
SPANNING = 0.5  # a name over several groups, however well centred
FLUSH_SPANNING = 1.1  # and set at one end of them
REPEATED = 1.3  # and set anywhere over names that are printed again beside them
ASTRAY = 1.2  # a name over one group, and not in line with it
PAINTED_ON, READS_ON = 4.0, 2.0  # against spanning, where the text below is the name's next line
SET_APART = 1.2  # against being that, for each of: a rule, a wide step, other type
NAMELESS = 1.6  # a group that is left with the same names as another
TWICE_WITHIN = 2.0  # the same names twice under one name
PAST_ITS_EDGE = 2.0  # a name that spans beyond the edge which it shares with the name below
UNDER_SEVERAL = 4.0  # a spanning name under several names: levels widen upwards
BLANK_GROUP = 4.0  # a spanning name over a column with no name of its own

Margins = dict[Run, float]  # for each name that has a second-best choice, how much more that costs


@dataclass(slots=True)
class NameGroup:
    """Neighbouring columns under one name, or one column, with the names read so far."""

    cols: range
    x0: float
    x1: float
    top: Run | None = None
    text: str = ""


class Option(NamedTuple):
    cost: float
    start: int  # among the groups
    stop: int


def name_spans(lines: Sequence[Line], columns: Columns, ruling: Ruling) -> tuple[dict[Run, range], Margins]:
    """The columns of each run, and how narrowly they won."""
    groups = [NameGroup(range(n, n + 1), columns.lefts[n], columns.rights[n]) for n in range(len(columns))]
    painted = sorted((run for line in lines for run in line.runs), key=lambda run: run.order or 0)
    onward = dict(zip(painted, painted[1:], strict=False)) if painted and painted[0].order is not None else {}
    spans: dict[Run, range] = {}
    margins: Margins = {}
    for n, line in reversed(list(enumerate(lines))):
        groups = [part for group in groups for part in _opened(group, line, columns)]
        reader = LineReach(line, lines[:n], groups, columns, ruling, onward, last=n == len(lines) - 1)
        chosen, own_margins = reader.choose()
        margins |= own_margins
        for (start, stop), runs in reversed(chosen):
            own = groups[start:stop]
            cols = range(own[0].cols.start, own[-1].cols.stop)
            spans.update(dict.fromkeys(runs, cols))
            x0, x1 = own[0].x0, own[-1].x1
            if len(own) == 1:
                x0 = max(min(x0, runs[0].x0), groups[start - 1].x1 if start else -1e9)
                x1 = min(max(x1, runs[-1].x1), groups[stop].x0 if stop < len(groups) else 1e9)
            text = " ".join([*(run.text for run in runs), *(group.text for group in own)])
            groups[start:stop] = [NameGroup(cols, x0, x1, runs[0], text)]
    return spans, margins


def _opened(group: NameGroup, line: Line, columns: Columns) -> list[NameGroup]:
    """A unit may be printed once under several names. Then its columns are groups again."""
    if len(group.cols) == 1 or sum(columns.at(run.middle) in group.cols for run in line.runs) < 2:
        return [group]
    if not group.top or group.text.strip() != group.top.text:
        return [group]
    return [NameGroup(range(n, n + 1), columns.lefts[n], columns.rights[n]) for n in group.cols]


class LineReach:
    def __init__(
        self,
        line: Line,
        above: Sequence[Line],
        groups: Sequence[NameGroup],
        columns: Columns,
        ruling: Ruling,
        onward: dict[Run, Run],
        last: bool,
    ) -> None:
        self.line, self.groups, self.columns, self.ruling = line, groups, columns, ruling
        self.above, self.onward, self.last = above, onward, last
        self.walls = [x for x in ruling.walls(line.y) if columns.lefts[0] < x < columns.rights[-1]]
        counts = Counter(group.text for group in groups if group.text)
        self.skipped = [NAMELESS * (counts[group.text] > 1) for group in groups]

    def choose(self) -> tuple[list[tuple[tuple[int, int], list[Run]]], Margins]:
        """The groups of each name from the left."""
        names: list[tuple[list[Run], range]] = []
        for run in self.line.runs:
            own = self._touched(run)
            if names and own.start < names[-1][1].stop:
                runs, before = names[-1]
                if len(own) > 1:
                    own = range(before.stop, own.stop) or own
                elif len(before) > 1 and own.start > before.start:
                    names[-1] = runs, range(before.start, own.start)
                if own.start < names[-1][1].stop:
                    names[-1] = [*runs, run], range(before.start, max(before.stop, own.stop))
                    continue
            names.append(([run], own))
        # A name that is set half a line higher is a neighbour too.
        above = self.above[-1].runs if self.above else ()
        taken = [own for _, own in names]
        taken += (self._touched(run) for run in above if self.line.y - run.y < NEXT_LINE_EM * run.size)
        options = []
        for runs, own in names:
            room = range(
                max((other.stop for other in taken if other.stop <= own.start), default=0),
                min((other.start for other in taken if other.start >= own.stop), default=len(self.groups)),
            )
            options.append(list(self._options(runs[0]._replace(x1=runs[-1].x1), runs[-1], own, room)))
        total, best = self._cheapest(options)
        margins = {}
        for k, own_options in enumerate(options):
            if others := [
                option for option in own_options if option != best[k] and option.cost < best[k].cost + FAR
            ]:
                second, _ = self._cheapest([*options[:k], others, *options[k + 1 :]])
                margins[names[k][0][0]] = second - total
        return [((o.start, o.stop), runs) for o, (runs, _) in zip(best, names, strict=True)], margins

    def _cheapest(self, options: Sequence[Sequence[Option]]) -> tuple[float, list[Option]]:
        reached: dict[int, tuple[float, list[Option]]] = {0: (0.0, [])}
        for own in options:
            onward: dict[int, tuple[float, list[Option]]] = {}
            for option in own:
                for end, (cost, taken) in reached.items():
                    total = cost + option.cost - sum(self.skipped[option.start : option.stop])
                    if end <= option.start and total < onward.get(option.stop, (1e9,))[0]:
                        onward[option.stop] = total, [*taken, option]
            reached = onward
        return min(reached.values(), key=lambda entry: entry[0], default=(1e9, []))

    def _group_at(self, col: int) -> int:
        return next(n for n, group in enumerate(self.groups) if col < group.cols.stop)

    def _touched(self, run: Run) -> range:
        slack = min(OVERLAP_EM * run.size, OVERLAP_SHARE * run.width)
        hit = [n for n, g in enumerate(self.groups) if g.x0 < run.x1 - slack and g.x1 > run.x0 + slack]
        boxed = ruled_span(run, self.columns, self.walls, 0.0) if self.walls else range(len(self.columns))
        hit = [n for n in hit if self.groups[n].cols.start in boxed or self.groups[n].cols[-1] in boxed]
        if len(hit) > 1 and not any(self.groups[n].top for n in hit):
            # A long name overhangs a neighbour's figures; one meant for both is not flush with either.
            hit = [n for n in hit if run.offset(self.groups[n].x0, self.groups[n].x1) < FLUSH_EM][:1] or hit
        # So does the first line of a name whose next line is flush with it.
        hit = [
            n
            for n in hit
            if len(hit) == 2 and not self.skipped[n] and self._reads_on(run, self.groups[n].top)
        ][:1] or hit
        if not hit or run.angle:
            home = self._group_at(self.columns.at(run.middle))
            return range(home, home + 1)
        return range(hit[0], hit[-1] + 1)

    def _reads_on(self, run: Run, below: Run | None) -> bool:
        if below is None or run.offset(below.x0, below.x1) > FLUSH_EM or self._is_ruled_off(run, below):
            return False
        beside = (g.top for g in self.groups if g.top and g.top is not below and abs(g.top.y - below.y) < 1)
        return below.text[0].islower() and not any(
            top.text[0].islower() and top.x0 < run.x1 and run.x0 < top.x1 for top in beside
        )

    def _options(self, run: Run, last: Run, own: range, room: range) -> Iterator[Option]:
        boxed, boxed_cost = self._boxed(run)
        underlined = self._underlined(run) or self._shaded(run)
        group = self.groups[own.start]
        in_gutter = run.x1 < group.x0 or run.x0 > group.x1
        near = self.groups[max(own.start - in_gutter, 0) : own.stop + in_gutter]
        lowest = not any(self._is_below(group, run) for group in near)
        fixed = bool(run.angle) or self.last or (lowest and len(underlined) < 2)
        starts = [own.start] if fixed else range(own.start, max(room.start, own.stop - WIDEST_GROUPS) - 1, -1)
        stops = [own.stop] if fixed else range(own.stop, min(room.stop, own.start + WIDEST_GROUPS) + 1)
        ranges = {(start, stop) for start in (own.start, *starts) for stop in (own.stop, *stops)}
        if boxed_cost == DRAWN:
            start, stop = self._group_at(boxed.start), self._group_at(boxed[-1]) + 1
            ranges.add((max(min(start, own.start), room.start), min(max(stop, own.stop), room.stop)))
        open_groups = [n for n in room if n and self._is_below(self.groups[n], run)]
        for start, stop in sorted(ranges):
            cols = range(self.groups[start].cols.start, self.groups[stop - 1].cols.stop)
            as_touched = (start, stop) == (own.start, own.stop)
            if boxed and not as_touched and (cols.start < boxed.start or cols.stop > boxed.stop):
                continue
            cost = (
                self._single(run, self.groups[start])
                if stop - start == 1
                else self._several(run, last, start, stop, own)
            )
            if stop - start > 1:
                cost += LEFT_OUT * (1 - (stop - start) / max(len(open_groups), stop - start))
            if cols == boxed:
                cost = min(cost, 2.0) + boxed_cost if boxed_cost == DRAWN else cost + boxed_cost
            if cols == underlined:
                cost = min(cost, MOST_UNDERLINED_COST) + UNDERLINED
            if stop - start > 1 == len(own) and not shapes.is_unit_note(run.text):
                cost += UNDER_SEVERAL * self._is_under_several(start, stop)
            yield Option(cost, start, stop)

    def _is_under_several(self, start: int, stop: int) -> bool:
        x0, x1 = self.groups[start].x0, self.groups[stop - 1].x1
        return any(sum(run.x0 < x1 and run.x1 > x0 for run in line.runs) > 1 for line in self.above)

    def _is_below(self, group: NameGroup, run: Run) -> bool:
        return group.top is not None and (
            group.top.y - run.y > NEXT_LINE_EM * run.size or bool(group.top.angle)
        )

    def _boxed(self, run: Run) -> tuple[range, float]:
        """The columns between the rules on either side, and how strongly they claim the name."""
        if not self.walls and not (all(self.columns.ruled) and self.ruling.walls(run.y)):
            return range(0), 0.0
        span = ruled_span(run, self.columns, self.walls, 0.0)
        if not span or any(
            other.x0 != run.x0 and self.columns.at(other.middle) in span for other in self.line.runs
        ):
            return span, 0.0
        if any(g.top and g.cols.start in span and not self._is_below(g, run) for g in self.groups):
            return span, 0.0
        return span, DRAWN if all(self.columns.ruled[span.start : span.stop - 1]) else BOXED

    def _underlined(self, run: Run) -> range:
        """The columns of a rule under this name alone, with further names under the rule."""
        columns = self.columns
        for rule in self.ruling.between(run.y, run.y + UNDERLINE_EM * run.size):
            if rule.start <= run.middle <= rule.end:
                middles = ((a + b) / 2 for a, b in zip(columns.lefts, columns.rights, strict=True))
                under = [n for n, x in enumerate(middles) if rule.start <= x <= rule.end]
                tops = [g.top for g in self.groups if g.top and g.cols.start in under]
                alone = not any(o.x0 != run.x0 and rule.start <= o.middle <= rule.end for o in self.line.runs)
                if not (tops and alone and all(top.y > rule.at for top in tops)):
                    break
                whole = len(under) == len(columns)
                banner = whole and (
                    run.x0 < columns.rights[0] or abs(2 * run.middle - rule.start - rule.end) < run.size
                )
                return range(under[0] + (whole and not banner), under[-1] + 1)
        return range(0)

    def _shaded(self, run: Run) -> range:
        """The columns of the shade behind this name alone. Cells are shaded singly, even in one colour."""
        behind = (
            box for box in self.ruling.shades if box.contains(run.middle, run.y) and box.width > run.width
        )
        box = max((b for b in behind if b.x0 > self.columns.lefts[0]), key=lambda b: b.width, default=None)
        if box is None or any(
            other.x0 != run.x0 and box.x0 < other.middle < box.x1 for other in self.line.runs
        ):
            return range(0)
        span = ruled_span(run, self.columns, [box.x0, box.x1], 0.0)
        return span if all(self._is_below(g, run) for g in self.groups if g.cols.start in span) else range(0)

    def _single(self, run: Run, group: NameGroup) -> float:
        below = group.top
        if below is None or not self._is_below(group, run):
            return 0.0
        if self.onward.get(run) is below and not self._is_ruled_off(run, below):
            return -SPANNING
        offset = min(run.offset(below.x0, below.x1), run.offset(group.x0, group.x1))
        apart = (
            self._is_ruled_off(run, below),
            below.y - run.y > LEADING_EM * run.size and not shapes.is_unit_note(below.text),
            (run.bold, round(run.size)) != (below.bold, round(below.size))
            and not shapes.begins_midway(below.text),
        )
        return (0.0 if offset < FLUSH_EM else ASTRAY + min(offset, 2.0) / 2) + SET_APART * min(
            sum(apart), MOST_APART_SIGNS
        )

    def _is_ruled_off(self, run: Run, below: Run) -> bool:
        return self.ruling.cover(run.y, below.y, run.x0, run.x1) > RULED_OFF_SHARE

    def _several(self, run: Run, last: Run, start: int, stop: int, own: range) -> float:
        groups = self.groups[start:stop]
        cost = min(
            SPANNING + self._off_centre(run, start, stop),
            self._flush(run, start, stop, own),
            MOST_SPANNING_COST,
        )
        below = self.groups[own.start].top
        if len(own) == 1 and below and run.width != below.width:
            left, right = (
                abs(run.x0 - below.x0) < EXACT_EM * run.size,
                abs(run.x1 - below.x1) < EXACT_EM * run.size,
            )
            cost += PAST_ITS_EDGE * ((left and start < own.start) or (right and stop > own.stop))
        blank = sum(
            n not in own and (not n or not self._is_below(self.groups[n], run)) for n in range(start, stop)
        )
        texts = [group.text for group in groups if group.text]
        width = stop - start
        beside = (self.groups[max(start - width, 0) : start], self.groups[stop : stop + width])
        if len(texts) == width and any([group.text for group in others] == texts for others in beside):
            cost = min(cost, REPEATED)
        cost += BLANK_GROUP * blank + TWICE_WITHIN * (len(texts) - len(set(texts)))
        if (
            len(own) == 1
            and below
            and run.offset(below.x0, below.x1) < FLUSH_EM
            and not self._is_ruled_off(run, below)
        ):
            reads_on = shapes.begins_midway(below.text) or shapes.breaks_off(run.text)
            cost += READS_ON * (run.text[0].islower() and not start)
            cost += PAINTED_ON * (self.onward.get(last) is below and below is not groups[0].top)
            cost += READS_ON * (
                reads_on and not all(shapes.begins_midway(g.top.text) for g in groups if g.top)
            )
        return cost

    def _off_centre(self, run: Run, start: int, stop: int) -> float:
        """In ems. The cells' edges are not known, so each way of setting text in them is tried."""
        groups, padding = self.groups, PADDING_EM * run.size
        first, last = groups[start], groups[stop - 1]
        second, before_last = groups[start + 1], groups[stop - 2]
        left = max(groups[start - 1].x1 + padding if start else -1e9, 2 * first.x1 - second.x1 + padding)
        right = min(
            groups[stop].x0 - padding if stop < len(groups) else 1e9, 2 * last.x0 - before_last.x0 - padding
        )
        middles = [first.x0 + last.x1, min(left, first.x0) + last.x1, first.x0 + max(right, last.x1)]
        if start > 1:
            middles.append(min(groups[start - 1].x1 + padding, first.x0) + last.x1)
        if first.top and last.top:
            middles.append(first.top.middle + last.top.middle)
        return min(abs(run.middle - twice / 2) for twice in middles) / run.size

    def _flush(self, run: Run, start: int, stop: int, own: range) -> float:
        """A name at one end of its groups reaches as far as nothing else stops it."""
        first, last = self.groups[start], self.groups[stop - 1]
        left = start == own.start and run.x0 < first.x0 + (FLUSH_EM + (len(own) > 2)) * run.size
        right = stop == own.stop and abs(run.x1 - last.x1) < FLUSH_EM * run.size
        return FLUSH_SPANNING if left or right else 1e9
