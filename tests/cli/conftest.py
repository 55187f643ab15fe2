import json
import shlex

import pytest

from core.cli.main import main


@pytest.fixture
def snowlab(capsys):
    def run(command, code=0):
        assert main(shlex.split(command)) == code, capsys.readouterr().err
        out, run.err = capsys.readouterr()
        return [json.loads(line) for line in out.splitlines()] if "--json" in command else out

    return run
