"""What may stand beside the digits of a number. Parsing, layout and OCR all build on these."""

import re
import unicodedata

DASHES = "-‐‑‒–—―−－"
CURRENCY_SYMBOLS = "$€£¥₹₩₽₺₪₫₱₦฿₴₸₵₡₲₭₮₨﷼"
UP, DOWN = "△▲", "▽▼"

# Those that stand before an amount and are no word, so that one printed apart still belongs to it.
CURRENCY_PREFIXES = frozenset(
    [*CURRENCY_SYMBOLS, *(f"{land}$" for land in ("US", "CA", "AU", "NZ", "HK", "NT", "MX", *"ACRS"))]
    + ["Rs", "Rs.", "GH₵", "GH¢", "￥", "＄"]
)
_CURRENCY_WORDS = (
    "USD EUR GBP JPY INR CAD AUD NZD CHF CNY RMB BRL MXN SEK NOK DKK PLN CZK ZAR SGD HKD ILS NIS AED SAR EGP "
    'KRW RUB TRY HUF RON ARS CLP COP GHS NGN KES LKR PKR IDR MYR THB XOF XAF FCFA kr kr. zł Kč 円 元 ש"ח ש״ח'
)

# Patterns.
CURRENCY = "|".join(
    map(re.escape, sorted({*CURRENCY_PREFIXES, *_CURRENCY_WORDS.split()}, key=lambda s: (-len(s), s)))
)
CREDIT = r"C[Rr]\.?|cr|\(C[Rr]\.?\)"
DEBIT = r"(?:D[Rr]|DB|OD)\.?|dr|\(D[Rr]\.?\)"
TIMES_TEN = r" ?[×xX*·⋅∙•] ?10"
RAISED_POWER = r"[⁻⁺]?[⁰¹²³⁴-⁹]{1,2}"
# The same as classes of single characters, for a word that has no spaces.
OPENING = re.escape(f"-+({CURRENCY_SYMBOLS}{UP}{DOWN}")
CLOSING = re.escape(f"-%){CURRENCY_SYMBOLS}")


class _Plain(dict[int, str | None]):
    def __missing__(self, code: int) -> str:
        self[code] = plain = str(unicodedata.decimal(chr(code), chr(code)))
        return plain


_PLAIN = _Plain(
    str.maketrans(
        {**dict.fromkeys(DASHES, "-"), **dict.fromkeys("\u200e\u200f\u061c")}
        | dict(zip("％٪（）＋，．￥＄’", "%%()+,.¥$'", strict=True))
    )
)


def plain_figures(text: str) -> str:
    """With the digits of any script as 0 to 9, every dash a hyphen, and no marks of direction."""
    return text if text.isascii() else text.translate(_PLAIN)
