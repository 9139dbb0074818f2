"""The study file that `wuglab init` prints."""

import json
from pathlib import Path

from wuglab.models.kinds import kind_named
from wuglab.workflows.workflow import workflow_named

TEMPLATES = Path(__file__).parent / "templates"


def template(name: str) -> str:
    """Join the workflow's own text and each model's settings, which so cannot go stale."""
    workflow = workflow_named(name)
    lines = [(TEMPLATES / f"{workflow.name}.toml").read_text(encoding="utf-8")]
    for kind in workflow.kinds:
        lines.append(f"# The settings of a {kind}, with their defaults. … depends on the rest.")
        for key, field in kind_named(kind).settings.model_fields.items():
            default = field.get_default(call_default_factory=True)
            value = "…" if default is None else json.dumps(default, ensure_ascii=False)
            lines.append(f"# {f'{key} = {value}':<30} # {field.description}")
        lines.append("")
    return "\n".join(lines)
