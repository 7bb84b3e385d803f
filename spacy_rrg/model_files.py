"""What a saved model says of itself, read without loading spaCy or torch."""

import json
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from confection import Config

from spacy_rrg.files import read_text


def package_folder(model: str | Path) -> Path | None:
    """The folder of an installed pipeline, which unlike other modules has a `meta.json`."""
    name = str(model)
    spec = find_spec(name) if name.isidentifier() and not Path(name).exists() else None
    folders = map(Path, spec.submodule_search_locations or () if spec else ())
    return next((folder for folder in folders if (folder / "meta.json").is_file()), None)


def data_folder(model: str | Path) -> Path:
    """Where the config and the components of a model folder or an installed package are."""
    if not (package := package_folder(model)):
        return Path(model)
    meta = json.loads(read_text(package / "meta.json"))
    return package / f"{meta['lang']}_{meta['name']}-{meta['version']}"


def training_facts(model: str | Path) -> dict[str, Any]:
    """What `meta.json` says of the training, such as `trees` and `profile`, if anything."""
    try:
        return dict(json.loads(read_text(data_folder(model) / "meta.json"))["rrg"])
    except OSError, ValueError, KeyError, TypeError:
        return {}


def gloss_rows(model: str | Path) -> list[Any]:
    """The rows of the user's gloss table that the model keeps; none if there is no model yet."""
    folder = data_folder(model)
    try:
        config = Config().from_str(read_text(folder / "config.cfg"), interpolate=False)
        for name, block in config["components"].items():
            if block.get("factory") == "rrg_gloss_mapper":
                return json.loads(read_text(folder / name / "component.json"))["table"]
    except OSError, ValueError, KeyError:
        pass  # loading the model will name the fault
    return []
