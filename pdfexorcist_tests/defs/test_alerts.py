"""Alerts, to a real webhook and a real mail server."""

import logging
import shutil

import dagster as dg
import pytest

from pdfexorcist_assets.groups.alerts.delivery import deliver
from pdfexorcist_assets.groups.alerts.outbox import ADDRESSES, MOST_SINGLE, send_alerts
from pdfexorcist_assets.groups.stages import process
from pdfexorcist_assets.model.errors import RecipeError
from pdfexorcist_assets.store.recipes import parse_recipe
from pdfexorcist_tests.group_folder import exorcist
from pdfexorcist_tests.listeners import mail_server, webhook
from pdfexorcist_tests.publisher import web_site
from pdfexorcist_tests.samples.clinic_visits import PLAIN_RECIPE, edition

SECRET = "s3cr3t-0f-the-h00k"
DAY = 86_400


@pytest.fixture
def hook(folder, monkeypatch):
    folder.group.recipe.write_text(PLAIN_RECIPE)
    with webhook() as server:
        monkeypatch.setenv(ADDRESSES, f"{server.url}/in/{SECRET}?token={SECRET}")
        yield server


@pytest.fixture
def told(folder, hook):
    """The titles of what a pass and two looks at the alerts send."""

    def told():
        hook.posts.clear()
        folder.run()
        send_alerts(folder.data)
        send_alerts(folder.data)
        return [post["title"] for post in hook.posts]

    return told


def test_a_hold_and_a_withdrawal_are_each_told_once_with_the_reason_and_the_link(folder, hook, told):
    folder.drop("a.pdf", edition(1))
    folder.drop("b c.pdf", edition(2, misprint=True))
    assert told() == ["clinics/b c.pdf is held"]
    [post] = hook.posts
    assert post["path"] == f"/in/{SECRET}?token={SECRET}"
    assert "the printed total is" in post["text"]
    assert post["text"].endswith("http://127.0.0.1:3001/documents/clinics/b%20c.pdf")
    folder.edit_recipe("adults + children", "adults - children")
    assert told() == ["clinics/a.pdf is withdrawn"]
    shutil.rmtree(folder.data / "_work")
    folder.edit_recipe("adults - children", "children + adults")
    assert told() == []
    (folder.group.inbox / "a.pdf").rename(folder.group.inbox / "z.pdf")
    assert told() == []
    (folder.group.inbox / "z.pdf").unlink()
    assert told() == ["clinics/z.pdf is withdrawn"]


def test_an_overdue_edition_is_told_once_though_the_recipe_breaks_meanwhile(folder, hook, told):
    folder.group.recipe.write_text(f'expected_every = "month"\n{PLAIN_RECIPE}')
    folder.drop("a.pdf", edition(1), age_seconds=36 * DAY)
    assert told() == []
    folder.drop("a.pdf", edition(1), age_seconds=38 * DAY)
    assert told() == ["clinics: an edition is overdue"]
    assert "overdue" in exorcist(folder, "status").output
    folder.edit_recipe("totals =", "totls =")
    hook.posts.clear()
    assert [send_alerts(folder.data) for _ in range(2)] == [1, 0]
    assert "totls" in hook.posts[0]["text"]
    folder.edit_recipe("totls =", "totals =")
    assert told() == []
    folder.drop("b.pdf", edition(2))
    assert told() == []
    assert "overdue" not in exorcist(folder, "status").output
    with pytest.raises(RecipeError, match="2 weeks"):
        parse_recipe('expected_every = "often"')


def test_a_failed_download_is_told_once_until_it_has_worked(folder, hook):
    with web_site() as site:
        gone = (404, {}, b"")
        site.serve("/a.pdf", gone, gone, edition(), gone)
        folder.group.recipe.write_text(f'[source]\nurl = "{site.url}/a.pdf"')
        counts = [exorcist(folder, "fetch") and len(hook.posts) for _ in range(4)]
    assert counts == [1, 1, 1, 2]
    assert "404" in hook.posts[0]["text"]


def test_a_failed_delivery_loses_nothing_repeats_nothing_and_shows_no_secret(
    folder, hook, daemon, monkeypatch, caplog
):
    caplog.set_level(logging.DEBUG)
    with mail_server() as mailbox:
        mail = (
            f"mailto://127.0.0.1:{mailbox.port}?smtp=127.0.0.1&from=reports@example.org&to=team@example.org"
        )
        monkeypatch.setenv(ADDRESSES, f"{hook.url}/in/{SECRET} nonsense://{SECRET} {mail}")
        hook.status = 500
        path = folder.drop("a\nBcc: x.pdf", edition(misprint=True))
        result = exorcist(folder, "run")
        with pytest.raises(dg.Failure, match="Address 1 of") as failure:
            daemon.tick("alert_sensor")
        path.unlink()
        folder.run()
        hook.status = 200
        monkeypatch.setenv(ADDRESSES, f"{hook.url}/in/{SECRET} {mail}")
        daemon.tick("alert_sensor")
        daemon.tick("alert_sensor")
    [post], [message] = hook.posts, mailbox.messages
    assert post["title"] == message["Subject"] == "clinics/a Bcc: x.pdf is held"
    assert "the printed total is" in message.get_body().get_content()
    assert "Address 2 of" in result.output
    stored = b"".join(file.read_bytes() for file in folder.data.rglob("*") if file.is_file())
    assert SECRET not in result.output + str(failure.value) + caplog.text
    assert SECRET.encode() not in stored


def test_a_backlog_that_the_sensor_works_through_sends_one_summary(folder, hook):
    count = MOST_SINGLE + 3
    for number in range(count):
        folder.drop(f"{number}.pdf", b"%d" % number)
    for number in range(count):
        assert send_alerts(folder.data, gather=True) == 0
        process(folder.job(f"{number}.pdf"), folder.session)
    assert [send_alerts(folder.data, gather=True) for _ in range(2)] == [1, 0]
    assert hook.posts[0]["title"] == f"{count} alerts: {count} held"


def test_slack_gets_its_own_format_and_a_document_cannot_mention_anyone(hook, monkeypatch):
    monkeypatch.setattr("apprise.plugins.slack.NotifySlack.webhook_url", hook.url)
    deliver(
        "https://hooks.slack.com/services/T000/B000/XXXX", "<!channel>.pdf", "<!here> <https://example.org|x>"
    )
    [post] = hook.posts
    [attachment] = post["attachments"]
    assert post["path"] == "/T000/B000/XXXX"
    assert "here" in attachment["text"]
    assert not any(markup in str(post) for markup in ("<!", "<http", "github"))
