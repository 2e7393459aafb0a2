"""What the words of a label say about its row or column. They are hints: the arithmetic decides."""

import re

_TOTAL = re.compile(
    r"\b(?:(?:sub|grand|sous)?-?tota(?:ls?|le|li|ux|al|les|is)|sum|(?:zwischen|gesamt|end)?summe"
    r"|(?:ins)?gesamt|gesamtbetrag|zusammen|ensemble|soma|suma|razem|ogółem|yhteensä|totalt|summa|i alt"
    r"|celkem|gjithsej|ukupno|toplam|jumlah|итого|всего|סה[\"״]כ|סך הכו?ל|(?:ال)?(?:مجموع|[إا]جمالي))\b"
    r"|[合小総总總] ?[計计]|総 ?数|합 ?계|소 ?계|총 ?계|^\W*[計계]\W*$|(?<!\S)(?:कुल|योग)(?!\S)",
    re.IGNORECASE,
)
_BARE_TOTAL = re.compile(
    rf"[\W\d]*(?:(?:sub|grand|gran|sous)[- ]?)?(?:{_TOTAL.pattern})"
    r"(?: (?:g[eé]n[eé]ral|geral|generale|total|כללי|الكلي|العام))?[\W\d]*",
    re.IGNORECASE,
)
_CARRY = (
    r"(?:carried|brought|carry)\W*(?:forward|over|fwd|down)|[bc]/f(?:wd)?"
    r"|(?:from|to) (?:the )?(?:previous|next|last) page"
    r"|(?:seiten)?(?:ü|ue)bertrag|(?:saldo)?vortrag|[àa] reporter|suma y sigue|suma anterior|a transportar"
    r"|(?:a|da) riportare|riporto|over te brengen|z przeniesienia|do przeniesienia"
    r"|להעברה|מהעברה|(?:ال)?(?:منقول|مرحل)|[次前](?:頁|葉|ページ)(?:へ|より|から)?繰越|繰越|[过過]次[页頁]|承前[页頁]"
)
_DOUBTFUL_CARRY = r"report|report[ée]|transporte?|transportado|van|vienen|pasan"
_CARRIED = re.compile(
    r"\W*(?:(?:sub-?|page )?totals?|balance|amount|saldo|solde|summe|יתרה|(?:ال)?رصيد)?\W*"
    rf"(?:{_CARRY}|forward|(?P<doubtful>{_DOUBTFUL_CARRY}))"
    r"(?:\W*(?:(?:to|from) (?:the )?(?:next |previous )?page|(?:von|auf) (?:seite|blatt)))?[\W\d]*",
    re.IGNORECASE,
)
# Found in every label that mentions a total or is carried. For Arrow, whose patterns cannot look around.
STRUCTURAL_WORDS = "(?i)[^\\x00-\\x7f]|" + "|".join(
    (re.sub(r"\(\?<?!\\S\)|\\b", "", _TOTAL.pattern), _CARRY, "forward")
)
_MENTIONS_CARRY = re.compile(rf"(?<![a-z])(?:{_CARRY})(?![a-z])", re.IGNORECASE)
_GOES_ON = (
    r"continued|cont(?:['’]?d)?|concluded|concld|suite|à suivre|fortsetzung|fortgesetzt|forts|continuaci[oó]n"
    r"|contin[uú]a|continua[çc][ãa]o|conclus[ãa]o|conclusión|segue|vervolg|vazhdim|продолжение|המשך|تابع|يتبع"
)
_GOES_ON_UNSPACED = r"続き|つづき|続く|[续續]表|[(（][续續続][)）]|계속"
_MENTIONS_CONTINUED = re.compile(rf"\b(?:{_GOES_ON})\b|{_GOES_ON_UNSPACED}", re.IGNORECASE)
_CONTINUED = re.compile(
    rf"\W*(?:{_GOES_ON}|{_GOES_ON_UNSPACED})"
    r"(?: (?:on|from|auf|von|en la|de la|na|da|page) .{0,20}| overleaf| nächste seite)?\W*",
    re.IGNORECASE,
)
_NOT_ADDITIVE = re.compile(
    r"[%±]|\b(?:per ?cent(?:age)?s?|pct|shares?|rates?|ratios?|averages?|avg|means?|medians?|per|index|price"
    r"|min(?:imum)?|max(?:imum)?|std|deviation|error|rank|density|growth|margin|yield|score|age|taux"
    r"|moe|cv|s\.?[ed]|highest|lowest|largest|peak|cumulative)\b",
    re.IGNORECASE,
)
_REMAINDER = re.compile(
    r"\b(?:net|profit|loss|balance|difference|change|surplus|deficit|margin|income|earnings|due|ebit(?:da)?)\b",
    re.IGNORECASE,
)
_DEDUCTION = re.compile(
    r"\b(?:less|minus|deduct\w*|discounts?|rebates?|credits?|refunds?|returns|allowances?|retain\w+|retention"
    r"|paid|payments?|deposits?|withh\w+|depreciation|commission|eliminations?)\b|\(-\)",
    re.IGNORECASE,
)
_A_BALANCE = r"balance|bal|saldo|solde|(?:konto)?stand|bestand|guthaben|остаток|יתרה|(?:ال)?رصيد|残高|余额"
_BALANCE = re.compile(rf"\b(?:{_A_BALANCE}|running total)\b|残高|余额", re.IGNORECASE)
_AS_OF = r"(?:\W+(?:as )?(?:on|at|of|am|vom|per|au|al|em))?(?:[\W\d]+(?:[^\W\d]{3,9}\W+\d[\W\d]*)?)?"
_OPENING_BALANCE = re.compile(
    rf"\W*(?:(?:opening|beginning|starting|start|previous|prior|old|alter|ancien)\W+(?:{_A_BALANCE})"
    rf"|(?:{_A_BALANCE})\W+(?:anterior|inicial|iniziale|initial|précédent"
    r"|(?:at )?(?:start|beginning).{0,20})"
    rf"|(?:anfangs|begin)(?:saldo|bestand)){_AS_OF}",
    re.IGNORECASE,
)
_CLOSING_BALANCE = re.compile(
    rf"\W*(?:(?:closing|ending|end|new|final|neuer|nouveau)\W+(?:{_A_BALANCE})"
    rf"|(?:{_A_BALANCE})\W+(?:final|finale|actual|atual|(?:at )?(?:end|close).{{0,20}})"
    rf"|(?:end|schluss|eind)(?:saldo|bestand)){_AS_OF}",
    re.IGNORECASE,
)
_OF_WHICH = re.compile(
    r"\W*(?:of (?:which|whom)|o/w|including|incl\b|thereof|dont\b|davon|memo)", re.IGNORECASE
)


