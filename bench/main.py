"""What `./dev bench` runs. Usage: main.py PROGRAM [NAME] [ARGUMENT...]"""

import ast
import os
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
DEFAULT = "compare"
PROGRAM_COMES_FIRST = {"news_feeds", "serving"}  # the others take it as --binary


def benchmarks() -> dict[str, str]:
    """Each script that can be run by itself, with the first line of its description."""
    texts = {file.stem: file.read_text() for file in sorted(HERE.glob("*.py")) if file.name != Path(__file__).name}
    runnable = {name: text for name, text in texts.items() if '__name__ == "__main__"' in text}
    return {name: (ast.get_docstring(ast.parse(text)) or "").partition("\n")[0] for name, text in runnable.items()}


def main(program: str, *arguments: str) -> None:
    known = benchmarks()
    name, *rest = arguments if arguments and not arguments[0].startswith("-") else (DEFAULT, *arguments)
    if name not in known:
        print(f"usage: ./dev bench [NAME] [ARG...], where NAME is {DEFAULT} unless it is one of these\n")
        print(*(f"  {one:18}{about}" for one, about in known.items()), sep="\n")
        sys.exit(0 if name == "list" else 2)
    binary = [program] if name in PROGRAM_COMES_FIRST else ["--binary", program]
    os.execv(sys.executable, [sys.executable, f"{HERE / name}.py", *binary, *rest])


if __name__ == "__main__":
    main(*sys.argv[1:])
