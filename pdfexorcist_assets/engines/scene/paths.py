"""Takes a painted path apart into rectangles, straight lines and everything else."""

from typing import Any, Literal

from pymupdf import mupdf

from pdfexorcist_assets.model.geometry import Box

Form = Literal["rectangle", "line", "curve", "outline", "picture"]  # an outline is a filled curve

LEVEL_PT = 0.6  # by which the ends of a line may differ and still be level
THIN_PT = 3.0  # the thickest rule


class PathCorners(mupdf.FzPathWalker2):
    """The corners of each subpath. A curve counts by its end and is remembered."""

    def __init__(self) -> None:
        super().__init__()
        self.use_virtual_moveto()
        self.use_virtual_lineto()
        self.use_virtual_curveto()
        self.use_virtual_closepath()
        self.parts: list[list[tuple[float, float, bool]]] = []

    def moveto(self, _: Any, x: float, y: float) -> None:
        self.parts.append([(x, y, False)])

    def lineto(self, _: Any, x: float, y: float) -> None:
        self.parts[-1].append((x, y, False))

    def curveto(self, _: Any, *points: float) -> None:
        self.parts[-1].append((points[4], points[5], True))

    def closepath(self, _: Any) -> None:
        self.parts[-1].append(self.parts[-1][0])

    def walk(self, path: Any, ctm: Any) -> list[list[tuple[float, float, bool]]]:
        self.parts = []
        mupdf.ll_fz_walk_path(path, self.m_internal, self.m_internal)
        a, b, c, d, e, f = ctm.a, ctm.b, ctm.c, ctm.d, ctm.e, ctm.f
        return [
            [(x * a + y * c + e, x * b + y * d + f, curved) for x, y, curved in part]
            for part in self.parts
            if len(part) > 1
        ]


def filled(parts: list[list[tuple[float, float, bool]]], bounds: Box) -> list[tuple[Form, Box]]:
    boxes = []
    for part in parts:
        xs, ys, curves = zip(*part, strict=True)
        box = Box(min(xs), min(ys), max(xs), max(ys))
        thin = min(box.width, box.height) <= THIN_PT and max(box.width, box.height) > 4 * THIN_PT
        if not thin and (any(curves) or not _square(part)):
            return [("outline", bounds)]
        if not thin and not all(_at_corner(x, y, box) for x, y, _ in part):
            return [("outline", bounds)] if bounds.height < 8 * THIN_PT else _edges(parts)
        boxes.append(box)
    if len(boxes) > 1 and any(_inside(inner, boxes[0]) or _inside(boxes[0], inner) for inner in boxes[1:]):
        return _edges(parts)  # a frame: a rectangle with holes
    return [("rectangle", box) for box in boxes]


def stroked(
    parts: list[list[tuple[float, float, bool]]], bounds: Box, width: float
) -> list[tuple[Form, Box]]:
    lines: list[tuple[Form, Box]] = []
    bent = 0
    for part in parts:
        for (x0, y0, _), (x1, y1, curved) in zip(part, part[1:], strict=False):
            across, down = abs(x1 - x0), abs(y1 - y0)
            if curved or min(across, down) > LEVEL_PT:
                bent += 1
            elif across > down:
                y = (y0 + y1) / 2
                lines.append(("line", Box(min(x0, x1), y - width / 2, max(x0, x1), y + width / 2)))
            elif down:
                x = (x0 + x1) / 2
                lines.append(("line", Box(x - width / 2, min(y0, y1), x + width / 2, max(y0, y1))))
    # A frame with rounded corners is still a frame, but the level stretches of a graph are no rules.
    return [("curve", bounds)] if bent > len(lines) else lines


def _square(part: list[tuple[float, float, bool]]) -> bool:
    return all(
        min(abs(x1 - x0), abs(y1 - y0)) <= LEVEL_PT
        for (x0, y0, _), (x1, y1, _) in zip(part, [*part[1:], part[0]], strict=True)
    )


def _at_corner(x: float, y: float, box: Box) -> bool:
    return min(x - box.x0, box.x1 - x) <= LEVEL_PT or min(y - box.top, box.bottom - y) <= LEVEL_PT


def _inside(inner: Box, outer: Box) -> bool:
    return (
        outer.x0 < inner.x0 and inner.x1 < outer.x1 and outer.top < inner.top and inner.bottom < outer.bottom
    )


def _edges(parts: list[list[tuple[float, float, bool]]]) -> list[tuple[Form, Box]]:
    return stroked([[*part, part[0]] for part in parts], Box(0, 0, 0, 0), LEVEL_PT)
