"""Web addresses without their secrets, and without what changes from one visit to the next."""

import re
from urllib.parse import unquote, urlsplit

SHOWN_CHARACTERS = 10  # a longer value in a query may be a key, whatever its name
_SECRET = re.compile(
    r"key|token|secret|pass|pwd|sig|auth|credential|session|^(?:code|sid|pw|pin)$", re.IGNORECASE
)
# What publishing systems add to defeat caches, to track visitors or to sign a link.
_FLEETING = re.compile(
    r"(?:v|ver|version(?:id)?|rev|revision|sfvrsn|_|cb|(?:no)?cache\w*|rand(?:om)?|rnd|hash|itok|expires|policy"
    r"|(?:last)?modified|updated|mtime|utm_\w+|x-amz-[\w-]+|x-goog-[\w-]+)=.*"
    r"|(?:t|ts|timestamp)=[0-9]{9,}|s[et]=[0-9-]{10}T.*|[0-9a-f]{9,}",
    re.IGNORECASE,
)
_PARAMETER = re.compile(r"([?&;#])([^?&;#=]*)(=?)([^&;#]*)")
_FILE_NAME = re.compile(r"[\w %.+-]+\.(?:pdf|csv|tsv|xls[xm]?|ods|zip)", re.IGNORECASE)


def is_url(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))


def without_password(url: str) -> str:
    return re.sub(r"(?<=//)[^/]*@", "", url, count=1)


def shown(url: str) -> str:
    """For messages: without a password, or what may be a key."""

    def masked(parameter: re.Match[str]) -> str:
        mark, name, equals, value = parameter.groups()
        if not equals:
            return parameter[0] if len(name) <= SHOWN_CHARACTERS else f"{mark}…"
        harmless = len(value) <= SHOWN_CHARACTERS or _FILE_NAME.fullmatch(value)
        return parameter[0] if harmless and not _SECRET.search(unquote(name)) else f"{mark}{name}=…"

    return _PARAMETER.sub(masked, without_password(url))


def lasting(url: str) -> str:
    """What stays of a link when its publisher uploads the file again, or signs the link anew."""
    kept = [
        name + equals + value
        for _, name, equals, value in _PARAMETER.findall(url)
        if not _FLEETING.fullmatch(name + equals + value)
        and not (_SECRET.search(name) and len(value) > SHOWN_CHARACTERS)
    ]
    place = re.split("[?;#]", without_password(url))[0].partition("://")[2]
    return unquote("&".join([place, *sorted(kept)]))


def with_login(url: str, page: str) -> str:
    """A link with the name and password of its page, if it is on the same server and no less protected."""
    try:
        own, other = urlsplit(url), urlsplit(page)
        upgraded = (other.scheme, own.scheme) == ("http", "https")
        ports = (p.port or {"http": 80, "https": 443}.get(p.scheme) for p in (own, other))
        same = (
            own.scheme == other.scheme and len(set(ports)) == 1 or upgraded and not (own.port or other.port)
        )
    except ValueError:
        return url
    if "@" in own.netloc or "@" not in other.netloc or own.hostname != other.hostname or not same:
        return url
    return url.replace("//", f"//{other.netloc.rpartition('@')[0]}@", 1)
