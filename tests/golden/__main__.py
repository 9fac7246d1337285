"""Record the playthroughs again. A game that has changed is refused until the rules version has too."""

from tests.golden import HEADING, LEVELS, bots_signature, engine_playthrough

records = {level.with_suffix(".txt"): engine_playthrough(level) for level in LEVELS}
for record, text in (records | {LEVELS[0].with_name("bots.txt"): bots_signature()}).items():
    old = record.read_text(encoding="utf-8") if record.exists() else ""
    if old != text and old.startswith(HEADING + "\n"):
        raise SystemExit(f"{record.name} has changed: raise RULES_VERSION, or delete it if you edited its level")
    record.write_text(text, encoding="utf-8")
    print(f"recorded {record.name}")
