"""Talks to `stance lsp` as an editor does. The command is the first argument."""

import json
import pathlib
import subprocess
import sys
import tempfile
import unittest

STANCE = sys.argv.pop(1)
CAPABILITIES = {
    "workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}},
    "textDocument": {
        "codeAction": {"codeActionLiteralSupport": {}},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
        "hover": {"contentFormat": ["markdown"]},
        "publishDiagnostics": {"relatedInformation": True},
        "rename": {"prepareSupport": True}}}


class Editor(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="st é ")
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name).resolve()
        self.server = subprocess.Popen(
            [STANCE, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.diagnostics = {}
        self.assertEqual(self.ask("textDocument/hover")["error"]["code"], -32002)
        is_plain = "plain_client" in self.id()
        self.offered = self.ask("initialize", rootUri=self.folder.as_uri(),
                                capabilities={} if is_plain else CAPABILITIES)["result"]

    def tearDown(self):
        self.assertIsNone(self.ask("shutdown")["result"])
        self.assertEqual(self.ask("textDocument/hover")["error"]["code"], -32600)
        self.tell("exit")
        self.server.communicate(timeout=10)
        self.assertEqual(self.server.returncode, 0)

    def write(self, body, before=b""):
        self.server.stdin.write(before + b"Content-Length: %d\r\n\r\n" % len(body) + body)
        self.server.stdin.flush()

    def reply(self):
        while True:
            length = int(self.server.stdout.readline().split(b":")[1])
            message = json.loads(self.server.stdout.read(length + 2))
            if "id" in message:
                return message
            self.diagnostics[message["params"]["uri"]] = message["params"]["diagnostics"]

    def tell(self, method, **params):
        self.write(json.dumps({"jsonrpc": "2.0", "method": method, "params": params}).encode())

    def ask(self, method, **params):
        self.write(json.dumps({"id": "a", "method": method, "params": params}).encode())
        return self.reply()

    def uri(self, name):
        return (self.folder / name).as_uri()

    def open(self, text, name="a.fsm"):
        self.tell("textDocument/didOpen", textDocument={"uri": self.uri(name), "text": text})
