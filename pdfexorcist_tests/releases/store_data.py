"""Store a small data folder with a release, for test_upgrade.py to open with the checkout.

    python pdfexorcist_tests/releases/store_data.py RELEASE_CHECKOUT pdfexorcist_tests/releases/NAME.tar.xz

An archive is never made again: it stands for what users have on their disks.
"""

import io
import os
import shlex
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

# Each is a command, and a file below the data folder.
ENTRIES = """
approve clinics/inbox/approved.pdf --all
fix clinics/inbox/corrected.pdf --row 'All districts' --column children --to {children}
fix clinics/inbox/corrected.pdf --field month --to 'May 2030'
fix clinics/inbox/held.pdf --row Ashford --column adults --to 1
fix clinics/inbox/held.pdf --undo last
approve plain/inbox/approved.pdf --all
fix plain/inbox/rows.pdf --row Dunmore --add-below Easton,0,0,0
fix plain/inbox/rows.pdf --row Ashford --column district --to Ashfield
approve plain/inbox/blank-page.pdf --left-out
approve bounded/inbox/approved.pdf --all
approve meals/inbox/approved.csv --all
fix meals/inbox/corrected.csv --cell E2 --to 55727
fix meals/inbox/corrected.csv --cell A7 --drop-row
fix orders/inbox/CO-2025-016.pdf --field total --to 1.00
approve orders/inbox/CO-2025-016.pdf --all
"""
# They name the folder by its path, and the next run makes them again.
LEFT_OUT = ("_dagster", "warehouse.duckdb", "views.sql")


def fill(data, release):
    import pymupdf
    from PIL import Image

    from pdfexorcist_tests.samples.clinic_visits import PLAIN_RECIPE, edition

    def write(name, content):
        (data / name).parent.mkdir(parents=True, exist_ok=True)
        (data / name).write_bytes(content if isinstance(content, bytes) else content.encode())

    write("clinics/recipe.toml", PLAIN_RECIPE)
    for seed, name in enumerate(("clean", "removed", "replaced"), 1):
        write(f"clinics/inbox/{name}.pdf", edition(seed, dissent=True))
    write("clinics/inbox/clean copy.pdf", edition(1, dissent=True))
    for seed, name in enumerate(("approved", "corrected", "held"), 4):
        write(f"clinics/inbox/{name}.pdf", edition(seed, misprint=True))

    write("plain/inbox/approved.pdf", edition(9, misprint=True))
    write("plain/inbox/rows.pdf", edition(10))
    blank, picture = pymupdf.open(stream=edition(11)), io.BytesIO()
    Image.new("L", (850, 1100), "white").save(picture, "png")
    blank.new_page(width=612, height=792).insert_image((0, 0, 612, 792), stream=picture.getvalue())
    write("plain/inbox/blank-page.pdf", blank.tobytes(deflate=True))

    bounded = PLAIN_RECIPE.replace('adults = { type = "int"', 'adults = { max = 3000, type = "int"')
    write("bounded/recipe.toml", bounded)
    write("bounded/inbox/approved.pdf", edition(12))

    meals = release / "data/school-meals"
    shutil.copytree(meals, data / "meals")
    text = (meals / "inbox/2024.csv").read_text()
    write("meals/inbox/approved.csv", text.replace("213581", "213851"))
    write("meals/inbox/corrected.csv", text.replace("55727", "57727").replace("Total", "x,x,,,,\nTotal"))
    shutil.copytree(release / "data/change-orders", data / "orders")


def store(release, archive):
    sys.path.insert(0, str(release))
    from pdfexorcist_tests.samples.clinic_visits import edition, figures

    def exorcist(*words):
        program = [sys.executable, "-c", "from pdfexorcist_assets.cli.main import main; main()"]
        done = subprocess.run([*program, *words], cwd=data, env=os.environ | environment)
        assert done.returncode < 2, words

    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder)
        environment = {"PYTHONPATH": str(release), "EXORCIST_DATA": folder, "EXORCIST_WHO": "test"}
        fill(data, release)
        exorcist("run")
        for line in ENTRIES.format(children=figures(5)[-1][2]).strip().splitlines():
            exorcist(*shlex.split(line), "--why", "as printed")
        (data / "clinics/inbox/removed.pdf").unlink()
        (data / "clinics/inbox/replaced.pdf").write_bytes(edition(13, misprint=True))
        exorcist("run")

        def wanted(member):
            return None if Path(member.name).name in LEFT_OUT else member

        with tarfile.open(archive, "w:xz") as packed:
            packed.add(data, "data", filter=wanted)


if __name__ == "__main__":
    store(Path(sys.argv[1]).absolute(), Path(sys.argv[2]))
