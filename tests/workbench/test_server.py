"""The workbench's calls, without a browser."""

import logging
import socket
import threading
from dataclasses import replace

import pandas as pd
import pytest
from layer_cake import TOPS, true_tops
from starlette.testclient import TestClient

import lithozone as lz
from lithozone.runtime.monitor import track
from lithozone.workbench.app import make_app
from lithozone.workbench.background import Background

ADDRESS = "http://127.0.0.1:8750"


def open_review(folder, picker):
    review = lz.workbench.Review(lz.read_field(folder, edits=False), picker)
    return review, TestClient(make_app(review), base_url=ADDRESS)


@pytest.fixture
def client(folder, model):
    return open_review(folder, lz.tops.load_model(model))[1]


def change(client, well, top, action="move", md=None, before=None):
    after = action and {"well": well, "top": top, "action": action, "md": md}
    return client.post("/api/change", json={"changes": [{"well": well, "top": top, "before": before, "after": after}]})


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "example.com"},
        {"host": "127.0.0.1.example.com:8750"},
        {"host": "localhost:8750@example.com"},
        {"origin": "http://example.com"},
        {"origin": "http://127.0.0.1:9000"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
    ],
)
def test_other_sites_are_refused(client, headers):
    assert client.post("/api/field", json={}, headers={"origin": ADDRESS}).status_code == 200
    assert client.post("/api/field", json={}, headers=headers).status_code == 403
    assert client.get("/static/main.js", headers=headers).status_code == 403


def test_nothing_is_served_but_the_assets(client, folder):
    assert "default-src 'self'" in client.get("/").headers["content-security-policy"]
    for path in ("/static/%2e%2e/app.py", "/static/..%2fapp.py", f"/static/{folder}/tops.csv", "/tops.csv", "/static/"):
        assert client.get(path).status_code == 404


def test_malformed_requests_change_nothing(client, folder):
    assert client.post("/api/retrain", content="{}", headers={"content-type": "text/plain"}).status_code == 415
    assert client.post("/api/queue", json={"top": "x" * 2_000_000}).status_code == 413
    assert client.post("/api/change", json=[1]).status_code == 400
    assert change(client, "W-8", "Cap", md=None).status_code == 400
    assert "no well 'W-99'" in change(client, "W-99", "Cap", md=1040).json()["error"]
    assert "no top 'Lid'" in change(client, "W-8", "Lid", md=1040).json()["error"]
    assert "not a depth" in change(client, "W-8", "Cap", md=1e9).json()["error"]
    assert not (folder / lz.io.EDITS_FILE).exists()


def test_a_second_server_on_the_field_keeps_the_first_one_s_edits(client, folder, model):
    _, second = open_review(folder, lz.tops.load_model(model))
    change(client, "W-8", "Cap", md=1041)
    assert "changed elsewhere" in change(second, "W-8", "Cap", md=1042).json()["error"]
    change(second, "W-8", "Barrier", "absent")
    assert [(edit.top, edit.md) for edit in lz.io.read_edits(folder)] == [("Cap", 1041), ("Barrier", None)]


def test_taking_an_edit_back_restores_the_user_s_own_pick(client, folder):
    def cap():
        return lz.tops.known_tops(lz.read_field(folder))["W-1"]["Cap"]

    made = change(client, "W-1", "Cap", md=1027.5).json()["changes"][0]["after"]
    assert cap() == 1027.5
    change(client, "W-1", "Cap", None, before=made)
    assert cap() == pytest.approx(true_tops(0)[0])


def test_the_command_line_gives_the_picks_that_the_workbench_exports(client, folder, model, command, tmp_path):
    change(client, "W-8", "Barrier", md=true_tops(7)[3] + 2)
    change(client, "W-8", "Cap", "absent")
    assert command("tops", "pick", folder, "--model", model, "--out", tmp_path / "picks.csv").status == 0
    picked = pd.read_csv(tmp_path / "picks.csv").query("well == 'W-8'").reset_index(drop=True)
    assert picked["status"].tolist() == ["absent", "picked", "given", "picked", "picked"]

    for name, extension in lz.io.TOPS_FORMATS.items():
        (path := tmp_path / f"{name}{extension}").write_bytes(client.post("/api/export", json={"format": name}).content)
        back = lz.io.read_file(path, "tops").table.dropna(subset="md").query("well == 'W-8'")
        assert sorted(back["md"]) == pytest.approx(picked["md"].dropna().tolist(), abs=0.01), name


def test_retraining_learns_from_accepted_picks_and_reports_progress(folder, model):
    review, client = open_review(folder, lz.tops.load_model(model))
    for top, md in zip(TOPS, true_tops(7), strict=True):
        change(client, "W-8", top, "accept", md)

    def supporters():
        return {well for name in review.field.wells for well in review.support(name, "Cap")}

    assert "W-8" not in supporters()
    client.post("/api/retrain", json={})
    assert client.post("/api/status", json={}).json()["progress"]
    review.background.wait()
    status = client.post("/api/status", json={}).json()
    assert (status["progress"], status["problem"]) == (None, "")
    assert "W-8" in supporters()
    assert "W-8" not in set(review.queue.rows()["well"])
    assert lz.tops.load_model(folder / "results" / "workbench-model.lzm").order_ == TOPS


def test_a_field_without_tops_shows_its_logs_and_says_why_nothing_is_picked(folder):
    (folder / "tops.csv").unlink()
    review, client = open_review(folder, lz.TopPicker(steps=0))
    review.start()
    review.background.wait()
    assert "tops" in client.post("/api/status", json={}).json()["problem"]
    outline = client.post("/api/field", json={}).json()
    section = client.post("/api/describe", json={"names": outline["section"], "datum": outline["datum"]}).json()
    assert [column["marks"] for column in section["columns"]] == [[]] * 4
    assert client.post("/api/queue", json={}).json() == {"total": 0, "rows": [], "picking": False}
    assert client.post("/api/map_values", json={"kind": "thickness", "top": ""}).json()["values"] == []


def test_a_new_job_cancels_the_running_one():
    background, started, log = Background(), threading.Event(), []

    def endless():
        for _ in track(iter(int, 1), "Counting", total=10**15):
            started.set()
        log.append("never")

    background.start(endless)
    started.wait()
    background.start(lambda: log.append("second"))
    background.wait()
    assert (log, background.progress, background.problem) == (["second"], None, "")


def test_serving_leaves_the_callers_logging_alone(folder, model, command, tmp_path):
    handler = logging.FileHandler(tmp_path / "own.log")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        command("serve", folder, "--model", model, "--no-browser", "--port", taken.getsockname()[1])
    assert handler.stream is not None
    handler.close()


def test_serving_refuses_a_taken_port_and_a_field_with_nowhere_to_save(folder, model, command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = command("serve", folder, "--model", model, "--no-browser", "--port", taken.getsockname()[1])
    assert result.status == 1
    assert "cannot be used" in result.err
    with pytest.raises(lz.InputError, match="folder"):
        lz.workbench.serve(replace(lz.read_field(folder, edits=False), root=None))
