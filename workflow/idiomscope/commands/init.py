"""`idiomscope init`: a configuration and a table to edit."""

import shutil
from pathlib import Path

from idiomscope.errors import UserError
from idiomscope.home import EXAMPLE_DIR, HOME, STARTER_DIR

_TEMPLATES = {
    "config.yaml": STARTER_DIR / "config.yaml",
    "idioms.csv": EXAMPLE_DIR / "idioms.csv",
    "profiles/slurm/profile.yaml": HOME / "config/profiles/slurm/profile.yaml",
}


def init_study(directory: Path) -> None:
    """Copy the starter files to `directory`. Raise `UserError` if one of them exists."""
    if directory.is_file():
        raise UserError(f"{directory} already exists and is a file; choose another directory.")
    for name in _TEMPLATES:
        if (directory / name).exists():
            raise UserError(f"{directory / name} already exists; choose another directory.")
    for name, template_path in _TEMPLATES.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(template_path, directory / name)
    print(
        f"Edit config.yaml and idioms.csv in {directory}, then run `idiomscope check` and"
        " `idiomscope run` there."
    )