def mentions_total(label: str) -> bool:
    return _TOTAL.search(label) is not None


def is_bare_total(label: str) -> bool:
    """ "Total" or "Grand total", but not "Total assets", which may be a quantity in its own right."""
    return _BARE_TOTAL.fullmatch(label) is not None


def is_carried(label: str) -> bool:
    """The whole label is that of a sum taken over a page break, unlike "Tax losses carried forward"."""
    match = _CARRIED.fullmatch(label)
    return match is not None and not match["doubtful"]


def may_be_carried(label: str) -> bool:
    """Also a longer label with such words, and one like "Transporte" that has another meaning."""
    return bool(_CARRIED.fullmatch(label) or _MENTIONS_CARRY.search(label))


def mentions_continued(caption: str) -> bool:
    """As "Table 2 (continued)" does."""
    return _MENTIONS_CONTINUED.search(caption) is not None


def without_continued(caption: str) -> str:
    return _MENTIONS_CONTINUED.sub("", caption)


def is_continued(line: str) -> bool:
    """The line says only that the table goes on."""
    return _CONTINUED.fullmatch(line) is not None


def names_a_rate(label: str) -> bool:
    """A rate, an average or the like, which need not add up."""
    return _NOT_ADDITIVE.search(label) is not None


def names_a_remainder(label: str) -> bool:
    """What is left after a subtraction."""
    return _REMAINDER.search(label) is not None


def names_a_deduction(label: str) -> bool:
    return _DEDUCTION.search(label) is not None


def is_of_which(label: str) -> bool:
    """A part of the row before, which is already counted there."""
    return _OF_WHICH.match(label) is not None


def names_a_balance(header: str) -> bool:
    return _BALANCE.search(header) is not None


def names_an_opening(label: str) -> bool:
    return _OPENING_BALANCE.fullmatch(label) is not None


def names_an_end_balance(label: str) -> bool:
    """The balance with which a statement opens or closes."""
    return names_an_opening(label) or _CLOSING_BALANCE.fullmatch(label) is not None
