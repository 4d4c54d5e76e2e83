"""How work runs: progress, findings and parallel maps."""
