"""The hook inside Claude Code, Codex CLI and Gemini CLI, set up as docs/agents.md says. Run by .ci/real-agents.sh."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import scripted_model

ROOT = Path(__file__).parents[2]
BROKEN = (ROOT / "fixtures/broken/porto.oitinerary.kdl").read_text()
CLEAN = (ROOT / "examples/porto-weekend.oitinerary.kdl").read_text()
WARNED = (ROOT / "fixtures/map/town.oitinerary.kdl").read_text()


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def copy_settings(project, name):
    manual = (ROOT / "docs/agents.md").read_text()
    write(project / name, re.search(rf"`{re.escape(name)}`.*?```json\n(.*?)```", manual, re.S)[1])


def claude(project, home, url):
    copy_settings(project, ".claude/settings.json")
    environment = {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "none"}
    return ["claude", "-p", "go", "--permission-mode", "acceptEdits"], environment


def codex(project, home, url):
    copy_settings(project, ".codex/hooks.json")
    provider = f'[model_providers.scripted]\nname = "Scripted"\nbase_url = "{url}/v1"\nwire_api = "responses"\n'
    trust = f'[projects."{project}"]\ntrust_level = "trusted"\n'
    write(home / ".codex/config.toml", f'model_provider = "scripted"\n{provider}{trust}')
    return ["codex", "exec", "-s", "workspace-write", "--dangerously-bypass-hook-trust", "go"], {}


def gemini(project, home, url):
    copy_settings(project, ".gemini/settings.json")
    write(home / ".gemini/trustedFolders.json", json.dumps({str(project): "TRUST_FOLDER"}))
    write(home / ".gemini/settings.json", json.dumps({"security": {"auth": {"selectedType": "gemini-api-key"}}}))
    environment = {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": "none"}
    return ["gemini", "-p", "go", "--approval-mode", "auto_edit", "-m", "gemini-2.5-pro"], environment


AGENTS = {claude: scripted_model.anthropic, codex: scripted_model.openai, gemini: scripted_model.gemini}


@pytest.fixture(params=AGENTS)
def told(request, tmp_path):
    """Has the agent write a trip, and gives what the model is told after that."""

    def run(text, settings=None, has_oitin=True):
        project, home = tmp_path / "project", tmp_path / "home"
        home.mkdir()
        subprocess.run(["git", "init", "--quiet", project], check=True)
        if settings:
            write(project / "oitin.toml", settings)
        trip = project / "trip.oitinerary.kdl"
        with scripted_model.Model(AGENTS[request.param], trip, text) as model:
            command, environment = request.param(project, home, model.url)
            folders = [it for it in os.get_exec_path() if has_oitin or not shutil.which("oitin", path=it)]
            environment |= {"HOME": str(home), "PATH": os.pathsep.join(folders)}
            done = subprocess.run(
                command, cwd=project, env=environment, input="", capture_output=True, text=True, timeout=120
            )
            model.shutdown()
        assert trip.exists(), done
        return model.heard[-1]

    return run


def test_errors_and_repairs_reach_the_model(told):
    heard = told(BROKEN)
    for words in ("The file was saved", "oitin fixed 1 slip", "unknown-ref"):
        assert words in heard


def test_a_warning_reaches_the_model(told):
    assert "missing-flex" in told(WARNED)


def test_a_clean_trip_adds_nothing(told):
    assert "oitin:" not in told(CLEAN)


def test_the_model_is_told_when_the_check_cannot_run(told):
    assert "oitin could not check this write" in told(CLEAN, settings="strict = maybe")


def test_a_missing_oitin_does_not_fail_the_write(told):
    assert not re.search("oitin: (command )?not found|not on PATH", told(CLEAN, has_oitin=False))


@pytest.mark.parametrize("folder", ["", "agent-format/plugin"])
def test_the_plugin_is_valid(folder, tmp_path):
    environment = {"HOME": str(tmp_path), "PATH": os.environ["PATH"]}
    subprocess.run(["claude", "plugin", "validate", "--strict", ROOT / folder], env=environment, check=True)
