"""What a ZIP file unpacks to, checked before anything is set aside for it."""

import copy
import zipfile

from pdfexorcist_assets.model.errors import UnreadableError

CHUNK_BYTES = 1 << 20
FREE_BYTES = 50_000_000  # may unpack from however little
MOST_TIMES = 200  # its packed size. Workbooks reach about 50, and one repeated letter 1,000


def require_modest(
    archive: zipfile.ZipFile, name: str, member_mb: float, total_mb: float, limit: str
) -> None:
    """`limit` names the limit from which the sizes come. Raises BadZipFile where a declared size is false."""
    members = archive.infolist()
    unpacked = sum(member.file_size for member in members)
    if any(member.flag_bits & 1 for member in members):
        raise UnreadableError(f"{name} has a password. Save a copy without one.")
    if unpacked > total_mb * 1e6 or any(member.file_size > member_mb * 1e6 for member in members):
        raise UnreadableError(
            f"{name} unpacks to {unpacked / 1e6:,.0f} MB. Split it, or raise the limit {limit}."
        )
    if sum(m.file_size for m in members if m.file_size > MOST_TIMES * m.compress_size) > FREE_BYTES:
        raise UnreadableError(
            f"{name} unpacks to {unpacked / 1e6:,.0f} MB, over {MOST_TIMES} times its size, as no "
            "report does. Get a new copy."
        )
    for member in members:
        _require_true_size(archive, member)


def _require_true_size(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> None:
    """Python stops at the size that is declared, and other readers do not."""
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # Python unpacks the other methods with no bound on what one read gives.
        raise zipfile.BadZipFile(f"{member.filename} is packed by another method than Deflate")
    longer, size = copy.copy(member), 0
    longer.file_size += 1
    with archive.open(longer) as content:
        while chunk := content.read(CHUNK_BYTES):
            size += len(chunk)
    if size > member.file_size:
        raise zipfile.BadZipFile(f"{member.filename} is longer than it declares")
