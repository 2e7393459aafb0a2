"""The syntax of a check, such as `quantity * rate = amount` or `sum(amount) = total within 0.05`.

check   = sum ("=" | "<=" | ">=" | "<" | ">") sum ["within" number ["%"]] ["by" name {"," name}]
sum     = product {("+" | "-") product}
product = factor {("*" | "/") factor}
factor  = "-" factor | number ["%"] | name | function "(" sum ")" | "(" sum ")"
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

MAX_CHARACTERS = 10_000
MAX_DEPTH = 40  # of brackets and signs
MAX_DIGITS = 40

AGGREGATES = ("sum", "count", "min", "max")
FUNCTIONS = (*AGGREGATES, "abs")
COMPARISONS = ("=", "<=", ">=", "<", ">")

_SPELLINGS = {"==": "=", "≤": "<=", "≥": ">=", "×": "*", "÷": "/", "−": "-", "±": "within"}
_TOKEN = re.compile(
    r"""\s*(?:
        (?P<number>(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?![\w.]))
      | (?P<name>\w+(?:\.\w+)?)
      | (?P<quoted>`[^`]+`|"[^"]+"|'[^']+')
      | (?P<sign><=|>=|==|[-+*/()=<>,%≤≥×÷−±])
    )""",
    re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class Constant:
    value: Decimal


@dataclass(frozen=True, slots=True)
class Name:
    name: str  # a column, a field, or `table.column`


@dataclass(frozen=True, slots=True)
class Call:
    function: str
    argument: "Node"


@dataclass(frozen=True, slots=True)
class Chain:
    """Operands of one precedence, kept flat so that a sum of many columns needs no deep recursion."""

    steps: tuple[tuple[str, "Node"], ...]  # (operator, operand), applied to 0 if it adds and else to 1

    @property
    def adds(self) -> bool:
        return self.steps[0][0] in "+-"


Node = Constant | Name | Call | Chain


@dataclass(frozen=True, slots=True)
class Expression:
    text: str
    left: Node
    comparison: str
    right: Node
    tolerance: Decimal | None = None  # None: what the printed precision allows
    relative: bool = False  # the tolerance is a share of the right side
    by: tuple[str, ...] = ()  # the columns whose values group the rows

    @property
    def operands(self) -> tuple[str, ...]:
        """The columns and fields that it computes with, in order and each once."""
        return tuple(dict.fromkeys((*names_in(self.left), *names_in(self.right))))

    @property
    def names(self) -> tuple[str, ...]:
        """Every column and field that it mentions."""
        return tuple(dict.fromkeys((*self.operands, *self.by)))


def walk(node: Node) -> Iterator[Node]:
    yield node
    if isinstance(node, Call):
        yield from walk(node.argument)
    elif isinstance(node, Chain):
        for _, operand in node.steps:
            yield from walk(operand)


def names_in(node: Node) -> list[str]:
    return [part.name for part in walk(node) if isinstance(part, Name)]


def aggregates_in(node: Node) -> list[Call]:
    return [part for part in walk(node) if isinstance(part, Call) and part.function in AGGREGATES]


@lru_cache(maxsize=1024)
def parse_check(text: str) -> Expression:
    """Raises ValueError, saying what was expected and where."""
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"a check has at most {MAX_CHARACTERS:,} characters")
    expression = _Parser(text).check()
    if not expression.operands:
        raise ValueError("a check needs the name of a column or a field")
    if expression.by and not (aggregates_in(expression.left) or aggregates_in(expression.right)):
        raise ValueError("'by' groups the rows of a sum(...), and this check has none")
    return expression


def _tokens(text: str) -> list[tuple[str, str]]:
    tokens, at, end = [], 0, len(text.rstrip())
    while at < end:
        match = _TOKEN.match(text, at)
        if match is None or match.lastgroup is None:
            raise ValueError(
                f"unexpected {text[at:].lstrip()[0]!r}: a check has names, numbers, + - * / and brackets"
            )
        kind, token = match.lastgroup, match[match.lastgroup]
        if kind == "name" and token[0].isdigit():
            raise ValueError(f"{token!r} is no number: write it in digits, without an exponent")
        tokens.append((kind, token[1:-1] if kind == "quoted" else _SPELLINGS.get(token, token)))
        at = match.end()
    return [*tokens, ("end", "")]


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = _tokens(text)
        self.at = 0
        self.depth = 0

    def check(self) -> Expression:
        left = self.sum()
        comparison = self.take(*COMPARISONS)
        if comparison is None:
            raise self.expected("=, <= or >=")
        right = self.sum()
        tolerance, relative = None, False
        by: list[str] = []
        while keyword := self.take(*(["within"] if tolerance is None else []), *([] if by else ["by"])):
            if keyword == "within":
                tolerance = self.number()
                if relative := bool(self.take("%")):
                    tolerance = tolerance.scaleb(-2)
            else:
                by.append(self.name())
                while self.take(","):
                    by.append(self.name())
        if self.tokens[self.at][0] != "end":
            raise self.expected("the end of the check")
        return Expression(
            " ".join(self.text.split()), left, comparison, right, tolerance, relative, tuple(by)
        )

    def sum(self) -> Node:
        return self.chain("+", "-", self.product)

    def product(self) -> Node:
        return self.chain("*", "/", self.factor)

    def chain(self, plain: str, inverse: str, operand: Callable[[], Node]) -> Node:
        steps = [(plain, operand())]
        while operator := self.take(plain, inverse):
            steps.append((operator, operand()))
        return Chain(tuple(steps)) if len(steps) > 1 else steps[0][1]

    def factor(self) -> Node:
        if self.take("-"):
            return Chain((("-", self.nested(self.factor)),))
        if self.take("("):
            return self.bracketed()
        kind = self.tokens[self.at][0]
        if kind == "number":
            value = self.number()
            return Constant(value.scaleb(-2) if self.take("%") else value)
        name = self.name()
        if kind == "quoted" or not self.take("("):
            return Name(name)
        function = name.lower()
        if function not in FUNCTIONS:
            raise ValueError(f"there is no function {name!r}: use one of {', '.join(FUNCTIONS)}")
        argument = self.bracketed()
        if function in AGGREGATES and (aggregates_in(argument) or not names_in(argument)):
            raise ValueError(f"{function}(...) takes columns, and no other sum, count, min or max")
        return Call(function, argument)

    def bracketed(self) -> Node:
        inner = self.nested(self.sum)
        if not self.take(")"):
            raise self.expected("a closing bracket")
        return inner

    def nested(self, rule: Callable[[], Node]) -> Node:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise ValueError(f"brackets and signs are nested more than {MAX_DEPTH} deep")
        node = rule()
        self.depth -= 1
        return node

    def number(self) -> Decimal:
        kind, token = self.tokens[self.at]
        if kind != "number":
            raise self.expected("a number")
        if len(token) > MAX_DIGITS:
            raise ValueError(f"a number has at most {MAX_DIGITS} digits")
        self.at += 1
        return Decimal(token)

    def name(self) -> str:
        kind, token = self.tokens[self.at]
        if kind not in ("name", "quoted"):
            raise self.expected("a name or a number")
        self.at += 1
        return token

    def take(self, *wanted: str) -> str | None:
        kind, token = self.tokens[self.at]
        if kind == "quoted" or token not in wanted:
            return None
        self.at += 1
        return token

    def expected(self, what: str) -> ValueError:
        kind, token = self.tokens[self.at]
        place = "at the end" if kind == "end" else f"at {token!r}"
        hint = "; put a name with spaces in `backticks`" if kind == "name" else ""
        return ValueError(f"expected {what} {place}{hint}")
