import shutil
from contextlib import contextmanager

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect
from starlette.testclient import TestClient

from pdfexorcist_assets.cli.main import main
from pdfexorcist_assets.cli.servers import LOOPBACK, listen, serving
from pdfexorcist_assets.groups.stages import process_document
from pdfexorcist_assets.pipeline.session import Session
from pdfexorcist_assets.review.app import create_app
from pdfexorcist_assets.store.places import Group
from pdfexorcist_tests.browsers import WAIT_MILLISECONDS, chromium
from pdfexorcist_tests.group_folder import GroupFolder
from pdfexorcist_tests.review.pages import RECIPE, ROWS
from pdfexorcist_tests.samples import clinic_visits
from pdfexorcist_tests.samples.listings import listing


@pytest.fixture(scope="session")
def processed(tmp_path_factory):
    """A data folder with one document, which is held for its misprinted total."""
    group = Group(tmp_path_factory.mktemp("data"), "visits")
    group.inbox.mkdir(parents=True)
    group.recipe.write_text(clinic_visits.PLAIN_RECIPE)
    (group.inbox / "march.pdf").write_bytes(clinic_visits.edition(3, misprint=True))
    assert process_document(group, "march.pdf").route == "review"
    return group.data


@pytest.fixture
def group(processed, tmp_path):
    return Group(shutil.copytree(processed, tmp_path / "data"), "visits")


@pytest.fixture(scope="session")
def reader():
    with Session() as session:
        yield session


@pytest.fixture
def folder(group, reader):
    """Makes another group beside that one, from a recipe and the texts of its CSV files."""

    def make(recipe, editions):
        made = GroupFolder(group.data, reader, "wards", recipe)
        for name, text in editions.items():
            made.drop(name, text.encode())
        return made

    return make


@pytest.fixture
def connect(group):
    @contextmanager
    def connected(host="localhost:3001", peer="127.0.0.1", **options):
        app, url = create_app(group.data, "http://localhost:3000", **options), f"http://{host}"
        with TestClient(app, url, headers={"origin": url}, client=(peer, 50000)) as client:
            yield client

    return connected


@pytest.fixture
def client(connect):
    with connect() as client:
        yield client


@pytest.fixture
def exorcist():
    return lambda *words: CliRunner().invoke(main, [str(word) for word in words], catch_exceptions=False)


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def visitor(browser):
    """Opens a browser of its own. A script error fails the test, as does anything that the policy blocks."""
    contexts, faults = [], []

    def opened(who=None, width=1280, height=800):
        contexts.append(context := browser.new_context(viewport={"width": width, "height": height}))
        context.set_default_timeout(WAIT_MILLISECONDS)
        context.on("weberror", lambda fault: faults.append(fault.error.stack))
        context.on("console", lambda said: "Content Security" in said.text and faults.append(said.text))
        if who:
            context.add_init_script(f"if (location.host) localStorage.who = {who!r}")
        return context.new_page()

    yield opened
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(visitor):
    return visitor(width=1440, height=860)


@pytest.fixture
def site(group):
    """The address of the review pages alone. Nothing is published until the test runs a document."""
    listener = listen(LOOPBACK, 0, 0)
    with listener, serving(create_app(group.data), listener):
        yield f"http://{LOOPBACK}:{listener.getsockname()[1]}"


@pytest.fixture
def wards(folder):
    made = folder(RECIPE, {})
    made.drop("may.pdf", listing(("Beds by ward", ROWS)))
    made.run()
    return made


@pytest.fixture
def at_may(visitor, site):
    def opened(who, **size):
        page = visitor(who, **size)
        page.goto(f"{site}/documents/wards/may.pdf")
        expect(page.locator(".paper .cell").first).to_be_visible()
        return page

    return opened
