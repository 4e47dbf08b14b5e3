"""Key files, and the tokens that they make."""

from programs import camsync


def make_key(path):
    path.write_text(camsync("keygen").stdout)
    return path


def make_token(key, role, *flags, room="default"):
    return camsync("token", "--key", key, "--room", room, "--role", role, *flags).stdout.strip()
