"""Config files in YAML or JSON."""

import zlib
from pathlib import Path
from typing import Any

import yaml

from eigensweep.places import CONFIG, WORKFLOW

# With aliases counted as often as they are used: a few lines of them can stand for billions.
MOST_VALUES, MOST_DEPTH = 100_000, 50


class _Loader(yaml.BaseLoader):
    """Keeps every scalar as typed, for the models to read: YAML would take 010 for 8."""

    def construct_document(self, node: Any) -> Any:
        level, count = [node], 0
        for _ in range(MOST_DEPTH):
            lists = [each.value for each in level if not isinstance(each, yaml.ScalarNode)]
            if (count := count + sum(map(len, lists))) > MOST_VALUES:
                problem = f"it stands for over {MOST_VALUES:,} values"
                raise yaml.MarkedYAMLError(None, None, problem, node.start_mark)
            items = (item for each in lists for item in each)
            level = [item[1] if isinstance(item, tuple) else item for item in items]
        if level:
            raise RecursionError
        return super().construct_document(node)

    def construct_mapping(self, node: Any, deep: bool = False) -> dict[Any, Any]:
        merged: dict[Any, Any] = {}
        own: dict[Any, Any] = {}
        for key_node, value_node in node.value:
            key, value = self.construct_scalar(key_node), self.construct_object(value_node, True)
            if key == "<<" and isinstance(value, dict):
                merged |= value
            elif key in own:
                raise yaml.MarkedYAMLError(None, None, f"{key} is set twice", key_node.start_mark)
            else:
                own[key] = value
        return merged | own


def default_files() -> list[Path]:
    """The shipped config, and the current folder's own."""
    return [path for path in (WORKFLOW / CONFIG, CONFIG) if path.exists()]


def read_assignments(words: list[str]) -> dict[str, Any]:
    """From `key=value` on a command line."""
    try:
        return {key: yaml.load(value, _Loader) for key, value in (w.split("=", 1) for w in words)}
    except (ValueError, yaml.YAMLError, RecursionError):
        raise ValueError(f"--config takes key=value, not {' '.join(words)[:200]!r}") from None


def read_settings(path: Path) -> dict[str, Any]:
    try:
        settings = yaml.load(path.read_bytes(), _Loader)
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror}") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else "?"
        raise ValueError(f"{path}, line {line}: {error.problem}") from None
    except RecursionError:
        raise ValueError(f"{path} is nested too deeply") from None
    except yaml.YAMLError:
        raise ValueError(f"{path} is not text in UTF-8") from None
    if not isinstance(settings, dict | None):
        raise ValueError(f"{path} should hold lines of the form key: value")
    return settings or {}


def _signed(body: str) -> str:
    mark = zlib.crc32(body.encode())
    return f"# Once you edit this file, eigensweep leaves it alone. ({mark:x})\n{body}"


def is_generated(path: Path) -> bool:
    """Whether `write_settings` wrote this file, and nobody has edited it since."""
    content = path.read_text("utf-8", "replace")
    return content == _signed(content.partition("\n")[2])


def write_settings(path: Path, settings: dict[str, Any]) -> None:
    body = yaml.safe_dump(settings, sort_keys=False, allow_unicode=True)
    path.write_text(_signed(body), "utf-8")
