"""Ctrl-C, a closed pipe and a missing extra end every command quietly."""

import os
import signal
import subprocess
import sys

import pytest

TEETER = [sys.executable, "-m", "sim"]


@pytest.mark.parametrize("command", ["--help", "race --games 9 --players random,random --json", "piece info"])
def test_a_closed_pipe(command):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*TEETER, *command.split()], stdout=writing, stderr=subprocess.PIPE, text=True)
    os.close(writing)
    assert done.stderr == ""


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process")
@pytest.mark.parametrize("command", ["race", "duel --players hard,hard --matches 9"])
def test_ctrl_c(command):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen([*TEETER, *command.split()], text=True, **pipes) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert (process.wait(60), "Traceback" in process.stdout.read()) == (130, False)


def test_a_missing_extra_is_named(teeter, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    status, _, err = teeter("study", "orders", "--scheduler", "tcp://127.0.0.1:1")
    assert (status, 'pip install ".[cluster]"' in err) == (2, True)
