"""Object names: any words in any script."""

import unicodedata

from icub_objects.errors import UserError

MAX_NAME_CHARACTERS = 100


def clean_name(text: str) -> str:
    """The name as it is stored and shown."""
    name = unicodedata.normalize("NFC", " ".join(text.split()))
    if len(name) > MAX_NAME_CHARACTERS:
        raise UserError(f"a name has at most {MAX_NAME_CHARACTERS} characters, not {len(name)}")
    categories = {unicodedata.category(character) for character in name}
    if categories & {"Cc", "Cs"}:
        raise UserError(f"the name {name!a} holds characters that are not text")
    if not any(category[0] in "LNS" for category in categories):
        raise UserError(f"a name needs a letter or a digit, and {name!r} has none")
    return name


def name_key(text: str) -> str:
    """What two spellings of one name share, such as "Mug" and "mug"."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", clean_name(text)).casefold())
