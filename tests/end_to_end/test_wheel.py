import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_wheel_runs_outside_the_checkout(usher, tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=ROOT,
        check=True,
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    script = "import firmware_app.cli as cli; print(cli.__file__); cli.main(['models', '--quick'])"
    done = subprocess.run(
        [sys.executable, "-c", script],
        cwd=tmp_path / "site",
        env=usher.env,
        capture_output=True,
        text=True,
    )
    assert (done.stdout.strip(), done.stderr) == (
        str(tmp_path / "site/firmware_app/cli/__init__.py"),
        "",
    )
    assert (tmp_path / "site/firmware_app/bundled/config/venues/garden/guide.md").is_file()
    venues = (tmp_path / "site/firmware_app/bundled/config/venues").iterdir()
    assert [each.name for each in venues] == ["garden"]
