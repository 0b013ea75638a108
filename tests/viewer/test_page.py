"""The page in a real browser, against the running stage."""

import shutil
import urllib.error
import urllib.request
from functools import partial

import yarp
from playwright.sync_api import expect, sync_playwright

from icub_objects.memory.store import Memory
from icub_objects.ports.channels import ask
from icub_objects.ports.launcher import Launch
from tests.rig import until

QUIET = [
    "--no-sandbox",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def address():
    return dict(ask("/objectViewer/rpc", "status"))["page"]


def status(url, data=None, **headers):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    try:
        return opener.open(urllib.request.Request(url, data, headers)).status
    except urllib.error.HTTPError as error:
        return error.code


def test_teach_ask_mend_and_forget_in_the_browser(name_server, tmp_path):
    options = {
        "rlsClassifier": {"memory": tmp_path / "memory"},
        "objectTeacher": {"lesson_views": 8},
    }
    expect.set_options(timeout=30_000)
    with Launch("stage", tmp_path, options, window=False) as launch, sync_playwright() as driver:
        launch.wait_for_answers(60)
        page = driver.chromium.launch(
            executable_path=shutil.which("chromium"), args=QUIET
        ).new_page()
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(address())

        def say(sentence, reply):
            page.fill("#sentence", sentence)
            page.press("#sentence", "Enter")
            expect(page.locator("#talk li").last).to_contain_text(reply)

        for thing in ("ball", "mug"):
            ask("/stageCamera/rpc", "show", thing)
            until(lambda thing=thing: dict(ask("/stageCamera/rpc", "status"))["showing"] == thing)
            say(f"this is a {thing}", f"Now I know the {thing}.")
        say("what is this?", "I recognise the mug.")
        say("but why is it so", "I did not understand that.")
        expect(page.locator("#rivals span")).to_have_text(["mug", "ball"])
        assert page.locator("#camera").evaluate("image => image.naturalWidth") == 640
        page.click("#mute")
        expect(page.locator("#mute")).to_have_text("Unmute")

        page.click("text=Memory")
        page.click(".card[value=mug]")
        page.locator(".picture").first.click()
        expect(page.locator(".picture")).to_have_count(7)
        odd = "<img src=x> é"
        page.fill("#new-name", odd)
        page.press("#new-name", "Enter")
        expect(page.locator(".card b")).to_have_text([odd, "ball"])
        with page.expect_download() as download:
            page.click("text=Export")
        download.value.save_as(tmp_path / "saved/memory.sqlite")
        with Memory(tmp_path / "saved") as saved:
            assert [entry.pictures for entry in saved.entries()] == [7, 8]
        page.click(".card[value=ball]")
        page.select_option("#merge-into", odd)
        page.click("text=Merge into it")
        expect(page.locator(".card small")).to_have_text(["2 lessons, 15 pictures"])
        page.click(".card")
        page.locator("text=Drop lesson").first.click()
        expect(page.locator("text=Drop lesson")).to_have_count(1)
        page.click("#forget")
        expect(page.locator("#count")).to_have_text("0 objects")

        page.click("text=Health")
        expect(page.locator("#modules")).to_contain_text("stageCamera")
        expect(page.locator("#verdict")).to_have_text("All is well")
        yarp.Network.disconnect("/objectTeacher/names:o", "/speechListener/names:i")
        expect(page.locator("#problems")).to_contain_text("yarp connect /objectTeacher/names:o")
        assert errors == []


def test_other_sites_are_refused(rig):
    rig.start("objectViewer")
    state, forget = address() + "state", partial(status, address() + "do/forget", b'["mug"]')
    assert status(state) == 200
    assert status(state, Host="rebound.example") == 403
    assert status(state, Sec_Fetch_Site="same-site") == 403
    assert forget(Content_Type="text/plain") == 403
    assert forget(Content_Type="application/json", Origin="http://127.0.0.1:1") == 403
    assert forget(Content_Type="application/json") == 400  # allowed, but no teacher is running


def test_beyond_loopback_it_needs_its_token(rig):
    rig.start("objectViewer", "--host", "0.0.0.0")
    port, _, token = address().rpartition(":")[2].partition("/?token=")
    assert len(token) > 20
    for url in (f"http://127.0.0.1:{port}/{path}" for path in ("", "state", "camera", "export")):
        assert status(url) == status(f"{url}?token=x") == 403
        assert status(f"{url}?token={token}") in (200, 400)
