"""A local HTTP server that stands in for the addresses of the registry's files."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import yaml

from idiomscope.corpora import lexicon_registry
from idiomscope.home import DATASETS_FILE, load_resource


class FileServer(HTTPServer):
    """Answers with `contents`, by file name, and records the names in `requests`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.contents = {}
        self.requests = []
        self.url = f"http://127.0.0.1:{self.server_port}/"

    def stop(self):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path.removeprefix("/")
        self.server.requests.append(name)
        body = self.server.contents[name]
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@contextmanager
def serve_registry(registry_path, checksums) -> Iterator[FileServer]:
    """Yield a server, to which every address in the registry then refers.

    Args:
        registry_path: Where to write the redirected registry.
        checksums: SHA-256 digests that replace the pinned ones, by file name.
    """
    server = FileServer()
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    datasets = load_resource(DATASETS_FILE)
    for file in (file for dataset in datasets.values() for file in dataset["files"]):
        file["url"] = server.url + file["name"]
        if file["name"] in checksums:
            file["sha256"] = checksums[file["name"]]
    registry_path.write_text(yaml.safe_dump(datasets), encoding="utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lexicon_registry, "DATASETS_FILE", registry_path)
        try:
            yield server
        finally:
            server.stop()
