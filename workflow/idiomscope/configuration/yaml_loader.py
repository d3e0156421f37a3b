"""Reading a configuration file, with the line number of any syntax error."""

from pathlib import Path
from typing import Any

import yaml

from idiomscope.errors import UserError


class _UniqueKeyLoader(yaml.SafeLoader):
    """A loader that rejects duplicate keys. PyYAML would silently keep only the last."""

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node = super().compose_mapping_node(anchor)
        seen_keys = set()
        for key, _ in node.value:
            if not isinstance(key, yaml.ScalarNode):
                continue
            if key.value in seen_keys:
                problem = f"the key `{key.value}` appears twice; merge its entries under one"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen_keys.add(key.value)
        return node


def read_yaml(path: Path) -> dict[str, Any]:
    """Return the mapping in a UTF-8 YAML file. Raise `UserError` if there is none."""
    try:
        content = yaml.load(path.read_bytes().decode("utf-8"), _UniqueKeyLoader)
    except OSError as error:
        raise UserError(f"{path} cannot be read ({error.strerror}); check its name.") from None
    except UnicodeDecodeError as error:
        line_number = error.object.count(b"\n", 0, error.start) + 1
        raise UserError(
            f"{path}, line {line_number} is not in UTF-8; save the file as UTF-8."
        ) from None
    except yaml.reader.ReaderError:
        raise UserError(f"{path} contains control characters; save it as UTF-8 text.") from None
    except yaml.MarkedYAMLError as error:
        has_tab = "'\\t'" in str(error.problem)
        problem = "it has a tab; indent with spaces" if has_tab else error.problem
        line_number = error.problem_mark.line + 1 if error.problem_mark else 1
        raise UserError(f"{path}, line {line_number} is not valid YAML: {problem}.") from None
    if not isinstance(content, dict):
        raise UserError(f"{path} has no `corpora`, `models` and `studies`; add them.")
    return content
