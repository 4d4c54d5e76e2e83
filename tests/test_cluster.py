"""On a two-worker Dask cluster on loopback, work gives what it gives locally, and Ctrl-C leaves nothing half done."""

import os
import signal
import socket
import threading
import time
from contextlib import contextmanager
from functools import partial

import pandas as pd
import pytest

import lithozone as lz
from lithozone.runtime import dask_cluster, parallel
from lithozone.runtime.monitor import notify
from lithozone.runtime.parallel import spread

distributed = pytest.importorskip("distributed")

LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
PICK = ("tops", "pick", "field", "--set", "steps=0")
PREDICT = ("facies", "predict", "field", "--set", "trees=10", "--set", "steps=0", "--set", "members=2")
CLASSIFY = ("volume", "classify", "field", "--ai", "field/cubes/ai.sgy", "--vpvs", "field/cubes/vpvs.sgy")


@pytest.fixture(scope="module")
def client():
    cluster = distributed.LocalCluster(n_workers=2, threads_per_worker=1, **LOOPBACK)
    with cluster, distributed.Client(cluster, set_as_default=False) as client:
        yield client


@pytest.fixture(scope="module")
def address(client):
    return client.scheduler.address


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    lz.demo.write_field(lz.demo.tidal_field(wells=8, blind=3), folder / "field")
    (folder / "field" / "logs" / "broken.las").write_text("~Version\nnothing more")
    return folder


@pytest.fixture(autouse=True)
def elsewhere(client, home, monkeypatch):
    """Work in another folder than the workers', with relative paths, in many blocks and without drawing."""
    monkeypatch.chdir(home)
    monkeypatch.setattr("lithozone.elastic.volume.BLOCK", 20_000)
    monkeypatch.setattr("lithozone.workflow.elastic.write_page", lambda path, *_: path)


@contextmanager
def on_workers(client, task):
    """Check that the workers ran at least as many tasks as there were steps of ``task``."""

    def executed():
        return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())

    counts = []
    with lz.monitor(lambda name, done, total: name == task and counts.append((executed(), total))):
        yield
    assert counts, f"no progress was reported on {task}"
    assert counts[-1][0] - counts[0][0] >= counts[-1][1] > 0


