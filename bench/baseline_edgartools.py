"""Reads submissions with edgartools, and prints what it found and the CPU seconds, with those of its start-up apart.

Usage: baseline_edgartools.py text|split FILE...
"""

import hashlib
import json
import sys
import time
from pathlib import Path


def refuse_network(event: str, _: object) -> None:
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
        raise PermissionError("the benchmark reads local files only")


sys.addaudithook(refuse_network)

from edgar.documents import parse_html  # type: ignore[import-not-found]  # noqa: E402
from edgar.sgml import FilingSGML  # type: ignore[import-not-found]  # noqa: E402
from edgar.xbrl.parsers import XBRLParser  # type: ignore[import-not-found]  # noqa: E402

began = time.process_time()
documents = facts = 0
for path in sys.argv[2:]:
    for position, attachment in enumerate(FilingSGML.from_source(Path(path)).attachments):
        document = attachment.sgml_document
        content = document.content
        hashlib.sha256(content if isinstance(content, bytes) else content.encode()).hexdigest()
        documents += 1
        has_text = position == 0 or document.type.startswith("EX-99")
        if sys.argv[1] == "text" and has_text and document.filename.endswith(".htm"):
            parse_html(content).text()
        if document.type == "EX-101.INS" or document.filename.endswith("_htm.xml"):
            parser = XBRLParser()
            parser.parse_instance_content(content)
            facts += len(parser.facts)
print(json.dumps({"cpu": time.process_time() - began, "start": began, "documents": documents, "facts": facts}))
