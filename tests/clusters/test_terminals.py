"""A terminal shares the login that commands use, whichever program carries it."""

import subprocess

import pytest
from laptop import BUILD
from login_steps import PASSWORD, add, through_openssh
from sshd import code

# The paste is far larger than a pty's buffer, and is echoed while it is sent.
PASTE = ("x" * 99 + "\n") * 2000
TYPED = f"""\
until [ "$(stty size)" = '30 100' ]; do sleep 0.1; done; echo "$TERM has" $(stty size)
wc -c <<END
{PASTE}END
touch finished; exit
"""


@pytest.mark.parametrize("program", ["libssh", "OpenSSH"])
@pytest.mark.parametrize("kept_seconds", [0, 60])
@pytest.mark.parametrize(("sessions", "logins"), [(10, 1), (1, 2)])
def test_a_terminal_asks_again_only_where_a_login_has_one_session(
    laptop, serve, program, kept_seconds, sessions, logins
):
    if program == "OpenSSH":
        through_openssh(laptop)
    factors = {"methods": "keyboard-interactive", "factors": ["password", "code"], "password": PASSWORD}
    server = serve(**factors, more=f"MaxSessions {sessions}")
    add(laptop, server)
    answers = [word for login in range(logins) for word in (PASSWORD, code(login))]
    words = [BUILD / "tests/use_terminal", "uni", str(kept_seconds), *answers]
    used = subprocess.run(words, env=laptop.environment, input=TYPED, capture_output=True, text=True, timeout=300)
    assert used.returncode == 0, used.stderr + used.stdout[-2000:]
    assert "xterm-256color has 30 100" in used.stdout
    assert f"{len(PASTE)}\n" in used.stdout
    assert ("needs a login of its own" in used.stdout, server.log().count("Accepted")) == (logins == 2, logins)