def contents(folder):
    return {path.relative_to(folder): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_reading(client, address):
    local = lz.read_field("field")
    with lz.cluster(address), on_workers(client, "Reading logs"):
        remote = lz.read_field("field")
    assert list(remote.wells) == list(local.wells)
    for name, well in local.wells.items():
        pd.testing.assert_frame_equal(remote.wells[name].to_frame(), well.to_frame(), check_exact=True)
    assert remote.findings == local.findings
    assert any("broken.las" in str(finding) for finding in remote.findings)


@pytest.mark.parametrize(
    ("method", "task"),
    [
        (partial(lz.TopPicker, steps=0), "Picking"),
        (partial(lz.tops.WindowCNN, epochs=5, window_step=40), "Scanning wells"),
        (partial(lz.FaciesClassifier, trees=10, steps=0, members=2), "Classifying"),
    ],
    ids=["tops", "window-cnn", "facies"],
)
def test_learning_and_predicting(client, address, method, task):
    field = lz.read_field("field")
    with lz.monitor() as local_findings:
        local = method().fit(field).predict(field)
    with lz.cluster(address), lz.monitor() as findings, on_workers(client, task):
        remote = method().fit(field).predict(field)
    assert local["md"].notna().any()
    pd.testing.assert_frame_equal(remote, local, check_exact=True)
    assert findings == local_findings


COMMANDS = pytest.mark.parametrize(
    ("words", "task", "name"),
    [(PICK, "Picking", "picks.csv"), (PREDICT, "Classifying", "facies.csv"), (CLASSIFY, "Classifying cubes", "cubes")],
    ids=["pick", "predict", "classify"],
)


@pytest.fixture
def ctrl_c():
    """Have Python answer SIGINT, which a suite that is started as a background job ignores."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@COMMANDS
@pytest.mark.usefixtures("ctrl_c")
def test_commands_write_the_same_bytes_and_ctrl_c_changes_none(client, address, command, tmp_path, words, task, name):
    local, remote = tmp_path / "local", tmp_path / "remote"
    assert command(*words, "--out", local / name).status == 0
    with on_workers(client, task):
        assert command(*words, "--out", remote / name, "--scheduler", address).status == 0
    whole = contents(local)
    assert any(whole.values())
    assert contents(remote) == whole

    def press_ctrl_c(name, done, total):
        if name == task and done == 1 < total:
            signal.raise_signal(signal.SIGINT)

    with lz.monitor(press_ctrl_c):
        again = command(*words, "--out", local / name)
        fresh = command(*words, "--out", tmp_path / "fresh" / name, "--scheduler", address)
    assert (again.status, fresh.status) == (130, 130)
    assert "Traceback" not in again.err + fresh.err
    assert contents(local) == whole
    assert not [path for path in (tmp_path / "fresh").rglob("*") if path.is_file() or path.name.startswith(".")]


def test_shared_arguments_reach_each_worker_once_and_items_come_back_whole(address):
    class Shared:
        """Takes a new mark each time it is unpickled."""

        def __reduce__(self):
            return os.urandom, (8,)

    def work(shared, item):
        time.sleep(0.02)
        notify(lz.Finding("seen", item[1]))
        return os.getpid(), shared, item

    items = [(len, f"W-{number}") for number in range(20)]  # what Dask would otherwise take for a task
    with lz.cluster(address), lz.monitor() as findings:
        workers, marks, returned = zip(*spread(partial(work, Shared()), items, "Working"), strict=True)
    assert list(returned) == items
    assert [finding.message for finding in findings] == [name for _, name in items]
    assert len(set(marks)) <= len(set(workers) - {os.getpid()}) == 2


@pytest.mark.parametrize("remote", [False, True])
def test_work_stays_just_ahead_of_its_reader_and_stops_with_it(address, tmp_path, monkeypatch, remote):
    monkeypatch.setattr("joblib.cpu_count", lambda: 2)
    with lz.cluster(address if remote else None):
        results = spread(lambda number: (tmp_path / str(number)).touch(), range(100), "Working")
        next(results)
        time.sleep(0.3)
        results.close()
    assert 0 < len(list(tmp_path.iterdir())) <= 2 * parallel.AHEAD


@pytest.mark.parametrize("remote", [False, True])
def test_bad_input_in_a_worker_stays_a_plain_error(address, remote):
    def work(number):
        raise lz.InputError(f"well {number} is bad")

    with lz.cluster(address if remote else None), pytest.raises(lz.InputError, match="well 0 is bad"):
        list(spread(work, range(9), "Working"))


def test_processes_keep_order_and_pass_on_findings_errors_and_their_own_death(monkeypatch):
    monkeypatch.setattr("joblib.cpu_count", lambda: 2)

    def work(number):
        if number == 8:
            raise lz.InputError("well 8 is bad")
        notify(lz.Finding("seen", str(number)))
        return number, os.getpid()

    with lz.monitor() as findings:
        numbers, processes = zip(*spread(work, range(8), "Working", per_process=4), strict=True)
    assert list(numbers) == [int(finding.message) for finding in findings] == list(range(8))
    assert os.getpid() not in processes
    assert {process for _, process in spread(work, range(7), "Working", per_process=4)} == {os.getpid()}
    with pytest.raises(lz.InputError, match="well 8 is bad"):
        list(spread(work, range(9), "Working", per_process=4))
    with pytest.raises(OSError, match="memory"):
        list(spread(os._exit, [1, 1], "Working", per_process=1))


def test_work_that_can_share_no_thread_stays_off_threads_and_the_cluster(client, address, monkeypatch):
    monkeypatch.setattr("joblib.cpu_count", lambda: 2)

    def where(_):
        return os.getpid(), threading.current_thread() is threading.main_thread()

    with lz.cluster(address):
        few, many = (set(parallel.spread_apart(where, range(count), "Working", 2)) for count in (3, 4))
    assert few == {where(0)}
    assert all(main and pid not in {os.getpid(), *client.run(os.getpid).values()} for pid, main in many)


def test_work_that_spreads_further_stays_in_its_thread():
    def work(_):
        return set(spread(lambda _: threading.get_ident(), range(4), "Inner")) == {threading.get_ident()}

    assert all(spread(work, range(4), "Outer"))


def test_a_missing_scheduler_or_worker_is_named(command, monkeypatch):
    monkeypatch.setattr(dask_cluster, "PATIENCE", 0.5)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        result = command(*PICK, "--scheduler", f"tcp://127.0.0.1:{reserved.getsockname()[1]}")
    assert result.status == 1
    assert "no Dask scheduler answers" in result.err
    monkeypatch.setattr(dask_cluster, "PATIENCE", 2)
    with distributed.LocalCluster(n_workers=0, **LOOPBACK) as empty:
        assert "has no workers" in command(*PICK, "--scheduler", empty.scheduler_address).err


def test_workers_with_another_version_are_refused(address, monkeypatch):
    here = os.getpid()
    monkeypatch.setattr(dask_cluster, "version", lambda name: "2.0" if os.getpid() == here else "1.0")
    with pytest.raises(lz.InputError, match=r"has lithozone 1\.0; install lithozone 2\.0"), lz.cluster(address):
        pass
