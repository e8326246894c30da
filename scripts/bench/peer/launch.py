"""Finds the environment that scripts/setup-peer makes."""

from pathlib import Path

READY_LINE = "Pipecat is ready"
ENVIRONMENT = Path(__file__).resolve().parents[3] / ".venv-peer"


def peer_command(venue: Path) -> list[str] | None:
    """None when Pipecat is not installed."""
    python = ENVIRONMENT / "bin" / "python"
    if not (python.exists() and (ENVIRONMENT / ".installed").exists()):
        return None
    return [str(python), "-m", "scripts.bench.peer", str(venue.absolute())]
