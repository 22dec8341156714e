"""kindling_syntax.py FILE: prints the line and the message of the first syntax error in a UTF-8 file, if it has one."""

import sys
from pathlib import Path

try:
    compile(Path(sys.argv[1]).read_text(encoding="utf-8"), "<editor>", "exec", dont_inherit=True)
except SyntaxError as error:
    sys.stdout.buffer.write(f"{error.lineno or 1} {type(error).__name__}: {error.msg}".encode())
