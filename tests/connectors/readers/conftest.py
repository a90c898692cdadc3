import json

import pytest

from connectors.errors import UnreadableFile
from connectors.readers import read_file


@pytest.fixture
def read(tmp_path):
    """Save text, bytes or JSON as a file, and read it. Keywords are --map."""

    def read(content, name="homes.csv", /, **mapping):
        content = json.dumps(content) if isinstance(content, list | dict) else content
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_file(path, mapping=mapping)

    return read


@pytest.fixture
def refusal(read):
    """The message with which a file is refused."""

    def refusal(content, **mapping):
        with pytest.raises(UnreadableFile) as caught:
            read(content, **mapping)
        return str(caught.value)

    return refusal
