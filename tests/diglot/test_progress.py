import os
import sys
import termios
import time

from diglot.cli import console


def work():
    with console.progress_bar("Linking", 3000, "pairs") as advance:
        for _ in range(3):
            time.sleep(0.01)
            advance(1000)


def counts(log):
    return [line.split(", ")[0] for line in log.split("\n")[:-1]]


def test_a_log_gets_plain_lines_at_the_start_and_the_end(capsys):
    work()
    log = capsys.readouterr().err
    assert counts(log) == ["Linking: 0/3,000", "Linking: 3,000/3,000"]
    assert log.isascii()
    assert not set(log) & set("\r\x1b|")


def test_a_long_job_logs_its_progress(capsys, monkeypatch):
    monkeypatch.setattr(console, "_LOG_SECONDS", 0.001)
    work()
    assert "Linking: 2,000/3,000" in counts(capsys.readouterr().err)


def test_a_terminal_gets_a_bar(monkeypatch):
    screen, device = os.openpty()
    termios.tcsetwinsize(device, (24, 100))
    with os.fdopen(device, "w", encoding="utf-8") as terminal, os.fdopen(screen, "rb", 0) as output:
        monkeypatch.setattr(sys, "stderr", terminal)
        work()
        shown = b""
        while not shown.endswith(b"\n"):
            shown += output.read(4096)
    assert "\rLinking: 100%|███" in shown.decode()
